/** A tour, one note at a time. It takes props only, so that the page and an embed share it. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Note } from "../../engine/scenario";
import type { View } from "../../engine/view";
import { Panel } from "../../panels/Panel";
import type { Pointer } from "../../panels/props";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { Markdown } from "./Markdown";
import "./lessons.css";

export type AnyNote = Partial<Note>;

interface Props {
  notes: AnyNote[];
  /** Null while it is not yet that of these notes' run. */
  view: View | null;
  call: number;
  onGo: (note: AnyNote) => void;
  onPoint: (pointer: Pointer | undefined) => void;
  /** Leads on from the last note. */
  onward?: ComponentChildren;
  tools?: (note: AnyNote) => ComponentChildren;
}

export function NoteCard({ notes, view, call, onGo, onPoint, onward, tools }: Props) {
  const [chosen, choose] = useState(0);
  const isHere = ({ lost, step = 0, call: own = 0 }: AnyNote) =>
    !lost && own === call && !!view && (step === "end" ? view.done : step === view.position);
  const index = Math.min(chosen, notes.length - 1);
  const note = notes[index] ?? {};
  const isAway = !isHere(note);
  // A reader who steps onto a note's step has come to that note.
  useLayoutEffect(() => {
    if (isAway && notes.some(isHere)) choose(notes.findIndex(isHere));
  }, [view?.position, view?.done, call, notes]);
  useLayoutEffect(() => {
    onPoint(isAway ? undefined : note);
    return () => onPoint(undefined);
  }, [isAway, note]);

  function go(to: number) {
    const next = notes[to];
    if (!next) return;
    choose(to);
    if (!next.lost) onGo(next);
  }

  const longest = notes.reduce(
    (most, { text = "" }) => (text.length > most.length ? text : most),
    "",
  );
  const isLast = index === notes.length - 1;
  return (
    <Panel name="Note" detail={`${index + 1} of ${notes.length}`} tools={tools?.(note)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
      <div class={classes("note-text", isAway && "away")} tabIndex={0} aria-live="polite">
        {/* The longest note, unseen, sets the height: the buttons stay under the finger. */}
        <span aria-hidden="true" data-gloss={longest.slice(0, 600)} />
        <Markdown text={note.text ?? ""} />
      </div>
      <div class="lesson-foot">
        {note.lost && (
          <p class="bad">This note has lost its place: the run no longer has its step.</p>
        )}
        {isAway && !note.lost && view && (
          <button type="button" class="link" onClick={() => go(index)}>
            Go to this note
          </button>
        )}
        <span class="lesson-buttons">
          <Button
            label="Previous note"
            icon="back"
            iconOnly
            class={classes(index === 0 && "idle")}
            onClick={() => go(index - 1)}
          />
          {(isLast && onward) || (
            <Button
              label="Next note"
              class={classes(isLast && "idle")}
              onClick={() => go(index + 1)}
            />
          )}
        </span>
      </div>
    </Panel>
  );
}
