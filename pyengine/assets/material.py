"""How a surface is drawn."""

from dataclasses import dataclass

from pyengine import checks
from pyengine.assets.color import Color, rgba
from pyengine.assets.texture import Texture

BLENDS = ("opaque", "alpha", "add", "subtract", "add-quarter")


@dataclass(frozen=True, kw_only=True)
class Material:
    """Immutable, and equal materials are one material: what shares a mesh and a material is one draw.

    A pixel is the texture times `color` times the mesh's own colours, lit by the sun if `lit`.
    `blend` is one of BLENDS; by default "alpha" if `color` is translucent, else "opaque".
    `cutout` drops the pixels whose alpha is under a half. `billboard` turns the mesh's +Z to the camera:
    "upright" about its own Y, as for a tree, or "screen" wholly, as for a name tag.
    """

    color: Color = "white"
    texture: Texture | None = None
    lit: bool = True
    blend: str | None = None
    cutout: bool = False
    two_sided: bool = False
    fog: bool = True
    billboard: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "color", rgba(self.color))
        if self.texture is not None:
            checks.instance("texture", self.texture, Texture)
        if self.billboard is not None:
            checks.choice("billboard", self.billboard, ("upright", "screen"))
        if self.blend is not None:
            checks.choice("blend", self.blend, BLENDS)


DEFAULT_MATERIAL = Material()
