"""Boils solc's syntax trees down to the symbols that a link can carry. `symbols.py` reads them.

Ranges are offsets in bytes. No file's number is kept, so files can be renumbered or dropped.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyvm import crypto
from pyvm.contracts.source.solidity.distil_constants import constant_value
from pyvm.contracts.source.solidity.distil_statements import Body
from pyvm.contracts.source.solidity.distil_types import Types
from pyvm.contracts.source.solidity.syntax import MALFORMED, Node, range_of, type_id, walk
from pyvm.errors import InputError
from pyvm.json_text import entries, member, parse_json

Json = dict[str, Any]
_Namespace = tuple[Node, str, int]  # a struct, its id and its slot

_REARRANGING = ("cse", "deduplicate", "inliner")
_TEST_LIBRARY = re.compile(r"(?:forge-std|ds-test)[/@-]")


class Distilled(NamedTuple):
    files: dict[str, Json]  # by the source's name
    contracts: dict[tuple[str, str], Json]  # by the names of the source and the contract


def distil(output: Any, settings: Any = None) -> Distilled:
    """Make symbols from solc's standard output.

    Without the input's `settings` or a contract's metadata, its code is taken to be optimised.
    """
    trees = {
        name: tree
        for name, source in entries(member(output, "sources"))
        if member(tree := member(source, "ast"), "nodeType") == "SourceUnit"
    }
    distilled = Distilled({}, {})
    try:
        declarations = {n["id"]: n for tree in trees.values() for n in _declarations(tree)}
        is_hoisted = any("isConstructor" in node for node in declarations.values())  # solc 0.4
        namespaces = list(_namespaces(declarations))
        for_tests = {tree["id"] for name, tree in trees.items() if _TEST_LIBRARY.search(name)}
        for name, tree in trees.items():
            distilled.files[name] = _file(tree, declarations, is_hoisted)
            for node in _contracts(tree):
                if compiled := member(output, "contracts", name, node["name"]):
                    symbols = _contract(node, compiled, declarations, namespaces, for_tests)
                    own = settings or _settings_of(compiled)
                    symbols["build"] = _build(own)
                    if member(own, "optimizer", "details", "yul"):
                        symbols["optimised assembly"] = True
                    distilled.contracts[name, node["name"]] = symbols
    except MALFORMED:
        return Distilled({}, {})
    return distilled


def _declarations(parent: Node) -> Iterator[Node]:
    for node in parent.get("nodes", ()):
        yield node
        yield from _declarations(node)


def _contracts(tree: Node) -> list[Node]:
    return [node for node in tree["nodes"] if node["nodeType"] == "ContractDefinition"]


def _file(tree: Node, declarations: dict[int, Node], is_hoisted: bool) -> Json:
    types, functions, initialisers = Types(declarations), [], Body(declarations)
    constants = []
    for owner in (tree, *_contracts(tree)):
        for base in owner.get("baseContracts", ()):
            if base.get("arguments"):
                initialisers.add_simple(base)
        for node in owner["nodes"]:
            if node["nodeType"] == "VariableDeclaration":
                if node.get("constant"):
                    key, value = types.of(node), constant_value(node, declarations)
                    constants.append(
                        [node["name"], owner.get("name"), key, value, range_of(node)[0]]
                    )
                elif node.get("value"):
                    initialisers.add_simple(node)
                if node["visibility"] == "public":
                    functions.append(_head(node, owner, "getter"))
            elif node.get("body"):
                functions += _functions(node, owner, declarations, types, is_hoisted)
    return {
        "contracts": [[node["name"], *range_of(node)] for node in _contracts(tree)],
        "functions": functions,
        "constants": constants,
        "initialisers": initialisers.statements,
        "types": types.table,
    }


def _kind(node: Node) -> str:
    if node["nodeType"] == "ModifierDefinition":
        return "modifier"
    if "kind" not in node:  # before solc 0.5
        return (
            "constructor" if node["isConstructor"] else "function" if node["name"] else "fallback"
        )
    return "function" if node["kind"] == "freeFunction" else str(node["kind"])


def _head(node: Node, owner: Node, kind: str) -> Json:
    return {"name": node["name"], "of": owner.get("name"), "kind": kind, "at": range_of(node)}


def _functions(
    node: Node, owner: Node, declarations: dict[int, Node], types: Types, is_hoisted: bool
) -> list[Json]:
    """The function, and those that its inline assembly defines."""
    body = Body(declarations)
    modifiers: list[str] = []
    for invocation in node.get("modifiers", ()):
        target = declarations[invocation["modifierName"]["referencedDeclaration"]]
        is_modifier = target["nodeType"] == "ModifierDefinition"
        if invocation.get("arguments"):
            kind = "modifier arguments" if is_modifier else "base arguments"
            body.add_simple(
                invocation, "first arguments" if is_modifier and not modifiers else kind
            )
        if is_modifier:
            modifiers.append(target["name"])
    body.add(node["body"])
    assigned = set(_assigned(node))

    def variable(one: Node) -> list[Any]:
        is_assigned = one["nodeType"] == "YulTypedName" or one["id"] in assigned
        return [one["name"], types.of(one), _location(one), is_assigned]

    def described(head: Json, given: Any, returned: Any, body: Body, **more: object) -> Json:
        details = more | {
            "parameters": [*map(variable, given or ())],
            "returns": [*map(variable, returned or ())],
            "locals": [[*variable(one), at, *block] for one, at, block in body.locals],
            "statements": body.statements,
        }
        return head | {key: value for key, value in details.items() if value}

    own = described(
        _head(node, owner, _kind(node)),
        member(node, "parameters", "parameters"),
        member(node, "returnParameters", "parameters"),
        body,
        payable=node.get("stateMutability") == "payable",
        modifiers=modifiers,
        hoisted=is_hoisted and [range_of(one) for one, _, _ in body.locals],
    )
    return [own] + [
        described(
            _head(yul, owner, "assembly"), yul.get("parameters"), yul.get("returnVariables"), inside
        )
        for yul, inside in body.yul_functions
    ]


def _location(variable: Node) -> str:
    """Read a variable's data location from its type, since before solc 0.5 it could be left out."""
    found = re.search("_(memory|storage|calldata)(?:_ptr)?$", type_id(variable))
    return found[1] if found else "storage" * type_id(variable).startswith("t_mapping")


def _assigned(function: Node) -> Iterator[int | None]:
    """The variables that it may change."""
    for node in walk(function):
        targets = [node.get("leftHandSide")]
        if node.get("operator") in ("++", "--", "delete"):
            targets.append(node.get("subExpression"))
        while targets:
            if target := targets.pop():
                targets += target.get("components", ())
                yield target.get("referencedDeclaration")
        for reference in node.get("externalReferences", ()):
            # Before solc 0.6, each is wrapped in an object that has its name as the key.
            yield reference.get("declaration") or member(reference, *reference, "declaration")


def _contract(
    node: Node,
    compiled: Any,
    declarations: dict[int, Node],
    namespaces: list[_Namespace],
    for_tests: set[int],
) -> Json:
    lineage = [declarations[base] for base in node["linearizedBaseContracts"]]
    types, entry_points = Types(declarations), {}
    state: dict[str, list[Node]] = {"storage": [], "transient": [], "immutable": []}
    names = Counter(
        one.get("name")
        for base in lineage
        for one in base["nodes"]
        if one["nodeType"] == "VariableDeclaration"
    )
    for base in reversed(lineage):
        for one in base["nodes"]:
            kind = _kind(one) if one["nodeType"] == "FunctionDefinition" else ""
            if kind in ("fallback", "receive") or (kind == "constructor" and base is node):
                entry_points[kind] = [base["name"], range_of(one)[0]]
            elif "functionSelector" in one:
                entry_points[one["functionSelector"]] = [base["name"], range_of(one)[0]]
            if one["nodeType"] == "VariableDeclaration" and not one.get("constant"):
                place = one.get("mutability"), one["storageLocation"]
                name = f"{base['name']}." * (names[one["name"]] > 1) + one["name"]
                state[next((key for key in state if key in place), "storage")].append(
                    one | {"name": name, "is last": base["scope"] in for_tests}
                )
    runtime = member(compiled, "evm", "deployedBytecode")
    references = member(runtime, "immutableReferences") or {}
    first_slot = _first_slot(node)
    code = f"{member(compiled, 'evm', 'bytecode', 'object')} {member(runtime, 'object')}"
    storage = [] if first_slot is None else types.lay_out(state["storage"], first_slot)[0]
    # A test's own variables come before the twenty of forge-std.
    last = {one["name"] for one in state["storage"] if one["is last"]}
    storage.sort(key=lambda one: one["label"] in last)
    for struct, name, slot in namespaces:
        # The comment counts only if the code bears it out: with the slot, or what leads to it.
        signs = slot.to_bytes(32), crypto.keccak256(name.encode()), name.encode()
        owner = declarations.get(struct["scope"], {})
        # A factory's code holds the slots of what it creates.
        is_foreign = (
            owner.get("contractKind") == "contract"
            and owner["id"] not in node["linearizedBaseContracts"]
        )
        if any(one[:31].hex() in code for one in signs) and not is_foreign:
            key = types.of_struct(struct, f"struct {struct['canonicalName']} at erc7201:{name}")
            storage.append({"label": struct["name"], "slot": str(slot), "offset": 0, "type": key})
    return {
        "name": node["name"],
        "start": range_of(node)[0],
        "kind": node["contractKind"],
        "bases": [base["name"] for base in lineage],
        "entries": entry_points,
        "storage": storage,
        "transient": types.lay_out(state["transient"])[0],
        "immutables": [
            [
                one["name"],
                types.add(one["typeName"]),
                next((r["start"] for r in references.get(str(one["id"]), ())), None),
            ]
            for one in state["immutable"]
        ],
        "pointers": {
            str(number): _full_name(declarations[int(key)], declarations)
            for key, number in node.get("internalFunctionIDs", {}).items()
        },
        "types": types.table,
        "links": [_links(member(compiled, "evm", "bytecode")), _links(runtime)],
    }


def _full_name(function: Node, declarations: dict[int, Node]) -> str:
    owner = declarations.get(function["scope"])
    return f"{owner['name']}.{function['name']}" if owner else str(function["name"])


def _namespaces(declarations: dict[int, Node]) -> Iterator[_Namespace]:
    """Find the structs that say that they lie at a slot of ERC-7201's."""
    for node in declarations.values():
        comment = member(node, "documentation", "text") if "members" in node else None
        if found := re.search(r"@custom:storage-location\s+erc7201:(\S+)", comment or ""):
            before = int.from_bytes(crypto.keccak256(found[1].encode())) - 1
            yield node, found[1], int.from_bytes(crypto.keccak256(before.to_bytes(32))) & ~0xFF


def _first_slot(contract: Node) -> int | None:
    """Give the slot of `layout at`, or None if the tree does not spell it out."""
    expression = member(contract, "storageLayout", "baseSlotExpression")
    if not expression:
        return 0
    digits = expression["typeDescriptions"]["typeIdentifier"].split("_")
    return int(digits[2]) if digits[1] == "rational" else None


def _links(bytecode: Any) -> list[int]:
    return [
        reference["start"]
        for _, libraries in entries(member(bytecode, "linkReferences"))
        for _, references in entries(libraries)
        for reference in references
    ]


def _settings_of(compiled: Any) -> Any:
    metadata = member(compiled, "metadata")
    try:
        return member(parse_json(metadata) if isinstance(metadata, str) else metadata, "settings")
    except InputError:
        return None


def _build(settings: Any) -> str:
    if not isinstance(settings, dict):
        return "unknown"
    details = (member(settings, "optimizer", "details", step) for step in _REARRANGING)
    is_optimised = member(settings, "optimizer", "enabled") or any(details)
    if settings.get("viaIR"):
        is_optimised = is_optimised or member(settings, "optimizer", "details", "yul")
        return "via IR" if is_optimised else "unoptimised via IR"
    return "optimised" if is_optimised else "plain"
