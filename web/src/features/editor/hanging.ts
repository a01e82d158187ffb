/** Indents the wrapped part of a line a little further than the line itself. */

import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const DEEPEST = 16;

// A line with no gap in it is hex, which reads best as a plain block.
const lines = new MatchDecorator({
  regexp: /^( *)\S{1,80} /g,
  decorate(add, from, _to, [, spaces = ""]) {
    const depth = Math.min(spaces.length, DEEPEST) + 2;
    add(from, from, Decoration.line({ attributes: { style: `--hang:${depth}ch` } }));
  },
});

export const hanging = ViewPlugin.define(
  (view) => ({
    marks: lines.createDeco(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.marks = lines.createDeco(update.view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
