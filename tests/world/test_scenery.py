import numpy as np
import pytest
from drawings import load, road
from helpers import flat, picture
from lands import FigureOfEight, rough_land
from roads import columns_of

import pyengine as pe
from pyengine.assets.lod import Lod
from pyengine.world import Heightmap, Places, Scenery, Sky, Terrain, billboard, blob_shadow, impostor, scatter

ROAD = FigureOfEight()
SUN = pe.Sun((1, -1, 0), color=(200, 200, 200), ambient=(50, 50, 50))
SUNNY = 50 + 200 * 0.5**0.5


def colors_of(spawned):
    mesh = spawned._entry.appearance.levels[0].parts[0][0]
    return mesh.positions, mesh.colors[:, 0].astype(int)


def test_baked_light_looks_like_live_light(new_game, renderer):
    game, material = new_game(renderer=renderer), pe.Material(color="orange")
    ball = pe.Mesh.sphere(24).transformed(pe.Mat4.translate((0.5, 0, 0)))
    live = game.spawn(ball, position=(0, 0, -3), yaw=70, scale=2, material=material)
    before = picture(game)
    live.destroy()
    scenery = Scenery()
    scenery.add(ball, position=(0, 0, -3), yaw=70, scale=2, material=material)
    game.spawn(scenery)
    game.sun = pe.Sun(color="black", ambient="black")
    assert before.mean() > 10 and np.abs(picture(game) - before).mean() < 0.3


@pytest.mark.parametrize("caster", [pe.Mesh.cube(), Lod([(pe.Mesh.cube(), None)])], ids=["merged", "crowd"])
def test_a_shadow_falls_where_geometry_says(game, caster):
    game.sun, scenery = SUN, Scenery(Terrain(Heightmap([[0]]), size=(48, 48), cell=1, colors="white"))
    scenery.add(caster, position=(-5, 10, 3), scale=6)
    scenery.add(caster, position=(-5, 10, -12), scale=6, casts=False)
    points, red = colors_of(next(child for child in game.spawn(scenery).children if child.name == "terrain"))
    outside = np.maximum(np.abs(points[:, 0] - 5) - 6, np.abs(points[:, 2] - 3) - 3)
    assert (red[outside < -0.6] == 50).all() and red[outside > 0.6] == pytest.approx(SUNNY, abs=1)


def test_a_hill_shades_an_unlit_road_that_keeps_its_colour_elsewhere(game):
    wall = np.zeros((1, 65))
    wall[0, 30:33] = 10
    game.sun, scenery = SUN, Scenery(Terrain(Heightmap(wall), size=(64, 64)))
    scenery.add(pe.Mesh.plane(24), position=(14, 0.3, 0), scale=24, material=flat())
    points, red = colors_of(next(child for child in game.spawn(scenery).children if child.name == "plane"))
    assert red[points[:, 0] < 9] == pytest.approx(255 * 50 / SUNNY, abs=1) and (red[points[:, 0] > 10.5] == 255).all()


def test_scenery_is_one_draw_for_each_texture(game):
    scenery, texture = Scenery(), pe.Texture([[255]])
    for x, color in enumerate(("red", "blue", "lime")):
        scenery.add(pe.Mesh.cube(), position=(x, 0, -9), material=pe.Material(color=color))
        scenery.add(pe.Mesh.cone(4), Places([(x, 2, -9), (x, -2, -9)]), material=pe.Material(texture=texture))
    game.spawn(scenery)
    game.step()
    assert (game.stats.draw_calls, game.stats.triangles) == (2, 3 * 12 + 6 * 8)


def test_a_whole_world_leaves_nothing_behind(new_game):
    game = new_game("handheld")
    before = [(asset.name, asset.bytes) for asset in game.memory.assets]
    terrain = rough_land(ROAD, margin=80)
    scenery, places, cone = Scenery(terrain), scatter(ROAD, 50, terrain=terrain), pe.Mesh.cone()
    for visual in (cone, Lod([(cone, 30), (impostor(cone), None)]), billboard(pe.Texture([[9]]), (1, 2))):
        scenery.add(visual, places)
    roots = [game.spawn(scenery), game.spawn(Sky.gradient("blue", "white")), game.spawn(cone)]
    blob_shadow(roots[-1], (1, 1), ground=terrain)
    game.step()
    assert len(game._runtime.scene.crowds) == 2
    for root in roots:
        root.destroy()
    assert [(asset.name, asset.bytes) for asset in game.memory.assets] == before and not game._runtime.scene.systems


def test_what_is_not_scenery():
    with pytest.raises(pe.BadValueError, match="backdrop"):
        Scenery().add(Sky.gradient("red", "red"))
    with pytest.raises(pe.BadValueError, match="either"):
        Scenery().add(pe.Mesh.cube(), Places([(0, 0, 0)]), yaw=3)
    with pytest.raises(pe.BadValueError, match="scales"):
        Places([(0, 0, 0)], scales=0)


def nearest_sections(places):
    road = columns_of(ROAD)
    apart = (places.positions[:, None] - road.centres)[..., ::2]
    distances = np.linalg.norm(apart, axis=2)
    to_right = (apart * road.rights[:, ::2]).sum(axis=2) > 0
    beyond = distances - np.where(to_right, 10, 8)
    sections = beyond.argmin(axis=1)
    return sections, beyond.min(axis=1), to_right[np.arange(len(places)), sections]


def test_scattered_places_are_clear_grounded_and_seeded():
    terrain = rough_land(ROAD, margin=30)
    first, again, other = (
        scatter(ROAD, 800, terrain=terrain, distance=(5, 70), scale=(1, 2), seed=seed) for seed in (4, 4, 5)
    )
    sections, beyond, to_right = nearest_sections(first)
    assert len(first) == 800 and 4.9 < beyond.min() < 5.5 and 50 < beyond.max() < 70.1
    assert 0.4 < to_right.mean() < 0.6 and np.histogram(sections, 8)[0].min() > 50
    assert first.positions[:, 1] == pytest.approx([terrain.height_at(x, z) for x, _, z in first.positions])
    assert (np.abs(first.positions[:, ::2]) <= np.array(terrain.size) / 2 + 1e-6).all()
    assert 1 <= first.scales.min() < 1.1 and 1.9 < first.scales.max() <= 2 and np.ptp(first.yaws) > 350
    assert (first.positions == again.positions).all() and (first.positions != other.positions).all()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("facing", ["road", "traffic"])
def test_even_rows_face_the_right_way(side, facing):
    places = scatter(ROAD, 5, distance=2, between=(0.1, 0.2), side=side, facing=facing, even=True)
    sections, beyond, to_right = nearest_sections(places)
    assert sections.tolist() == [88, 104, 120, 136, 152] and beyond == pytest.approx(2, abs=0.01)
    assert (to_right == (side == "right")).all()
    road = columns_of(ROAD)
    wanted = (road.centres[sections] - places.positions if facing == "road" else -road.forwards[sections])[:, ::2]
    assert np.cos(np.arctan2(*wanted.T) - np.radians(places.yaws)) == pytest.approx(1, abs=0.001)


def test_scattering_avoids_other_places():
    houses = scatter(ROAD, 30, distance=10, even=True)
    trees = scatter(ROAD, 500, avoid=[(houses, 12)])
    assert len(trees) == 500
    assert 12 <= np.linalg.norm((trees.positions[:, None] - houses.positions)[..., ::2], axis=2).min() < 13


@pytest.mark.parametrize("options", [{"distance": (5, 1)}, {"scale": 0}, {"side": "up"}, {"between": (0, 9)}])
def test_bad_scattering(options):
    with pytest.raises(pe.BadValueError, match=next(iter(options))):
        scatter(ROAD, 5, **options)


def test_with_no_depth_buffer_a_road_stays_under_its_cars_and_before_what_is_beside_it(new_game, tmp_path):
    game, track = new_game("ps1"), load(tmp_path, road("M 0,0 V -90"), width=8, run_off=1)
    scenery = pe.Scenery(pe.Terrain(pe.Heightmap([[0.0]]), road=track, margin=20))
    scenery.add(track)
    wall = pe.Mesh.cube().transformed(pe.Mat4.scale((1, 4, 6)))
    scenery.add(wall, position=(7.5, 2, -14), material=pe.Material(color="#ff00ff", lit=False), casts=False)
    game.spawn(scenery)
    game.spawn(pe.Mesh.plane(), position=(0, 0.05, -12), scale=3, material=pe.Material(color="red", lit=False))
    game.camera.position, game.camera.far = (0, 2.5, -2), 70

    def red_and_magenta():
        red, green, blue = np.moveaxis(picture(game), 2, 0)
        return [((red > 150) & (green < 40) & part).sum() for part in (blue < 40, blue > 150)]

    ordered = red_and_magenta()
    game.retro.ordering_table = False
    assert min(ordered) > 300 and ordered == pytest.approx(red_and_magenta(), rel=0.03)
