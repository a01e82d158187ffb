"""Writes random code that mostly makes sense, because random bytes would fail at once.

A statement leaves the stack as it found it, and an expression adds one word.
"""

from pyvm.evm.opcodes import BY_NAME, opcodes_for
from pyvm.evm.opcodes.record import FRAME, PC, PURE
from pyvm.evm.precompiles import PRECOMPILES, precompiles_for
from pyvm.evm.words import MASK, SIGN_BIT
from pyvm.learn.reference.sections import sections

EDGES = (0, 0, 1, 1, 2, 7, 8, 30, 31, 32, 255, 256, 257, 2**64, 2**160)
EDGES += (SIGN_BIT - 1, SIGN_BIT, SIGN_BIT + 1, MASK - 1, MASK)
CALLS = ("CALL", "CALL", "CALLCODE", "DELEGATECALL", "STATICCALL")
# The specification takes most of a second over each of these. The state tests cover them.
SLOW = ("PAIRING", "POINT_EVALUATION", "MSM", "MAP")

GOOD_INPUTS = {
    address: bytes.fromhex(
        "".join(line[9:] for line in lines.splitlines() if line.startswith(".bytes 0x"))
    )
    for address, precompile in PRECOMPILES.items()
    if not any(word in precompile.name for word in SLOW)
    for lines in [sections("precompiles")[precompile.name].text]
}


class Writer:
    gases = (60_000, 100_000, 200_000)  # for calls, beside the small ones

    def __init__(self, random, fork, accounts, callees, nesting=0):
        """It may look at any of `accounts`, but calls only `callees`, so that runs stay short."""
        self.random, self.fork, self.nesting = random, fork, nesting
        self.accounts, self.callees = accounts, callees
        self.code = bytearray()
        plain = [op for op in opcodes_for(fork) if op and op.kind in (PURE, FRAME, PC)]
        self.values = [op for op in plain if op.outputs]
        self.effects = [op for op in plain if not op.outputs] + [BY_NAME["SSTORE"]] * 5

    def program(self, statements):
        for _ in range(statements):
            self.statement()
        self.ending()
        return bytes(self.code)

    def constructor(self):
        runtime = self.nested().program(self.random.randrange(2))
        if self.chance(0.1):
            runtime = b"\xef" + runtime
        for _ in range(self.random.randrange(3)):
            self.statement()
        if self.chance(0.3):
            self.ending()
        else:
            self.load(runtime)
            size = (
                self.at_limit(self.fork.max_code_size or 24_576)
                if self.chance(0.04)
                else len(runtime)
            )
            self.op("RETURN", offset=0, size=size)
        return bytes(self.code)

    def nested(self):
        return type(self)(self.random, self.fork, self.accounts, self.callees, self.nesting + 1)

    def at_limit(self, limit):
        return self.random.choice((limit, limit + 1))

    def chance(self, probability):
        return self.random.random() < probability

    def available(self, *names):
        return self.random.choice([n for n in names if self.fork.includes(BY_NAME[n].since)])

    # Instructions and expressions

    def emit(self, *names):
        self.code += bytes(BY_NAME[name].byte for name in names)

    def push(self, value):
        if value == 0 and self.fork.includes("shanghai") and self.chance(0.5):
            self.emit("PUSH0")
            return
        size = max(1, (value.bit_length() + 7) // 8)
        self.code += bytes([0x5F + size]) + value.to_bytes(size)

    def op(self, name, depth=0, **given):
        """An instruction, after inputs that suit their names. One may be given as a function."""
        for parameter in reversed(BY_NAME[name].inputs):
            value = given.get(parameter, self.plausible(parameter))
            if value is None:
                self.expression(depth + 1)
            elif callable(value):
                value()
            else:
                self.push(value)
        self.emit(name)

    def plausible(self, parameter):
        pick = self.random.choice
        if parameter.endswith(("offset", "destination", "size")):
            if self.chance(0.008):
                return pick((2**32, 2**64 - 1, 2**64, MASK))
            return pick((0, 0, 0, 1, 31, 32, 32, 33, 64, self.random.randrange(200)))
        if parameter in ("account", "recipient"):
            dirt = self.chance(0.1) << 200  # only the lowest 160 bits count
            return dirt | pick(self.accounts) if self.chance(0.85) else lambda: self.emit("ADDRESS")
        return self.random.randrange(3) if parameter in ("key", "number") else None

    def expression(self, depth=0):
        if depth < 3 and self.chance(0.9 if depth == 0 else 0.3):
            self.op(self.random.choice(self.values).name, depth)
        elif self.chance(0.7):
            self.push(self.random.choice(EDGES))
        else:
            self.push(self.random.getrandbits(8 * self.random.randint(1, 32)))

    def consume(self):
        """Uses up the top word, often in a way that shows in the final state."""
        name = self.random.choice(("POP", "MSTORE", "MSTORE", "SSTORE"))
        if name != "POP":
            self.push(self.random.randrange(3) * (32 if name == "MSTORE" else 1))
        self.emit(name)

    def jump_forward(self, name):
        """Gives the function that places the destination."""
        self.code += b"\x61\0\0"
        place = len(self.code) - 2
        self.emit(name)

        def land():
            self.code[place : place + 2] = len(self.code).to_bytes(2)
            self.emit("JUMPDEST")

        return land

    def load(self, data):
        land = self.jump_forward("JUMP")
        start = len(self.code)
        self.code += data + bytes(32)  # a PUSH at the end of the data must not hide the JUMPDEST
        land()
        self.op("CODECOPY", destination=0, offset=start, size=len(data))

    # Statements

    def statement(self, inner=False):
        weights = {
            self.compute: 24,
            self.effect: 22,
            self.shuffle: 4,
            self.branch: 0 if inner else 8,
            self.loop: 0 if inner else 5,
            self.call: 20,
            self.call_precompile: 6,
            self.create: 7 if self.nesting < 2 else 0,
            self.recurse: 1,
            self.mischief: 2,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()

    def compute(self):
        self.expression()
        self.consume()

    def effect(self):
        name = self.random.choice(self.effects).name
        # Few values, so that slots go back to what they were, which is where refunds get hard.
        given = {"value": self.random.randrange(3)} if name == "SSTORE" else {}
        if name == "RETURNDATACOPY" and self.chance(0.8):
            given = {"offset": 0, "size": lambda: self.emit("RETURNDATASIZE")}
        self.op(name, **given)

    def shuffle(self):
        count = self.random.choice((2, 3, 4, self.random.randint(2, 17)))
        for _ in range(count):
            self.expression(2)
        self.emit(f"SWAP{self.random.randrange(1, count)}", f"DUP{self.random.randrange(1, count)}")
        self.consume()
        self.emit(*["POP"] * count)

    def branch(self):
        self.expression()
        land = self.jump_forward("JUMPI")
        self.ending() if self.chance(0.2) else self.statement(inner=True)
        land()

    def loop(self):
        self.push(self.random.randint(2, 3))
        start = len(self.code)
        self.emit("JUMPDEST")
        self.statement(inner=True)
        self.push(MASK)
        self.emit("ADD", "DUP1")
        self.push(start)
        self.emit("JUMPI", "POP")

    def call(self, **given):
        pick = self.random.choice
        gases = [0, 2_300, 2_301, self.random.randrange(25_000), *self.gases]
        if self.fork.caps_forwarded_gas:
            gases += [MASK] * 4
        usual = {"to": pick(self.callees), "gas": pick(gases), "value": self.wei()}
        self.op(self.available(*CALLS), **usual | given)
        self.consume()

    def wei(self):
        return self.random.choice((0, 0, 0, 0, 1, 1, 100, 2**100))

    def call_precompile(self):
        known = precompiles_for(self.fork) if self.chance(0.9) else PRECOMPILES
        address = self.random.choice(list(known))
        data = bytearray(GOOD_INPUTS.get(address, b"\1"))
        if self.chance(0.3):
            data[self.random.randrange(3 if address == 9 else 0, len(data))] ^= 1
        self.load(data)
        size = len(data) + self.random.choice((0, 0, 0, 0, 1, -1))
        self.call(to=address, in_offset=0, in_size=size)

    def create(self):
        code = self.nested().constructor()
        self.load(code)
        size = (
            self.at_limit(self.fork.max_initcode_size or 49_152) if self.chance(0.02) else len(code)
        )
        salt = self.random.randrange(2)
        self.op(
            self.available("CREATE", "CREATE2"), value=self.wei(), offset=0, size=size, salt=salt
        )
        if self.chance(0.5):
            self.push(256)
            self.emit("MSTORE")
            self.call(to=lambda: self.op("MLOAD", offset=256))
        else:
            self.consume()

    def recurse(self):
        self.call(to=lambda: self.emit("ADDRESS"), gas=self.random.randrange(1_500), value=0)

    def mischief(self):
        if self.chance(0.2):
            self.op("JUMP", destination=len(self.code) + self.random.choice((4, 5, 2**64)))
        else:
            self.code += self.random.randbytes(self.random.randint(1, 3))

    def ending(self):
        names = (
            ("RETURN",) * 6 + ("REVERT",) * 3 + ("SELFDESTRUCT", "SELFDESTRUCT", "STOP", "INVALID")
        )
        if self.chance(0.85):
            self.op(self.available(*names))
