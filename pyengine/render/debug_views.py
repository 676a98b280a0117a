"""Views that show how a frame was made: its wireframe, bounds, overdraw and physics bodies."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.vectors import Vec3
from pyengine.core.render.debug_views import Overdraw, add_lines, outline, outline_frustum
from pyengine.core.render.passes import Pass
from pyengine.render.view import View

if TYPE_CHECKING:
    from pyengine.core.buffers import Float64s

_VIEWS = ("wireframe", "bounds", "overdraw")


class DebugViews:
    def __init__(self, view: View, eyes: list[Pass], size: tuple[int, int], *, fixed: bool) -> None:
        self._view, self._eyes = view, eyes
        self._heat = [Pass(*size, fixed=fixed, counted=False, screen=eye.screen) for eye in eyes]
        self._overdraw = [Overdraw(each) for each in self._heat]
        self.shown: str | None = None
        self.frozen = False
        self.outline_bodies: Callable[[Vec3], Float64s] | None = None  # those near an eye

    def names(self) -> tuple[str, ...]:
        return _VIEWS if self.outline_bodies is None else (*_VIEWS, "physics")

    def show_next(self) -> None:
        order = (None, *self.names(), None)
        self.shown = order[order.index(self.shown) + 1]

    def toggle_frozen(self) -> None:
        self.frozen = not self.frozen

    def apply(self, between: float, particles_between: float) -> list[Pass]:
        """Reworks the eyes' passes, which have been filled, and returns any more to draw."""
        extra = []
        for eye, heat, overdraw in zip(self._eyes, self._heat, self._overdraw, strict=True):
            if self.shown == "overdraw":  # over the real pass, which is still drawn and counted
                heat.copy_settings(eye)
                heat.eye_shift, heat.convergence = eye.eye_shift, eye.convergence
                self._view.fill(heat, between, particles_between)
                overdraw.apply()
                extra.append(heat)
            elif self.shown == "physics" and self.outline_bodies is not None:
                add_lines(eye, self.outline_bodies(self._view.camera.world_position))
            elif self.shown is not None:
                outline(eye, self.shown == "bounds")
            if self.frozen:
                outline_frustum(heat if self.shown == "overdraw" else eye)
        return extra


class Debug:
    """`game.debug`. F4 steps through the views, and F5 freezes the frustum. A view takes time, but changes no count."""

    __slots__ = ("_views",)

    def __init__(self, views: DebugViews) -> None:
        self._views = views

    @property
    def frozen(self) -> bool:
        """Culling stays as it was while the camera moves on."""
        return self._views.frozen

    @frozen.setter
    def frozen(self, value: bool) -> None:
        self._views.frozen = bool(value)

    @property
    def view(self) -> str | None:
        """None, "wireframe", "bounds", "overdraw", or once there are bodies, "physics"."""
        return self._views.shown

    @view.setter
    def view(self, name: str | None) -> None:
        self._views.shown = None if name is None else checks.choice("debug view", name, self._views.names())
