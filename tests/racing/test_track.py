import math
from functools import partial

import drawings
import numpy as np
import pytest
import references
from drawings import CIRCLE, EIGHT
from helpers import expected
from pytest import approx

import pyengine as pe

pytestmark = drawings.quiet

CIRCUITS = {name: facts for name, facts in expected("svg").items() if facts["track"]}
LONG = 'd="M 0,0 H 9000"'


@pytest.fixture
def load(tmp_path):
    return partial(drawings.load, tmp_path)


@pytest.mark.parametrize("name", CIRCUITS)
def test_real_circuits(shared, name):
    track, want = pe.Track.from_svg(shared / name), CIRCUITS[name]["track"]
    assert (track.length, track.closed) == (approx(want["length"], rel=1e-3), True)
    points = np.array([track.point(step / 4000) for step in range(4000)])[:, ::2]
    assert np.array([points.min(axis=0), points.max(axis=0)]) == approx(np.array(want["bbox"]), abs=0.5)


def test_t_is_by_distance(load):
    track = load(CIRCLE)
    assert track.length == approx(200 * math.pi)
    for t in np.linspace(-0.5, 1.5, 23):
        x, z = math.cos(2 * math.pi * t), math.sin(2 * math.pi * t)
        assert (*track.point(t), *track.direction(t)) == approx((100 * x, 0, 100 * z, -z, 0, x), abs=1e-3)
        assert tuple(track.point(t, offset=10)) == approx((90 * x, 0, 90 * z), abs=1e-3)
        for near in (None, t + 0.01):
            assert (track.locate((120 * x, 3, 120 * z), near) - t + 0.5) % 1 == approx(0.5, abs=1e-4)


def test_locate_stays_on_its_own_stretch(load):
    track = load('<path stroke="red" d="M 0,0 H 500 V 4 H 50"/>')
    assert track.locate((100, 0, 3), near=0.1) * track.length == approx(100)
    assert track.locate((100, 0, 3)) * track.length == approx(904)
    assert (track.closed, tuple(track.point(7))) == (False, approx((50, 0, 4)))


def test_the_road_mesh(load):
    mesh = load(CIRCLE, width=10, length=400 * math.pi).to_model().meshes[0]
    assert np.sort(np.linalg.norm(mesh.positions, axis=1)) == approx(np.repeat([195, 205], len(mesh.positions) / 2))
    assert references.area(mesh.positions, mesh.triangles) == approx(4000 * math.pi, rel=1e-3)
    assert (references.face_normals(mesh.positions, mesh.triangles)[:, 1] > 0).all()
    turned = np.unwrap(np.arctan2(mesh.positions[:, 2], mesh.positions[:, 0])) / (2 * math.pi)
    assert mesh.uvs[:, 1] == approx(-126 * turned, abs=1e-3)  # 126 whole squares of 10 m
    assert mesh.uvs[:4, 0].tolist() == [0, 1, 0, 1]


def test_units_are_the_view_boxes(load):
    track = load(f'<g transform="translate(7 9)">{CIRCLE}</g>', 'width="30mm" height="10in" viewBox="-5 -5 400 400"')
    assert (track.length, *track.point(0)) == approx((200 * math.pi, 107, 0, 9))


def test_a_skewed_arc(load):
    turn = np.linspace(0, 2 * math.pi, 20_000)
    want = np.abs(np.diff(200 * np.cos(turn) + 70 * np.sin(turn) + 100j * np.sin(turn))).sum()
    assert load(f'<g transform="matrix(2 0 0.7 1 0 0)">{CIRCLE}</g>').length == approx(want, rel=1e-6)


@pytest.mark.parametrize(
    "decoy",
    [
        f'<path {LONG} fill="blue"/>',
        f'<path {LONG} stroke="red" stroke-opacity="0"/>',
        f'<path {LONG} stroke="red" visibility="hidden"/>',
        f'<g style="display:none"><path {LONG} stroke="red" display="inline"/></g>',
        f'<g opacity="0"><path {LONG} stroke="red"/></g>',
        f'<path {LONG} class="a" stroke="red"/><style>.a {{stroke: none}}</style>',
        *(f'<{tag}><path {LONG} stroke="red"/></{tag}>' for tag in ("defs", "marker", "symbol", "mask", "clipPath")),
        f'<path {LONG} stroke="red" id="height"/>',
        f'<g id="objects"><path {LONG} stroke="red"/></g>',
        '<rect width="900" height="900" stroke="red"/>',
    ],
)
def test_the_road_is_the_longest_visible_stroked_path(load, decoy):
    assert load(f'{decoy}{CIRCLE}<path d="M 0,0 H 5" stroke="red"/>').length == approx(200 * math.pi)


def test_a_label_or_an_id_chooses_the_road(load):
    body = f'{CIRCLE}<path inkscape:label="Road" d="M 0,0 H 50"/><circle id="ring" r="10"/>'
    assert (load(body).length, load(body).closed) == (approx(50), False)
    assert load(body, path_id="ring").length == approx(20 * math.pi)
    with pytest.raises(pe.AssetError, match="did you mean 'ring'"):
        load(body, path_id="rings")


def test_a_piece_that_meets_nothing_is_reported(load):
    with pytest.warns(pe.AssetWarning, match=r"starts at \(0\.0, 50\.0\)"):
        assert load('<path stroke="red" d="M 0,0 H 100 M 0,50 H 9"/>').length == approx(100)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n<g>", "line 2: is not well-formed"),
        ("", "has no road"),
        ('<path stroke="red" d="M 0,0 C 1"/>', "path data"),
        ('<path stroke="red" d="M 0,0 h 300 v 300 X 3 Z"/>', "'X' in the path data"),
        ('<path stroke="red" d="M 0,0 H 1e999"/>', "finite"),
        ('<g id="a"><use href="#a"/></g>', "refers to itself"),
        ("".join(f'<g id="a{n}">' + f'<use href="#a{n + 1}"/>' * 9 + "</g>" for n in range(9)), "100,000 elements"),
    ],
)
def test_broken_drawings_are_named_with_the_cause(load, body, cause):
    with pytest.raises(pe.AssetError, match=rf"a\.svg.*{cause}"):
        load(body)


def test_a_real_filled_outline_is_reported(shared):
    with pytest.warns(pe.AssetWarning, match="path1403.*filled outline.*path_id"):
        pe.Track.from_svg(shared / "svg/commons_baku.svg")


def test_a_band_is_an_outline_and_a_filled_infield_is_not(load):
    with pytest.warns(pe.AssetWarning, match="filled outline"):
        load('<path d="M 0,0 H 900 V 500 H 892 V 8 H 0 Z"/><path stroke="red" d="M 0,50 H 9"/>')
    assert load(EIGHT).closed  # black by default, and its two lobes' areas cancel
