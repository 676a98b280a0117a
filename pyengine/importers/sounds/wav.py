"""Reads the header of a WAV file, in a RIFF or an RF64 container."""

import struct
from typing import NamedTuple

from pyengine.assets.sound_file import PLAIN, SoundFile
from pyengine.core.base.arrays import over

_PCM, _MICROSOFT_ADPCM, _FLOAT, _A_LAW, _MU_LAW, _IMA_ADPCM, _EXTENSIBLE = 1, 2, 3, 6, 7, 0x11, 0xFFFE
_MOST_CHUNKS = 1000  # before the samples


class Header(NamedTuple):
    plain: bool = False  # 16-bit integers
    channels: int = 0
    rate: int = 0
    frames: int = 0  # none if the file is damaged, or its encoding unknown
    start: int = 0


def is_wav(data: bytes) -> bool:
    return data[:4] in (b"RIFF", b"RF64") and data[8:12] == b"WAVE"


def read_wav(data: bytes) -> tuple[SoundFile, bool]:
    """And whether it is cut short."""
    plain, channels, rate, frames, start = read_header(data, len(data))
    cut_short = len(data) + 1 < int.from_bytes(data[4:8], "little") < 0x7FFF0000  # more means "unknown"
    if not plain:
        return SoundFile("WAV", over(data, "uint8", len(data)), rate, channels, frames), cut_short
    samples = over(memoryview(data)[start : start + 2 * frames * channels], "int16", frames, channels)
    return SoundFile(PLAIN, samples, rate, channels, frames), cut_short


def read_header(data: bytes, file_size: int) -> Header:
    """`data` need only reach the first sample."""
    at, chunks = 12, dict[bytes, bytes]()
    for _ in range(_MOST_CHUNKS):
        name, size, at = data[at : at + 4], int.from_bytes(data[at + 4 : at + 8], "little"), at + 8
        if name == b"data" or at > len(data):
            break
        chunks[name], at = data[at : at + min(size, 40)], at + size + size % 2
    if name != b"data" or len(form := chunks.get(b"fmt ", b"")) < 16:
        return Header()
    tag, channels, rate, _, block, bits = struct.unpack_from("<HHIIHH", form)
    if not (channels and block and bits):
        return Header()
    tag = int.from_bytes(form[24:26], "little") if tag == _EXTENSIBLE else tag
    size = int.from_bytes(chunks[b"ds64"][8:16], "little") if b"ds64" in chunks else size
    size, frames = min(size, file_size - at), 0
    if tag in (_PCM, _FLOAT, _A_LAW, _MU_LAW):
        frames = size // (block if bits % 8 else channels * bits // 8)
    elif tag in (_MICROSOFT_ADPCM, _IMA_ADPCM) and channels <= 2:  # two to a byte, but for the start of each block
        frames = 2 * size // channels - -(-size // block) * (7 if tag == _IMA_ADPCM else 12)
        if tag == _MICROSOFT_ADPCM and (promised := int.from_bytes(chunks.get(b"fact", b"")[:4], "little")):
            frames = min(frames, promised)
    return Header(tag == _PCM and bits == 16, channels, rate, max(frames, 0), at)
