"""Plays clips on objects. A tick samples the nodes' poses; a frame skins what has moved and is in view."""
cimport cython
from libc.math cimport INFINITY, fabs, floor
from libc.string cimport memcmp

from pyengine.core.base.linear cimport (Affine, Box, Pose, V3, absolute, add, box_between, compose, lower, norm, posed,
                                        q_angles, scaled, sub, upper, v3)
from pyengine.core.render.draw_state cimport DrawableData
from pyengine.core.render.drawing cimport FACE_SCREEN, FACE_UPRIGHT, DrawStateData, Planes
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.box_index cimport ABSENT, Shelved
from pyengine.core.scene.nodes cimport MOVED, Node, Record
from pyengine.core.scene.skeletons cimport Clip, Skeleton, blend
from pyengine.core.scene.skinning cimport Deformer

from pyengine.core.base.arrays import array_of
from pyengine.errors import BadValueError

ctypedef struct Playhead:
    double time, speed
    bint loop, running


cdef bint _run(Playhead* head, Clip clip, double dt) noexcept:
    """Returns whether it has just ended."""
    if clip is None or not head.running:
        return False
    head.time += head.speed * dt
    if head.loop:
        head.time = head.time - clip.duration * floor(head.time / clip.duration) if clip.duration else 0.0
        return False
    if head.speed:  # many ticks add up to a hair less than they should
        head.running = head.time < clip.duration - 1e-6 if head.speed > 0.0 else head.time > 1e-6
    if not head.running:
        head.time = clip.duration if head.speed > 0.0 else 0.0
    return not head.running


@cython.final
cdef class Joint:
    """A node of a model in the scene: the clips move `socket`, and a script its child `handle`."""
    cdef int index
    cdef Node socket, handle


@cython.final
cdef class Animator:
    cdef Skeleton skeleton
    cdef Node owner
    cdef double dt, fade, faded  # the seconds that the fade takes, and has taken
    cdef Clip clip, old_clip  # with no old clip, `old` stays as it is
    cdef Playhead head, old_head
    cdef double[:, ::1] now, before, old  # poses
    cdef double[:, :, ::1] matrices
    cdef bint moving  # `before` is not `now`
    cdef dict joints
    cdef dict held  # the weights of shape keys that a script has set, by node
    cdef list deformers
    cdef public object on_end

    def __cinit__(self, Skeleton skeleton not None, Node owner not None, double dt):
        self.skeleton, self.owner, self.dt, self.joints, self.deformers = skeleton, owner, dt, {}, []
        self.held = {}
        self.now, self.before, self.old = [array_of(skeleton.rest) for _ in range(3)]
        self.matrices, self.head.speed = skeleton.matrices(), 1.0

    def add_deformer(self, Deformer deformer not None):
        if deformer.skin.nodes_needed > self.skeleton.count:
            raise BadValueError("the skin is for another skeleton")
        self.deformers.append(deformer)

    def add_joint(self, int index, Node socket not None, Node handle not None):
        if not 0 <= index < self.skeleton.count:
            raise BadValueError(f"the skeleton has no node {index}")
        cdef Joint joint = Joint()
        joint.index, joint.socket, joint.handle = index, socket, handle
        self.joints[index] = joint
        self._move_socket(joint, False)

    def hold_weight(self, int index, weight):
        if not 0 <= index < self.skeleton.count:
            raise BadValueError(f"the skeleton has no node {index}")
        if weight is None:
            self.held.pop(index, None)
        else:
            self.held[index] = <double>weight
        self._sample(False)
        self.before[index, 0] = self.now[index, 0]

    def weight(self, int index):
        if not 0 <= index < self.skeleton.count:
            raise BadValueError(f"the skeleton has no node {index}")
        return self.now[index, 0]

    def play(self, Clip clip, bint loop, double speed, double fade):
        self.skeleton.check(clip)
        # A fade that is cut short goes on from the pose that it had reached.
        self.old_clip, self.old_head = self.clip if self.faded >= self.fade else None, self.head
        self.old[:, :] = self.now
        self.clip, self.fade, self.faded = clip, fade, 0.0
        self.head = Playhead(clip.duration if clip is not None and speed < 0.0 else 0.0, speed, loop, clip is not None)
        self._sample(True)

    @property
    def time(self):
        return self.head.time

    @time.setter
    def time(self, double value):
        self.head.time, self.head.running = value, self.clip is not None
        self._sample(True)

    @property
    def speed(self):
        return self.head.speed

    @speed.setter
    def speed(self, double value):
        self.head.speed = value

    @property
    def loop(self):
        return self.head.loop

    @property
    def running(self):
        return self.head.running

    cdef bint advance(self) except -1:
        if not (self.moving or self.head.running or self.faded < self.fade):
            return False
        self.before[:, :] = self.now
        self.moving = self.head.running or self.faded < self.fade
        if self.faded < self.fade:
            self.faded += self.dt
            _run(&self.old_head, self.old_clip, self.dt)
        cdef bint ended = _run(&self.head, self.clip, self.dt)
        self._sample(False)
        return ended

    cdef int _sample(self, bint jump) except -1:
        cdef Pose* now = <Pose*>&self.now[0, 0]
        cdef Pose* old = <Pose*>&self.old[0, 0]
        cdef int i
        self.skeleton.sample(self.clip, self.head.time, now)
        if self.faded < self.fade:
            if self.old_clip is not None:
                self.skeleton.sample(self.old_clip, self.old_head.time, old)
            for i in range(self.skeleton.count):
                now[i] = blend(&old[i], &now[i], self.faded / self.fade)
        for i, weight in self.held.items():
            now[i].position.x = weight
        if jump:
            self.before[:, :] = self.now
        for joint in self.joints.values():
            self._move_socket(joint, jump)
        return 0

    cdef int _move_socket(self, Joint joint, bint jump) except -1:
        cdef const Pose* pose = <Pose*>&self.now[joint.index, 0]
        cdef Record* record
        if joint.socket.nodes is not None and memcmp(&joint.socket.record().pose, pose, sizeof(Pose)):
            record = joint.socket.changing()
            record.pose, record.angles = pose[0], q_angles(pose.rotation)
            if jump:
                record.extras.before = record.pose
        return 0

    cdef int pose(self, double between, double clips_between) except -1:
        cdef Affine* matrices = <Affine*>&self.matrices[0, 0, 0]
        cdef Affine offset
        cdef Pose pose
        cdef Record* record
        cdef Joint joint
        cdef Deformer deformer
        cdef bint moved = False
        cdef int i
        for i in range(self.skeleton.count):
            pose = (<Pose*>&self.now[i, 0])[0]
            if self.moving and clips_between < 1.0:
                pose = blend(<Pose*>&self.before[i, 0], &pose, clips_between)
            matrices[i] = posed(&pose)
        for joint in self.joints.values():
            if joint.handle.nodes is not None:
                record = joint.handle.record()
                pose = record.pose
                if record.movement == MOVED and between < 1.0:
                    pose = blend(&record.extras.before, &record.pose, between)
                pose.scale = scaled(pose.scale, record.visible)
                offset = posed(&pose)
                matrices[joint.index] = compose(&matrices[joint.index], &offset)
        self.skeleton.chain(matrices)
        for deformer in self.deformers:
            moved |= deformer.pose(matrices)
        record = self.owner.record()
        if moved and record.drawable:
            _refit(<DrawableData*>record.drawable)  # which is its own, as it holds a deformer's geometry
            self.owner.nodes.mark_dirty(self.owner.slot)
        return 0

    cdef bint may_be_seen(self, const Planes* planes) noexcept:
        """A little more generous than culling, so that nothing is drawn in an old pose."""
        cdef double ahead, size, centre, half
        cdef int side, k
        if self.owner.nodes.index.entries[self.owner.slot].where == ABSENT:
            return False
        cdef Shelved box = self.owner.nodes.index.box_of(self.owner.slot)
        for side in range(6):
            ahead, size = planes.abcd[side][3], fabs(planes.abcd[side][3])
            for k in range(3):
                centre = planes.abcd[side][k] * <double>box.centre[k]
                half = fabs(planes.abcd[side][k]) * box.half[k]
                ahead, size = ahead + centre + half, size + fabs(centre) + fabs(half)
            if ahead < -1e-5 * size:
                return False
        return True


cdef void _refit(DrawableData* drawable) noexcept nogil:
    cdef V3 low = v3(INFINITY, INFINITY, INFINITY), high = scaled(low, -1.0)
    cdef const DrawStateData* state
    cdef double radius
    cdef Box box
    for state in drawable.levels.states[:drawable.levels.count]:
        box = state.mesh.bounds
        if state.flags & (FACE_SCREEN | FACE_UPRIGHT):
            radius = norm(add(absolute(box.centre), box.half))
            box = Box(v3(0.0, 0.0, 0.0), v3(radius, radius, radius))
        low, high = lower(low, sub(box.centre, box.half)), upper(high, add(box.centre, box.half))
    drawable.bounds = box_between(low, high)


@cython.final
cdef class Animators:
    def __cinit__(self):
        self.members = {}

    def __len__(self):
        return len(self.members)

    @property
    def joints(self):
        cdef Animator animator
        return sum([animator.skeleton.count for animator in self.members])

    def add(self, Animator animator not None):
        self.members[animator] = None

    def remove(self, Animator animator):
        del self.members[animator]

    def advance(self):
        cdef Animator animator
        ended = []
        for animator in self.members:
            if animator.advance() and animator.on_end is not None:
                ended.append(animator)
        return ended

    def state(self):
        cdef Animator a
        return b"".join([bytes(a.now) + array_of([a.head.time, a.head.speed, a.head.loop, a.head.running, a.fade,
                                                  a.faded], "float64").tobytes() for a in self.members])

    cdef int pose(self, double between, double clips_between) except -1:
        """Before the scene's boxes are brought up to date."""
        cdef Animator animator
        self.skinned = self.morphed = 0
        for animator in self.members:
            if animator.deformers and animator.owner.nodes is not None:
                animator.pose(between, clips_between)
        return 0

    cdef int deform_seen(self, Pass scene) except -1:
        """After that, and before the scene is collected."""
        cdef Animator animator
        cdef Deformer deformer
        cdef Planes planes
        scene.planes(&scene.world_to_view, 0.0, INFINITY, &planes)
        for animator in self.members:
            if animator.owner.nodes is not None and animator.may_be_seen(&planes):
                for deformer in animator.deformers:
                    if deformer.stale:
                        deformer.deform()
                        self.skinned += deformer.geometry.data.vertices
                        self.morphed += deformer.geometry.data.vertices * <Py_ssize_t>deformer.shapes_in_use()
        return 0
