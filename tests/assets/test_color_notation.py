import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageColor

from pyengine.assets.color import rgba
from pyengine.assets.color_notation import named_colors, parse_color

WHOLE, REAL = r" ?[0-9]{1,3} ?", r" ?[0-9]{1,3}(\.[0-9]{0,2})?"
NOTATIONS = [
    r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})",
    rf"(rgb|RGB)\({WHOLE},{WHOLE},{WHOLE}\)",
    rf"rgba\({WHOLE},{WHOLE},{WHOLE},{WHOLE}\)",
    r"rgb\( ?[0-9]{1,3}% ?,[0-9]{1,2}%, [0-9]{1,2}%\)",
    rf"hs[lbv]\({REAL} ?,{REAL}%,{REAL}% ?\)",
]


def test_the_names_are_those_of_pillow():
    assert set(named_colors()) == set(ImageColor.colormap)
    for name in named_colors():
        assert rgba(name) == rgba(name.title()) == ImageColor.getcolor(name, "RGBA")


@pytest.mark.parametrize("pattern", NOTATIONS)
@given(st.data())
def test_each_notation_reads_as_in_pillow(pattern, data):
    text = data.draw(st.from_regex(pattern, fullmatch=True))
    assert tuple(parse_color(text)) == ImageColor.getrgb(text)


@pytest.mark.parametrize(
    "text",
    ["", "#", "#12345", "#12 456", "ff0000", "rgb(1,2)", "rgb(1,2,3,4)", "rgb(300,0,0)", f"hsv({'9' * 400},1%,1%)"],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="color"):
        rgba(text)
