from typing import Self, final

from pyengine.core.render.geometry import Geometry

@final
class DrawState:
    """A geometry, or None for billboards, with a material. Draws are sorted by `serial`."""

    geometry: Geometry | None

    def __new__(
        cls,
        geometry: Geometry | None,
        *,
        serial: int,
        mesh: int,
        texture: int,
        color: int,
        blend: str,
        lit: bool,
        fog: bool,
        two_sided: bool,
        cutout: bool,
        billboard: str | None,
        parallax: float | None,
        cutoff: int = 128,
        flip_normals: bool = True,
        layer: str | None = None,
        then: DrawState | None = None,
        baked: bool = False,
        scroll: tuple[float, float] = (0, 0),
    ) -> Self:
        """`cutoff` is the least alpha that a cut-out keeps. `then` is drawn with it, as its next layer.

        A `layer` is "prepass", which an ordering table skips; "inside", the back faces; "glow", which lies on
        the surface and ignores the vertices' colours; or "shine", a glow of highlights.
        """

@final
class Drawable:
    """Looks that are placed and culled together."""

    def __new__(cls, levels: list[tuple[tuple[DrawState, ...], float, bool]]) -> Self:
        """Each level of detail has its states, its greatest distance, and whether the states are sides."""
