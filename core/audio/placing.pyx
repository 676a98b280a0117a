"""Sets the volume and the side of sounds that come from a place."""
cimport cython

from pyengine.core.base.linear cimport Affine, V3, dot, norm, sub, unit
from pyengine.core.base.vectors cimport vec3_of
from pyengine.core.scene.nodes cimport Node

cdef double NEAR = 0.1  # of its reach: within this it is at full volume
cdef double WIDTH = 0.8  # a sound at one side is still heard a little on the other
cdef double LATE = 0.25  # seconds by which a device may lag behind the game


@cython.final
cdef class _Source:
    cdef object voice
    cdef Node node
    cdef V3 place
    cdef double reach, left  # the seconds of it that have not been played

    cdef bint tune(self, const Affine* ears) except -1:
        """It falls off as 1 over the distance, and is eased to nothing at its reach. Returns whether it plays on."""
        if self.node is not None and self.node.nodes is not None:
            self.place = self.node.world().origin
        elif self.node is not None and self.left > 1e300:
            self.voice.stop()
        cdef V3 way = sub(self.place, ears.origin)
        cdef double far = norm(way) / self.reach, side = WIDTH * dot(unit(way), unit(ears.x)) * min(far / NEAR, 1.0)
        if not (far < 1.0 and -1.0 <= side <= 1.0):
            return self.voice._place(0.0, 0.0)
        return self.voice._place(NEAR / max(far, NEAR) * (1.0 - far * far), side)


@cython.final
cdef class Sources:
    cdef list sources
    cdef double dt
    cdef public object hearing

    def __cinit__(self, double dt):
        self.sources, self.dt = [], dt

    def __len__(self):
        return len(self.sources)

    cdef Affine ears(self) except *:
        cdef Node listener = <Node?>self.hearing.listener
        if listener is None or listener.nodes is None:
            listener = <Node?>self.hearing.camera
        return listener.world()[0]

    def add(self, voice, at, double reach, double seconds):
        cdef _Source source = _Source()
        source.voice, source.reach, source.left = voice, reach, seconds + LATE
        if isinstance(at, Node):
            source.node = at
        else:
            source.place = vec3_of(at, "at")
        cdef Affine ears = self.ears()
        source.tune(&ears)
        self.sources.append(source)

    def advance(self):
        cdef Affine ears = self.ears()
        cdef _Source source
        cdef list playing = []
        for source in self.sources:
            source.left -= self.dt * <double>source.voice.pitch
            if source.tune(&ears) and source.left > 0.0:
                playing.append(source)
        self.sources = playing
        return () if playing else (None,)
