"""Files as people save them give what the clean ones give, or a message that names the cause."""

import gzip
import os
import re
import struct
import unicodedata
import zlib

import numpy as np
import pytest
from drawings import quiet
from helpers import ROOT
from PIL import Image
from samples import CUB, MAP, MTL, OBJ, SETTINGS, SVG, samples

import pyengine as pe
from pyengine.base.files import text_of
from pyengine.examples.racer.settings import World

pytestmark = quiet

TEXT = ["obj", "gltf", "svg", "map", "cub", "settings", "profile", "fnt"]


def tabs(text):
    """For the spaces between words, but not those in names, quotes or a grid."""
    return re.sub(r'("[^"\n]*"|peinture été|(?m:^ 1))| ', lambda found: found[1] or "\t", text)


def exponents(text):
    return re.sub(r"(?<![\w.\"])(\d+)\.(\d+)(?![\w.])", lambda n: f"{int(n[1] + n[2])}E-{len(n[2])}", text)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "crlf twice": lambda text: text.replace("\n", "\r\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "utf-16 big-endian unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1": lambda text: text.encode("latin-1"),
    "tabs": tabs,
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "no last newline": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "ctrl-z": lambda text: text + "\x1a",
    "exponents": exponents,
    "backslashes": lambda text: text.replace('"skins/', '"skins\\\\').replace("skins/", "skins\\"),
    "wrong case in paths": lambda text: text.replace("skins/café", "SKINS/CAFÉ").replace(".png", ".PNG"),
    "a mac's accents in paths": lambda text: text.replace("café", unicodedata.normalize("NFD", "café")),
}


def facts(kind, folder, changes=()):
    sample = samples()[kind]
    return sample.facts(sample.load(sample.write(folder, changes)))


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", TEXT)
def test_text_however_it_is_saved(tmp_path, kind, way):
    files = samples()[kind].files
    changes = {name: SAVED[way](files[name]) for name in files if name.endswith(("mtl", next(iter(files))))}
    assert facts(kind, tmp_path / "saved", changes) == facts(kind, tmp_path / "clean")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "cp1252"]
)
def test_a_short_or_odd_text_is_not_taken_for_another_encoding(encoding):
    words = ["", "é", "ÉÈÀÇ", "€5 — ½°", "ÅÄÖ åäö", "charset=koi8-r"]
    words += [] if encoding == "cp1252" else ["Гонки", "日本の道", "🏁"]
    for word in words:
        for form in ("*.log{}", "#N#{}", 'title = "{}"', "newmtl {}\nKd 1 0 0", "v 0 0 0\n" * 999 + "# {}"):
            for text in (form.format(word), form.format(word) + "\n"):
                assert text_of("a", text.encode(encoding)) == text


def test_a_comment_in_another_code_page_does_no_harm(tmp_path):
    changes = {"car.obj": "# 車、道\n".encode("shift_jis") + OBJ.encode("cp1252")}
    assert facts("obj", tmp_path / "saved", changes) == facts("obj", tmp_path / "clean")


@pytest.mark.parametrize("kind", samples())
def test_upper_case_extensions_in_a_folder_with_spaces_and_accents(tmp_path, kind):
    sample = samples()[kind]
    path = sample.write(tmp_path / "Mes jeux [été] 100%" / "日本")
    for file in [file for file in path.parent.rglob("*") if file.is_file()]:
        file.rename(file.with_suffix(file.suffix.upper()))
    assert sample.facts(sample.load(path.with_suffix(path.suffix.upper()))) == facts(kind, tmp_path / "clean")


@pytest.mark.parametrize(
    "changes",
    [
        {"car.mtl": MTL.encode("latin-1")},
        {"car.mtl": unicodedata.normalize("NFD", MTL).replace("peinture ", "peinture\xa0")},
        {"car.mtl": MTL.replace("skins/", "C:\\Users\\Zoé\\My game\\skins\\")},
        {"car.mtl": MTL.replace("skins/café.png", '"//server/share/skins/café.png"')},
        {"car.mtl": MTL.replace("newmtl glass", "\ufeffnewmtl glass")},
        {"car.obj": OBJ.replace("v 2.25 1.5 0", "  V +2.25 \\\n 1.5 0. # corner")},
    ],
)
def test_obj_from_several_hands(tmp_path, changes):
    assert facts("obj", tmp_path / "saved", changes) == facts("obj", tmp_path / "clean")


def test_a_texture_whose_name_on_disk_is_in_latin_1(tmp_path):
    path = samples()["obj"].write(tmp_path)
    os.rename(tmp_path / "skins/café.png", os.fsencode(tmp_path / "skins") + b"/caf\xe9.png")  # noqa: PTH104
    assert pe.load_model(path).materials[0].texture.size == (4, 4)


def test_exporters_habits_in_obj(tmp_path):
    changes = {"car.obj": OBJ.replace("vn 0 0 1", "vn -1.#IND00 nan nan")}
    changes["car.mtl"] = MTL.replace("Kd 1 0.5 0.25", "Kd 0 0 0").replace("Kd 0 0.5 1", "Kd 200 100 50")
    with pytest.warns(pe.AssetWarning, match="line 5: 'Kd' goes from 0 to 1"):
        model = pe.load_model(samples()["obj"].write(tmp_path, changes))
    assert [material.color[:3] for material in model.materials] == [(255, 255, 255), (200, 100, 50)]
    assert (model.meshes[0].normals[:, 2] > 0.99).all()


@pytest.mark.parametrize(("gap", "indent"), [("\t", ""), (" ", ""), (",", ""), (";", ""), ("", "\t")])
def test_a_map_from_a_spreadsheet_or_indented(tmp_path, gap, indent):
    text = "\n".join(indent + gap.join(row) for row in MAP.split())
    assert facts("map", tmp_path / "saved", {"a.txt": text}) == facts("map", tmp_path / "clean")


def test_toml_with_an_exponent_for_a_whole_number_and_a_backslash_that_became_a_tab(tmp_path):
    changes = {"a.toml": SETTINGS.replace("3000", "3e3").replace("skins/café", "skins\\tar")}
    changes["skins/tar.png"] = samples()["png"].files["a.png"]
    assert facts("settings", tmp_path / "saved", changes) == facts("settings", tmp_path / "clean")


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(SVG.encode()),
        SVG.replace("UTF-8", "macintosh").encode("mac-roman"),
        SVG.replace("UTF-8", "iso-8859-1").encode(),
        SVG.replace("H 150.5 A 50 50 0 0 1", "H150.5A50. 50. 0 01"),
        re.sub(r"<(/?)(?=\w)", r"<\1svg:", SVG).replace("xmlns=", "xmlns:svg="),
    ],
    ids=["compressed", "a declared encoding", "an untrue one", "bare points and joined flags", "a prefix"],
)
def test_svg_in_other_forms(tmp_path, saved):
    assert facts("svg", tmp_path / "saved", {"a.svg": saved}) == facts("svg", tmp_path / "clean")


ROAD = re.search(r'd="M 50.5[^"]*"', SVG)[0]


@pytest.mark.parametrize(
    ("kind", "name", "text", "cause"),
    [
        ("obj", "car.obj", OBJ.replace("2.25", "2,25"), "line 5: .*decimal point"),
        ("obj", "car.obj", OBJ.replace("v 0.5 0 0", "v0.5 0 0"), "line 4: .*needs spaces"),
        ("obj", "car.obj", OBJ.replace("v 0.5 0 0", "\u200bv 0.5 0 0"), "line 4: .*does not show"),
        ("obj", "car.obj", OBJ.replace("v 0.5 0 0", "v 0.5 0 1.#INF"), "line 4: .*not a finite"),
        ("obj", "car.obj", OBJ.encode("utf-16")[:-1], "cut short"),
        ("obj", "car.mtl", MTL.replace("0.5", "0,5"), "line 2: .*decimal point"),
        ("obj", "car.mtl", MTL.replace("2.5", "2,5"), "line 3: .*decimal point"),
        ("gltf", "a.gltf", samples()["gltf"].files["a.gltf"].replace("1.5]", "1,5]"), "translation.*decimal point"),
        ("gltf", "a.gltf", samples()["gltf"].files["a.gltf"].replace(": 0.5", ": 0,5"), r"line \d+: .*decimal point"),
        ("gltf", "a.gltf", samples()["gltf"].files["a.gltf"].replace("skins/", "skins\\"), "backslash"),
        ("svg", "a.svg", SVG.replace(ROAD, ROAD.replace(".", ",")), "line 7: .*'road'.*decimal point"),
        ("svg", "a.svg", SVG.replace("10.5 20.25", "10,5 20,25"), "line 6: .*translate.*decimal point"),
        ("svg", "a.svg", SVG.replace('x="50.5"', 'x="50,5"'), "line 14: .*decimal point"),
        ("svg", "a.svg", SVG.replace("scale(0.5)", "scale(0.5"), "line 6: .*transform"),
        ("svg", "a.svg", SVG.replace("H 150.5", "H 150.5e"), "'e' in the path data"),
        ("svg", "a.svg", SVG.replace('"10.5"', '"1,000"'), "decimals or thousands"),
        ("map", "a.txt", MAP.replace("#..D", "\t.D"), "line 2: there is a tab"),
        ("cub", "a.cub", CUB.replace(" 11111", "\t11111"), "line 9: there is a tab"),
        ("settings", "a.toml", SETTINGS.replace("9.75", "9,75"), "line 4: .*decimal point"),
        ("settings", "a.toml", SETTINGS.replace("0.5, 1.5", "0,5, 1,5"), "scale must have 2 parts.*decimal point"),
        ("settings", "a.toml", SETTINGS.replace("skins/", "skins\\"), "line 6: .*backslash"),
        ("settings", "a.toml", SETTINGS.replace('"left"', "“left”"), "line 10: .*curly quotes"),
        ("settings", "a.toml", SETTINGS.replace('"left"', "left"), "line 10: .*needs quotes"),
        ("profile", "a.toml", 'extends = "gone.toml"', "extends 'gone.toml', but there is no such file"),
        ("profile", "a.toml", "format = true", "format must be a whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_what_is_ambiguous_is_named(tmp_path, kind, name, text, cause):
    with pytest.raises(pe.AssetError, match=f"{name}.*{cause}"):
        facts(kind, tmp_path, {name: text})


@pytest.mark.parametrize("d", ["m 0,0 90,0 v 70 h -90 z", "M0,0,90,0,90,70,0,70Z", "M 0,0 L 90,0 L 90,70 L 0,70 Z"])
def test_whole_coordinates_are_not_taken_for_decimal_commas(tmp_path, d):
    assert facts("svg", tmp_path, {"a.svg": SVG.replace(ROAD, f'd="{d}"')})[0] == pytest.approx(160)


@pytest.mark.parametrize(("kind", "bands"), [(2, 3), (4, 2), (6, 4)], ids=["rgb", "grey and alpha", "rgba"])
def test_a_heightmap_of_16_bit_colour_keeps_its_precision(tmp_path, kind, bands):
    row = np.repeat([0, 100, 300, 65535], bands).astype(">u2").tobytes()
    chunks = (b"IHDR" + struct.pack(">2I5B", 4, 1, 16, kind, 0, 0, 0), b"IDAT" + zlib.compress(b"\0" + row), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    assert pe.Heightmap.load(path, height=655.35).heights[0] == pytest.approx([0, 1, 3, 655.35])


def test_an_image_of_floats_under_the_wrong_extension(tmp_path):
    Image.fromarray(np.float32([[0, 0.2, 1]])).save(tmp_path / "a.png", "TIFF")
    assert pe.Texture(tmp_path / "a.png").pixels[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("#2272e0", "skyblu"), "in air: unknown color 'skyblu'"),
        (("every = 4", "every = 0"), "props.pine.every must be from 1"),
        (("ambient", "ambiant"), "ambiant"),
        (("[0.55, -0.7, -0.35]", "[0,55, -0,7, -0,35]"), "direction"),
    ],
)
def test_a_slip_in_the_racers_data_is_named(tmp_path, change, cause):
    text = (ROOT / "pyengine/examples/racer/data/meadow/world.toml").read_text("utf-8")
    (tmp_path / "world.toml").write_text(text.replace(*change), "utf-16")
    with pytest.raises(pe.AssetError, match=rf"world\.toml: .*{cause}"):
        pe.Resources(tmp_path).settings("world.toml", World)
