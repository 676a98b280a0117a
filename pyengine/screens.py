"""Turns a scene into the passes of a frame."""

from pyengine.device.backends import Frame
from pyengine.scene.scene import Scene


class Screens:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def prepare(self) -> None:
        """The Python part of a frame: lays out the HUDs that changed."""
        self._scene.hud._fill(self._scene.view)

    def cull(self, between: float, particles_between: float) -> Frame:
        """The compiled part."""
        return (self._scene.fill(between, particles_between),)
