"""What something looks like, in terms of what a renderer has loaded."""
cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from pyengine.core.base.linear cimport Box, V3, absolute, add, box_between, lower, norm, sub, upper, v3
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.sorting cimport rough_key
from pyengine.core.render.drawing cimport (BACKDROP, BAKED, BLEND_ADD, BLEND_ALPHA, BLEND_SUBTRACT, CUT_OUT,
                                           FACE_SCREEN, FACE_UPRIGHT, FLIPS_NORMALS, FOGGED, GLOW, INSIDE, LIT,
                                           DrawStateData, PREPASS, SCROLLS, SHINE, TWO_SIDED)
from pyengine.core.render.geometry cimport Geometry

from pyengine.errors import BadValueError


@cython.final
@cython.no_gc_clear
cdef class DrawState:
    def __cinit__(self, Geometry geometry, *, int serial, int mesh, int texture, uint32_t color, str blend,
                  bint lit, bint fog, bint two_sided, bint cutout, str billboard, parallax, int cutoff=128,
                  bint flip_normals=True, str layer=None, DrawState then=None, bint baked=False,
                  tuple scroll not None=(0, 0)):
        cdef int flags = {"opaque": 0, "alpha": BLEND_ALPHA, "add": BLEND_ADD, "subtract": BLEND_SUBTRACT}[blend]
        flags |= lit * LIT | fog * FOGGED | two_sided * TWO_SIDED | cutout * CUT_OUT
        flags |= FLIPS_NORMALS if (lit or layer == "shine") and flip_normals else 0
        flags |= {None: 0, "prepass": PREPASS, "inside": INSIDE, "glow": GLOW, "shine": GLOW | SHINE}[layer]
        flags |= (BAKED if baked else 0) | (SCROLLS if any(scroll) else 0)
        flags |= {None: 0, "upright": FACE_UPRIGHT, "screen": FACE_SCREEN}[billboard]
        if parallax is not None:
            flags = flags & ~FOGGED | BACKDROP
        if then is not None and then.geometry is not geometry:
            raise BadValueError("the layers of a draw state need the same geometry")
        self.geometry, self.then = geometry, then
        self.data.owner, self.data.mesh_handle, self.data.texture, self.data.flags = <void*>self, mesh, texture, flags
        self.data.color, self.data.serial, self.data.cutoff = <int32_t>color, serial, cutoff
        self.data.parallax, self.data.scroll = parallax or 0.0, scroll
        if then is not None:
            self.data.then = &then.data
        if geometry is not None:
            self.data.mesh, self.data.size_rank = &geometry.data, rough_key(norm(geometry.data.bounds.half), 3)


cdef Box _room_needed(const DrawStateData* state) noexcept nogil:
    cdef Box box = state.mesh.bounds
    cdef V3 reach = add(absolute(box.centre), box.half)
    cdef double radius = norm(reach) if state.flags & FACE_SCREEN else norm(v3(reach.x, 0.0, reach.z))
    if state.flags & FACE_SCREEN:
        return Box(v3(0.0, 0.0, 0.0), v3(radius, radius, radius))
    return Box(v3(0.0, box.centre.y, 0.0), v3(radius, box.half.y, radius)) if state.flags & FACE_UPRIGHT else box


@cython.final
@cython.no_gc_clear
cdef class Drawable:
    def __cinit__(self, list levels not None):
        cdef int room = 0, used = 0
        cdef V3 low, high
        cdef Box box
        cdef DrawState state
        cdef tuple states
        self.kept = [(tuple(given), float(limit), bool(sides)) for given, limit, sides in levels]
        if not self.kept:
            raise BadValueError("a drawable needs a level")
        reserve(&self.data.levels, &room, len(self.kept), sizeof(Detail))
        room = 0
        reserve(&self.states, &room, sum([len(level[0]) for level in self.kept]), sizeof(DrawStateData*))
        for states, limit, sides in self.kept:
            if not states or any([each is None or each.geometry is None for each in states]):
                raise BadValueError("each level of a drawable needs draw states, each with a geometry")
            self.data.levels[self.data.count] = Detail(self.states + used, len(states), sides, limit)
            self.data.count += 1
            for state in states:
                box = _room_needed(&state.data)
                if used == 0:
                    low = high = box.centre
                low, high = lower(low, sub(box.centre, box.half)), upper(high, add(box.centre, box.half))
                self.data.bounds, self.states[used] = box_between(low, high), &state.data
                self.data.backdrop |= (state.data.flags & BACKDROP) != 0
                used += 1

    def __dealloc__(self):
        free(self.data.levels)
        free(self.states)
