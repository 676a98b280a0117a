"""Images to draw with."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pyengine.assets.color import color_bytes
from pyengine.assets.importing import import_file
from pyengine.assets.textures.formats import FORMATS
from pyengine.assets.textures.pillow import pixels_of, upright
from pyengine.base import checks, limits
from pyengine.base.home import locate
from pyengine.base.loading import loading
from pyengine.base.script_code import caller, is_script, script_line
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, concatenate
from pyengine.core.textures.texels import resized
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from PIL.Image import Image

T = TypeVar("T")

WRAPS = ("repeat", "clamp", "mirror")


class Texture:
    """An image to draw with. UV (0, 0) is its top left.

    `source` is an image file, a Pillow image, or an array of shape (height, width) or (height, width, 3 or 4)
    that holds integers from 0 to 255 or floats from 0 to 1. One with a side over `max_size` is shrunk, in proportion.
    `filter` is "nearest" or "bilinear". `wrap` says what lies outside UVs 0 to 1: "repeat", "clamp" or "mirror", or a
    pair of those for U and V. `format` is how the device stores it; the platforms page lists the formats.
    """

    __slots__ = ("_derived", "_filter", "_format", "_mipmaps", "_name", "_origin", "_pixels", "_wrap")

    def __init__(
        self,
        source: FilePath | Image | ArrayLike | Array,
        *,
        name: str | None = None,
        format: str | None = None,
        filter: str = "nearest",
        mipmaps: bool = False,
        wrap: str | tuple[str, str] = "repeat",
        max_size: int | None = None,
    ) -> None:
        self._format = None if format is None else checks.choice("texture format", format, FORMATS)
        self._filter = checks.choice("filter", filter, ("nearest", "bilinear"))
        self._mipmaps = bool(mipmaps)
        across, down = wrap if isinstance(wrap, (tuple, list)) and len(wrap) == 2 else (wrap, wrap)
        self._wrap = checks.choice("wrap", across, WRAPS), checks.choice("wrap", down, WRAPS)
        self._name = None if name is None else checks.instance("name", name, str)
        if isinstance(source, (str, os.PathLike)):
            source = locate(source)
            self._name = name or Path(source).name
            source = import_file("image", source)
        elif hasattr(source, "getbands"):
            image: Any = source
            source = pixels_of(upright(image) if image.format else image)  # an edited copy may keep a stale tag
        with loading("asset", self._name):
            pixels = _from_array(source)
            if max_size is not None and max(pixels.shape[:2]) > checks.integer("max_size", max_size, 1):
                pixels = _shrunk(pixels, max_size)
        self._pixels = pixels.frozen()
        self._derived: dict[Hashable, Any] = {}
        asked_for = type(self) is not Texture or is_script(caller().f_code.co_filename)
        self._origin = script_line() if asked_for else ""

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """Read-only RGBA, (height, width, 4), as given: before any platform's format."""
        return self._pixels.numpy()

    @property
    def size(self) -> tuple[int, int]:
        return self._pixels.shape[1], self._pixels.shape[0]

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def format(self) -> str | None:
        return self._format

    @property
    def filter(self) -> str:
        return self._filter

    @property
    def mipmaps(self) -> bool:
        return self._mipmaps

    @property
    def wrap(self) -> tuple[str, str]:
        """Along U and along V."""
        return self._wrap

    def __repr__(self) -> str:
        return f"<Texture {self._name or 'unnamed'} {self.size[0]}x{self.size[1]}>"


def options_of(texture: Texture) -> dict[str, Any]:
    return {name: getattr(texture, name) for name in ("name", "format", "filter", "mipmaps", "wrap")}


def with_pixels(texture: Texture, pixels: ArrayLike | Array) -> Texture:
    """Another image, with the same name and settings."""
    copy = Texture(pixels, **options_of(texture))
    copy._origin = texture._origin
    return copy


def origin_of(texture: Texture) -> str:
    """The script's line that made or loaded it, and could give it options. Empty for one of the engine's own."""
    return texture._origin


def derived(texture: Texture, key: Hashable, make: Callable[[], T]) -> T:
    """What `make` works out from a texture, kept for as long as the texture is."""
    if key not in texture._derived:
        texture._derived[key] = make()
    result: T = texture._derived[key]
    return result


def texels_of(texture: Texture) -> Array:
    """`texture.pixels` is NumPy's view of these."""
    return texture._pixels


def _size_fault(width: int, height: int) -> str | None:
    if 0 < width <= limits.TEXTURE_SIDE and 0 < height <= limits.TEXTURE_SIDE:
        return None
    return f"each side of a texture must be from 1 to {limits.TEXTURE_SIDE}, got {width} x {height}"


def _from_array(source: ArrayLike | Array) -> Array:
    """An `Array` that is RGBA already is not copied, for it may be a pack's mapped memory."""
    given = checks.numeric("a texture's pixels", source)
    if len(given.shape) not in (2, 3):
        raise BadValueError(f"a texture needs the shape (height, width[, 3 or 4]), got {given.shape}")
    if fault := _size_fault(given.shape[1], given.shape[0]):
        raise BadValueError(fault)
    if len(given.shape) == 2:
        given = concatenate([given.reshape(*given.shape, 1)] * 3, 2)
    return color_bytes("a texture's pixels", given)


def _shrunk(pixels: Array, longest: int) -> Array:
    height, width = (max(round(side * longest / max(pixels.shape[:2])), 1) for side in pixels.shape[:2])
    return resized(pixels, width, height, "box")
