"""The draws that show a mesh in a material. Most materials need just one."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from pyengine.assets.color import Rgba, rgba
from pyengine.assets.material import SOLID_ALPHA, Material, blend_of
from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.textures.alpha import alpha_range, for_cutoff, masked_by, without_alpha
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base.frozen import replace
from pyengine.core.meshing.triangles import extent_along
from pyengine.core.textures.texels import keeps_to_solid
from pyengine.device.footprint import keeps_hidden_colors, texture_format
from pyengine.device.profile import Profile


class Layer(NamedTuple):
    texture: Texture | None
    color: Rgba
    blend: str
    lit: bool | str
    two_sided: bool
    cutoff: int  # the least alpha that is drawn
    role: str | None = None  # "prepass", "inside", "glow" or "shine"


def shows_solid_texels(mesh: Mesh, texture: Texture) -> bool:
    """Whether it surely shows no others."""
    arrays = arrays_of(mesh)
    return arrays.uvs is not None and keeps_to_solid(texels_of(texture), arrays.uvs, arrays.triangles)


def plain_layer(material: Material) -> Layer:
    color, blend = rgba(material.color), blend_of(material)
    if blend == "add-quarter":
        color, blend = (*color[:3], (color[3] + 1) // 4), "add"
    cutoff = ceil(min(255 * material.cutoff, 256) - 1e-4) if material.cutout else 0
    return Layer(material.texture, color, blend, material.lit, material.two_sided, cutoff)


def layers_of(
    mesh: Mesh, material: Material, profile: Profile, is_solid_on: Callable[[Texture], bool], *, backdrop: bool
) -> list[Layer]:
    """In the order of drawing. `is_solid_on` is `shows_solid_texels` for this mesh, which the caller may remember."""
    base = plain_layer(material)
    glow = [] if material.emissive is None else [_glow(mesh, material, base)]
    if glow and base.blend == "add" and not any(base.color[:3]):  # it would add nothing
        return glow
    if material.shine and not backdrop:
        highlights = replace(material, emissive=(round(255 * material.shine),) * 3, emissive_texture=None)
        glow.append(replace(_glow(mesh, highlights, base), role="shine"))
    if base.blend == "alpha" and not backdrop:
        return _blended(mesh, base, material.depth_prepass, is_solid_on) + glow
    if base.blend == "opaque" and (texture := base.texture) is not None and alpha_range(texture)[0] < 255:
        if base.cutoff:
            base = replace(base, texture=for_cutoff(texture, _least_texel(base), texture_format(texture, profile)))
        elif not keeps_hidden_colors(texture, profile) and not is_solid_on(texture):
            base = replace(base, texture=without_alpha(texture))
    return [base, *glow]


def _least_texel(layer: Layer) -> int:
    """The least alpha of a texel that a cut-out keeps."""
    return ceil(255 * (layer.cutoff - 0.5) / max(layer.color[3], 1e-3))


def _blended(mesh: Mesh, base: Layer, prepass: bool | None, is_solid_on: Callable[[Texture], bool]) -> list[Layer]:
    """Triangles are not sorted, so what is solid goes into the depth buffer, and then back faces go before front."""
    lowest, highest = alpha_range(base.texture)
    has_solid = prepass is not False and highest * base.color[3] >= 255 * SOLID_ALPHA
    if not (has_solid or base.two_sided):
        return [base]
    flat, layers = _is_flat(mesh), [base]
    if base.two_sided and not flat:
        layers = [replace(base, two_sided=False, role="inside"), replace(base, two_sided=False)]
    faintest, strongest = _vertex_alphas(mesh)
    if not has_solid or (flat and prepass is None) or strongest < SOLID_ALPHA:
        return layers
    if base.color[3] == faintest == 255 and (base.texture is None or lowest == 255 or is_solid_on(base.texture)):
        return [replace(base, blend="opaque")]
    return [replace(base, blend="opaque", cutoff=max(base.cutoff, SOLID_ALPHA), role="prepass"), *layers]


def _is_flat(mesh: Mesh) -> bool:
    """Then no part of it can hide another."""
    arrays = arrays_of(mesh)
    return extent_along(arrays.positions, *arrays.normals[0]) <= 1e-5 * arrays.longest_side()


def _vertex_alphas(mesh: Mesh) -> tuple[int, int]:
    colors = arrays_of(mesh).colors
    return (255, 255) if colors is None else (colors[:, 3].min(), colors[:, 3].max())


def _glow(mesh: Mesh, material: Material, base: Layer) -> Layer:
    """Light that is added to the surface, where there is any surface."""
    assert material.emissive is not None
    texture = material.emissive_texture and without_alpha(material.emissive_texture)
    solid = base.blend == "opaque"
    if base.texture is not None and alpha_range(base.texture)[0] < 255 and (base.cutoff or not solid):
        texture = masked_by(texture, base.texture, _least_texel(base) if solid else None)
    color = (*rgba(material.emissive)[:3], 255 * (base.color[3] >= base.cutoff) if solid else base.color[3])
    cutoff = 128 if solid and base.cutoff else base.cutoff
    if (cutoff or base.blend == "alpha") and _vertex_alphas(mesh)[0] < 255:
        cutoff = min(_least_texel(base), 256) if solid else max(cutoff, 1)  # with one, it takes its vertices' alpha
    return Layer(texture, color, "add", False, base.two_sided, cutoff, "glow")
