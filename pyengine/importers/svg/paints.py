"""The one colour that a fill or a stroke comes to."""

import re
from functools import lru_cache

import svgelements

Color = tuple[int, int, int]

BLACK: Color = (0, 0, 0)
_HEX = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([-+.\d%\s,/]*)\)")
_LINK = re.compile(r"""url\(\s*["']?#([^"')\s]*)""")


def linked_id(value: str) -> str | None:
    """What a value such as url(#sky) names."""
    return found[1] if (found := _LINK.match(value)) else None


def is_zero(opacity: str) -> bool:
    return "0" in opacity and not opacity.rstrip("%").strip("0.")


def is_paint(text: str) -> bool:
    if text.lower().startswith(("url(", "currentcolor")):
        return True
    try:
        color(text)
    except ValueError:
        return False
    return True


@lru_cache(256)
def color(text: str) -> Color | None:
    """None if it does not show. svgelements takes what it cannot read for black, and this raises a ValueError."""
    text = text.lower().partition("icc-color")[0].strip()
    if text in ("none", "transparent"):
        return None
    if call := _FUNCTION.fullmatch(text):
        parts = re.findall(r"[^\s,/]+", call[2])
        if any(map(is_zero, parts[3:])):
            return None
        text = f"{call[1]}({', '.join(parts[:3])})"
    try:
        found = svgelements.Color(text)
    except ArithmeticError:
        raise ValueError(text) from None
    rgb = found.red, found.green, found.blue
    if not (call or _HEX.fullmatch(text) or text == "black" or (text.isalpha() and rgb != BLACK)):
        raise ValueError(text)
    return rgb if found.alpha else None
