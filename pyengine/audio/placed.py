"""The system of the sounds that come from a place."""

from collections.abc import Sequence
from typing import Any

from pyengine.core.audio.mixer import Voice
from pyengine.core.audio.placing import Sources
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node
from pyengine.scene.scene import Scene
from pyengine.scene.systems import Call


class PlacedSounds:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._sources = scene, Sources(scene.dt)
        self.advance = self._sources.advance
        scene.cleanup.add(scene.late_systems.pop, self)

    def add(self, voice: Voice, at: Node | Vec3, reach: float, seconds: float, hearing: object) -> None:
        self._sources.hearing = hearing
        self._sources.add(voice, at, reach, seconds)

    @property
    def work(self) -> dict[str, int]:
        return {"placed_sounds": len(self._sources)}

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """The last has ended."""
        self._scene.cleanup.discard((self._scene.late_systems.pop, self))
        del self._scene.late_systems[self]

    def state(self) -> bytes:
        return b""
