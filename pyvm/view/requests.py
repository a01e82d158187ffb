"""Every request that the page can make, and the function in this folder that answers it.

A function's parameters are the request's fields, after an optional `session`. Its module is
imported when it is first needed. web/tooling/generate.py turns the annotations into TypeScript.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyvm.errors import InputError

REQUESTS = {
    "load": "running.load",
    "setOff": "running.set_off",
    "move": "running.move",
    "resume": "running.resume",
    "look": "running.look",
    "peek": "running.peek",
    "breakpoints": "running.set_breakpoints",
    "readBreakpoint": "breakpoints.read_typed",
    "describeBreakpoints": "breakpoints.describe_all",
    "survey": "running.survey",
    "trace": "running.trace",
    "variables": "functions.variables",
    "flameGraph": "functions.flame_graph",
    "check": "documents.check_draft",
    "open": "documents.open_text",
    "link": "documents.link",
    "convert": "documents.convert",
    "record": "embedding.record_scenario",
    "snippets": "embedding.snippets",
    "recordLink": "openings.record_link",
    "callList": "call_list.call_list",
    "changeList": "call_list.change_list",
    "compile": "compiling.compile_source",
    "addContracts": "added_contracts.add_contracts",
    "removeContract": "added_contracts.remove_contract",
    "chainTarget": "chain_targets.chain_target",
    "nodeLoad": "node.load",
    "nodeComplete": "node.complete",
    "nodeReplies": "node.take_replies",
    "overview": "overview.overview",
    "whatIf": "what_if.what_if",
    "readFolder": "projects.read_handed",
    "readVerified": "projects.read_verified_replies",
    "openProject": "projects.open_read",
    "imports": "projects.find_imports",
    "unverified": "projects.find_unverified",
    "reference": "learning.reference",
    "lesson": "lessons.prepare_lesson",
    "verdict": "lessons.check_exercise",
    "fillExercise": "lessons.fill_exercise",
    "compare": "comparing.compare_runs",
    "codeToAnalyse": "outline.code_to_analyse",
    "outline": "outline.outline",
    "graph": "graph.graph",
    "visits": "graph.visits",
    "search": "search.search",
    "addNamePieces": "names.add_pieces",
    "addLookup": "names.add_lookup",
    "withName": "names.with_name",
    "pickFunction": "picking.pick_function",
    "readBareAbi": "names.read_bare_abi",
}


def handler_of(request: str) -> Callable[..., Any]:
    if request not in REQUESTS:
        raise InputError(f"there is no request named {request!r}")
    module, _, function = REQUESTS[request].rpartition(".")
    handler: Callable[..., Any] = getattr(import_module(f"pyvm.view.{module}"), function)
    return handler
