"""Names, groups, paints and turns, as Inkscape, Illustrator and Figma write them."""

import math

import pytest
from drawings import STRAIGHT, layer, load
from pytest import approx

import pyengine as pe

DECOY = '<path stroke="red" d="M 0,90 H 5000"/>'
ALONG = -90  # the yaw of the straight
DOT = '<circle cx="100" r="2"/>'
SYMBOL = '<symbol id="ramp" viewBox="-3 -3 6 6"><rect x="-3" y="-3" width="6" height="6"/></symbol>'


def markers(folder, body):
    return load(folder, f'{SYMBOL}{STRAIGHT}<g id="objects">{body}</g>').markers


@pytest.mark.parametrize(
    "name",
    [
        *(f'id="{name}"' for name in ("road_1_", "road_2", "road-5-3", "Road 2", "road_copy_2", "_x52_oad")),
        'id="road_00000124162356789012345670000012345678901234567890_"',
        'id="road-2" data-name="road"',
        'id="b" data-name="Road"',
        'id="uuid-5b1e0c1a-77aa-4c1e-9d0f-0123456789ab" data-name="road"',
    ],
)
@pytest.mark.parametrize("form", ['<path {} d="M 0,0 H 50"/>', '<g {}><g id="g4"><path d="M 0,0 H 50"/></g></g>'])
def test_the_road_is_found_by_the_name_that_was_typed(tmp_path, name, form):
    assert load(tmp_path, DECOY + form.format(f'{name} data-length="70"')).length == approx(70)


def test_a_shown_copy_wins_over_a_hidden_draft_unless_that_is_asked_for(tmp_path):
    body = '<g display="none"><path id="road" d="M 0,9 H 90"/></g><path id="road_1_" d="M 0,0 H 50"/>'
    assert (load(tmp_path, body).length, load(tmp_path, body, path_id="road").length) == approx((50, 90))


def test_graphs_in_groups_with_numbered_names(tmp_path):
    body = """<g id="height_2"><line y1="550" x2="100" y2="550"/></g>
        <g id="height-scale_1_"><rect y="500" width="100" height="100"/></g>
        <text id="height-top_1_">8 m</text><g id="height-bottom"><text>2 m</text></g>"""
    assert load(tmp_path, STRAIGHT + body).point(0.5).y == approx(5)


@pytest.mark.parametrize(
    ("body", "labels"),
    [
        (f'<g id="coin">{DOT}<circle cx="100" r="1"/></g>', ["coin"]),
        ('<g id="coin_2"><circle id="Ellipse 1" r="2"/><path id="Vector_3" d="M 5,0 h 1 v 1 z"/></g>', ["coin"]),
        ('<g id="coin-3"><g id="g12"><circle id="path7-2" r="2"/></g></g>', ["coin"]),
        (
            f'<g id="gold_coin-2" data-name="gold coin"><g id="_Group_" data-name="&lt;Group&gt;">{DOT}</g></g>',
            ["gold coin"],
        ),
        (f'<g id="Group 4"><g id="coin">{DOT}</g><g id="mine copy 2">{DOT}</g></g>', ["coin", "mine"]),
        ('<g id="coins"><circle id="coin1" r="1"/><circle id="coin2" cx="1" r="1"/></g>', ["coin", "coin"]),
        ('<g id="pickups"><circle id="coin" r="1"/><circle id="fuel" cx="9" r="1"/></g>', ["coin", "fuel"]),
        ('<g id="tree"><circle id="leaves" r="3"/><circle id="trunk" r="1"/></g>', ["tree"]),
        ('<g id="jumps"><use href="#ramp" width="6" height="6"/></g>', ["ramp"]),
        ('<use id="boost" href="#ramp" width="6" height="6"/><use id="use5" href="#ramp"/>', ["boost", "ramp"]),
        ('<circle id="pi&#195;&#168;ce" r="1"/><circle id="npc1" data-name="Bob" r="1"/>', ["pièce", "npc"]),
        ('<rect width="400" height="300" fill="white"/><circle id="coin" cx="9" cy="3" r="1"/>', ["coin"]),
        ('<circle id="coin" r="1"/><g style="display:none"><circle id="mine" r="1"/></g>', ["coin"]),
        (
            '<clipPath id="c"><rect width="50" height="9"/></clipPath>'
            '<g clip-path="url(#c)"><circle id="coin" cx="50" r="1"/><circle id="mine" cx="52" r="1"/></g>',
            ["coin"],
        ),
    ],
)
def test_what_is_one_marker_and_what_it_is_called(tmp_path, body, labels):
    assert [marker.label for marker in markers(tmp_path, body)] == labels


def test_a_layers_name_is_no_attribute_and_a_space_may_be_an_underscore(tmp_path, game):
    body = '<g id="objects-2" data-name="objects"><circle id="gold_coin" data-name="gold coin" r="1"/></g>'
    spawned = load(tmp_path, STRAIGHT + body).spawn_objects(game, {"gold_coin": lambda _, marker: marker.attributes})
    assert spawned == [{}]


def placed(matrix):
    return f'<use href="#ramp" width="6" height="6" x="-3" y="-3" transform="matrix({matrix} 100 0)"/>'


@pytest.mark.parametrize(
    ("body", "yaw"),
    [
        (placed("1 0 0 -1"), ALONG),
        (placed("2.5 0 0 -2.5"), ALONG),
        (placed("0.866 0.5 0.5 -0.866"), -30),
        (placed("-1 0 0 1"), 180),
        (placed("0.866 0.5 -0.5 0.866"), -30),
        *((f'<circle id="a" r="1" transform="{flip}"/>', ALONG) for flip in ("scale(1,-1)", "scale(-1,1)")),
        ('<circle id="a" r="1" transform="matrix(1 8.74228e-08 8.74228e-08 -1 5 0)"/>', ALONG),
        ('<g id="ramp"><rect id="Rectangle 1" width="2" height="2" transform="rotate(30)"/></g>', -30),
        ('<g id="g5" transform="rotate(30)"><path inkscape:label="ramp" d="M 0,0 h 2 l -1,-2 z"/></g>', -30),
        (f'<g id="ramp">{DOT}<path id="heading_2" d="M 100,0 l -9,9"/></g>', 135),
        (f'<g inkscape:label="ramp">{DOT}<circle inkscape:label="heading" cx="100" cy="9" r="1"/></g>', 180),
    ],
)
def test_a_turn_aims_a_marker_and_a_flip_does_not(tmp_path, body, yaw):
    (marker,) = markers(tmp_path, body)
    assert pe.math.angle_difference(marker.yaw, yaw) == approx(0, abs=0.01)
    assert "heading" not in body or tuple(marker.position) == approx((100, 0, 0))


@pytest.mark.parametrize(
    "paint",
    [
        'style="fill:#FF0000;fill:color(display-p3 0.9175 0.2003 0.1386);fill-opacity:1;"',
        'fill="red" style="fill:oklch(0.6 0.2 30)"',
        'fill="red" style="fill:reddish"',
        'fill="var(--fill-0, #FF0000)"',
        'style="fill:#ff0000 icc-color(sRGB, 1, 0, 0)"',
        'fill="rgb(255 0 0 / 50%)"',
        'fill="hsl(0, 100%, 50%)"',
        'fill="currentColor" color="#F00"',
        'fill="url(#Swatch2)"',
        'class="strong" style="fill:blue"',
        'class="twice"',
    ],
)
def test_an_obstacle_has_the_colour_that_a_viewer_gives_it(tmp_path, paint):
    defined = """<style>.strong {fill: red !important} .twice {fill: red} .twice {fill: lab(50 80 70)}</style>
        <linearGradient id="one"><stop style="stop-color:#ff0000"/></linearGradient>
        <linearGradient id="Swatch2" href="#one"/>"""
    track = load(tmp_path, defined + STRAIGHT + layer("obstacles", f'<rect width="4" height="4" {paint}/>'))
    assert track.to_model().meshes[-1].colors[0].tolist() == [255, 0, 0, 255]


def test_a_shape_that_is_written_again_for_its_stroke_is_one_obstacle(tmp_path):
    body = """<g id="obstacles" fill="none"><g id="crate"><rect width="4" height="4" fill="red"/>
        <rect width="4" height="4" fill="black" fill-opacity="0.2"/>
        <rect x="0.5" y="0.5" width="3" height="3" stroke="black"/></g></g>"""
    assert [obstacle.name for obstacle in load(tmp_path, STRAIGHT + body).obstacles] == ["crate"]


def test_a_stroke_that_figma_masks_is_the_line_that_was_drawn(tmp_path):
    body = """<g id="road"><mask id="path-1-inside-1_2_3" fill="white"><circle r="100"/></mask>
        <path d="M 90,0 H 110 L 0,110 V 90 Z M 0,90 V 110 L -110,0 H -90 Z" fill="black"
        mask="url(#path-1-inside-1_2_3)"/>
        </g>"""
    assert load(tmp_path, body, 'fill="none"').length == approx(200 * math.pi)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('<path id="road" data-lenght="9" d="M 0,0 H 50"/>', "data-lenght.*did you mean 'length'"),
        ('<g id="road" data-run_off="9"><path d="M 0,0 H 50"/></g>', "data-run_off.*did you mean 'run-off'"),
        (STRAIGHT + layer("obstacles", '<circle r="1" data-hieght="3"/>'), "data-hieght.*did you mean 'height'"),
        (STRAIGHT + layer("objects", '<circle r="1" data-healing="1" data-headng="3"/>'), "data-headng.*'heading'"),
    ],
)
def test_a_misspelt_attribute_is_named(tmp_path, body, said):
    with pytest.warns(pe.AssetWarning, match=said) as caught:
        load(tmp_path, body)
    assert len(caught) == 1
