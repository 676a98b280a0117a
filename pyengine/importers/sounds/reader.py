"""Decodes WAV, Ogg Vorbis and MP3, through miniaudio's C interface: its Python one imports 6 MiB of networking."""

import os
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from _miniaudio import ffi, lib  # type: ignore[import-not-found]
from numpy.typing import NDArray

from pyengine.assets.sound import RATES
from pyengine.base import limits
from pyengine.base.files import check_limit, size_of, warn
from pyengine.base.storage import FilePath, read_bytes
from pyengine.core.audio.mixer import ends_meet
from pyengine.errors import AssetError
from pyengine.importers.sounds.mp3 import Stream, find_stream
from pyengine.importers.sounds.ogg import checked_samples

_MOST_CHANNELS = 8
_RUN_UP = 64  # frames at the lower rate, in which the resampler's filter settles
_LARGEST_STEP = 8  # times the rate; the resampler filters in 14 bits, which round a much lower cut-off to nothing
_LARGEST_TERM = 1 << 19  # of a ratio of rates; the resampler's 32-bit arithmetic overflows at twice this


def read_at_rate(path: FilePath, rate: int | None) -> tuple[NDArray[np.int16], int]:
    samples, own_rate = read_sound(path)
    if not RATES[0] <= own_rate <= RATES[1]:
        raise AssetError(path, f"has {own_rate:,} samples a second; it needs {RATES[0]:,} to {RATES[1]:,}")
    if rate is None or rate == own_rate:
        return samples, own_rate
    check_limit(path, f"samples at {rate:,} a second", samples.size * rate // own_rate, limits.SOUND_SAMPLES)
    while own_rate != rate:
        step = min(max(rate, own_rate // _LARGEST_STEP), own_rate * _LARGEST_STEP)
        samples, own_rate = resampled(samples, own_rate, step), step
    return samples, rate


def read_sound(path: FilePath) -> tuple[NDArray[np.int16], int]:
    """(frames, channels), and the frames a second. The kind is told by the content, not by the name."""
    if limits.SOUND_SAMPLES < 2 * (size := size_of(path)) <= 2 * limits.FILE_BYTES:  # before it is in memory
        length = _wav_samples(lib.ma_dr_wav_init_file, os.fsencode(path), size=size)
        check_limit(path, "samples", length, limits.SOUND_SAMPLES)
    data, cut_short = read_bytes(path), False
    if data.startswith(b"OggS"):
        kind, decode, length = "Ogg Vorbis", _decode_vorbis, checked_samples(path, data)
    elif data[:4] in (b"RIFF", b"RF64") and data[8:12] == b"WAVE":
        kind, decode = "WAV", _decode_wav
        length = _wav_samples(lib.ma_dr_wav_init_memory, data, len(data), size=len(data))
        cut_short = len(data) + 1 < int.from_bytes(data[4:8], "little") < 0x7FFF0000  # more means "unknown"
    elif (stream := find_stream(path, data)) is not None:
        kind, decode, length, cut_short = "MP3", partial(_decode_mp3, stream), stream.samples, stream.cut_short
        data = stream.frames
    else:
        raise AssetError(path, "is not a WAV or an Ogg Vorbis file, nor an MP3; export it as one of them")
    check_limit(path, "samples", length, limits.SOUND_SAMPLES)
    samples, rate = decode(data)
    if not (samples.size and rate and samples.shape[1] <= _MOST_CHANNELS):
        raise AssetError(path, f"is a damaged or empty {kind} file, or uses an unknown encoding")
    if cut_short:
        warn(path, f"is cut short; playing the {len(samples) / rate:.2f} s that it has")
    return samples, rate


def resampled(samples: NDArray[np.int16], rate: int, new_rate: int) -> NDArray[np.int16]:
    """What loops without a click still does: the filter runs on past both ends, and the ratio fits the whole frames."""
    (frames, channels), whole = samples.shape, lib.ma_format_s16
    length = max(round(frames * new_rate / rate), 1)
    ratio = Fraction(length, frames).limit_denominator(_LARGEST_TERM * min(frames, length) // length)
    spare = _RUN_UP * max(rate // new_rate, 1)
    samples = np.pad(samples, ((spare, spare), (0, 0)), "wrap" if ends_meet(samples) else "edge")
    first = round((spare + 1) * ratio)  # the resampler is a frame late
    out = np.zeros((first + length, channels), np.int16)
    lib.ma_convert_frames(
        ffi.from_buffer(out),
        len(out),
        whole,
        channels,
        ratio.numerator,
        ffi.from_buffer(samples),
        len(samples),
        whole,
        channels,
        ratio.denominator,
    )
    return out[first:]


def _wav_samples(open_wav: Callable[..., int], *source: object, size: int) -> int:
    """As many as the decoder will make room for."""
    wav = ffi.new("ma_dr_wav *")
    if not open_wav(wav, *source, ffi.NULL):
        return 0
    try:
        return min(int(wav.totalPCMFrameCount * wav.channels), 2 * size)  # ADPCM has two to a byte
    finally:
        lib.ma_dr_wav_uninit(wav)


def _decode_wav(data: bytes) -> tuple[NDArray[np.int16], int]:
    channels, rate, frames = ffi.new("unsigned int *"), ffi.new("unsigned int *"), ffi.new("ma_dr_wav_uint64 *")
    memory = lib.ma_dr_wav_open_memory_and_read_pcm_frames_s16(data, len(data), channels, rate, frames, ffi.NULL)
    return _taken(memory, frames[0], channels[0]), rate[0]


def _decode_vorbis(data: bytes) -> tuple[NDArray[np.int16], int]:
    channels, rate, memory = ffi.new("int *"), ffi.new("int *"), ffi.new("short **")
    frames = lib.stb_vorbis_decode_memory(data, len(data), channels, rate, memory)
    return _taken(memory[0], frames, channels[0]), rate[0]


def _decode_mp3(stream: Stream, data: bytes) -> tuple[NDArray[np.int16], int]:
    mp3, out = ffi.new("ma_dr_mp3 *"), np.zeros((0, 1), np.int16)
    if not (data and lib.ma_dr_mp3_init_memory(mp3, data, len(data), ffi.NULL)):
        return out, 0
    try:
        out = np.zeros((stream.music.stop, mp3.channels), np.int16)
        made = lib.ma_dr_mp3_read_pcm_frames_s16(mp3, len(out), ffi.from_buffer("short[]", out))
        return out[:made][stream.music], mp3.sampleRate
    finally:
        lib.ma_dr_mp3_uninit(mp3)


def _taken(memory: Any, frames: int, channels: int) -> NDArray[np.int16]:
    """What a decoder allocated, which is freed with the array."""
    if not memory or frames <= 0:
        lib.free(memory)
        return np.zeros((0, 1), np.int16)
    owned = ffi.gc(memory, lib.free)
    return np.frombuffer(ffi.buffer(owned, frames * channels * 2), np.int16).reshape(frames, channels)
