"""Hot code becomes Python functions, called blocks. docs/engine.md has a worked example.

tracer.py walks the code, values.py and inlining.py work out its arithmetic, source.py writes the
function and blocks.py compiles it.
"""

MOST_STEPS = 512  # in one block, over all of its paths


class Leave(Exception):
    """A block has met something that it leaves to slower code."""
