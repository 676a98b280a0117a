"""The point of view."""

from math import degrees, radians

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.scalars import atan2, cos, sin
from pyengine.core.scene.nodes import Node


def _scaled_angle(angle: float, factor: float) -> float:
    """The field of view of a screen that is `factor` times as long."""
    half = radians(angle) / 2
    return 2 * degrees(atan2(sin(half) * factor, cos(half)))


class Lens:
    """How a camera projects. A view reads it each frame."""

    __slots__ = ("aspect", "convergence", "eye_distance", "far", "fov", "height", "near")

    def __init__(self, aspect: float) -> None:
        self.aspect = aspect
        self.reset()

    def reset(self) -> None:
        self.fov, self.near, self.far = 60.0, 0.1, 1000.0
        self.eye_distance, self.convergence = 0.2, 8.0
        self.height = 0.0  # of an orthographic picture


class Camera(Node, Handle):
    """Moves, turns and takes a parent like any object. It looks down its own -Z."""

    __slots__ = ("_lens",)

    def __init__(self, lens: Lens) -> None:
        self._lens = lens

    @property
    def fov(self) -> float:
        """The vertical field of view, in degrees. Setting `horizontal_fov` changes it too."""
        return self._lens.fov

    @fov.setter
    def fov(self, angle: float) -> None:
        self._lens.fov = checks.number("fov", angle, 0.1, 179)

    @property
    def horizontal_fov(self) -> float:
        return _scaled_angle(self._lens.fov, self._lens.aspect)

    @horizontal_fov.setter
    def horizontal_fov(self, angle: float) -> None:
        self.fov = _scaled_angle(checks.number("horizontal_fov", angle, 0.1, 179), 1 / self._lens.aspect)

    @property
    def orthographic(self) -> float | None:
        """The picture's height in metres, if things are to keep their size at any distance; None for perspective."""
        return self._lens.height or None

    @orthographic.setter
    def orthographic(self, height: float | None) -> None:
        self._lens.height = 0.0 if height is None else checks.number("orthographic", height, 1e-3, 1e9)

    @property
    def near(self) -> float:
        """The distance of the near clipping plane: nothing closer is drawn, nor anything beyond `far`."""
        return self._lens.near

    @near.setter
    def near(self, distance: float) -> None:
        self._lens.near = checks.number("near", distance, 1e-6, 1e12)

    @property
    def far(self) -> float:
        return self._lens.far

    @far.setter
    def far(self, distance: float) -> None:
        self._lens.far = checks.number("far", distance, 1e-6, 1e12)

    @property
    def eye_distance(self) -> float:
        """The distance between the two eyes, in stereo."""
        return self._lens.eye_distance

    @eye_distance.setter
    def eye_distance(self, distance: float) -> None:
        self._lens.eye_distance = checks.number("eye_distance", distance, 0, 1e6)

    @property
    def convergence(self) -> float:
        """The depth that seems to lie in the screen, in stereo."""
        return self._lens.convergence

    @convergence.setter
    def convergence(self, distance: float) -> None:
        self._lens.convergence = checks.number("convergence", distance, 1e-3, 1e12)

    def __repr__(self) -> str:
        return "<Camera>"
