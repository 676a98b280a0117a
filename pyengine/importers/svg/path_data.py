"""SVG's path data as cubic Béziers. The parser in svgelements is quadratic in subpaths, and stops without a word."""

import math
import re
from collections.abc import Iterator

import numpy as np
import svgelements
from numpy.typing import NDArray

from pyengine.base.files import COMMA_HINT

Curves = NDArray[np.float64]  # (n, 4, 2): the control points of curves that follow one another

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")

_Cubic = tuple[complex, complex, complex, complex]

_NUMBERS_TAKEN = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_LETTERS = "".join(_NUMBERS_TAKEN) + "".join(_NUMBERS_TAKEN).lower()
_COMMAND = re.compile(f"([{_LETTERS}])([^{_LETTERS}]*)")
_STRAY = re.compile(rf"[^\s,{_LETTERS}]")
_LONGEST_ARC = math.pi / 8  # one cubic is then within 1e-7 of the radius


def subpaths(data: str) -> Iterator[Curves]:
    """Those that have any length. A ValueError says what the path "has" that is wrong."""
    curves: list[_Cubic] = []
    start = at = cubic_handle = quadratic_handle = 0j
    for letter, values in _steps(data):
        kind, origin = letter.upper(), at if letter.islower() else 0j
        pairs = values[-2:] if kind == "A" else values
        points = [origin + complex(x, y) for x, y in zip(pairs[::2], pairs[1::2], strict=False)]
        if kind == "H":
            points = [complex(origin.real + values[0], at.imag)]
        elif kind == "V":
            points = [complex(at.real, origin.imag + values[0])]
        end = start if kind == "Z" else points[-1]
        cubic_next = quadratic_next = end
        if kind in "CS":
            new = [(at, points[0] if kind == "C" else cubic_handle, points[-2], end)]
            cubic_next = end + (end - points[-2])
        elif kind in "QT":
            control = points[0] if kind == "Q" else quadratic_handle
            new = [(at, (at + 2 * control) / 3, (end + 2 * control) / 3, end)]
            quadratic_next = end + (end - control)
        else:
            new = [] if kind == "M" else _arc(at, values, end) if kind == "A" else [_line(at, end)]
        curves += (curve for curve in new if len(set(curve)) > 1)
        if curves and kind in "MZ":
            yield _array(curves)
            curves = []
        start, at, cubic_handle, quadratic_handle = end if kind == "M" else start, end, cubic_next, quadratic_next
    if curves:
        yield _array(curves)


def _steps(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with its numbers, as often as it repeats."""
    if stray := _STRAY.search(NUMBER.sub(" ", data)):
        raise ValueError(f"{stray[0]!r} in the path data")
    if data[:1] not in "Mm":
        raise ValueError("path data that does not start with M")
    for command in _COMMAND.finditer(data):
        letter, words = command[1], NUMBER.findall(command[2])
        taken = _NUMBERS_TAKEN[letter.upper()]
        values = [float(word) for word in (_with_flags_apart(words) if letter in "Aa" else words)]
        if (len(values) % taken or not values) if taken else values:
            hint = f"; {COMMA_HINT}" * ("," in data and "." not in data)
            raise ValueError(f"path data with {len(values)} numbers after {letter}, which takes {taken}{hint}")
        if values and not max(map(abs, values)) < 1e15:
            raise ValueError("a coordinate that is not a finite number under 1e15")
        for first in range(0, len(values), taken) if taken else [0]:
            yield letter, values[first : first + taken]
            letter = {"M": "L", "m": "l"}.get(letter, letter)


def _with_flags_apart(words: list[str]) -> list[str]:
    """The fourth and fifth numbers of an arc are one digit each, and need no space after them."""
    apart: list[str] = []
    for word in words:
        while word and len(apart) % 7 in (3, 4):
            if word[0] not in "01" or word[1:2] in ("e", "E") or word[1:] == ".":
                raise ValueError("path data with an arc whose flags are not 0 or 1")
            apart.append(word[0])
            word = word[1:]
        apart += [word] * bool(word)
    return apart


def _line(start: complex, end: complex) -> _Cubic:
    return start, (2 * start + end) / 3, (start + 2 * end) / 3, end


def _arc(start: complex, values: list[float], end: complex) -> list[_Cubic]:
    across, down, rotation, large, sweep = values[:5]
    chord, radii = abs(end - start), (abs(across), abs(down))
    if not (chord > 1e-9 * max(radii) or large) or min(chord, *radii) < 1e-12:
        return [_line(start, end)]
    arc = svgelements.Arc(start, *radii, rotation, bool(large), bool(sweep), end)
    if not arc.sweep:
        return [_line(start, end)]
    parts = arc.as_cubic_curves(math.ceil(abs(arc.sweep) / _LONGEST_ARC - 1e-6) or 1)
    return [(complex(part.start), complex(part.control1), complex(part.control2), complex(part.end)) for part in parts]


def _array(curves: list[_Cubic]) -> Curves:
    return np.array(curves).view(np.float64).reshape(-1, 4, 2)
