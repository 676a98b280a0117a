"""Brings glTF's materials down to a colour and a texture."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.files import warn
from pyengine.assets.gltf_file import Entry, GltfFile
from pyengine.assets.images import check_texels, opened_image
from pyengine.assets.material import DEFAULT_MATERIAL, Material
from pyengine.assets.texture import Texture
from pyengine.errors import AssetError
from pyengine.math import cos, sin

_NEAREST, _LINEAR = 9728, 9729


class _Picture(NamedTuple):
    image: int
    smoothing: str
    mipmaps: bool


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
        self._textures: dict[_Picture, Texture | None] = {}

    def check_size(self, primitives: Iterable[Entry]) -> None:
        materials = {each.index("material", "materials") for each in primitives if "material" in each}
        mappings = (_paint(self._file.entry("materials", index))[1] for index in sorted(materials))
        pictures = {self._picture(each.follow("index", "textures")) for each in mappings if each is not None} - {None}
        sources = (data for each in pictures if each and (data := self._data(each)))
        check_texels(self._file.path, len(pictures), sources)

    def of(self, primitive: Entry) -> Surface:
        if "material" not in primitive:
            return Surface(DEFAULT_MATERIAL)
        material = primitive.follow("material", "materials")
        if material.place not in self._surfaces:
            self._surfaces[material.place] = self._read(material)
        return self._surfaces[material.place]

    def _read(self, material: Entry) -> Surface:
        color, mapping, lit = _paint(material)
        mode = material.get("alphaMode", str, "OPAQUE")
        if mode not in ("OPAQUE", "MASK", "BLEND"):
            raise material.error(f"has the unknown alphaMode {mode!r:.20}; it may be OPAQUE, MASK or BLEND")
        result = Material(
            color=display_colors([*color[:3], 1.0 if mode == "OPAQUE" else color[3]]).tolist(),
            texture=None if mapping is None else self._texture(mapping.follow("index", "textures")),
            lit=lit,
            blend={"BLEND": "alpha", "MASK": "opaque"}.get(mode),
            cutout=mode == "MASK",
            two_sided=material.get("doubleSided", bool, False),
        )
        return Surface(result, mapping)

    def _picture(self, texture: Entry) -> _Picture | None:
        holder = texture.extension("EXT_texture_webp") or texture
        if "source" not in holder:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else texture.child("sampler")
        smoothing = "nearest" if sampler.get("magFilter", int, _LINEAR) == _NEAREST else "bilinear"
        mipmaps = sampler.get("minFilter", int, 0) not in (_NEAREST, _LINEAR)
        return _Picture(holder.index("source", "images"), smoothing, mipmaps)

    def _texture(self, texture: Entry) -> Texture | None:
        if (picture := self._picture(texture)) is None:
            warn(self._file.path, f"{texture.place} has no PNG, JPEG or WebP image; using the colour")
            return None
        if picture not in self._textures:
            self._textures[picture] = self._decode(picture)
        return self._textures[picture]

    def _data(self, picture: _Picture) -> bytes | None:
        file, image = self._file, self._file.entry("images", picture.image)
        return file.fetch(image) if "uri" in image else bytes(file.view(image.follow("bufferView", "bufferViews")))

    def _decode(self, picture: _Picture) -> Texture | None:
        path, image = self._file.path, self._file.entry("images", picture.image)
        uri = image.get("uri", str, "data:")
        if (data := self._data(picture)) is None:
            warn(path, f"the texture {uri!r:.200} is missing; using the colour")
            return None
        name = image.name or (f"{Path(path).stem} texture" if uri.startswith("data:") else Path(unquote(uri)).name)
        try:
            with opened_image(path, data) as opened:
                return Texture(opened, name=name, filter=picture.smoothing, mipmaps=picture.mipmaps)
        except AssetError as error:
            raise image.error(error.cause) from None


def _paint(material: Entry) -> tuple[list[float], Entry | None, bool]:
    """Its colour, the reference to its texture, and whether it is lit."""
    source, kind = material.child("pbrMetallicRoughness"), "baseColor"
    if (older := material.extension("KHR_materials_pbrSpecularGlossiness")) is not None:
        source, kind = older, "diffuse"
    color, lit = source.numbers(f"{kind}Factor", 1, 1, 1, 1), material.extension("KHR_materials_unlit") is None
    if not any(color[:3]) and any(glow := material.numbers("emissiveFactor", 0, 0, 0)):  # an Emission shader
        source, kind, color, lit = material, "emissive", glow + color[3:], False
    return color, source.child(f"{kind}Texture") if f"{kind}Texture" in source else None, lit
