import type { Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/**
 * The browser reports a new selection a moment after making it. If the run's marks are redrawn in
 * that moment, CodeMirror puts the old one back, and what is pasted next replaces nothing.
 */
export function keepingSelection(transactions: readonly Transaction[], view: EditorView): void {
  const onlyMarks = transactions.every((one) => !one.docChanged && !one.selection);
  const selection = onlyMarks ? unreported(view) : undefined;
  view.update(transactions);
  if (selection) view.dispatch({ selection });
}

function unreported(view: EditorView) {
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection() ?? {};
  const inside = (node?: Node | null): node is Node => view.contentDOM.contains(node ?? null);
  if (isCollapsed || !view.state.selection.main.empty) return;
  if (!inside(anchorNode) || !inside(focusNode)) return;
  return {
    anchor: view.posAtDOM(anchorNode, anchorOffset),
    head: view.posAtDOM(focusNode, focusOffset),
  };
}
