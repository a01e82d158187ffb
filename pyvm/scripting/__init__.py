"""`pyvm.Chain`: contracts as Python objects."""

from pyvm.scripting.chain import Chain
from pyvm.scripting.reverted import Reverted

__all__ = ["Chain", "Reverted"]
