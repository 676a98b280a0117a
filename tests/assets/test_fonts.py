import numpy as np
import pytest
from helpers import picture
from PIL import Image, ImageDraw, ImageFont

import pyengine as pe

BMFONT = """info face="Two Bars" size=8 padding=0,0,0,0
common lineHeight=6 base=5 scaleW=12 scaleH=5 pages=2 packed=0
page id=0 file="the page.png"
page id=1 file="second.png"
chars count=3
char id=65   x=1 y=0 width=2 height=4 xoffset=1  yoffset=1 xadvance=4 page=0 chnl=15
char id=8364 x=0 y=0 width=3 height=1 xoffset=-1 yoffset=0 xadvance=5 page=1 chnl=15
char id=32   x=0 y=0 width=0 height=0 xoffset=0  yoffset=0 xadvance=2 page=0 chnl=15
kernings count=1
kerning first=65 second=8364 amount=2
"""


@pytest.fixture
def truetype(tmp_path):
    (tmp_path / "face.TTF").write_bytes(ImageFont.load_default(10).font_bytes)
    return tmp_path / "face.TTF"


@pytest.fixture
def bmfont(tmp_path):
    Image.new("RGBA", (12, 5), (255, 255, 255, 0)).save(tmp_path / "the page.png")
    with Image.open(tmp_path / "the page.png") as page:
        page.paste("white", (1, 0, 3, 4))
        page.save(tmp_path / "the page.png")
    Image.new("L", (12, 5), 255).save(tmp_path / "second.png")
    (tmp_path / "bars.fnt").write_text(BMFONT)
    return tmp_path / "bars.fnt"


def drawn(game, text, font, **options):
    game.hud.text(text, font=font, shadow=False, **options)
    width, height = font.measure(text)
    rows = picture(game)[: int(height), : int(width), 0]
    return ["".join("#" if value > 127 else "." for value in row) for row in rows]


@pytest.mark.parametrize("scale", [1, 3])
def test_truetype_is_as_pillow_draws_it_and_sharp_on_a_fine_screen(new_game, renderer, truetype, scale):
    game, want = (
        new_game(renderer=renderer, size=(160 * scale, 240 * scale)),
        Image.new("L", (160 * scale, 240 * scale)),
    )
    game.hud.text("Wig 世", (5, 7), font=pe.Font(truetype, size=20), shadow=False)
    face = ImageFont.truetype(truetype, 20 * scale, layout_engine=ImageFont.Layout.BASIC)
    baseline = (7 + ImageFont.truetype(truetype, 20).getmetrics()[0]) * scale
    ImageDraw.Draw(want).text((5 * scale, baseline), "Wig ?", 255, face, anchor="ls")
    assert np.abs(picture(game)[..., 0] - np.asarray(want)).max() <= 17  # one step of 4-bit alpha


def test_bmfont_has_offsets_pages_and_kerning(game, bmfont):
    assert drawn(game, "a€ Az", pe.Font(bmfont)) == [
        "...###.........",
        *[".##.........##."] * 4,
        "...............",
    ]
    assert pe.Font(bmfont).measure("A€\nA") == (4 + 2 + 5, 12)


@pytest.mark.parametrize(("align", "last_line"), [("left", "#......."), ("center", "...#...."), ("right", "......#.")])
def test_a_grid_may_be_proportional_and_lines_align(game, align, last_line):
    grid = np.array([[9, 255, 9, 9], [255, 255, 255, 9]])
    font = pe.Font(grid, cell=(4, 1), letters="im", proportional=True)
    assert drawn(game, "mm\ni", font, align=align) == ["###.###.", last_line]
    assert pe.Font(grid, cell=(4, 1), letters="im").measure("i m") == (12, 1)


def test_a_font_is_charged_while_a_widget_uses_it(new_game, truetype):
    game, font = new_game("handheld"), pe.Font(truetype, size=12, letters="0123456789")
    before, widgets = game.memory.assets, [game.hud.text("1", font=font), game.hud.button("2", print, font=font)]
    widgets.pop().destroy()
    (charge,) = game.memory.assets[len(before) :]
    assert (charge.name, charge.bytes <= 64 * 32 // 2) == ("face.TTF 12", True)
    widgets.pop().destroy()
    assert game.memory.assets == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("second.png", "gone.png", "line 4: the page 'gone.png' is missing"),
        ("x=1 y=0", "x=11 y=0", "line 6: the letter lies outside its page"),
        ("xadvance=4", "xadvance=four", "line 6: 'char' needs a number for xadvance=, got four"),
        ("packed=0", "packed=1", "line 2: its letters are packed"),
        ("info", "<?xml", "not in BMFont's text format"),
        ("common", "#", "no 'common' line"),
    ],
)
def test_a_bad_bmfont_is_named(bmfont, old, new, cause):
    bmfont.write_text(BMFONT.replace(old, new))
    with pytest.raises(pe.AssetError, match=rf"bars\.fnt.*{cause}"):
        pe.Font(bmfont)


def test_other_bad_fonts(truetype, bmfont):
    with pytest.raises(pe.BadValueError, match="a BMFont takes no size"):
        pe.Font(bmfont, size=12)
    with pytest.raises(pe.BadValueError, match="3 letters do not fit"):
        pe.Font(np.zeros((4, 8)), cell=(4, 4), letters="abc")
    truetype.write_bytes(truetype.read_bytes()[:300])
    with pytest.raises(pe.AssetError, match=r"face\.TTF: is not a TrueType"):
        pe.Font(truetype)
