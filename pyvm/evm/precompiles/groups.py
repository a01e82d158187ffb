"""What the pairing curves share: checking points before they reach a library."""

from collections.abc import Iterable
from typing import NamedTuple

from pyvm import crypto
from pyvm.crypto.backend import Curve, GroupName
from pyvm.errors import PrecompileFailure

BAD_COORDINATE = "A coordinate is not below the field's prime"
OFF_CURVE = "A point is not on the curve"
OFF_SUBGROUP = "A point is not in the subgroup"


class Group(NamedTuple):
    """The points of y² = x³ + b. In G1 a coordinate is a number; in G2 it is real + imaginary."""

    name: GroupName
    prime: int
    b: tuple[int, int]
    width: int  # bytes in a number

    def pack(self, numbers: list[int]) -> bytes:
        """Field elements, as the backend takes them."""
        if max(numbers) >= self.prime:
            raise PrecompileFailure("was given a number that is not below the field's prime")
        return b"".join(number.to_bytes(self.width) for number in numbers)

    def point(self, numbers: list[int]) -> bytes:
        """A point on the curve, or the point at infinity, which is written as zeros."""
        packed = self.pack(numbers)
        if any(numbers) and not self._on_curve(numbers):
            raise PrecompileFailure("was given a point that is not on the curve")
        return packed

    def member(self, numbers: list[int]) -> bytes:
        """A point in the subgroup of prime order, on which the pairing is defined."""
        point = self.point(numbers)
        if any(numbers) and not crypto.primitives().in_subgroup(self.name, point):
            raise PrecompileFailure("was given a point that is not in the subgroup")
        return point

    def _on_curve(self, numbers: list[int]) -> bool:
        # With i² = −1, the equation has a real part and an imaginary part.
        x, xi, y, yi = numbers if len(numbers) == 4 else (numbers[0], 0, numbers[1], 0)
        real = x**3 - 3 * x * xi**2 + self.b[0] - (y**2 - yi**2)
        imaginary = 3 * x**2 * xi - xi**3 + self.b[1] - 2 * y * yi
        return real % self.prime == imaginary % self.prime == 0


def pairing_is_one(curve: Curve, pairs: Iterable[tuple[bytes, bytes]]) -> bool:
    # A pair with the point at infinity multiplies the product by 1.
    finite = [(g1, g2) for g1, g2 in pairs if any(g1) and any(g2)]
    return not finite or crypto.primitives().pairing_is_one(
        curve, [g1 for g1, _ in finite], [g2 for _, g2 in finite]
    )
