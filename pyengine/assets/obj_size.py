"""Counts a large OBJ file's vertices and triangles a block at a time, to refuse it before it is in memory."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from pyengine import limits
from pyengine.assets.files import check_limit, size_of
from pyengine.storage import FilePath

_BLOCK = 1 << 18  # bytes
_COMMENT = re.compile(rb"#[^\n]*")
_PLAIN = bytes.maketrans(b"VF\r\\", b"vf\n ")


def check_obj_size(path: FilePath) -> None:
    """It misses corners on continued lines; the reader counts again."""
    if not 2 * limits.TRIANGLES < size_of(path) <= limits.TEXT_BYTES:
        return
    vertices = triangles = 0
    with suppress(OSError), Path(path).open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            more_vertices, more_triangles = _counts(block)
            vertices, triangles = vertices + more_vertices, triangles + more_triangles
            check_limit(path, "vertices", vertices, limits.VERTICES)
            check_limit(path, "triangles", triangles, limits.TRIANGLES)


def _counts(block: bytes) -> tuple[int, int]:
    block = block.translate(_PLAIN, b"\0")  # without its zeros, UTF-16 reads as ASCII
    text = np.frombuffer(b"\n%b\n" % (_COMMENT.sub(b"", block) if b"#" in block else block), np.uint8)
    blank, marked = text <= ord(" "), text == ord("\n")
    marked[1:] |= blank[:-1] & ~blank[1:]
    marks = np.flatnonzero(marked)  # where each word begins, and each line ends
    ends = np.flatnonzero(text[marks] == ord("\n"))
    words = np.diff(ends) - 1
    firsts, words = marks[ends[:-1][words > 3] + 1], words[words > 3]
    keywords = text[firsts] * blank[firsts + 1]
    return int(np.sum(keywords == ord("v"))), int((words[keywords == ord("f")] - 3).sum())
