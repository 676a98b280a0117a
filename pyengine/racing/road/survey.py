"""Finds places on a road by the line that was drawn, which is finer than its sections."""

from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.math.points import Point
from pyengine.math.steering import angle_to
from pyengine.racing.road.layout import Layout

_LOOK_AHEAD = 4  # sections: a third of a width


class Survey:
    def __init__(self, layout: Layout) -> None:
        self._road, self._step = layout.road, layout.step
        self._line, self._run_off = layout.design.line, layout.design.run_off

    def point(self, t: float, offset: float = 0.0) -> Vec3:
        """On the road's surface, `offset` metres to the right of the drawn line."""
        centre, _, right, normal, _ = self._road.at(t)
        x, _, z = self._line.point(t * self._line.length)
        point = Vec3(x, centre.y - ((x - centre.x) * normal.x + (z - centre.z) * normal.z) / normal.y, z)
        return point + right * offset if offset else point

    def yaw(self, t: float) -> float:
        return angle_to((0, 0, 0), self._road.at(t)[1])

    def locate(self, point: Point, near: float | None) -> float:
        (x, _, z), rough = as_vec3(point, "point"), self._road.nearest(point, near, _LOOK_AHEAD)
        return self._line.nearest((x, 0, z), rough * self._line.length, self._step) / self._line.length

    def offset_of(self, point: Point, t: float) -> float:
        return (as_vec3(point, "point") - self.point(t)).dot(self._road.at(t)[2])

    def nearest_in_plan(self, x: float, z: float) -> float:
        return self._road.nearest_in_plan(x, z)

    def ground(self, x: float, z: float, t: float) -> Vec3:
        """On the road at t; beyond its barriers, level with their foot."""
        centre, _, right, _, half = self._road.at(t)
        across = ((x - centre.x) * right.x + (z - centre.z) * right.z) / (right.x * right.x + right.z * right.z)
        reach = half + self._run_off
        return Vec3(x, centre.y + right.y * min(max(across, -reach), reach), z)
