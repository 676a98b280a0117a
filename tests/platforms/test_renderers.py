"""One suite for both renderers, against rays cast in float64."""

import numpy as np
import pytest
import references
from helpers import command, flat, picture, pixel_plane, seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pytest import approx

import pyengine as pe
from pyengine.examples import racer

QUAD = pe.Mesh.quad()


@pytest.fixture
def game(new_game, renderer):
    return new_game(renderer=renderer)


def middle(game):
    return tuple(picture(game)[32, 48])


def differing(got, want, tolerance):
    return (np.abs(got - want).max(axis=2) > tolerance).mean()


@given(seeds, st.sampled_from([None, "nearest", "bilinear"]), st.booleans(), st.booleans(), st.booleans())
@settings(max_examples=40)
def test_random_triangles_match_rays(renderer, seed, sampling, lit, fog, fixed):
    """They cross one another, the near plane and the far plane."""
    rng, triangles = np.random.default_rng(seed), np.arange(36).reshape(-1, 3)
    positions, uvs = rng.uniform(-6, 6, (36, 3)), rng.uniform(-1, 1, (36, 2))
    colors, normals, pixels = rng.integers(0, 256, (36, 3)), rng.normal(size=(36, 3)), rng.integers(0, 256, (3, 5, 3))
    turn, scale, place = rng.uniform(0, 360), rng.uniform(0.7, 1.5, 3), rng.uniform(-1, 1, 3)
    matrix = references.transform(place, (turn, 0, 0), scale)
    with small_game((150, 90), renderer=renderer, transform="fixed" if fixed else "float") as game:
        game.camera.yaw, game.camera.pitch, game.camera.roll = rng.uniform(0, 360, 3)
        game.camera.near, game.camera.far, game.background = 0.8, 6, (10, 20, 30)
        game.fog = pe.Fog((200, 100, 50), 1, 5) if fog else None
        game.sun = pe.Sun((0, -3, 4), color=(200, 150, 100), ambient=(40, 50, 60))
        material = pe.Material(color=(250, 200, 255), texture=sampling and pe.Texture(pixels, filter=sampling), lit=lit)
        game.spawn(
            pe.Mesh(positions, triangles, uvs, normals, colors),
            position=place,
            yaw=turn,
            scale=scale,
            material=material,
        )

        nearest, weights, depth = references.cast_rays(game, references.moved(matrix, positions), triangles)
        shades = colors * np.array([250, 200, 255]) / 255
        if lit:
            facing = normals @ np.linalg.inv(matrix[:3, :3])
            cosine = np.maximum(facing @ (0, 0.6, -0.8) / np.linalg.norm(facing, axis=1), 0)
            shades *= (np.array([40, 50, 60]) + np.outer(cosine, (200, 150, 100))) / 255
        want = references.interpolate(shades, triangles, nearest, weights)
        if sampling:
            uv = references.interpolate(uvs, triangles, nearest, weights)
            want *= references.sample(pixels, uv, sampling == "bilinear") / 255
        if fog:
            want += ((200, 100, 50) - want) * np.clip((depth - 1) / 4, 0, 1)[..., None]
        want[nearest < 0] = (10, 20, 30)
        assert differing(picture(game), want, 4) < 0.012


def test_a_triangle_through_the_near_plane_becomes_a_quad(game):
    game.camera.near, game.camera.fov = 1, 110
    game.spawn(pe.Mesh([(-1, -1, -3), (1, -1, -3), (0, -1, 1)], [(0, 2, 1)]), material=flat())
    quad = np.array([(-1, -1, -3), (1, -1, -3), (0.5, -1, -1), (-0.5, -1, -1)])
    corners = np.round(references.project(game, quad)[:, :2] * 16)
    want = references.fill_count(game.size, corners, [(0, 1, 2), (0, 2, 3)])
    assert want.sum() > 200
    assert (picture(game).any(axis=2) != want).sum() <= 2


@pytest.mark.parametrize("sampling", ["nearest", "bilinear"])
def test_uv_starts_at_the_top_left_and_maps_texel_for_pixel(game, sampling):
    pixels = np.random.default_rng(0).integers(0, 256, (32, 16, 3))
    corners = pixel_plane(game, [(8, 4), (40, 4), (8, 36), (40, 36)])
    mesh = pe.Mesh(corners, QUAD.triangles, QUAD.uvs * (2, 1))
    game.spawn(mesh, material=flat(texture=pe.Texture(pixels, filter=sampling, mipmaps=True)))
    assert np.abs(picture(game)[4:36, 8:40] - np.hstack([pixels, pixels])).max() <= 1


@pytest.mark.parametrize("sampling", ["nearest", "bilinear"])
@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_shrunken_texture_shows_its_mipmap(game, sampling, level):
    pixels, side = np.random.default_rng(0).integers(0, 256, (64, 64, 3)), 64 >> level
    mesh = pe.Mesh(pixel_plane(game, QUAD.uvs * side, 5), QUAD.triangles, QUAD.uvs)
    game.spawn(mesh, material=flat(texture=pe.Texture(pixels, filter=sampling, mipmaps=True)))
    want = pixels.reshape(side, 1 << level, side, 1 << level, 3).mean(axis=(1, 3))
    assert np.abs(picture(game)[:side, :side] - want).max() <= 2


@pytest.mark.parametrize(
    ("yaw", "scale", "two_sided", "seen"),
    [(0, 1, False, True), (180, 1, False, False), (180, 1, True, True), (0, (-1, 1, 1), False, True)],
)
def test_back_faces(game, yaw, scale, two_sided, seen):
    game.spawn(QUAD, position=(0, 0, -2), yaw=yaw, scale=scale, material=flat(two_sided=two_sided))
    assert any(middle(game)) == seen


def test_a_cut_out_shows_what_is_behind_it(game):
    holes = pe.Texture(np.array([[(255, 0, 0, 127), (0, 255, 0, 128)]]))
    game.spawn(QUAD, position=(0, 0, -1), material=flat(texture=holes, cutout=True))
    game.spawn(QUAD, position=(0, 0, -2), scale=3, material=flat("blue"))
    assert picture(game)[32, [40, 56]].tolist() == [[0, 0, 255], [0, 255, 0]]


def test_blending_goes_from_far_to_near_and_respects_depth(game):
    for depth, color in ((2, (200, 0, 0, 128)), (5, (255, 255, 255, 200)), (3, (0, 200, 0, 128)), (4, (0, 0, 200))):
        game.spawn(QUAD, position=(0, 0, -depth), material=flat(color))
    assert middle(game) == approx((100, 50, 50), abs=2)


@pytest.mark.parametrize(
    ("material", "want"),
    [
        (flat((200, 0, 0), fog=False), (200, 0, 0)),
        (flat((200, 0, 0)), (100, 50, 0)),
        (flat((200, 0, 0, 128)), (50, 25, 100)),
        (flat((200, 0, 200), blend="add"), (100, 0, 255)),
    ],
)
def test_fog(game, material, want):
    game.background, game.fog = (0, 0, 200), pe.Fog((0, 100, 0), 1, 3)
    game.spawn(QUAD, position=(0, 0, -2), material=material)
    assert middle(game) == approx(want, abs=2)


@pytest.mark.parametrize("static", [False, True])
def test_a_crowd_looks_like_its_objects_and_is_one_draw(new_game, renderer, static):
    rng = np.random.default_rng(2)
    places, yaws, scales = rng.uniform(-9, 9, (200, 3)) - (0, 0, 14), rng.uniform(0, 90, 200), rng.uniform(0.3, 2, 200)
    together, apart = new_game(renderer=renderer), new_game(renderer=renderer)
    together.spawn_many(pe.Mesh.cube(), places, yaws=yaws, scales=scales, static=static)
    for place, yaw, scale in zip(places, yaws, scales, strict=True):
        apart.spawn(pe.Mesh.cube(), position=place, yaw=yaw, scale=scale, material=pe.Material())
    assert differing(picture(together), picture(apart), 1) < 0.002
    assert together.stats.draw_calls == apart.stats.draw_calls == 1


def test_freeing_a_texture_leaves_the_others(game):
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
    quads = [
        game.spawn(QUAD, position=(0, 0, -2 - index), material=flat(texture=pe.Texture(np.full((9, 9, 3), color))))
        for index, color in enumerate(colors)
    ]
    for quad, color in zip(quads, colors, strict=True):
        assert middle(game) == color
        quad.destroy()


def test_sprites_are_pixel_exact_and_cut_at_the_edge(game):
    pixels = np.random.default_rng(1).integers(0, 256, (7, 13, 3))
    game.hud.sprite(pe.Texture(pixels), (-3, 2), anchor="bottom-left")
    want = np.zeros((64, 96, 3))
    want[-5:, :10] = pixels[:5, 3:]
    assert np.array_equal(picture(game), want)


@pytest.mark.parametrize("platform", ["handheld", "desktop"])
def test_both_renderers_draw_the_racer_alike(gl, new_game, platform):
    games = [new_game(platform, renderer=name, size=(400, 240)) for name in ("software", "gl")]
    for game in games:
        racer.setup(game)
        game.autopilot = True
    for ticks in (20, 300, 400):
        for game in games:
            game.step(ticks, draw=False)
        software, hardware = map(picture, games)
        assert differing(software, hardware, 24) < 0.01
        assert np.abs(software - hardware).mean() < 1.5
        assert repr(games[0].stats) == repr(games[1].stats)


@pytest.mark.parametrize(
    "environment",
    [
        {"PYENGINE_GL": "gles", "MESA_GLES_VERSION_OVERRIDE": "3.0"},
        {"MESA_GL_VERSION_OVERRIDE": "3.3"},
        {"DISPLAY": None},
    ],
    ids=["GLES 3.0", "GL 3.3", "no display"],
)
def test_other_gl_contexts_draw_the_same(gl, tmp_path, environment):
    pictures = []
    for name, variables in (("gl", environment), ("software", {})):
        arguments = ("demo", "--platform", "handheld", "--headless", "--frames", 20, "--screenshot", tmp_path / "a.png")
        done = command(*arguments, "--renderer", name, **variables)
        if "OpenGL is not available" in done.stderr:
            pytest.skip(done.stderr)
        assert done.returncode == 0, done.stderr
        pictures.append(np.asarray(Image.open(tmp_path / "a.png"), int)[100:])  # below the overlay
    assert differing(*pictures, 24) < 0.01


def test_the_desktop_falls_back_to_software_where_gl_is_too_old():
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLES_VERSION_OVERRIDE": "2.0", "PYENGINE_GL": "legacy"}
    assert ", software)" in command("profile", "cube", "--frames", 1, **old).stdout
    refused = command("profile", "cube", "--renderer", "gl", **old)
    assert (refused.returncode, "OpenGL" in refused.stderr, "Traceback" in refused.stderr) == (2, True, False)
