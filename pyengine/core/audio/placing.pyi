from typing import Any, Self, final

from pyengine.core.audio.mixer import Voice
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node

@final
class Sources:
    hearing: Any
    """It has a `listener`, and a `camera` for when that has gone."""

    def __new__(cls, dt: float) -> Self: ...
    def __len__(self) -> int: ...
    def add(self, voice: Voice, at: Node | Vec3, reach: float, seconds: float) -> None:
        """One that lasts for ever stops when its node goes."""

    def advance(self) -> tuple[None, ...]:
        """Returns an event when the last has ended."""
