"""Speed, and nothing else: every result is that of the plain step in evm/."""

from pyvm.engine.fast import ENGINES, FastEngine

__all__ = ["ENGINES", "FastEngine"]
