"""A model's tree of nodes, and the clips that move them. A pose is 10 numbers: position, rotation and scale."""
cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from pyengine.core.base.linear cimport (Affine, Pose, Q, V3, compose, cross, determinant, largest, lerp, no_turn, norm,
                                        posed, q_from_axes, q_slerp, q_unit, scaled, unit, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.sorting cimport last_at_most

from pyengine.core.base.arrays import array_of, zeros
from pyengine.errors import BadValueError

cdef enum:  # where each part starts among a pose's numbers
    POSITION = 0
    ROTATION = 3
    SCALE = 7

PARTS = {"translation": POSITION, "rotation": ROTATION, "scale": SCALE}


cdef inline Q _as_rotation(Q q) noexcept nogil:
    return q_unit(q) if 1e-20 < q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < 1e300 else no_turn()


cdef Pose blend(const Pose* a, const Pose* b, double share) noexcept nogil:
    cdef Q rotation = a.rotation
    if memcmp(&a.rotation, &b.rotation, sizeof(Q)):
        rotation = q_slerp(a.rotation, b.rotation, share)
    return Pose(lerp(a.position, b.position, share), rotation, lerp(a.scale, b.scale, share))


cdef void _sample(const Channel* channel, double time, double* out) noexcept nogil:
    cdef int width = 4 if channel.part == ROTATION else 3, stride = 3 * width if channel.cubic else width
    cdef int k, key = last_at_most(channel.times, channel.keys, time), after = key + 1
    cdef const double* a = channel.values + <Py_ssize_t>key * stride + (width if channel.cubic else 0)
    cdef const double* b = a + stride
    memcpy(out, a, width * sizeof(double))
    if channel.stepped or after == channel.keys or time <= channel.times[key]:
        return
    cdef double span = channel.times[after] - channel.times[key], t = (time - channel.times[key]) / span
    if channel.cubic:  # Hermite
        for k in range(width):
            out[k] += (t * t * (3.0 - 2.0 * t) * (b[k] - a[k])
                       + span * t * (1.0 - t) * ((1.0 - t) * a[width + k] - t * b[k - width]))
    elif channel.part == ROTATION:
        (<Q*>out)[0] = q_slerp(_as_rotation((<Q*>a)[0]), _as_rotation((<Q*>b)[0]), t)
    else:
        (<V3*>out)[0] = lerp((<V3*>a)[0], (<V3*>b)[0], t)


@cython.final
@cython.no_gc_clear
cdef class Clip:
    def __cinit__(self, channels):
        cdef const double[::1] times
        cdef const double[:, ::1] values
        cdef int node, part, room = 0
        cdef bint cubic
        self.kept = []
        for node, name, interpolation, times, values in channels:
            part, cubic = PARTS[name], interpolation == "CUBICSPLINE"
            if (node < 0 or times is None or values is None or not 0 < times.shape[0] < 1 << 28
                    or values.shape[0] != times.shape[0] * (3 if cubic else 1)
                    or values.shape[1] != (4 if part == ROTATION else 3)):
                raise BadValueError(f"a clip's {name} channel does not have a value for each of its times")
            self.kept.append((node, name, interpolation, times, values))
            reserve(&self.channels, &room, self.count + 1, sizeof(Channel))
            self.channels[self.count] = Channel(node, part, times.shape[0], interpolation == "STEP", cubic,
                                                &times[0], &values[0, 0])
            self.count += 1
            self.nodes_needed = max(self.nodes_needed, min(node, 1 << 30) + 1)
            self.duration = max(self.duration, times[times.shape[0] - 1])

    def __dealloc__(self):
        free(self.channels)

    def arguments(self):
        return {"channels": list(self.kept)}

    cdef void sample(self, double time, Pose* poses) noexcept nogil:
        """Writes only what it animates. Before its first key and after its last, a channel holds still."""
        cdef const Channel* channel
        cdef int i
        for i in range(self.count):
            channel = &self.channels[i]
            _sample(channel, time, <double*>&poses[channel.node] + channel.part)
            if channel.part == ROTATION:
                poses[channel.node].rotation = _as_rotation(poses[channel.node].rotation)


@cython.final
cdef class Skeleton:
    def __cinit__(self, const int32_t[::1] parents not None, const double[:, ::1] rest not None):
        cdef int i
        if not 0 < parents.shape[0] == rest.shape[0] < 1 << 24 or rest.shape[1] != 10:
            raise BadValueError("each node of a skeleton needs a parent and a pose")
        cdef double[:, ::1] poses = array_of(rest)
        self.parents, self.rest, self.count = array_of(parents), poses, parents.shape[0]
        for i in range(self.count):
            if not -1 <= self.parents[i] < i:
                raise BadValueError("a node must come after its parent")
            (<Pose*>&poses[i, 0]).rotation = _as_rotation((<Pose*>&poses[i, 0]).rotation)

    cdef int check(self, Clip clip) except -1:
        if clip is not None and clip.nodes_needed > self.count:
            raise BadValueError("the clip is for another skeleton")
        return 0

    cdef void sample(self, Clip clip, double time, Pose* poses) noexcept nogil:
        """With no clip, the pose at rest."""
        memcpy(poses, &self.rest[0, 0], self.count * sizeof(Pose))
        if clip is not None:
            clip.sample(time, poses)

    cdef void chain(self, Affine* matrices) noexcept nogil:
        """From each parent's space to the model's."""
        cdef int i
        for i in range(self.count):
            if self.parents[i] >= 0:
                matrices[i] = compose(&matrices[self.parents[i]], &matrices[i])

    def matrices(self, Clip clip=None, double time=0.0):
        self.check(clip)
        result = zeros("float64", self.count, 4, 3)
        cdef double[:, :, ::1] out = result
        cdef double[:, ::1] poses = zeros("float64", self.count, 10)
        cdef int i
        self.sample(clip, time, <Pose*>&poses[0, 0])
        for i in range(self.count):
            (<Affine*>&out[i, 0, 0])[0] = posed(<Pose*>&poses[i, 0])
        self.chain(<Affine*>&out[0, 0, 0])
        return result


def decompose(const double[:, ::1] columns not None):
    if columns.shape[0] != 4 or columns.shape[1] != 3:
        raise BadValueError("a transform has 4 columns of 3 numbers")
    cdef const Affine* m = <const Affine*>&columns[0, 0]
    cdef double side = -1.0 if determinant(m) < 0.0 else 1.0
    cdef V3 x = scaled(unit(m.x), side), y = unit(m.y), z = unit(m.z)
    if not largest(x):  # an axis that is scaled to nothing follows from the other two
        x = cross(y, z)
    elif not largest(y):
        y = cross(z, x)
    elif not largest(z):
        z = cross(x, y)
    cdef Pose pose = Pose(m.origin, _as_rotation(q_from_axes(x, y, z)), v3(side * norm(m.x), norm(m.y), norm(m.z)))
    return [(<double*>&pose)[k] for k in range(10)]
