import math
from fractions import Fraction

import numpy as np
import pytest
import references
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe
from pyengine.math import fixed
from pyengine.math.fixed import Fixed, FixedMat4, FixedVec3

LOW, HIGH = -(2**31), 2**31 - 1
raws = st.one_of(st.integers(LOW, HIGH), st.integers(-(2**20), 2**20), st.sampled_from([LOW, HIGH, 2**15, -1]))
triples = st.tuples(raws, raws, raws)


def nearest(steps):
    return min(max(math.floor(steps + Fraction(1, 2)), LOW), HIGH)


def vector(raw):
    return FixedVec3(*map(Fixed.from_raw, raw))


def matrix(raw):
    return FixedMat4(pe.Mat4([*(np.reshape(raw, (3, 4)) / 65536), (0, 0, 0, 1)]))


@given(raws, raws)
def test_scalars_round_to_nearest_and_saturate(a, b):
    x, y = Fixed.from_raw(a), Fixed.from_raw(b)
    assert [(x + y).raw, (x - y).raw, (-x).raw] == [nearest(a + b), nearest(a - b), nearest(-a)]
    assert (x * y).raw == nearest(Fraction(a * b, 65536))
    assert (x < y, x == y, x >= y) == (a < b, a == b, a >= b)
    if b:
        assert (x / y).raw == nearest(Fraction(a * 65536, b))


@given(st.floats(-40_000, 40_000))
def test_conversion(value):
    assert Fixed(value).raw == fixed.to_raw([value])[0] == nearest(Fraction(value) * 65536)


def test_bad_values_raise():
    with pytest.raises(ZeroDivisionError):
        Fixed(1) / 0
    with pytest.raises(pe.BadValueError):
        Fixed(math.nan)
    with pytest.raises(pe.BadValueError, match="shape"):
        fixed.transform(FixedMat4(pe.Mat4()), [[1, 2]])


@given(raws)
def test_the_sine_table_is_within_one_step(raw):
    angle = math.radians(raw / 65536)
    assert abs(fixed.sin_degrees(Fixed.from_raw(raw)).raw - math.sin(angle) * 65536) < 1
    assert abs(fixed.cos_degrees(Fixed.from_raw(raw)).raw - math.cos(angle) * 65536) < 1


@given(triples, triples)
def test_vectors(a, b):
    assert vector(a).dot(vector(b)).raw == nearest(Fraction(sum(x * y for x, y in zip(a, b, strict=True)), 65536))
    cross = [a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] for k in range(3)]
    assert list(vector(a).cross(vector(b)).raw) == [nearest(Fraction(part, 65536)) for part in cross]
    assert list((vector(a) - vector(b)).raw) == [nearest(x - y) for x, y in zip(a, b, strict=True)]
    assert abs(vector(a).length.raw - min(math.hypot(*a), HIGH)) <= 0.5001


@given(st.lists(raws, min_size=12, max_size=12), st.lists(triples, min_size=1, max_size=20))
def test_the_batch_transform_is_exact(entries, points):
    want = references.fixed_transform(np.reshape(entries, (3, 4)).tolist(), points)
    assert np.array_equal(fixed.transform(matrix(entries), points), want)
    assert (matrix(entries) @ vector(points[0])).raw == tuple(want[0])


def test_matrices_compose():
    move, turn = pe.Mat4.translate((1, 2, 3)), pe.Mat4.rotate(pe.Quat.from_angles(90))
    assert FixedMat4(move) @ FixedMat4(turn) @ FixedVec3(0, 0, -2) == FixedVec3(-1, 2, 3)
