"""BN254, on Python's integers, as no light and well-kept native library has this curve.

It only ever checks public data, so it need not take constant time. Tests hold it to py_ecc.
"""

from functools import reduce

PRIME = 0x30644E72E131A029B85045B68181585D97816A916871CA8D3C208C16D87CFD47
_X = 4965661367192848881  # the parameter from which the curve is made

Fp2 = tuple[int, int]  # a + bi
Fp12 = list[Fp2]  # a polynomial in w, lowest power first, where w ** 6 = 9 + i
Point = tuple[Fp2, Fp2] | None  # of G2, or of G1 with no imaginary parts. None is infinity.

_ZERO = (0, 0)
_ONE: Fp12 = [(1, 0), *[_ZERO] * 5]


def in_subgroup(point: bytes) -> bool:
    """With ψ the Frobenius map, Q is in G2 just if (x + 1)Q + ψ(xQ) + ψ²(xQ) = ψ³(2xQ).
    That is from eprint 2022/348."""
    q = image = _read(point)
    for bit in f"{_X:b}"[1:]:
        image = _sum(image, image)
        image = _sum(image, q) if bit == "1" else image
    total = q
    for _ in range(3):
        total = _sum(total, image)
        image = image and _frobenius_of_point(image)
    return total == _sum(image, image)


def add(first: bytes, second: bytes) -> bytes:
    return _write_g1(_sum(_read(first), _read(second)))


def multiply_and_sum(points: list[bytes], scalars: list[int]) -> bytes:
    return _write_g1(reduce(_sum, map(_multiple_in_g1, map(_read, points), scalars)))


def pairing_is_one(g1: list[bytes], g2: list[bytes]) -> bool:
    f = reduce(_times12, map(_miller_loop, map(_read, g1), map(_read, g2)))
    # The final exponentiation takes just Fp6, the even powers of w, to 1 in its first factor. So
    # that factor is left to the last line, and until then a conjugate serves as an inverse.
    f = _times12(f, _frobenius(_frobenius(f)))
    powers = [f]  # to the powers 1, x, x² and x³
    for _ in range(3):
        powers.append(_power12(powers[-1], _X))
    # (p⁴ − p² + 1) / r has these digits in base p, each a polynomial in x.
    result = f
    for digit in ((1, 0, 6, 0), (1, -12, -18, -36), (-2, -18, -30, -36)):
        result = reduce(_times12, map(_power12, powers, digit), _frobenius(result))
    return result[1::2] == [_ZERO] * 3


# Fields


def _minus(a: Fp2, b: Fp2) -> Fp2:
    return (a[0] - b[0]) % PRIME, (a[1] - b[1]) % PRIME


def _times(a: Fp2, b: Fp2) -> Fp2:
    return (a[0] * b[0] - a[1] * b[1]) % PRIME, (a[0] * b[1] + a[1] * b[0]) % PRIME


def _over(a: Fp2, b: Fp2) -> Fp2:
    inverse = pow(b[0] * b[0] + b[1] * b[1], -1, PRIME)
    return _times(a, (b[0] * inverse, -b[1] * inverse))


def _times12(f: Fp12, g: Fp12) -> Fp12:
    real, imaginary = [0] * 12, [0] * 12
    for start, (c, d) in enumerate(g):
        if c or d:
            for power, (a, b) in enumerate(f, start):
                real[power] += a * c - b * d
                imaginary[power] += a * d + b * c
    return [
        ((a + 9 * c - d) % PRIME, (b + c + 9 * d) % PRIME)
        for a, b, c, d in zip(real, imaginary, real[6:], imaginary[6:], strict=False)
    ]


def _power12(f: Fp12, exponent: int) -> Fp12:
    if exponent < 0:
        f = [_minus(_ZERO, each) if power % 2 else each for power, each in enumerate(f)]
    result = f if exponent else _ONE
    for bit in f"{abs(exponent):b}"[1:]:
        result = _times12(result, result)
        result = _times12(result, f) if bit == "1" else result
    return result


def _frobenius_factors() -> list[Fp2]:
    """w ** (p - 1) lies in Fp2. These are its first six powers."""
    factor = _power12([(9, 1), *[_ZERO] * 5], (PRIME - 1) // 6)[0]
    return [reduce(_times, [factor] * power, (1, 0)) for power in range(6)]


_FROBENIUS = _frobenius_factors()


def _frobenius(f: Fp12) -> Fp12:
    """f ** p"""
    return [_times((a, -b), factor) for (a, b), factor in zip(f, _FROBENIUS, strict=True)]


# Points


def _read(point: bytes) -> Point:
    n = [int.from_bytes(point[start : start + 32]) for start in range(0, len(point), 32)]
    if not any(n):
        return None
    return ((n[0], 0), (n[1], 0)) if len(n) == 2 else ((n[0], n[1]), (n[2], n[3]))


def _write_g1(point: Point) -> bytes:
    return point[0][0].to_bytes(32) + point[1][0].to_bytes(32) if point else bytes(64)


def _frobenius_of_point(point: tuple[Fp2, Fp2]) -> tuple[Fp2, Fp2]:
    _, _, x, y, _, _ = _frobenius([_ZERO, _ZERO, *point, _ZERO, _ZERO])
    return x, y


def _sum(p: Point, q: Point) -> Point:
    if p is None or q is None:
        return p or q
    return None if p == (q[0], _minus(_ZERO, q[1])) else _slope_and_sum(p, q)[1]


def _slope_and_sum(p: tuple[Fp2, Fp2], q: tuple[Fp2, Fp2]) -> tuple[Fp2, tuple[Fp2, Fp2]]:
    (x1, y1), (x2, y2) = p, q
    if p == q:
        slope = _over(_times(x1, (3 * x1[0], 3 * x1[1])), (2 * y1[0], 2 * y1[1]))
    else:
        slope = _over(_minus(y2, y1), _minus(x2, x1))
    x = _minus(_minus(_times(slope, slope), x1), x2)
    return slope, (x, _minus(_times(slope, _minus(x1, x)), y1))


def _multiple_in_g1(point: Point, scalar: int) -> Point:
    """In Jacobian coordinates, which divide only once. The scalar is below G1's order, which is
    prime, so no sum on the way is of equal or opposite points."""
    if point is None or scalar == 0:
        return None
    (px, _), (py, _) = point
    x, y, z = px, py, 1
    for bit in f"{scalar:b}"[1:]:
        yy, slope = y * y % PRIME, 3 * x * x % PRIME
        s, z = 4 * x * yy, 2 * y * z % PRIME
        x = (slope * slope - 2 * s) % PRIME
        y = (slope * (s - x) - 8 * yy * yy) % PRIME
        if bit == "1":
            zz = z * z % PRIME
            dx, dy = (px * zz - x) % PRIME, (py * zz * z - y) % PRIME
            square = dx * dx % PRIME
            cube, s, z = dx * square, x * square, z * dx % PRIME
            x = (dy * dy - cube - 2 * s) % PRIME
            y = (dy * (s - x) - y * cube) % PRIME
    inverse = pow(z, -1, PRIME)
    return (x * inverse**2 % PRIME, 0), (y * inverse**3 % PRIME, 0)


def _miller_loop(p: Point, q: Point) -> Fp12:
    """Of the optimal ate pairing."""
    assert p is not None
    assert q is not None
    (px, _), py = p
    f, t = _ONE, q

    def add_line(other: tuple[Fp2, Fp2]) -> None:
        nonlocal f, t
        slope, total = _slope_and_sum(t, other)
        constant = _minus(_times(slope, t[0]), t[1])
        f, t = _times12(f, [py, _times(slope, (-px, 0)), _ZERO, constant]), total

    for bit in f"{6 * _X + 2:b}"[1:]:
        f = _times12(f, f)
        add_line(t)
        if bit == "1":
            add_line(q)
    add_line(_frobenius_of_point(q))
    x, y = _frobenius_of_point(_frobenius_of_point(q))
    add_line((x, _minus(_ZERO, y)))
    return f
