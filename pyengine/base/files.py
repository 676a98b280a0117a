"""Reads text, and finds the files that it names, as other people's tools wrote them."""

import os
from pathlib import Path

from pyengine.base import limits, listing, script_code
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError, AssetWarning

COMMA_HINT = "write numbers with a decimal point, and not a comma"

_WESTERN = ("cp1252", "latin_1")  # the second has the five bytes that the first leaves out
# Between TOML's double quotes, the "\\t" of "road\\tar.png" has become a tab.
_SLASHES = str.maketrans({"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t"})
_LONGEST_PATH = 4096
_FOLDERS_TRIED = 4


def read_text(path: FilePath, most: int = limits.TEXT_BYTES) -> str:
    return text_of(path, read_bytes(path, most))


def size_of(path: FilePath) -> int:
    """0 for anything but a file, whose reader will say what is wrong."""
    try:
        return Path(path).stat().st_size if Path(path).is_file() else 0
    except (OSError, ValueError):
        return 0


def text_of(path: FilePath, data: bytes, code_page: str | None = None) -> str:
    """Unicode, or else `code_page` or Windows-1252. Lines end in "\\n"."""
    from json import detect_encoding

    from charset_normalizer import from_bytes

    # With no sample it takes the first that fits. Judging samples, it read "*.log" as Chinese in UTF-16.
    encodings = [detect_encoding(data).removesuffix("-sig"), *([code_page] if code_page else _WESTERN)]
    found = from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False).best()
    if found is None or "\0" in (text := str(found)):
        raise AssetError(path, "is not a text file, or is cut short or damaged")
    # Files that were joined have a mark where each began, and DOS ended one with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    for ending in ("\r\n", "\r\n", "\r"):  # twice, for a file that was converted twice
        text = text.replace(ending, "\n") if "\r" in text else text
    return text


def find_beside(file: FilePath, reference: str) -> Path | None:
    """As `find_within`, and then by the last parts alone of a path from another machine."""
    folder, reference = Path(file).parent, reference.strip('"')
    if len(reference) > _LONGEST_PATH:
        return None
    parts = reference.translate(_SLASHES).split("/")
    tries = [(Path("/") if parts[0] == "" else folder, parts)]
    tries += [(folder, parts[-count:]) for count in range(min(len(parts) - 1, _FOLDERS_TRIED + 1), 0, -1)]
    return next(filter(None, (find_within(start, "/".join(steps)) for start, steps in tries)), None)


def find_within(folder: Path, reference: str) -> Path | None:
    """A file, allowing backslashes, the wrong letter case, and accents however they are stored."""
    try:
        found = _follow(os.fspath(folder), reference.translate(_SLASHES).split("/"))
        return Path(found) if found is not None and listing.is_file(found) else None
    except OSError:
        return None


def _follow(place: str, steps: list[str]) -> str | None:
    """A step at a time, so that two slashes never start the name of another computer."""
    join = os.path.join  # pathlib is slow
    for step in (step for step in steps if step not in ("", ".")):
        if not listing.exists(join(place, step)):
            wanted = _folded(step)
            alike = sorted(name for name in listing.names_in(place) if _folded(name) == wanted)
            if not alike:
                return None
            step = alike[0]
        place = join(place, step)
    return place


def _folded(name: str) -> str:
    """A Mac stores an accent apart from its letter, and an old zip file leaves names in Latin-1."""
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    strays = (bytes([ord(c) & 255]).decode("cp1252", "replace") if "\udc80" <= c <= "\udcff" else c for c in name)
    return normalize("NFD", "".join(strays)).casefold()


def composed(name: str) -> str:
    """With each accent joined to its letter, as it is when typed. Sorting very many would take quadratic time."""
    if name.isascii() or len(name) > _LONGEST_PATH:
        return name
    from unicodedata import normalize

    return normalize("NFC", name)


def check_limit(path: FilePath, what: str, count: int, most: int, line: int | None = None) -> None:
    if count > most:
        raise AssetError(path, f"is too large: it has more than {most:,} {what}", line)


def warn(path: FilePath, cause: str, line: int | None = None) -> None:
    script_code.warn(str(AssetError(path, cause, line)), AssetWarning)
