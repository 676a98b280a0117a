import struct
import sys

import numpy as np
import pytest
from PIL import Image

import pyengine as pe

PLY = """ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 0 0
2 0 0 255 0 0
2 3 0 255 0 0
0 3 0 255 0 0
4 0 1 2 3
"""
DAE = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset>
<library_images><image id="paint"><init_from>paint.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
<diffuse><texture texture="paint" texcoord="uv"/></diffuse></lambert>
</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 0 2</float_array><technique_common>
<accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source>
<source id="u"><float_array id="ua" count="6">0 0 1 0 0 1</float_array><technique_common>
<accessor source="#ua" count="3" stride="2"><param name="S"/><param name="T"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#u" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="wheel" name="wheel"><translate>5 0 0</translate>
<instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="m" target="#m"/>
</technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""


@pytest.fixture
def load(tmp_path):
    pytest.importorskip("assimp_py")

    def write_and_load(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return pe.load_model(tmp_path / name)

    return write_and_load


def test_ply(load):
    model = load("a.ply", PLY)
    assert (len(model.meshes[0].triangles), tuple(model.bounds()[1])) == (2, (2, 3, 0))
    assert model.meshes[0].colors.tolist() == [[255, 0, 0, 255]] * 4


def test_stl(load):
    model = load("a.stl", bytes(80) + struct.pack("<I12fH", 1, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0))
    assert model.meshes[0].positions.tolist() == [[0, 0, 0], [4, 0, 0], [0, 5, 0]]
    assert model.meshes[0].normals.tolist() == [[0, 0, 1]] * 3  # the file's are zero


def test_collada_keeps_its_nodes_and_textures_and_stands_upright(load, tmp_path):
    Image.new("RGB", (2, 2), "blue").save(tmp_path / "paint.png")
    model = load("a.dae", DAE)
    assert model.meshes[0].positions == pytest.approx(np.array([(5, 0, 0), (6, 0, 0), (5, 2, 0)]), abs=1e-6)
    assert model.meshes[0].uvs.tolist() == [[0, 1], [1, 1], [0, 0]]
    assert "wheel" in model.nodes
    assert (model.materials[0].texture.name, model.materials[0].color) == ("paint.png", (255, 255, 255, 255))


def test_collada_is_in_metres(load, tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "paint.png")
    model = load("a.dae", DAE.replace("<asset>", '<asset><unit name="inch" meter="0.0254"/>'))
    assert tuple(model.bounds()[1]) == pytest.approx((6 * 0.0254, 2 * 0.0254, 0), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ply", PLY.replace("4 0 1 2 3", "4 0 1 2 2000000000")),
        ("a.ply", PLY[:150]),
        ("a.dae", DAE[:900]),
        ("a.stl", bytes(80) + struct.pack("<I6f", 9, *range(6))),
        ("a.fbx", b""),
        ("a.txt", "a shopping list"),
    ],
    ids=lambda value: value[:5],
)
def test_a_bad_file_is_an_asset_error(load, name, content):
    with pytest.raises(pe.AssetError, match=name):
        load(name, content)


def test_without_it_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "assimp_py", None)
    (tmp_path / "a.ply").write_text(PLY)
    with pytest.raises(pe.AssetError, match=r"pip install 'pyengine-handheld\[assimp\]'"):
        pe.load_model(tmp_path / "a.ply")


def test_a_crash_in_the_library_is_an_asset_error(load, tmp_path, monkeypatch):
    (tmp_path / "assimp_py.py").write_text("import os; os.abort()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(pe.AssetError, match="crashed"):
        load("a.ply", PLY)
