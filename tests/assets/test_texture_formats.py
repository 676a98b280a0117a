import numpy as np
import pytest
import texture2ddecoder
from helpers import flat, picture, seeds
from hypothesis import given

import pyengine as pe
from pyengine.core.textures.encoding import decode_etc1, encode_etc1
from pyengine.device.footprint import store_texture
from pyengine.device.profile import load_profile

HANDHELD, PS1 = load_profile("handheld"), load_profile("ps1")
BITS = {
    "rgba8": 32, "rgb8": 24, "rgba5551": 16, "rgb565": 16, "rgba4": 16, "la8": 16, "l8": 8, "a8": 8,
    "la4": 8, "l4": 4, "a4": 4, "etc1": 4, "etc1a4": 8,
}  # fmt: skip


def their_decoder(blocks, width, height):
    bgra = np.frombuffer(texture2ddecoder.decode_etc1(blocks, width, height), np.uint8)
    return bgra.reshape(height, width, 4)[..., [2, 1, 0, 3]]


def ramps(width=64, height=32):
    x, y = np.meshgrid(np.linspace(0, 255, width), np.linspace(0, 255, height))
    return np.dstack([x, y, 40 + 0 * x, 255 - x]).astype(np.uint8)


@given(seeds)
def test_the_etc1_decoder_agrees_with_another_on_any_valid_block(seed):
    blocks = np.random.default_rng(seed).integers(0, 256, (6, 8), np.uint8)
    colors = blocks[:, :3].astype(int)
    second = (colors >> 3) + (colors & 3) - (colors & 4)
    blocks[((second < 0) | (second > 31)).any(axis=1), 3] &= 0xFD  # ETC1 leaves an overflowing difference undefined
    decode_etc1(blocks.tobytes(), ours := np.full((8, 12, 4), 255, np.uint8))
    assert (ours == their_decoder(blocks.tobytes(), 12, 8)).all()


@pytest.mark.parametrize(("length", "width", "height"), [(7, 4, 4), (12, 6, 4), (16, 4, 4)])
def test_the_etc1_decoder_refuses_wrong_sizes(length, width, height):
    with pytest.raises(ValueError, match="ETC1"):
        decode_etc1(bytes(length), np.zeros((height, width, 4), np.uint8))


@pytest.mark.parametrize("name", ["etc1", "etc1a4"])
def test_etc1_reads_back_as_its_blocks_decode_and_spares_the_source(name):
    texture = pe.Texture(ramps(), format=name)
    wanted = their_decoder(encode_etc1(ramps()).tobytes(), 64, 32)
    for _ in range(2):
        stored = store_texture(texture, HANDHELD).levels[0].numpy()
        assert (stored[:, :60, :3] == wanted[:, :60, :3]).all()  # the last blocks hold clear texels
    assert 0.5 < np.abs(stored.astype(int) - ramps())[..., :3].mean() < 6
    assert (stored[..., 3] == (255 if name == "etc1" else np.rint(ramps()[..., 3] / 17) * 17)).all()


def test_etc1_takes_any_size_where_the_platform_does():
    stored = store_texture(pe.Texture(ramps(10, 5), format="etc1", mipmaps=True), load_profile("desktop"))
    assert [level.shape[:2] for level in stored.levels] == [(5, 10), (2, 5), (1, 2)]
    assert stored.bytes == 8 * (6 + 2 + 1)


def test_the_picture_shows_the_loss_of_etc1(new_game, renderer):
    """A block has two colours, which differ only in brightness within each half: red and blue cannot alternate."""
    checks = np.where((np.indices((8, 8)).sum(axis=0) % 2)[..., None], (255, 0, 0), (0, 0, 255))
    reds = {}
    for name in ("rgb565", "etc1"):
        game = new_game("handheld", renderer=renderer)
        game.spawn(pe.Mesh.cube(), position=(0, 0, -2), material=flat(texture=pe.Texture(checks, format=name)))
        face = picture(game)[90:150, 170:230]
        reds[name] = (face[..., 0] - face[..., 2]).max()
    assert reds["rgb565"] == 255
    assert reds["etc1"] < 40


@pytest.mark.parametrize("name", sorted({*BITS, *HANDHELD.textures.formats}))
def test_each_format_takes_its_bits_and_mipmaps_stop_at_8(name):
    plain, mipmapped = (pe.Texture(ramps(256, 256), format=name, mipmaps=each) for each in (False, True))
    assert store_texture(plain, HANDHELD).bytes == 256 * 256 * BITS[name] // 8
    assert store_texture(mipmapped, HANDHELD).bytes == sum(4**power for power in range(3, 9)) * BITS[name] // 8


@pytest.mark.parametrize(("size", "fitted"), [((100, 3), "128x8"), ((2048, 16), "1024x16")])
def test_other_sizes_are_resampled_with_a_note(size, fitted):
    detail = store_texture(pe.Texture(ramps(*size), format="l8"), HANDHELD).detail
    assert detail == f"{fitted} l8, resampled from {size[0]}x{size[1]}"


def palette_of(pixels):
    return np.unique(pixels.reshape(-1, 4), axis=0)


@pytest.mark.parametrize(("name", "entries", "error"), [("clut4", 16, 20), ("clut8", 256, 6)])
def test_a_palette_holds_so_many_15_bit_colours(name, entries, error):
    stored = store_texture(pe.Texture(ramps(), format=name), PS1)
    pixels, alpha = stored.levels[0].numpy(), ramps()[..., 3]
    assert entries // 2 < len(palette_of(pixels)) <= entries
    assert set(pixels[..., :3].ravel()) <= {round(level * 255 / 31) for level in range(32)}
    assert (pixels[..., 3] == np.select([alpha < 64, alpha < 192], [0, 128], 255)).all()
    assert np.abs(pixels.astype(int) - ramps())[alpha >= 64, :3].mean() < error
    assert stored.bytes == 64 * 32 * BITS["l4" if entries == 16 else "l8"] // 8 + 2 * entries


@given(seeds)
def test_a_palette_never_overflows_and_keeps_colours_that_fit(seed):
    random = np.random.default_rng(seed)
    colors = np.rint(random.integers(0, 32, (random.integers(1, 40), 4)) * 255 / 31).astype(np.uint8)
    colors[:, 3] = random.choice([0, 128, 255], len(colors), p=random.dirichlet([0.3] * 3))
    colors[colors[:, 3] == 0] = 0
    pixels = colors[random.integers(0, len(colors), (8, 8))]
    stored = store_texture(pe.Texture(pixels, format="clut4"), PS1).levels[0].numpy()
    assert len(palette_of(stored)) <= 16
    assert (stored == pixels).all() == (len(palette_of(pixels)) <= 16)


def test_the_ps1_has_no_etc1_mipmaps_or_filter():
    stored = store_texture(pe.Texture(ramps(512, 64), format="etc1", mipmaps=True, filter="bilinear"), PS1)
    assert (len(stored.levels), stored.bilinear, stored.bytes) == (1, False, 256 * 64 + 512)
    assert stored.detail == "256x64 clut8, resampled from 512x64, as there is no etc1"
