"""Reads TOML, with a hint for each common mistake."""

import re
import tomllib
from typing import Any

from pyengine.base import limits
from pyengine.base.files import COMMA_HINT, read_text
from pyengine.base.storage import FilePath
from pyengine.errors import AssetError

_PLACE = re.compile(r" \(at line (\d+), column \d+\)")
_LONG_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){32}""")  # quadratic to parse
_HINTS = {  # for the line that is not valid
    r"[“”„‘’]": "it has curly quotes; use straight ones",  # noqa: RUF001
    r'"[^"]*\\': "between double quotes a backslash is an escape; use / in a path, or single quotes",
    r"=\s*[-+]?\d+,\d": COMMA_HINT,
    r"=\s*(?:True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"[=,\[]\s*[-+]?\.\d|\d\.(?:[\s,\]]|$)": "a decimal point needs a digit on each side",
    "\xa0": "it has a no-break space; use a plain one",
    r"=\s*[A-Za-z#]": "text needs quotes",
}


def read_toml(path: FilePath) -> dict[str, Any]:
    text, too_deep = read_text(path, limits.TOML_BYTES), AssetError(path, "nests its tables or lists too deeply")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        place = _PLACE.search(str(error))
        line = int(place[1]) if place else text.count("\n") + 1
        wrong = text.split("\n")[line - 1][:500]
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, wrong)), "")
        raise AssetError(path, f"is not valid TOML: {_PLACE.sub('', str(error))}{hint}", line) from None
    level: list[Any] = [table]
    for _ in range(limits.NESTING):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        if not (level := [item for item in inside if isinstance(item, (dict, list))]):
            return table
    raise too_deep
