import warnings

import numpy as np
import pytest
import references
from helpers import expected
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pytest import approx

import pyengine as pe

TRIANGLE = "v 0 0 0; v 1 0 0; v 0 1 0"


@pytest.fixture
def load(tmp_path):
    """In the texts, ";" stands for a line break."""

    def write_and_load(obj, mtl=None, library="a.mtl", encoding="utf-8", newline="\n"):
        for name, text in (("a.obj", obj), (library, mtl)):
            if text is not None:
                (tmp_path / name).write_bytes(text.replace("; ", newline).encode(encoding))
        return pe.load_model(tmp_path / "a.obj")

    return write_and_load


def totals(model):
    areas = [references.area(mesh.positions, mesh.triangles) for mesh in model.meshes]
    return sum(len(mesh.triangles) for mesh in model.meshes), sum(areas)


@pytest.mark.parametrize(("name", "want"), expected("obj").items(), ids=list(expected("obj")))
def test_real_files(shared, name, want):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        model = pe.load_model(shared / name)
    assert totals(model) == (want["triangles"], approx(want["area"], rel=1e-4))
    assert np.array(model.bounds()) == approx(np.array(want["bbox"]), rel=1e-6, abs=1e-6)
    unused = {"blue"} if "cornell" in name else set()  # its only face is commented out
    assert len(model.parts) == max(len(set(want["materials_used"]) - unused), 1)
    textures = {material.texture.name for material in model.materials if material.texture}
    assert textures <= {path.rpartition("/")[2] for path in want["textures_present"]}
    assert bool(textures) == bool(want["textures_present"])
    assert bool(notes) == ("missing_mtl" in want["features"] or "not in the source folder" in want["note"])
    assert (model.meshes[0].colors is not None) == ("vertex_colours" in want["features"])


def test_a_concave_face_is_not_fanned(load):
    assert totals(load("v 2 0 0; v 2 1 0; v 1 1 0; v 1 2 0; v 0 2 0; v 0 0 0; f 1 2 3 4 5 6")) == (4, approx(3))


def test_no_normals_and_uvs_on_only_some_objects(load):
    model = load(f"{TRIANGLE}; v 1 1 0; vt 0 0; o a; f 1/1 2/1 3/1; o b; f 2 4 3")
    assert totals(model) == (2, approx(1))
    assert np.allclose(model.meshes[0].normals, (0, 0, 1))


@pytest.mark.parametrize(("smoothing", "vertices"), [("s off", 6), ("s 1", 4)])
def test_smoothing_groups_share_normals(load, smoothing, vertices):
    assert len(load(f"{TRIANGLE}; v 1 1 1; {smoothing}; f 1 2 3; f 2 4 3").meshes[0].positions) == vertices


def test_spaces_options_and_letter_case_in_file_names(load, tmp_path):
    (tmp_path / "Tex").mkdir()
    Image.new("RGB", (2, 2), "red").save(tmp_path / "Tex" / "red paint.png")
    obj = f"mtllib my car.mtl; {TRIANGLE}; vt 0.5 0.125; usemtl a; f 1/1 2/1 3/1"
    ((mesh, material),) = load(obj, r"newmtl a; map_Kd -clamp on -s 2 2 1 tex\red paint.PNG", "my car.mtl").parts
    assert tuple(material.texture.pixels[0, 0]) == (255, 0, 0, 255)
    assert tuple(mesh.uvs[0]) == (1, 0.75)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_each_face_keeps_its_material(load, encoding, newline):
    obj = f"mtllib a.mtl; {TRIANGLE}; usemtl é#1; f 1 2 3 # red; usemtl g; f -1 -2 \\; -3"
    model = load(obj, "newmtl é#1; Kd 1 0 0; newmtl g; Kd 0 1E0 0; d 0.2", encoding=encoding, newline=newline)
    assert [material.color for material in model.materials] == [(255, 0, 0, 255), (0, 255, 0, 51)]


@pytest.mark.parametrize("red", ["1 0 0", "255 0 0"])
def test_vertex_colours(load, red):
    colors = load(f"v 0 0 0 {red}; v 1 0 0; v 0 1 0 0 0 0; f 1 2 3").meshes[0].colors
    assert colors[:, :3].tolist() == [[255, 0, 0], [255, 255, 255], [0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TRIANGLE}; f 1 2 4", "line 4: there is no vertex 4"),
        (f"{TRIANGLE}; f 1 2 0", "line 4: there is no vertex 0"),
        (f"{TRIANGLE}; f 1 2 -4", "line 4: there is no vertex -4"),
        (f"{TRIANGLE}; f 1//9 2 3", "line 4: there is no normal 9"),
        (f"{TRIANGLE}; f 1 2", "line 4: a face needs 3"),
        (f"{TRIANGLE}; f 1 2 x", "line 4: 'x' is not a corner"),
        ("v 0,5 0 0", "line 1: .*decimal point"),
        ("; v nan 0 0", "line 2: 'nan' is not a finite"),
        ("v 0 0", "line 1: 'v' needs 3"),
        ("", "has no faces"),
        ("\0\0\0binary", "not a text file"),
    ],
)
def test_broken_files_are_named_with_the_cause(load, text, message):
    with pytest.raises(pe.AssetError, match=rf"a\.obj.*{message}"):
        load(text)


def test_missing_files(load, tmp_path):
    for name, message in (("none.obj", "no such file"), ("car.blend", "no such file")):
        with pytest.raises(pe.AssetError, match=f"{name}.*{message}"):
            pe.load_model(tmp_path / name)
    with pytest.warns(pe.AssetWarning, match=r"a\.mtl, line 3: the texture 'gone\.png' is missing"):
        model = load(f"mtllib a.mtl; {TRIANGLE}; usemtl a; f 1 2 3", "newmtl a; Kd 0 0 1; map_Kd gone.png")
    assert model.materials[0].color == (0, 0, 255, 255)


def test_a_long_spiral_keeps_its_area(load):
    turns = np.linspace(1, 60, 1000)
    corners = np.concatenate([(turns + 0.5) * np.exp(1j * turns), (turns * np.exp(1j * turns))[::-1]])
    text = "".join(f"v {z.real} {z.imag} 0; " for z in corners) + "f " + " ".join(map(str, range(1, 2001)))
    assert totals(load(text)) == (1998, approx((corners.conj() * np.roll(corners, -1)).imag.sum() / 2))


NUMBERS = st.sampled_from(
    ["0", "1", "-2.5", "+.5", "3.", "1e-3", "2E2", "0.1234567890123456789"] * 9 + ["1e", "-", "1e99"]
)
INDICES = st.sampled_from(["1", "2", "3", "-1", "-3", "02"] * 12 + ["", "0", "-9", "77", "+1", "12345678901"])
CORNERS = st.lists(INDICES, min_size=1, max_size=3).map("/".join)
LINES = st.one_of(
    st.tuples(st.sampled_from(["v", "vt", "vn"]), st.lists(NUMBERS, min_size=3, max_size=9)),
    st.tuples(st.just("f"), st.lists(CORNERS, min_size=3, max_size=5)),
    st.sampled_from([("s", ["1"]), ("s", ["off"]), ("", []), ("vt", ["1"]), ("f", ["1", "2", "3"] * 6)]),
).map(lambda line: " ".join([line[0], *line[1]]))


@given(lines=st.lists(LINES, max_size=6), repeats=st.sampled_from([1, 100]))
def test_the_core_and_python_read_the_same(load, lines, repeats):
    """The core leaves a line with a comment to Python."""
    start = [f"{keyword} {values}" for keyword in ("v", "vt", "vn") for values in ("0 0 1", "1 0 0", "0 1 0")]
    results = []
    for ending in ("; ", " # why; "):
        try:
            (mesh,) = load(ending.join([*start, *lines * repeats, "f 1 2 3"])).meshes
            arrays = mesh.positions, mesh.triangles, mesh.uvs, mesh.normals, mesh.colors
            results.append([None if each is None else each.tolist() for each in arrays])
        except pe.AssetError as error:
            results.append(str(error))
    assert results[0] == results[1]
