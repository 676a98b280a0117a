"""Brings glTF's materials down to a colour, a texture and a glow."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.material import DEFAULT_MATERIAL, SOLID_ALPHA, Material
from pyengine.assets.textures.pillow import exif_turn
from pyengine.assets.textures.sharing import embedded_texture
from pyengine.assets.textures.texture import Texture, derived, with_pixels
from pyengine.base.files import warn
from pyengine.base.frozen import replace
from pyengine.errors import AssetError
from pyengine.importers.gltf.container import Entry, GltfFile
from pyengine.importers.images import check_texels, opened_image
from pyengine.math import cos, sin

MATERIAL_EXTENSIONS = frozenset(
    {
        "EXT_texture_webp",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit",
        "KHR_texture_transform",
    }
)
_NEAREST, _LINEAR, _NEAREST_MIPMAP_NEAREST, _NEAREST_MIPMAP_LINEAR = 9728, 9729, 9984, 9986
_REPEAT = 10497
_WRAPS = {_REPEAT: "repeat", 33071: "clamp", 33648: "mirror"}
_DIELECTRIC = 0.04  # the share of light that a surface which is not metal reflects


class _Picture(NamedTuple):
    image: int
    smoothing: str
    mipmaps: bool
    wrap: tuple[str, str]


class _Paint(NamedTuple):
    factor: list[float]  # linear light
    mapping: Entry | None  # the reference to its texture


class Surface(NamedTuple):
    material: Material
    mapping: Entry | None = None  # the reference to its texture
    glow: "Surface | None" = None  # a part of its own, if it needs other UVs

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
        self._surfaces: dict[tuple[str, bool], Surface] = {}
        self._textures: dict[_Picture, Texture | None] = {}

    def check_size(self, primitives: Iterable[Entry]) -> None:
        materials = {each.index("material", "materials") for each in primitives if "material" in each}
        entries = (self._file.entry("materials", index) for index in sorted(materials))
        mappings = (paint.mapping for each in entries for paint in (_base(each), _emission(each)))
        pictures = {self._picture(each.follow("index", "textures")) for each in mappings if each is not None} - {None}
        sources = (data for each in pictures if each and (data := self._data(each)))
        check_texels(self._file.path, len(pictures), sources)

    def of(self, primitive: Entry) -> Surface:
        if "material" not in primitive:
            return Surface(DEFAULT_MATERIAL)
        material = primitive.follow("material", "materials")
        key = material.place, "COLOR_0" in primitive.child("attributes")
        if key not in self._surfaces:
            self._surfaces[key] = self._read(material, tinted=key[1])
        return self._surfaces[key]

    def _read(self, material: Entry, *, tinted: bool) -> Surface:
        base, emission = _base(material), _emission(material)
        coverage = _coverage(material, base.factor[3])
        glow, glow_texture = self._glow(emission)
        plain = Material(two_sided=material.get("doubleSided", bool, False), **coverage)
        if glow is not None and not (any(base.factor[:3]) or tinted or coverage):  # only its glow shows: one draw
            return Surface(replace(plain, color=glow, texture=glow_texture, lit=False), emission.mapping)
        result = replace(
            plain,
            color=display_colors([*base.factor[:3], base.factor[3] if plain.blend == "alpha" else 1.0]).tolist(),
            texture=None if base.mapping is None else self._texture(base.mapping.follow("index", "textures")),
            lit=material.extension("KHR_materials_unlit") is None,
        )
        if glow is not None and base.mapping and emission.mapping and not _same_uvs(base.mapping, emission.mapping):
            if not coverage:
                light = replace(plain, color="black", blend="add", emissive=glow, emissive_texture=glow_texture)
                return Surface(result, base.mapping, Surface(light, emission.mapping))
            warn(self._file.path, f"{material.place} has other UVs for its emission than its alpha; it will not glow")
            return Surface(result, base.mapping)
        return Surface(replace(result, emissive=glow, emissive_texture=glow_texture), base.mapping or emission.mapping)

    def _glow(self, emission: _Paint) -> tuple[list[int] | None, Texture | None]:
        factor, texture = np.array(emission.factor), None
        if emission.mapping is not None:
            texture = self._texture(emission.mapping.follow("index", "textures"))
            if texture is None:  # or all of it would glow
                return None, None
            if (strength := factor.max()) > 1:
                factor, texture = factor / strength, _brightened(texture, strength)
        return display_colors(factor).tolist() if factor.max() > 0 else None, texture

    def _picture(self, texture: Entry) -> _Picture | None:
        holder = texture.extension("EXT_texture_webp") or texture
        if "source" not in holder:
            return None
        sampler = texture.follow("sampler", "samplers") if "sampler" in texture else texture.child("sampler")
        far = sampler.get("minFilter", int, 0)
        blocky = far in (_NEAREST, _NEAREST_MIPMAP_NEAREST, _NEAREST_MIPMAP_LINEAR)
        near = sampler.get("magFilter", int, _NEAREST if blocky else _LINEAR)
        wrap = _wrap(sampler, "wrapS"), _wrap(sampler, "wrapT")
        smoothing = "nearest" if near == _NEAREST else "bilinear"
        return _Picture(holder.index("source", "images"), smoothing, far not in (_NEAREST, _LINEAR), wrap)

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
        options = {"filter": picture.smoothing, "mipmaps": picture.mipmaps, "wrap": picture.wrap}
        try:
            with opened_image(path, data) as opened:
                if exif_turn(opened):  # glTF says to ignore it, and Blender lays out UVs without it
                    return embedded_texture(data, opened.copy(), name=name, **options)
                if (found := self._file.locate(image)) is None:
                    return embedded_texture(data, opened, name=name, **options)
            return self._file.images.load(found, **options)
        except AssetError as error:
            raise image.error(error.cause) from None


def _wrap(sampler: Entry, key: str) -> str:
    if (code := sampler.get(key, int, _REPEAT)) not in _WRAPS:
        raise sampler.error(f"has the unknown {key} {code}; it may be {', '.join(map(str, _WRAPS))}")
    return _WRAPS[code]


def _paint(source: Entry, kind: str, *default: float) -> _Paint:
    mapping = source.child(f"{kind}Texture") if f"{kind}Texture" in source else None
    return _Paint(source.numbers(f"{kind}Factor", *default), mapping)


def _base(material: Entry) -> _Paint:
    older = material.extension("KHR_materials_pbrSpecularGlossiness")
    if older is None:
        return _paint(material.child("pbrMetallicRoughness"), "baseColor", 1, 1, 1, 1)
    diffuse, specular = _paint(older, "diffuse", 1, 1, 1, 1), older.numbers("specularFactor", 0, 0, 0)
    if max(diffuse.factor[:3]) <= _DIELECTRIC < max(specular) and "specularGlossinessTexture" not in older:
        return replace(diffuse, factor=specular + diffuse.factor[3:])  # a metal has all its colour there
    return diffuse


def _emission(material: Entry) -> _Paint:
    factor, mapping = _paint(material, "emissive", 0, 0, 0)
    strength = material.child("extensions").child("KHR_materials_emissive_strength").number("emissiveStrength", 1)
    if max(factor) <= 0 or strength <= 0 or material.extension("KHR_materials_unlit") is not None:
        return _Paint([0, 0, 0], None)
    return _Paint([part * strength for part in factor], mapping)


def _coverage(material: Entry, alpha: float) -> dict[str, Any]:
    """What its alphaMode sets in a Material."""
    mode = material.get("alphaMode", str, "OPAQUE")
    if mode not in ("OPAQUE", "MASK", "BLEND"):
        raise material.error(f"has the unknown alphaMode {mode!r:.20}; it may be OPAQUE, MASK or BLEND")
    if mode == "BLEND":
        return {"blend": "alpha", "depth_prepass": True if 255 * alpha >= SOLID_ALPHA else None}
    if mode == "OPAQUE" or (cutoff := material.number("alphaCutoff", 0.5)) <= 0:
        return {}
    # The factor goes into the cutoff, where it is not rounded to a byte. Any cutoff over 1 hides everything.
    return {"blend": "opaque", "cutout": True, "cutoff": cutoff / alpha if cutoff <= alpha else 2.0}


def _same_uvs(one: Entry, other: Entry) -> bool:
    first, second = (Surface(DEFAULT_MATERIAL, mapping) for mapping in (one, other))
    corners = np.eye(3, 2)
    return first.uv_attribute() == second.uv_attribute() and np.allclose(first.mapped(corners), second.mapped(corners))


def _brightened(texture: Texture, strength: float) -> Texture:
    """A colour cannot go over white, so a strong glow goes into its texture."""
    levels = np.arange(256) / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    table = display_colors(light[:, None] * strength)[:, 0]
    return derived(texture, ("strength", strength), lambda: with_pixels(texture, table[texture.pixels[..., :3]]))
