"""Plain data as one line of JSON. `loads` reads hostile input: it yields data or `WireError`.

What JSON lacks is an object with one key, such as `{"tuple": [1, 2]}`. Anything that is not plain
data stays in the child, and crosses as a `Ref`.
"""

import binascii
import json
import math
import sys
from collections.abc import Callable
from typing import Any

FILENAME = "<learner>"
"""What tracebacks call the learner's file."""
CELL_BREAK = "\n\f\f\f\n"
"""The line between two cells of a notebook. To Python it is white space."""
ERROR_CLASS = "exception "
"""Starts the kind of a `Ref` to an exception class, before that class's name."""
REPLY_DEPTH = 1
"""The levels that a reply adds around its value."""

_ARRAY_TYPES = frozenset(
    {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"}
)
_SCALARS = frozenset({type(None), bool, float, str})
_COLLECTIONS = (list, tuple, dict, set, frozenset)
_SMALL = 2**63
_from_json = json.JSONDecoder().raw_decode
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WireError(Exception):
    """The line is not well formed, or the value is too large or too deep."""


class Ref:
    """An object that lives in the child."""

    __slots__ = ("number", "kind")

    def __init__(self, number: int, kind: str) -> None:
        self.number, self.kind = number, kind


def dumps(value: object, depth: int, refer: Callable[[Any], Ref]) -> bytes:
    return _to_json(_encode(value, depth, refer)).encode() + b"\n"


def loads(line: bytes, depth: int, resolve: Callable[[Ref], object]) -> Any:
    try:
        return _decode(_from_json(line.decode("ascii"))[0], depth, resolve)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise WireError(str(error)) from None


def _encode(value: Any, depth: int, refer: Callable[[Any], Ref]) -> object:
    if isinstance(value, _COLLECTIONS):
        if depth <= 0:
            raise WireError("too deep")
        flat = [v for pair in value.items() for v in pair] if isinstance(value, dict) else value
        items = [
            v
            if type(v) in _SCALARS or (type(v) is int and -_SMALL < v < _SMALL)
            else _encode(v, depth - 1, refer)
            for v in flat
        ]
        if isinstance(value, list):
            return items
        return {next(kind.__name__ for kind in _COLLECTIONS if isinstance(value, kind)): items}
    if value is None or isinstance(value, (float, str)):
        return value  # JSON writes a subclass as its true value, whatever its methods claim
    if isinstance(value, int):
        return value if -_SMALL < value < _SMALL else {"int": hex(value)}
    if isinstance(value, (bytes, bytearray)):
        return {"bytes": _base64(value)}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, (numpy.ndarray, numpy.generic)):
        dtype = f"{value.dtype.kind}{value.dtype.itemsize}"
        if dtype in _ARRAY_TYPES:
            if isinstance(value, numpy.generic):
                return _encode(value.item(), depth, refer)
            data = _base64(numpy.asarray(value, "<" + dtype).tobytes())
            return {"array": [dtype, list(value.shape), data]}
    ref = refer(value)
    return {"ref": [ref.number, ref.kind]}


def _base64(data: bytes | bytearray) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def _decode(data: Any, depth: int, resolve: Callable[[Ref], object]) -> object:
    if type(data) is list:
        if depth <= 0:
            raise WireError("too deep")
        return [_decode(v, depth - 1, resolve) if type(v) in (list, dict) else v for v in data]
    if type(data) is not dict:
        return data
    ((tag, body),) = data.items()
    if tag in ("tuple", "set", "frozenset", "dict") and type(body) is list:
        items: Any = _decode(body, depth, resolve)
        if tag == "tuple":
            return tuple(items)
        if tag == "dict":
            return dict(zip(_hashable(items[::2]), items[1::2], strict=True))
        return set(_hashable(items)) if tag == "set" else frozenset(_hashable(items))
    match tag, body:
        case "ref", [int(number), str(kind)]:
            return resolve(Ref(number, kind[:80]))
        case "array", [str(dtype), list(shape), str(text)] if dtype in _ARRAY_TYPES:
            return _array(dtype, shape, binascii.a2b_base64(text))
        case "int", str(digits):
            return int(digits, 16)
        case "bytes", str(text):
            return binascii.a2b_base64(text)
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
    raise WireError("unknown tag")


def _hashable(keys: list[Any]) -> list[Any]:
    # Keys made to share a hash would take quadratic time to put in a set.
    if len(set(map(hash, keys))) < len(keys) // 2 - 8:
        raise WireError("colliding keys")
    return keys


def _array(dtype: str, shape: list[Any], data: bytes) -> object:
    import numpy

    if len(shape) > 32 or not all(type(size) is int and 0 <= size < 2**40 for size in shape):
        raise WireError("bad shape")
    # An empty array of shape (10**9, 0) costs nothing to send, and gigabytes to walk through.
    if math.prod(size or 1 for size in shape) > len(data) + 1000:
        raise WireError("bad shape")
    return numpy.frombuffer(data, "<" + dtype).reshape(shape).copy()
