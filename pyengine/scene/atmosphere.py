"""The light and the air."""

from typing import NamedTuple

from pyengine.assets.color import Color, Rgba, packed, rgba
from pyengine.base import checks
from pyengine.base.frozen import frozen
from pyengine.core.base.vectors import as_vec3
from pyengine.core.render.passes import Pass
from pyengine.errors import BadValueError
from pyengine.math.points import Point

_USUAL_REACH = 80  # metres, of shadows that are just True


@frozen
class Sun:
    """A lit surface gets `ambient`, plus `color` times the cosine to the sun. The light goes along `direction`.

    `shadows` is how many metres from the camera it casts real shadows, where the platform can draw them.
    """

    direction: Point = (-0.4, -0.8, -0.45)
    color: Color = (160, 160, 160)
    ambient: Color = (120, 120, 120)
    shadows: float = 0

    def __post_init__(self) -> None:
        direction = as_vec3(self.direction, "direction")
        if not any(direction):
            raise BadValueError("the sun's direction must not be zero")
        object.__setattr__(self, "direction", direction)
        object.__setattr__(self, "color", rgba(self.color))
        object.__setattr__(self, "ambient", rgba(self.ambient, "ambient"))
        reach = _USUAL_REACH if self.shadows is True else self.shadows or 0
        object.__setattr__(self, "shadows", reach and checks.number("shadows", reach, 0.01, 1e6))


@frozen
class Fog:
    """Grows evenly with depth, from none at `start` to all at `end`."""

    color: Color
    start: float
    end: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "color", rgba(self.color))
        if checks.number("end", self.end) <= checks.number("start", self.start):
            raise BadValueError(f"the fog's end ({self.end}) must be beyond its start ({self.start})")


class Atmosphere(NamedTuple):
    background: Rgba = (0, 0, 0, 255)
    sun: Sun = Sun()
    fog: Fog | None = None


def set_atmosphere(target: Pass, atmosphere: Atmosphere) -> None:
    background, sun, fog = atmosphere
    sunlight, ambient = ([part / 255 for part in rgba(color)[:3]] for color in (sun.color, sun.ambient))
    target.set_background(packed(background))
    target.set_sun(sun.direction, sunlight, ambient)
    target.set_fog(*((0, 0.0, 0.0) if fog is None else (packed(rgba(fog.color)), fog.start, fog.end)))
