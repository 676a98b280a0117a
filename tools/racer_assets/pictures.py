"""The racer's textures, heightmaps and HUD pictures."""

from random import Random

import numpy as np
from PIL import Image, ImageDraw

FINE = 4  # shapes are drawn this much larger, and reduced


def _noise(side: int, *octaves: tuple[int, float], seed: int = 0) -> np.ndarray:
    """Tiling blots about 0. An octave is (texels across, strength)."""
    chance, total = np.random.default_rng(seed), np.zeros((side, side))
    for cell, strength in octaves:
        coarse = np.tile(chance.uniform(-1, 1, (side // cell,) * 2).astype(np.float32), (3, 3))
        smooth = np.asarray(Image.fromarray(coarse).resize((3 * side, 3 * side), Image.Resampling.BICUBIC))
        total += strength * smooth[side : 2 * side, side : 2 * side]
    return total


def _image(values: np.ndarray) -> Image.Image:
    return Image.fromarray(np.clip(values, 0, 255).astype(np.uint8))


def _clouds() -> Image.Image:
    """Heaps of discs on flat bases, shaded from below."""
    chance, sky = Random(5), Image.new("RGBA", (512 * FINE, 64 * FINE), (226, 238, 252, 0))
    for left, base, width in ((10, 40, 110), (150, 58, 56), (236, 30, 70), (330, 52, 124), (462, 22, 40)):
        cloud = Image.new("RGBA", (sky.width, base * FINE))
        heaps = [
            (left + width * at, width * chance.uniform(0.12, 0.2) * (1.25 - 1.7 * abs(at - 0.5)))
            for at in np.linspace(0.1, 0.9, 7)
        ]
        for color, lift, shrink in (("#cfe0f7", 0.35, 1), ("white", 0.62, 0.8)):
            for x, radius in heaps:
                ImageDraw.Draw(cloud).circle((x * FINE, (base - radius * lift) * FINE), radius * shrink * FINE, color)
        sky.alpha_composite(cloud)
    return sky.reduce(FINE)


def _sun() -> Image.Image:
    y, x = np.indices((256, 256)) / 255
    color = (255, 240, 110) + np.clip(y * 1.35, 0, 1)[..., None] * np.array((0, -180, 30))
    slats = np.clip((y * 13 % 1 - (y - 0.2) * 0.8) * 20, 0, 1)
    disc = np.clip((0.495 - np.hypot(x - 0.5, y - 0.5)) * 255, 0, 1)
    return _image(np.dstack([color, 255 * disc * np.where(y < 0.3, 1, slats)]))


def _icon(*discs: tuple[float, str]) -> Image.Image:
    picture = Image.new("RGBA", (16 * FINE, 16 * FINE))
    for radius, color in discs:
        ImageDraw.Draw(picture).circle((8 * FINE - 0.5, 8 * FINE - 0.5), radius * FINE, color)
    return picture.reduce(FINE)


def _fade() -> Image.Image:
    alpha = np.clip(np.linspace(2.6, 0, 256), 0, 1)[None].repeat(8, 0)
    return _image(np.dstack([np.full((8, 256, 3), 255), 255 * alpha]))


def pictures() -> dict[str, Image.Image]:
    ripples = 7 * np.sin(np.arange(64)[:, None] * np.pi / 8 + _noise(64, (32, 3)))
    plateaus = np.tanh(3.5 * (_noise(128, (16, 1), (8, 0.4), seed=4) - 0.25))
    return {
        "meadow/ground": _image(232 + _noise(64, (16, 9), (4, 8), (1, 9))),
        "meadow/hills": _image(120 + _noise(128, (32, 50), (16, 62), (8, 22), seed=2)),
        "meadow/clouds": _clouds(),
        "neon/ground": _image(234 + ripples + _noise(64, (1, 7))),
        "neon/hills": _image(122 + 108 * plateaus + _noise(128, (4, 12))),
        "neon/sun": _sun(),
        "gui/coin": _icon((7, "#14122a"), (6, "#ffc928"), (4.2, "#d98e12"), (3.2, "#fff3a6")),
        "gui/dot": _icon((8, "#14122a"), (5.8, "white")),
        "gui/fade": _fade(),
    }
