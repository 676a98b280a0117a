"""The solid shape of an object, and what it is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.base import checks, numpy_checks
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.physics.chassis import Chassis

LAYERS = 15
EVERY_LAYER = (1 << LAYERS) - 1
_MOST_HULL_POINTS = 64
_LARGEST = 1e15  # metres, as for a mesh
_SHAPES = ("box", "sphere", "capsule", "hull", "mesh")
_RANGES = {"mass": (1e-6, 1e9), "friction": (0, 10), "restitution": (0, 1), "damping": (0, 1000), "grip": (0, 10)}
_CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])


class BodyOptions(TypedDict, total=False):
    """Keywords of `Body.box` and the other shapes. Each sets the attribute of `Body` that has its name."""

    static: bool
    kinematic: bool
    trigger: bool
    upright: bool
    mass: float
    friction: float
    restitution: float
    damping: float
    grip: float
    layer: int
    hits: Iterable[int] | None


@dataclass(frozen=True, eq=False)
class Body:
    """A collision shape and its properties, for `game.spawn(body=)`. It scales with its object, and may be shared."""

    shape: str
    size: Vec3  # of the box around it
    points: NDArray[np.float64]  # a convex shape is all within `radius` of their hull
    radius: float = 0.0
    triangles: NDArray[np.int32] | None = None
    chassis: Chassis | None = None
    static: bool = False  # it never moves
    kinematic: bool = False  # a script moves it, and nothing stops it
    trigger: bool = False  # it tells of touches, but stops nothing and never falls
    upright: bool = False  # nothing turns it
    mass: float = 1.0
    friction: float = 0.5
    restitution: float = 0.0  # how much it bounces, from 0 to 1
    damping: float = 0.0  # how fast its motion dies away, a second
    grip: float = 1.0  # it multiplies the grip of a tyre that rolls on it
    layer: int = 0  # its collision layer, from 0 to 14
    hits: tuple[int, ...] | None = None  # two bodies meet if each hits the other's layer; None is all

    def __post_init__(self) -> None:
        """Here, so that `dataclasses.replace` is checked too."""
        for name, value in _checked_fields(self):
            object.__setattr__(self, name, value)
        if self.shape == "mesh" and (self.kinematic or not self.static):
            raise BadValueError("a triangle mesh is always static; give what moves a Body.hull")
        if self.static and self.kinematic:
            raise BadValueError("a body is static or kinematic, not both")

    @classmethod
    def box(cls, size: float | Point, **options: Unpack[BodyOptions]) -> "Body":
        """`size` is the length of every side, or of each."""
        sides = as_vec3(size if hasattr(size, "__len__") else (size, size, size), "size")
        if min(sides) <= 0:
            raise BadValueError(f"each side of a box must be more than 0, got {tuple(sides)}")
        return _made("box", _CORNERS * tuple(sides), options)

    @classmethod
    def sphere(cls, radius: float, **options: Unpack[BodyOptions]) -> "Body":
        return _made("sphere", np.zeros((1, 3)), options, checks.positive("radius", radius))

    @classmethod
    def capsule(cls, radius: float, height: float, **options: Unpack[BodyOptions]) -> "Body":
        """Along Y. `height` includes both round ends."""
        half = checks.number("height", height, 2 * checks.positive("radius", radius)) / 2 - radius
        return _made("capsule", np.array([(0, -half, 0), (0, half, 0)], np.float64), options, float(radius))

    @classmethod
    def hull(cls, points: Mesh | Model | ArrayLike, **options: Unpack[BodyOptions]) -> "Body":
        """The convex shape around a mesh, a model or rows of points, simplified to at most 64 corners."""
        given = _merged(points).positions if isinstance(points, Mesh | Model) else points
        corners = numpy_checks.distinct(numpy_checks.array("points", given, np.float64, None, 3))
        if len(corners) < 3:
            raise BadValueError(f"a hull needs at least 3 different points, got {len(corners)}")
        return _made("hull", _outermost(corners) if len(corners) > _MOST_HULL_POINTS else corners, options)

    @classmethod
    def mesh(cls, mesh: Mesh | Model, **options: Unpack[BodyOptions]) -> "Body":
        """The triangles of a mesh or a model, so it may be concave. It is always static."""
        whole = _merged(mesh)
        return _made("mesh", whole.positions, {"static": True, **options}, triangles=whole.triangles)

    @classmethod
    def car(cls, chassis: Chassis | None = None, *, layer: int = 0, hits: Iterable[int] | None = None) -> "Body":
        """A box on four sprung wheels, for Bullet. Its nose is its object's -Z, and that origin is on the road."""
        car = Chassis() if chassis is None else checks.instance("chassis", chassis, Chassis)
        corners = _CORNERS * (car.width, car.height, car.length) + (0, car.clearance + car.height / 2, 0)
        options = BodyOptions(mass=car.mass, friction=0.04, restitution=0.1, layer=layer, hits=hits)
        return _made("box", corners, options, chassis=car)

    @property
    def dynamic(self) -> bool:
        return not (self.static or self.kinematic or self.trigger)


def layer_bits(name: str, layers: Iterable[int] | None) -> int:
    if layers is None:
        return EVERY_LAYER
    if not isinstance(layers, Iterable):
        raise TypeError(f"{name} must be a list of layer numbers, got {layers!r}")
    return sum({1 << checks.integer(f"each of {name}", layer, 0, LAYERS - 1) for layer in layers})


def _made(shape: str, points: NDArray[np.float64], options: BodyOptions, radius: float = 0.0, **parts: Any) -> Body:
    for name in options:
        if name not in BodyOptions.__annotations__:
            raise TypeError(f"a body has no option {name!r}; {checks.suggestion(name, BodyOptions.__annotations__)}")
    _check_reach(points, radius)
    return Body(shape, Vec3(*(np.ptp(points, axis=0) + 2 * radius)), points, radius, **{**parts, **options})


def _check_reach(points: NDArray[np.float64], radius: float) -> None:
    if not (len(points) and np.abs(points).max() <= _LARGEST and radius <= _LARGEST):
        raise BadValueError(f"a body needs points, and must be within {_LARGEST:g} metres of its origin")


def _checked_fields(body: Body) -> Iterator[tuple[str, object]]:
    checks.choice("shape", body.shape, _SHAPES)
    points, radius = (
        numpy_checks.array("points", body.points, np.float64, None, 3),
        checks.number("radius", body.radius, 0),
    )
    _check_reach(points, radius)
    yield from {"points": numpy_checks.frozen(points), "radius": radius, "size": as_vec3(body.size, "size")}.items()
    if (body.triangles is None) == (body.shape == "mesh"):
        raise BadValueError("a mesh body has triangles, and no other has")
    if body.triangles is not None:
        yield "triangles", numpy_checks.frozen(numpy_checks.array("triangles", body.triangles, np.int32, None, 3))
    if body.chassis is not None:
        checks.instance("chassis", body.chassis, Chassis)
    checks.positive("mass", body.mass)
    yield from ((name, checks.number(name, getattr(body, name), *span)) for name, span in _RANGES.items())
    yield from ((name, bool(getattr(body, name))) for name in ("static", "kinematic", "trigger", "upright"))
    yield "layer", checks.integer("layer", body.layer, 0, LAYERS - 1)
    if body.hits is not None:
        bits = layer_bits("hits", body.hits)
        yield "hits", tuple(layer for layer in range(LAYERS) if bits >> layer & 1)


def _merged(source: Mesh | Model) -> Mesh:
    return Mesh.merge(source.meshes) if isinstance(source, Model) else checks.instance("mesh", source, Mesh)


def _outermost(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The furthest point in each of 50 directions: towards the middles, edges and corners of a box, and between."""
    grid = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T
    sizes = np.sort(np.abs(grid), axis=1)
    directions = grid[(sizes[:, 2] == 1) | (sizes == (0, 1, 2)).all(axis=1)] / np.maximum(np.ptp(points, axis=0), 1e-9)
    furthest = {int((points * direction).sum(axis=1).argmax()) for direction in directions}
    return points[sorted(furthest)]
