import math

import numpy as np
import pytest
from pytest import approx

from pyengine import math as m

EXAMPLES = [
    (m.integrate, [(0, 0), (2, 0), (0, -9.8), 0.5], [(1, -2.45), (2, -4.9)]),
    (m.direction_to, [(1, 1), (4, 5)], (0.6, 0.8)),
    (m.direction_to, [(1, 1), (1, 1)], None),
    (m.move_towards, [(0, 0), (3, 4), 2], (1.2, 1.6)),
    (m.move_towards, [(2.8, 4), (3, 4), 2], (3, 4)),
    (m.move_towards, [(3, 4), (3, 4), 0], (3, 4)),
    (m.seek, [(0, 0), (1, 0), (3, 4), 5], (2, 4)),
    (m.seek, [(3, 4), (1, 2), (3, 4), 5], (-1, -2)),
    (m.limit_length, [(6, 8), 5], (3, 4)),
    (m.limit_length, [(0, 0), 5], (0, 0)),
    (m.sphere_sphere, [(0, 0), 2, (3, 0), 1], True),
    (m.sphere_sphere, [(0, 0), 2, (3.01, 0), 1], False),
    (m.sphere_box, [(3, 1), 1, (0, 0), (2, 2)], True),
    (m.sphere_box, [(1, 1), 0, (2, 2), (0, 0)], True),
    (m.sphere_box, [(2.8, 2.8), 1, (0, 0), (2, 2)], False),
    (m.sphere_box, [(-1.1, 1), 1, (0, 0), (2, 2)], False),
    (m.slide, [(4, -3), (0, 7)], (4, 0)),
    (m.slide, [(4, -3), (0, 0)], (4, -3)),
    (m.reflect, [(3, -4), (0, 0.1), 0.5], (1.5, 2)),
    (m.in_field_of_view, [(1, 0), (3, 1), 30], True),
    (m.in_field_of_view, [(1, 0), (1, 1), 30], False),
    (m.in_field_of_view, [(1, 0), (0, 0), 180], False),
    (m.in_field_of_view, [(0, 0), (1, 0), 180], False),
    (m.smooth_follow, [(0, 0), (10, 0), 2, 0.5], (10 - 10 / math.e, 0)),
    (m.ray_plane, [(0, 5), (1, -1), (0, 0), (0, 3)], (5, 0)),
    (m.ray_plane, [(0, 5), (1, 0), (0, 0), (0, 1)], None),
    (m.ray_plane, [(0, 5), (1, 1), (0, 0), (0, 1)], None),
    (m.ray_plane, [(0, 5), (0, 0), (0, 0), (0, 0)], None),
]


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("helper", "arguments", "result"), EXAMPLES)
def test_worked_examples(helper, arguments, result, dimensions):
    def lifted(value):
        if isinstance(value, list):
            return [lifted(each) for each in value]
        return (*value, 0)[:dimensions] if isinstance(value, tuple) else value

    got = helper(*lifted(arguments))
    if result is None or isinstance(result, bool):
        assert got is result
    else:
        assert np.array(got) == approx(np.array(lifted(result)))


def test_angle_to():
    assert m.angle_to((0, 0), (-1, 1)) == approx(135)
    assert m.angle_to((1, 1), (1, 1)) == m.angle_to((1, 1, 1), (1, 1, 1)) == 0
    assert m.angle_to((0, 0, 0), (-1, 5, 0)) == approx(90)  # a yaw: positive turns left


@pytest.mark.parametrize("steps", [2, 30, 144])
def test_following_does_not_depend_on_the_frame_rate(steps):
    at = 0
    for _ in range(steps):
        at = m.smooth_follow(at, 10, 5, 1 / steps)
        assert at < 10
    assert 10 - at == approx(10 * math.exp(-5))


def test_angles_follow_the_short_way():
    assert m.smooth_follow_angle(350, 1090, math.log(2), 1) == approx(360)
