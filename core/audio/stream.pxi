# A long sound is decoded into a ring, a little ahead of where it plays, by whichever thread mixes.

cdef enum:
    RING = 4096  # frames; what lies behind the position lets a pause go back by the length of its fade
    LOOKAHEAD = 1024  # frames, in which the end of a loop is seen coming
    CHUNK = 256  # frames decoded at once
    EDGE = SEAM_CONTEXT + 2

ctypedef struct Stream:
    Codec codec
    size_t columns
    uint64_t written  # frames, over all laps
    bint broken  # known from when its end is first decoded
    int16_t ring[2 * RING]
    int16_t ends[2 * 2 * EDGE]  # its first frames and its last, as a short loop with the same join

STREAM_BYTES = sizeof(Stream)


cdef void _decode_chunk(Stream* stream) noexcept nogil:
    cdef int16_t[CHUNK * MOST_CHANNELS] chunk
    cdef size_t frames = stream.codec.frames, channels = stream.codec.channels, columns = stream.columns
    cdef size_t i, column, frame = stream.written % frames, count = min(<size_t>CHUNK, frames - frame)
    cdef int16_t value
    decode(&stream.codec, chunk, count)
    for i in range(count):
        for column in range(columns):
            value = chunk[i * channels + column] if columns == channels else mono_of(&chunk[i * channels], channels)
            stream.ring[(stream.written & (RING - 1)) * columns + column] = value
            if frame < EDGE:
                stream.ends[frame * columns + column] = value
            elif frames - frame <= EDGE:
                stream.ends[(2 * EDGE - (frames - frame)) * columns + column] = value
        stream.written += 1
        frame += 1
    if frame == frames:
        stream.broken = not is_seamless(stream.ends, 2 * EDGE, columns)
        rewind(&stream.codec)


@cython.final
@cython.internal
cdef class _Streamed:
    """Keeps a stream and its decoder alive for a voice."""

    cdef Stream stream
    cdef Decoder decoder

    def __cinit__(self, Decoder decoder not None, bint mono):
        if decoder.codec.frames < 2 * EDGE:
            raise BadValueError("the sound is too short to stream")
        self.stream.codec, self.decoder = decoder.take()[0], decoder
        self.stream.columns = 2 if decoder.codec.channels == 2 and not mono else 1
        _decode_chunk(&self.stream)
