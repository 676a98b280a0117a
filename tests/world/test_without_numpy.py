"""Worlds, grids, bodies and the examples are built where NumPy and Pillow cannot be imported."""

import subprocess
import sys

import pytest

BLOCKED = """
import sys
sys.modules.update(numpy=None, PIL=None)
import pyengine as pe
game, texture = pe.Game(headless=True), pe.Texture([[(9, 9, 9, 255), (200, 0, 0, 100)]])
"""
SCRIPTS = {
    "a world": """
from pyengine.assets.ground import TrackBase
from pyengine.core.road.road import Road
line = [(0, 0, -10.0 * step) for step in range(9)]
road = TrackBase(Road(80, False, line, [(0, 0, -1)] * 9, [(1, 0, 0)] * 9, [4] * 9, [(5, 5)] * 9, [0] * 9, line))
hills = pe.Heightmap.noise(height=9, size=16)
game.spawn(pe.Terrain(hills, texture=texture, size=(20, 30), center=(90, 0, 0)))
land = pe.Terrain(hills, road=road, margin=70, colors=[(0, "green"), (9, "white")], cliff="grey")
trees = pe.scatter(road, 20, terrain=land, avoid=[(pe.scatter(road, 4, even=True, facing="road"), 2)])
assert len(trees) == 20
scenery = pe.Scenery(land)
scenery.add(pe.Mesh.cone(4), trees, material=pe.Material(texture=texture))
scenery.add(pe.Mesh.quad(), pe.Places([(0, 1, -5)], 30, 2), material=pe.Material(billboard="upright"))
skies = pe.Sky.gradient("navy", "white"), pe.Sky.panorama(texture), pe.Sky.box([texture] * 6)
layers = pe.Sky.layer(texture, distance=500, height=9), pe.Sky.ridge("grey", "white", distance=900, height=90)
for each in (scenery, *skies, *layers):
    game.spawn(each)
game.hud.sprite(pe.line_texture([(0, 0), (8, 5)], (8, 8)), (0, 0))
""",
    "a grid": """
grid = pe.GridMap(["11111", "1.D.2", "11111"], walls={2: texture})
game.spawn(grid)
game.spawn(pe.GridMap([[1, 0], [0, 1]]))
assert grid.spawn == (1, 1) and grid.is_door((2, 1)) and not grid.is_door((1, 1)) and not grid.is_door((-3, 1))
grid.slide_door((2, 1))
""",
    "bodies": """
assert pe.Body.hull(pe.Mesh.sphere(16)).size.y == pe.Body.mesh(pe.Mesh.cube()).size.y == 1
assert pe.Body.capsule(1, 3).size.y == 3 and 40 < pe.Body.car().chassis.top_speed < 90
assert pe.Body.hull(pe.Mesh.cube().points()).size == pe.Vec3(1, 1, 1)
touches: list[pe.Contact | pe.RayHit | pe.Physics] = []
class Coin(pe.GameObject):
    def on_collision(self, contact):
        touches.append(contact)
game.spawn(pe.Mesh.cube(), body=pe.Body.box(1), position=(0, 0, -3))
game.spawn(body=pe.Body.sphere(1, trigger=True), position=(0, 0, -3), cls=Coin)
game.step()
assert len(touches) == 1
""",
    "the maze": """
from pyengine.examples import maze
maze.setup(game)
game.input.press(pe.Key.A)
""",
    "the racer's own code": """
from pyengine.examples.racer import cars, minimap
wedge = pe.Mesh([(-2, 0, 1), (-2, 0, -1), (2, 1, 0), (2, 0, 0)], [(0, 1, 2), (0, 1, 3)])
assert cars.front_of(pe.Model([(wedge, pe.Material())])) == pe.Vec3(-1, 0, 0)
game.spawn(cars.fitted_model(pe.Model([(wedge, pe.Material())], front=(-1, 0, 0))))
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_it_is_built_and_played(name, tmp_path):
    script = f"{BLOCKED}{SCRIPTS[name]}game.step()\ngame.step()\ngame.close()"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert result.returncode == 0, result.stderr
