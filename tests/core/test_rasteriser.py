"""What holds exactly for the software renderer. platforms/test_renderers.py has what both renderers share."""

import tracemalloc

import numpy as np
import pytest
import references
from helpers import busy_scene, flat, picture, pixel_plane, seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe
from pyengine.assets.mesh import geometry_of
from pyengine.core.base import simd

COUNTING = flat((1, 1, 1), blend="add", two_sided=True)  # a pixel's value is how often it was drawn


@given(seeds, st.sampled_from([1, 8]), st.sampled_from([40, 3000]))
def test_coverage_follows_the_top_left_rule(kernels, seed, grain, reach):
    """A grain of 8 sixteenths puts many edges exactly through pixel centres."""
    rng = np.random.default_rng(seed)
    corners = rng.integers(-reach * 16 // grain, (reach + 20) * 16 // grain, (60, 2)) * grain
    triangles = np.arange(60).reshape(-1, 3)
    with small_game((37, 23)) as game:
        game.spawn(pe.Mesh(pixel_plane(game, corners / 16), triangles), material=COUNTING)
        assert np.array_equal(picture(game)[..., 0], references.fill_count(game.size, corners, triangles))
        assert game.stats.pixels == references.fill_count(game.size, corners, triangles).sum()


@given(seeds, st.sampled_from(["float", "fixed"]), st.sampled_from([3, 8, 60]))
@settings(max_examples=40)
def test_a_closed_mesh_around_the_camera_covers_each_pixel_once(kernels, seed, transform, segments):
    """Across clusters, the near plane and the guard band."""
    rng, ball = np.random.default_rng(seed), pe.Mesh.sphere(segments)
    with small_game((101, 63), transform=transform) as game:
        game.spawn(ball, position=(9000, 0, 0), scale=rng.uniform(60, 400, 3), material=COUNTING)
        game.camera.position, game.camera.fov = (9000, 0, 0) + rng.uniform(-3, 3, 3), rng.uniform(5, 120)
        game.camera.yaw, game.camera.pitch, game.camera.roll = rng.uniform(0, 360, 3)
        assert (picture(game) == 1).all()


@given(seeds, st.sampled_from(["float", "fixed"]))
@settings(max_examples=15)
def test_every_build_draws_the_same_bits_as_the_scalar_one(kernels, seed, transform):
    results = []
    for name in ("scalar", kernels):
        simd.select(name)
        with small_game((123, 77), transform=transform) as game:
            busy_scene(game, np.random.default_rng(seed))
            results.append((picture(game).tobytes(), game.state_hash()))
    assert results[0] == results[1]


@given(seeds, st.sampled_from(["alpha", "add"]), st.booleans())
@settings(max_examples=10)
def test_a_white_texture_is_filtered_as_any_other_is(kernels, seed, blend, mipmaps):
    """It has a loop of its own. A tint with no blue hides the one difference between the two textures."""
    rng, pictures = np.random.default_rng(seed), []
    texels = np.full((16, 32, 4), 255, np.uint8)
    texels[..., 3] = rng.integers(0, 256, (16, 32)) * (rng.random((16, 32)) < 0.5)
    for texels[..., 2] in (255, 0):
        with small_game((90, 61)) as game:
            texture = pe.Texture(texels, filter="bilinear", mipmaps=mipmaps)
            material = flat((250, 120, 0, 200), texture=texture, blend=blend)
            game.spawn(pe.Mesh.cube(), position=(0, 0, -2.5), scale=(1, 1, 3), yaw=50, pitch=20, material=material)
            pictures.append(picture(game))
    assert len(np.unique(pictures[0])) > 50
    assert np.array_equal(*pictures)


@given(seeds, st.sampled_from(["nearest", "bilinear"]), st.integers(-9, 30), st.integers(-9, 20))
def test_an_image_at_its_own_size_is_laid_over_the_picture_texel_for_pixel(kernels, seed, smoothing, x, y):
    texels = np.random.default_rng(seed).integers(0, 256, (11, 13, 4), np.uint8)
    with small_game((37, 23)) as game:
        game.background = (10, 200, 90)
        game.hud.sprite(pe.Texture(texels, filter=smoothing), (x, y))
        expected, alpha = np.full((60, 70, 3), (10.0, 200.0, 90.0)), texels[..., 3:] / 255
        under = expected[9 + y : 20 + y, 9 + x : 22 + x]
        under += (texels[..., :3] - under) * alpha
        assert np.abs(picture(game) - expected[9:32, 9:46]).max() < 1.1


def test_a_frame_does_not_depend_on_the_one_before(kernels, new_game):
    moving, still = new_game(), new_game()
    for game in (moving, still):
        busy_scene(game, np.random.default_rng(1))
    for moving.camera.pitch, moving.camera.far in ((80, 18), (-70, 5), (30, 18), (0, 18)):
        last = picture(moving)
    assert np.array_equal(last, picture(still))


@given(seeds, st.sampled_from(["fixed", "float"]), st.sampled_from([1, 0.001, 50]))
@settings(max_examples=30)
def test_vertices_are_within_a_quarter_pixel_anywhere_on_a_long_circuit(kernels, seed, transform, unit):
    """One mesh is 25 km long, in any unit; the other is a prop beside the camera."""
    rng = np.random.default_rng(seed)
    with small_game(None, platform="handheld", transform=transform) as game:
        camera = game.camera
        camera.position, camera.near = (rng.uniform(0, 25_000), 2, rng.uniform(-900, 900)), 0.4
        camera.yaw, camera.pitch, camera.roll = rng.uniform(0, 360, 3)
        depths = np.concatenate([np.full(30, 0.5), rng.uniform(0.5, 3, 30), rng.uniform(3, 300, 60)])
        view = pixel_plane(game, rng.uniform(0, (400, 240), (120, 2)), depths)
        world = view @ references.orientation(camera.yaw, camera.pitch, camera.roll).T + np.array(camera.position)
        ends = [(0, 0, 0), (25_000, 0, 0), (25_000, 0, 900)]
        for points, origin in ((np.vstack([world, ends]), np.zeros(3)), (world[:60], world[0])):
            matrix = references.transform(origin, (rng.uniform(0, 360), 0, 0), [unit] * 3)
            mesh = pe.Mesh(references.moved(np.linalg.inv(matrix), points), np.arange(len(points)).reshape(-1, 3))
            thing = game.spawn(mesh, position=origin, scale=unit, yaw=np.degrees(np.arctan2(*matrix[0, 2::-2])))
            game.step()
            got, sources = (
                game._runtime.display.renderer._rasteriser.project(game._runtime.view.eyes[0], 0).numpy(),
                geometry_of(mesh).sources.numpy(),
            )
            real = ~np.isnan(got[:, 2]) & (sources < 120)
            error = np.hypot(*(got[real, :2] - references.project(game, points[sources[real]])[:, :2]).T)
            assert error.max() < 0.25
            on_the_grid = (got[real, 2].astype(float) * 65536 % 1 == 0).all()
            assert on_the_grid == (transform == "fixed")
            thing.destroy()


@pytest.mark.parametrize("size", [1e-300, 1e-20, 1e12, 1e38, 1e300])
@pytest.mark.parametrize("transform", ["float", "fixed"])
def test_absurd_numbers_do_not_disturb_the_rest(kernels, new_game, size, transform):
    game = new_game(transform=transform)
    game.spawn(pe.Mesh.cube(), position=(0, 0, -1), material=flat("red"))
    texture = pe.Texture(np.zeros((5, 3, 3), int), filter="bilinear", mipmaps=True)
    wild = pe.Mesh(pe.Mesh.cube().positions, pe.Mesh.cube().triangles, pe.Mesh.cube().uvs * 1e30)
    for place in ((0, 0, -5), (size, size, -size - 5)):
        game.spawn(wild, position=place, scale=(size, size, 1), material=pe.Material(texture=texture))
    game.emit(position=(0, 0, -9), rate=600, gravity=(0, size, 0), size=1e9, speed=0)
    game.hud.sprite(texture, (size + 90, 0), size=(size, size))
    game.step(3)
    assert tuple(picture(game)[32, 48]) == (255, 0, 0)


def test_a_steady_game_allocates_nothing_that_stays_or_grows_with_the_scene(game):
    game.spawn_many(pe.Mesh.cube(), np.random.default_rng(0).uniform(-50, 50, (20_000, 3)))
    game.emit(capacity=20_000, rate=20_000, life=0.2, position=(0, 0, -5), size=0.01)
    tracemalloc.start()
    try:
        game.step(300, draw=False)
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        game.step(30)
        assert tracemalloc.get_traced_memory()[1] - before < 4096
    finally:
        tracemalloc.stop()
