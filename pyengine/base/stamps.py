"""Tells a command's own, unedited output from any other file, so that only the first is ever replaced.

An output carries a stamp, where its format has room for a remark: a checksum of its kind and of all the rest of it.
"""

import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pyengine.base.storage import FilePath, check_writable, read_bytes, write_atomically
from pyengine.errors import AssetError

PNG_SIGNATURE, ZIP_SIGNATURE = b"\x89PNG\r\n\x1a\n", b"PK\3\4"
STAMP_LENGTH = len("pyengine-stamp-") + 8

_STAMP = re.compile(rb"pyengine-stamp-[0-9a-f]{8}")
_LARGEST = 1 << 32  # bytes; a track's picture may be larger than any file that a game loads


class Output(NamedTuple):
    """A kind of file that a command writes."""

    name: str  # as "a screenshot". It is part of the checksum, so it must never change
    start: bytes  # how each begins, which saves reading a large file of another kind
    remark: Callable[[bytes], bytes]  # the stamp, as the format holds it
    place: Callable[[bytes], int] = len  # where the remark goes
    holds_no_work: Callable[[bytes], bool] = lambda data: False  # for one with no stamp, as from pyengine 0.1

    def stamped(self, data: bytes) -> bytes:
        checksum = zlib.crc32(self._plain(data), zlib.crc32(self.name.encode(errors="replace")))
        at = self.place(data)
        return data[:at] + self.remark(b"pyengine-stamp-%08x" % checksum) + data[at:]

    def check(self, path: FilePath) -> None:
        """Raises AssetError unless writing there loses nothing. Call it before the long work."""
        check_writable(path)
        if Path(path).is_file() and Path(path).stat().st_size and (fault := self._fault(Path(path))):
            raise AssetError(path, f"{fault}, so pyengine will not overwrite it; move it, or choose another name")

    def write(self, path: FilePath, data: bytes) -> None:
        self.check(path)  # again, as it may have been edited meanwhile
        write_atomically(path, self.stamped(data))

    def _fault(self, path: Path) -> str | None:
        other = f"is not {self.name} as pyengine wrote it"
        try:
            with path.open("rb") as file:
                if file.read(len(self.start)) != self.start:
                    return other
        except OSError as error:
            return f"cannot be read ({error.strerror})"
        data = self._plain(read_bytes(path, _LARGEST))
        if not (stamps := _STAMP.findall(data)):
            return None if self.holds_no_work(data) else other
        rest = data.replace(self.remark(stamps[-1]), b"", 1)
        return None if self.stamped(rest) == data else f"has been edited, or is not {self.name}"

    def _plain(self, data: bytes) -> bytes:
        """git may change a text's line endings, which is no edit."""
        return data if self.start in (PNG_SIGNATURE, ZIP_SIGNATURE) else data.replace(b"\r\n", b"\n")


def png_output(name: str, holds_no_work: Callable[[bytes], bool] = lambda data: False) -> Output:
    def text_chunk(stamp: bytes) -> bytes:
        return png_chunk(b"tEXt", b"Comment\0" + stamp)

    return Output(name, PNG_SIGNATURE, text_chunk, lambda data: len(data) - 12, holds_no_work)  # before IEND


def json_output(name: str, holds_no_work: Callable[[bytes], bool]) -> Output:
    def place(data: bytes) -> int:
        return len(data.rstrip().removesuffix(b"}").rstrip())

    return Output(name, b"{", lambda stamp: b', "stamp": "%s"' % stamp, place, holds_no_work)


def png_chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)


def png_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """Each one's type and content."""
    chunks, at = [], len(PNG_SIGNATURE)
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        chunks.append((data[at + 4 : at + 8], data[at + 8 : end]))
        at = end + 4
    return chunks
