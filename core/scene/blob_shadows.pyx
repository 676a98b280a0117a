"""Keeps blob shadows on the ground while their owners hover, roll and jump."""
cimport cython
from libc.math cimport INFINITY

from pyengine.core.base.linear cimport (Affine, Pose, V3, add, cross, dot, norm, q_from_axes, scaled, sub,
                                        turn_back, unapply, unit, v3)
from pyengine.core.meshing.heightfield cimport Heightfield
from pyengine.core.road.road cimport Road
from pyengine.core.scene.nodes cimport Node

cdef double LIFT = 0.06  # off the ground, so that the two never fight for a pixel
cdef double HALVED_AT = 8.0  # the height of an owner whose shadow is half the size


cdef class Floors:
    cdef double under(self, Node owner, V3 point, V3* up) except? 0.0:
        """The height of what is solid below a point; minus infinity over nothing."""
        return -INFINITY


@cython.final
cdef class _Blob:
    cdef Node shadow, owner
    cdef Road road
    cdef Heightfield field
    cdef double width, length

    cdef int settle(self, Floors floors) except -1:
        """The shadow is its owner's child, so it keeps up even if the owner moves later in the tick."""
        cdef Affine owner = self.owner.world()[0]
        cdef V3 ground = v3(owner.origin.x, 0.0, owner.origin.z), up = v3(0.0, 1.0, 0.0)
        cdef bint shaped = floors is None and self.road is not None and self.road.sections.kinds != NULL
        if floors is not None:
            ground.y = floors.under(self.owner, owner.origin, &up)
        elif shaped and self.road.surface_near(owner.origin, &ground, &up):
            return self.lie(&owner, add(ground, scaled(up, LIFT)), up, dot(sub(owner.origin, ground), up))
        elif shaped or self.road is None or not self.road.surface_under(owner.origin, &ground.y, &up):
            if self.field is not None:
                ground.y, up = self.field.height(ground.x, ground.z), self.field.facet(ground.x, ground.z).normal
            elif self.road is not None:
                ground.y = -INFINITY
        return self.lie(&owner, v3(ground.x, ground.y + LIFT, ground.z), up, owner.origin.y - ground.y)

    cdef int lie(self, const Affine* owner, V3 ground, V3 up, double below) except -1:
        cdef double size = HALVED_AT / (HALVED_AT + max(below, 0.0))
        cdef Pose* pose = &self.shadow.changing().pose
        cdef V3 position, back
        if not unapply(owner, ground, &position):  # over nothing, or the owner has no size
            pose.scale = v3(0.0, 0.0, 0.0)
            return 0
        pose.position = position
        pose.scale = v3(self.width * size / norm(owner.x), 1.0, self.length * size / norm(owner.z))
        up = unit(turn_back(owner, up))
        back = v3(0.0, 0.0, 1.0) if abs(up.z) < 0.999 else v3(0.0, 1.0, 0.0)
        back = unit(sub(back, scaled(up, dot(back, up))))
        pose.rotation = q_from_axes(cross(up, back), up, back)
        return 0


@cython.final
cdef class BlobShadows:
    cdef dict blobs
    cdef public Floors floors

    def __cinit__(self):
        self.blobs = {}

    def __len__(self):
        return len(self.blobs)

    def add(self, Node shadow not None, Node owner not None, double width, double length, Road road,
            Heightfield field):
        cdef _Blob blob = _Blob()
        blob.shadow, blob.owner, blob.road, blob.field = shadow, owner, road, field
        blob.width, blob.length = width, length
        blob.settle(self.floors)
        self.blobs[shadow] = blob

    def remove(self, Node shadow):
        del self.blobs[shadow]

    def advance(self):
        cdef _Blob blob
        for blob in self.blobs.values():
            if blob.owner.nodes is not None:  # the shadow may have been given another parent, and outlived it
                blob.settle(self.floors)
        return ()
