"""Each kernel beside the same work in NumPy. `make bench` times them; `make test` only checks that they agree."""

import numpy as np
import pytest
import references
from helpers import flat, picture
from pytest import approx

import pyengine as pe
from pyengine.core.base.fixed import transform_into
from pyengine.core.meshing.triangles import smooth_normals
from pyengine.core.road.splines import Spline
from pyengine.core.textures.texels import halve
from pyengine.math import fixed

COUNT = 100_000


@pytest.fixture(params=["core", "numpy"])
def compare(request, benchmark):
    """Times one of the two, and returns what each gives."""
    benchmark.group = request.node.originalname.removeprefix("test_")

    def run(core, numpy):
        results = core(), numpy()
        benchmark(core if request.param == "core" else numpy)
        return results

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_transforms(compare, game, rng):
    root, places = game.spawn(), rng.uniform(-9, 9, (10_000, 3))
    last = [game.spawn(parent=root, position=place) for place in places][-1]
    local, world = np.tile(np.eye(4), (len(places), 1, 1)), np.empty((len(places), 4, 4))
    local[:, :3, 3] = places

    def core():
        root.yaw = 30
        return tuple(last.world_position)

    got, want = compare(core, lambda: np.matmul(references.transform(angles=(30, 0, 0)), local, out=world)[-1, :3, 3])
    assert got == approx(want)


def test_fixed_point(compare, rng):
    matrix, points = (
        fixed.FixedMat4(pe.Mat4(references.transform((1, 2, 3), (4, 5, 6)))),
        fixed.to_raw(rng.normal(size=(COUNT, 3))),
    )
    rows, out = np.array(matrix.raw), np.empty_like(points)
    _, want = compare(
        lambda: transform_into(matrix, points, out), lambda: ((points @ rows[:, :3].T + 2**15) >> 16) + rows[:, 3]
    )
    assert np.array_equal(out, want)


def test_culling(compare, game, rng):
    places, game.camera.far = rng.uniform(-500, 500, (COUNT, 3)).astype("f4"), 100
    game.spawn_many(pe.Mesh.cube(), places)
    got, want = compare(
        lambda: game._runtime.cull(1)[0].visible, lambda: references.spheres_in_view(game, places, 0.75**0.5).sum()
    )
    assert got == want > 0


def test_particles(compare, game):
    emitter = game.emit(capacity=COUNT, life=1e6, gravity=(0, -9.8, 0), drag=0.06)
    emitter.burst(COUNT)
    columns = emitter._pool.columns.numpy()[:6, :COUNT].view("f4")
    position, velocity, step = columns[:3].copy(), columns[3:].copy(), np.empty((3, COUNT), "f4")

    def core():
        game._runtime.scene.world.step_particles()
        return columns[:3, 0].tolist()

    def numpy():
        velocity[1] -= 9.8 / 60
        np.multiply(velocity, 0.999, out=velocity)
        return np.add(position, np.multiply(velocity, 1 / 60, out=step), out=position)[:, 0].tolist()

    got, want = compare(core, numpy)
    assert got == approx(want, abs=1e-6)


def test_normals(compare, rng):
    grid = pe.Mesh.plane(200)
    positions = grid.positions + rng.normal(0, 0.001, grid.positions.shape)
    assert np.allclose(
        *compare(
            lambda: smooth_normals(positions, grid.triangles),
            lambda: references.vertex_normals(positions, grid.triangles),
        )
    )


def test_spline_sampling(compare):
    x = np.arange(301) * 20.0
    joints = np.column_stack([x, 0 * x, 90 * np.sin(x / 200)])
    controls = np.array([joints[at : at + 4] for at in range(0, 300, 3)])

    def numpy():
        points, distances = references.bezier_points(controls, 200)
        return np.column_stack([np.interp(np.linspace(0, distances[-1], 6001), distances, c) for c in points.T])

    assert np.allclose(*compare(lambda: Spline(controls, False).sample(6000), numpy), atol=0.01)


def test_mipmap(compare, rng):
    image = rng.integers(0, 256, (512, 512, 4), np.uint8) | np.array([0, 0, 0, 255], np.uint8)
    wide = image.astype(np.uint16)
    assert np.array_equal(
        *compare(
            lambda: halve(image),
            lambda: (wide[::2, ::2] + wide[1::2, ::2] + wide[::2, 1::2] + wide[1::2, 1::2] + 2) >> 2,
        )
    )


def test_rasteriser(compare, new_game, rng):
    """The reference casts a ray for each pixel and triangle, so it is an answer and not a rival."""
    game, pixels, ball = new_game(size=(400, 240)), rng.integers(1, 256, (4, 4, 3)), pe.Mesh.sphere(8)
    game.spawn(ball, position=(0, 0, -1), material=flat(texture=pe.Texture(pixels)))

    def numpy():
        nearest, weights, _ = references.cast_rays(game, ball.positions - (0, 0, 1), ball.triangles)
        uv = references.interpolate(ball.uvs, ball.triangles, nearest, weights)
        return references.sample(pixels, uv, False) * (nearest >= 0)[..., None]

    _, want = compare(game.step, numpy)
    assert (picture(game) != want).any(axis=2).mean() < 0.002
