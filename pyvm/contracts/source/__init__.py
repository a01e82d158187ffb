"""From running code back to its source: lines, functions and variables."""
