"""Reads text, and finds the files that it names, as other people's tools wrote them."""

import codecs
import re
import warnings
from pathlib import Path

from pyengine.errors import AssetError, AssetWarning
from pyengine.storage import FilePath, read_bytes

_LINE_BREAK = re.compile(r"\r\n?")


def read_text(path: FilePath) -> str:
    """UTF-8 or UTF-16, marked or not, or else Windows-1252. Lines end in "\\n"."""
    data = read_bytes(path)
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        elif data[:4].count(0) == 2 and len(data) >= 4:
            text = data.decode("utf-16-le" if data[0] else "utf-16-be")
        else:
            text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise AssetError(path, "is not a text file")
    return _LINE_BREAK.sub("\n", text)


def find_beside(file: FilePath, reference: str) -> Path | None:
    """Allows backslashes and the wrong letter case, and tries the bare name of a path from another machine."""
    folder, parts = Path(file).parent, reference.strip('"').replace("\\", "/").split("/")
    for start, steps in ((Path("/") if parts[0] == "" else folder, parts), (folder, parts[-1:])):
        if found := find_within(start, "/".join(steps)):
            return found
    return None


def find_within(folder: Path, reference: str) -> Path | None:
    """A file, allowing backslashes and the wrong letter case."""
    try:
        found = _follow(folder, reference.replace("\\", "/").split("/"))
        return found if found is not None and found.is_file() else None
    except OSError:
        return None


def _follow(place: Path, steps: list[str]) -> Path | None:
    for step in steps:
        if not (place / step).exists():
            alike = sorted(entry.name for entry in place.iterdir() if entry.name.casefold() == step.casefold())
            if not alike:
                return None
            step = alike[0]
        place /= step
    return place


def warn(path: FilePath, cause: str, line: int | None = None) -> None:
    warnings.warn(str(AssetError(path, cause, line)), AssetWarning, stacklevel=2)
