"""Reads one glyph's outline from a font's own compact encoding: TrueType's points, or a Type 2 charstring.

Keeping that encoding makes a font of any size quick to build, and no larger in a pack than in its file.
"""

import struct
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from pyengine.core.base.arrays import Array

Curve = tuple[float, ...]  # the four (x, y) of a cubic Bézier curve

_MOST_STEPS = 100_000  # points or operators in one glyph, with all that it refers to
_DEEPEST = 10  # of those references
_ON_CURVE, _SHORT_X, _SHORT_Y, _REPEAT, _SAME_X, _SAME_Y = 1, 2, 4, 8, 16, 32
_WORDS, _OFFSETS, _SCALE, _MORE, _TWO_SCALES, _MATRIX = 1, 2, 8, 32, 64, 128


class Outlines(NamedTuple):
    """Each list of starts has one more entry, for the end."""

    data: Array  # the whole file
    starts: Array  # of the glyphs; none if they are in neither encoding
    routines: tuple[Array, ...] = ()  # in CFF, the starts of the global subroutines, and then of each local set
    sets: Array | None = None  # in CFF, each glyph's local set

    def curves(self, glyph: int) -> list[Curve]:
        if not len(self.starts):
            raise ValueError("a built game needs TrueType or CFF outlines for the letters that its trial did not draw")
        if self.sets is not None:
            return _Charstring(self, self.routines[1 + self.sets[glyph]]).draw(glyph)
        return [curve for contour in _Points(self).of(glyph, 0) for curve in _through(contour)]

    def piece(self, starts: Array, index: int) -> bytes:
        return bytes(self.data[starts[index] : starts[index + 1]].tobytes())


class _Reader:
    def __init__(self, outlines: Outlines) -> None:
        self._outlines, self._steps = outlines, 0

    def _spend(self, steps: int, depth: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS or depth > _DEEPEST:
            raise ValueError("a glyph is too intricate")


def _line(x0: float, y0: float, x1: float, y1: float) -> Curve:
    return x0, y0, (2 * x0 + x1) / 3, (2 * y0 + y1) / 3, (x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, x1, y1


_Contour = list[tuple[float, float, int]]  # x, y, and whether it is on the curve


def _through(contour: _Contour) -> Iterator[Curve]:
    """Between two points that are off the curve, it passes through their middle."""
    for index, (x, y, on) in enumerate(contour):
        (x0, y0, on0), (x1, y1, on1) = contour[index - 1], contour[(index + 1) % len(contour)]
        if on and on1:
            yield _line(x, y, x1, y1)
        elif not on:
            x0, y0 = (x0, y0) if on0 else ((x0 + x) / 2, (y0 + y) / 2)
            x1, y1 = (x1, y1) if on1 else ((x1 + x) / 2, (y1 + y) / 2)
            yield x0, y0, (x0 + 2 * x) / 3, (y0 + 2 * y) / 3, (x1 + 2 * x) / 3, (y1 + 2 * y) / 3, x1, y1


class _Points(_Reader):
    def of(self, glyph: int, depth: int) -> list[_Contour]:
        self._spend(1, depth)
        data = self._outlines.piece(self._outlines.starts, glyph)
        count = int.from_bytes(data[:2], "big", signed=True)
        return self._simple(data, count) if count > 0 else self._composite(data, depth) if count else []

    def _simple(self, data: bytes, count: int) -> list[_Contour]:
        *lasts, hints = struct.unpack_from(f">{count + 1}H", data, 10)
        self._spend(count + lasts[-1], 0)
        at, flags = 12 + 2 * count + hints, list[int]()
        while len(flags) <= lasts[-1]:
            repeats = bool(data[at] & _REPEAT)
            flags += [data[at]] * (1 + (data[at + 1] if repeats else 0))
            at += 1 + repeats
        del flags[lasts[-1] + 1 :]
        xs, at = _coordinates(data, at, flags, _SHORT_X, _SAME_X)
        ys, at = _coordinates(data, at, flags, _SHORT_Y, _SAME_Y)
        points: _Contour = [(x, y, flag & _ON_CURVE) for x, y, flag in zip(xs, ys, flags, strict=True)]
        lasts.sort()
        return [points[before + 1 : last + 1] for before, last in zip([-1, *lasts], lasts, strict=False)]

    def _composite(self, data: bytes, depth: int) -> list[_Contour]:
        at, flags, contours = 10, _MORE, list[_Contour]()
        while flags & _MORE:
            flags, glyph = struct.unpack_from(">HH", data, at)
            count = 1 if flags & _SCALE else 2 if flags & _TWO_SCALES else 4 if flags & _MATRIX else 0
            layout = f">2{'BHbh'[flags & (_WORDS | _OFFSETS)]}{count}h"
            dx, dy, *terms = struct.unpack_from(layout, data, at + 4)
            at += 4 + struct.calcsize(layout)
            terms = [term / 16384 for term in terms] or [1]
            a, b, c, d = terms if count == 4 else (terms[0], 0, 0, terms[-1])
            part = [[(a * x + c * y, b * x + d * y, on) for x, y, on in each] for each in self.of(glyph, depth + 1)]
            if not flags & _OFFSETS:  # they name a point of each, which coincide
                self._spend(sum(map(len, contours)), 0)
                own, other = (
                    [point for each in side for point in each][index] for side, index in ((contours, dx), (part, dy))
                )
                dx, dy = own[0] - other[0], own[1] - other[1]
            contours += [[(x + dx, y + dy, on) for x, y, on in each] for each in part]
        return contours


def _coordinates(data: bytes, at: int, flags: list[int], short: int, same: int) -> tuple[list[int], int]:
    layout = ">" + "".join("B" if flag & short else "" if flag & same else "h" for flag in flags)
    given = iter(struct.unpack_from(layout, data, at))
    steps = (
        next(given) * (1 if flag & same else -1) if flag & short else 0 if flag & same else next(given)
        for flag in flags
    )
    return list(accumulate(steps)), at + struct.calcsize(layout)


_STEMS, _MASKS = (1, 3, 18, 23), (19, 20)
_VMOVE, _RLINE, _HLINE, _VLINE, _RRCURVE, _CALL, _RETURN, _ESCAPE, _END = 4, 5, 6, 7, 8, 10, 11, 12, 14
_RMOVE, _HMOVE, _CURVE_LINE, _LINE_CURVE, _VVCURVE, _HHCURVE, _CALL_GLOBAL = 21, 22, 24, 25, 26, 27, 29
_VHCURVE, _HVCURVE, _HFLEX, _FLEX, _HFLEX1, _FLEX1 = 30, 31, 34, 35, 36, 37


def compact_number(data: bytes, at: int) -> tuple[int, int] | None:
    """An integer as CFF's dictionaries and charstrings both write it, and where it ends. None if there is none."""
    first = data[at]
    if first == 28:
        return int.from_bytes(data[at + 1 : at + 3], "big", signed=True), at + 3
    if 247 <= first <= 254:
        return ((first - 247) % 4 * 256 + data[at + 1] + 108) * (1 if first < 251 else -1), at + 2
    return (first - 139, at + 1) if 32 <= first <= 246 else None


class _Charstring(_Reader):
    def __init__(self, outlines: Outlines, local: Array) -> None:
        super().__init__(outlines)
        self._routines = {_CALL: local, _CALL_GLOBAL: outlines.routines[0]}
        self._curves, self._stack, self._stems = list[Curve](), list[float](), 0
        self._start = self._pen = (0.0, 0.0)

    def draw(self, glyph: int) -> list[Curve]:
        self._run(self._outlines.piece(self._outlines.starts, glyph), 0)
        self._move(0, 0)
        return self._curves

    def _run(self, code: bytes, depth: int) -> None:
        at, stack = 0, self._stack
        while at < len(code):
            self._spend(1, depth)
            if number := compact_number(code, at):
                stack.append(number[0])
                at = number[1]
                continue
            operator, at = code[at], at + 1
            if operator == 255:
                stack.append(struct.unpack_from(">i", code, at)[0] / 65536)
                at += 4
            elif (starts := self._routines.get(operator)) is not None:
                bias = 107 if len(starts) <= 1240 else 1131 if len(starts) <= 33900 else 32768
                self._run(self._outlines.piece(starts, int(stack.pop()) + bias), depth + 1)
            elif operator in (_RETURN, _END):
                return
            else:
                if operator in _STEMS + _MASKS:
                    self._stems += len(stack) // 2
                    at += (self._stems + 7) // 8 * (operator in _MASKS)
                elif operator == _ESCAPE:
                    self._flex(code[at], stack)
                    at += 1
                else:
                    self._trace(operator, stack)
                stack.clear()

    def _trace(self, operator: int, given: list[float]) -> None:
        """A move takes the last numbers, since the glyph's width may come before them."""
        if operator in (_RMOVE, _HMOVE, _VMOVE):
            last = given[-1]
            self._move(*((given[-2], last) if operator == _RMOVE else (last, 0) if operator == _HMOVE else (0, last)))
        elif operator in (_HLINE, _VLINE):
            for turn, step in enumerate(given, operator == _VLINE):
                self._lines([0, step] if turn % 2 else [step, 0])
        elif operator in (_RLINE, _LINE_CURVE):
            split = len(given) - 6 * (operator == _LINE_CURVE)
            self._lines(given[:split])
            self._bends(given[split:])
        elif operator in (_RRCURVE, _CURVE_LINE):
            split = len(given) - 2 * (operator == _CURVE_LINE)
            self._bends(given[:split])
            self._lines(given[split:])
        elif operator in (_HHCURVE, _VVCURVE):
            for at in range(len(given) % 2, len(given), 4):
                (a, b, c, d), aside = given[at : at + 4], given[0] if at == 1 else 0
                self._bends([a, aside, b, c, d, 0] if operator == _HHCURVE else [aside, a, b, c, 0, d])
        elif operator in (_HVCURVE, _VHCURVE):
            for turn, at in enumerate(range(0, len(given) - 3, 4), operator == _VHCURVE):
                (a, b, c, d), aside = given[at : at + 4], given[-1] if len(given) - at == 5 else 0
                self._bends([0, a, b, c, d, aside] if turn % 2 else [a, 0, b, c, aside, d])

    def _flex(self, operator: int, s: list[float]) -> None:
        if operator == _FLEX:
            self._bends(s[:12])
        elif operator == _HFLEX:
            self._bends([s[0], 0, *s[1:4], 0, s[4], 0, s[5], -s[2], s[6], 0])
        elif operator == _HFLEX1:
            self._bends([*s[:5], 0, s[5], 0, *s[6:9], -s[1] - s[3] - s[7]])
        elif operator == _FLEX1:
            dx, dy = sum(s[0:10:2]), sum(s[1:10:2])
            self._bends([*s[:10], *((s[10], -dy) if abs(dx) > abs(dy) else (-dx, s[10]))])

    def _move(self, dx: float, dy: float) -> None:
        if self._pen != self._start:
            self._curves.append(_line(*self._pen, *self._start))
        self._start = self._pen = self._pen[0] + dx, self._pen[1] + dy

    def _lines(self, steps: list[float]) -> None:
        for at in range(0, len(steps), 2):
            before, self._pen = self._pen, (self._pen[0] + steps[at], self._pen[1] + steps[at + 1])
            self._curves.append(_line(*before, *self._pen))

    def _bends(self, steps: list[float]) -> None:
        for at in range(0, len(steps), 6):
            points = [*self._pen]
            for index in range(at, at + 6):
                points.append(points[-2] + steps[index])
            self._pen = points[6], points[7]
            self._curves.append(tuple(points))
