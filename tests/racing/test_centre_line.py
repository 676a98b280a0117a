"""One line that can be driven, from several paths, from an outline, or from a line with kinks."""

import contextlib
import itertools
import math

import drawings
import numpy as np
import pytest
from drawings import load, road
from helpers import expected
from pytest import approx
from roads import heard, play_until, start

import pyengine as pe
from pyengine.racing.track import TrackWarning

CORNERS = ["0,0", "300,0", "300,400"]
OVAL = "M 0,0 L 200,0 {} L 400,0 A 100,100 0 0 1 400,200 L 0,200 A 100,100 0 0 1 0,0 Z"


def stroke(d, name=""):
    return f'<path {name and f"id={name!r}"} fill="none" stroke="black" d="{d}"/>'


def ring(radius, sweep):
    return f"M {radius},0 A 1,1 0 0 {sweep} {-radius},0 A 1,1 0 0 {sweep} {radius},0 Z"


def check_lap(game, track):
    race = start(game, track, laps=1)
    respawns = heard(race, "respawn")
    for _ in range(3):
        race.add(driver=pe.Driver())
    play_until(game, lambda: race.over, 30 + track.length / 15)
    assert not respawns


@drawings.quiet
@pytest.mark.parametrize(
    ("around", "names"), [('<g id="road">{}</g>', [""] * 3), ("{}", ["road", "road_2", "road_3"]), ("{}", [""] * 3)]
)
def test_paths_that_meet_are_joined_in_any_order_and_direction(tmp_path, around, names):
    sides = list(itertools.pairwise([*CORNERS, CORNERS[0]]))
    for order, ways in itertools.product(itertools.permutations(sides), [(1, 1, 1), (-1, 1, 1), (1, -1, 1)]):
        drawn = [side[::way] for side, way in zip(order, ways, strict=True)]
        paths = "".join(stroke("M {} L {}".format(*ends), name) for ends, name in zip(drawn, names, strict=True))
        track = load(tmp_path, around.format(paths) + stroke("M 0,900 h 600"))
        assert (track.length, track.closed) == (approx(1200), True)
        first, second = (np.array(end.split(","), float) for end in drawn[0])
        assert tuple(track.point(50 / 1200))[::2] == approx(first + 50 * (second - first) / math.dist(first, second))


def test_a_casing_and_a_sector_do_not_lead_back_along_an_open_road(tmp_path):
    paths = ["M 0,0 H 500", "M 0,0 H 500", "M 400,0 H 500", "M 800,0 H 500.5"]
    track = load(tmp_path, f'<g id="road">{"".join(map(stroke, paths))}</g>')
    assert (track.length, track.closed, track.point(0).x) == (approx(800), False, 0)


@drawings.quiet
def test_paths_join_the_subpaths_of_another(tmp_path):
    paths = ["M 0,0 H 500 M 0,100 H 500", "M 0,0 V 100", "M 500,100 V 0"]
    track = load(tmp_path, f'<g id="road">{"".join(map(stroke, paths))}</g>')
    assert (track.length, track.closed) == (approx(1200), True)


def test_dashes_do_not_add_up_to_a_road(tmp_path):
    dashes = "".join(stroke(f"M {30 * n},{y} h 20") for n in range(150) for y in (50, 60))
    assert load(tmp_path, dashes + stroke("M 0,0 H 900")).length == approx(900)


def test_a_named_path_that_meets_nothing_is_reported(tmp_path):
    with pytest.warns(pe.AssetWarning, match=r"starts at \(0\.0, 50\.0\)"):
        assert load(tmp_path, stroke("M 0,0 H 100", "road") + stroke("M 0,50 H 9", "road_2")).length == approx(100)


@drawings.quiet
@pytest.mark.parametrize(
    ("outline", "length", "closed"),
    [
        (ring(206, 1) + ring(194, 0), 400 * math.pi, True),
        (ring(90, 1) + ring(110, 1), 200 * math.pi, True),
        ("M 0,-4 H 600 A 104,104 0 0 1 600,204 H 0 V 196 H 600 A 96,96 0 0 0 600,4 H 0 Z", 1200 + 100 * math.pi, False),
        ("M 0,-4 H 904 V 500 A 4,4 0 0 1 896,500 V 4 H 0 A 4,4 0 0 1 0,-4 Z", 1408, False),
    ],
)
def test_an_outlined_stroke_gives_the_line_down_its_middle(tmp_path, outline, length, closed):
    track = load(tmp_path, road(outline))
    assert (track.length, track.closed) == (approx(length, rel=3e-3), closed)
    assert track.direction(0).z > 0.99 if closed else track.point(0).distance((0, 0, 0)) < 5


@drawings.quiet
def test_commas_between_pairs_are_not_decimal(tmp_path):
    assert load(tmp_path, road("M 0,5 0,5 L 90,5 0,125"), width=1).length == approx(90 + 150)


@drawings.quiet
@pytest.mark.parametrize("length", [None, 300, 6000])
@pytest.mark.parametrize(
    "kink", ["C 160,-1 238,0 240,0", "C 150,0 238,0 240,0", "C 270,-2 170,-2 240,0", "C 215,-6 186,-6 201,0"]
)
def test_an_overshooting_handle_is_cut_out(tmp_path, game, kink, length):
    with pytest.warns(TrackWarning, match="kink") if length != 300 else contextlib.nullcontext():
        track = load(tmp_path, road(OVAL.format(kink)), length=length)
    assert track.length == approx(length or 800 + 200 * math.pi, rel=1e-9 if length else 5e-3)
    assert min(track.width_at(t / 2000) for t in range(2000)) > 9
    check_lap(game, track)


@drawings.quiet
@pytest.mark.filterwarnings("ignore:.*filled outline")
@pytest.mark.parametrize("name", expected("svg"))
def test_a_real_circuit_can_be_lapped_however_short(shared, new_game, name):
    for length in (47, 300):
        track = pe.Track.from_svg(shared / name, length=length)
        assert track.length == approx(length)
        check_lap(new_game(), track)


@pytest.mark.filterwarnings("ignore::pyengine.racing.track.TrackWarning")
@pytest.mark.parametrize(
    ("shape", "length"),
    [
        ('<circle r="100"/>', 628.3),
        ('<rect width="300" height="200" rx="50"/>', 914.2),
        ('<polygon points="0,0 400,0 0,300"/>', 1200),
        ('<rect width="900" height="900"/>', 30),
    ],
)
def test_a_short_path_does_not_outrank_a_road_that_is_a_plain_shape_but_for_a_frame(tmp_path, shape, length):
    track = load(tmp_path, f'<g fill="none" stroke="red">{shape}<path d="M 500,500 h 30"/></g>')
    assert track.length == pytest.approx(length, abs=0.2)


def test_a_longer_shape_that_is_passed_over_is_reported(tmp_path):
    with pytest.warns(pe.AssetWarning, match="another shape is longer"):
        track = load(tmp_path, '<circle r="100" stroke="red"/><path d="M 0,500 h 300" stroke="red"/>')
    assert track.length == pytest.approx(300)


@pytest.mark.parametrize("placed", ['x="8"', 'transform="scale(2)"'])
def test_a_clone_of_the_road_is_not_the_road(tmp_path, placed):
    track = load(tmp_path, f'<use href="#road" {placed}/><circle id="road" r="100" stroke="red"/>')
    assert track.point(0).x == pytest.approx(100)
