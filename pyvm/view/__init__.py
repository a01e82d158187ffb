"""What the page sees: JSON views of a run. web/src/engine/view.ts gives their shapes."""
