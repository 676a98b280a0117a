from typing import Any, Self, final

from typing_extensions import disjoint_base

from pyengine.core.buffers import Float64s

EASES: tuple[str, ...]
REPEATS: tuple[str, ...]
PARTS: tuple[str, ...]

@disjoint_base
class Motion:
    axes: int

    @property
    def target(self) -> Any: ...
    @property
    def part(self) -> int: ...

@final
class Spin(Motion):
    def __init__(self, target: object, part: str, axes: int, speed: float) -> None: ...

@final
class Wave(Motion):
    def __init__(self, target: object, part: str, axes: int, height: float, seconds: float, phase: float) -> None: ...

@final
class Keys(Motion):
    def __init__(
        self,
        target: object,
        part: str,
        axes: int,
        times: Float64s,
        values: Float64s,
        ease: str,
        repeat: str,
        delay: float,
        adds: bool,
    ) -> None:
        """With `adds`, it adds its changes to the target instead of setting it."""

@final
class Motions:
    def __new__(cls, dt: float) -> Self: ...
    def __len__(self) -> int: ...
    def add(self, motion: Motion, handle: object) -> None: ...
    def remove(self, motion: Motion) -> None: ...
    def advance(self) -> list[Any]:
        """Returns the handles of those that have ended, or whose target has gone."""
