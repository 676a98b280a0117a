"""A point or spot light that hangs on a node."""
cimport cython

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport Affine, V3, dot, norm, scaled, unit, v3
from pyengine.core.render.drawing cimport Lamp
from pyengine.core.render.lamps cimport keep_nearest
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.frustum cimport view_planes
from pyengine.core.scene.nodes cimport Extras, Node, Record, extras_of

cdef double BRIGHT_SHARE = 0.6  # of a cone's angle, within which it has not begun to fade


@cython.final
cdef class LightSource:
    def __cinit__(self, Node node not None):
        self.node = node

    def set(self, float red, float green, float blue, float range, double cone):
        cdef double sine, outer = -1.0, inner = 0.0
        if cone:
            sincos_degrees(cone / 2.0, &sine, &outer)
            sincos_degrees(cone / 2.0 * BRIGHT_SHARE, &sine, &inner)
        self.lamp.color[:] = [red, green, blue]
        self.lamp.range, self.lamp.cone_edge, self.lamp.cone_rate = range, outer, 1.0 / (inner - outer)

    cdef int collect(self, Pass scene) except -1:
        cdef const Record* record = self.node.record()
        cdef const Extras* extras = extras_of(self.node.record())
        cdef Lamp lamp = self.lamp
        if (not (record.shown and lamp.range > 0.0 and max(lamp.color[0], lamp.color[1], lamp.color[2]) > 0.0)
                or extras.total_hidden & scene.hides):
            return 0
        cdef Affine to_view = scene.to_view(&extras.world)
        cdef V3 place = to_view.origin, ahead = v3(0.0, 0.0, 0.0)  # with no direction, the cosine is always 0
        cdef V3 normals[6]
        cdef double offsets[6]
        cdef int k
        view_planes(&scene.frustum, normals, offsets)
        for k in range(6):
            if not dot(normals[k], place) + offsets[k] > -lamp.range * norm(normals[k]):
                return 0
        if lamp.cone_edge > -1.0:
            ahead = unit(scaled(to_view.z, -1.0))
        lamp.place[:] = [place.x, place.y, place.z]
        lamp.direction[:] = [ahead.x, ahead.y, ahead.z]
        keep_nearest(&scene.data, &lamp, scene.lamp_limit)
        return 0
