"""The small white textures of effects and shadows. Each is made once, so all its users share it."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.textures.texture import Texture
from pyengine.core.meshing.heightfield import fractal_noise

_SIDE = 32


def _axes() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Squares of x and y, which are 1 at the outermost texels."""
    squares = np.square(np.linspace(-1, 1, _SIDE))
    return squares[None, :], squares[:, None]


def _sprite(name: str, cover: NDArray[np.float64], grey: NDArray[np.float64] | None = None) -> Texture:
    pixels = np.ones((_SIDE, _SIDE, 4))
    pixels[..., 3] = np.clip(cover, 0, 1)
    if grey is not None:
        pixels[..., :3] = grey[..., None]
    return Texture(pixels, name=name, filter="bilinear", format="a8" if grey is None else "la8")


@lru_cache(1)
def puff() -> Texture:
    """A lumpy cloud."""
    lumps, inside = fractal_noise(_SIDE, _SIDE, 4, 7), np.maximum(1 - np.add(*_axes()), 0)
    return _sprite("puff", inside * (inside + 1.5 * lumps - 0.3), 0.7 + 0.3 * lumps)


@lru_cache(1)
def drop() -> Texture:
    return _sprite("drop", 1.8 * np.square(np.maximum(1 - np.add(*_axes()), 0)))


@lru_cache(1)
def star() -> Texture:
    x, y = _axes()
    return _sprite("star", np.maximum(1 - x - y, 0) * 1.6 / (1 + 4 * (x + y) + 300 * x * y))


@lru_cache(1)
def blob() -> Texture:
    """Squarer than a disc, as a car is."""
    x, y = _axes()
    return _sprite("blob shadow", 1.5 * np.square(np.maximum(1 - x * x - y * y, 0)))
