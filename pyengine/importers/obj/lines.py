"""The line format that OBJ and MTL share."""

import math
import re
from collections.abc import Iterator

from pyengine.base.files import composed
from pyengine.base.storage import FilePath
from pyengine.errors import AssetError

_COMMENT = re.compile(r"(?:^|\s)#")  # a name may hold a "#"
_NOT_FINITE = re.compile(r"\.#(?:INF|IND|QNAN|SNAN)")  # as Windows prints them
_BLOCK = 1 << 16  # characters that are split into lines at once


def statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Yields (line number, lower-case keyword, the rest), without comments, and with continued lines joined."""
    pending: list[str] = []
    for number, line in enumerate(_lines(text), 1):
        if "#" in line:
            line = _COMMENT.split(line, 1)[0]
        if (line := line.rstrip()).endswith("\\"):
            pending.append(line[:-1])
            continue
        if pending:
            line, pending = " ".join([*pending, line]).rstrip(), []
        if words := line.split(None, 1):
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


def _lines(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start + _BLOCK)) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from (*text[start:].split("\n"), "")


def material_name(text: str) -> str:
    return " ".join(composed(text).split())


def numbers(path: FilePath, line: int, keyword: str, text: str, fewest: int) -> list[float]:
    if "#" in text and not _NOT_FINITE.search(text):
        text = text.partition("#")[0]
    values = []
    for word in text.split(None, 8)[:8]:
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if not abs(value) < 1e15 or "_" in word:
            if "," in word:
                cause = "has a comma; write numbers with a decimal point, and only spaces between them"
                raise AssetError(path, f"{word[:40]!r} {cause}", line)
            raise AssetError(path, f"{word[:40]!r} is not a finite number under 1e15", line)
        values.append(value)
    if len(values) < fewest:
        raise AssetError(path, f"'{keyword}' needs {fewest} numbers, got {len(values)}", line)
    return values
