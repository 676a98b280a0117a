"""The sound library's decoders as C functions, so that the audio thread can call them without the GIL."""
cimport cython
from libc.stdint cimport int16_t, uint64_t, uintptr_t
from libc.string cimport memcpy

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


ctypedef struct Plain:
    const int16_t* samples
    uint64_t channels, frames, position


cdef uint64_t _read_plain(void* state, uint64_t frames, int16_t* out) noexcept nogil:
    cdef Plain* plain = <Plain*>state
    frames = min(frames, plain.frames - plain.position)
    memcpy(out, plain.samples + plain.position * plain.channels, 2 * frames * plain.channels)
    plain.position += frames
    return frames


cdef unsigned int _seek_plain(void* state, uint64_t frame) noexcept nogil:
    (<Plain*>state).position = frame
    return True


def plain_decoder(const int16_t[:, ::1] samples not None):
    cdef bytearray state = bytearray(sizeof(Plain))
    cdef Plain* plain = <Plain*><char*>state
    plain[0] = Plain(&samples[0, 0], samples.shape[1], samples.shape[0], 0)
    return Decoder(<uintptr_t>plain, <uintptr_t>_read_plain, <uintptr_t>_seek_plain, False, plain.channels,
                   plain.frames, 0, (state, samples))
