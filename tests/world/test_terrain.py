import numpy as np
import pytest
from helpers import expected, flat, picture
from lands import FigureOfEight, drawn_heights, rough_land
from roads import columns_of

import pyengine as pe
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.world import Heightmap, Terrain, chunks

ROAD = FigureOfEight()


def heights(terrain, points):
    return np.array([terrain.height_at(x, z) for x, _, z in points])


def test_columns_go_along_x_and_rows_along_z():
    values = np.random.default_rng(0).random((9, 17))
    terrain = Terrain(Heightmap(values), size=(32, 16), center=(16, 0, 108), base=5)
    found = [[terrain.height_at(2 * column, 100 + 2 * row) for column in range(17)] for row in range(9)]
    assert found == pytest.approx(values + 5)
    assert terrain.height_at(-1e300, 1e300) == pytest.approx(values[-1, 0] + 5)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (3, 200), (50, 51)])
def test_any_size_of_map(game, shape):
    terrain = Terrain(Heightmap(np.full(shape, 2.0)), colors="red")
    game.spawn(terrain)
    game.camera.position, game.camera.pitch = (0, 3, 0), -90
    assert terrain.height_at(0.1, 0.1) == pytest.approx(2) and picture(game)[32, 48, 0] > 200


def test_the_height_query_is_the_drawn_surface(game):
    terrain = rough_land(ROAD, margin=100)
    points = np.random.default_rng(0).uniform(-190, 190, (300, 3))
    assert heights(terrain, points) == pytest.approx(drawn_heights(game.spawn(terrain), 0, points), abs=1e-6)


@pytest.mark.parametrize("options", [{}, {"cell": 3, "blend": 0, "seed": 2}, {"cell": 25, "seed": 3}])
def test_no_level_pokes_through_the_road(game, options):
    points, _ = ROAD.surface(500)
    root = game.spawn(rough_land(ROAD, margin=40, **options))
    for level in range(chunks.LEVELS):
        assert -np.inf < (drawn_heights(root, level, points) - points[:, 1]).max() < -0.2


def test_land_meets_the_road_but_not_its_bridge_and_is_its_own_far_off():
    terrain, (points, steps) = rough_land(ROAD), ROAD.surface()
    gaps, from_crossing = points[:, 1] - heights(terrain, points), np.hypot(points[:, 0], points[:, 2])
    assert gaps[from_crossing > 80].min() > 0.2 and np.percentile(gaps[from_crossing > 80], 99) < 1
    assert gaps[columns_of(ROAD).bridged[steps] & (from_crossing < 6)].min() > 14
    untouched = rough_land(size=terrain.size, center=terrain.center, cell=8)
    far = [(x, 0, 220) for x in range(-300, 300, 7)]
    assert heights(terrain, far) == pytest.approx(heights(untouched, far))
    assert (heights(untouched, points) - points[:, 1]).max() > 10


def test_a_road_that_passes_by_leaves_the_land_alone():
    terrain = Terrain(Heightmap([[50]]), road=ROAD, size=(64, 64), center=(0, 0, 400))
    assert terrain.height_at(0, 368) == 50


def test_low_land_rises_to_the_piers_of_a_bridge():
    terrain, road = Terrain(Heightmap([[-90]]), road=ROAD, blend=5), columns_of(ROAD)
    assert heights(terrain, road.centres[road.bridged]).min() > road.centres[:, 1].min() - 1


@pytest.mark.filterwarnings("ignore::pyengine.racing.track.TrackWarning", "ignore::pyengine.AssetWarning")
@pytest.mark.parametrize("name", [name for name, right in expected("svg").items() if right.get("track")])
def test_real_circuits_lie_just_over_every_level(shared, name):
    track = pe.Track.from_svg(shared / name, length=5000, banking=12)
    paving, terrain = track.to_model().meshes[0], rough_land(track, margin=50)
    points = np.concatenate([paving.positions, paving.positions[paving.triangles].mean(axis=1)])
    gaps = np.array([[y - level.height_at(x, z) for x, y, z in points.tolist()] for level in terrain._land.levels])
    assert gaps.min() > 0.1 and np.median(gaps[0]) < 0.5


def test_the_road_is_never_hidden_from_above(new_game, renderer):
    game, road = new_game(renderer=renderer, size=(200, 120)), columns_of(ROAD)
    edges = road.centres[:, None] + road.rights[:, None] * np.array([[-8], [10]])
    game.spawn(pe.Mesh(edges.reshape(-1, 3), grid_triangles(len(edges), 2)), material=flat("red", two_sided=True))
    game.camera.position, game.camera.pitch, game.camera.fov = (0, 3000, 0), -90, 5
    game.camera.near, game.camera.far = 2000, 4000
    bare = picture(game)[..., 0] == 255
    for detail in (4000, 2000, 1000, 100):
        root = game.spawn(rough_land(ROAD, margin=60, detail=detail, colors="lime"))
        assert bare.sum() > 2000 and ((picture(game)[..., 0] == 255) == bare).all()
        root.destroy()


def leaks(game):
    """Pixels of the background in views that hold nothing but land."""
    terrain, count = rough_land(size=(1200, 1200), cell=4, detail=30, colors="lime"), 0
    game.spawn(terrain)
    game.background, game.camera.far = "magenta", 2000
    for yaw in range(0, 360, 40):
        game.camera.position, game.camera.yaw = (yaw / 2 - 90, 110, 13), yaw
        game.camera.pitch = -90 if yaw == 0 else -58
        count += (picture(game)[..., 0] > 0).sum()
    return count


@pytest.mark.parametrize("transform", ["float", "fixed"])
def test_no_cracks_between_levels(new_game, renderer, transform):
    assert leaks(new_game(renderer=renderer, transform=transform, size=(240, 200))) == 0


def test_the_same_views_show_cracks_without_skirts(new_game, monkeypatch):
    monkeypatch.setattr(chunks, "widest_seam", lambda *window: 0)
    assert leaks(new_game(size=(240, 200))) > 20


def test_distance_takes_triangles_away(game):
    game.spawn(rough_land(size=(384, 384), cell=8, detail=100))
    game.camera.pitch, game.camera.fov, game.camera.far, counts = -90, 160, 5000, []
    for game.camera.y in (120, 220, 400, 900):
        game.step()
        counts.append(game.stats.triangles)
    assert counts == [2 * side * side + 8 * side for side in (48, 24, 12, 6)]


def test_colours_by_height_and_slope_and_a_texture(new_game, renderer):
    game = new_game(renderer=renderer)
    game.sun = pe.Sun(color="black", ambient="white")
    steps = Heightmap([[0, 0, 0, 0, 40, 40, 40, 40, 40]])
    halves = pe.Texture([[255], [100]])
    game.spawn(Terrain(steps, size=(160, 80), cell=2, colors=[(40, "blue"), (0, "red")], cliff="lime", texture=halves))
    game.camera.position, game.camera.pitch = (0, 200, 0), -90
    view = picture(game)
    assert view[26, [34, 45, 60]] == pytest.approx(255 * np.eye(3), abs=2)
    assert view[38, [34, 45, 60]] == pytest.approx(100 * np.eye(3), abs=2)


@pytest.mark.parametrize(
    "options",
    [
        {"cell": 0},
        {"cell": 1e-4},
        {"size": (1, -1)},
        {"size": 5},
        {"blend": -1},
        {"colors": [(1, 2, 3)]},
        {"detail": 0},
    ],
)
def test_bad_options(options):
    with pytest.raises(pe.BadValueError):
        rough_land(**options)
