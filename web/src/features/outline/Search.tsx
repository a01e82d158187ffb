import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Matches } from "../../engine/protocol";
import { counted } from "../../panels/format";
import { useWorkspace } from "../../workspace/context";
import { OffsetLink } from "./places";

const TYPING_MS = 150;

interface Props {
  code: string;
  /** The search is made again when this changes. */
  basis: unknown;
  /** Shown while nothing is searched for. */
  children: ComponentChildren;
}

export function Search({ code, basis, children }: Props) {
  const { engine, reveal, showError } = useWorkspace();
  const [query, setQuery] = useState("");
  const [matches, setMatches] = useState<Matches | null>(null);
  const [next, setNext] = useState(0);
  useEffect(() => {
    if (!query.trim()) return setMatches(null);
    let isWanted = true;
    const timer = setTimeout(async () => {
      const found = await engine.request("search", { code, query }).catch(showError);
      if (isWanted && found) setMatches(found);
    }, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [engine, showError, code, basis, query]);

  function showNext(event: Event) {
    event.preventDefault();
    const match = matches?.rows[next % matches.rows.length];
    if (match) reveal(match.at);
    setNext(next + 1);
  }
  const shown =
    matches && matches.total > matches.rows.length && `; the first ${matches.rows.length}`;
  return (
    <>
      <form onSubmit={showNext}>
        <input
          type="search"
          class="input mono"
          aria-label="Search the code"
          placeholder="Search: opcode, constant, name or offset"
          spellcheck={false}
          autocapitalize="off"
          value={query}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setNext(0);
          }}
        />
      </form>
      {matches && (
        <>
          <p class="faint" role="status">
            {counted(matches.total, "place")}
            {shown}
          </p>
          <ul aria-label="Places found">
            {matches.rows.map(({ at, text }) => (
              <li key={at.pc + text}>
                <OffsetLink at={at} />{" "}
                <button type="button" class="what" tabIndex={-1} onClick={() => reveal(at)}>
                  {text}
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
      <div hidden={!!matches}>{children}</div>
    </>
  );
}
