"""What follows an object through a solid world: its shadow's floor, and a camera that circles it."""
cimport cython
from libc.math cimport INFINITY, floor, isfinite

from pyengine.core.base.elementary cimport atan2_degrees, exponential
from pyengine.core.base.linear cimport (V3, add, largest, lerp, norm, q_from_angles, scaled, sub, turning, v3)
from pyengine.core.collision.colliders cimport AWAY, CHARACTER, DYNAMIC, EVERY_LAYER, Colliders, Query, ball_query
from pyengine.core.scene.blob_shadows cimport Floors
from pyengine.core.scene.nodes cimport JUMPED, Node, Record

cdef double ABOVE = 0.25, BELOW = 100.0  # metres from which, and to which, a shadow looks for its floor
cdef double LAG = 0.12, EASING = 0.35  # seconds: of the camera behind a jump, and of its way back out from a wall
cdef double LEAST_PITCH = -85.0, MOST_PITCH = 60.0

cdef enum:  # bits of pe.Key
    R = 8
    L = 9


cdef Colliders _caught_up(collision):
    cdef Colliders colliders = <Colliders?>collision.colliders  # a physics engine brings its own
    if colliders is None:
        raise TypeError("there are no colliders")
    colliders.catch_up()
    return colliders


@cython.final
cdef class SolidFloors(Floors):
    cdef object collision

    def __init__(self, collision):
        self.collision = collision

    cdef double under(self, Node owner, V3 point, V3* up) except? 0.0:
        cdef Colliders colliders = _caught_up(self.collision)
        cdef Query query = ball_query(add(point, v3(0.0, ABOVE, 0.0)), 0.0, v3(0.0, -BELOW, 0.0), EVERY_LAYER)
        query.skipped, query.ignored = AWAY | CHARACTER, colliders._collider_of(owner)
        if not (isfinite(largest(point)) and colliders.cast(&query)):
            return -INFINITY
        up[0] = query.hit.at.normal
        return point.y + ABOVE - BELOW * query.hit.time


@cython.final
cdef class Boom:
    """An arm from the target to the camera. It shortens at once for a wall, and grows back slowly."""
    cdef object collision, controls
    cdef Node camera, target
    cdef V3 pivot
    cdef double dt, length
    cdef int layers
    cdef public double yaw, pitch, distance, height, radius, turn_speed, trailing

    def __init__(self, collision, controls, Node camera not None, Node target not None, double dt, int layers):
        self.collision, self.controls, self.camera, self.target = collision, controls, camera, target
        self.dt, self.layers = dt, layers & EVERY_LAYER

    def snap(self):
        if self.target is not None and self.target.nodes is not None:
            self.pivot, self.length = add(self.target.world().origin, v3(0.0, self.height, 0.0)), self.distance
            self._place(self.pivot)
            self.camera.changing().movement = JUMPED

    def advance(self):
        if self.target is None or self.target.nodes is None or self.camera.nodes is None:
            return (None,)
        cdef V3 centre = add(self.target.world().origin, v3(0.0, self.height, 0.0)), moved = sub(centre, self.pivot)
        cdef unsigned long long hold = self.controls.hold
        stick = self.controls.second_stick
        cdef double across = <double>stick.x + <int>(hold >> R & 1) - <int>(hold >> L & 1), swing
        self.yaw -= self.turn_speed * self.dt * across
        self.pitch = min(max(self.pitch + 0.5 * self.turn_speed * self.dt * <double>stick.y, LEAST_PITCH), MOST_PITCH)
        if self.target.nodes.jumped(self.target.slot) or not largest(moved) < 1e6:
            self.snap()
            return ()
        cdef V3 back = turning(q_from_angles(v3(0.0, self.yaw, 0.0))).z
        if self.trailing and not across and (moved.x or moved.z):  # as if it were towed on a rope
            back = sub(scaled(back, self.distance), scaled(moved, self.trailing))
            swing = atan2_degrees(back.x, back.z) - self.yaw
            self.yaw += swing - 360.0 * floor(swing / 360.0 + 0.5)
        self.pivot = v3(centre.x, centre.y - moved.y * exponential(-self.dt / LAG), centre.z)
        self.length += (self.distance - self.length) * (1.0 - exponential(-self.dt / EASING))
        self._place(centre)
        return ()

    cdef int _place(self, V3 centre) except -1:
        """The way is tested from the target itself, since a pivot that lags may be inside a floor."""
        cdef V3 angles = v3(self.pitch, self.yaw, 0.0)
        cdef V3 wanted = add(self.pivot, scaled(turning(q_from_angles(angles)).z, self.length))
        if not isfinite(norm(wanted) + norm(centre)):
            return 0
        cdef Colliders colliders = _caught_up(self.collision)
        cdef Query query = ball_query(centre, self.radius, sub(wanted, centre), self.layers)
        query.skipped, query.ignored = AWAY | CHARACTER | DYNAMIC, colliders._collider_of(self.target)
        if colliders.cast(&query):
            wanted, self.length = lerp(centre, wanted, query.hit.time), self.length * query.hit.time
        cdef Record* record = self.camera.changing()
        record.pose.position, record.angles, record.pose.rotation = wanted, angles, q_from_angles(angles)
        return 0
