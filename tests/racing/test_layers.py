"""The obstacles and objects layers."""

import numpy as np
import pytest
import references
from drawings import EIGHT, STRAIGHT, graph, layer, load
from pytest import approx

import pyengine as pe

RAMP = STRAIGHT + graph("height", "M 0,600 L 100,500", 0, 100)


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        ('<rect x="100" y="-2" width="10" height="4"/>', 40),
        ('<path d="M 100,0 h 10 v 2 h -8 v 3 h -2 z"/>', 26),
        ('<path d="M 100,0 v 5 h 2 v -3 h 8 v -2 z"/>', 26),
        ('<path d="M 100,0 h 10 v 5 h -10 z m 2,1 v 1 h 1 z"/>', 50),
        ('<path d="M 100,0 h 10" fill="none" stroke="red" stroke-width="0.5"/>', 5),
        ('<circle cx="105" r="5"/>', 25 * np.pi),
    ],
)
def test_an_obstacle_is_a_solid_on_the_road(tmp_path, shape, area):
    track = load(tmp_path, RAMP + layer("Obstacles", f'<g data-height="3">{shape}</g>'))
    (obstacle,), (mesh, material) = track.obstacles, track.to_model().parts[-1]
    assert (obstacle.t, obstacle.base, obstacle.height) == approx((0.105, 10, 1 + 3), abs=1e-3)
    assert material.lit and material.texture is not None
    a, b, c = (mesh.positions[mesh.triangles] - (100, 10, 0)).transpose(1, 0, 2)
    assert (np.cross(a, b) * c).sum() / 6 == approx(4 * area, rel=0.01)  # so it faces outwards
    assert references.face_normals(mesh.positions, mesh.triangles)[:, 1].min() >= 0


def test_obstacles_scale_with_the_plan_and_keep_their_colour(tmp_path):
    track = load(tmp_path, STRAIGHT + layer("obstacles", '<rect x="9" width="1" height="1" fill="lime"/>'), length=2000)
    assert track.obstacles[0].outline == approx(np.array([(18, 0), (20, 0), (20, 2), (18, 2)]))
    assert (track.to_model().meshes[-1].colors == (0, 255, 0, 255)).all()


def test_markers(tmp_path):
    markers = """
        <circle id="a" inkscape:label="Coin" cx="100" cy="3" r="1" data-value="5" data-spin="1.5" data-rare="true"/>
        <use href="#a" x="100" data-value="big"/>
        <rect id="mine-12" x="299" y="-1" width="2" height="2" transform="rotate(180 300 0)"/>
        <path inkscape:label="turret" d="M 400,-4 l -5,5"/>
        <g inkscape:label="tree" data-heading="30"><circle cx="500" r="1"/><circle cx="502" r="1"/></g>
    """
    track = load(tmp_path, RAMP + layer("OBJECTS", layer("more", markers)))
    assert [marker.label for marker in track.markers] == ["coin", "coin", "mine", "turret", "tree"]
    want = [(100, 3, -90), (200, 3, -90), (300, 0, 180), (400, -4, 135), (501, 0, 30)]
    for marker, (x, z, yaw) in zip(track.markers, want, strict=True):
        assert (*marker.position, marker.t, marker.offset) == approx((x, x / 10, z, x / 1000, z), abs=1e-3)
        assert marker.yaw % 360 == approx(yaw % 360)
    assert track.markers[0].attributes == {"value": 5, "spin": 1.5, "rare": True}
    assert track.markers[1].attributes == {"value": "big", "spin": 1.5, "rare": True}


def test_a_marker_at_a_bridge_is_below_unless_it_says(tmp_path):
    markers = '<circle id="a" cx="2" cy="-1" r="1"/><circle id="b" r="1" data-t="0.6"/>'
    assert [m.position.y for m in load(tmp_path, EIGHT + layer("objects", markers)).markers] == approx([0, 7])


class Coin(pe.GameObject):
    def on_placed(self, marker):
        self.value = marker.attributes["value"]


def test_spawning_objects(tmp_path, game):
    markers = '<circle id="coin1" cx="50" r="1" data-value="5"/><circle id="sign" r="1"/><circle id="note" r="1"/>'
    track = load(tmp_path, STRAIGHT + layer("objects", markers))
    coin, sign = track.spawn_objects(game, {"Coin": Coin, "sign": lambda *given: given, "note": None})
    assert (coin.name, coin.value, *coin.position, coin.yaw) == approx(("coin", 5, 50, 0, 0, -90))
    assert sign == (game, track.markers[1])

    with pytest.raises(pe.AssetError, match=r"a\.svg.*unknown labels 'sign', 'note'; the game knows 'coin', 'mine'"):
        track.spawn_objects(game, {"coin": lambda *_: pytest.fail("spawned"), "mine": Coin})


def test_a_speck_of_an_obstacle_is_left_out(tmp_path):
    with pytest.warns(pe.AssetWarning, match=r"no area, at \(0\.0, 0\.0\)"):
        assert load(tmp_path, STRAIGHT + layer("obstacles", '<circle r="1e-9"/>')).obstacles == ()


def test_a_numbered_label_is_the_kind_without_its_number_unless_the_game_lists_it(tmp_path, game):
    labels = "coin 2", "Coin copy", "coin 3", "speed-pad 1"
    track = load(
        tmp_path, STRAIGHT + layer("objects", "".join(f'<circle inkscape:label="{n}" r="1"/>' for n in labels))
    )
    kinds = dict.fromkeys(["coin", "coin 3", "speed_pad"], lambda _, marker: marker.label)
    assert track.spawn_objects(game, kinds) == ["coin", "coin", "coin 3", "speed_pad"]
    assert track.markers[0].label == "coin 2"


def test_a_group_of_scattered_shapes_is_not_silently_one_marker(tmp_path):
    group = '<g id="coin"><circle r="1"/><circle cx="{}" r="1"/></g>'
    assert len(load(tmp_path, STRAIGHT + layer("objects", group.format(20))).markers) == 1
    with pytest.warns(pe.AssetWarning, match="the group 'coin' is one marker"):
        load(tmp_path, STRAIGHT + layer("objects", group.format(300)))


@pytest.mark.parametrize("shape", ['<path d="M 100,0 h 9" fill="none" stroke="blue"/>', '<line x2="9" stroke="blue"/>'])
def test_a_wall_has_the_colour_of_its_stroke(tmp_path, shape):
    track = load(tmp_path, STRAIGHT + layer("obstacles", shape))
    assert track.to_model().meshes[-1].colors[0].tolist() == [0, 0, 255, 255]


def test_a_hairline_is_not_thickened_by_a_transform(tmp_path):
    wall = '<path transform="scale(10)" d="M 9,0 h 2" style="fill:none;stroke:red;vector-effect:non-scaling-stroke"/>'
    (obstacle,) = load(tmp_path, STRAIGHT + layer("obstacles", wall)).obstacles
    assert np.ptp(obstacle.outline, axis=0) == approx((20, 1))


def test_a_gradient_that_fades_out_keeps_its_colour(tmp_path):
    fade = '<linearGradient id="g"><stop stop-color="red"/><stop stop-color="white" stop-opacity="0"/></linearGradient>'
    track = load(tmp_path, STRAIGHT + fade + layer("obstacles", '<circle r="3" fill="url(#g)"/>'))
    assert track.to_model().meshes[-1].colors[0].tolist() == [255, 0, 0, 255]
