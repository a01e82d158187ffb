"""Writes random Solidity whose statements, one to a line, fail in the same few ways."""

import random

_PRELUDE = """pragma solidity ^0.8.27;
contract Failing {
error Odd();
error Big(uint256 size);
uint256 total = 3;
uint256[] list = [4, 0, 2];
function other(uint256 a) external pure {
require(a != 1, "other");
assert(a != 2);
if (a == 3) revert Odd();
}
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self._callable = []

    def source(self, functions):
        """Its functions `f0`, `f1` and so on each take two small numbers."""
        parts = [f"modifier m(uint256 a, uint256 b) {{\n{self._failure()}\n_;\n}}"]
        for name in ("g", "h"):
            parts.append(self._function(name, "internal", 2))
            self._callable.append(name)
        parts += [self._function(f"f{index}", "external", 4) for index in range(functions)]
        return _PRELUDE + "\n".join(parts) + "\n}"

    def _function(self, name, visibility, size):
        modifiers = " ".join(self.random.sample(["m(a, b)", "m(b, a)", "", "", "", "", ""], 2))
        head = f"function {name}(uint256 a, uint256 b) {visibility} {modifiers}"
        return f"{head} {{\n{self._block(size, 0)}\n}}"

    def _block(self, size, depth):
        return "\n".join(
            self._statement(depth) for _ in range(self.random.randint(1 + size // 2, size))
        )

    def _statement(self, depth):
        pick, inner = self.random.choice, lambda: self._block(2, depth + 1)
        kinds = ["fail"] * 4 + ["write"] * 2 + ["call"] * 2 * bool(self._callable)
        match pick(kinds + ["if", "else", "for", "try"] * (depth < 2)):
            case "fail":
                return self._failure()
            case "write":
                return pick([f"total = {self._number()};", "total += b;", "list[0] = a;"])
            case "call":
                return f"{pick(self._callable)}({self._number()}, {self._number()});"
            case "if":
                return f"if ({self._test()}) {{\n{inner()}\n}}"
            case "else":
                return f"if ({self._test()}) {{\n{inner()}\n}} else {{\n{inner()}\n}}"
            case "for":
                return f"for (uint256 i{depth}; i{depth} < a; i{depth}++) {{\n{inner()}\n}}"
        clauses = self.random.sample(["Error(string memory) ", "Panic(uint256) ", ""], pick([1, 2]))
        caught = "".join(f" catch {one}{{\n{inner()}\n}}" for one in sorted(clauses, reverse=True))
        return f"try this.other({pick('ab')}) {{\n{inner()}\n}}{caught}"

    def _failure(self):
        test, one, other = self._test(), self._number(), self._number()
        return self.random.choice(
            [
                f"require(!({test}));",
                f'require(!({test}), "{self.random.choice(["low", "high"])}");',
                f"assert(!({test}));",
                f"if ({test})\nrevert Odd();",
                f"if ({test})\nrevert Big(a);",
                f"total = {self.random.choice(['a', 'b', 'total'])} + 1 - {other};",
                f"total = 10 / (a ^ {one});",
                f"total = list[{self.random.choice('ab')} / 2];",
            ]
        )

    def _test(self):
        left, sign = self.random.choice("ab"), self.random.choice(["==", "==", "==", ">"])
        return f"{left} {sign} {self.random.randrange(2, 8)}"

    def _number(self):
        return self.random.choice(["a", "b", "b", str(self.random.randrange(6))])


class WideWriter(Writer):
    """Adds early exits, calls within expressions, assembly, and a function that repeats another."""

    def __init__(self, seed):
        super().__init__(seed)
        self._valued = []

    def source(self, functions):
        parts = ["event Seen(uint256);", "mapping(uint256 => uint256) map;"]
        for name in ("p", "q"):
            body = f"{self._failure()}\n{self._failure()}\nreturn (a ^ {self._number()}) % 8;"
            for one in (name, f"{name}2"):
                head = f"function {one}(uint256 a, uint256 b) internal returns (uint256)"
                parts.append(f"{head} {{\n{body}\n}}")
            self._valued += [name, f"{name}2"]
        return super().source(functions).removesuffix("}") + "\n".join(parts) + "\n}"

    def _statement(self, depth):
        if self.random.random() < 0.6:
            return super()._statement(depth)
        test, one, other = self._test(), self._number(), self._number()
        call = f"{self.random.choice(self._valued)}({one}, {other})"
        return self.random.choice(
            [
                f"if ({test}) {{\n{self._failure()}\nreturn;\n}}",
                f"total = {call};",
                f"map[a] += {call};",
                f"require({call} != 3);",
                f"total = {test} ? {call} : a - {other};",
                f"emit Seen({one});",
                f"this.other({one});",
                f"assembly {{\nif eq(a, {self.random.randrange(8)}) {{\nrevert(0, 0)\n}}\n}}",
                f"for (uint256 j = b; j > 0; j--) {{\nif ({test})\nbreak;\n{self._failure()}\n}}",
            ]
        )
