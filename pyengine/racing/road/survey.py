"""Finds places on a road, and stands what was drawn beside it on it."""

from collections.abc import Sequence
from typing import NamedTuple

from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.road.road import Road
from pyengine.math.points import Point
from pyengine.math.steering import angle_to
from pyengine.racing.road.layout import Layout
from pyengine.racing.road.plan import Found, Plan, find_way

_LOOK_AHEAD = 4  # sections: a third of a width


class Stand(NamedTuple):
    """Where a place in a drawing is in the world."""

    position: Vec3
    yaw: float  # of the road there
    t: float
    offset: float
    branch: int


class Survey:
    """Of a shaped road, in its own frame."""

    def __init__(self, road: Road, plans: Sequence[Plan] = ()) -> None:
        self._road, self._plans = road, plans

    def point(self, t: float, offset: float = 0.0) -> Vec3:
        centre, _, right, _, _ = self._road.at(t)
        return centre + right * offset

    def locate(self, point: Point, near: float | None) -> float:
        return self._road.locate(point, near)[0]

    def offset_of(self, point: Point, t: float) -> float:
        return (as_vec3(point, "point") - self.point(t)).dot(self._road.at(t)[2])

    def stand(self, x: float, z: float, near: float | None) -> Stand:
        return self._stand(x, z, *self._find(x, z, near))

    def footing(self, outline: list[list[float]], x: float, z: float, near: float | None) -> list[Vec3]:
        """The corners of a shape whose middle is at x and z, all on the same stretch."""
        way, middle = self._find(x, z, near)
        return [self._stand(x, z, way, self._plans[way].find(x, z, middle.metres)).position for x, z in outline]

    def _find(self, x: float, z: float, near: float | None) -> tuple[int, Found]:
        if near is None:
            return find_way(self._plans, x, z)
        return 0, self._plans[0].find(x, z, self._plans[0].sources[round(near * self._road.steps)])

    def _stand(self, x: float, z: float, way: int, found: Found) -> Stand:
        plan, road = self._plans[way], self._plans[way].way.road
        t = plan.along_way(found.metres) / road.length
        centre, forward, right, _, _ = road.at(t)
        position = centre + right * found.offset
        if found.outside > 0:  # scenery stays where it was drawn
            position = Vec3(x, (plan.layout.road if way == 0 else road).at(found.metres / plan.line.length)[0].y, z)
        if road.progress is not None:
            t = road.progress[round(t * road.steps)] / self._road.length % 1
        return Stand(position, angle_to((0, 0, 0), forward), t, found.offset, way)


class LineSurvey(Survey):
    """Of a plain road, by the line that was drawn, which is finer than its sections."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout.road)
        self._step, self._line, self._run_off = layout.step, layout.design.line, layout.design.run_off

    def point(self, t: float, offset: float = 0.0) -> Vec3:
        centre, _, right, normal, _ = self._road.at(t)
        x, _, z = self._line.point(t * self._line.length)
        point = Vec3(x, centre.y - ((x - centre.x) * normal.x + (z - centre.z) * normal.z) / normal.y, z)
        return point + right * offset if offset else point

    def locate(self, point: Point, near: float | None) -> float:
        (x, _, z), rough = as_vec3(point, "point"), self._road.nearest(point, near, _LOOK_AHEAD)
        return self._line.nearest((x, 0, z), rough * self._line.length, self._step) / self._line.length

    def stand(self, x: float, z: float, near: float | None) -> Stand:
        """Beyond the barriers, it is level with their foot."""
        t = self.locate((x, 0, z), self._road.nearest_in_plan(x, z) if near is None else near)
        centre, forward, right, _, half = self._road.at(t)
        across = ((x - centre.x) * right.x + (z - centre.z) * right.z) / (right.x * right.x + right.z * right.z)
        reach = half + self._run_off
        position = Vec3(x, centre.y + right.y * min(max(across, -reach), reach), z)
        return Stand(position, angle_to((0, 0, 0), forward), t, self.offset_of(position, t), 0)

    def footing(self, outline: list[list[float]], x: float, z: float, near: float | None) -> list[Vec3]:
        t = self.stand(x, z, near).t
        return [self.stand(x, z, t).position for x, z in outline]
