"""Checks an Ogg Vorbis file (RFC 3533 and the Vorbis I specification) before a decoder that trusts it."""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pyengine.assets.sound_file import SoundFile
from pyengine.base import limits
from pyengine.base.files import check_limit
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import over
from pyengine.errors import AssetError

_PAGE_HEADER = 27
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_LARGEST_CODEBOOKS = 1 << 22  # numbers in all; libvorbis writes under an eighth of this


class _Page(NamedTuple):
    position: int  # in frames, at its end
    is_last: bool  # of its stream; the decoder plays none that was joined on
    lengths: bytes  # of its segments; one under 255 ends a packet
    body: memoryview


def read_ogg(path: FilePath, data: bytes) -> SoundFile:
    identity, comments, setup = [*islice(_packets(_pages(path, data)), 3), b"", b"", b""][:3]
    if not identity.startswith(b"\x01vorbis") or len(identity) < 30:
        raise AssetError(path, "is an Ogg file of another kind, such as Opus; export it as Ogg Vorbis")
    channels, rate, longest = identity[11], int.from_bytes(identity[12:16], "little"), (1 << (identity[28] >> 4)) // 2
    frames = position = packets = waiting = 0
    finished = False
    for page in _pages(path, data):
        ended = len(page.lengths) - page.lengths.count(255)
        packets, waiting = packets + ended, waiting + ended
        if page.position >= 0 and not finished:  # a file that was cut from a longer one starts at any position
            frames += min(max(page.position - position, 0), waiting * longest)
            position, waiting, finished = page.position, 0, page.is_last
    if not (_comments_fit(comments) and _codebooks_fit(setup)):
        raise AssetError(path, "is cut short, or has a damaged Vorbis header")
    check_limit(path, "samples", channels * packets * longest // 2, limits.SOUND_SAMPLES)  # whatever its pages claim
    return SoundFile("Ogg Vorbis", over(data, "uint8", len(data)), rate, channels, frames)


def _pages(path: FilePath, data: bytes) -> Iterator[_Page]:
    start = 0
    while data.startswith(b"OggS", start):  # tags may follow the last page
        body = start + _PAGE_HEADER + sum(data[start + _PAGE_HEADER - 1 : start + _PAGE_HEADER])
        lengths = data[start + _PAGE_HEADER : body]
        if (end := body + sum(lengths)) > len(data):
            raise AssetError(path, "is cut short")
        page = data[start:end]
        if checksum(page[:22] + bytes(4) + page[26:]) != page[22:26]:
            raise AssetError(path, f"is damaged near byte {start:,}")
        yield _Page(
            int.from_bytes(page[6:14], "little", signed=True), bool(page[5] & 4), lengths, memoryview(data)[body:end]
        )
        start = end
    if data.find(b"OggS", start) >= 0:
        raise AssetError(path, f"is damaged near byte {start:,}")


def _packets(pages: Iterator[_Page]) -> Iterator[bytes]:
    packet = bytearray()
    for page in pages:
        at = 0
        for length in page.lengths:
            packet += page.body[at : (at := at + length)]
            if length < 255:
                yield bytes(packet)
                packet.clear()


def checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and without the inversions."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_MIRRORED)


class _Bits:
    """The numbers in a header, after its name. Past the end, IndexError."""

    def __init__(self, packet: bytes) -> None:
        self._packet, self._at = packet, 7 * 8

    def skip(self, count: int) -> None:
        self._at += count
        if self._at > 8 * len(self._packet):
            raise IndexError

    def take(self, count: int) -> int:
        first, shift = divmod(self._at, 8)
        self.skip(count)
        return int.from_bytes(self._packet[first : first + 5], "little") >> shift & (1 << count) - 1


def _comments_fit(packet: bytes) -> bool:
    bits = _Bits(packet)
    try:
        bits.skip(8 * bits.take(32))
        for _ in range(bits.take(32)):
            bits.skip(8 * bits.take(32))
    except IndexError:
        return False
    return True


def _codebooks_fit(packet: bytes) -> bool:
    """The decoder makes a table of each book's entries times its dimensions."""
    bits, numbers = _Bits(packet), 0
    try:
        for _ in range(bits.take(8) + 1):
            mark, dimensions, entries = bits.take(24), bits.take(16), bits.take(24)
            numbers += entries * dimensions
            if mark != 0x564342 or not entries * dimensions or numbers > _LARGEST_CODEBOOKS:
                return False
            _skip_lengths(bits, entries)
            if lookup := bits.take(4):
                bits.skip(64)
                width, side = bits.take(4) + 1, int(entries ** (1 / dimensions) + 1e-9)
                bits.skip(1 + width * (side if lookup == 1 else entries * dimensions))
    except IndexError:
        return False
    return True


def _skip_lengths(bits: _Bits, entries: int) -> None:
    if bits.take(1):  # in order, as runs
        bits.skip(5)
        while entries > 0:
            entries -= bits.take(entries.bit_length())
    elif bits.take(1):  # only some are used
        for _ in range(entries):
            bits.skip(5 * bits.take(1))
    else:
        bits.skip(5 * entries)
