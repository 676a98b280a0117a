"""The scenes in pyengine, written as a game would write them."""

import numpy as np

import pyengine as pe

from . import scenes
from .scenes import Array, Scene


class Player:
    def __init__(self, scene: Scene, renderer: str, *, lit: bool = False, filtered: bool = False) -> None:
        """`lit` adds the sun and fog."""
        self.game = game = pe.Game(headless=True, renderer=renderer, size=tuple(scene.size))
        game.background, game.camera.y = "black", scenes.EYE
        game.camera.fov, game.camera.near, game.camera.far = scenes.FOV, scenes.NEAR, scenes.FAR
        if lit:
            game.fog = pe.Fog("gray", scenes.FAR / 6, scenes.FAR)
        self._name = scene.name
        texture = (
            pe.Texture(scene.texels(), filter="bilinear", mipmaps=True) if filtered else pe.Texture(scene.texels())
        )
        self._material = material = pe.Material(texture=texture, lit=lit)
        if scene.name == "terrain":
            positions, uvs, triangles = scene.terrain()
            game.spawn(pe.Mesh(positions, triangles, uvs=uvs), material=material)
        elif scene.name == "particles":
            game.emit(capacity=scene.count, life=1e6, speed=1, gravity=(0, -scenes.GRAVITY, 0)).burst(scene.count)
        else:
            self.add_cubes(scene.places(), singly=scene.name == "scripted")

    def add_cubes(self, places: Array, *, singly: bool) -> None:
        game, cube, material = self.game, pe.Mesh.cube(), self._material
        if singly:
            self._cubes = [game.spawn(cube, position=place, material=material) for place in places.tolist()]
        else:
            self._crowd = game.spawn_many(cube, places, material=material, static=self._name == "field")

    def frame(self, number: int) -> None:
        self.game.camera.yaw, height = scenes.yaw(number), scenes.height(number)
        if self._name == "swarm":
            self._crowd.positions[:, 1] = height
        elif self._name == "scripted":
            for cube in self._cubes:
                cube.y = height
        self.game.step(draw=self._name != "particles")

    def picture(self) -> Array:
        return np.asarray(self.game.screenshot())
