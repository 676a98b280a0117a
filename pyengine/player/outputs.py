"""What the commands that write files have in common."""

import os
import zlib
from itertools import combinations
from pathlib import Path

from pyengine.base.stamps import PNG_SIGNATURE, png_chunk, png_output
from pyengine.base.storage import check_writable
from pyengine.core.base.arrays import Array
from pyengine.errors import AssetError

_SCREENSHOT = png_output("a screenshot")
_SOURCES = {".py", ".svg", ".obj", ".mtl", ".gltf", ".glb", ".cub", ".toml"}


def check_output(path: Path | None, option: str, writes: str = "") -> None:
    """Before the game runs, refuses a file that cannot be written, or a source of another kind than it `writes`."""
    if path is not None:
        check_writable(path)
        if path.suffix.lower() in _SOURCES - {writes} and path.exists():
            raise AssetError(path, f"looks like part of a game, so {option} will not overwrite it")


def check_distinct(*paths: Path | None) -> None:
    """No two of a command's files may be one. Give the inputs first; None is an option that was not given."""
    for first, second in combinations(filter(None, paths), 2):
        if first.exists() and second.exists():
            same = first.is_file() and first.samefile(second)  # /dev/null may be given twice
        else:  # the disk may not tell capitals apart
            same = os.path.realpath(first).casefold() == os.path.realpath(second).casefold()
        if same:
            raise AssetError(second, f"would overwrite {first}; choose another name")


def check_screenshot(path: Path) -> None:
    """Before the game plays: raises AssetError if the file is there, and is not an unedited screenshot."""
    _SCREENSHOT.check(path)


def save_screenshot(pixels: Array, path: Path) -> None:
    """As an RGB PNG, from a picture of (height, width, 4)."""
    height, width, _ = pixels.shape
    rgb, stride = pixels[:, :, :3].tobytes(), 3 * width
    rows = b"".join(b"\0" + rgb[start : start + stride] for start in range(0, len(rgb), stride))  # 0: unfiltered
    header = width.to_bytes(4) + height.to_bytes(4) + bytes([8, 2, 0, 0, 0])
    chunks = png_chunk(b"IHDR", header), png_chunk(b"IDAT", zlib.compress(rows)), png_chunk(b"IEND", b"")
    _SCREENSHOT.write(path, PNG_SIGNATURE + b"".join(chunks))
