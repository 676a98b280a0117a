"""What something looks like, in terms of what a renderer has loaded."""
cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from pyengine.core.drawing cimport BLEND_ADD, BLEND_ALPHA, CUT_OUT, FOGGED, LIT, LookData, TWO_SIDED
from pyengine.core.geometry cimport Geometry
from pyengine.core.linear cimport Box, V3, add, box_between, lower, sub, upper
from pyengine.core.memory cimport reserve

from pyengine.errors import BadValueError


@cython.final
@cython.no_gc_clear
cdef class Look:
    def __cinit__(self, Geometry geometry, *, int serial, int mesh, int texture, uint32_t color, str blend,
                  bint lit, bint fog, bint two_sided, bint cutout):
        cdef int flags = {"opaque": 0, "alpha": BLEND_ALPHA, "add": BLEND_ADD}[blend]
        flags |= lit * LIT | fog * FOGGED | two_sided * TWO_SIDED | cutout * CUT_OUT
        self.geometry = geometry
        self.data = LookData(<void*>self, NULL, mesh, texture, flags, <int32_t>color, serial)
        if geometry is not None:
            self.data.mesh = &geometry.data


@cython.final
@cython.no_gc_clear
cdef class Shape:
    def __cinit__(self, tuple looks not None):
        cdef int capacity = 0
        cdef V3 low, high
        cdef Box box
        cdef Look look
        reserve(&self.data.looks, &capacity, len(looks), sizeof(LookData*))
        for look in looks:
            if look is None or look.geometry is None:
                raise BadValueError("each look of a shape needs a geometry")
            box = look.data.mesh.bounds
            if self.data.count == 0:
                low = high = box.centre
            low, high = lower(low, sub(box.centre, box.half)), upper(high, add(box.centre, box.half))
            self.data.bounds = box_between(low, high)
            self.data.looks[self.data.count] = &look.data
            self.data.count += 1
        self.looks = looks

    def __dealloc__(self):
        free(self.data.looks)
