"""The PS1's artefacts, each as a switch."""

import warnings
from typing import Any, NamedTuple

from pyengine import checks
from pyengine.core.passes import Pass
from pyengine.errors import RangeWarning, StateError
from pyengine.scene.scene import Scene

SWITCHES = ("affine", "snap", "ordering_table", "dither", "subdivide")
_FLAGS = (*SWITCHES, "measure", "compare")


class Errors(NamedTuple):
    """Of the last frame. Each is measured against the same triangles without that one artefact."""

    texels: float  # the furthest that affine mapping moved a visible pixel's texture
    pixels: float  # the furthest that a vertex was moved on the screen
    misordered: int  # pixels where an opaque surface covers a nearer one


class Retro:
    """All five switches start on for `ps1`, and off elsewhere. They need the software renderer."""

    __slots__ = (*_FLAGS, "_eyes", "_scene", "_software", "_units", "_warned", "depth_ratio", "table_length")

    _scene: Scene
    _eyes: list[Pass]
    _software: bool
    _units: float
    _warned: set[str]

    affine: bool  # textures and colours are interpolated without perspective
    snap: bool  # vertices land on whole pixels
    ordering_table: bool  # whole triangles are sorted by mean depth, and there is no depth buffer
    dither: bool
    subdivide: bool
    measure: bool  # fills `errors`, at the cost of drawing the frame three times
    compare: bool  # shows the middle of the picture beside the same view drawn without the artefacts
    table_length: int
    depth_ratio: float  # an edge is halved while one end is this many times as far as the other

    def __init__(self, scene: Scene, eyes: list[Pass], *, software: bool, units: float, table_length: int) -> None:
        """`units` is the console's to a metre, or 0 if the platform is not the console."""
        values = dict.fromkeys(SWITCHES, bool(units)) | {"measure": False, "compare": False}
        private = {"_scene": scene, "_eyes": eyes, "_software": software, "_units": units, "_warned": set()}
        for name, value in {**values, **private, "table_length": table_length, "depth_ratio": 1.25}.items():
            object.__setattr__(self, name, value)
        self._apply()

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "table_length":
            value = checks.integer(name, value, 1, 65536)
        elif name == "depth_ratio":
            value = checks.number(name, value, 1.05)
        elif name in _FLAGS and (value := bool(value)) and not self._software:
            raise StateError(f'retro.{name} needs renderer="software"')
        object.__setattr__(self, name, value)
        self._apply()

    def _apply(self) -> None:
        for eye in self._eyes:
            eye.set_retro(
                self.affine,
                self.snap,
                self.ordering_table,
                self.dither,
                self.subdivide,
                self.measure,
                self.compare,
                self.table_length,
                self.depth_ratio,
                self._units,
            )

    @property
    def errors(self) -> Errors:
        if not self.measure:
            raise StateError("set retro.measure = True, and draw a frame")
        return Errors(*self._eyes[0].errors)

    @property
    def saturated(self) -> list[str]:
        """The names of what the geometry unit had to clamp in the last frame. That distorts; rounding only jitters."""
        owners = (self._scene.owner(number) for eye in self._eyes for number in eye.saturated_owners())
        return sorted({owner.name for owner in owners if owner is not None})

    def _warn_of_saturation(self) -> None:
        for name in self.saturated:
            if name not in self._warned:
                self._warned.add(name)
                message = (
                    f"{name!r} saturates the geometry unit, and is drawn distorted: part of it is more than "
                    f"{32767 / self._units:.0f} m to the side of the camera. Lower camera.far or the field of view."
                )
                warnings.warn(message, RangeWarning, stacklevel=2)
