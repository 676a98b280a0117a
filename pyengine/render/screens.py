"""Turns a view and its HUDs into the passes of a frame: one for each eye, and the lower screen's."""

from pyengine.base.script_code import warn
from pyengine.core.base.vectors import Vec2
from pyengine.core.render.passes import Pass
from pyengine.device.backends import Frame
from pyengine.device.profile import Console
from pyengine.errors import RangeWarning
from pyengine.hud.layer import HudLayer
from pyengine.input.keys import Key
from pyengine.render.debug_views import DebugViews
from pyengine.render.retro import Retro, saturated_origins
from pyengine.render.screen_layout import MAIN, RIGHT_EYE, Layout
from pyengine.render.view import View
from pyengine.scene.scene import Scene


class Screens:
    def __init__(self, scene: Scene, layout: Layout, console: Console | None, *, fixed: bool, software: bool) -> None:
        self._layout, self._is_console = layout, console is not None
        self.view, self.hud = View(scene, layout.main, fixed=fixed), HudLayer(scene, layout.main)
        self._eyes = [self.view.main_pass]
        if layout.stereo:
            self._eyes.append(Pass(*layout.main, fixed=fixed, screen=RIGHT_EYE))
        for eye in self._eyes:
            eye.raycasts = software
        self.counted: Frame = tuple(self._eyes)
        self.lower_hud: HudLayer | None = None
        if layout.lower is not None:
            size = layout.sizes[layout.lower]
            self.lower_hud, self.counted = HudLayer(scene, size), (*self._eyes, Pass(*size, screen=layout.lower))
            self.counted[-1].clear()
        self._overlay_copy = Pass(*layout.main, counted=False, screen=RIGHT_EYE)
        self.debug = DebugViews(self.view, self._eyes, layout.main, fixed=fixed)
        units, slots = (console.units_per_metre, console.ordering_table) if console else (0, 4096)
        self.retro = Retro(scene, self._eyes, software=software, units=units, table_length=slots)
        self._warned: set[str] = set()

    @property
    def huds(self) -> list[HudLayer]:
        return [self.hud] if self.lower_hud is None else [self.hud, self.lower_hud]

    def clear(self) -> None:
        for hud in self.huds:
            hud.clear()
        self.view.reset()
        self.view.main_pass.clear()  # or it would hold the old meshes while the new scene loads

    def react(self, pressed: int, touch: Vec2 | None) -> int:
        """Returns the presses that buttons took.

        With two screens, touch is the lower one's, and the pad too unless the main one shows a button.
        """
        if self.lower_hud is None:
            return self.hud.react(pressed, touch)
        for_lower = pressed & Key.TOUCH.value if self.hud.buttons() else pressed
        return self.hud.react(pressed, None) | self.lower_hud.react(for_lower, touch)

    def prepare(self) -> None:
        """The Python part of a frame."""
        self.view.main_pass.frozen = self.debug.frozen
        if self._is_console:
            self._warn_of_saturation()  # in the frame before
        if self._layout.stereo:
            lens = self.view.lens
            for side, eye in zip((-0.5, 0.5), self._eyes, strict=True):
                eye.eye_shift, eye.convergence = side * lens.eye_distance, lens.convergence

    def cull(self, between: float, particles_between: float) -> Frame:
        """The compiled part."""
        view = self.view
        self.hud.fill(view.main_pass)
        if self.lower_hud is not None:
            self.lower_hud.fill(self.counted[-1])
        if self._layout.stereo:
            self._eyes[RIGHT_EYE].copy_settings(view.main_pass)
        for eye in self._eyes:
            view.fill(eye, between, particles_between)
        if self.debug.shown or self.debug.frozen:
            return (*self.counted, *self.debug.apply(between, particles_between))
        return self.counted

    def with_overlay(self, overlay: Pass) -> Frame:
        """It goes on the lower screen, or else before each eye."""
        overlay.screen = self._layout.lower or MAIN
        if self._layout.lower or not self._layout.stereo:
            return (overlay,)
        self._overlay_copy.copy_settings(overlay)
        return overlay, self._overlay_copy

    def _warn_of_saturation(self) -> None:
        for name, origin in saturated_origins(self.retro).items():
            if name not in self._warned:
                self._warned.add(name)
                reach = 32767 / self._eyes[0].units
                message = (
                    f"{name!r} saturates the geometry unit, and is drawn distorted: part of it is more than "
                    f"{reach:.3g} m to the side of the camera. Lower camera.far or the field of view."
                )
                warn(message, RangeWarning, origin)
