"""Decodes WAV and Ogg Vorbis, through miniaudio."""

import zlib

import miniaudio
import numpy as np
from numpy.typing import NDArray

from pyengine.assets.files import warn
from pyengine.errors import AssetError
from pyengine.storage import FilePath, read_bytes

_MOST_CHANNELS = 8
_PAGE_HEADER = 27
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def read_sound(path: FilePath) -> tuple[NDArray[np.int16], int]:
    """(frames, channels), and the frames a second. The kind is told by the content, not by the name."""
    data = read_bytes(path)
    if data.startswith(b"OggS"):
        _check_ogg(path, data)
        kind, decode = "Ogg Vorbis", miniaudio.vorbis_read
    elif data[:4] in (b"RIFF", b"RF64") and data[8:12] == b"WAVE":
        kind, decode = "WAV", miniaudio.wav_read_s16
    else:
        raise AssetError(path, "is not a WAV or an Ogg Vorbis file; export it as one of them")
    try:
        decoded = decode(data)
    except (miniaudio.MiniaudioError, ZeroDivisionError):
        raise AssetError(path, f"is a damaged or empty {kind} file, or uses an unknown encoding") from None
    if not (decoded.num_frames and decoded.nchannels <= _MOST_CHANNELS):
        raise AssetError(path, f"has {decoded.num_frames} frames of {decoded.nchannels} channels, and cannot be played")
    if kind == "WAV" and len(data) + 1 < int.from_bytes(data[4:8], "little") < 0x7FFF0000:  # more means "unknown"
        warn(path, f"is cut short; playing the {decoded.duration:.2f} s that it has")
    return np.frombuffer(decoded.samples, np.int16).reshape(-1, decoded.nchannels), decoded.sample_rate


def resampled(samples: NDArray[np.int16], rate: int, new_rate: int) -> NDArray[np.int16]:
    whole, channels = miniaudio.SampleFormat.SIGNED16, samples.shape[1]
    data = miniaudio.convert_frames(whole, channels, rate, samples.tobytes(), whole, channels, new_rate)
    return np.frombuffer(data, np.int16).reshape(-1, channels) if data else samples[:1]


def _check_ogg(path: FilePath, data: bytes) -> None:
    """The decoder trusts what it is given, so each page must match its checksum (RFC 3533)."""
    start = 0
    while data.startswith(b"OggS", start):  # tags may follow the last page
        body = start + _PAGE_HEADER + sum(data[start + _PAGE_HEADER - 1 : start + _PAGE_HEADER])
        end = body + sum(data[start + _PAGE_HEADER : body])
        page = data[start:end]
        if end > len(data):
            raise AssetError(path, "is cut short")
        if _checksum(page[:22] + bytes(4) + page[26:]) != page[22:26]:
            raise AssetError(path, f"is damaged near byte {start:,}")
        if start == 0 and not data.startswith(b"\x01vorbis", body):
            raise AssetError(path, "is an Ogg file that holds something else, such as Opus; export it as Ogg Vorbis")
        start = end
    if b"OggS" in data[start:]:
        raise AssetError(path, f"is damaged near byte {start:,}")


def _checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and without the inversions."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_MIRRORED)
