"""Spawns more of an object that a line of a script has spawned before, and runs no Python to do it."""
cimport cython
from cpython.object cimport PyObject, PyObject_SetAttr, PyTypeObject
from cpython.pythread cimport PyThread_get_thread_ident

from pyengine.core.base.linear cimport Q, V3, q_from_angles, v3
from pyengine.core.base.vectors cimport finite, read_scale, vec3_of
from pyengine.core.render.draw_state cimport Drawable
from pyengine.core.scene.nodes cimport Node, Nodes, Record

cdef extern from "Python.h":
    ctypedef struct PyFrameObject
    ctypedef object (*newfunc)(PyTypeObject* kind, object arguments, PyObject* keywords)
    enum: Py_tp_new
    PyFrameObject* PyEval_GetFrame()
    void* PyType_GetSlot(PyTypeObject* kind, int slot)

cdef Q UNTURNED = q_from_angles(v3(0.0, 0.0, 0.0))


@cython.final
cdef class Stamp:
    cdef readonly object entry
    cdef public Py_ssize_t users
    cdef object visual, material, name, title
    cdef Drawable drawable

    def __cinit__(self, visual, material, name, title, entry, Drawable drawable):
        self.visual, self.material, self.name, self.title = visual, material, name, title
        self.entry, self.drawable = entry, drawable


@cython.final
@cython.binding(False)
@cython.always_allow_keywords(False)
cdef class Stamper:
    cdef Nodes nodes
    cdef object kind, find
    cdef newfunc new
    cdef long thread
    cdef public Stamp last
    cdef object code, offset  # of the line that used it
    cdef public Py_ssize_t count, room

    def __cinit__(self, Nodes nodes not None, type kind not None, find):
        if not issubclass(kind, Node):
            raise TypeError("only a node can be stamped")
        self.nodes, self.kind, self.find = nodes, kind, find
        self.new = <newfunc>PyType_GetSlot(<PyTypeObject*>kind, Py_tp_new)
        self.thread = PyThread_get_thread_ident()

    cdef Stamp _stamp_for(self, visual, material, name):
        caller = (<object><PyObject*>PyEval_GetFrame()).f_back
        if caller is None:
            return None
        cdef Stamp stamp = self.last
        code, offset = caller.f_code, caller.f_lasti
        if not (stamp is not None and stamp.visual is visual and stamp.material is material and stamp.name is name
                and code is self.code and offset == self.offset):
            stamp = self.find(visual, material, name, code, offset)
            self.last, self.code, self.offset = stamp, code, offset
        return stamp

    def spawn(self, visual, material, name, position, double yaw, double pitch, double roll, scale, parent, /):
        cdef V3 size, place = vec3_of(position, "position")
        cdef V3 angles = v3(finite(pitch, "pitch"), finite(yaw, "yaw"), finite(roll, "roll"))
        read_scale(scale, &size)
        if PyThread_get_thread_ident() != self.thread or self.count >= self.room or not (
                parent is None or isinstance(parent, Node) and (<Node>parent).nodes is self.nodes):
            return None
        cdef Stamp stamp = self._stamp_for(visual, material, name)
        if stamp is None:
            return None
        stamp.users += 1  # first, since allocating can run a finaliser that destroys its last user
        cdef Node node = self.new(<PyTypeObject*>self.kind, (), NULL)
        PyObject_SetAttr(node, "_entry", stamp.entry)
        PyObject_SetAttr(node, "name", stamp.title)
        cdef Record* record = self.nodes.admit(node)
        self.nodes.show(node, stamp.drawable)
        if not (pitch or roll):
            angles.x = angles.z = 0.0
        record.pose.position, record.pose.scale, record.angles = place, size, angles
        record.pose.rotation = UNTURNED if is_zero(&angles) else q_from_angles(angles)
        if parent is not None and (<Node>parent).nodes is self.nodes:
            self.nodes.link(node.slot, (<Node>parent).slot)
        self.count += 1
        return node


cdef inline bint is_zero(const V3* angles) noexcept:
    """By its bits, since the state's hash tells -0 from 0."""
    cdef const unsigned long long* bits = <const unsigned long long*>angles
    return not (bits[0] | bits[1] | bits[2])
