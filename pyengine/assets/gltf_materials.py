"""Brings glTF's materials down to a colour and a texture."""

import io
import warnings
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.files import warn
from pyengine.assets.gltf_file import Entry, GltfFile
from pyengine.assets.material import DEFAULT_MATERIAL, Material
from pyengine.assets.texture import LONGEST_SIDE, Texture
from pyengine.math import cos, sin

_NEAREST, _LINEAR = 9728, 9729


class Surface(NamedTuple):
    material: Material
    mapping: Entry | None = None  # the reference to its texture

    def uv_attribute(self) -> str:
        if self.mapping is None:
            return "TEXCOORD_0"
        usual, change = self.mapping.count("texCoord", 0), self.mapping.extension("KHR_texture_transform")
        return f"TEXCOORD_{usual if change is None else change.count('texCoord', usual)}"

    def mapped(self, uvs: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.mapping is None or (change := self.mapping.extension("KHR_texture_transform")) is None:
            return uvs
        (u, v), angle = (uvs * change.numbers("scale", 1, 1)).T, change.number("rotation", 0)
        sine, cosine = sin(angle), cos(angle)
        right, down = change.numbers("offset", 0, 0)
        return np.column_stack([cosine * u + sine * v + right, cosine * v - sine * u + down])


def display_colors(linear: ArrayLike) -> NDArray[np.uint8]:
    """glTF's colours are linear light, and the engine's are sRGB. Alpha is linear in both."""
    colors = np.clip(linear, 0.0, 1.0)
    light = colors[..., :3]
    colors[..., :3] = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * colors), np.uint8)


class Surfaces:
    """Each material and image is read once, when a primitive first uses it."""

    def __init__(self, file: GltfFile) -> None:
        self._file = file
        self._surfaces: dict[str, Surface] = {}
        self._textures: dict[tuple[str, str, bool], Texture | None] = {}

    def of(self, primitive: Entry) -> Surface:
        if "material" not in primitive:
            return Surface(DEFAULT_MATERIAL)
        material = primitive.follow("material", "materials")
        if material.place not in self._surfaces:
            self._surfaces[material.place] = self._read(material)
        return self._surfaces[material.place]

    def _read(self, material: Entry) -> Surface:
        source, kind = material.child("pbrMetallicRoughness"), "baseColor"
        if (older := material.extension("KHR_materials_pbrSpecularGlossiness")) is not None:
            source, kind = older, "diffuse"
        color, lit = source.numbers(f"{kind}Factor", 1, 1, 1, 1), material.extension("KHR_materials_unlit") is None
        if not any(color[:3]) and any(glow := material.numbers("emissiveFactor", 0, 0, 0)):  # an Emission shader
            source, kind, color, lit = material, "emissive", glow + color[3:], False
        mode = material.get("alphaMode", str, "OPAQUE")
        if mode not in ("OPAQUE", "MASK", "BLEND"):
            raise material.error(f"has the unknown alphaMode {mode!r:.20}")
        mapping = source.child(f"{kind}Texture") if f"{kind}Texture" in source else None
        result = Material(
            color=display_colors([*color[:3], 1.0 if mode == "OPAQUE" else color[3]]).tolist(),
            texture=None if mapping is None else self._texture(mapping.follow("index", "textures")),
            lit=lit,
            blend={"BLEND": "alpha", "MASK": "opaque"}.get(mode),
            cutout=mode == "MASK",
            two_sided=material.get("doubleSided", bool, False),
        )
        return Surface(result, mapping)

    def _texture(self, texture: Entry) -> Texture | None:
        holder = texture.extension("EXT_texture_webp") or texture
        if "source" not in holder:
            warn(self._file.path, f"{texture.place} has no PNG, JPEG or WebP image; using the colour")
            return None
        image = holder.follow("source", "images")
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else texture.child("sampler")
        smoothing = "nearest" if sampler.get("magFilter", int, _LINEAR) == _NEAREST else "bilinear"
        key = image.place, smoothing, sampler.get("minFilter", int, 0) not in (_NEAREST, _LINEAR)
        if key not in self._textures:
            self._textures[key] = self._decode(image, *key[1:])
        return self._textures[key]

    def _decode(self, image: Entry, smoothing: str, mipmaps: bool) -> Texture | None:
        from PIL import Image, UnidentifiedImageError

        file, uri = self._file, image.get("uri", str, "data:")
        data = file.fetch(image) if "uri" in image else file.view(image.follow("bufferView", "bufferViews"))
        if data is None:
            warn(file.path, f"the texture {uri!r} is missing; using the colour")
            return None
        name = image.name or (f"{Path(file.path).stem} texture" if uri.startswith("data:") else Path(unquote(uri)).name)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # the limit here is lower
                picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "BMP"))
            if max(picture.size) <= LONGEST_SIDE:
                return Texture(picture, name=name, filter=smoothing, mipmaps=mipmaps)
        except UnidentifiedImageError:
            raise image.error("is not a PNG, JPEG or WebP image") from None
        except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
            raise image.error(f"is a damaged image: {error}") from None
        raise image.error(f"is {picture.width} x {picture.height}; a texture's longest side is {LONGEST_SIDE}")
