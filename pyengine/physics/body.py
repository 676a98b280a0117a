"""The solid shape of an object, and what it is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.meshing.mesh_arrays import MeshArrays
from pyengine.assets.model import Model
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.collision.shapes import Shape
from pyengine.core.meshing.point_sets import first_distinct, furthest
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.physics.chassis import Chassis

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

LAYERS = 15
EVERY_LAYER = (1 << LAYERS) - 1
_MOST_HULL_POINTS = 64
_LARGEST = 1e15  # metres, as for a mesh
_SHAPES = ("box", "sphere", "capsule", "hull", "mesh")
_RANGES = {"mass": (1e-6, 1e9), "friction": (0, 10), "restitution": (0, 1), "damping": (0, 1000), "grip": (0, 10)}
_CORNERS = [(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)]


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


class _ArrayField:
    """A field that holds an `Array`, and shows a script NumPy's view of it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._held_as = f"_{name}"

    def __set__(self, body: Body, value: object) -> None:
        vars(body)[self._held_as] = value

    def __get__(self, body: Body | None, owner: type | None = None) -> object:
        held = getattr(body, self._held_as, None)
        return None if held is None else held.numpy()


@dataclass(frozen=True, eq=False)
class Body:
    """A collision shape and its properties, for `game.spawn(body=)`. It scales with its object, and may be shared."""

    shape: str
    size: Vec3  # of the box around it
    points: NDArray[np.float64] = _ArrayField()  # type: ignore[assignment]
    radius: float = 0.0  # a convex shape is all within this of its points' hull
    triangles: NDArray[np.int32] | None = _ArrayField()  # type: ignore[assignment]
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
    step: float | None = None  # the highest that a character climbs; None for every other body
    slope: float = 45.0  # the steepest that a character stands on, in degrees

    def __post_init__(self) -> None:
        """Here, so that `dataclasses.replace` is checked too."""
        for name, value in _checked_fields(self):
            object.__setattr__(self, name, value)
        if self.shape == "mesh" and (self.kinematic or not self.static):
            raise BadValueError("a triangle mesh is always static; give what moves a Body.hull")
        if self.static and self.kinematic:
            raise BadValueError("a body is static or kinematic, not both")

    @classmethod
    def box(cls, size: float | Point, **options: Unpack[BodyOptions]) -> Body:
        """`size` is the length of every side, or of each."""
        sides = as_vec3(size if hasattr(size, "__len__") else (size, size, size), "size")
        if min(sides) <= 0:
            raise BadValueError(f"each side of a box must be more than 0, got {tuple(sides)}")
        return _made("box", _box(*sides), options)

    @classmethod
    def sphere(cls, radius: float, **options: Unpack[BodyOptions]) -> Body:
        return _made("sphere", [(0, 0, 0)], options, checks.positive("radius", radius))

    @classmethod
    def capsule(cls, radius: float, height: float, **options: Unpack[BodyOptions]) -> Body:
        """Along Y. `height` includes both round ends."""
        half = checks.number("height", height, 2 * checks.positive("radius", radius)) / 2 - radius
        return _made("capsule", [(0, -half, 0), (0, half, 0)], options, float(radius))

    @classmethod
    def hull(cls, points: Mesh | Model | ArrayLike, **options: Unpack[BodyOptions]) -> Body:
        """The convex shape around a mesh, a model or rows of points, simplified to at most 64 corners."""
        given = _merged(points).positions if isinstance(points, Mesh | Model) else points
        cloud = checks.array("points", given, "float64", None, 3)
        corners = first_distinct(cloud, _MOST_HULL_POINTS + 1) if len(cloud) else []
        if len(corners) < 3:
            raise BadValueError(f"a hull needs at least 3 different points, got {len(corners)}")
        return _made("hull", sorted(_outermost(cloud) if len(corners) > _MOST_HULL_POINTS else corners), options)

    @classmethod
    def mesh(cls, mesh: Mesh | Model, **options: Unpack[BodyOptions]) -> Body:
        """The triangles of a mesh or a model, so it may be concave. It is always static."""
        whole = _merged(mesh)
        return _made("mesh", whole.positions, {"static": True, **options}, triangles=whole.triangles)

    @classmethod
    def character(
        cls,
        radius: float = 0.4,
        height: float = 1.8,
        step: float = 0.3,
        slope: float = 45,
        *,
        mass: float = 70,
        layer: int = 0,
        hits: Iterable[int] | None = None,
    ) -> Body:
        """An upright capsule that walks, falls and is stopped by solid bodies. Its object's origin is at its feet.

        It climbs steps up to `step` metres and slopes up to `slope` degrees. Its `mass` sets how hard it can push.
        """
        top = checks.number("height", height, 2 * checks.positive("radius", radius)) - radius
        options = BodyOptions(kinematic=True, mass=mass, friction=0, layer=layer, hits=hits)
        step = checks.number("step", step, 0, height)
        return _made("capsule", [(0, radius, 0), (0, top, 0)], options, float(radius), step=step, slope=slope)

    @classmethod
    def car(cls, chassis: Chassis | None = None, *, layer: int = 0, hits: Iterable[int] | None = None) -> Body:
        """A box on four sprung wheels, for Bullet. Its nose is its object's -Z, and that origin is on the road."""
        car = Chassis() if chassis is None else checks.instance("chassis", chassis, Chassis)
        corners = _box(car.width, car.height, car.length, car.clearance + car.height / 2)
        options = BodyOptions(mass=car.mass, friction=0.04, restitution=0.1, layer=layer, hits=hits)
        return _made("box", corners, options, chassis=car)

    @property
    def dynamic(self) -> bool:
        return not (self.static or self.kinematic or self.trigger)


def points_of(body: Body) -> Array:
    points: Array = vars(body)["_points"]
    return points


def shape_of(body: Body) -> Shape:
    return Shape(points_of(body), body.radius, vars(body)["_triangles"])


def altered(body: Body, **changes: Any) -> Body:
    """`dataclasses.replace`, which by itself would ask for NumPy's views."""
    return replace(body, **{"points": points_of(body), "triangles": vars(body)["_triangles"], **changes})


def layer_bits(name: str, layers: Iterable[int] | None) -> int:
    if layers is None:
        return EVERY_LAYER
    if not isinstance(layers, Iterable):
        raise TypeError(f"{name} must be a list of layer numbers, got {layers!r}")
    return sum({1 << checks.integer(f"each of {name}", layer, 0, LAYERS - 1) for layer in layers})


def _box(width: float, height: float, length: float, lift: float = 0.0) -> list[tuple[float, float, float]]:
    return [(x * width, y * height + lift, z * length) for x, y, z in _CORNERS]


def _spans(points: Array) -> list[float]:
    return [axis.max() - axis.min() for axis in points.transposed()]


def _made(shape: str, corners: ArrayLike, options: BodyOptions, radius: float = 0.0, **parts: Any) -> Body:
    for name in options:
        if name not in BodyOptions.__annotations__:
            raise TypeError(f"a body has no option {name!r}; {checks.suggestion(name, BodyOptions.__annotations__)}")
    points: Any = corners if isinstance(corners, Array) else array_of(corners, "float64")
    _check_reach(points, radius)
    return Body(shape, Vec3(*(span + 2 * radius for span in _spans(points))), points, radius, **{**parts, **options})


def _check_reach(points: Array, radius: float) -> None:
    if not (len(points) and max(points.max(), -points.min()) <= _LARGEST and radius <= _LARGEST):
        raise BadValueError(f"a body needs points, and must be within {_LARGEST:g} metres of its origin")


def _checked_fields(body: Body) -> Iterator[tuple[str, object]]:
    checks.choice("shape", body.shape, _SHAPES)
    points, triangles = checks.array("points", points_of(body), "float64", None, 3), vars(body)["_triangles"]
    radius = checks.number("radius", body.radius, 0)
    _check_reach(points, radius)
    yield from {"points": points, "radius": radius, "size": as_vec3(body.size, "size")}.items()
    if (triangles is None) == (body.shape == "mesh"):
        raise BadValueError("a mesh body has triangles, and no other has")
    if triangles is not None:
        yield "triangles", checks.array("triangles", triangles, "int32", None, 3)
    if body.chassis is not None:
        checks.instance("chassis", body.chassis, Chassis)
    if body.step is not None:
        yield "step", checks.number("step", body.step, 0, _LARGEST)
        if body.shape != "capsule" or not body.kinematic or body.trigger:
            raise BadValueError("a character is a kinematic capsule, and no trigger")
    yield "slope", checks.number("slope", body.slope, 0, 89)
    checks.positive("mass", body.mass)
    yield from ((name, checks.number(name, getattr(body, name), *span)) for name, span in _RANGES.items())
    yield from ((name, bool(getattr(body, name))) for name in ("static", "kinematic", "trigger", "upright"))
    yield "layer", checks.integer("layer", body.layer, 0, LAYERS - 1)
    if body.hits is not None:
        bits = layer_bits("hits", body.hits)
        yield "hits", tuple(layer for layer in range(LAYERS) if bits >> layer & 1)


def _merged(source: Mesh | Model) -> MeshArrays:
    return arrays_of(Mesh.merge(source.meshes) if isinstance(source, Model) else checks.instance("mesh", source, Mesh))


def _outermost(points: Array) -> set[tuple[float, float, float]]:
    """The furthest point in each of 50 directions: towards the middles, edges and corners of a box, and between."""
    _check_reach(points, 0)
    width, height, length = (max(span, 1e-9) for span in _spans(points))
    return {
        furthest(points, (x / width, y / height, z / length))
        for x, y, z in product(range(-2, 3), repeat=3)
        if (sizes := sorted(map(abs, (x, y, z))))[2] == 1 or sizes == [0, 1, 2]
    }
