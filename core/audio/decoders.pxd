cimport cython
from libc.stdint cimport int16_t, uint64_t

cdef enum:
    MOST_CHANNELS = 8

ctypedef struct Codec:
    void* state
    void* read_function
    void* seek_function
    bint vorbis
    size_t channels
    uint64_t frames, skipped


cdef inline void rewind(const Codec* codec) noexcept nogil:
    if codec.vorbis:
        (<int (*)(void*) noexcept nogil>codec.seek_function)(codec.state)
    else:
        (<unsigned int (*)(void*, uint64_t) noexcept nogil>codec.seek_function)(codec.state, codec.skipped)


cdef inline void decode(const Codec* codec, int16_t* out, size_t frames) noexcept nogil:
    """What the file lacks is silence."""
    cdef size_t i, made
    if codec.vorbis:
        made = (<int (*)(void*, int, int16_t*, int) noexcept nogil>codec.read_function)(
            codec.state, codec.channels, out, frames * codec.channels)
    else:
        made = (<uint64_t (*)(void*, uint64_t, int16_t*) noexcept nogil>codec.read_function)(codec.state, frames, out)
    for i in range(made * codec.channels, frames * codec.channels):
        out[i] = 0


@cython.final
cdef class Decoder:
    cdef Codec codec
    cdef object owner
    cdef bint taken

    cdef const Codec* take(self) except NULL
