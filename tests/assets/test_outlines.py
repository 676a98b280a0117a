"""The engine's own filling of outlines, which a built game uses, against FreeType's."""

import struct

import numpy as np
import pytest
from PIL import ImageFont

import pyengine as pe
from pyengine.assets.fonts.outline import OutlineFace
from pyengine.assets.importing import import_file
from pyengine.importers.finishing import finished
from pyengine.importers.fonts.hinting import Hinter

CHARSTRINGS = [  # "A" onwards; each operator is a word
    "900 90 80 rmoveto 600 500 -600 hlineto endchar",
    "10 20 hstem 30 40 hintmask both 100 hmoveto 300 200 100 vlineto 50 200 -400 0 rlineto endchar",
    "100 vmoveto 200 100 100 200 200 -100 100 -200 -60 hvcurveto 90 -20 rmoveto 150 -30 30 -70 vhcurveto endchar",
    "0 0 rmoveto 40 200 100 50 200 hhcurveto 30 200 -100 100 200 vvcurveto -107 callgsubr endchar",
    "0 0 rmoveto 500 0 100 100 0 200 -100 100 rlinecurve -100 100 -100 0 -100 -50 -200 0 rcurveline endchar",
    "0 0 rmoveto 90 90 80 90 90 90 90 hflex 500 vlineto -90 9 -90 70 -90 -90 -90 -30 -90 hflex1 endchar",
    "0 0 rmoveto 90 0 90 90 90 0 90 0 90 -50 90 0 50 flex 0 90 70 90 0 90 0 90 -30 90 90 flex1 -107 callsubr endchar",
]
OPERATORS = {
    "hstem": [1], "vmoveto": [4], "rlineto": [5], "hlineto": [6], "vlineto": [7], "rrcurveto": [8], "callsubr": [10],
    "return": [11], "endchar": [14], "hintmask": [19], "both": [0xC0], "rmoveto": [21], "hmoveto": [22],
    "rcurveline": [24], "rlinecurve": [25], "vvcurveto": [26], "hhcurveto": [27], "callgsubr": [29], "vhcurveto": [30],
    "hvcurveto": [31], "hflex": [12, 34], "flex": [12, 35], "hflex1": [12, 36], "flex1": [12, 37],
}  # fmt: skip


def charstring(text):
    return b"".join(bytes(OPERATORS[w]) if w in OPERATORS else struct.pack(">Bh", 28, int(w)) for w in text.split())


def index(*items):
    ends = np.cumsum([1, *map(len, items)])
    return struct.pack(f">HB{len(ends)}H", len(items), 2, *ends) + b"".join(items)


def font_file(path, count, outlines):
    """Its glyphs are "A" onwards, and "AB" is kerned."""
    tables = outlines | {
        b"cmap": struct.pack(f">4HI5H{count}H", 0, 1, 3, 1, 12, 6, 10 + 2 * count, 0, 65, count, *range(1, count + 1)),
        b"head": struct.pack(">4I2H16x9h", 0x10000, 0, 0, 0x5F0F3CF5, 3, 1000, 0, 0, 1000, 800, 0, 8, 2, 1, 0),
        b"hhea": struct.pack(">I16h", 0x10000, 800, -200, 0, 900, 0, 0, 900, 1, *[0] * 7, 1),
        b"hmtx": struct.pack(">H", 900) + bytes(2 * count + 2),
        b"kern": struct.pack(">11Hh", 0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -200),
        b"maxp": struct.pack(">I14H", 0x10000, count + 1, 99, 9, 99, 9, 2, 0, 0, 0, 0, 0, 0, 9, 2),
    }
    head, body = struct.pack(">4s4H", b"OTTO" if b"CFF " in tables else b"\0\1\0\0", len(tables), 0, 0, 0), b""
    for tag, data in sorted(tables.items()):
        head += struct.pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    path.write_bytes(head + body)
    return path


def compact(folder, routine="-300 100 -100 0 -100 -100 rrcurveto return"):
    glyphs, routines = index(*map(charstring, ["endchar", *CHARSTRINGS])), index(charstring(routine))

    def start(at):
        top = struct.pack(">BhB BhBhB", 28, at, 17, 28, 2, 28, at + len(glyphs), 18)
        return b"\1\0\4\2" + index(b"A") + index(top) + b"\0\0" + routines

    table = start(len(start(0))) + glyphs + bytes([139 + 2, 19]) + routines
    return font_file(folder / "a.otf", len(CHARSTRINGS), {b"CFF ": table}), "ABCDEFG"


def composite(folder):
    drop = struct.pack(">5hHH4B8h", 1, 0, 0, 400, 400, 3, 0, 1, 0, 0, 1, 0, 400, 0, -400, 0, 0, 400, -100)
    box = struct.pack(">5h", -1, 0, 0, 900, 900)
    moved = box + struct.pack(">2H2b 2H3h", 0x22, 1, 0, -90, 0x0B, 1, 450, 300, 8192)
    turned = box + struct.pack(">2H2b 2H2B4h", 0x22, 1, 0, 0, 0x80, 1, 2, 0, 16384, 4000, 2000, 12000)
    places = struct.pack(">5I", 0, *np.cumsum([0, len(drop), len(moved), len(turned)]))
    return font_file(folder / "a.ttf", 3, {b"glyf": drop + moved + turned, b"loca": places}), "ABC"


def real(folder):
    (folder / "a.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    return folder / "a.ttf", "aegB8&@%"


def placed(ink, left, top, advance):
    canvas = np.zeros((600, 600))
    canvas[400 + top :, 100 + left :][: ink.shape[0], : ink.shape[1]] = ink.numpy()
    return canvas


@pytest.mark.parametrize("make", [compact, composite, real])
def test_outlines_are_filled_as_freetype_fills_them(tmp_path, make):
    path, letters = make(tmp_path)
    font = import_file("outline font", path)
    for letter in letters:
        want, own = placed(*Hinter(font).draw(letter, 256)), placed(*OutlineFace(font, path, 256)._fill(letter, 256))
        assert np.abs(own - want).sum() < (0.1 if make is real else 0.03) * want.sum(), letter  # hints move its edges


def test_a_packed_font_has_freetypes_advances_and_lines_at_any_size(tmp_path):
    path, _ = real(tmp_path)
    font = finished(import_file("outline font", path), path.name)
    for size in (4, 11, 37, 256):
        face = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
        assert [font.advance(each, size) for each in "Wig 1.m"] == [face.getlength(each) for each in "Wig 1.m"]
        assert pe.Font(path, size=size, letters="a").measure("a").y == sum(face.getmetrics())


def test_the_kern_table_counts_in_full(tmp_path):
    font = pe.Font(compact(tmp_path)[0], size=20)
    assert (font.measure("BA").x, font.measure("AB").x) == (36, 32)


def test_a_glyph_that_calls_itself_is_refused(tmp_path):
    path, _ = compact(tmp_path, "-107 callgsubr")
    face = OutlineFace(import_file("outline font", path), path, 16)
    face._hinter = lambda: None
    with pytest.raises(pe.AssetError, match="too intricate"):
        face.alphabet("D", 1)
