from typing import Self, final

from pyengine.core.geometry import Geometry

@final
class Look:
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
    ) -> Self: ...

@final
class Shape:
    """Looks that are placed and culled together."""

    looks: tuple[Look, ...]

    def __new__(cls, looks: tuple[Look, ...]) -> Self: ...
