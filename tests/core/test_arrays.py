"""The core's arrays, against NumPy's."""

import array
import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pyengine as pe
from pyengine.base import checks
from pyengine.core.base.arrays import aligned, array_of, concatenate, full, over, zeros

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]


@st.composite
def indexed(draw):
    shape = draw(hnp.array_shapes(max_dims=4, min_side=0, max_side=11))
    values = (np.arange(np.prod(shape)) * 7 % 101).astype(draw(st.sampled_from(TYPES))).reshape(shape)
    return values, draw(hnp.basic_indices(shape, allow_ellipsis=False))


def same(ours, theirs):
    assert (ours.dtype, ours.shape, ours.tolist()) == (theirs.dtype.name, theirs.shape, theirs.tolist())
    assert ours.tobytes() == theirs.tobytes() == ours.numpy().tobytes()


@given(indexed(), st.sampled_from(TYPES))
def test_views_and_their_copies(case, dtype):
    values, key = case
    ours, theirs = array_of(values)[key], values[key]
    if not theirs.ndim:
        assert ours == theirs
        return
    same(ours, theirs)
    same(array_of(theirs), theirs)
    same(ours.copy(dtype), theirs.astype(dtype))
    same(ours.reshape(-1), theirs.reshape(-1))
    same(pickle.loads(pickle.dumps(ours)), theirs)
    for axis in range(theirs.ndim):
        same(concatenate([ours, ours], axis), np.concatenate([theirs, theirs], axis))
    if theirs.size:
        assert (ours.min(), ours.max()) == (theirs.min(), theirs.max())
        same(ours.take(array_of([len(ours) - 1, 0], "int32")), theirs[[-1, 0]])
    if theirs.ndim > 1:
        same(ours.transposed().packed(), theirs.swapaxes(0, 1))


@given(indexed())
def test_assigning_a_number_or_an_overlapping_view(case):
    values, key = case
    ours = array_of(values)
    ours[key] = values[key] = 5
    same(ours, values)
    ours[::-1], values[::-1] = ours, values.copy()
    same(ours, values)


@pytest.mark.parametrize(
    "values",
    [
        3, 2.5, [], [[], []], [1, 2.0], [True, 2], range(4), [(1, 2), np.array([3, 4])], [np.float32(1), np.int8(2)],
        [pe.Vec3(1, 2, 3), (4, 5, 6)], pe.Mat4(), array.array("h", [1, -2]), bytearray(b"ab"),
        np.arange(6, dtype=">i4").reshape(2, 3).T, np.ones(3, np.float16), np.broadcast_to(7, (2, 2)),
    ],
    ids=repr,
)  # fmt: skip
def test_it_reads_what_numpy_reads(values):
    ours, theirs = checks.numeric("values", values), np.asarray(values)
    assert (ours.shape, ours.tolist()) == (theirs.shape, theirs.tolist())
    assert ours.dtype.startswith("float") == (theirs.dtype.kind == "f")


@pytest.mark.parametrize(
    "values", ["ab", b"ab", [None], {1}, [True], np.array([True]), [1j], ["1"], iter([1])], ids=type
)
def test_what_holds_no_numbers_is_refused(values):
    with pytest.raises(TypeError, match="values must hold numbers"):
        checks.numeric("values", values)


def test_a_bad_shape_or_size_is_named():
    endless = []
    endless.append(endless)
    for values, cause in [
        ([[1], 2], "differ in length"),
        ([1, [2]], "differ in length"),
        ([[1], [2, 3]], "differ in length"),
        (endless, "more than 4 axes"),
        ([[0] * 10**5] * 10**5, "10,000,000,000 numbers"),
        ([10**400], "too large"),
    ]:
        with pytest.raises(pe.BadValueError, match=f"values .*{cause}"):
            checks.numeric("values", values)


@pytest.mark.parametrize(
    ("wrong", "dtype"), [(np.nan, "float64"), (1e39, "float32"), (0.5, "int32"), (2**31, "int32"), (-1, "uint8")]
)
def test_the_row_that_does_not_fit_is_named(wrong, dtype):
    with pytest.raises(pe.BadValueError, match="row 400 is"):
        checks.array("values", [(1, 2)] * 400 + [(3, wrong)], dtype, None, 2)


def test_a_script_cannot_change_a_frozen_array():
    frozen = full((1, 2), "int32", 3, 2).frozen()
    for each in (frozen, frozen[1:], copy.deepcopy(frozen)):
        with pytest.raises(ValueError, match="WRITEABLE"):
            each.numpy().flags.writeable = True
        with pytest.raises(pe.BadValueError, match="read-only"):
            each[0] = 0


def test_a_view_keeps_its_memory():
    memory = bytearray(np.arange(4, dtype=np.int32).tobytes())
    view = over(memory, "int32", 2, 2)[1]
    with pytest.raises(BufferError):
        memory.clear()
    del memory
    assert view.tolist() == [2, 3]
    assert aligned("uint8", 5).address % 64 == 0
    assert np.isnan(concatenate([zeros("float32", 2), full(np.nan, "float32", 1)]).max())
