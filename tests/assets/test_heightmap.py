import numpy as np
import pytest
from helpers import expected
from PIL import Image

import pyengine as pe
from pyengine.world import Heightmap


@pytest.mark.parametrize(("name", "right"), expected("heightmap").items())
def test_real_heightmaps(shared, name, right):
    heights = Heightmap.load(shared / name, height=2 ** right["bit_depth"] - 1).heights
    assert list(heights.shape[::-1]) == right["size"]
    assert (heights.min(), heights.max(), len(np.unique(heights))) == (right["min"], right["max"], right["levels"])
    assert [heights[y, x] for x, y, _ in right["samples"]] == [value[0] for *_, value in right["samples"]]


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_sixteen_bits_are_kept(tmp_path, suffix):
    Image.fromarray(np.array([[0, 100, 300, 65535]], np.uint16)).save(path := tmp_path / f"map.{suffix}")
    assert Heightmap.load(path, height=655.35).heights[0] == pytest.approx([0, 1, 3, 655.35])


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
def test_every_kind_of_eight_bit_grey_of_any_size(tmp_path, mode):
    levels = np.tile(np.array([[0, 51, 255]], np.uint8), (1, 2000))
    Image.fromarray(levels).convert(mode).save(path := tmp_path / "map.png")
    assert Heightmap.load(path, height=10).heights == pytest.approx(levels / 25.5)


def test_bad_files_are_named(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8)).save(cut := tmp_path / "cut.png")
    cut.write_bytes(cut.read_bytes()[:900])
    (tmp_path / "words.png").write_text("hills")
    Image.fromarray(np.array([[0, 900]], np.float32)).save(tmp_path / "metres.tif")
    for name, cause in {
        "cut.png": "damaged",
        "words.png": "not an image",
        "metres.tif": "900",
        "no": "no such",
    }.items():
        with pytest.raises(pe.AssetError, match=f"{name}.*{cause}"):
            Heightmap.load(tmp_path / name, height=1)


@pytest.mark.parametrize("heights", [[1, 2], [[0, np.nan]], np.zeros((0, 3))])
def test_bad_arrays(heights):
    with pytest.raises(pe.BadValueError):
        Heightmap(heights)


def test_noise_is_seeded_smooth_and_spans_its_height():
    first, again, other = (Heightmap.noise(height=50, seed=seed, size=128).heights for seed in (1, 1, 2))
    assert (first == again).all() and np.abs(first - other).mean() > 3
    assert (first.min(), first.max()) == (0, 50) and np.abs(np.diff(first)).max() < 8
