import warnings

import numpy as np
import pytest
from gltf_builder import TRIANGLE, Gltf, about

import pyengine as pe

ROOF = [(0, 1, 0), (0, 1, -1), (1, 0, 0), (-1, 0, 0)]  # two slopes that share a ridge


@pytest.fixture
def file():
    return Gltf()


def corners(mesh):
    return mesh.positions[mesh.triangles]


def face_normals(mesh):
    a, b, c = mesh.positions[mesh.triangles.T]
    normals = np.cross(b - a, c - a)
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def assert_lit_as_it_faces(mesh):
    assert mesh.normals[mesh.triangles] == pytest.approx(face_normals(mesh)[:, None].repeat(3, 1), abs=1e-5)


def roof(file, attributes=None, **more):
    return file.mesh(ROOF, attributes, indices=file.accessor([0, 2, 1, 0, 1, 3], "uint8"), **more)


def test_without_normals_it_is_flat(file, tmp_path):
    uvs = file.accessor([point[:2] for point in ROOF])
    file.add("nodes", mesh=roof(file, {"TEXCOORD_0": uvs}), scale=[3, 1, -1])
    (mesh,) = file.load(tmp_path).meshes
    assert_lit_as_it_faces(mesh)
    assert (face_normals(mesh)[:, 1] > 0).all()
    assert mesh.uvs * (3, 1) == pytest.approx(mesh.positions[:, :2])


def test_vertices_are_split_only_where_light_would_show_it(file, tmp_path):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    unlit = file.add("materials", extensions={"KHR_materials_unlit": {}})
    for mesh in (file.mesh(square, mode=6), roof(file, material=unlit), roof(file)):
        file.add("nodes", mesh=mesh)
    assert [len(mesh.positions) for mesh in file.load(tmp_path).meshes] == [4, 4, 6]


def test_split_vertices_keep_their_joints(file, tmp_path):
    joints = file.accessor([(0, 0, 0, 0)] * 3 + [(1, 0, 0, 0)], "uint8")
    mesh = roof(file, {"JOINTS_0": joints, "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * 4)})
    file.add("nodes")
    file.add("nodes", translation=[-5, 0, 0])
    file.add("nodes", mesh=mesh, skin=file.add("skins", joints=[0, 1]))
    right = np.array([*ROOF[:3], (-6, 0, 0)])[[[0, 2, 1], [0, 1, 3]]]
    assert corners(file.load(tmp_path).meshes[0]) == pytest.approx(right)


def test_shape_keys_move_every_attribute(file, tmp_path):
    attributes = {"TEXCOORD_0": file.accessor([(0, 0)] * 3), "COLOR_0": file.accessor([(0, 1, 0)] * 3)}
    targets = [
        {"POSITION": file.accessor([(0, 0, 0), (0, 0, 0), (0, 0, 2)]), "TEXCOORD_0": file.accessor([(1, 2)] * 3)},
        {"COLOR_0": file.accessor([(0.21586, 1, 0, -0.8)] * 3)},
    ]
    file.add("nodes", mesh=file.mesh(attributes=attributes, targets=targets))
    file["meshes"][0]["weights"] = [0.5, 1]
    (mesh,) = file.load(tmp_path).meshes
    assert (mesh.positions[2].tolist(), mesh.uvs[0].tolist()) == ([0, 1, 1], [0.5, 1])
    assert mesh.colors[0].tolist() == [128, 255, 0, 51]
    assert_lit_as_it_faces(mesh)


@pytest.mark.parametrize("seed", range(8))
def test_any_matrix_is_applied_whole(file, tmp_path, seed):
    """Most of these shear, and some mirror."""
    outer, inner = np.tile(np.eye(4), (2, 1, 1))
    outer[:3], inner[:3] = np.random.default_rng(seed).normal(size=(2, 3, 4))
    file.add("nodes", name="outer", matrix=outer.T.ravel().tolist(), children=[1])
    file.add("nodes", name="inner", matrix=inner.T.ravel().tolist(), mesh=file.mesh())
    model, both = file.load(tmp_path), outer @ inner
    assert model.nodes == ("outer", "inner")
    assert model.meshes[0].positions == pytest.approx(TRIANGLE @ both[:3, :3].T + both[:3, 3])
    assert face_normals(model.meshes[0])[0] @ both[:3, 2] > 0
    assert_lit_as_it_faces(model.meshes[0])


def instanced(file, **attributes):
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.update(extensionsUsed=list(extensions), extensionsRequired=list(extensions))
    return file.add("nodes", name="trees", mesh=file.mesh(), translation=[0, 0, 5], extensions=extensions)


def test_instances_are_one_mesh_that_follows_its_node(file, tmp_path):
    node = instanced(
        file,
        TRANSLATION=file.accessor([(10, 0, 0), (20, 0, 0)]),
        ROTATION=file.accessor(np.rint(32767 * np.array([about("z", 90), about("z", 0)])), "int16", normalized=True),
        SCALE=file.accessor([(2, 3, 1), (-1, 1, 1)]),
    )
    file.clip("rise", node, "translation", [0], [(0, 7, 0)])
    model = file.load(tmp_path)
    (mesh,) = model.meshes
    right = [(10, 0, 5), (10, 2, 5), (7, 0, 5), (20, 0, 5), (19, 0, 5), (20, 1, 5)]
    assert mesh.positions == pytest.approx(np.array(right))
    assert face_normals(mesh) == pytest.approx(np.array([(0, 0, 1)] * 2))
    assert_lit_as_it_faces(mesh)
    assert model.bounds("rise")[0].y == pytest.approx(7)


@pytest.mark.parametrize(("counts", "message"), [((2, 3), "2 of one attribute and 3"), ((10**9, 10**9), "too large")])
def test_wrong_instances_are_refused(file, tmp_path, counts, message):
    places, sizes = (file.add("accessors", componentType=5126, type="VEC3", count=count) for count in counts)
    instanced(file, TRANSLATION=places, SCALE=sizes)
    with pytest.raises(pe.AssetError, match=message):
        file.load(tmp_path)


def test_a_hidden_node_hides_all_beneath_it(file, tmp_path):
    mesh = file.mesh()
    for name, visible, more in (("hidden", False, {"children": [1]}), ("child", True, {}), ("shown", True, {})):
        file.add("nodes", name=name, mesh=mesh, extensions={"KHR_node_visibility": {"visible": visible}}, **more)
    model = file.load(tmp_path)
    assert ([mesh.name for mesh in model.meshes], model.nodes) == (["shown"], ("hidden", "child", "shown"))


@pytest.mark.parametrize(
    ("name", "where"),
    [
        *((name, "extensionsUsed") for name in ("KHR_materials_variants", "KHR_texture_basisu", "ACME_fur")),
        *((name, "extensionsRequired") for name in ("KHR_lights_punctual", "KHR_materials_transmission")),
        ("MSFT_lod", "undeclared"),
    ],
)
def test_an_extension_that_is_not_read_is_named_once(file, tmp_path, name, where):
    file[where] = [name]
    for _ in range(2):
        file.add("nodes", mesh=file.mesh(), extensions={name: {}} if where == "undeclared" else {})
    with pytest.warns(pe.AssetWarning, match=name) as told:
        assert len(file.load(tmp_path).meshes) == 2
    assert len(told) == 1


def test_an_extension_that_leaves_the_picture_alone_is_not(file, tmp_path):
    file["extensionsUsed"] = ["KHR_xmp_json_ld", "KHR_draco_mesh_compression", "KHR_mesh_quantization"]
    file.add("nodes", mesh=file.mesh())
    with warnings.catch_warnings(record=True) as told:
        file.load(tmp_path)
    assert not told


def test_compression_without_a_plain_copy_is_refused_even_if_it_is_not_required(file, tmp_path):
    file.add("nodes", mesh=file.mesh(extensions={"KHR_draco_mesh_compression": {"bufferView": 0}}))
    del file["accessors"][0]["bufferView"]
    with pytest.raises(pe.AssetError, match="KHR_draco_mesh_compression"):
        file.load(tmp_path)
