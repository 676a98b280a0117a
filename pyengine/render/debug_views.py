"""Views that show how a frame was made: its wireframe, bounds, overdraw and physics bodies."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.vectors import Vec3
from pyengine.core.render.debug_views import Overdraw, add_lines, outline, outline_frustum
from pyengine.core.render.passes import Pass
from pyengine.render.viewport import Viewport

if TYPE_CHECKING:
    from pyengine.core.buffers import Float64s

_VIEWS = ("wireframe", "bounds", "overdraw")


class DebugViews:
    def __init__(self, *, fixed: bool) -> None:
        self._fixed, self._heat = fixed, dict[Pass, tuple[Pass, Overdraw]]()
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

    def forget_passes(self) -> None:
        self._heat.clear()

    def apply(self, views: list[Viewport], between: float, particles_between: float) -> list[Pass]:
        """Reworks the screens' passes, which have been filled, and returns any more to draw."""
        extra = []
        for view, eye in [(each, eye) for each in views if each.surface.texture is None for eye in each.eyes]:
            shown = eye
            if self.shown == "overdraw":  # over the real pass, which is still drawn and counted
                shown, overdraw = self._heat_for(eye)
                view.fill(shown, between, particles_between, first=False)
                overdraw.apply()
                extra.append(shown)
            elif self.shown == "physics" and self.outline_bodies is not None:
                add_lines(eye, self.outline_bodies(view.camera.world_position))
            elif self.shown is not None:
                outline(eye, self.shown == "bounds")
            if self.frozen:
                outline_frustum(shown)
        return extra

    def _heat_for(self, eye: Pass) -> tuple[Pass, Overdraw]:
        if eye not in self._heat:
            left, top, width, height = eye.box
            heat = Pass(width, height, fixed=self._fixed, counted=False, screen=eye.screen, left=left, top=top)
            self._heat[eye] = heat, Overdraw(heat)
        heat = self._heat[eye][0]
        heat.copy_settings(eye)
        heat.eye_shift, heat.convergence = eye.eye_shift, eye.convergence
        return self._heat[eye]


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
