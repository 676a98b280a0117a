import math
import warnings

import numpy as np
import pytest
from helpers import command, expected, flat, picture, seeds, small_game
from hypothesis import given, settings
from pytest import approx

import pyengine as pe
from pyengine.examples import maze

ROOM = np.pad(np.zeros((3, 3), int), 1, constant_values=1)
CORRIDOR = "11111\n10D01\n11111"
CAUSES = {
    "two_players": "second player", "missing_colour": "colour F is missing", "open_wall": "column 28 is open",
    "unknown_character": "unknown character", "blank_line_in_map": "blank line",
}  # fmt: skip


def random_cells(rng, side=12):
    cells = np.pad(rng.choice([0, 0, 0, 0, 0, 1, 2], (side, side)), 1, constant_values=1)
    cells[6, 6] = 0
    return cells


def nearest_box(cells, origin, direction):
    """The slab test against every wall."""
    corners = np.argwhere(cells)[:, ::-1]
    a, b = (corners - origin) / direction, (corners + 1 - origin) / direction
    enter, leave = np.minimum(a, b).max(axis=1), np.maximum(a, b).min(axis=1)
    return enter[(enter <= leave) & (leave > 0)].clip(0).min(initial=math.inf)


@pytest.mark.parametrize(("name", "want"), expected("cub").items(), ids=list(expected("cub")))
def test_real_maps_get_their_authors_verdict(shared, name, want):
    if not want["valid"]:
        with pytest.raises(pe.AssetError, match=rf"\.cub, line \d+: .*{CAUSES[want['reason']]}"):
            pe.GridMap.load(shared / name)
        return
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        grid = pe.GridMap.load(shared / name)
    assert [grid.width, grid.height, list(grid.spawn), grid.facing] == [
        want[k] for k in ("width", "height", "spawn", "facing")
    ]
    assert ((grid.cells == 1).sum(), (grid.cells == 0).sum()) == (want["walls"], want["floor_cells"])
    assert any("checkerboard" in str(note.message) for note in notes) != want["textures_present"]
    with small_game() as game:
        game.spawn(grid)
        game.camera.position, game.camera.fov = (grid.spawn[0] + 0.5, 0.5, grid.spawn[1] + 0.5), 120
        assert picture(game)[[-1, 0], 48].tolist() == [want["floor"], want["ceiling"]]


def test_rays_along_an_axis():
    grid = pe.GridMap(ROOM)
    hits = [grid.cast((2.5, 2.5), way) for way in ((0, -1), (5, 0), (0, 1), (-1, 0))]
    assert [hit[:3] for hit in hits] == [(1.5, (2, 0), "N"), (1.5, (4, 2), "E"), (1.5, (2, 4), "S"), (1.5, (0, 2), "W")]
    assert grid.cast((2, 2), (1, 0)).distance == 2
    assert grid.cast((2.5, 9, 2.5), (1, 9, 0), limit=1.4).distance == math.inf


@given(seeds)
def test_rays_match_the_slab_test(seed):
    rng = np.random.default_rng(seed)
    cells = random_cells(rng)[1:-1, 1:-1]  # with no border, so some miss
    grid = pe.GridMap(cells)
    for origin, target in rng.uniform(-3, 15, (20, 2, 2)):
        want = nearest_box(cells, origin, (target - origin) / np.linalg.norm(target - origin))
        assert grid.cast(origin, target - origin).distance == approx(want, abs=1e-9)
        assert grid.line_of_sight(origin, target) == (want > np.linalg.norm(target - origin))


@pytest.mark.parametrize("radius", [1e-4, 0.2, 0.49])
def test_nothing_slips_between_walls_that_meet_at_a_corner(radius):
    grid = pe.GridMap([[0, 1], [1, 0]])
    for start, way in (((0.5, 0.5), (1, 1)), ((1.5, 1.5), (-1, -1))):
        assert grid.cast(start, way).distance == approx(0.5**0.5)
        assert [int(part) for part in grid.move(start, np.multiply(way, 50), radius)] == [int(start[0])] * 2


def test_a_walker_slides_along_a_wall():
    assert tuple(pe.GridMap(ROOM).move((1.5, 0.5, 1.5), (1, 7, -9))) == approx((2.5, 0.5, 1.2), abs=1e-5)


@given(seeds)
def test_a_walker_never_overlaps_a_wall(seed):
    rng = np.random.default_rng(seed)
    cells, at = random_cells(rng), (6.5, 6.5)
    grid = pe.GridMap(cells)
    for step in rng.normal(0, 1.5, (60, 2)):
        at = grid.move(at, step, 0.3)
        assert not cells[int(at.y - 0.3) : int(at.y + 0.3) + 1, int(at.x - 0.3) : int(at.x + 0.3) + 1].any()


def test_a_door_slides(game):
    game.spawn(grid := pe.GridMap(CORRIDOR))
    assert (grid.cast((1.5, 1.2), (1, 0)).distance, grid.move((1.5, 1.5), (2, 0)).x) == approx((1, 1.8), abs=1e-5)
    grid.slide_door((2, 1), seconds=1)
    game.step(30)
    assert grid.door((2, 1)) == approx(0.5, abs=0.01)
    assert [grid.cast((1.5, z), (1, 0)).distance for z in (1.2, 1.8)] == [2.5, 1]
    game.step(30)
    assert grid.move((1.5, 1.5), (2, 0)).x == approx(3.5)


@pytest.mark.parametrize("even_angles", [False, True])
def test_a_walls_height_comes_from_its_perpendicular_distance(kernels, new_game, even_angles):
    game, cells = new_game(size=(120, 200)), random_cells(np.random.default_rng(3))
    game.spawn(grid := pe.GridMap(cells, walls={1: "white", 2: "white"}, floor="black", ceiling="black"))
    game.camera.position, game.camera.yaw, game.camera.horizontal_fov, grid.even_angles = (
        (6.4, 0.5, 6.7),
        20,
        70,
        even_angles,
    )
    across, half = (np.arange(120) + 0.5) / 60 - 1, math.radians(35)
    angles = across * half if even_angles else np.arctan(across * math.tan(half))
    ways = [(np.sin(angle - math.radians(20)), -np.cos(angle - math.radians(20))) for angle in angles]
    depths = [nearest_box(cells, (6.4, 6.7), way) for way in ways] * np.cos(angles)
    assert picture(game).any(axis=2).sum(axis=0) == approx(np.minimum(60 / math.tan(half) / depths, 200), abs=1.01)
    assert game.stats.triangles == 0


@given(seeds)
@settings(max_examples=20)
def test_the_raycaster_and_the_mesh_agree(kernels, renderer, seed):
    """With doors, fog and a cube that walls hide. The slightest tilt, or GL, draws the mesh."""
    rng, pictures = np.random.default_rng(seed), []
    cells, textures = random_cells(rng), [pe.Texture(rng.integers(0, 256, (3, 4, 3))) for _ in range(7)]
    cells[4, 5:8], cells[5:8, 8] = (1, 255, 1), (2, 255, 2)
    walls = {1: dict(zip("NESW", textures, strict=False)), 2: "teal", 255: textures[4]}
    place, yaw = rng.uniform((6.2, 0.1, 6.2), (6.8, 0.9, 6.8)), rng.uniform(0, 360)
    for name, pitch in (("software", 0), (renderer, 1e-4 if renderer == "software" else 0)):
        with small_game((161, 99), renderer=name) as game:
            game.spawn(grid := pe.GridMap(cells, walls=walls, floor=textures[5], ceiling=textures[6]))
            game.spawn_many(
                pe.Mesh.cube(), [(x, 0.3, z) for x in (3, 9) for z in (3, 9)], scales=0.5, material=flat("red")
            )
            game.fog, game.camera.position, game.camera.yaw, game.camera.pitch = (
                pe.Fog("black", 1, 9),
                place,
                yaw,
                pitch,
            )
            for cell in ((6, 4), (8, 6)):
                grid.slide_door(cell, 0.4, 0)
            game.step()
            assert any(share.owner.name == "grid" for share in game.stats.by_object()) == bool(pictures)
            pictures.append(picture(game))
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 4).mean() < 0.02


def test_the_top_down_view_shows_the_map_and_the_rays(new_game, renderer):
    game = new_game(renderer=renderer, size=(200, 240))
    game.spawn(grid := pe.GridMap(ROOM, walls={1: "black"}, floor="black", ceiling="black"))
    game.camera.position, grid.top_down = (2.5, 0.5, 2.5), True
    seen = picture(game)
    walls, rays = ((seen == color).all(axis=2) for color in ((200, 200, 200), (255, 224, 48)))
    assert walls.sum() == approx(16 * 4 * 4, rel=0.15)
    assert rays.any() and rays.nonzero()[0].max() <= walls.nonzero()[0].mean() + 1  # they go north


@given(seeds)
def test_on_the_console_a_walker_sees_no_hole(seed):
    rng = np.random.default_rng(seed)
    with small_game(None, platform="ps1") as game:
        maze.walk(game, grid := pe.GridMap(["11111", "10001", "10201", "10001", "11111"], walls={1: "red", 2: "gold"}))
        game.fog, game.background = None, "blue"
        game.camera.position = grid.move(game.camera.position, (rng.uniform(-1, 4), 0, rng.uniform(-1, 4)))
        game.camera.yaw = rng.uniform(0, 360)
        assert not (picture(game) == (0, 0, 255)).all(axis=2).any()


def test_the_maze_can_be_walked_and_its_gems_reached(new_game):
    game, cells = new_game("handheld"), pe.GridMap(maze.MAP).cells
    reached = np.zeros(cells.shape, bool)
    reached[3, 2] = True
    for _ in range(cells.size):
        reached = (
            reached | sum(np.roll(reached, step, axis) for step in (-1, 1) for axis in (0, 1)).astype(bool)
        ) & np.isin(cells, (0, 255))
    assert all(reached[row, column] for column, row in maze.GEMS)
    maze.setup(game)
    game.input.press(pe.Key.UP)
    game.step(120, draw=False)
    assert game.camera.x == approx(5.8, abs=1e-3)
    game.input.press(pe.Key.A)
    game.step(90)
    assert game.camera.x > 7


def test_the_command_walks_any_map(shared):
    done = command("run", shared / "cub/jotavare/triangle.cub", "--headless", "--platform", "handheld", "--frames", 5)
    assert (done.returncode, done.stderr.count("using a checkerboard")) == (0, 4)
