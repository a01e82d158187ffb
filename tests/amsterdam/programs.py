"""The differential tests' programs, each of which here begins with Amsterdam's new opcodes."""

from random import Random

from pyvm.evm.forks import FORKS
from pyvm.evm.opcodes import BY_NAME
from tests.differential.cases import generate_for
from tests.differential.programs import Writer

# The last two are above the cap on execution, and so have a reservoir.
GAS_LIMITS = (200_000, 600_000, 3_000_000, 9_000_000, 2**24 + 150_000, 25_000_000)


class AmsterdamWriter(Writer):
    gases = (*Writer.gases, 150_000, 400_000, 1_000_000)

    def program(self, statements):
        self.shuffle()
        return super().program(statements)

    def shuffle(self):
        """The immediates are random bytes, and the stack is then folded into one stored word."""
        random = self.random
        height = random.choice((30, 30, 40, 240 if self.chance(0.1) else 31))
        self.emit("SLOTNUM")
        for _ in range(height - 1):
            self.push(random.randrange(1, 256))
        for _ in range(random.randint(1, 4)):
            name = random.choice(("DUPN", "SWAPN", "EXCHANGE"))
            immediate = random.randrange(256)
            if self.chance(0.985):  # or else it may well be invalid, or reach too deep
                deep = 128 + random.randrange(height - 17)
                immediate = random.randrange(-128, 82) if name == "EXCHANGE" else deep
            self.code += bytes([BY_NAME[name].byte, immediate % 256])
            height += name == "DUPN"
        for _ in range(height - 1):
            self.push(257)
            self.emit("MUL", "ADD")
        self.push(random.choice((0, 32, 64)))
        self.emit("MSTORE")
        if self.chance(0.7):
            self.op("LOG0", offset=0, size=96)


def generate(seed):
    random = Random(seed)
    test = generate_for(random, FORKS["amsterdam"], AmsterdamWriter)
    test["env"]["slotNumber"] = hex(random.getrandbits(64))
    if random.random() < 0.93:
        test["transaction"]["gasLimit"] = [hex(random.choice(GAS_LIMITS))]
    if test["transaction"]["to"] and random.random() < 0.05:
        test["transaction"]["to"] = random.choice((*test["pre"], f"0x{3:040x}", f"0x{0xAB5E:040x}"))
    return test
