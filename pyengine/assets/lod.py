"""Visuals that depend on where the camera is."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.base import checks
from pyengine.base.frozen import frozen
from pyengine.errors import BadValueError


@frozen
class Sides:
    """A model of which one part is shown at a time: the one for the side that the camera is on.

    Of n parts, part k is for a camera at the yaw 360 k / n from the object's +Z.
    """

    model: Model

    def __post_init__(self) -> None:
        checks.instance("model", self.model, Model)


Level: TypeAlias = Mesh | Model | Sides


class Lod:
    """Levels of detail, nearest first. Each is a visual and the distance up to which it is shown.

    The last distance may be None, for no limit. Distance is from the camera to an object's bounds, or to a
    crowd member's position.
    """

    __slots__ = ("_levels",)

    def __init__(self, levels: Iterable[tuple[Level, float | None]]) -> None:
        self._levels = tuple(
            (visual, None if limit is None else checks.positive("a level's distance", limit))
            for visual, limit in (checks.pair("each level", level) for level in levels)
        )
        if not self._levels:
            raise BadValueError("a Lod needs at least one level")
        for visual, _ in self._levels:
            if not isinstance(visual, (Mesh, Model, Sides)):
                raise TypeError(f"a level must be a Mesh, a Model or an impostor, got {visual!r}")
        for (_, nearer), (_, further) in pairwise(self._levels):
            if nearer is None or (further is not None and further <= nearer):
                raise BadValueError(f"a Lod's distances must grow, got {nearer} and then {further}")

    @staticmethod
    def of(visual: Mesh | Model, distance: float) -> "Lod":
        """All of its triangles up to `distance`, a quarter of them up to twice that, and a sixteenth beyond."""
        if not isinstance(visual, (Mesh, Model)):
            raise TypeError(f"visual must be a Mesh or a Model, got {visual!r}")
        distance = checks.positive("distance", distance)
        return Lod([(visual, distance), (visual.simplified(1 / 4), 2 * distance), (visual.simplified(1 / 16), None)])

    @property
    def levels(self) -> tuple[tuple[Level, float | None], ...]:
        return self._levels


@frozen
class Backdrop:
    """Drawn around the camera and behind everything else, however near `camera.far` is.

    It feels `parallax` times the camera's movement: 0 keeps it centred, as a sky is. A backdrop with more
    parallax is drawn over one with less.
    """

    visual: Mesh | Model
    parallax: float = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.visual, (Mesh, Model)):
            raise TypeError(f"a backdrop must be a Mesh or a Model, got {self.visual!r}")
        checks.number("parallax", self.parallax, 0, 1)
