"""The line format that OBJ and MTL share."""

import math
import re
from collections.abc import Iterator

from pyengine.assets.files import read_text
from pyengine.errors import AssetError
from pyengine.storage import FilePath

_COMMENT = re.compile(r"(?:^|\s)#")  # a name may hold a "#"
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+")


def statements(path: FilePath) -> Iterator[tuple[int, str, str]]:
    """Yields (line number, lower-case keyword, the rest), without comments, and with continued lines joined."""
    pending = ""
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        if "#" in line:
            line = _COMMENT.split(line, 1)[0]
        line = pending + line.rstrip()
        pending = line[:-1] + " " if line.endswith("\\") else ""
        if not pending and (words := line.split(None, 1)):
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


def numbers(path: FilePath, line: int, keyword: str, text: str, fewest: int) -> list[float]:
    values = []
    for word in text.partition("#")[0].split():
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if not abs(value) < 1e15 or "_" in word:
            if _DECIMAL_COMMA.match(word):
                raise AssetError(path, f"{word!r} has a comma; write numbers with a decimal point", line)
            raise AssetError(path, f"{word[:40]!r} is not a finite number under 1e15", line)
        values.append(value)
    if len(values) < fewest:
        raise AssetError(path, f"'{keyword}' needs {fewest} numbers, got {len(values)}", line)
    return values
