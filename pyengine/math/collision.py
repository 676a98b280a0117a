"""Touching, seeing and bouncing. Points may be 2D or 3D, and normals of any length."""

from pyengine.base import checks
from pyengine.math.points import Point, Vector, vector

_ROUNDING = 1e-9


def sphere_sphere(center: Point, radius: float, other_center: Point, other_radius: float) -> bool:
    """Whether they touch or overlap."""
    reach = checks.number("radius", radius, 0) + checks.number("other_radius", other_radius, 0)
    return bool(vector(center, "center").distance(other_center) <= reach)


def sphere_box(center: Point, radius: float, corner: Point, opposite: Point) -> bool:
    """Whether a sphere touches or overlaps the upright box between two corners."""
    middle = vector(center, "center")
    gaps = [max(min(a, b), -max(a, b), 0.0) for a, b in zip(middle - corner, middle - opposite, strict=True)]
    return bool(vector(gaps, "gaps").length <= checks.number("radius", radius, 0))


def slide(velocity: Point, normal: Point) -> Vector:
    """The part of a velocity that lies along a surface."""
    unit = vector(normal, "normal").normalized()
    return unit * -unit.dot(velocity) + velocity


def reflect(velocity: Point, normal: Point, restitution: float = 1.0) -> Vector:
    """A bounce: the velocity is mirrored in the surface, and all of it multiplied by `restitution`."""
    unit = vector(normal, "normal").normalized()
    return (unit * (-2 * unit.dot(velocity)) + velocity) * checks.number("restitution", restitution, 0)


def in_field_of_view(facing: Point, to_target: Point, half_angle: float) -> bool:
    """Whether `to_target` is within `half_angle` of `facing`. False if either is zero."""
    ahead, offset = vector(facing, "facing"), vector(to_target, "to_target")
    within = ahead.angle_between(offset) <= checks.number("half_angle", half_angle, 0) + _ROUNDING
    return bool(within and any(ahead) and any(offset))


def ray_plane(origin: Point, direction: Point, point: Point, normal: Point) -> Vector | None:
    """Where a ray meets the plane through `point`; None if it is parallel, or the plane is behind."""
    along, unit = vector(direction, "direction").normalized(), vector(normal, "normal").normalized()
    approach = along.dot(unit)
    if abs(approach) < _ROUNDING * 1e-3:
        return None
    distance = (vector(point, "point") - origin).dot(unit) / approach
    return along * distance + origin if distance >= 0 else None
