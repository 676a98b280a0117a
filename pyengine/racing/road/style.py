"""How a road looks."""

from dataclasses import dataclass
from typing import TypeAlias

from pyengine.assets.color import Color, rgba
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks

Paint: TypeAlias = Texture | Color | tuple[Color, Color]

_OPTIONAL = ("kerb", "verge", "barrier")


@dataclass(frozen=True, kw_only=True)
class RoadStyle:
    """How a road looks. Each part is a texture, a colour, or a pair of colours for stripes. None leaves it undrawn.

    The `surface` texture spans the paving, with its top ahead, and `lines` are painted on it. Those of the `kerb`
    and the `verge`, which lies between the paving and the barrier, have their left side to the paving. The others
    stand upright. `concrete` is for the decks and piers of bridges.
    """

    surface: Paint = (84, 87, 96)
    lines: Color | None = (232, 232, 228)
    kerb: Paint | None = ((214, 48, 44), (238, 238, 232))
    verge: Paint | None = (104, 142, 78)
    barrier: Paint | None = ((232, 235, 240), (44, 96, 190))
    concrete: Paint = (176, 174, 168)
    obstacle: Paint = (240, 240, 240)
    barrier_height: float = 1.0
    lit: bool = True

    def __post_init__(self) -> None:
        for part in ("surface", "concrete", "obstacle", *_OPTIONAL):
            paint = getattr(self, part)
            if isinstance(paint, (tuple, list)) and len(paint) == 2:
                object.__setattr__(self, part, (rgba(paint[0], part), rgba(paint[1], part)))
            elif not (isinstance(paint, Texture) or (paint is None and part in _OPTIONAL)):
                object.__setattr__(self, part, rgba(paint, part))
        if self.lines is not None:
            object.__setattr__(self, "lines", rgba(self.lines, "lines"))
        checks.number("barrier_height", self.barrier_height, 0.01, 1000)
