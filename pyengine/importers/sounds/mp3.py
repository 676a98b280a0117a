"""Finds the frames of an MP3 file (MPEG-1, 2 and 2.5, layer III) among its tags, and what its encoder added."""

import re
from functools import lru_cache
from typing import NamedTuple

from pyengine.assets.sound_file import SoundFile
from pyengine.base import limits
from pyengine.base.files import check_limit
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import over
from pyengine.errors import AssetError

_RATES = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}  # by the version's bits
_KILOBITS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_LOW_RATE_KILOBITS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_SYNC = re.compile(rb"\xff(?=[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xeb])")
_TAG = re.compile(rb"ID3[\x02-\x04].(.)([\x00-\x7f]{4})|TAG.{125}", re.DOTALL)
_RUN = 4  # frames in a row that no picture or text imitates
_SEARCHED = 1 << 16  # bytes of padding or damage
_MOST_TAGS = 64  # in a row
_DECODER_DELAY = 529  # samples


class _Header(NamedTuple):
    size: int  # of the frame, in bytes
    rate: int
    channels: int
    length: int  # in samples of each channel
    body: int  # bytes to the end of the side information


def read_mp3(path: FilePath, data: bytes) -> tuple[SoundFile, bool] | None:
    """Its frames alone, and whether it is cut short. None if this is no MP3 file."""
    at = _past_tags(data, 0)
    start = at if _header(data[at : at + 4]) else _next_run(data, at)
    if start is None or (first := _header(data[start : start + 4])) is None:
        return None
    info = _info(data[start : start + first.size], first)
    at, frames = start + first.size * (info is not None), []
    while (header := _header(data[at : at + 4])) and at + header.size <= len(data):
        if (header.rate, header.channels) != (first.rate, first.channels):
            raise AssetError(path, f"is damaged, or changes its rate or channels, near byte {at:,}")
        frames.append(memoryview(data)[at : at + header.size])
        if (samples := len(frames) * first.length * first.channels) > limits.SOUND_SAMPLES:
            check_limit(path, "samples", samples * len(data) // at, limits.SOUND_SAMPLES)
        at = _past_tags(data, at + header.size)
    if _next_run(data, at + 1) is not None:
        raise AssetError(path, f"is damaged near byte {at:,}")
    promised, delay, padding = info or (0, 0, 0)
    skipped = delay + _DECODER_DELAY if delay else 0
    end = len(frames) * first.length
    if len(frames) >= promised:
        end -= max(padding - _DECODER_DELAY, 0)
    cut_short = header is not None or len(frames) < promised
    bare = over(joined := b"".join(frames), "uint8", len(joined))
    return SoundFile("MP3", bare, first.rate, first.channels, max(end - skipped, 0), skipped), cut_short


@lru_cache(256)
def _header(four: bytes) -> _Header | None:
    if len(four) < 4 or not _SYNC.match(four) or four[2] >> 2 & 3 == 3:
        return None
    version, channels = four[1] >> 3 & 3, 1 if four[3] >> 6 == 3 else 2
    kilobits, length, sides = (_KILOBITS, 1152, (17, 32)) if version == 3 else (_LOW_RATE_KILOBITS, 576, (9, 17))
    rate = _RATES[version][four[2] >> 2 & 3]
    size = length * 125 * kilobits[(four[2] >> 4) - 1] // rate + (four[2] >> 1 & 1)
    return _Header(size, rate, channels, length, 4 + sides[channels - 1])


def _past_tags(data: bytes, at: int) -> int:
    """ID3, of either version. Files that were joined have them in the middle."""
    for _ in range(_MOST_TAGS):
        if not (tag := _TAG.match(data, at)):
            break
        at = tag.end()
        if tag[2]:
            at += sum(byte << 7 * place for place, byte in enumerate(tag[2][::-1])) + 10 * (tag[1][0] >> 4 & 1)
    return at


def _next_run(data: bytes, start: int) -> int | None:
    for sync in _SYNC.finditer(data, start, start + _SEARCHED):
        at = sync.start()
        for _ in range(_RUN):
            if not (header := _header(data[at : at + 4])):
                break
            if (at := at + header.size) == len(data):
                return sync.start()
        else:
            return sync.start()
    return None


def _info(frame: bytes, header: _Header) -> tuple[int, int, int] | None:
    """If the first frame is the encoder's note: how many follow it, and the samples added at each end."""
    if frame[36:40] == b"VBRI":
        return 0, 0, 0
    if not (mark := re.search(rb"(?:Xing|Info)\0\0\0(.)", frame[header.body : header.body + 10], re.DOTALL)):
        return None
    at, flags = header.body + mark.end(), mark[1][0]
    promised = int.from_bytes(frame[at : at + 4], "big") if flags & 1 else 0
    at += sum(size for bit, size in enumerate((4, 4, 100, 4)) if flags >> bit & 1)
    added = int.from_bytes(frame[at + 21 : at + 24], "big") if frame[at : at + 1].isalpha() else 0  # LAME's extension
    return promised, added >> 12, added & 0xFFF
