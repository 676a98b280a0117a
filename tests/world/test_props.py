import sys

import numpy as np
import pytest
from helpers import picture
from lands import FigureOfEight, rough_land
from roads import columns_of

import pyengine as pe
from pyengine.world import billboard, blob_shadow, effects, impostor, name_tag

ROAD = FigureOfEight()


def orbit(game, yaw, distance, pitch=0, height=0):
    game.camera.yaw, game.camera.pitch = yaw, pitch
    game.camera.position = game.camera.rotation * (0, 0, distance) + (0, height, 0)
    return picture(game)


def test_a_billboard_stands_on_its_origin_and_turns(new_game, renderer):
    game = new_game(renderer=renderer)
    game.spawn(billboard(pe.Texture([[(255, 0, 0, 255), (0, 255, 0, 0)]]), (4, 3)))
    pixels_a_metre = 32 / np.tan(np.radians(30)) / 10
    for yaw in (0, 100, 200):
        rows, columns = np.nonzero(orbit(game, yaw, 10).any(axis=2))
        assert (rows.max(), columns.max()) == (31, 47)
        assert (32 - rows.min(), 48 - columns.min()) == pytest.approx((3 * pixels_a_metre, 2 * pixels_a_metre), abs=1)


def test_a_name_tag_reads_the_same_from_everywhere(new_game, renderer):
    game, seen = new_game(renderer=renderer), []
    for text in ("Adé 7", "Bob 漢"):
        tag = game.spawn(name_tag(text, color="red", outline="blue", height=1), parent=game.spawn(yaw=50))
        seen.append(front := orbit(game, 0, 4))
        assert (front[..., 0] == 255).sum() > 30 and (front[..., 2] == 255).sum() > 30
        assert (orbit(game, 130, 4, -60) != front).mean() < 0.01
        tag.destroy()
    assert (seen[0] != seen[1]).any()
    with pytest.raises(pe.BadValueError, match="one line"):
        name_tag("")


@pytest.mark.parametrize("sides", [1, 3, 8])
@pytest.mark.parametrize("stretch", [(1, 1, 1), (1, 4, 1), (3, 1, 1)])
def test_an_impostor_looks_like_its_model(new_game, renderer, sides, stretch):
    spots = {"red": (1, 1, 0), "white": (0, 2, 0), "black": (-1, 1.5, 0.5), "blue": (0, 1, -1)}
    blocks = [pe.Mesh.cube().transformed(pe.Mat4.translate(at)).tinted(color) for color, at in spots.items()]
    model = pe.Mesh.merge(blocks).transformed(pe.Mat4.scale(stretch))
    game = new_game(renderer=renderer, size=(96, 96))
    game.background, game.sun, game.camera.fov = "lime", pe.Sun((1, -0.5, -1)), 1.3 * max(stretch)
    stand_in, shown = impostor(model, sides=sides, size=128, sun=game.sun), game.spawn()
    assert len({material.texture for material in stand_in.model.materials}) == 1
    for side in range(sides):
        views = []
        for visual in (model, stand_in):
            shown.show(visual)
            views.append(orbit(game, 360 * side / sides, 200, height=1.5 * stretch[1]))
        covered = (views[0] != (0, 255, 0)).any(axis=2).sum()
        assert (np.abs(views[0] - views[1]).max(axis=2) > 40).sum() < 0.2 * covered


def test_a_blob_darkens_the_ground(new_game, renderer):
    game = new_game(renderer=renderer)
    game.background = "white"
    blob_shadow(game.spawn(), (2, 4), opacity=0.5)
    view = orbit(game, 0, 6, -90)[..., 0]
    assert view[32, 48] == pytest.approx(127, abs=3) and view[20, 48] < 200 and view[32, 36] == 255


def test_a_blob_lies_on_hills_banks_and_both_levels_of_a_bridge(game):
    terrain, road, car = rough_land(ROAD), columns_of(ROAD), game.spawn(scale=2)
    shadow = blob_shadow(car, (2, 4), ground=terrain)
    for section in range(0, 800, 25):
        ground = road.centres[section] + 4 * road.rights[section]
        car.position, car.yaw, car.roll = ground + (0, 8, 0), section, 30
        game.step(draw=False)
        assert tuple(shadow.world_position) == pytest.approx(ground + (0, 0.06, 0), abs=0.03)
        assert tuple(shadow.up) == pytest.approx(np.cross(road.rights[section], road.forwards[section]), abs=0.02)
        assert shadow.to_world((0.5, 0, 0)).distance(shadow.to_world((-0.5, 0, 0))) == pytest.approx(1, abs=0.01)
    car.position = (0, 90, 200)
    game.step(draw=False)
    assert shadow.world_position.y == pytest.approx(terrain.height_at(0, 200) + 0.06)


def test_a_blob_over_nothing_is_not_seen(game):
    game.background = "white"
    blob_shadow(game.spawn(position=(0, 0, 60)), (900, 900), ground=ROAD)
    assert (orbit(game, 0, 100, -90) == 255).all()


def test_more_blobs_cost_no_more_python(game):
    def calls():
        events, usual = [], sys.getprofile()
        sys.setprofile(lambda frame, event, argument: events.append(event))
        game.step(draw=False)
        sys.setprofile(usual)
        return events.count("call")

    blob_shadow(game.spawn(), (1, 1), ground=ROAD)
    with_one = calls()
    for _ in range(20):
        blob_shadow(game.spawn(), (1, 1), ground=ROAD)
    assert calls() <= with_one


@pytest.mark.parametrize("name", effects.__all__)
def test_presets_show_in_their_colours_and_end(new_game, renderer, name):
    game = new_game(renderer=renderer)
    emitter = game.emit(**getattr(effects, name)(), position=(0, -1, -6))
    game.step(50, draw=False)
    assert (emitter.alive > 0) == (name not in ("sparks", "explosion"))
    emitter.burst(24)
    game.step(8, draw=False)
    red, _, blue = picture(game).sum(axis=(0, 1))
    low, high = {"smoke": (0.9, 1.1), "water": (0.4, 0.9)}.get(name, (1.5, 99))
    assert red > 1000 and low < red / blue < high
    emitter.rate = 0
    game.step(180, draw=False)
    assert emitter.alive == 0


def test_presets_scale_and_take_changes():
    plain, large = effects.water(), effects.water(scale=2, life=9)
    assert (large["speed"], large["size"], large["gravity"][1]) == (2 * plain["speed"], 2 * plain["size"], -2 * 9.81)
    assert large["life"] == 9 and large["texture"] is plain["texture"]
