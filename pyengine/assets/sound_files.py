"""Decodes WAV and Ogg Vorbis, through miniaudio's C interface: its Python one imports 6 MiB of networking."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from _miniaudio import ffi, lib  # type: ignore[import-not-found]
from numpy.typing import NDArray

from pyengine import limits
from pyengine.assets.files import check_limit, size_of, warn
from pyengine.assets.ogg import checked_samples
from pyengine.errors import AssetError
from pyengine.storage import FilePath, read_bytes

_MOST_CHANNELS = 8


def read_sound(path: FilePath) -> tuple[NDArray[np.int16], int]:
    """(frames, channels), and the frames a second. The kind is told by the content, not by the name."""
    if limits.SOUND_SAMPLES < 2 * (size := size_of(path)) <= 2 * limits.FILE_BYTES:  # before it is in memory
        length = _wav_samples(lib.ma_dr_wav_init_file, os.fsencode(path), size=size)
        check_limit(path, "samples", length, limits.SOUND_SAMPLES)
    data = read_bytes(path)
    if data.startswith(b"OggS"):
        kind, decode, length = "Ogg Vorbis", _decode_vorbis, checked_samples(path, data)
    elif data[:4] in (b"RIFF", b"RF64") and data[8:12] == b"WAVE":
        kind, decode = "WAV", _decode_wav
        length = _wav_samples(lib.ma_dr_wav_init_memory, data, len(data), size=len(data))
    else:
        raise AssetError(path, "is not a WAV or an Ogg Vorbis file; export it as one of them")
    check_limit(path, "samples", length, limits.SOUND_SAMPLES)
    samples, rate = decode(data)
    if not (samples.size and rate and samples.shape[1] <= _MOST_CHANNELS):
        raise AssetError(path, f"is a damaged or empty {kind} file, or uses an unknown encoding")
    if kind == "WAV" and len(data) + 1 < int.from_bytes(data[4:8], "little") < 0x7FFF0000:  # more means "unknown"
        warn(path, f"is cut short; playing the {len(samples) / rate:.2f} s that it has")
    return samples, rate


def resampled(samples: NDArray[np.int16], rate: int, new_rate: int) -> NDArray[np.int16]:
    (frames, channels), whole = samples.shape, lib.ma_format_s16
    out = np.zeros((frames * new_rate // rate + 1, channels), np.int16)
    made = lib.ma_convert_frames(
        ffi.from_buffer(out),
        len(out),
        whole,
        channels,
        new_rate,
        ffi.from_buffer(samples),
        frames,
        whole,
        channels,
        rate,
    )
    return out[: max(made, 1)]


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


def _taken(memory: Any, frames: int, channels: int) -> NDArray[np.int16]:
    """What a decoder allocated, which is freed with the array."""
    if not memory or frames <= 0:
        lib.free(memory)
        return np.zeros((0, 1), np.int16)
    owned = ffi.gc(memory, lib.free)
    return np.frombuffer(ffi.buffer(owned, frames * channels * 2), np.int16).reshape(frames, channels)
