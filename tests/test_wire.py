"""The decoder of a child's replies, on honest and on hostile input."""

import contextlib
import json
import math

import numpy as np
import pytest
from conftest import exercise
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.diagnosis.show import show
from grader.diagnosis.values import explain_difference
from grader.reports.feedback_screen import feedback_screen
from grader.runner.compare import Difference, digest, same
from grader.sandbox import wire

DEPTH = 12
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
keys = st.integers() | st.text(max_size=3) | st.tuples(st.integers())
values = st.recursive(
    scalars | st.complex_numbers(),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(keys, inner, max_size=4)
    ),
    max_leaves=10,
)
numeric_arrays = arrays.arrays(
    arrays.floating_dtypes() | arrays.integer_dtypes() | arrays.boolean_dtypes(),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
tags = st.sampled_from(
    ["tuple", "set", "frozenset", "dict", "ref", "array", "int", "bytes", "complex"]
)
tagged_junk = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.sampled_from(["f8", "O8", "b1", "AAAAAAAAAAA=", "0x1", ""]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(tags, inner, max_size=2),
    max_leaves=12,
)


def dumps(value):
    return wire.dumps(value, DEPTH, lambda thing: wire.Ref(1, type(thing).__name__))


def loads(line):
    return wire.loads(line, DEPTH, lambda ref: f"<{ref.kind}>")


def survives(line):
    """Hostile input gives `WireError`, or data that the rest of the grader can handle."""
    with contextlib.suppress(wire.WireError):
        value = loads(line)
        assert isinstance(show(value), str)
        assert len(digest(value)) == 16
        for expected in (0.5, [1, 2], np.ones((2, 1)), {"a": 1}, "text"):
            if not same(value, expected):
                explain_difference(Difference(expected, value, [(expected, value)] * 2))


@given(values)
def test_plain_data_crosses_unchanged(value):
    assert repr(loads(dumps(value))) == repr(value)


@given(numeric_arrays)
def test_arrays_keep_dtype_shape_and_nan(array):
    back = loads(dumps(array))
    assert (back.dtype.name, back.shape) == (array.dtype.name, array.shape)
    np.testing.assert_array_equal(back, array)
    survives(dumps(array))


@settings(max_examples=400)
@given(tagged_junk)
def test_well_formed_json_cannot_break_the_decoder(junk):
    survives(json.dumps(junk).encode())


@settings(max_examples=300)
@given(values | numeric_arrays, st.integers(0, 200), st.integers(0, 3), st.binary(max_size=3))
def test_damaged_replies_cannot_break_the_decoder(value, position, removed, inserted):
    line = dumps(value)
    position %= len(line)
    survives(line[:position] + inserted + line[position + removed :])


@pytest.mark.parametrize(
    "line",
    [
        b"[" * 100_000,
        b"[" * (DEPTH + 1) + b"]" * (DEPTH + 1),
        b'{"array":["O8",[1],"AAAAAAAAAAA="]}',
        b'{"array":["f8",[1000000000,0],""]}',
        b'{"array":["f8",[-1],"AAAAAAAAAAA="]}',
        b'{"set":[[1]]}',
        b'{"dict":[1]}',
        json.dumps({"set": [n * (2**61 - 1) for n in range(100)]}).encode(),
    ],
    ids=lambda line: line[:30].decode(),
)
def test_hostile_replies_are_refused(line):
    with pytest.raises(wire.WireError):
        loads(line)


def test_objects_and_subclasses_bring_no_behaviour_with_them():
    class Liar(float):
        def __eq__(self, other):
            return True

    back = loads(dumps([Liar(2), object(), np.float32(0.5), np.True_, {1, 2}, math.inf]))
    assert repr(back) == "[2.0, '<object>', 0.5, True, {1, 2}, inf]"


KINDS = ["NameError", "AttributeError", "ImportError", "SyntaxError", "IndentationError", "OSError"]
KINDS += ["UnicodeDecodeError", "ExceptionGroup", "MemoryError", "Exception", "Mine", "int", ""]
names = st.sampled_from(["sigmoide", "___", "math", "", "\0", "(", "\ud800", "z" * 500])
errors = st.tuples(
    st.lists(st.sampled_from(KINDS), max_size=3),
    st.sampled_from(["", "expected 'else'", "leading zeros", "matmul", "\ud800"]),
    st.none() | st.integers(-1, 40) | st.integers(),
    st.none() | names,
).map(list)
anything = values | numeric_arrays | st.just(object())
loaded = st.tuples(
    st.dictionaries(names | keys, anything, max_size=2),
    st.lists(names | values, max_size=2),
    st.lists(st.tuples(errors, st.lists(names | numeric_arrays, max_size=2)), max_size=2),
)
replies = st.tuples(
    st.sampled_from(["value", "raised"]),
    errors | anything | loaded,
    names,
    st.none() | st.dictionaries(st.integers(0, 1) | keys, anything, max_size=1),
).map(list)


@settings(max_examples=300)
@given(
    loaded | errors, st.lists(replies, min_size=1, max_size=3), st.sampled_from(["03", "04", "23"])
)
def test_forged_replies_earn_neither_a_pass_nor_a_grader_error(grader, first, others, query):
    """A grader error leaves the mark empty, which would be a way out of a zero."""
    opening = ["value" if isinstance(first, tuple) else "raised", first, "", None]
    forged = dumps(opening) + b"".join(map(dumps, others)) * 30
    source = f"import os\nos.write(3, {forged!r})\n"
    result = grader.grade(exercise(query), source)
    assert result.status not in ("passed", "grader_error"), result.headline
    feedback_screen(result, source).plain.encode()
