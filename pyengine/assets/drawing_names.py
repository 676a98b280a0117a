"""Tells what a designer called a shape from what the drawing program made of that."""

import re
from functools import lru_cache

_LONGEST = 200  # no one types more, and the patterns below backtrack
_ESCAPE = re.compile(r"_x([2-9A-F][0-9A-F]|[0-9A-C][0-9A-F]{3})_")  # Illustrator's id for "a_b" is "a_x5F_b"
_COPY = re.compile(r"(?<=[^-_ \d])(?:[-_ \d]|(?<=[-_ ])copy)+\Z", re.IGNORECASE)
_SERIAL = re.compile(r"_\d+_\Z")
_BREAKS = re.compile(r"[-_\s]+")
_NO_WORD = re.compile(r"[\W_]+")
_MADE_UP = re.compile(  # by Inkscape, Figma and Illustrator, in that order
    r"path|rect|circle|ellipse|line|poly(line|gon)|use|symbol|layer|svg|text|tspan"
    r"|rectangle|vector(stroke)?|group|frame|maskgroup|clippathgroup|union|subtract|intersect|exclude"
    r"|xmlid|svgid|compoundpath|clipgroup|clippingpath|uuid\w+|[0-9a-f]{16,}|[a-z]|[a-c][a-z]|",
)
_NUMBERED_BY_FIGMA = re.compile(r"(Star|Arrow|Component) \d")


def unescaped(name: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)


def stem(name: str) -> str:
    """Without what keeps copies apart: "coin_2_", "coin-5-3", "coin 2" and "coin copy" are all coins."""
    return _COPY.sub("", name.strip()[:_LONGEST])


@lru_cache(1024)
def folded(name: str) -> str:
    """Illustrator writes a space in an id as "_", and may end the id with a number between two more."""
    return _BREAKS.sub(" ", _SERIAL.sub("", name.strip()[:_LONGEST].casefold()))


@lru_cache(1024)
def is_made_up(name: str) -> bool:
    """Such as "g12", "Ellipse 3" and "<Group>"."""
    return bool(_MADE_UP.fullmatch(_letters(name)) or _NUMBERED_BY_FIGMA.match(name))


def stands_for(element_id: str, name: str) -> bool:
    """Whether a data-name is Illustrator's name for an element, which it writes where the id cannot say it."""
    return is_made_up(element_id) or _letters(element_id) == _letters(name)


def _letters(name: str) -> str:
    return _NO_WORD.sub("", stem(name).casefold())
