"""The statements of a function: where each lies, what it calls, and how it can fail."""

from collections.abc import Iterator
from typing import Any

from pyvm.contracts.source.solidity import failures
from pyvm.contracts.source.solidity.distil_constants import constant_value
from pyvm.contracts.source.solidity.syntax import Node, range_of, type_id, walk

# For each statement that holds others: its kind, the expression at its head, and what it holds.
_COMPOUND = {
    "IfStatement": ("branch", "condition", ("trueBody", "falseBody")),
    "TryStatement": ("branch", "externalCall", ("clauses",)),
    "WhileStatement": ("loop", "condition", ("body",)),
    "DoWhileStatement": ("loop", "condition", ("body",)),
    "YulIf": ("branch", "condition", ("body",)),
    "YulSwitch": ("branch", "expression", ("cases",)),
    "YulForLoop": ("loop", "condition", ("post", "body")),
}
_PANICS_BY_OPERATOR = {
    **dict.fromkeys(("+", "-", "*", "**", "++", "--", "+=", "-=", "*="), 0x11),
    **dict.fromkeys(("/", "%", "/=", "%="), 0x12),
}
_PANICS_BY_FUNCTION = {
    "assert": 0x01,
    "addmod": 0x12,
    "mulmod": 0x12,
    "arraypop": 0x31,
    "objectcreation": 0x41,
}
_CALLS_OUT = ("external", "delegatecall", "creation", "transfer")


class Body:
    """A statement is [kind, start, end, its head's start, its head's end, calls, failures]."""

    def __init__(self, declarations: dict[int, Node]) -> None:
        self.statements: list[list[Any]] = []
        self.locals: list[tuple[Node, int, list[int]]] = []  # with where it begins, and its block
        self.yul_functions: list[tuple[Node, Body]] = []
        self._declarations = declarations
        self._is_checked = True

    def add(self, node: Node, block: list[int] | None = None) -> None:
        kind, whole = node["nodeType"], range_of(node)
        if kind in ("Block", "UncheckedBlock", "YulBlock"):
            was_checked = self._is_checked
            self._is_checked &= kind != "UncheckedBlock"
            for statement in node["statements"]:
                self.add(statement, whole)
            self._is_checked = was_checked
        elif kind in _COMPOUND:
            self._add_compound(node, *_COMPOUND[kind])
        elif kind == "ForStatement":
            self._add_for(node)
        elif kind == "TryCatchClause":
            inner = range_of(node["block"])
            caught = (node.get("parameters") or {}).get("parameters", ())
            self.locals += ((one, inner[0], inner) for one in caught)
            self.add(node["block"])
        elif kind == "YulCase":
            self.add(node["body"])
        elif kind == "YulFunctionDefinition":
            inside = Body(self._declarations)
            inside.add(node["body"])
            self.yul_functions += [(node, inside), *inside.yul_functions]
        elif kind == "InlineAssembly" and "AST" in node:
            self._append("assembly", whole, [whole[0], whole[0]], [])
            self.add(node["AST"])
        else:
            self.add_simple(node, "placeholder" if kind == "PlaceholderStatement" else "")
            declared = filter(None, node.get("declarations") or node.get("variables", ()))
            self.locals += ((one, whole[1], block or whole) for one in declared)

    def add_simple(self, node: Node, kind: str = "") -> None:
        self._append(kind, range_of(node), range_of(node), [node])

    def _add_compound(self, node: Node, kind: str, head: str, parts: tuple[str, ...]) -> None:
        whole, (start, end) = range_of(node), range_of(node[head])
        is_last = node["nodeType"] in ("DoWhileStatement", "YulForLoop")
        self._append(kind, whole, [start if is_last else whole[0], end], [node[head]])
        if node["nodeType"] == "YulSwitch":  # its value stays on the stack, under the cases
            self.locals.append(({"name": "", "nodeType": "YulTypedName"}, end, whole))
        for statement in node.get("pre", {}).get("statements", ()):  # its scope is the whole loop
            self.add(statement, whole)
        for part in filter(None, map(node.get, parts)):
            for one in part if isinstance(part, list) else [part]:
                self.add(one)

    def _add_for(self, node: Node) -> None:
        """Add a `for` loop's statements.

        Its condition and its increment are one statement, which follows its first part.
        """
        whole, first = range_of(node), node.get("initializationExpression")
        head = [part for key in ("condition", "loopExpression") if (part := node.get(key))]
        start, end = range_of(first)[1] if first else whole[0], range_of(node["body"])[0]
        if head:
            start, end = range_of(head[0])[0], range_of(head[-1])[1]
        self._append("loop", whole, [start, end], head)
        if first:
            self.add(first, whole)
        self.add(node["body"])

    def _append(self, kind: str, whole: list[int], head: list[int], parts: list[Node]) -> None:
        nodes = list(walk(parts))
        calls = {name for node in nodes for name in self._calls(node)}
        fails = {failure for node in nodes for failure in self._failures(node)}
        self.statements.append([kind, *whole, *head, sorted(calls), sorted(fails)])

    def _calls(self, node: Node) -> Iterator[str]:
        """Yield the functions that a node calls.

        They go by name, since the contract that runs chooses a virtual one.
        """
        if node["nodeType"] == "YulFunctionCall":
            yield node["functionName"]["name"]
        elif node.get("function", "") in self._declarations:  # an operator that a user defined
            yield self._declarations[node["function"]]["name"]
        elif node["nodeType"] == "FunctionCall" and _function_kind(node) == "internal":
            target = self._target(node)
            yield target["name"] if target.get("nodeType") == "FunctionDefinition" else "*"

    def _target(self, call: Node) -> Node:
        return self._declarations.get(call["expression"].get("referencedDeclaration"), {})

    def _failures(self, node: Node) -> Iterator[str]:
        kind = node["nodeType"]
        if panic := _PANICS_BY_OPERATOR.get(node.get("operator", "")):
            varying = node.get("rightExpression", node) if panic == 0x12 else node
            if "rational" not in type_id(varying) and (self._is_checked or panic != 0x11):
                yield failures.panic(panic)
        elif kind == "IndexAccess" and "mapping" not in type_id(node["baseExpression"])[:10]:
            yield failures.panic(0x32)
        elif kind == "IndexRangeAccess":
            yield failures.EMPTY
        elif kind == "InlineAssembly" or node.get("functionName", {}).get("name") == "revert":
            yield failures.ANY
        elif kind == "FunctionCall":
            yield from self._call_failures(node)

    def _call_failures(self, call: Node) -> Iterator[str]:
        function, arguments = _function_kind(call), call["arguments"]
        if function in _PANICS_BY_FUNCTION:
            yield failures.panic(_PANICS_BY_FUNCTION[function])
        elif function in _CALLS_OUT:
            yield failures.CALL
        elif function == "abidecode":
            yield failures.EMPTY
        elif function == "error":
            yield self._target(call).get("errorSelector", failures.ANY)
        elif function == "internal" and "*" in self._calls(call):
            yield failures.panic(0x51)
        elif call["kind"] == "typeConversion" and type_id(call).startswith("t_enum"):
            yield failures.panic(0x21)
        elif function in ("require", "revert"):
            reason = arguments[function == "require" :]
            if not reason:
                yield failures.EMPTY
            elif reason[0]["nodeType"] == "Literal":
                yield failures.message(bytes.fromhex(reason[0]["hexValue"]))
            elif "string" in type_id(reason[0]):
                yield self._message(reason[0])

    def _message(self, reason: Node) -> str:
        """Name the failure with a message that is no literal, though it may be a constant."""
        declared = self._declarations.get(reason.get("referencedDeclaration", -1), {})
        text = constant_value(declared, self._declarations) if declared.get("constant") else None
        return failures.ANY_MESSAGE if text is None else failures.message(bytes.fromhex(text))


def _function_kind(call: Node) -> str:
    """The `require` of `t_function_require_pure$…`."""
    kind = type_id(call["expression"]).split("_")
    return kind[2] if kind[1:2] == ["function"] else ""
