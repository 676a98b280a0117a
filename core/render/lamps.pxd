"""Point and spot lights in a pass: which it keeps, and which reach what."""
from pyengine.core.base.linear cimport V3, dot, norm, sub, v3
from pyengine.core.render.drawing cimport Lamp, PassData


cdef inline V3 _place(const Lamp* lamp) noexcept nogil:
    return v3(lamp.place[0], lamp.place[1], lamp.place[2])


cdef inline double _remoteness(const Lamp* lamp) noexcept nogil:
    return norm(_place(lamp)) - lamp.range / 2.0  # a large light counts from further off


cdef inline void keep_nearest(PassData* scene, const Lamp* lamp, int most) noexcept nogil:
    cdef int i, farthest = 0
    if scene.lamp_count < most:
        scene.lamps[scene.lamp_count] = lamp[0]
        scene.lamp_count += 1
        return
    for i in range(1, most):
        if _remoteness(&scene.lamps[i]) > _remoteness(&scene.lamps[farthest]):
            farthest = i
    if most and _remoteness(lamp) < _remoteness(&scene.lamps[farthest]):
        scene.lamps[farthest] = lamp[0]


cdef inline int lamps_reaching(const PassData* scene, int among, V3 centre, double radius) noexcept nogil:
    """A bit for each lamp. A spot light is taken for the half of a ball that it faces."""
    cdef const Lamp* lamp
    cdef V3 way
    cdef int i, found = 0
    for i in range(scene.lamp_count):
        lamp = &scene.lamps[i]
        way = sub(centre, _place(lamp))
        if (among >> i & 1 and dot(way, way) < (radius + lamp.range) * (radius + lamp.range)
                and dot(way, v3(lamp.direction[0], lamp.direction[1], lamp.direction[2])) >= -radius):
            found |= 1 << i
    return found
