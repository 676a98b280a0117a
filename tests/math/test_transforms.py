import copy
import math

import numpy as np
import pytest
import references
from helpers import angles, directions, points2, points3, reals
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import pyengine as pe
from pyengine import Mat3, Mat4, Quat, Vec2, Vec3


def matrix_of(rotation):
    return np.array(Mat4.rotate(rotation))[:3, :3]


@given(st.floats(-1e6, 1e6), st.floats(-700, 700))
def test_elementary_functions_match_the_standard_library(x, y):
    assert pe.math.sin(x) == approx(math.sin(x), abs=1e-15)
    assert pe.math.cos(x) == approx(math.cos(x), abs=1e-15)
    assert pe.math.atan2(y, x) == approx(math.atan2(y, x), abs=2e-15)
    assert pe.math.exp(y) == approx(math.exp(y), rel=1e-15, abs=0)


@given(st.one_of(st.tuples(points2, points2), st.tuples(points3, points3)), reals)
def test_vector_arithmetic(pair, factor):
    a, b = np.array(pair)
    u, v = ((Vec2 if len(a) == 2 else Vec3)(*point) for point in pair)
    for got, want in [(u + v, a + b), (u - v, a - b), (pair[0] - v, a - b), (factor * u, factor * a), (-u, -a)]:
        assert tuple(got) == approx(want)
    assert tuple(u.lerp(v, 0.25)) == approx(a + (b - a) / 4)
    assert (u.dot(v), u.length, u.distance(v)) == approx((a @ b, np.linalg.norm(a), np.linalg.norm(a - b)), abs=1e-9)
    assert np.array(u.cross(v)) == approx(np.cross(a, b) if len(a) == 3 else a[0] * b[1] - a[1] * b[0], abs=1e-9)
    if a.any() and b.any():
        assert tuple(u.normalized()) == approx(a / np.linalg.norm(a))
        assert math.cos(math.radians(u.angle_between(v))) == approx(a @ b / u.length / v.length, abs=1e-9)


def test_zero_tiny_and_huge_vectors_normalise():
    assert Vec3().normalized() == (0, 0, 0)
    assert Vec2().angle_between((-1, -1)) == 0
    assert Vec3(1e-200, 0, 0).normalized() == Vec3(1e200, 0, 0).normalized() == (1, 0, 0)


def test_vectors_are_immutable_finite_values():
    with pytest.raises(AttributeError):
        Vec3().x = 1
    for bad in (lambda: Vec2(math.nan, 0), lambda: Vec3(1e308, 0, 0) * 10, lambda: Vec3() + Vec2()):
        with pytest.raises(pe.BadValueError):
            bad()
    values = [Vec2(1, 2), Vec3(1, 2, 3), Quat.from_angles(10, 20), Mat4.scale(2)]
    assert set(copy.deepcopy(values)) == set(values)


@given(directions, angles, points3)
def test_axis_angle(axis, angle, point):
    turn = Quat.from_axis_angle(axis, angle)
    assert tuple(turn * point) == approx(references.rotation(axis, angle) @ point, abs=1e-9)
    assert tuple(turn.inverse() * (turn * point)) == approx(point, abs=1e-9)
    assert matrix_of(Quat.from_axis_angle(*turn.axis_angle())) == approx(matrix_of(turn), abs=1e-9)


@given(angles, st.one_of(angles, st.sampled_from([90, -90])), angles)
def test_angles_round_trip(yaw, pitch, roll):
    turn = Quat.from_angles(yaw, pitch, roll)
    assert matrix_of(turn) == approx(references.orientation(yaw, pitch, roll), abs=1e-12)
    assert matrix_of(Quat.from_angles(*turn.angles())) == approx(matrix_of(turn), abs=1e-6)


@given(angles, directions, st.floats(-179, 179), st.floats(0, 1), st.booleans())
def test_slerp_turns_evenly_the_short_way(yaw, axis, angle, t, extra_turn):
    start = Quat.from_angles(yaw, 20)
    end = start * Quat.from_axis_angle(axis, angle + 360 * extra_turn)
    want = references.orientation(yaw, 20) @ references.rotation(axis, angle * t)
    assert matrix_of(start.slerp(end, t)) == approx(want, abs=1e-9)


@given(directions, directions)
def test_look_at(direction, up):
    turn, ahead = Quat.look_at(direction, up), Vec3(*direction).normalized()
    assert tuple(turn * (0, 0, -1)) == approx(tuple(ahead), abs=1e-7)
    assert (turn * (1, 0, 0)).dot(Vec3(*up).normalized()) == approx(0, abs=1e-6)
    assert (turn * (0, 1, 0)).dot(up) >= -1e-6


def test_a_quarter_turn_then_a_move():
    assert Mat3.translate((10, 5)) @ Mat3.rotate(90) @ Vec2(2, 0) == (10, 7)
    assert Mat3.scale((2, 3)) @ (1, 1) == (2, 3)


@given(points3, st.tuples(angles, angles, angles), points3, points3)
def test_matrices_compose_and_invert(position, turn, scale, point):
    assume(min(map(abs, scale)) > 0.01)
    matrix = Mat4.translate(position) @ Mat4.rotate(Quat.from_angles(*turn)) @ Mat4.scale(scale)
    want = references.transform(position, turn, scale)
    assert np.array(matrix) == approx(want, abs=1e-9)
    assert tuple(matrix @ point) == approx(references.moved(want, point), abs=1e-7)
    assert np.array(matrix.inverse()) == approx(np.linalg.inv(want), abs=1e-6)
    linear = Mat3(want[:3, :3])
    assert tuple(linear.inverse() @ (linear @ point)) == approx(point, abs=1e-6)
    assert np.array(linear.transposed()) == approx(want[:3, :3].T)


def test_a_flat_matrix_has_no_inverse():
    with pytest.raises(pe.BadValueError, match="no inverse"):
        Mat4.scale((1, 0, 1)).inverse()
