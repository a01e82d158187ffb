"""Every kind of breakpoint."""

from pyvm.formats.scenario import model
from pyvm.formats.scenario.events import EventBreakpoint

Breakpoint = model.Breakpoint | EventBreakpoint
