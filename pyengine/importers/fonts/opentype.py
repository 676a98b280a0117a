"""Reads the tables of a TrueType or OpenType font, or of the first font in a collection."""

import string
import struct
import sys
import zlib
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from pyengine.assets.fonts.contours import Outlines, compact_number
from pyengine.assets.fonts.outline import OutlineFont
from pyengine.base.storage import read_bytes
from pyengine.core.base.arrays import Array, array_of, over, zeros
from pyengine.errors import AssetError

_KERNED = string.ascii_letters + ".,"
_SYMBOLS = (3, 0)  # a platform and an encoding, whose letters start at 0xF000
_CHARACTER_MAPS = ((3, 10), (0, 4), (3, 1), (0, 3), (0, 2), (0, 1), (0, 0), _SYMBOLS, (1, 0))  # best first
_USE_TYPO_METRICS = 128
_LONGEST_DICTIONARY = 4096  # bytes; a real one has a few hundred
_CHARSTRINGS, _PRIVATE, _SUBROUTINES, _FONT_DICTS, _FONT_DICT_SELECT = 17, 18, 19, 1236, 1237

Tables = dict[bytes, memoryview]


def read_outline_font(path: Path) -> OutlineFont:
    data = read_bytes(path)
    try:
        return _read(data, _places(data))
    except (ValueError, LookupError, ArithmeticError, struct.error) as error:
        cause = f"it lacks {error}".replace("b'", "'") if isinstance(error, KeyError) else error
        raise AssetError(path, f"is not a TrueType or OpenType font, or is damaged: {cause}") from None


def _numbers(layout: str, data: bytes | memoryview, at: int) -> tuple[int, ...]:
    return struct.unpack_from(">" + layout, data, at)


def _places(data: bytes) -> dict[bytes, slice]:
    start = _numbers("I", data, 12)[0] if data.startswith(b"ttcf") else 0
    kind, count = struct.unpack_from(">4sH", data, start)
    if kind not in (b"\0\1\0\0", b"\0\2\0\0", b"true", b"OTTO"):
        raise ValueError("it is a web font; convert it" if kind.startswith(b"wOF") else "unknown file format")
    entries = (struct.unpack_from(">4s4xII", data, start + 12 + 16 * index) for index in range(count))
    return {tag: slice(at, at + size) for tag, at, size in entries if at + size <= len(data)}


def _read(data: bytes, places: dict[bytes, slice]) -> OutlineFont:
    tables = {tag: memoryview(data)[place] for tag, place in places.items()}
    (em,), (glyphs,) = _numbers("H", tables[b"head"], 18), _numbers("H", tables[b"maxp"], 4)
    advances = _numbers("H2x" * _numbers("H", tables[b"hhea"], 34)[0], tables[b"hmtx"], 0)
    numbers = {
        code: glyph for code, glyph in _letters(tables[b"cmap"]) if 0 < glyph < glyphs and code <= sys.maxunicode
    }
    if not (em and advances):
        raise ValueError("it has no size")
    codes = sorted(numbers)
    return OutlineFont(
        f"{len(data)} {zlib.crc32(data):08x}",
        em,
        *_line_metrics(tables),
        array_of(codes, "int32"),
        array_of([numbers[code] for code in codes], "uint16"),
        array_of(advances, "uint16"),
        _kerning(tables.get(b"kern"), numbers),
        _outlines(data, places, glyphs),
    )


def _line_metrics(tables: Tables) -> tuple[int, int]:
    """The ascent and the descent, chosen as FreeType does."""
    ascent, descent = _numbers("2h", tables[b"hhea"], 4)
    if len(os2 := tables.get(b"OS/2", memoryview(b""))) >= 78:
        flags, *typographic, above, below = _numbers("H4x2h2x2H", os2, 62)
        if flags & _USE_TYPO_METRICS:
            ascent, descent = typographic
        elif not (ascent or descent):
            ascent, descent = typographic if any(typographic) else (above, -below)
    return ascent, -descent


def _letters(cmap: memoryview) -> Iterator[tuple[int, int]]:
    """Each one's code and glyph."""
    records = (_numbers("HHI", cmap, 4 + 8 * index) for index in range(_numbers("H", cmap, 2)[0]))
    maps = {(platform, encoding): at for platform, encoding, at in records}
    if (best := next((kind for kind in _CHARACTER_MAPS if kind in maps), None)) is None:
        raise ValueError("it has no Unicode letters")
    for code, glyph in islice(_mapped(cmap[maps[best] :]), sys.maxunicode + 1):  # its ranges may overlap without end
        if best != (1, 0) or code < 128:  # where Mac Roman is Unicode
            yield code, glyph
        if best == _SYMBOLS and code >> 8 == 0xF0:
            yield code & 0xFF, glyph


def _mapped(table: memoryview) -> Iterator[tuple[int, int]]:
    (form,) = _numbers("H", table, 0)
    if form == 0:
        yield from enumerate(table[6:262])
    elif form == 4:
        count = _numbers("H", table, 6)[0] // 2
        for at in range(16, 16 + 2 * count, 2):
            last, first, delta, offset = (
                _numbers("H", table, at + each)[0] for each in (-2, 2 * count, 4 * count, 6 * count)
            )
            for code in range(first, min(last + 1, 0xFFFF)):
                place = at + 6 * count + offset + 2 * (code - first)
                glyph = int.from_bytes(table[place : place + 2], "big") if offset else code
                yield code, (glyph + delta) & 0xFFFF if glyph or not offset else 0
    elif form == 6:
        first, count = _numbers("2H", table, 6)
        yield from enumerate(_numbers(f"{count}H", table, 10), first)
    elif form in (12, 13):
        for first, last, glyph in struct.iter_unpack(">3I", table[16 : 16 + 12 * _numbers("I", table, 12)[0]]):
            yield from ((code, glyph + (code - first) * (form == 12)) for code in range(first, last + 1))
    else:
        raise ValueError(f"its character map has the format {form}")


def _kerning(table: memoryview | None, numbers: dict[int, int]) -> dict[str, int]:
    """From the first subtable, if it is a plain list of horizontal pairs."""
    if table is None or len(table) < 18 or _numbers("H6xH", table, 0) != (0, 1):
        return {}
    count = min(_numbers("H", table, 10)[0], (len(table) - 18) // 6)
    shifts = {(first, second): shift for first, second, shift in struct.iter_unpack(">HHh", table[18 : 18 + 6 * count])}
    glyphs = {letter: numbers.get(ord(letter)) for letter in _KERNED}
    return {a + b: shift for a in _KERNED for b in _KERNED if (shift := shifts.get((glyphs[a], glyphs[b])))}


def _outlines(data: bytes, places: dict[bytes, slice], glyphs: int) -> Outlines:
    if b"CFF " in places:
        return _compact_outlines(data, places[b"CFF "].start)
    if b"glyf" not in places:  # colour bitmaps or CFF2, which only FreeType draws
        return Outlines(_bytes(data), zeros("uint32", 0))
    long, offsets = _numbers("h", data[places[b"head"]], 50)[0], data[places[b"loca"]]
    starts = _numbers(f"{min(glyphs + 1, len(offsets) // (4 if long else 2))}{'I' if long else 'H'}", offsets, 0)
    first = places[b"glyf"].start
    return Outlines(_bytes(data), array_of([first + start * (1 if long else 2) for start in starts], "uint32"))


def _bytes(data: bytes) -> Array:
    return over(data, "uint8", len(data))


def _compact_outlines(data: bytes, table: int) -> Outlines:
    """Adobe's Technical Note 5176 describes the table, whose offsets count from its start."""
    tops = _index(data, _index(data, table + data[table + 2])[-1])
    top, shared = _dictionary(data[tops[0] : tops[1]]), _index(data, _index(data, tops[-1])[-1])
    glyphs, fonts = _index(data, table + top[_CHARSTRINGS][0]), [top]
    sets = zeros("uint8", len(glyphs))
    if _FONT_DICTS in top:
        starts, at = _index(data, table + top[_FONT_DICTS][0])[:257], table + top[_FONT_DICT_SELECT][0]
        fonts = [_dictionary(data[start:end]) for start, end in pairwise(starts)]
        if data[at] == 0:
            sets = _bytes(data[at + 1 : at + len(glyphs)])
        else:
            ranges = _numbers("HB" * _numbers("H", data, at + 1)[0] + "H", data, at + 3)
            for first, font, end in zip(ranges[::2], ranges[1::2], ranges[2::2], strict=False):
                sets[first:end] = font
    routines = (
        array_of(starts, "uint32") for starts in (shared, *(_local_routines(data, table, font) for font in fonts))
    )
    return Outlines(_bytes(data), array_of(glyphs, "uint32"), tuple(routines), sets)


def _local_routines(data: bytes, table: int, font: dict[int, list[int]]) -> list[int]:
    size, at = font.get(_PRIVATE, (0, 0))
    private = _dictionary(data[table + at : table + at + size])
    return _index(data, table + at + private[_SUBROUTINES][0]) if _SUBROUTINES in private else [0]


def _index(data: bytes, at: int) -> list[int]:
    """Where each item starts, and where the last ends."""
    if not (count := _numbers("H", data, at)[0]):
        return [at + 2]
    if not 1 <= (width := data[at + 2]) <= 4:
        raise ValueError("an index is broken")
    end = at + 3 + width * (count + 1)
    return [end - 1 + int.from_bytes(data[place : place + width], "big") for place in range(at + 3, end, width)]


def _dictionary(data: bytes) -> dict[int, list[int]]:
    """An operator of two bytes counts from 1200. No real number is needed, so each reads as 0."""
    at, entries, operands = 0, dict[int, list[int]](), list[int]()
    while at < min(len(data), _LONGEST_DICTIONARY):
        first = data[at]
        if number := compact_number(data, at):
            value, at = number
        elif first == 29:
            value, at = _numbers("i", data, at + 1)[0], at + 5
        elif first == 30:
            at += 1
            while data[at] & 15 != 15:
                at += 1
            value, at = 0, at + 1
        else:
            entries[1200 + data[at + 1] if first == 12 else first], operands = operands, []
            at += 1 + (first == 12)
            continue
        operands.append(value)
    return entries
