"""Units, colours and images come out alike, whichever tool and format a model is from."""

import io

import numpy as np
import pytest
from gltf_builder import Gltf
from PIL import Image

import pyengine as pe

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
    Creator: "%(creator)s"
}
GlobalSettings:  {
    Properties70:  {
        P: "UnitScaleFactor", "double", "Number", "",%(unit)s
        %(axes)s
    }
}
Objects:  {
    Geometry: 11, "Geometry::sail", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,200,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
        LayerElementUV: 0 {
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *6 { a: 0,0,1,0,0,1 }
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0 }
        }
        Layer: 0 {
            LayerElement:  {
                Type: "LayerElementUV"
                TypedIndex: 0
            }
            LayerElement:  {
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }
        }
    }
    Model: 12, "Model::sail", "Mesh" {
        Version: 232
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
        }
    }
    Material: 13, "Material::cloth", "" {
        Properties70:  {
            P: "DiffuseColor", "Color", "", "A",0.21586,0.050876,0.522522
        }
    }
    Texture: 14, "Texture::atlas", "" {
        RelativeFilename: "atlas.png"
        Properties70:  {
            P: "Scaling", "Vector", "", "A",%(tiling)s,1
        }
    }
}
Connections:  {
    C: "OO",12,0
    C: "OO",11,12
    C: "OO",13,12
    %(textured)s
}
"""
Z_UP = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
LINEAR, AS_WRITTEN, SHOWN = "0.21586 0.050876 0.522522", (55, 13, 133, 255), (128, 64, 191, 255)
FACE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl cloth\nf 1/1 2/1 3/1\n"


def fbx(folder, *, unit=1, axes=(), creator="FBX SDK", textured=False, tiling="1,1"):
    pytest.importorskip("assimp_py")
    axes = "\n".join(f'P: "{name}", "int", "Integer", "",{value}' for name, value in dict(axes).items())
    textured = 'C: "OP",14,13, "DiffuseColor"' * textured
    (folder / "a.fbx").write_text(FBX % locals())
    return folder / "a.fbx"


def obj(folder, library, *, name="a", mtllib="mtllib a.mtl\n"):
    (folder / f"{name}.mtl").write_text(library)
    (folder / f"{name}.obj").write_text(mtllib + FACE)
    return folder / f"{name}.obj"


def gltf(path, file=None, **image):
    file = file or Gltf()
    texture = {"index": file.add("textures", source=file.add("images", **image))}
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})
    file.add("nodes", mesh=file.mesh(attributes={"TEXCOORD_0": file.accessor([(0, 0)] * 3)}, material=material))
    return file.save(path)


def paint(path, color="red"):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (8, 8), color).save(path)


def material_of(path):
    return pe.load_model(path).materials[0]


@pytest.mark.parametrize(
    ("unit", "axes", "right"), [(1, {}, (1, 2, 3)), (2.54, {}, (2.54, 5.08, 7.62)), (0.1, Z_UP, (0.1, 0.3, 0))]
)
def test_fbx_is_in_metres_and_upright(tmp_path, unit, axes, right):
    model = pe.load_model(fbx(tmp_path, unit=unit, axes=axes))
    assert tuple(model.bounds()[1]) == pytest.approx(right, abs=1e-5)
    assert model.front == pe.Vec3(0, 0, 1)


def test_an_fbx_texture_is_tiled(tmp_path):
    paint(tmp_path / "atlas.png")
    (mesh,) = pe.load_model(fbx(tmp_path, textured=True, tiling="2,1.5")).meshes
    assert mesh.uvs == pytest.approx(np.array([(0, 1), (2, 1), (0, -0.5)]))


@pytest.mark.parametrize(("creator", "right"), [("Blender (stable FBX IO) - 4.2.0", SHOWN), ("FBX SDK", AS_WRITTEN)])
def test_only_blenders_fbx_is_linear(tmp_path, creator, right):
    assert material_of(fbx(tmp_path, creator=creator)).color == right


@pytest.mark.parametrize(
    ("header", "right"),
    [
        ("# Blender 4.2.0 MTL File: 'sail.blend'", SHOWN),
        ("\ufeff# Blender 3.6.5 LTS MTL File: 'None'\r", SHOWN),
        ("# Blender MTL File: 'None'\n# Material Count: 1", SHOWN),
        ("# Blender3D MTL File: sail.blend", AS_WRITTEN),
        ("# Blender, a kitchen model", AS_WRITTEN),
        ("", AS_WRITTEN),
    ],
)
def test_only_blenders_mtl_is_linear(tmp_path, header, right):
    path = obj(tmp_path, "")
    (tmp_path / "a.mtl").write_bytes(f"{header}\nnewmtl cloth\nKd {LINEAR}".encode())
    assert material_of(path).color == right


def test_blenders_texture_replaces_its_colour(tmp_path):
    paint(tmp_path / "atlas.png")
    library = "# Blender MTL File: 'None'\nnewmtl cloth\nKd 0.8 0.8 0.8\nmap_Kd atlas.png"
    assert material_of(obj(tmp_path, library)).color == (255, 255, 255, 255)


@pytest.mark.parametrize("mtllib", ["mtllib untitled.mtl\n", "mtllib other.mtl\n", ""])
def test_an_obj_and_its_library_renamed_together(tmp_path, mtllib):
    (tmp_path / "other.mtl").write_text("newmtl wood")
    assert material_of(obj(tmp_path, "newmtl cloth\nKd 1 0 0", name="kart", mtllib=mtllib)).color == (255, 0, 0, 255)


def test_the_library_that_it_names_comes_first(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl cloth\nKd 0 0 1")
    assert material_of(obj(tmp_path, "newmtl cloth\nKd 1 0 0", name="kart")).color == (0, 0, 255, 255)
    with pytest.warns(pe.AssetWarning, match=r"'gone\.mtl' is missing"):
        material_of(obj(tmp_path, "newmtl wood", name="kart", mtllib="mtllib gone.mtl\n"))


@pytest.mark.parametrize(("options", "right"), [("-s 2 2 -clamp on -bm 1", "clamp"), ("-clamp off", "repeat")])
def test_clamp(tmp_path, options, right):
    paint(tmp_path / "atlas.png")
    assert material_of(obj(tmp_path, f"newmtl cloth\nmap_Kd {options} atlas.png")).texture.wrap == (right, right)


@pytest.mark.parametrize("through_resources", [False, True])
def test_every_format_shares_an_image(game, tmp_path, through_resources):
    paint(tmp_path / "atlas.png")
    (tmp_path / "deep").mkdir()
    paths = [
        gltf(tmp_path / "a.gltf", uri="atlas.png", name="Atlas"),
        gltf(tmp_path / "deep/b.glb", uri="../ATLAS.png"),
        obj(tmp_path, "newmtl cloth\nmap_Kd atlas.png"),
        fbx(tmp_path, textured=True),
    ]
    load = pe.Resources(tmp_path).model if through_resources else lambda name: pe.load_model(tmp_path / name)
    for path in paths:
        game.spawn(load(path.relative_to(tmp_path)))
    assert [asset.name for asset in game.memory.assets if asset.kind == "texture"] == ["atlas.png"]


def test_a_worlds_gltf_finds_its_image_in_common(tmp_path):
    paint(tmp_path / "common/atlas.png")
    (tmp_path / "ice").mkdir()
    gltf(tmp_path / "ice/a.glb", uri="atlas.png")
    ice = pe.Resources(tmp_path).world("ice")
    assert ice.model("a.glb").materials[0].texture is ice.texture("atlas.png", filter="bilinear", mipmaps=True)


def test_an_image_that_has_changed_is_read_again(tmp_path):
    textures = []
    for color in ("red", "blue"):
        paint(tmp_path / "atlas.bmp", color)
        textures.append(material_of(gltf(tmp_path / "a.glb", uri="atlas.bmp")).texture)
    assert [texture.pixels[0, 0, 0] for texture in textures] == [255, 0]


def test_an_image_that_several_embed_is_shared(tmp_path):
    textures = []
    for name, color in zip("abc", ("red", "red", "blue"), strict=True):
        file, data = Gltf(), io.BytesIO()
        Image.new("RGB", (8, 8), color).save(data, "PNG")
        path = gltf(tmp_path / f"{name}.glb", file, name=name, bufferView=file.view(data.getvalue()))
        textures.append(material_of(path).texture)
    assert textures[0] is textures[1] is not textures[2]
