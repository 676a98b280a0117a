import base64
import copy
import io
import json
import warnings

import numpy as np
import pytest
from gltf_builder import TRIANGLE, Gltf, about
from helpers import expected
from PIL import Image

import pyengine as pe


@pytest.fixture
def file():
    return Gltf()


def box(model, *when):
    return np.array([tuple(corner) for corner in model.bounds(*when)])


def png():
    data = io.BytesIO()
    Image.fromarray(np.array([[(255, 0, 0), (0, 0, 255)]], np.uint8)).save(data, "PNG")
    return data.getvalue()


def skinned(file, joints=(0, 0, 0, 0)):
    attributes = {"JOINTS_0": file.accessor([joints] * 3, "uint8"), "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * 3)}
    mesh = file.mesh([(0, 0, 1), (1, 0, 0), (0, 1, 0)], attributes, indices=file.accessor([0, 1, 2], "uint16"))
    file.add("nodes", rotation=about("x", -90), children=[1])
    file.add("nodes", name="joint")
    file.add("nodes", mesh=mesh, skin=0, translation=[5, 0, 0])
    file.add("skins", joints=[1], inverseBindMatrices=file.accessor([np.eye(4).ravel()]))
    return file


@pytest.mark.parametrize(("name", "right"), expected("gltf").items())
def test_real_files(shared, name, right):
    model = pe.load_model(shared / name)
    assert sum(len(mesh.triangles) for mesh in model.meshes) == right["triangles"]
    assert sum(len(mesh.positions) for mesh in model.meshes) == right["vertices"]
    assert box(model) == pytest.approx(np.array(right["rest_bbox"]), abs=2e-4)
    assert model.clips == tuple(clip["name"] for clip in right["animations"])
    for index, clip in enumerate(right["animations"]):
        assert model.duration(clip["name"] or index) == pytest.approx(clip["duration"], abs=1e-5)
        for pose in clip["poses"]:
            assert box(model, index, pose["t"]) == pytest.approx(np.array(pose["bbox"]), abs=2e-4)


def test_a_skin_follows_its_joints_and_not_its_own_node(file, tmp_path):
    assert skinned(file).load(tmp_path).meshes[0].positions[0] == pytest.approx((0, 1, 0), abs=1e-6)


def test_weights_are_normalised_over_every_set(file, tmp_path):
    attributes = {}
    for n, weight in enumerate((51, 153)):
        attributes[f"JOINTS_{n}"] = file.accessor([(n, 9, 9, 9)] * 3, "uint16")
        attributes[f"WEIGHTS_{n}"] = file.accessor([(weight, 0, 0, 0)] * 3, "uint8", normalized=True)
    file.add("nodes", translation=[4, 0, 0])
    file.add("nodes", translation=[0, 4, 0])
    file.add("nodes", mesh=file.mesh(attributes=attributes), skin=file.add("skins", joints=[0, 1]))
    assert file.load(tmp_path).meshes[0].positions[0] == pytest.approx((1, 3, 0))


def test_node_trees(file, tmp_path):
    mesh = file.mesh()
    file.add("nodes", name="wheel", mesh=mesh, translation=[1, 0, 0], scale=[2, 2, 2])
    file.add("nodes", name="car", rotation=about("z", 90), children=[0])
    file.add("nodes", name="mirror", mesh=mesh, matrix=[-1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1])
    file.add("nodes", name="elsewhere", mesh=mesh)
    file.update(scene=1, scenes=[{"nodes": [3]}, {"nodes": [1, 2]}])
    model = file.load(tmp_path)
    wheel, mirror = model.meshes
    assert model.nodes == ("car", "wheel", "mirror")
    assert wheel.positions == pytest.approx(np.array([(0, 1, 0), (0, 3, 0), (-2, 1, 0)]))
    assert mirror.positions == pytest.approx(np.array([(0, 0, 7), (-1, 0, 7), (0, 3, 7)]))
    a, b, c = mirror.positions[mirror.triangles[0]]
    assert np.cross(b - a, c - a)[2] > 0
    assert mirror.normals[0] == pytest.approx((0, 0, 1))


def test_strided_normalised_and_sparse_accessors(file, tmp_path):
    rows = np.zeros(3, [("uv", "u2", 2), ("position", "i1", 4)])
    rows["uv"], rows["position"][:, :3] = [(0, 65535), (13107, 0), (0, 0)], [(-128, 0, 0), (127, 0, 0), (0, 0, 0)]
    shared = {"bufferView": file.view(rows.tobytes(), byteStride=8), "count": 3, "normalized": True}
    indices = {"bufferView": file.view(b"\2"), "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": file.view(bytes([0, 127, 0]))}}
    attributes = {
        "POSITION": file.add("accessors", **shared, byteOffset=4, componentType=5120, type="VEC3", sparse=sparse),
        "TEXCOORD_0": file.add("accessors", **shared, componentType=5123, type="VEC2"),
    }
    file.add("nodes", mesh=file.mesh(attributes=attributes))
    mesh = file.load(tmp_path).meshes[0]
    assert mesh.positions.tolist() == [[-1, 0, 0], [1, 0, 0], [0, 1, 0]]
    assert mesh.uvs == pytest.approx(np.array([(0, 1), (0.2, 0), (0, 0)]))
    del file["accessors"][0]["bufferView"]
    assert file.load(tmp_path).meshes[0].positions.tolist() == [[0, 0, 0], [0, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(file, tmp_path, mode, order):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    file.add("nodes", mesh=file.mesh(square, mode=mode, indices=file.accessor(order, "uint8")))
    file.add("nodes", mesh=file.mesh(mode=1))
    with pytest.warns(pe.AssetWarning, match=r"points or lines.*meshes\[1\]"):
        (mesh,) = file.load(tmp_path).meshes
    a, b, c = mesh.positions[mesh.triangles.T]
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize(
    ("interpolation", "values", "right"),
    [
        ("STEP", [2, 10], [2, 2, 10, 10]),
        ("LINEAR", [2, 10], [2, 4, 10, 10]),
        ("CUBICSPLINE", [99, 1, 3, 27, 27, 99], [1, 1.5**3, 27, 27]),  # t cubed
    ],
)
def test_interpolation(file, tmp_path, interpolation, values, right):
    node = file.add("nodes", mesh=file.mesh())
    file.clip("slide", node, "translation", [1, 3], [(x, 0, 0) for x in values], interpolation)
    model = file.load(tmp_path)
    assert [model.bounds("slide", time)[0].x for time in (0, 1.5, 3, 9)] == pytest.approx(right)


def test_rotation_takes_the_short_way_at_an_even_rate(file, tmp_path):
    node = file.add("nodes", mesh=file.mesh())
    file.clip("turn", node, "rotation", [0, 1], [about("z", 0), np.negative(about("z", 120))])
    assert box(file.load(tmp_path), 0, 0.25)[:, 0] == pytest.approx((-0.5, np.sqrt(0.75)), abs=1e-6)


def test_a_transformed_model_keeps_its_clips(shared):
    fox = pe.load_model(shared / "gltf/Fox.glb")
    moved = fox.transformed(pe.Mat4.scale((0.5, 1, 2))).transformed(pe.Mat4.translate((1, 2, 3)))
    assert box(moved, "Run", 0.3) == pytest.approx(box(fox, "Run", 0.3) * (0.5, 1, 2) + (1, 2, 3))
    for clip, message in (("Fly", "choose from 'Survey', 'Walk', 'Run'"), (3, "from 0 to 2")):
        with pytest.raises(ValueError, match=message):
            fox.bounds(clip)


def test_materials(file, tmp_path):
    for material in (
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.21586, 0, 0.2]}, "doubleSided": True},
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}, "alphaMode": "BLEND"},
        {"alphaMode": "MASK", "extensions": {"KHR_materials_unlit": {}}},
        {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0, 1, 0]},
    ):
        file.add("nodes", mesh=file.mesh(material=file.add("materials", **material)))
    assert file.load(tmp_path).materials == (
        pe.Material(color=(255, 128, 0), two_sided=True),
        pe.Material(color=(255, 255, 255, 51), blend="alpha"),
        pe.Material(cutout=True, lit=False, blend="opaque"),
        pe.Material(color=(0, 255, 0), lit=False),
    )


def textured(file, **image):
    sampler = file.add("samplers", magFilter=9728)
    mapping = {"index": file.add("textures", source=file.add("images", **image), sampler=sampler), "texCoord": 1}
    mapping["extensions"] = {"KHR_texture_transform": {"scale": [2, 1], "offset": [0, 5], "rotation": np.pi / 2}}
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": mapping})
    uvs = file.accessor([(0, 0), (1, 0), (0, 1)])
    file.add("nodes", mesh=file.mesh(attributes={"TEXCOORD_1": uvs}, material=material))
    return file


@pytest.mark.parametrize("where", ["view", "data", "file"])
def test_images(file, tmp_path, where):
    (tmp_path / "red paint.png").write_bytes(png())
    uri = "red%20paint.png" if where == "file" else "data:image/png;base64," + base64.b64encode(png()).decode()
    model = textured(file, **{"bufferView": file.view(png())} if where == "view" else {"uri": uri}).load(tmp_path)
    texture = model.materials[0].texture
    assert (texture.pixels.tolist(), texture.filter) == ([[[255, 0, 0, 255], [0, 0, 255, 255]]], "nearest")
    assert model.meshes[0].uvs == pytest.approx(np.array([(0, 5), (0, 3), (1, 5)]), abs=1e-6)


@pytest.mark.filterwarnings("ignore::pyengine.errors.AssetWarning")
def test_files_beside_it(file, tmp_path):
    path = textured(file, uri="gone.png").save(tmp_path / "a.gltf", uri="my%20data.bin")
    with pytest.raises(pe.AssetError, match=r"data\.bin', which is missing"):
        pe.load_model(path)
    (tmp_path / "my data.bin").write_bytes(file.data)
    with pytest.warns(pe.AssetWarning, match=r"'gone\.png' is missing"):
        assert pe.load_model(path).meshes[0].positions.tolist() == [list(point) for point in TRIANGLE]
    (tmp_path / "my data.bin").write_bytes(file.data[:-1])
    with pytest.raises(pe.AssetError, match="truncated"):
        pe.load_model(path)


def test_addresses_are_refused(file, tmp_path):
    with pytest.raises(pe.AssetError, match="only files are read"):
        textured(file, uri="scheme:a.png").load(tmp_path)


def test_shape_keys_keep_their_set_weights(file, tmp_path):
    mesh = file.mesh(targets=[{"POSITION": file.accessor([(0, 0, 4)] * 3)}])
    file.clip("smile", file.add("nodes", mesh=mesh, weights=[0.5]), "weights", [0, 1], [0, 1])
    assert file.load(tmp_path).bounds()[0].z == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: f.update(extensionsRequired=["KHR_materials_unlit", "KHR_draco_mesh_compression", "X_y"]),
         "requires KHR_draco_mesh_compression, X_y,"),
        (lambda f: f["asset"].update(version="1.0"), "glTF 1.0"),
        (lambda f: f["nodes"][2].update(mesh=-1), r"nodes\[2\] refers to meshes\[-1\]"),
        (lambda f: f["nodes"][2].update(children=[1]), "two parents"),
        (lambda f: f["nodes"][1].update(children=[0]), "its own ancestor"),
        (lambda f: f["accessors"][0].update(count=4), "ends at byte 16 of a buffer view of 12"),
        (lambda f: f["accessors"][0].update(count=10**12, bufferView=None), "too large"),
        (lambda f: f["meshes"][0]["primitives"][0].update(indices=f.accessor([0, 1, 3], "uint32")), "index 3"),
        (lambda f: f.clear() or f.update(skinned(Gltf())) or setattr(f, "data", b"\7" + f.data[1:]), "joint 7"),
        (lambda f: f.clip("a", 1, "scale", [1, 0], [(1, 1, 1)] * 2), "backwards"),
        (lambda f: f.clip("a", 1, "scale", [0, 1], [(1, 1, np.nan)] * 2), "not finite"),
    ],
)  # fmt: skip
def test_damage_is_named(file, tmp_path, damage, message):
    damage(skinned(file))
    with pytest.raises(pe.AssetError, match=rf"a\.glb.*{message}"):
        file.load(tmp_path)


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_every_truncation_is_an_error(file, tmp_path, name):
    path = skinned(file).save(tmp_path / name)
    whole = path.read_bytes()
    for length in [*range(30), *range(30, len(whole), 7), len(whole) - 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(pe.AssetError):
            pe.load_model(path)


def places(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(inner, (*path, key))


def test_any_wrong_value_loads_or_is_an_asset_error(file, tmp_path):
    textured(skinned(file), bufferView=file.view(png())).clip("a", 1, "rotation", [0, 1], [about("x", 9)] * 2)
    path = file.save(tmp_path / "a.gltf")
    whole, refused = json.loads(path.read_text()), 0
    wrong = [None, -1, 1, 10**30, 3e38, "x", [], {}, [[]], float("nan"), 0]
    for number, (*steps, last) in enumerate(places(whole)):
        for value in (wrong * 2)[number % len(wrong) :][:3]:
            holder = document = copy.deepcopy(whole)
            for step in steps:
                holder = holder[step]
            holder[last] = value
            path.write_text(json.dumps(document))
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", pe.AssetWarning)
                    model = pe.load_model(path)
                assert np.isfinite(box(model, 0 if model.clips else None, 0.5)).all()
            except pe.AssetError:
                refused += 1
    assert refused > 150
