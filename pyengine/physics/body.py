"""The solid shape of an object."""

from dataclasses import dataclass

from pyengine import checks
from pyengine.core.vectors import Vec3, as_vec3
from pyengine.errors import BadValueError
from pyengine.math.points import Point


@dataclass(frozen=True)
class Body:
    """Plain data, made by `Body.box` or `Body.sphere`. It is centred on its object and scaled with it."""

    shape: str
    size: Vec3
    static: bool
    mass: float

    @classmethod
    def box(cls, size: float | Point, *, static: bool = False, mass: float = 1) -> "Body":
        """`size` is the length of every side, or of each."""
        sides = as_vec3(size if hasattr(size, "__len__") else (size, size, size), "size")
        if min(sides) <= 0:
            raise BadValueError(f"each side of a box must be more than 0, got {tuple(sides)}")
        return cls("box", sides, bool(static), checks.positive("mass", mass))

    @classmethod
    def sphere(cls, radius: float, *, static: bool = False, mass: float = 1) -> "Body":
        size = Vec3(2, 2, 2) * checks.positive("radius", radius)
        return cls("sphere", size, bool(static), checks.positive("mass", mass))
