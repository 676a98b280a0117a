"""Mixes voices into stereo. The audio thread runs `_mix` alone, under a lock and without the GIL.

So sound neither waits for a script nor takes its time. Nothing that the thread changes can be read from a
`Voice`, so sound cannot change a game either.
"""
cimport cython
from cpython.pythread cimport (PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
                               PyThread_release_lock, PyThread_type_lock, WAIT_LOCK)
from libc.stdint cimport int16_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport abs
from libc.string cimport memmove, memset

from pyengine.core.audio.decoders cimport Codec, Decoder, MOST_CHANNELS, decode, rewind
from pyengine.core.audio.waves cimport SEAM_CONTEXT, is_seamless, mono_of

from pyengine.errors import BadValueError

include "stream.pxi"

cdef enum:
    VOICES = 24  # as many as the 3DS has
    OUTPUT_RATE = 44100
    RAMP_FRAMES = 256  # a gain moves by 1 in this many, since a jump would click
    SEAM_FRAMES = 96  # of output, on each side of the join in a loop whose ends do not meet
    LOWEST_NOTE = 50  # Hz; in a loop that comes round faster, a jump is the timbre, as in a sawtooth

cdef float SLEW = 1.0 / <float>RAMP_FRAMES

cdef enum Rank:  # a sound may take the voice of one that does not outrank it
    EFFECT, LOOP, MUSIC

ctypedef struct Channel:
    const int16_t* samples  # NULL when free
    Stream* stream  # if not NULL, `samples` is its ring
    uint64_t frames, laps
    uint64_t position, step  # in frames, with 32 bits of fraction
    float gain[2]
    float wanted[2]
    float fade, fade_step  # it ends when it has faded out
    float seam  # frames on each side of the join that are drawn together
    float join[2]  # the level that they are drawn to
    bint stereo, held, heard, broken
    Rank rank

ctypedef struct Desk:
    PyThread_type_lock lock
    Channel channels[VOICES]
    float tails[2 * RAMP_FRAMES]  # the fading ends of what was stopped, which need neither channel nor samples
    float volume
    bint paused

RATE = OUTPUT_RATE
cdef size_t desk_offset = 0  # of the user's pointer within a device


cdef inline void _set_join(Channel* channel, const int16_t* samples, size_t frames) noexcept nogil:
    cdef int side, column
    for side in range(2):
        column = side & channel.stereo
        channel.join[side] = <float>0.5 * (samples[column] + samples[((frames - 1) << channel.stereo) + column])


cdef inline size_t _in_ring(Channel* channel, size_t frame) noexcept nogil:
    """Where a frame of this lap is, once it has been decoded."""
    cdef uint64_t wanted = channel.laps * channel.frames + frame
    while channel.stream.written < wanted + LOOKAHEAD:
        _decode_chunk(channel.stream)
    if channel.stream.broken and not channel.broken and channel.rank != EFFECT:
        channel.broken = True
        _set_join(channel, channel.stream.ends, 2 * EDGE)
    return wanted & (RING - 1)


cdef inline float _to_seam(const Channel* channel) noexcept nogil:
    """In frames. The first time through, the start is as it was recorded."""
    cdef uint64_t left = (channel.frames << 32) - channel.position
    return <float>(min(channel.position, left) if channel.laps else left) * <float>(1.0 / 4294967296.0)


cdef void _add_channel(Channel* channel, float volume, float* out, size_t frames) noexcept nogil:
    cdef size_t i, here, ahead, last = channel.frames - 1
    cdef int side, column
    cdef float share, value, pull = 0.0
    channel.heard = True
    for i in range(frames):
        here = channel.position >> 32
        ahead = here + 1 if here < last else here if channel.rank == EFFECT else 0
        if channel.stream:
            ahead, here = _in_ring(channel, here + (ahead != here)), _in_ring(channel, here)
        share = <float>(<uint32_t>channel.position) * <float>(1.0 / 4294967296.0)
        if channel.broken:
            pull = max(1 - _to_seam(channel) / channel.seam, <float>0.0)
            pull = pull * pull * (3 - 2 * pull)
        for side in range(2):
            column = side & channel.stereo
            value = channel.samples[(here << channel.stereo) + column]
            value += (channel.samples[(ahead << channel.stereo) + column] - value) * share
            if pull > 0:
                value += pull * (channel.join[side] - value)
            channel.gain[side] += min(max(channel.wanted[side] * volume - channel.gain[side], -SLEW), SLEW)
            out[2 * i + side] += value * channel.gain[side] * channel.fade
        channel.position += channel.step
        if channel.position >> 32 > last:
            if channel.rank == EFFECT:  # its last sample dies away
                channel.position, channel.fade_step = <uint64_t>last << 32, -SLEW
            else:
                channel.position, channel.laps = channel.position % (channel.frames << 32), channel.laps + 1
        channel.fade = min(channel.fade + channel.fade_step, <float>1.0)
        if channel.fade <= 0:
            channel.samples = NULL
            return


cdef void _fade_out(Desk* desk, Channel* channel) noexcept nogil:
    """Mixes its fading end at once. If it plays on, it fades in from where it was."""
    cdef Channel tail = channel[0]
    if channel.samples and channel.heard and channel.fade > 0:
        tail.fade_step, channel.fade = -SLEW, 0.0
        _add_channel(&tail, desk.volume, desk.tails, RAMP_FRAMES)


cdef void _mix(Desk* desk, float* out, size_t frames) noexcept nogil:
    cdef size_t i, taken = 2 * min(frames, <size_t>RAMP_FRAMES), kept = 2 * RAMP_FRAMES - taken
    memset(out, 0, 2 * frames * sizeof(float))
    PyThread_acquire_lock(desk.lock, WAIT_LOCK)
    memmove(out, desk.tails, taken * sizeof(float))
    memmove(desk.tails, &desk.tails[0] + taken, kept * sizeof(float))
    memset(&desk.tails[0] + kept, 0, taken * sizeof(float))
    for i in range(VOICES):
        if desk.channels[i].samples and not (desk.paused or desk.channels[i].held):
            _add_channel(&desk.channels[i], desk.volume, out, frames)
    PyThread_release_lock(desk.lock)
    for i in range(2 * frames):
        out[i] = min(max(out[i] * <float>(1.0 / 32768.0), <float>-1.0), <float>1.0)


cdef void _serve_device(char* device, float* out, const void* _input, uint32_t frames) noexcept nogil:
    _mix((<Desk**>(device + desk_offset))[0], out, frames)


cdef void _serve_sdl(Desk* desk, float* out, int size) noexcept nogil:
    _mix(desk, out, size // (2 * sizeof(float)))


cdef double _within(str name, double value, double low, double high) except? -2.0:
    if not low <= value <= high:
        raise BadValueError(f"{name} must be from {low:g} to {high:g}, got {value}")
    return value


@cython.final
cdef class Mixer:
    cdef Desk desk
    cdef list voices  # the last to have each channel; it keeps the samples alive
    cdef uint64_t started

    def __cinit__(self):
        self.desk.lock, self.desk.volume, self.voices = PyThread_allocate_lock(), 1.0, [None] * VOICES
        if self.desk.lock == NULL:
            raise MemoryError()

    def __dealloc__(self):
        if self.desk.lock:
            PyThread_free_lock(self.desk.lock)

    cdef inline void lock(self) noexcept:
        PyThread_acquire_lock(self.desk.lock, WAIT_LOCK)

    cdef inline void unlock(self) noexcept:
        PyThread_release_lock(self.desk.lock)

    cdef int _choose_channel(self, Rank rank) noexcept:
        """A free one, or else the oldest of the lowest rank; -1 if all outrank it."""
        cdef int i, best = -1
        cdef uint64_t worth, least = (<uint64_t>rank + 1) << 60
        for i in range(VOICES):
            if self.desk.channels[i].samples == NULL:
                return i
            worth = <uint64_t>self.desk.channels[i].rank << 60 | (<Voice>self.voices[i]).serial
            if worth < least:
                best, least = i, worth
        return best

    cdef bint _has_music(self) noexcept:
        cdef int i
        for i in range(VOICES):
            if self.desk.channels[i].samples and self.desk.channels[i].rank == MUSIC and self.desk.channels[i].heard:
                return True
        return False

    cdef void _fade_out_waiting(self) noexcept:
        cdef int i
        for i in range(VOICES):
            if self.desk.paused or self.desk.channels[i].held:
                _fade_out(&self.desk, &self.desk.channels[i])

    def start(self, const int16_t[:, ::1] samples not None, double rate, double volume, double pitch, double pan,
              bint loop, bint music):
        if not (0 < samples.shape[0] < 1 << 30 and 0 < samples.shape[1] <= 2):
            raise BadValueError("samples need one or two columns, and at least one row")
        cdef Channel channel
        memset(&channel, 0, sizeof(Channel))
        channel.samples, channel.frames, channel.stereo = &samples[0, 0], samples.shape[0], samples.shape[1] == 2
        if (loop or music) and channel.frames > rate / LOWEST_NOTE:
            channel.broken = not is_seamless(channel.samples, channel.frames, samples.shape[1])
            _set_join(&channel, channel.samples, channel.frames)
        return self._start(channel, samples, rate, volume, pitch, pan, loop, music)

    def stream(self, Decoder decoder not None, bint mono, double rate, double volume, double pitch, double pan,
               bint loop, bint music):
        cdef _Streamed streamed = _Streamed(decoder, mono)
        cdef Channel channel
        memset(&channel, 0, sizeof(Channel))
        channel.stream, channel.samples = &streamed.stream, streamed.stream.ring
        channel.frames, channel.stereo = decoder.codec.frames, streamed.stream.columns == 2
        return self._start(channel, streamed, rate, volume, pitch, pan, loop, music)

    cdef Voice _start(self, Channel channel, samples, double rate, double volume, double pitch, double pan,
                      bint loop, bint music):
        cdef Voice voice = Voice.__new__(Voice)
        voice.samples, voice.rate, voice.serial = samples, _within("rate", rate, 1.0, 1e6), self.started
        voice.volume, voice.pitch, voice.pan = volume, pitch, pan
        self.started += 1
        channel.rank = MUSIC if music else LOOP if loop else EFFECT
        channel.fade, channel.fade_step = 1.0, SLEW
        voice.tune(&channel)
        channel.gain[:] = [channel.wanted[0] * self.desk.volume, channel.wanted[1] * self.desk.volume]
        self.lock()
        voice.slot = self._choose_channel(channel.rank)
        if voice.slot >= 0:
            if self.desk.channels[voice.slot].samples or music and self._has_music():
                if max(abs(channel.samples[0]), abs(channel.samples[channel.stereo])) > 32768 // RAMP_FRAMES:
                    channel.fade = 0.0  # it takes over from another, and does not start from silence
            _fade_out(&self.desk, &self.desk.channels[voice.slot])
            self.desk.channels[voice.slot] = channel
        self.unlock()
        if voice.slot >= 0:
            if self.voices[voice.slot] is not None:
                (<Voice>self.voices[voice.slot]).leave()
            voice.mixer, self.voices[voice.slot] = self, voice
        return voice

    def stop_all(self):
        for voice in self.voices:
            if voice is not None:
                voice.stop()

    def hold_effects(self, bint held):
        cdef int i
        self.lock()
        for i in range(VOICES):
            self.desk.channels[i].held = held and self.desk.channels[i].rank != MUSIC
        self._fade_out_waiting()
        self.unlock()

    def set_output(self, double volume, bint paused):
        _within("volume", volume, 0.0, 4.0)
        self.lock()
        self.desk.volume, self.desk.paused = volume, paused
        self._fade_out_waiting()
        self.unlock()

    def mix(self, float[:, ::1] out not None):
        if out.shape[0] == 0 or out.shape[1] != 2:
            raise BadValueError("the output needs two columns, and at least one row")
        with nogil:
            _mix(&self.desk, &out[0, 0], out.shape[0])

    def device_callback(self, size_t user_data_offset):
        global desk_offset
        desk_offset = user_data_offset
        return <uintptr_t>_serve_device, <uintptr_t>&self.desk

    def sdl_callback(self):
        return <uintptr_t>_serve_sdl, <uintptr_t>&self.desk


@cython.final
cdef class Voice:
    """A sound being played. Once it has ended, changing it does nothing."""

    cdef Mixer mixer  # None once it has lost its channel
    cdef object samples
    cdef int slot
    cdef uint64_t serial
    cdef double rate, _volume, _pitch, _pan
    cdef double loss, side  # for where it is

    cdef void tune(self, Channel* channel) noexcept:
        channel.step = <uint64_t>(self._pitch * self.rate / <double>OUTPUT_RATE * 4294967296.0 + 0.5)
        cdef double volume = self._volume * (1.0 - self.loss), pan = min(max(self._pan + self.side, -1.0), 1.0)
        channel.wanted[:] = [volume * min(1.0 - pan, 1.0), volume * min(1.0 + pan, 1.0)]
        cdef float seam = min(max(<double>SEAM_FRAMES * channel.step / 4294967296.0, 8.0), channel.frames / 2.0)
        if not channel.heard or _to_seam(channel) >= max(seam, channel.seam):
            channel.seam = seam

    cdef void retune(self) noexcept:
        if self.mixer is not None:
            self.mixer.lock()
            self.tune(&self.mixer.desk.channels[self.slot])
            self.mixer.unlock()

    cdef void leave(self) noexcept:
        self.mixer = self.samples = None

    def _place(self, double gain, double side):
        self.loss, self.side = 1.0 - _within("gain", gain, 0.0, 1.0), _within("side", side, -1.0, 1.0)
        self.retune()
        return self.mixer is not None

    def stop(self):
        cdef Mixer mixer = self.mixer
        if mixer is not None:
            mixer.lock()
            _fade_out(&mixer.desk, &mixer.desk.channels[self.slot])
            mixer.desk.channels[self.slot].samples = NULL
            mixer.unlock()
            mixer.voices[self.slot] = None
        self.leave()

    @property
    def volume(self):
        return self._volume

    @volume.setter
    def volume(self, double value):
        self._volume = _within("volume", value, 0.0, 4.0)
        self.retune()

    @property
    def pitch(self):
        return self._pitch

    @pitch.setter
    def pitch(self, double value):
        self._pitch = _within("pitch", value, 0.01, 16.0)
        self.retune()

    @property
    def pan(self):
        return self._pan

    @pan.setter
    def pan(self, double value):
        self._pan = _within("pan", value, -1.0, 1.0)
        self.retune()
