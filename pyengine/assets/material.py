"""How a surface is drawn."""

from typing import Literal

from pyengine.assets.color import Color, rgba
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.frozen import frozen
from pyengine.core.base.vectors import as_vec2
from pyengine.math.points import Point

BLENDS = ("opaque", "alpha", "add", "subtract", "add-quarter")
SOLID_ALPHA = 248  # hides what is behind it: paint and compression leave solid areas a little short of 255


@frozen(kw_only=True)
class Material:
    """Immutable, and equal materials are one material: objects that share a mesh and a material are one draw call.

    A pixel is the texture times `color` times the mesh's own colours, lit by the sun and the lights if `lit`.
    If that is "baked", the sun is in those colours already, and only the lights are added.
    `blend` is "opaque", "alpha", "add", "subtract" or "add-quarter". By default it is "alpha" if `color` is
    translucent, and else "opaque".
    `cutout` drops the pixels whose alpha is under `cutoff`. `billboard` turns the mesh's +Z to the camera:
    "upright" about its own Y, as for a tree, or "screen" wholly, as for a name tag.
    The back of a `two_sided` face is lit by its reversed normal or, without `flip_normals`, as its front is.
    `emissive`, times `emissive_texture`, is light of its own, which a second draw adds.
    `shine`, from 0 to 1, adds the lights' highlights in the same way. `scroll` moves its UVs by so much a second.
    With `depth_prepass`, the solid parts of an "alpha" material hide what is behind them whatever the order of
    drawing. By default they do unless the mesh is flat, since flat layers often lie on one another.
    """

    color: Color = "white"
    texture: Texture | None = None
    lit: bool | Literal["baked"] = True
    blend: str | None = None
    cutout: bool = False
    two_sided: bool = False
    fog: bool = True
    billboard: str | None = None
    flip_normals: bool = True
    cutoff: float = 0.5
    emissive: Color | None = None
    emissive_texture: Texture | None = None
    depth_prepass: bool | None = None
    shine: float = 0
    scroll: Point = (0, 0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "color", rgba(self.color))
        object.__setattr__(
            self, "lit", checks.choice("lit", self.lit, ("baked",)) if isinstance(self.lit, str) else bool(self.lit)
        )
        object.__setattr__(self, "shine", checks.number("shine", self.shine, 0, 1))
        speeds = (checks.number("scroll", speed, -1000, 1000) for speed in as_vec2(self.scroll, "scroll"))
        object.__setattr__(self, "scroll", tuple(speeds))
        if self.texture is not None:
            checks.instance("texture", self.texture, Texture)
        object.__setattr__(self, "cutoff", checks.number("cutoff", self.cutoff, 0))
        if self.emissive_texture is not None:
            checks.instance("emissive_texture", self.emissive_texture, Texture)
        if self.emissive is not None or self.emissive_texture is not None:
            object.__setattr__(self, "emissive", rgba("white" if self.emissive is None else self.emissive, "emissive"))
        if self.depth_prepass is not None:
            checks.instance("depth_prepass", self.depth_prepass, bool)
        if self.billboard is not None:
            checks.choice("billboard", self.billboard, ("upright", "screen"))
        if self.blend is not None:
            checks.choice("blend", self.blend, BLENDS)


def blend_of(material: Material) -> str:
    return material.blend or ("alpha" if rgba(material.color)[3] < 255 else "opaque")


DEFAULT_MATERIAL = Material()
