import hashlib

import numpy as np
import pytest
from helpers import expected
from PIL import Image

import pyengine as pe

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


@pytest.mark.parametrize(("name", "want"), expected("texture").items(), ids=list(expected("texture")))
def test_a_real_image(shared, name, want):
    assert hashlib.sha256(pe.Texture(shared / name).pixels.tobytes()).hexdigest() in want.values()


def test_sixteen_bit_grey_is_scaled_and_not_clipped(tmp_path):
    Image.fromarray(np.array([[0, 257 * 100, 65535]], np.uint16)).save(tmp_path / "grey.png")
    assert pe.Texture(tmp_path / "grey.png").pixels[0, :, 0].tolist() == [0, 100, 255]


def test_an_xpms_colours_may_be_named_or_of_any_depth(tmp_path):
    rows = ("4 1 4 1", "a c black", "b c #f00", "  c #00000000ffff", "c c gray20", "ab c")
    (tmp_path / "a.xpm").write_text("/* XPM */\nstatic char *a[] = {\n" + ",\n".join(f'"{row}"' for row in rows) + "};")
    assert pe.Texture(tmp_path / "a.xpm").pixels[0, :, :3].tolist() == [[0, 0, 0], [255, 0, 0], [0, 0, 255], [51] * 3]


def test_broken_images_are_named(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)).save(tmp_path / "whole.png")
    (tmp_path / "half.png").write_bytes((tmp_path / "whole.png").read_bytes()[:4000])
    (tmp_path / "text.png").write_text("hello")
    Image.new("1", (5000, 1)).save(tmp_path / "wide.png")
    for name, cause in (("half", "damaged"), ("text", "not an image"), ("wide", "4096"), ("none", "no such file")):
        with pytest.raises(pe.AssetError, match=rf"{name}\.png.*{cause}"):
            pe.Texture(tmp_path / f"{name}.png")


@pytest.mark.parametrize("color", ["orange", "#ffa500", "Orange", (255, 165, 0), np.array([255, 165, 0, 255])])
def test_ways_to_write_a_colour(color):
    assert pe.Material(color=color) == pe.Material(color=(255, 165, 0, 255))


def test_a_mesh_copies_its_arrays_and_is_read_only():
    given = np.array(CORNERS, float)
    mesh = pe.Mesh(given[:, ::-1], [(0, 1, 2)], colors=np.full((3, 3), 0.2))
    given[:] = 9
    assert (mesh.positions.max(), mesh.colors[0].tolist()) == (1, [51, 51, 51, 255])
    with pytest.raises(ValueError, match="read-only"):
        mesh.triangles[0, 0] = 99


def test_merging_tinting_and_faceting():
    merged = pe.Mesh.merge([pe.Mesh(CORNERS, [(0, 1, 2)]), pe.Mesh.quad().tinted("red")])
    assert np.array_equal(merged.positions[merged.triangles[1:]], pe.Mesh.quad().positions[pe.Mesh.quad().triangles])
    assert merged.colors[:, 1].tolist() == [255] * 3 + [0] * 4
    faceted = pe.Mesh.sphere(5).faceted()
    assert np.ptp(faceted.normals[faceted.triangles], axis=1).max() == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pe.Mesh(CORNERS, [(0, 1, 3)], normals=CORNERS), "vertex 3"),
        (lambda: pe.Mesh(CORNERS, [(0, 1, -1)]), "vertex -1"),
        (lambda: pe.Mesh(CORNERS, [(0, 1, 2**32 + 2)]), "whole numbers"),
        (lambda: pe.Mesh(CORNERS, [(0, 1, 1.5)]), "whole numbers"),
        (lambda: pe.Mesh(CORNERS, []), "at least one"),
        (lambda: pe.Mesh([(0, 0, np.nan)] * 3, [(0, 1, 2)]), "finite"),
        (lambda: pe.Mesh(CORNERS, [(0, 1, 2)], uvs=[(0, 0)]), r"uvs must have the shape \(3, 2\)"),
        (lambda: pe.Texture(np.full((2, 2, 3), 255.0)), "floats from 0 to 1"),
        (lambda: pe.Texture(np.zeros((0, 2, 3))), "each side"),
        (lambda: pe.Texture(np.zeros((2, 2)), format="rgb556"), "did you mean 'rgb565'"),
        (lambda: pe.Material(color="ornage"), "did you mean 'orange'"),
        (lambda: pe.Material(color=(256, 0, 0)), "0 to 255"),
        (lambda: pe.Fog("red", 5, 5), "beyond its start"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises(pe.BadValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("shares", "meant"),
    [
        ((1.0, 0.5, 0.0), "255, 128, 0"),
        ((1, 0.2, 0, 1), "255, 51, 0, 255"),
        (np.float32([0.2, 0.2, 0.2]), "51, 51, 51"),
        ((255, 0, 0, 0.5), "255, 0, 0, 128"),
        ((0.0, 0.0, 0.0, 1.0), "0, 0, 0, 255"),
    ],
)
def test_a_colour_from_0_to_1_is_refused_with_the_one_that_was_meant(shares, meant):
    with pytest.raises(ValueError, match=rf"0 to 255.*write \({meant}\)"):
        pe.Material(color=shares)


@pytest.mark.parametrize("color", [(1, 1, 0, 1), (0.0, 0.0, 0.0, 255), (127.6, 0.5, 0, 255 / 333), (1e-13, 0, 0, 9)])
def test_dark_and_computed_colours_are_taken_as_they_are(color):
    assert pe.Material(color=color).color == tuple(map(round, color))
