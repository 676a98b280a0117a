"""A game with one of everything, each made when it is first asked for."""

from functools import cache, cached_property
from pathlib import Path

import drawings
import numpy as np
from gltf_builder import TRIANGLE, Gltf
from PIL import Image

import pyengine as pe

MAZE = [[1, 1, 1, 1, 1], [1, 0, pe.GridMap.DOOR, 0, 1], [1, 1, 1, 1, 1]]
CIRCUIT = '<path id="road" d="M 30,0 A 30,30 0 0 1 -30,0 A 30,30 0 0 1 30,0 Z"/>'


def restart(game):
    """As `change_scene`, without its collecting of garbage, which would take most of a sweep's time."""
    runtime = game._runtime
    runtime._after_tick.clear()
    runtime.close_hooks, runtime.chance = type(runtime.close_hooks)(game.camera), type(runtime.chance)(0)
    runtime.ticks = runtime.unpaused_ticks = 0
    game.paused = runtime.quitting = False
    runtime.end_scene()


def open_game(platform="desktop", **options):
    size = (32, 24) if platform == "desktop" else None
    return pe.Game(platform, **{"headless": True, "renderer": "software", "size": size} | options)


def write_files():
    """In the working folder."""
    gltf = Gltf()
    gltf.add("nodes", name="arm", mesh=gltf.mesh(targets=[{"POSITION": gltf.accessor(TRIANGLE)}]))
    gltf["meshes"][0]["extras"] = {"targetNames": ["a"]}
    gltf.clip("wave", 0, "translation", [0, 1], TRIANGLE[:2])
    gltf.save(Path("a.glb"))
    drawings.write(Path(), CIRCUIT + drawings.layer("obstacles", '<rect x="-32" y="0" width="2" height="2"/>'))
    Image.new("L", (4, 4), 9).save("a.png")
    Path("curve.obj").write_text("o road\nv 0 0 0\nv 90 0 0\nv 150 9 90\nl 1 2 3\n")
    Path("a.txt").write_text("111\n1N1\n111\n")
    pe.Ghost(1, [(0, 0, 0, 0, 0, 0, 0, 1)]).save("a.ghost")


@cache
def _track():
    return pe.Track.from_svg("a.svg", width=8)


@cache
def _model():
    return pe.load_model("a.glb")


@cache
def _elsewhere():
    return Stage(open_game())


class Stage:
    def __init__(self, game):
        self.game = game

    elsewhere = property(lambda self: _elsewhere())
    track = property(lambda self: _track())
    model = property(lambda self: _model())

    @cached_property
    def texture(self):
        return pe.Texture(np.full((8, 8, 4), 200))

    @cached_property
    def mesh(self):
        return pe.Mesh(TRIANGLE, [(0, 1, 2)], np.eye(3, 2), colors=np.eye(3))

    @cached_property
    def thing(self):
        look = pe.Material(texture=self.texture)
        return self.game.spawn(pe.Mesh.cube(), position=(0, 0, -3), material=look, body=pe.Body.box(1))

    @cached_property
    def actor(self):
        actor = self.game.spawn(self.model, position=(0, 0, -4))
        actor.animation.play("wave")
        return actor

    @cached_property
    def destroyed(self):
        gone = self.game.spawn()
        gone.destroy()
        return gone

    @cached_property
    def crowd(self):
        return self.game.spawn_many(self.mesh, [(0, 0, -5), (1, 0, -5)], yaws=[0, 9], scales=[1, 2])

    @cached_property
    def emitter(self):
        return self.game.emit(capacity=8, rate=200, position=(0, 0, -3))

    @cached_property
    def sprite(self):
        return self.game.hud.sprite(self.texture)

    @cached_property
    def sound(self):
        return pe.Sound(np.linspace(-1, 1, 50))

    @cached_property
    def grid(self):
        grid = pe.GridMap(MAZE)
        self.game.spawn(grid)
        self.game.camera.position = (1.5, 0.5, 1.5)
        return grid

    @cached_property
    def race(self):
        if self.game.has_physics and self.game.physics.engine == "bullet":
            self.game.physics.add_scenery(self.track)
        return pe.Race(self.game, self.track, countdown=0)

    @cached_property
    def vehicle(self):
        simulated = self.game.has_physics and self.game.physics.engine == "bullet"
        vehicle = self.race.add(pe.Mesh.cube(), driver=None, body=pe.Body.car() if simulated else None)
        self.race.add(driver=pe.Driver(hunts=vehicle))
        self.race.watch(vehicle)
        return vehicle

    @cached_property
    def heightmap(self):
        return pe.Heightmap(np.eye(3))

    @cached_property
    def terrain(self):
        return pe.Terrain(self.heightmap)

    def use(self, made):
        """Puts what a call returned to its purpose, since that is where a bad value would do harm."""
        game = self.game
        if isinstance(
            made, pe.Mesh | pe.Model | pe.Lod | pe.Sides | pe.Backdrop | pe.GridMap | pe.Scenery | pe.Terrain
        ):
            game.spawn(made, position=(0, 0, -2))
        elif isinstance(made, pe.Track):
            pe.Race(game, made, countdown=0).add(made)
        elif isinstance(made, pe.Texture):
            self.use(pe.Material(texture=made))
        elif isinstance(made, pe.Material):
            game.spawn(self.mesh, material=made, position=(0, 0, -2))
        elif isinstance(made, pe.Body):
            game.spawn(body=made, position=self.thing.position)
        elif isinstance(made, pe.Chassis) and game.has_physics:
            self.race.add(body=pe.Body.car(made))
        elif isinstance(made, pe.Handling):
            self.race.add(handling=made)
        elif isinstance(made, pe.Driver | pe.Pad):
            self.race.add(driver=made)
        elif isinstance(made, pe.Race):
            made.add()
        elif isinstance(made, pe.Ghost):
            self.race.add_ghost(made, self.mesh, against=self.vehicle)
        elif isinstance(made, pe.Sun | pe.Fog):
            setattr(game, type(made).__name__.lower(), made)
            self.use(self.mesh)
        elif isinstance(made, pe.Sound):
            game.audio.play(made, loop=True)
            game.audio._mixer.mix(np.empty((64, 2), np.float32))
        elif isinstance(made, pe.Font):
            game.hud.text(" !a", font=made)
        elif isinstance(made, pe.Heightmap):
            pe.Terrain(made, size=(8, 8), cell=1).height_at(0, 0)
        elif isinstance(made, pe.Places):
            game.spawn_many(self.mesh, made.positions, yaws=made.yaws, scales=made.scales)
        elif isinstance(made, pe.Emitter):
            made.burst(4)
        elif isinstance(made, pe.Game):
            with made:
                Stage(made).use(self.mesh)
                made.step()
