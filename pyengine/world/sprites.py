"""The small white textures of effects and shadows. Each is made once, so all its users share it."""

from functools import lru_cache

from pyengine.assets.textures.texture import Texture
from pyengine.core.meshing.heightfield import fractal_noise
from pyengine.core.textures import patterns

_SIDE = 32


@lru_cache(1)
def puff() -> Texture:
    return Texture(patterns.puff(fractal_noise(_SIDE, _SIDE, 4, 7)), name="puff", filter="bilinear", format="la8")


@lru_cache(1)
def drop() -> Texture:
    return Texture(patterns.drop(_SIDE), name="drop", filter="bilinear", format="a8")


@lru_cache(1)
def star() -> Texture:
    return Texture(patterns.star(_SIDE), name="star", filter="bilinear", format="a8")


@lru_cache(1)
def blob() -> Texture:
    return Texture(patterns.blob(_SIDE), name="blob shadow", filter="bilinear", format="a8")
