"""Reads the blocks of `assets.pack` where they lie. docs/formats.md describes the file."""

import json
import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyengine.core.base.arrays import Array, over
from pyengine.errors import AssetError

FORMAT = 2
ALIGNMENT = 64  # of every block, and the size of the first line
FIRST_LINE = b"pyengine pack %d %016x %012x %08x"  # the format, and the place of the index

Place = list[int]  # a block's offset, size and CRC-32

_MARK = re.compile(rb"pyengine pack ([1-9]\d{0,8}) ")
_PLACE = re.compile(rb"([0-9a-f]{16}) ([0-9a-f]{12}) ([0-9a-f]{8}) *\n")
_CHECKED_AT_ONCE = 1 << 18
_REMEDY = "install the game again"


class PackFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked: set[tuple[int, ...]] = set()
        self._digests: dict[tuple[int, int], str] = {}  # by an array's address and size
        try:
            with path.open("rb") as file:
                place = self._index_place(file.read(ALIGNMENT))
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise AssetError(path, f"cannot be read: {error.strerror}; {_REMEDY}") from None
        with self.reading("its index"):
            if (size := place[0] + place[1]) != len(self._map):
                raise self.damage(f"it has {len(self._map):,} bytes, and should have {size:,}")
            self.index: dict[str, Any] = json.loads(bytes(self.block(place)))

    def _index_place(self, line: bytes) -> Place:
        if not (mark := _MARK.match(line)):
            raise AssetError(self.path, f"is not a pack of assets, or is damaged; {_REMEDY}")
        if (version := int(mark[1])) > FORMAT:
            raise AssetError(self.path, f"has format {version}; this pyengine reads up to {FORMAT}, so upgrade it")
        if version < FORMAT or not (place := _PLACE.fullmatch(line, mark.end())):
            raise self.damage("its first line is wrong")
        return [int(number, 16) for number in place.groups()]

    def damage(self, cause: str) -> AssetError:
        return AssetError(self.path, f"is damaged: {cause}; {_REMEDY}")

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Around all use of the file's content."""
        try:
            yield
        except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError) as error:
            raise self.damage(f"{what} cannot be read ({error!s:.200})") from None
        finally:
            self.release_pages()

    def block(self, place: Place) -> memoryview:
        offset, size, checksum = place
        if not ALIGNMENT <= offset <= offset + size <= min(len(self._map), self._map.size()):  # it may have been cut
            raise ValueError("it lies beyond the end of the file")
        block = memoryview(self._map)[offset : offset + size]
        if tuple(place) not in self._checked:
            if self._checksum(block) != checksum:
                raise ValueError("its checksum is wrong")
            self._checked.add(tuple(place))
        return block

    def _checksum(self, block: memoryview) -> int:
        checksum = 0
        for start in range(0, len(block), _CHECKED_AT_ONCE):
            if start:
                self.release_pages()
            checksum = zlib.crc32(block[start : start + _CHECKED_AT_ONCE], checksum)
        return checksum

    def array(self, type: Any, shape: list[int], place: Place, digest: str) -> Array:
        array = over(self.block(place), type, *shape)
        if array.nbytes and not place[0] % ALIGNMENT:
            self._digests[array.address, array.nbytes] = digest
        return array

    def known_digest(self, array: object) -> str | None:
        if isinstance(array, Array) and memoryview(array).c_contiguous:
            return self._digests.get((array.address, array.nbytes))
        return None

    def release_pages(self) -> None:
        """They stay in the system's cache for as long as it has room."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
