import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from drawings import CIRCLE, graph, layer, write
from helpers import command
from PIL import Image
from pytest import approx

import pyengine as pe
from pyengine.devtools.cli.main import commands


def run(*arguments):
    result = CliRunner().invoke(commands, ["track", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def underlay(path):
    """Its pixels, and the drawing's x and y at their centres."""
    (image,) = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}image")
    data = image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(data)))).astype(int)
    left, top, width, height = (float(image.get(key)) for key in ("x", "y", "width", "height"))
    rows, columns = np.indices(pixels.shape[:2]) + 0.5
    return pixels, left + columns * width / pixels.shape[1], top + rows * height / pixels.shape[0]


def test_the_underlay_is_aligned_across_tiles_and_heights(tmp_path):
    block = layer("obstacles", '<rect x="104" y="7" width="3" height="4" fill="lime" data-height="40"/>')
    body = f'<g transform="translate(7 9)">{CIRCLE}</g>{block}' + graph("height", "M 0,600 L 50,500 100,600", 0, 80)
    drawing = write(tmp_path, body, 'width="90mm" height="90mm" viewBox="-150 -150 300 300"')
    run(drawing, "--underlay", tmp_path / "b.svg", "--size", 1100, "--length", 400 * np.pi, "--obstacles")
    pixels, x, y = underlay(tmp_path / "b.svg")
    pixel, outside = x[0, 1] - x[0, 0], np.abs(np.hypot(x - 7, y - 9) - 100) - 4.5  # 9 m at 2 m a unit
    assert pixels.shape == (1100, 1100, 4)
    assert (pixels[outside < -pixel, 3] == 255).all() and (pixels[outside > pixel, 3] == 0).all()
    lime = (pixels[..., 1] > 130) & (pixels[..., 0] < 40)
    assert (x[lime].min(), x[lime].max(), y[lime].min(), y[lime].max()) == approx((104, 107, 7, 11), abs=pixel)

    run(drawing, "-o", tmp_path / "plain.png", "--size", 300)
    plain = np.asarray(Image.open(tmp_path / "plain.png"))
    assert not ((plain[..., 1] > 130) & (plain[..., 0] < 40)).any()


def test_its_own_output_gets_a_new_layer_and_keeps_the_rest(tmp_path):
    a, b, c = (tmp_path / f"{name}.svg" for name in "abc")
    assert "3 coin" in run(a, "--new", "--underlay", b, "--size", 50)
    run(b, "--underlay", c, "--size", 80)
    assert underlay(c)[0].shape[1] == 80
    text = c.read_text(encoding="utf-8")
    start = text.index('\n  <g id="pyengine-underlay"')
    end = text.index("</g>", start) + 4
    assert 'sodipodi:insensitive="true"' in text[start:end]
    assert text[:start] + text[end:] == a.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options", [("-o", "a.svg"), ("--underlay", "link.svg"), ("-o", "x", "--underlay", "x"), ("--new",)]
)
def test_nothing_is_overwritten(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    before = write(tmp_path, CIRCLE).read_bytes()
    (tmp_path / "link.svg").hardlink_to("a.svg")
    with pytest.raises(pe.AssetError, match=r"overwrite|exists"):
        run("a.svg", *options)
    assert (tmp_path / "a.svg").read_bytes() == before


def test_a_real_file_with_entities(shared, tmp_path):
    result = command("track", shared / "svg/commons_yas-marina.svg", "--underlay", "b.svg", "--size", 99, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "Note: the road narrows" in result.stdout
    assert underlay(tmp_path / "b.svg")[0].shape[0] == 99
