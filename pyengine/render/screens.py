"""Turns a scene into the passes of a frame: one for each eye, the lower screen's, and the debug views."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pyengine.base import checks
from pyengine.core.base.vectors import Vec3
from pyengine.core.render.debug_views import Overdraw, add_lines, outline, outline_frustum
from pyengine.core.render.passes import Pass
from pyengine.device.backends import Frame
from pyengine.device.profile import Console
from pyengine.render.retro import Retro
from pyengine.render.screen_layout import MAIN, RIGHT_EYE, Layout
from pyengine.scene.scene import Scene

DEBUG_VIEWS = ("wireframe", "bounds", "overdraw")


class Debug:
    """F4 steps through the views, and F5 freezes the frustum. A view takes time, but changes no count."""

    __slots__ = ("_bodies", "_frozen", "_view")

    def __init__(self) -> None:
        self._view: str | None = None
        self._bodies: Callable[[Vec3], NDArray[np.float64]] | None = None  # a physics engine's outlines near an eye
        self._frozen = False

    @property
    def frozen(self) -> bool:
        """Culling stays as it was while the camera moves on."""
        return self._frozen

    @frozen.setter
    def frozen(self, value: bool) -> None:
        self._frozen = bool(value)

    @property
    def view(self) -> str | None:
        return self._view

    @view.setter
    def view(self, name: str | None) -> None:
        self._view = None if name is None else checks.choice("debug view", name, self._views())

    def _views(self) -> tuple[str, ...]:
        return DEBUG_VIEWS if self._bodies is None else (*DEBUG_VIEWS, "physics")

    def _next_view(self) -> None:
        order = (None, *self._views(), None)
        self._view = order[order.index(self._view) + 1]

    def _toggle_frozen(self) -> None:
        self.frozen = not self.frozen


class Screens:
    def __init__(self, scene: Scene, layout: Layout, console: Console | None, *, fixed: bool, software: bool) -> None:
        self.scene, self.debug, self._layout = scene, Debug(), layout
        self._eyes = [scene.view] + ([Pass(*layout.main, fixed=fixed, screen=RIGHT_EYE)] if layout.stereo else [])
        self._lower = None if layout.lower is None else Pass(*layout.sizes[layout.lower], screen=layout.lower)
        self.counted: Frame = (*self._eyes, self._lower) if self._lower else tuple(self._eyes)
        self._heat = [Pass(*layout.main, fixed=fixed, counted=False, screen=eye.screen) for eye in self._eyes]
        self._overdraw = [Overdraw(each) for each in self._heat]
        self._overlay_copy = Pass(*layout.main, counted=False, screen=RIGHT_EYE)
        for eye in self._eyes:
            eye.raycasts = software
        units, slots = (console.units_per_metre, console.ordering_table) if console else (0, 4096)
        self.retro = Retro(scene, self._eyes, software=software, units=units, table_length=slots)
        if self._lower:
            self._lower.clear()

    def prepare(self) -> None:
        """The Python part of a frame."""
        self.scene.view.frozen = self.debug._frozen
        if self.retro._units:
            self.retro._warn_of_saturation()  # in the frame before
        if self._layout.stereo:
            camera = self.scene.camera
            for side, eye in zip((-0.5, 0.5), self._eyes, strict=True):
                eye.eye_shift, eye.convergence = side * camera.eye_distance, camera.convergence

    def cull(self, between: float, particles_between: float) -> Frame:
        """The compiled part."""
        scene = self.scene
        scene.hud._fill(scene.view)
        if scene.lower is not None and self._lower is not None:
            scene.lower._fill(self._lower)
        if self._layout.stereo:
            self._eyes[RIGHT_EYE].copy_settings(scene.view)
        for eye in self._eyes:
            scene.fill(eye, between, particles_between)
        if self.debug._view or self.debug._frozen:
            return (*self.counted, *self._debug_passes(between, particles_between))
        return self.counted

    def _debug_passes(self, between: float, particles_between: float) -> list[Pass]:
        view, extra = self.debug.view, []
        for eye, heat, overdraw in zip(self._eyes, self._heat, self._overdraw, strict=True):
            if view == "overdraw":  # over the real pass, which is still drawn and counted
                heat.copy_settings(eye)
                heat.eye_shift, heat.convergence = eye.eye_shift, eye.convergence
                self.scene.fill(heat, between, particles_between)
                overdraw.apply()
                extra.append(heat)
            elif view == "physics" and self.debug._bodies is not None:
                add_lines(eye, self.debug._bodies(self.scene.camera.world_position))
            elif view is not None:
                outline(eye, view == "bounds")
            if self.debug._frozen:
                outline_frustum(heat if view == "overdraw" else eye)
        return extra

    def with_overlay(self, overlay: Pass) -> Frame:
        """It goes on the lower screen, or else before each eye."""
        overlay.screen = self._layout.lower or MAIN
        if self._layout.lower or not self._layout.stereo:
            return (overlay,)
        self._overlay_copy.copy_settings(overlay)
        return overlay, self._overlay_copy
