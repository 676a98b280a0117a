"""The road's kernels against NumPy, to the last bit where recorded races depend on it."""

import numpy as np
import pytest

from pyengine.core.road import layout, lines


@pytest.mark.parametrize("count", [2, 7, 8, 9, 128, 129, 1001])
def test_a_mean_has_numpys_bits(count):
    for values in np.random.default_rng(count).uniform(3, 20, (20, count)):
        assert layout.mean(values) == values.mean()


def test_a_smooth_line_skips_repeats_and_has_handles_along_the_gradient():
    points = np.random.default_rng(1).normal(0, 50, (30, 2))
    tangents, thirds = np.gradient(points, axis=0), np.linalg.norm(np.diff(points, axis=0), axis=1)[:, None] / 3
    tangents /= np.linalg.norm(tangents, axis=1)[:, None]
    starts, ends = points[:-1], points[1:]
    want = np.stack([starts, starts + tangents[:-1] * thirds, ends - tangents[1:] * thirds, ends], axis=1)
    assert np.array_equal(lines.through(points.repeat(2, axis=0)), want)


def test_neighbours_are_the_pairs_in_one_square():
    points = np.random.default_rng(2).normal(0, 1, (500, 3)).cumsum(axis=0)
    squares = np.floor(points[:, ::2] / 4)
    assert layout.neighbours(points, 4) == (squares[:, None] == squares).all(axis=2).sum()


@pytest.mark.parametrize("closed", [False, True])
def test_an_overlap_ends_where_the_two_runs_part(closed):
    angles = np.linspace(0, 2 * np.pi, 401)
    points = 100 * np.c_[np.sin(angles), 0 * angles, np.sin(2 * angles) / 4]  # it crosses at 0 and 200
    runs = [np.arange(middle - 50, middle + 51) for middle in (0, 200)]
    here, there = (points[run % 400 if closed else run.clip(0, 400)] for run in runs)
    near = (np.linalg.norm(here[:, None] - there, axis=2) < 15).any(axis=1)
    want = tuple(np.append(half, False).argmin() for half in (near[50::-1], near[50:]))
    assert layout.overlap(points, closed, 0, 200, 50, 15) == want
