"""Comparing plain data: kinds and shapes first, then values within a tolerance."""

import cmath
import hashlib
import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.runner.proxy import Reply, Step

TOLERANCE = 1e-8
NUMBER = (int, float, complex)


class Difference(NamedTuple):
    expected: Any
    got: Any
    series: Sequence[tuple[Any, Any]] = ()
    """Expected and obtained for every case of the check, where a pattern may show."""
    about: str = "value"
    """Or "printed", "argument", "function", or "raises" when `expected` names an exception."""


class Mismatch(AssertionError):
    def __init__(self, difference: Difference, exchange: tuple[Step, Reply] | None = None) -> None:
        self.difference, self.exchange = difference, exchange


def expect(got: object, expected: object, tolerance: float = TOLERANCE) -> None:
    """Fail the check unless `got` has the shape of `expected` and, nearly, its values."""
    if not same(got, expected, tolerance):
        raise Mismatch(Difference(expected, got))


def is_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def plain(value: Any) -> Any:
    """A NumPy scalar, or an array with no dimension, as Python's own number."""
    return value.item() if type(value).__module__ == "numpy" and value.shape == () else value


def same(got: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    got, expected = plain(got), plain(expected)
    if isinstance(expected, NUMBER):
        return isinstance(got, NUMBER) and _close(got, expected, tolerance)
    if is_array(expected):
        return (
            is_array(got)
            and got.shape == expected.shape
            and same(got.ravel().tolist(), expected.ravel().tolist(), tolerance)
        )
    if isinstance(expected, list | tuple):
        return (
            (isinstance(got, list | tuple) or is_array(got))
            and len(got) == len(expected)
            and all(same(g, e, tolerance) for g, e in zip(got, expected, strict=True))
        )
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], value, tolerance) for key, value in expected.items())
        )
    return not is_array(got) and bool(got == expected)


def _close(got: complex, expected: complex, tolerance: float) -> bool:
    if isinstance(got, int) and isinstance(expected, int):
        return got == expected
    try:
        both_nan = got != got and expected != expected
        return both_nan or cmath.isclose(got, expected, rel_tol=1e-9, abs_tol=tolerance)
    except OverflowError:
        return False


def digest(value: object) -> str:
    """Equal for values that differ only by rounding, or by `0` for `0.0`."""
    return hashlib.sha256(" ".join(_atoms(value)).encode(errors="replace")).hexdigest()[:16]


def _atoms(value: Any) -> Iterator[str]:
    value = value.tolist() if is_array(value) else value
    if isinstance(value, int | float):
        # Scaled by pi, so that no short decimal lands on a rounding boundary.
        size = abs(value)
        yield "0" if size < 1e-9 else "huge" if size > 1e300 else f"{value * math.pi:.6e}"
    elif isinstance(value, list | tuple):
        yield "["
        for item in value:
            yield from _atoms(item)
        yield "]"
    elif isinstance(value, dict | set | frozenset):
        yield from sorted(map(digest, value.items() if isinstance(value, dict) else value))
    else:
        yield repr(value)
