"""A window's icon."""

from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.textures.texels import resized

_SIDE = 64
_DARK, _LIGHT = (24, 28, 44, 255), (255, 210, 63, 255)


def icon_pixels(texture: Texture | None) -> Array:
    """Square RGBA."""
    if texture is None:
        flag = array_of([[(_DARK, _LIGHT)[(x + y) % 2] for x in range(4)] for y in range(4)], "uint8")
        return resized(flag, _SIDE, _SIDE, "nearest")
    return resized(texels_of(texture), _SIDE, _SIDE, "box" if max(texture.size) > _SIDE else "nearest")
