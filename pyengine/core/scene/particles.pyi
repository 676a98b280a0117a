from typing import Any, Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.render.draw_state import DrawState
from pyengine.core.scene.nodes import Node

@final
class ParticlePool:
    rate: float
    capacity: int
    columns: Array
    """(8, capacity or more): position and velocity, as float bits; seed; tick of death."""

    def __new__(cls, node: Node, state: DrawState, capacity: int, dt: float, seed: int, style: dict[str, Any]) -> Self:
        """`style` has the fields of Style in particles.pxd."""

    @property
    def alive(self) -> int: ...
    def burst(self, count: int) -> int: ...
