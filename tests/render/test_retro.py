"""The PS1 pipeline: each switch alone, and the console as a whole."""

import numpy as np
import pytest
import references
from helpers import flat, picture, pixel_plane, seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import pyengine as pe
from pyengine.core.base import simd
from pyengine.examples import artefacts
from pyengine.math.fixed import gte_project
from pyengine.render.retro import SWITCHES

QUAD = pe.Mesh.quad()
DITHER = np.array([(-4, 0, -3, 1), (2, -2, 3, -1), (-3, 1, -4, 0), (3, -1, 2, -2)])


@pytest.fixture
def ps1(new_game):
    return new_game("ps1")


@pytest.fixture
def diagnostic(new_game):
    game = new_game(size=(160, 120))
    artefacts.build(game)
    game.camera.position, game.camera.pitch, game.camera.yaw, game.retro.measure = (0.3, 1.7, 5), -12, 3, True
    return game


def patch(game, box, depth, material, **options):
    left, top, right, bottom = box
    corners = pixel_plane(game, [(left, top), (right, top), (left, bottom), (right, bottom)], depth)
    return game.spawn(pe.Mesh(corners, QUAD.triangles, QUAD.uvs, **options), material=material)


def changed(a, b):
    return (np.abs(a - b).max(axis=2) > 2).mean()


def test_with_no_switch_on_the_picture_is_the_usual_one(diagnostic):
    diagnostic.fog = pe.Fog("white", 3, 20)
    through_packets = picture(diagnostic)
    assert (diagnostic.stats.packets > 0, diagnostic.retro.errors) == (True, approx((0, 0, 0), abs=0.05))
    diagnostic.retro.measure = False
    assert changed(through_packets, picture(diagnostic)) < 0.004
    assert diagnostic.stats.packets == 0


@pytest.mark.parametrize(
    ("switch", "figure", "least"), [("affine", 0, 5), ("snap", 1, 0.4), ("ordering_table", 2, 100)]
)
def test_each_switch_causes_only_its_own_error(diagnostic, switch, figure, least):
    setattr(diagnostic.retro, switch, True)
    diagnostic.step()
    errors = list(diagnostic.retro.errors)
    assert errors.pop(figure) > least
    assert max(errors) < 0.05


@pytest.mark.parametrize("switch", ["affine", "snap", "ordering_table"])
@pytest.mark.parametrize("scene", ["affine", "snap", "ordering_table"])
def test_each_switch_changes_only_the_picture_that_is_prone_to_it(new_game, switch, scene):
    """Corners at pixel centres are not snapped, level surfaces not warped, and lone ones not misordered."""
    game, noise = new_game(), pe.Texture(np.random.default_rng(0).integers(0, 256, (7, 7, 3)))
    box = (10.9, 10.8, 70.2, 50.3) if scene == "snap" else (10.5, 10.5, 70.5, 50.5)
    patch(
        game,
        box,
        (2, 6, 2, 6) if scene != "snap" else 2,
        flat(texture=noise) if scene != "ordering_table" else flat("red"),
    )
    if scene == "ordering_table":
        patch(game, box, (6, 2, 6, 2), flat("blue"))
    game.retro.measure = True
    before = picture(game)
    setattr(game.retro, switch, True)
    assert (changed(before, picture(game)) > 0.005) == (switch == scene)


def test_affine_mapping_and_its_figure_match_a_formula(new_game):
    game, ramp = new_game(), pe.Texture(np.tile(np.arange(256), (1, 1)))
    patch(game, (0, 0, 96, 64), (1, 4, 1, 4), flat(texture=ramp))
    game.retro.affine = game.retro.measure = True
    across = (np.arange(96) + 0.5) / 96
    assert picture(game)[30, :, 0] == approx(across * 256 - 0.5, abs=1)
    assert game.retro.errors.texels == approx(256 * (across - across / 4 / (1 - across * 0.75)).max(), abs=0.5)


def test_subdivision_lowers_the_texture_error_and_costs_packets(diagnostic):
    retro, stats, figures = diagnostic.retro, diagnostic.stats, []
    retro.affine = True
    for retro.subdivide, retro.depth_ratio in ((False, 2), (True, 2), (True, 1.2)):
        diagnostic.step()
        figures.append((-retro.errors.texels, stats.packets, stats.vertices, stats.packet_bytes))
    assert (np.diff(figures, axis=0) > 0).all()


def test_a_longer_table_does_not_cure_a_crossing(new_game):
    game = new_game()
    patch(game, (10, 10, 70, 50), (2, 6, 2, 6), flat("red"))
    patch(game, (10, 10, 70, 50), (6, 2, 6, 2), flat("blue"))
    right, game.retro.ordering_table, game.retro.measure = picture(game), True, True
    for game.retro.table_length in (1024, 65536):
        wrong = (picture(game) != right).any(axis=2).sum()
        assert game.retro.errors.misordered == wrong > 500


def test_the_tables_order(new_game):
    game = new_game()
    game.camera.far, game.retro.ordering_table = 100, True
    red, _ = (patch(game, (0, 0, 96, 64), depth, flat(color)) for depth, color in ((12, "red"), (11, "blue")))

    def shown():
        return "red" if picture(game)[9, 9, 0] else "blue"

    assert shown() == "blue"
    game.retro.table_length = 10  # one slot holds both, and the first to be added is drawn last
    assert shown() == "red"
    game.retro.table_length, red.parent = 1000, game.spawn()
    red.parent.order_bias = -1.5
    assert shown() == "red"


@given(seeds, st.sampled_from(["ps1", "handheld"]), st.sampled_from([3, 6, 40]))
@settings(max_examples=40)
def test_a_closed_mesh_has_no_cracks_when_it_is_split_clipped_and_snapped(seed, platform, segments):
    rng, texture = np.random.default_rng(seed), pe.Texture(np.full((64, 64), 255))
    ball = pe.Mesh.sphere(segments)
    with small_game(None, platform=platform) as game:
        for switch in SWITCHES:
            setattr(game.retro, switch, True)
        game.retro.depth_ratio = 1.1
        mesh = pe.Mesh(ball.positions, ball.triangles, ball.positions[:, ::2] * 9)
        game.spawn(
            mesh, position=(9000, 0, 0), scale=rng.uniform(20, 190, 3), material=flat(texture=texture, two_sided=True)
        )
        game.camera.position = (9000, 0, 0) + rng.uniform(-1, 1, 3)
        game.camera.yaw, game.camera.pitch, game.camera.roll = rng.uniform(0, 360, 3)
        assert picture(game).min() > 200


@given(seeds)
def test_the_consoles_vertices_are_the_geometry_units(seed):
    rng = np.random.default_rng(seed)
    units, yaw = rng.integers(-150, 150, (3, 3)), rng.uniform(0, 360)
    place = rng.integers((-99, -99, -900), (99, 99, -500))
    with small_game(None, platform="ps1") as game:
        game.retro.subdivide = False
        game.spawn(
            pe.Mesh(np.vstack([units, -units]) / 256, [(0, 1, 2), (3, 3, 4), (5, 5, 5)]),
            position=place / 256,
            yaw=yaw,
            material=flat(two_sided=True),
        )
        rotation = np.round(references.orientation(yaw) * [[4096], [-4096], [-4096]])
        screen = gte_project(units, rotation, place * (1, -1, -1), 208, (160, 120))[:, :2]
        assert np.array_equal(picture(game).any(axis=2), references.fill_count(game.size, screen * 16 + 8, [(0, 1, 2)]))


def test_a_wall_beside_the_camera_neither_vanishes_nor_stretches(ps1):
    ps1.camera.far, wall = 100, pe.Mesh([(0.6, -70, 70), (0.6, 70, 70), (0.6, 0, -70)], [(0, 1, 2)])
    ps1.spawn(wall, material=flat())
    ps1.retro.subdivide = False
    nearest, _, _ = references.cast_rays(ps1, wall.positions, wall.triangles)
    assert (picture(ps1).any(axis=2) != (nearest >= 0)).mean() < 0.006


def test_near_and_far_are_what_the_unit_can_divide(ps1):
    seen = []
    for depth in (0.39, 0.45, 250, 260):
        shown = patch(ps1, (150, 110, 170, 130), depth, flat())
        seen.append(picture(ps1).any())
        shown.destroy()
    assert seen == [False, True, True, False]


def test_dither_is_the_consoles_and_spares_flat_colours(ps1):
    patch(ps1, (-9, -9, 330, 100), 5, flat(), colors=[(99, 99, 99), (99, 99, 99), (99, 99, 99), (99, 99, 99)])
    patch(ps1, (-9, 120, 330, 250), 5, flat(), colors=[(102, 102, 0), (102, 102, 0), (102, 102, 9), (102, 102, 9)])
    five_bits = picture(ps1) >> 3
    assert (five_bits[:90] == 99 >> 3).all()
    assert np.array_equal(five_bits[128:, :, 0], np.tile((102 + DITHER) >> 3, (28, 80)))
    assert len(np.unique(picture(ps1))) <= 32


@pytest.mark.parametrize(
    ("blend", "want"), [("alpha", (20 + 8) // 2), ("add", 28), ("subtract", 12), ("add-quarter", 22)]
)
def test_the_four_blend_modes(ps1, new_game, renderer, blend, want):
    for game in (ps1, new_game(renderer=renderer)):
        game.background = (165, 165, 165)
        patch(game, (0, 0, 50, 50), 5, flat((66, 66, 66, 120 if blend == "alpha" else 255), blend=blend))
        assert picture(game)[9, 9, 0] >> 3 == want


def test_depth_cueing_changes_the_vertex_colour_and_128_is_neutral(ps1):
    ps1.fog, ps1.retro.dither = pe.Fog((255, 0, 128), 10, 20), False
    texture = pe.Texture(np.full((8, 8, 3), 66))
    for left, depth in ((0, 5), (100, 25)):
        patch(ps1, (left, 0, left + 50, 50), depth, flat(texture=texture))
    assert (picture(ps1)[9, [9, 109]] >> 3).tolist() == [[8, 8, 8], [16, 0, 8]]


def test_saturation_is_reported_by_name_and_rounding_is_not(ps1):
    ps1.spawn(pe.Mesh.cube(), position=(100, 0, -200), scale=9, name="barn")
    ps1.step()
    assert ps1.retro.saturated == []
    ps1.spawn(pe.Mesh.cube(), position=(140, 0, -200), scale=9, name="silo")
    with pytest.warns(pe.RangeWarning, match="'silo' saturates") as caught:
        ps1.step(3)
    assert (ps1.retro.saturated, len(caught)) == (["silo"], 1)


def test_the_warning_quotes_the_range_of_doubled_units(ps1):
    ps1.camera.near, ps1.camera.far, ps1.camera.horizontal_fov = 0.05, 40, 150
    ps1.spawn(pe.Mesh.cube(), position=(70, 0, -30), scale=9)
    ps1.step()
    ps1.retro.dither = False
    with pytest.warns(pe.RangeWarning, match="more than 64 m"):
        ps1.step()


def test_every_build_draws_the_same_console_frame(kernels, new_game):
    frames = []
    for name in ("scalar", kernels):
        simd.select(name)
        artefacts.setup(game := new_game("ps1"))
        game.step(900, draw=False)
        frames.append(picture(game))
    assert np.array_equal(*frames)


def test_the_example_walks_through_its_wall(ps1):
    artefacts.setup(ps1)
    walls = []
    for _ in range(24):
        ps1.step(59, draw=False)
        red, green, _ = picture(ps1)[100, 80]
        walls.append(red > 1.6 * green)
    assert (walls[-5], walls[-1]) == (True, False)


def test_the_switches_need_the_software_renderer(gl, new_game):
    with pytest.raises(pe.StateError, match="software"):
        new_game(renderer="gl").retro.snap = True
    with pytest.raises(pe.PlatformError, match="software"):
        new_game("ps1", renderer="gl")
