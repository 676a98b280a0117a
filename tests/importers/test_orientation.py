"""An image is read as viewers show it."""

import io

import numpy as np
import pytest
from gltf_builder import Gltf
from PIL import Image

import pyengine as pe

SHOWN = np.kron([[0, 50, 100], [150, 200, 250]], np.ones((8, 8))).astype(np.uint8)
STORED = {  # TIFF 6.0 says which sides of the picture the file's first row and first column are
    1: SHOWN,
    2: SHOWN[:, ::-1],
    3: SHOWN[::-1, ::-1],
    4: SHOWN[::-1],
    5: SHOWN.T,
    6: SHOWN[:, ::-1].T,
    7: SHOWN[::-1, ::-1].T,
    8: SHOWN[::-1].T,
}


def saved(path, orientation, pixels=None):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(STORED.get(orientation, SHOWN) if pixels is None else pixels).save(path, exif=exif.tobytes())
    return path


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize("orientation", range(10))
def test_textures_and_heightmaps_obey_it(tmp_path, suffix, orientation):
    path = saved(tmp_path / f"a.{suffix}", orientation)
    with Image.open(io.BytesIO(path.read_bytes())) as opened:
        read = [pe.Texture(source).pixels[..., 0] for source in (path, opened)]
    for values in (*read, pe.Heightmap.load(path, height=255).heights):
        assert values[4::8, 4::8] == pytest.approx(SHOWN[4::8, 4::8].astype(int), abs=6)


def test_sixteen_bits_are_turned_too(tmp_path):
    path = saved(tmp_path / "a.png", 6, STORED[6].astype(np.uint16) * 257)
    assert pe.Heightmap.load(path, height=255).heights == pytest.approx(SHOWN)


def test_damaged_metadata_is_passed_over(tmp_path):
    Image.fromarray(SHOWN).save(tmp_path / "a.png", exif=b"Exif\0\0not a directory")
    assert (pe.Texture(tmp_path / "a.png").pixels[..., 0] == SHOWN).all()


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_gltf_says_to_ignore_it(tmp_path, name, embedded):
    file, data = Gltf(), saved(tmp_path / name, 6).read_bytes()
    image = file.add("images", **{"bufferView": file.view(data)} if embedded else {"uri": name})
    paint = {"baseColorTexture": {"index": file.add("textures", source=image)}}
    file.add("nodes", mesh=file.mesh(material=file.add("materials", pbrMetallicRoughness=paint)))
    assert file.load(tmp_path).materials[0].texture.pixels[..., 0] == pytest.approx(STORED[6].astype(int), abs=6)
