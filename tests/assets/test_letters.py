"""Any letter that a font has is drawn, from text as people type and paste it."""

import struct
import unicodedata

import numpy as np
import pytest
from helpers import picture
from PIL import Image

import pyengine as pe

WIDTHS = {"?": 2, "1": 3, "a": 4, "Ł": 5, "Ж": 6, "ж": 7, "й": 8, "\U0001f600": 9, "\u2126": 10, "한": 11, "\xad": 12}
MANY = "".join(map(chr, range(0x4E00, 0x4E00 + 900)))


@pytest.fixture
def blocks(tmp_path):
    """A TrueType font whose letters are blocks, `WIDTHS` wide and 12 high at size 16. Each of `MANY` is 16 wide."""
    widths = [1, *WIDTHS.values(), 16]
    numbers = {letter: number for number, letter in enumerate(WIDTHS, 1)} | dict.fromkeys(MANY, len(widths) - 1)
    glyphs = [
        struct.pack(">5hHH4B8h2x", 1, 0, 0, 64 * wide, 768, 3, 0, 1, 1, 1, 1, 0, 0, 64 * wide, 0, 0, 768, 0, -768)
        for wide in widths
    ]
    tables = {
        b"cmap": struct.pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + 12 * len(numbers), 0, len(numbers))
        + b"".join(struct.pack(">3I", ord(letter), ord(letter), numbers[letter]) for letter in sorted(numbers)),
        b"glyf": b"".join(glyphs),
        b"head": struct.pack(">4I2H16x9h", 0x10000, 0, 0, 0x5F0F3CF5, 3, 1024, 0, 0, 1024, 768, 0, 8, 2, 1, 0),
        b"hhea": struct.pack(">I16h", 0x10000, 768, -256, 0, 1024, 0, 0, 1024, 1, *[0] * 7, len(widths)),
        b"hmtx": b"".join(struct.pack(">2h", 64 * wide, 0) for wide in widths),
        b"loca": b"".join(struct.pack(">I", len(glyphs[0]) * index) for index in range(len(widths) + 1)),
        b"maxp": struct.pack(">I14H", 0x10000, len(widths), 4, 1, 0, 0, 2, *[0] * 8),
    }
    index, body = struct.pack(">I4H", 0x10000, len(tables), 64, 2, 48), b""
    for tag, data in tables.items():
        index += struct.pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    (tmp_path / "blocks.ttf").write_bytes(index + body)
    return tmp_path / "blocks.ttf"


def ink(game):
    return int((picture(game)[..., :3].min(axis=2) > 127).sum())


@pytest.mark.parametrize("profile", ["desktop", "handheld", "ps1"])
def test_each_letter_is_drawn_and_charged_when_the_text_changes(new_game, renderer, blocks, profile):
    game = new_game(profile, renderer="software" if profile == "ps1" else renderer, size=(320, 240))
    before, font = game.memory.assets, pe.Font(blocks, letters="a")
    label = game.hud.text("a", font=font, shadow=False)
    for letter in "ŁЖж\U0001f600\u2126a1":
        label.text = letter * 2
        assert (ink(game), font.measure(letter).x) == (2 * 12 * WIDTHS[letter], WIDTHS[letter])
    assert [each.name for each in game.memory.assets[len(before) :]] == ["blocks.ttf 16"]
    label.destroy()
    assert game.memory.assets == before


def test_a_score_keeps_its_texture_and_a_long_story_stays_small(new_game, blocks):
    game = new_game("ps1")
    label = game.hud.text("Ж", font=pe.Font(blocks), shadow=False)
    first = game.memory.assets[-1]
    for label.text in ("Ж1", "Ж11", "1", "Ж"):
        assert game.memory.assets[-1] is first
    for start in range(0, 450, 15):
        label.text = MANY[start : start + 15]
        assert game.memory.assets[-1].bytes <= 256 * 256 + 512  # and a palette
    assert ink(game) == 15 * 16 * 12


def test_accents_and_syllables_that_were_taken_apart_are_one_letter(blocks):
    font = pe.Font(blocks)
    assert font.measure(unicodedata.normalize("NFD", "й한")).x == 8 + 11
    assert font.measure("\ufeffЙ\xad\U0001f600\ufe0f\u2126\ud800").x == 8 + 9 + 10 + 2


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("Cafe\u0301", "Café"),
        ("a\r\nb\rc\u2028d", "a\nb\nc\nd"),
        ("a\tb\nabcd\te", "a   b\nabcd    e"),
        ("1\xa02\u202f3\u20094\u30005", "1 2 3 4 5"),
        ("\ufeffa\u200bb\xadc\u200d\u2060d\ufe0f\u200e\0", "abcd"),
        ("\u201cit\u2019s\u201d \u2013 \u2014\u2212 so\u2026", '"it\'s" - -- so...'),
        ("\ufb01n \uff21 \u2074", "fin A ?"),
    ],
)
def test_pasted_text_looks_as_if_it_were_typed(game, pasted, plain):
    widgets, pictures = [game.hud.text(), game.hud.button("", print)], []
    for text in (pasted, plain):
        for widget in widgets:
            widget.text = text
        assert widgets[0].text == text
        pictures.append(picture(game))
    assert np.array_equal(*pictures)


def test_a_large_bmfont_loads_only_what_is_shown(new_game, tmp_path):
    Image.new("L", (16, 16), 255).save(tmp_path / "page.png")
    rows = [f"char id={ord(each)} x=0 y=0 width=15 height=15 xoffset=0 yoffset=0 xadvance=16" for each in MANY]
    (tmp_path / "a.fnt").write_text("\n".join(["common lineHeight=16", "page id=0 file=page.png", *rows]))
    game = new_game("ps1")
    game.hud.text(MANY[-3:], font=pe.Font(tmp_path / "a.fnt"), shadow=False)
    assert ink(game) == 3 * 15 * 15
