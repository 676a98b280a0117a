import numpy as np
import pytest
from helpers import seeds
from hypothesis import given
from PIL import Image

from pyengine.core.textures.encoding import encode_etc1, quantize, through_palette
from pyengine.core.textures.patterns import outlined
from pyengine.core.textures.texels import alphas_in, resized


def by_pillow(values, width, height, method):
    """An axis at a time, for which of them Pillow takes first depends on its version."""
    how = Image.Resampling[method.upper()]
    return np.asarray(Image.fromarray(values).resize((width, len(values)), how).resize((width, height), how))


def any_image(seed):
    random = np.random.default_rng(seed)
    return random.integers(0, 256, (*random.integers(1, 50, 2), 4), np.uint8), *random.integers(1, 50, 2).tolist()


def landscape(seed, side=64):
    """Smooth colours, with grain and a few hard edges."""
    random = np.random.default_rng(seed)
    smooth = Image.fromarray(random.integers(40, 216, (4, 4, 3), np.uint8)).resize((side, side))
    patches = random.integers(-25, 25, (side // 8 + 1,) * 2).repeat(8, 0).repeat(8, 1)[3 : side + 3, 5 : side + 5]
    colors = np.asarray(smooth) + (patches + random.integers(-6, 6, (side, side)))[..., None]
    return np.dstack([colors.clip(0, 255), np.full((side, side), 255)]).astype(np.uint8)


def error(colors, image):
    return np.square(np.asarray(colors)[..., :3].astype(float) - image[..., :3]).mean()


def through_etc1(image):
    height, width = (side + -side % 4 for side in image.shape[:2])
    decode_etc1 = pytest.importorskip("texture2ddecoder").decode_etc1
    bgra = np.frombuffer(decode_etc1(encode_etc1(image).tobytes(), width, height), np.uint8)
    return bgra.reshape(height, width, 4)[: image.shape[0], : image.shape[1], 2::-1]


@pytest.mark.parametrize("method", ["nearest", "bilinear", "box"])
@given(seeds)
def test_a_solid_image_is_resized_as_pillow_does(method, seed):
    image, width, height = any_image(seed)
    image[..., 3] = 255
    assert np.array_equal(resized(image, width, height, method), by_pillow(image, width, height, method))


@pytest.mark.parametrize("method", ["bilinear", "box"])
@given(seeds)
def test_resizing_weighs_colour_by_alpha(method, seed):
    image, width, height = any_image(seed)
    image[: len(image) // 2 + 1, :, 3] = 0
    weights = image[..., 3] + np.float32(1e-3)
    alpha = by_pillow(weights, width, height, method)
    colors = [by_pillow(image[..., k] * weights, width, height, method) / alpha for k in range(3)]
    assert np.abs(resized(image, width, height, method).numpy() - np.dstack([*colors, alpha])).max() < 0.501


@given(seeds)
def test_the_alphas_of_an_image(seed):
    image = any_image(seed)[0]
    assert list(alphas_in(image)) == np.unique(image[..., 3]).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_etc1_is_close_to_the_image_at_any_size(seed):
    image = landscape(seed)[: 64 - seed, : 61 + seed].copy()
    assert 10 * np.log10(255**2 / error(through_etc1(image), image)) > 33


@pytest.mark.parametrize("turned", [False, True])
@given(seeds)
def test_etc1_keeps_two_halves_of_any_colours_apart(turned, seed):
    colors = np.random.default_rng(seed).integers(0, 256, (1, 2, 4), np.uint8)
    block = colors.repeat(4, 0).repeat(2, 1)
    block = block.swapaxes(0, 1).copy() if turned else block
    assert np.abs(through_etc1(block).astype(int) - block[..., :3]).max() <= 17  # a level of 4 bits


@pytest.mark.parametrize("entries", [16, 256])
@pytest.mark.parametrize("seed", range(3))
def test_a_palette_is_closer_than_pillows_median_cut(entries, seed):
    image = landscape(seed)
    colors = Image.fromarray(quantize(image, (5, 5, 5, 8), False).numpy()[..., :3])
    cut = colors.quantize(entries, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).convert("RGBA")
    theirs = quantize(np.array(cut), (5, 5, 5, 8), False)
    assert error(through_palette(image, entries), image) < error(theirs, image)


def test_an_outline_surrounds_ink_up_to_the_edge():
    picture = outlined(np.array([[9, 0, 0, 0], [0, 9, 0, 0]], np.uint8), (1, 0, 0, 255), (2, 0, 0, 255))
    assert picture[:, :, 0].tolist() == [[1, 2, 2, 0], [2, 1, 2, 0]]
