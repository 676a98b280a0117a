"""Gives the models that name one image one texture, so that it is loaded and charged once."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from pyengine.assets.packing.pack import fingerprint
from pyengine.assets.textures.alpha import alpha_range
from pyengine.assets.textures.formats import FORMATS
from pyengine.assets.textures.texture import Texture, options_of, texels_of
from pyengine.base.digests import blake2b
from pyengine.base.files import find_beside


class _Shared(Texture):
    __slots__ = ("__weakref__",)


_in_use = WeakValueDictionary[Hashable, Texture]()


def shared_texture(path: Path, **options: Any) -> Texture:
    """`Texture(path, **options)`, or the one that is in use already, if the file has not changed since."""
    return _once((path.resolve(), fingerprint(path), options.get("name")), path, options)


def embedded_texture(data: bytes, image: Any, **options: Any) -> Texture:
    """The same, for an image that was opened from bytes inside a model, whatever each model calls it."""
    return _once(hash(data), image, options)


def restyled_texture(texture: Texture, options: dict[str, Any]) -> Texture:
    """The same, for a model's texture under the options of `load_model`."""
    options, texels = options_of(texture) | options, texels_of(texture)
    if options["format"] and not FORMATS[options["format"]].has_alpha and alpha_range(texture)[0] < 255:
        options["format"] = "etc1a4" if options["format"] == "etc1" else texture.format
    return _once((blake2b(texels.packed()).digest(), texels.shape), texels, options)


def _once(identity: Hashable, source: Any, options: dict[str, Any]) -> Texture:
    settings = (Texture.__init__.__kwdefaults__ or {}) | options | {"name": None}
    if isinstance(wrap := settings["wrap"], str):
        settings["wrap"] = wrap, wrap
    key = identity, repr(settings)
    if (texture := _in_use.get(key)) is None:
        texture = _in_use[key] = _Shared(source, **options)
    return texture


class ImageFiles(NamedTuple):
    """How a model's reader gets at the images that the model names."""

    find: Callable[[Path, str], Path | None] = find_beside  # given the file that names it, and the name
    load: Callable[..., Texture] = shared_texture


BESIDE = ImageFiles()
