"""Points of the twist, y² = x³ + 3 / (9 + i). On the curve itself, (x, y) is (x·w², y·w³)."""

from pyvm.crypto.native_bn254.fields import SEED, Fp2, P, frobenius_factor, over2, times2

Point = tuple[Fp2, Fp2]


def slope_through(first: Point, second: Point) -> Fp2:
    """The tangent's if they are one point. They are not opposites."""
    ((x, xi), (y, yi)), ((u, ui), (v, vi)) = first, second
    if first == second:
        return over2((3 * (x * x - xi * xi), 6 * x * xi), (2 * y, 2 * yi))
    return over2((v - y, vi - yi), (u - x, ui - xi))


def sum_along(slope: Fp2, first: Point, second: Point) -> Point:
    (s, si), ((x, xi), (y, yi)), ((u, ui), _) = slope, first, second
    new, new_i = (s * s - si * si - x - u) % P, (2 * s * si - xi - ui) % P
    run, run_i = x - new, xi - new_i
    return (new, new_i), ((s * run - si * run_i - y) % P, (s * run_i + si * run - yi) % P)


def opposite(point: Point) -> Point:
    x, (y, yi) = point
    return x, (-y % P, -yi % P)


def frobenius(point: Point) -> Point:
    (x, xi), (y, yi) = point
    return times2((x, -xi), frobenius_factor(2)), times2((y, -yi), frobenius_factor(3))


def in_subgroup(point: Point) -> bool:
    """Whether the Frobenius map ψ multiplies it by t − 1, where t = 6·SEED² + 1 is the trace.

    It does so in the subgroup. And since ψ² − t·ψ + p = 0, any point for which it does is
    brought to infinity by p + 1 − t, which is the subgroup's order.
    """
    multiple = point
    for bit in f"{6 * SEED**2:b}"[1:]:
        for term in (multiple, point)[: 1 + int(bit)]:
            if multiple == opposite(term):
                return False  # a number below the order has brought it to infinity
            multiple = sum_along(slope_through(multiple, term), multiple, term)
    return multiple == frobenius(point)
