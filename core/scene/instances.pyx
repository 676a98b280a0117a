"""The members of a crowd: one drawable in many places, with no object for each."""
cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport (Affine, Box, V3, absolute, add, box_between, lower, norm, scaled, sub, turn,
                                        upper, v3)
from pyengine.core.base.memory cimport MOST_ITEMS, padded
from pyengine.core.base.simd cimport active_kernels
from pyengine.core.base.sorting cimport Keyed, morton_key, sort_keyed
from pyengine.core.render.draw_state cimport Drawable
from pyengine.core.render.drawing cimport Planes
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.box_index cimport BoxIndex

from pyengine.core.base.arrays import array_of, zeros
from pyengine.errors import BadValueError

cdef enum:
    GROUP = 64  # neighbours in a static crowd that are culled as one before they are culled singly


cdef inline V3 _point(const float* xyz, Py_ssize_t i) noexcept nogil:
    return v3(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2])


cdef Box _bounds(const float* xyz, int first, int end) noexcept nogil:
    cdef V3 low = _point(xyz, first), high = low
    cdef int i
    for i in range(first, end):
        low, high = lower(low, _point(xyz, i)), upper(high, _point(xyz, i))
    return box_between(low, high)


@cython.final
cdef class Instances:
    def __cinit__(self, Drawable drawable not None, const float[:, ::1] positions not None, const float[::1] yaws,
                  const float[::1] scales, bint static, str name):
        if (positions.shape[1] != 3 or positions.shape[0] > MOST_ITEMS
                or yaws is not None and yaws.shape[0] != positions.shape[0]
                or scales is not None and scales.shape[0] != positions.shape[0]):
            raise BadValueError("a crowd needs positions of shape (n, 3), and n yaws or scales")
        self.drawable, self.positions, self.yaws, self.scales = drawable, positions, yaws, scales
        self.arrays = [positions] + [yaws] * (yaws is not None) + [scales] * (scales is not None)
        self.count, self.static, self.name = positions.shape[0], static, name
        self.visible, self.draw_distance, self.before = True, INFINITY, None
        self.check()
        if static and self.count:
            self._group()

    cdef int _group(self) except -1:
        cdef int32_t[:, ::1] keys = zeros("int32", 2 * self.count, 2)
        cdef Keyed* keyed = <Keyed*>&keys[0, 0]
        cdef Box box = _bounds(&self.positions[0, 0], 0, self.count)
        cdef int i, groups = (self.count + GROUP - 1) // GROUP
        for i in range(self.count):
            keyed[i] = Keyed(morton_key(_point(&self.positions[0, 0], i), &box), i)
        sort_keyed(keyed, keyed + self.count, self.count)
        order = array_of(keys)[:self.count, 1]
        self.positions = array_of(self.positions).take(order)
        if self.yaws is not None:
            self.yaws = array_of(self.yaws).take(order)
        if self.scales is not None:
            self.scales = array_of(self.scales).take(order)

        self.groups, self.group_survivors = BoxIndex(), zeros("int32", padded(groups))
        self.groups.make_room(groups)
        for i in range(groups):
            box = _bounds(&self.positions[0, 0], i * GROUP, min(i * GROUP + GROUP, self.count))
            self.groups.put(i, &box)
        return 0

    cdef int check(self) except -1:
        """Scripts write to the arrays directly, so they are checked when they are about to be used."""
        cdef float scale = 1.0
        cdef int i
        if not self.count:
            return 0
        if not (active_kernels().all_finite(&self.positions[0, 0], 3 * <Py_ssize_t>self.count)
                and (self.yaws is None or active_kernels().all_finite(&self.yaws[0], self.count))
                and (self.scales is None or active_kernels().all_finite(&self.scales[0], self.count))):
            for field, values in ("positions", self.positions), ("yaws", self.yaws), ("scales", self.scales):
                row = None if values is None else array_of(values).first_misfit("float32")
                if row is not None:
                    raise BadValueError(f"{field}[{row}] of the crowd {self.name!r} is not finite")
        if self.scales is not None:
            scale = 0.0
            for i in range(self.count):
                scale = max(scale, <float>fabs(self.scales[i]))
        self.reach = scale * norm(add(absolute(self.drawable.data.bounds.centre), self.drawable.data.bounds.half))
        return 0

    cdef int remember(self) except -1:
        if self.count and self.before is None:
            self.between = zeros("float32", self.count, 3)
            self.before = zeros("float32", self.count, 3)
        if self.count:
            memcpy(&self.before[0, 0], &self.positions[0, 0], 12 * <size_t>self.count)
        return 0

    def teleport(self):
        self.before = None

    cdef int _collect_range(self, Pass scene, const Planes* planes, const float* xyz, int first,
                            int count) except -1 nogil:
        cdef int32_t* survivors = scene.room_to_cull(count)
        cdef int i, seen = 0, kept = active_kernels().cull_points(planes, xyz + 3 * first, count, survivors)
        cdef const Affine* view = &scene.world_to_view
        cdef Affine to_view = view[0]
        cdef double sine = 0.0, cosine = 1.0, scale = 1.0, distance = 0.0
        cdef bint by_distance = min(self.draw_distance, self.drawable.data.levels[0].limit) < INFINITY
        for i in survivors[:kept]:
            i += first
            if by_distance:
                distance = norm(sub(_point(xyz, i), scene.viewer))
            if distance - self.reach > self.draw_distance:
                continue
            to_view.origin = turn(view, sub(_point(xyz, i), scene.eye))
            if self.yaws is not None:
                sincos_degrees(self.yaws[i], &sine, &cosine)
            if self.scales is not None:
                scale = self.scales[i]
            if self.yaws is not None or self.scales is not None:
                to_view.x = sub(scaled(view.x, cosine * scale), scaled(view.z, sine * scale))
                to_view.y = scaled(view.y, scale)
                to_view.z = add(scaled(view.x, sine * scale), scaled(view.z, cosine * scale))
            scene.member = i + 1 if self.static else -i - 1
            seen += scene.add_drawable(&self.drawable.data, &to_view, distance, self.owner)
        return seen

    cdef int collect(self, Pass scene, double between) except -1 nogil:
        cdef int seen = 0, group
        cdef Py_ssize_t i
        cdef Planes planes
        cdef float share = between
        if not (self.visible and self.count) or self.hidden & scene.hides:
            return 0
        cdef const float* xyz = &self.positions[0, 0]
        scene.bias = self.order_bias
        scene.planes(&scene.world_to_view, self.reach,
                     min(self.draw_distance, self.drawable.data.levels[self.drawable.data.count - 1].limit), &planes)
        if self.static:
            for i in range(self.groups.cull(&planes, &self.group_survivors[0])):
                group = self.group_survivors[i] * GROUP
                seen += self._collect_range(scene, &planes, xyz, group, min(<int>GROUP, self.count - group))
        else:
            if between < 1.0 and self.before is not None:
                for i in range(3 * <Py_ssize_t>self.count):
                    (&self.between[0, 0])[i] = xyz[i] + ((&self.before[0, 0])[i] - xyz[i]) * (1 - share)
                xyz = &self.between[0, 0]
            seen = self._collect_range(scene, &planes, xyz, 0, self.count)
        scene.visible += seen
        scene.culled += self.count - seen
        return 0
