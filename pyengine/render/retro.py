"""The PS1's artefacts, each as a switch."""

from typing import NamedTuple

from pyengine.base import checks
from pyengine.core.render.passes import Pass
from pyengine.device.profile import Console
from pyengine.errors import StateError
from pyengine.render.viewport import Viewport
from pyengine.scene.scene import Scene, facts_of

SWITCHES = ("affine", "snap", "ordering_table", "dither", "subdivide")


class Errors(NamedTuple):
    """`game.retro.errors`, for `game.view` in the last frame.

    Each compares with the same triangles without that one artefact.
    """

    texels: float  # the furthest that affine mapping moved a visible pixel's texture
    pixels: float  # the furthest that a vertex was moved on the screen
    misordered: int  # pixels where an opaque surface covers a nearer one


class _Switch:
    """A property of `Retro` that is true or false."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, retro: "Retro", owner: type | None = None) -> bool:
        return self if retro is None else retro._switches[self._name]

    def __set__(self, retro: "Retro", value: bool) -> None:
        if value and not retro._software:
            raise StateError(f'retro.{self._name} needs renderer="software"')
        retro._switches[self._name] = bool(value)
        retro._apply()


class Retro:
    """`game.retro`. The first five switches start on for `ps1`, and off elsewhere. They need the software renderer."""

    __slots__ = ("_depth_ratio", "_eyes", "_scene", "_software", "_switches", "_table_length", "_units", "_view")

    affine = _Switch()  # textures and colours are interpolated without perspective
    snap = _Switch()  # vertices land on whole pixels
    ordering_table = _Switch()  # whole triangles are sorted by mean depth, and there is no depth buffer
    dither = _Switch()  # a 4 x 4 pattern, in 15-bit colour
    subdivide = _Switch()  # splits triangles that span much depth, so that their textures warp less
    measure = _Switch()  # fills `errors`, at the cost of drawing the frame three times
    compare = _Switch()  # shows the middle of the picture beside the same view drawn without the artefacts

    def __init__(
        self, scene: Scene, eyes: list[Pass], view: Viewport, console: Console | None, *, software: bool
    ) -> None:
        units, table_length = (console.units_per_metre, console.ordering_table) if console else (0, 4096)
        self._scene, self._eyes, self._software, self._units = scene, eyes, software, units
        self._switches = dict.fromkeys(SWITCHES, bool(units)) | {"measure": False, "compare": False}
        self._table_length, self._depth_ratio, self._view = table_length, 1.25, view

    @property
    def table_length(self) -> int:
        """The number of depth slots in the ordering table."""
        return self._table_length

    @table_length.setter
    def table_length(self, slots: int) -> None:
        self._table_length = checks.integer("table_length", slots, 1, 65536)
        self._apply()

    @property
    def depth_ratio(self) -> float:
        """An edge is halved while one end is this many times as far as the other."""
        return self._depth_ratio

    @depth_ratio.setter
    def depth_ratio(self, ratio: float) -> None:
        self._depth_ratio = checks.number("depth_ratio", ratio, 1.05)
        self._apply()

    def _apply(self) -> None:
        artefacts = self.affine, self.snap, self.ordering_table, self.dither, self.subdivide
        for eye in self._eyes:
            eye.set_retro(*artefacts, self.measure, self.compare, self._table_length, self._depth_ratio, self._units)

    @property
    def errors(self) -> Errors:
        if not self.measure:
            raise StateError("set retro.measure = True, and draw a frame")
        return Errors(*self._view.eyes[0].errors) if self._view.eyes else Errors(0, 0, 0)

    @property
    def saturated(self) -> list[str]:
        """The names of what the geometry unit had to clamp in the last frame. That distorts; rounding only jitters."""
        return sorted(saturated_origins(self))


def dress(retro: Retro) -> None:
    """Gives its settings to passes that are new."""
    retro._apply()


def saturated_origins(retro: Retro) -> dict[str, str]:
    """The script's line that spawned each, by its name."""
    owners = (retro._scene.owner(number) for eye in retro._eyes for number in eye.saturated_owners())
    return {owner.name: facts_of(owner).origin for owner in owners if owner is not None}
