"""Writes random Solidity that logs its variables after each statement."""

import random

# Each type as Solidity and the ABI write it.
VALUE_TYPES = {
    name: name for name in ("uint256", "uint8", "int16", "int256", "bool", "address", "bytes3")
} | {"Colour": "uint8", "Price": "uint64"}
REFERENCE_TYPES = {
    "string": "string",
    "bytes": "bytes",
    "uint16[]": "uint16[]",
    "int64[3]": "int64[3]",
    "Pair": "(int8,string,uint16[])",
    "Pair[2]": "(int8,string,uint16[])[2]",
}
ABI_TYPES = VALUE_TYPES | REFERENCE_TYPES

_PRELUDE = """
pragma solidity ^0.8.27;
enum Colour { Red, Green, Blue }
type Price is uint64;
struct Pair { int8 small; string text; uint16[] list; }
event Seen(uint256 number, bytes value);
contract Failing { constructor() { revert("no"); } }
function list(uint256 size) pure returns (uint16[] memory made) {
    made = new uint16[](size);
    while (size-- > 0) {
        made[size] = uint16(size * 999 + 1);
        if (size == 0) break;
    }
}
"""
_MOST_ON_STACK = 9


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = {}  # by the variable's name, which is its own in the whole file

    def source(self, contracts):
        return _PRELUDE + "\n".join(self._contract(f"C{index}") for index in range(contracts))

    def _contract(self, name):
        self._state = [self._new(ABI_TYPES) for _ in range(5)]
        self._callable = []
        fixed, base_parameter, own = (self._new(VALUE_TYPES) for _ in range(3))
        guarded, kept = self._new(VALUE_TYPES), self._new(VALUE_TYPES)
        self._guard = self.types[guarded]
        outer = [self._new(ABI_TYPES) for _ in range(2)]
        entry = self._new(REFERENCE_TYPES)
        inner = "\n".join(self._function(f"f{index}") for index in range(2))
        declared = [f"{self.types[one]} {one};" for one in self._state]
        return f"""
abstract contract {name}Base {{
    {" ".join(declared[:2])}
    {self.types[fixed]} immutable {fixed} = {self._value(self.types[fixed])};
    constructor({self._declare(base_parameter)}) {{
        {self._block([base_parameter], 2, calls=False)}
    }}
}}
contract {name} is {name}Base {{
    {" ".join(declared[2:])}
    modifier guard({self._declare(guarded)}) {{
        {self._declare(kept)} = {self._value(self.types[kept])};
        {self._logs([guarded, kept])}
        _;
        {self._logs([guarded, kept])}
    }}
    constructor() {name}Base({self._value(self.types[base_parameter])}) {{
        {self._declare(own)} = {self._value(self.types[own])};
        {self._block([own], 2)}
    }}
    {inner}
    function outer({", ".join(self._declare(one, "calldata") for one in outer)})
        external returns (uint8)
    {{
        {self._logs([*outer, fixed])}
        return 7;
    }}
    function run() external {{
        this.outer({", ".join(self._value(self.types[one]) for one in outer)});
        {self._declare(entry)} = {self._value(self.types[entry])};
        {self._block([entry], 4)}
    }}
}}"""

    def _function(self, name):
        parameters = [self._new(ABI_TYPES) for _ in range(self.random.randrange(3))]
        result = self._new(ABI_TYPES)
        guard = f"guard({self._value(self._guard)})" * (self.random.random() < 0.5)
        body = self._block([*parameters, result], 2, room=_MOST_ON_STACK - 3)
        self._callable.append((name, parameters, result))
        listed = ", ".join(map(self._declare, parameters))
        head = f"function {name}({listed}) internal {guard} returns ({self._declare(result)})"
        return f"{head} {{\n{body}\n}}"

    def _block(self, scope, count, depth=0, room=_MOST_ON_STACK, calls=True, in_loop=False):
        scope, lines = list(scope), [self._logs(scope)]
        for _ in range(count):
            inside = {"depth": depth + 1, "room": room, "calls": calls, "in_loop": in_loop}
            changeable = [one for one in scope if not one.startswith("i")]
            kinds = ["assign", "store"] + ["declare", "declare", "pair"] * (len(scope) + 2 <= room)
            kinds += ["if", "for", "block", "try"] * (
                depth < 2 and self.random.random() < 0.6 and len(scope) + 2 <= room and calls
            )
            kinds += ["call"] * bool(calls and self._callable and len(scope) < room)
            kinds += ["leave"] * in_loop
            stored = []
            match self.random.choice(kinds):
                case "declare":
                    scope.append(new := self._new(ABI_TYPES))
                    given = f" = {self._value(self.types[new])}" * (self.random.random() < 0.8)
                    lines.append(f"{self._declare(new)}{given};")
                case "pair":
                    scope += (two := [self._new(VALUE_TYPES), self._new(ABI_TYPES)])
                    values = ", ".join(self._value(self.types[one]) for one in two)
                    lines.append(f"({', '.join(map(self._declare, two))}) = ({values});")
                case "call":
                    name, parameters, result = self.random.choice(self._callable)
                    scope.append(new := self._new([self.types[result]]))
                    values = ", ".join(self._value(self.types[one]) for one in parameters)
                    lines.append(f"{self._declare(new)} = {name}({values});")
                case "assign":
                    changed = self.random.choice(changeable)
                    lines.append(f"{changed} = {self._value(self.types[changed])};")
                case "store":
                    stored = [self.random.choice(self._state[: 5 if calls else 2])]
                    if (kind := self.types[stored[0]]) == "Pair[2]":
                        lines.append(f"{stored[0]}[1] = {self._value('Pair')};")
                    else:
                        lines.append(f"{stored[0]} = {self._value(kind)};")
                case "if":
                    one, other = (self._block(scope, 2, **inside) for _ in range(2))
                    sign = self.random.choice("<>")
                    lines.append(f"if (gasleft() {sign} 1) {{\n{one}\n}} else {{\n{other}\n}}")
                case "for":
                    index = self._new(["uint8"], "i")
                    body = self._block([*scope, index], 2, **inside | {"in_loop": True})
                    head = f"uint8 {index} = 0; {index} < 2; {index}++"
                    lines.append(f"for ({head}) {{\n{body}\n}}")
                case "block":
                    lines.append(f"{{\n{self._block(scope, 2, **inside)}\n}}")
                case "try":
                    caught = self._new(["bytes"])
                    body = self._block([*scope, caught], 1, **inside)
                    lines.append(
                        f"try new Failing() {{}} catch (bytes memory {caught}) {{\n{body}\n}}"
                    )
                case "leave":
                    lines.append(f"if (gasleft() > 1) {self.random.choice(['break', 'continue'])};")
            lines.append(self._logs(scope + stored))
        return "\n".join(lines)

    def _new(self, types, prefix="v"):
        name = f"{prefix}{len(self.types)}"
        self.types[name] = self.random.choice(list(types))
        return name

    def _declare(self, name, location="memory"):
        kind = self.types[name]
        return f"{kind} {location} {name}" if kind in REFERENCE_TYPES else f"{kind} {name}"

    def _logs(self, names):
        return " ".join(f"emit Seen({name[1:]}, abi.encode({name}));" for name in names)

    def _value(self, kind):
        """Conversions leave stray bits above a small type's own."""
        pick, word = self.random.randrange, f"uint256({self.random.getrandbits(256)})"
        match kind:
            case "uint256" | "uint8":
                return f"{kind}({word})"
            case "int8" | "int16" | "int64" | "int256":
                return f"{kind}(int256({word}))"
            case "bool":
                return self.random.choice(["true", "false"])
            case "address":
                return f"address(uint160({word}))"
            case "bytes3":
                return f"bytes3(bytes32({word}))"
            case "Colour":
                return f"Colour({pick(3)})"
            case "Price":
                return f"Price.wrap(uint64({word}))"
            case "string":
                return f'unicode"{"é" * pick(2)}{"abcdefghij" * pick(5)}"'
            case "bytes":
                return f'hex"{self.random.randbytes(self.random.choice([0, 5, 31, 32, 40])).hex()}"'
            case "uint16[]":
                return f"list({self.random.choice([1, 3, 18])})"
            case "int64[3]":
                return f"[{', '.join(self._value('int64') for _ in range(3))}]"
            case "Pair":
                return f"Pair({', '.join(map(self._value, ('int8', 'string', 'uint16[]')))})"
        return f"[{self._value('Pair')}, {self._value('Pair')}]"
