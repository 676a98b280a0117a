from typing import Self, final

from pyengine.core.base.vectors import _Numbers
from pyengine.core.render.quads import Quads

HIDDEN_WITH_SHADOWS: int
"""Hides a blob from the views that have real shadows."""
HIDDEN_FROM_SUN: int

@final
class Pass:
    """Until a World fills it, it is only its quads, drawn over what is on the screen."""

    counted: bool
    """Whether it is part of the game's cost."""
    screen: int
    frozen: bool
    mirrored: bool
    hides: int
    """It leaves out what is hidden by any of these bits."""
    raycasts: bool
    """Whether its renderer can; if not, a grid is drawn as its meshes."""
    eye_shift: float
    """To the right of the camera."""
    convergence: float
    """The depth at which the shift moves nothing."""
    triangles: int
    vertices: int
    moved: int
    visible: int
    culled: int
    particles: int

    def __new__(
        cls,
        width: int,
        height: int,
        *,
        fixed: bool = False,
        counted: bool = True,
        screen: int = 0,
        left: int = 0,
        top: int = 0,
        texture: int = ...,
        lamps: int = ...,
        shadow_map: bool = False,
    ) -> Self:
        """It goes at `left` and `top` of a screen, or into a texture, or into the shadow map."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, width and height."""

    @property
    def texture(self) -> int | None: ...
    @property
    def shadow_map(self) -> bool: ...
    @property
    def lamps(self) -> int:
        """The lights that it kept."""

    def take_shadows(self, sun: Pass | None) -> None:
        """Both have just been filled."""

    def draw_calls(self, instancing: bool = True) -> int: ...
    @property
    def quads(self) -> int: ...
    @property
    def pixels(self) -> tuple[int, int]:
        """All that were covered, and those of them that were blended, once the software renderer has drawn it."""

    def by_owner(self, instancing: bool = True) -> dict[int, tuple[int, int, int, int]]:
        """Triangles, draw calls, pixels and meshes, by a node's slot or a crowd's `owner`."""

    def clear(self) -> None:
        """Gives it an empty world, so that it starts from the background."""

    def copy_settings(self, other: Pass) -> None:
        """Takes another's atmosphere, quads, `frozen`, `mirrored` and `hides`."""

    def set_retro(
        self,
        affine: bool,
        snap: bool,
        ordering_table: bool,
        dither: bool,
        subdivide: bool,
        measured: bool,
        compared: bool,
        table_length: int,
        depth_ratio: float,
        units: float,
    ) -> None:
        """With `units` to a metre, it is drawn as on the console; with 0, only the switches apply."""

    @property
    def packets(self) -> tuple[int, int, int]:
        """How many, their bytes, and the vertices that splitting and clipping added."""

    @property
    def units(self) -> float:
        """The console's to a metre in the last frame, after any doubling."""

    @property
    def errors(self) -> tuple[float, float, int]: ...
    def saturated_owners(self) -> list[int]: ...
    def set_background(self, color: int) -> None: ...
    def set_fog(self, color: int, start: float, end: float) -> None:
        """None, unless end > start."""

    def set_sun(self, direction: _Numbers, sunlight: _Numbers, ambient: _Numbers) -> None: ...
    def set_quads(self, quads: Quads) -> None:
        """Copies them, cut to the screen."""
