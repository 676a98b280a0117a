from collections.abc import Iterator
from typing import final, overload

from pyengine.core.base.vectors import Vec3, _Numbers

@final
class Quat:
    """An immutable rotation, always of length 1. In `a * b`, b happens first."""

    def __init__(self, x: float = 0.0, y: float = 0.0, z: float = 0.0, w: float = 1.0) -> None: ...
    @staticmethod
    def from_axis_angle(axis: _Numbers, angle: float) -> Quat:
        """Counter-clockwise as seen from the axis's tip. A zero axis gives no turn."""

    @staticmethod
    def from_angles(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Quat:
        """Roll about Z, then pitch about X, then yaw about Y."""

    @staticmethod
    def look_at(direction: _Numbers, up: _Numbers = ...) -> Quat:
        """Turns -Z to `direction`."""

    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def z(self) -> float: ...
    @property
    def w(self) -> float: ...
    def angles(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll."""

    def axis_angle(self) -> tuple[Vec3, float]: ...
    def inverse(self) -> Quat: ...
    def slerp(self, other: Quat, t: float) -> Quat:
        """At an even rate, the short way."""

    @overload
    def __mul__(self, other: Quat, /) -> Quat: ...
    @overload
    def __mul__(self, other: _Numbers, /) -> Vec3: ...
    def __iter__(self) -> Iterator[float]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
