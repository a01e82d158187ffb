/** Runs the test that was clicked, and opens it. */

import { signal } from "@preact/signals";
import type { TestCase, TestStatus, TestVerdict } from "../../engine/protocol";
import type { Draft } from "../../engine/scenario";
import { FIRST_ADDED_FILE, isEqual } from "../../workspace/document";
import type { Opened } from "../../workspace/history";
import { problemOf } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";
import { cases } from "./cases";
import { type Carrier, carried, forPython } from "./jobs";

export const nameOf = (test: TestCase) => test.signature.replace(/\(.*/, "");
export const keyOf = ({ file, contract, signature }: TestCase) =>
  `${file}:${contract}:${signature}`;

/** The test that was last clicked, and what is being done for it or why it did not run. */
export const attempt = signal<{ key: string; progress?: string; error?: string } | null>(null);
/** A node that the test has named, which waits for the user's word. */
export const question = signal<{ host: string; answer: (agrees: boolean) => void } | null>(null);

/** What is remembered of one project, or of the editor's own tests. */
class Notes {
  readonly statuses = signal<Record<string, TestStatus>>({});
  readonly filter = signal("");
  /** The files that the user has changed, whichever test was open then. */
  readonly edits = new Map<string, string>();
  /** They often hold a key, so they are kept nowhere but here. */
  readonly agreedUrls = new Set<string>();
}

const notes = new WeakMap<object, Notes>();
/** The test that a document was opened for, and how that run ended. */
export const runs = new WeakMap<Opened, { key: string; verdict: TestVerdict }>();

/** The test that a document is of. One from a link is known by its title, or else its calls. */
export function keyOnShow(opened: Opened): string | undefined {
  const { title, test, calls = [] } = opened.draft;
  const called = calls.map(({ form }) => `${form?.contract}.${form?.signature}`);
  const names = test ? [title, ...called].map((one) => one?.replace(/\(.*/, "")) : [];
  const linked = cases.value.find((one) => names.includes(`${one.contract}.${nameOf(one)}`));
  return runs.get(opened)?.key ?? (linked && keyOf(linked));
}

export function notesOf(opened: Opened): Notes {
  const owner = opened.project ?? opened;
  if (!notes.has(owner)) notes.set(owner, new Notes());
  return notes.get(owner) as Notes;
}

export function noteStatus(opened: Opened, key: string, status: TestStatus): void {
  const { statuses } = notesOf(opened);
  statuses.value = { ...statuses.peek(), [key]: status };
}

let running: AbortController | undefined;

export function cancel(): void {
  running?.abort();
  question.peek()?.answer(false);
  attempt.value = null;
}

export async function runTest(workspace: Workspace, test: TestCase, args: string[]): Promise<void> {
  cancel();
  running = new AbortController();
  const { signal } = running;
  const key = keyOf(test);
  const onProgress = (progress: string) => {
    if (!signal.aborted) attempt.value = { key, progress };
  };
  try {
    onProgress("Starting");
    if ((await runAndOpen(workspace, test, args, { signal, onProgress })) === "uncompiled") {
      onProgress("Compiling it with your edits");
      await runAndOpen(workspace, test, args, { signal, onProgress });
    }
    if (!signal.aborted) attempt.value = null;
  } catch (error) {
    if (!signal.aborted) attempt.value = { key, error: problemOf(error).message };
  }
}

async function runAndOpen(
  workspace: Workspace,
  test: TestCase,
  args: string[],
  given: Pick<Carrier, "signal" | "onProgress">,
) {
  const { engine, history, dispatch } = workspace;
  await workspace.read();
  const { draft, opened, own } = history.peek().present;
  const { project } = opened;
  const known = notesOf(opened);
  if (draft.program?.code === undefined) throw new Error("The source has to compile first.");
  const before = textsOf(opened.draft);
  for (const [name, text] of textsOf(draft)) {
    if (text !== before.get(name) || known.edits.has(name)) known.edits.set(name, text);
  }
  const edits = project ? [...known.edits].map(([name, text]) => ({ name, text })) : [];
  const request = { project: forPython(project), case: test, args, draft, edits };
  const allows = (url: string) => agrees(known.agreedUrls, url);
  const carrier = { ...given, engine, project, allows };
  const run = (await carried(carrier, engine.request("runTest", request)))?.run;
  if (!run) return;
  const { present } = history.peek();
  if (present.opened !== opened) return;
  if (!isSameText(present.draft, draft)) throw new Error("The source changed meanwhile.");
  const { view } = present.draft.moment ?? {};
  const isSame = isSameText(run.draft, draft);
  const moment = {
    ...run.draft.moment,
    view,
    // They name files by their numbers, which another file of tests gives anew.
    breakpoints: isSame ? (present.draft.moment?.breakpoints ?? []) : [],
  };
  dispatch({
    type: "open",
    draft: { ...withSymbolsOf(draft, run.draft), moment },
    project,
    own: isSame ? own : undefined,
  });
  const next = history.peek().present.opened;
  if (!project) notes.set(next, known);
  if (!run.verdict) return "uncompiled";
  runs.set(next, { key: keyOf(test), verdict: run.verdict });
  noteStatus(next, keyOf(test), run.verdict.status);
}

/** Keeps the symbols and debug code that solc has made of the same build, so that it is not asked again. */
function withSymbolsOf(shown: Draft, next: Draft): Draft {
  const artifacts = next.artifacts?.map((one) => {
    const same = shown.artifacts?.find(
      ({ name, creation, runtime }) =>
        name === one.name && creation === one.creation && runtime === one.runtime,
    );
    const kept = one.symbols || !same?.symbols ? one : { ...one, symbols: same.symbols };
    // Its maps name files by their numbers.
    return same?.debug && isEqual(same.origin, one.origin) ? { ...kept, debug: same.debug } : kept;
  });
  if (!isSameText(shown, next) || artifacts?.some((one) => one.origin && !one.symbols)) return next;
  const sources = next.sources?.map((file) => {
    const symbols = file.symbols ?? shown.sources?.find(({ name }) => name === file.name)?.symbols;
    return symbols ? { ...file, symbols } : file;
  });
  return artifacts && sources ? { ...next, artifacts, sources } : next;
}

function textsOf({ sources = [], program }: Draft): Map<string, string> {
  const own = sources.filter(({ id }) => id < FIRST_ADDED_FILE);
  return new Map(own.map(({ name, text }) => [name, text ?? program?.source ?? ""]));
}

export function isSameText(one: Draft, other: Draft): boolean {
  const [texts, others] = [textsOf(one), textsOf(other)];
  return (
    texts.size === others.size && [...texts].every(([name, text]) => others.get(name) === text)
  );
}

async function agrees(agreed: Set<string>, url: string): Promise<boolean> {
  if (agreed.has(url)) return true;
  const isAgreed = await new Promise<boolean>((answer) => {
    question.value = { host: new URL(url).host, answer };
  });
  question.value = null;
  if (isAgreed) agreed.add(url);
  return isAgreed;
}
