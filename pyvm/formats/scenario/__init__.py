"""Scenarios: their model, their JSON form and their links."""

from pyvm.formats.scenario.drafts import from_json, read_program
from pyvm.formats.scenario.links import to_fragment
from pyvm.formats.scenario.opening import open_draft, scenario_from
from pyvm.formats.scenario.writing import to_json

__all__ = ["from_json", "open_draft", "read_program", "scenario_from", "to_fragment", "to_json"]
