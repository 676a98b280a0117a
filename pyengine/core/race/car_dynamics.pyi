from collections.abc import Mapping, Sequence
from typing import Self, final

@final
class Wheels:
    def __new__(
        cls, build: Mapping[str, float], torque: Sequence[tuple[float, float]], gears: Sequence[float]
    ) -> Self: ...
    def control(self, steer: float, thrust: float, brake: float, handbrake: bool) -> None: ...
    @property
    def rpm(self) -> float: ...
    @property
    def gear(self) -> int: ...
    @property
    def grounded(self) -> int: ...
    @property
    def skid(self) -> float:
        """The fastest that a tyre slides sideways."""
