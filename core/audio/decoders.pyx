"""The sound library's decoders as C functions, so that the audio thread can call them without the GIL."""
cimport cython
from libc.stdint cimport int16_t, uint64_t, uintptr_t

from pyengine.errors import BadValueError, StateError


@cython.final
cdef class Decoder:
    def __cinit__(self, uintptr_t state, uintptr_t read, uintptr_t seek, bint vorbis, size_t channels,
                  uint64_t frames, uint64_t skipped, owner):
        if not (state and read and seek and 0 < channels <= MOST_CHANNELS and 0 < frames * channels < 1 << 30):
            raise BadValueError("a decoder needs its functions, some frames, and at most eight channels")
        self.codec = Codec(<void*>state, <void*>read, <void*>seek, vorbis, channels, frames, skipped)
        self.owner = owner

    cdef const Codec* take(self) except NULL:
        """At the sound's start. It has one reader, since it keeps a position."""
        if self.taken:
            raise StateError("the decoder is in use")
        self.taken = True
        if self.codec.skipped:
            rewind(&self.codec)
        return &self.codec

    def fill(self, int16_t[:, ::1] out not None):
        if <uint64_t>out.shape[0] != self.codec.frames or <size_t>out.shape[1] != self.codec.channels:
            raise BadValueError("the output needs a row for each frame, and a column for each channel")
        cdef const Codec* codec = self.take()
        with nogil:
            decode(codec, &out[0, 0], out.shape[0])
