"""The road's shape in space, and that what is drawn is what is driven on."""

import math
import re

import drawings
import numpy as np
import pytest
import references
from drawings import CIRCLE, EIGHT, STRAIGHT, graph, load, road
from helpers import expected, picture
from pytest import approx
from roads import columns_of

import pyengine as pe
from pyengine.core.road.road import Road
from pyengine.racing.road.style import RoadStyle
from pyengine.racing.track import TrackWarning

pytestmark = drawings.quiet

CIRCUITS = {name: facts for name, facts in expected("svg").items() if facts["track"]}


def part(track, name):
    return next((mesh for mesh in track.to_model().meshes if mesh.name.endswith(name)), None)


def surfaces_under(meshes, point):
    """The heights at which an upright line meets triangles."""
    a, b, c = np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes]).transpose(1, 0, 2) - point
    weights = np.array([p[:, 2] * q[:, 0] - p[:, 0] * q[:, 2] for p, q in ((b, c), (c, a), (a, b))])
    inside = (weights > 0).all(axis=0)
    heights = (weights * [a[:, 1], b[:, 1], c[:, 1]])[:, inside].sum(axis=0) / weights[:, inside].sum(axis=0)
    return heights + point[1]


def check_sound(track):
    """Nothing is folded, and between the barriers there is one surface, where the road says."""
    road = columns_of(track)
    ground = [mesh for mesh in track.to_model().meshes if mesh.name.endswith((".svg", "kerb", "verge"))]
    for mesh in ground:
        assert (references.face_normals(mesh.positions, mesh.triangles)[:, 1] > 0).all()
    assert (road.walls >= road.half_widths[:, None]).all()
    tightest = np.argsort(road.walls.sum(axis=1))[:40:4]
    for index in {*tightest, *range(1, len(road.centres) - 1, len(road.centres) // 12)} - {0}:
        for offset in (0.3 - road.walls[index, 0], 0.1, road.walls[index, 1] - 0.3):
            point = road.centres[index] + road.rights[index] * offset + road.forwards[index] * 0.01
            gaps = np.abs(surfaces_under(ground, point) - point[1])
            assert gaps[gaps < 4].tolist() == [approx(0, abs=0.09)]


@pytest.mark.parametrize("options", [{}, {"length": 5000, "banking": 15}], ids=["cramped", "banked"])
@pytest.mark.parametrize("name", CIRCUITS)
def test_real_circuits_are_sound(shared, name, options):
    track = pe.Track.from_svg(shared / name, **options)
    check_sound(track)
    assert columns_of(track).half_widths.min() > 3
    crossings = [note[:8] for note in track.notes if "crosses" in note]
    assert crossings == ["a bridge"] * CIRCUITS[name]["self_crossing"]
    t = 0
    for step in range(1, 500):
        t = track.locate(track.point(step / 500, lane=2 * (step % 2)), near=t)
        assert abs(t - step / 500) * track.length < 7


@pytest.mark.parametrize("d", ["M 0,0 H 100 V 40 L 20,30 L 60,70 H -30 V 66 H -5 V 20 Z", "M 0,0 H 99 V 80 H 0 Z"])
def test_sharp_corners_are_sound(tmp_path, d):
    check_sound(load(tmp_path, road(d)))


def test_close_stretches_narrow_and_say_where(tmp_path):
    with pytest.warns(TrackWarning, match="narrows") as caught:
        track = load(tmp_path, road("M 0,0 H 400 C 500,0 500,90 400,90 C 300,90 300,6 220,6 H 180 C 100,6 100,90 0,90"))
    x, y = map(float, re.search(r"at \((\d+), (\d+)\)", str(caught[0].message)).groups())
    assert 170 < x < 230 and y in (0, 6)
    assert (track.width_at(200 / track.length), track.width_at(0)) == approx((6 + 3, 12), abs=0.2)
    check_sound(track)


def test_a_crossing_becomes_a_bridge(tmp_path):
    track = load(tmp_path, EIGHT)
    under = math.hypot(200, 100) / track.length
    over = under + 0.5
    assert (*track.point(under), *track.point(over)) == approx((0, 0, 0, 0, 7, 0), abs=1e-3)
    assert (track.locate((1, 0.5, 1)), track.locate((1, 7.5, 1))) == approx((under, over), abs=2e-3)
    assert track.locate((1, 0, 1), near=over - 0.1) == approx(over, abs=2e-3)
    road = columns_of(track)
    assert road.bridged[[round(t * (len(road.bridged) - 1)) for t in (under, over)]].tolist() == [False, True]
    assert (road.half_widths.min(), np.abs(road.forwards[:, 1]).max()) == approx((6, 0.09), abs=0.01)
    feet = [point for point in part(track, "concrete").positions if point[1] < -0.5]
    assert feet and all(abs(x - 2 * z) / math.sqrt(5) > 9 for x, _, z in feet)  # no pier on the road below


def test_every_crossing_of_a_star_has_headroom(tmp_path):
    corners = [(500 * math.sin(n * 0.8 * math.pi), 500 * math.cos(n * 0.8 * math.pi)) for n in range(5)]
    track = load(tmp_path, road("M" + " ".join(f"{x},{y}" for x, y in corners) + "Z"))
    assert sum(note.startswith("a bridge 7.0 m") for note in track.notes) == 5
    check_sound(track)


def test_a_drawn_height_is_kept_at_a_crossing(tmp_path):
    with pytest.warns(TrackWarning, match=r"crosses itself with 0\.0 m.*needs 4\.5 m"):
        track = load(tmp_path, EIGHT + graph("height", "M 0,550 H 100", 0, 10))
    assert columns_of(track).centres[:, 1] == approx(5)
    assert np.hypot(*part(track, "barrier").positions[:, ::2].T).min() > 12


def test_graphs_are_read_against_their_boxes(tmp_path):
    graphs = graph("height", "M 100,500 L 0,600", "\N{MINUS SIGN}10 m", "90m") + graph(
        "width", "M 0,550 L 100,500", 2, "5,5"
    )
    track = load(tmp_path, '<path id="road" data-lanes="2" d="M 0,0 H 1000"/>' + graphs)
    for t in (0, 0.3, 1):
        lane = 3.75 + 1.75 * t
        assert (*track.point(t), track.width_at(t)) == approx((1000 * t, 100 * t - 10, 0, 2 * lane), abs=1e-4)
        assert (*track.direction(t), *track.normal(t)) == approx(np.array([10, 1, 0, -1, 10, 0]) / math.sqrt(101))
        assert (track.point(t, lane=0).z, track.point(t, 1, lane=1).z) == approx((-lane / 2, lane / 2 + 1))
    assert (track.length, track.width) == approx((1000, 9.25))
    assert load(tmp_path, STRAIGHT + graphs, width=20).width_at(0.9) == approx(20)


def test_a_graph_with_no_box_and_its_seam(tmp_path):
    track = load(tmp_path, CIRCLE + '<path id="HEIGHT" d="M 30,90 L 70,70"/>')
    assert [track.point(t).y for t in (0.25, 0.5, 0.85)] == approx([5, 10, 17], abs=1e-3)
    assert np.abs(np.diff(columns_of(track).centres[:, 1])).max() < 0.5
    assert columns_of(track).centres[-1] == approx(columns_of(track).centres[0])


def test_banking_leans_into_a_bend(tmp_path):
    for track in (
        load(tmp_path, CIRCLE, banking=20, length=300),
        load(tmp_path, CIRCLE + graph("banking", "M 0,500 H 100", "-20°", "20°")),
    ):
        assert tuple(track.normal(0)) == approx((-math.sin(math.radians(20)), math.cos(math.radians(20)), 0), abs=1e-6)
        assert 0 <= track.point(0.3, 9).y < 0.2
        assert track.offset_of(track.point(0.3, 4), 0.3) == approx(4)
        check_sound(track)
    assert tuple(load(tmp_path, STRAIGHT, banking=20).normal(0.5)) == (0, 1, 0)


def test_placing(tmp_path, game):
    track, thing = load(tmp_path, CIRCLE, banking=20), game.spawn()
    track.place(thing, 0.25, lane=2, height=2)
    assert tuple(thing.position) == approx(tuple(track.point(0.25, 4) + track.normal(0.25) * 2), abs=0.01)
    assert (*thing.rotation * (0, 0, -1), *thing.rotation * (0, 1, 0)) == approx(
        (-1, 0, 0, *track.normal(0.25)), abs=1e-4
    )
    with pytest.raises(ValueError, match="lane must be from 0 to 2"):
        track.point(0, lane=3)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (STRAIGHT + graph("height", "M 0,550 H 100", 0, "30 ft"), "'height-top' must be a number.*30 ft"),
        (STRAIGHT + graph("height", "M 0,550 H 100", 0, "1,500"), "'height-top' must be a number"),
        (STRAIGHT + graph("height", "M 0,550 H 100 L 50,500", 0, 9), "left to right"),
        (STRAIGHT + graph("width", "M 0,550 L 100,650", 0, 9), "width curve goes from -4.5"),
        (STRAIGHT + '<path id="width" d="M 0,0 H 9"/><rect id="width-scale" width="9" height="9"/>', "'width-top'"),
        ('<path id="road" data-lanes="many" d="M 0,0 H 99"/>', "data-lanes.*many"),
    ],
)
def test_bad_settings_are_named(tmp_path, body, cause):
    with pytest.raises(pe.AssetError, match=cause):
        load(tmp_path, body)


def test_a_straight_costs_little_and_has_no_kerbs(tmp_path):
    track = load(tmp_path, STRAIGHT)
    assert part(track, "kerb") is None
    assert sum(len(mesh.triangles) for mesh in track.to_model().meshes) < 400


def test_a_style_replaces_the_look(tmp_path, new_game, renderer):
    blue = pe.Texture(np.full((8, 8, 3), (0, 0, 255)))
    style = RoadStyle(surface=blue, lines="yellow", kerb=("red", "red"), verge=None, barrier=None, lit=False)
    game = new_game(renderer=renderer, size=(400, 8))
    game.background = "black"
    game.spawn(load(tmp_path, CIRCLE, style=style))
    game.camera.position, game.camera.pitch, game.camera.horizontal_fov = (100, 10, 0.2), -90, 90
    row = picture(game)[4]
    for metres, color in {0: (0, 0, 255), 5.72: (255, 255, 0), -6.5: (255, 0, 0), 8: (0, 0, 0)}.items():
        assert row[int(200 + 20 * metres)] == approx(color, abs=12)


def test_a_sweep_follows_the_road_without_folding(tmp_path):
    track = load(tmp_path, road("M 0,0 H 100 V 100") + graph("height", "M 0,550 H 100", 0, 10))
    roof = track.sweep([(-30, 4, 0), (30, 4, 1)])
    assert roof.positions[:, 1] == approx(9)
    assert (references.face_normals(roof.positions, roof.triangles)[:, 1] > 0).all()


def test_scribbles_load_or_are_refused(tmp_path):
    rng = np.random.default_rng(4)
    for d in ("M 0,0 H 50 H 0", "M 0,0 H 50 Z", "M 0,0 H 0.01", "M 0,0 H 1 V 1 Z", "M 0,0 H 900000", *range(12)):
        if isinstance(d, int):
            d = "M 0,0 C " + " ".join(map(str, rng.integers(0, 40 * (d + 1), 30))) + "Z" * (d % 2)
        track = load(tmp_path, f'<path id="road" fill="none" d="{d}"/>', banking=30)
        assert np.isfinite(track.to_model().bounds()).all()
        assert 0 <= track.locate(track.point(0.5, 1)) <= 1
    with pytest.raises(pe.AssetError, match="crosses itself more than"):
        load(tmp_path, f'<path id="road" fill="none" d="M {" ".join(map(str, rng.integers(0, 999, 200)))}"/>')


def test_a_road_keeps_its_own_frozen_sections_and_refuses_bad_ones():
    centres, ones = np.array([(0.0, 0, 0), (0, 0, -10)]), np.ones(2)
    rest = [(0, 0, -1)] * 2, [(1, 0, 0)] * 2, 3 * ones, [(4, 5)] * 2, 0 * ones, centres
    road = Road(10, False, centres, *rest)
    centres[1] = np.nan
    assert tuple(road.at(0.25)[0]) == (0, 0, -2.5)
    assert road.clearances(np.array([(-6.0, 0, -5), (6, 0, -5)]), 9).tolist() == [2, 1]
    with pytest.raises(ValueError, match="read-only"):
        road.centres[0] = 1
    for bad in (centres, np.zeros((3, 3)), np.zeros((2, 2)), np.zeros((1, 3))):
        with pytest.raises(pe.BadValueError, match="sections"):
            Road(10, False, bad, *rest[:-1], road.drawn)
