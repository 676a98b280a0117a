"""Turns the views and HUDs into the passes of a frame.

The list is made again only when a view comes, goes or moves. Textures come first, since screens may show them.
"""

from collections.abc import Iterator

from pyengine.base.cleanup import Cleanup
from pyengine.base.script_code import warn
from pyengine.core.base.vectors import Vec2
from pyengine.core.render.passes import HIDDEN_FROM_SUN, HIDDEN_WITH_SHADOWS, Pass
from pyengine.device.backends import Frame
from pyengine.device.ledger import Ledger
from pyengine.device.profile import Profile
from pyengine.errors import RangeWarning
from pyengine.hud.layer import HudLayer
from pyengine.input.keys import Key
from pyengine.render.batch_buffer import BatchBuffer
from pyengine.render.debug_views import DebugViews
from pyengine.render.retro import Retro, dress, saturated_origins
from pyengine.render.screen_layout import MAIN, RIGHT_EYE, Layout
from pyengine.render.viewport import Surface, Viewport
from pyengine.scene.atmosphere import Atmosphere, set_atmosphere
from pyengine.scene.scene import Scene


class Screens:
    def __init__(
        self, scene: Scene, layout: Layout, profile: Profile, ledger: Ledger, *, fixed: bool, renderer: str
    ) -> None:
        self.scene, self.profile, self._layout, self._fixed = scene, profile, layout, fixed
        self._software, self._shadow_side = renderer == "software", profile.drawing.shadow_map * (renderer == "gl")
        self.surfaces = [
            Surface(layout.main, (MAIN, RIGHT_EYE) if layout.stereo else (MAIN,), HudLayer(scene, layout.main))
        ]
        if layout.lower is not None:
            size = layout.sizes[layout.lower]
            self.surfaces.append(Surface(size, (layout.lower,), HudLayer(scene, size)))
        self.huds = [surface.hud for surface in self.surfaces if surface.hud is not None]
        self.view = Viewport(scene, self.surfaces[0])
        self.views, self.atmosphere = [self.view], Atmosphere()
        self.counted: list[Pass] = []
        self.eyes: list[Pass] = []  # those that show the scene
        self.lettered: list[tuple[HudLayer, Pass, Pass | None]] = []  # a HUD, its pass, and the other eye's
        self._drawn: list[Viewport] = []
        self._overlay_copy = Pass(*layout.main, counted=False, screen=RIGHT_EYE)
        self.debug = DebugViews(fixed=fixed)
        self.retro = Retro(scene, self.eyes, self.view, profile.console, software=self._software)
        self._shadow_charge, self._warned = Cleanup(), set[str]()
        self._batches = None
        if profile.drawing.batch_buffer and not profile.drawing.instancing:
            self._batches = BatchBuffer(scene.world.nodes, ledger, profile.drawing.batch_buffer)
        self._arrange()

    def set_atmosphere(self, atmosphere: Atmosphere) -> None:
        if self._shadow_side and bool(atmosphere.sun.shadows) != bool(self.atmosphere.sun.shadows):
            self._shadow_charge.release()
            if atmosphere.sun.shadows:
                side = self._shadow_side
                self.scene.cache.charge(self._shadow_charge, "shadow map", "target", 4 * side * side, f"{side}x{side}")
            self.stale = True
        self.atmosphere = atmosphere
        for eye in self.eyes:
            set_atmosphere(eye, atmosphere)

    @property
    def draws_shadows(self) -> bool:
        return bool(self._shadow_side and self.atmosphere.sun.shadows)

    def all_huds(self) -> list[HudLayer]:
        return self.huds + [view.hud for view in self.views if view.hud is not None]

    def clear(self) -> None:
        while len(self.views) > 1:
            self.views.pop().close()
        for hud in self.all_huds():
            hud.clear()
        self.scene.world.reveal(self.view.bit)
        self.view.reset()
        self.set_atmosphere(Atmosphere())
        self._arrange()  # or the passes would hold the old meshes while the new scene loads

    def _menus(self, point: Vec2 | None) -> Iterator[tuple[HudLayer, Vec2 | None]]:
        """Each HUD that shows a button, and where on it a point of the last screen is."""
        for surface in self.surfaces:
            views = (view for view in self.views if view.surface is surface and view.visible)
            for hud, corner in [(surface.hud, (0, 0)), *((view.hud, view.box[:2]) for view in views)]:
                if hud is not None and hud.board.focus is not None:
                    if point is None or surface is not self.surfaces[-1]:
                        yield hud, None
                    else:
                        yield hud, (point * self.huds[-1].scale - corner) / hud.scale

    def react(self, pressed: int, touch: Vec2 | None) -> int:
        """Returns the presses that buttons took. The pad is for the first HUD that shows one."""
        taken = 0
        for hud, at in [*self._menus(touch)]:
            taken |= hud.react(pressed, at)
            pressed &= Key.TOUCH.value & ~taken
        return taken

    def hover(self, point: Vec2) -> None:
        for hud, at in self._menus(point):
            if at is not None and (button := hud.under(at, hud.buttons())) is not None:
                hud.board.focus = button

    # Arranging

    def _arrange(self) -> None:
        self.stale, self.lettered, self._drawn = False, [], []
        self.counted.clear()
        self.eyes.clear()
        self.debug.forget_passes()
        for view in self.views:
            view.eyes, view.sun = [], None
            if view.visible and view.surface.texture is not None:
                self._add_view(view)
        for surface in self.surfaces:
            self._add_screen(surface, [view for view in self.views if view.visible and view.surface is surface])
        dress(self.retro)

    def _add_view(self, view: Viewport) -> None:
        (left, top, width, height), surface, side = view.box, view.surface, self._shadow_side
        if self.draws_shadows:
            view.sun = Pass(side, side, shadow_map=True)
            view.sun.hides = HIDDEN_FROM_SUN
            self.counted.append(view.sun)
        for number in surface.numbers:
            eye = Pass(
                width,
                height,
                fixed=self._fixed,
                screen=number,
                left=left,
                top=top,
                texture=surface.handle,
                lamps=self.profile.drawing.lights,
            )
            eye.raycasts, eye.mirrored = self._software, view.mirrored
            eye.hides = view.bit | (HIDDEN_WITH_SHADOWS if view.sun else 0)
            set_atmosphere(eye, self.atmosphere)
            view.eyes.append(eye)
        self.counted += view.eyes
        self.eyes += view.eyes
        self._drawn.append(view)
        if view.hud is not None:
            self._letter(view.hud, view.eyes)

    def _add_screen(self, surface: Surface, views: list[Viewport]) -> None:
        """Its own HUD shares the last pass if it can."""
        free: list[Pass] = []
        if not any(view.box[2:] == surface.size for view in views):
            free = self._add_blanks(surface)
            for each in free:
                each.clear()
        for view in views:
            self._add_view(view)
            free = view.eyes if view.box[2:] == surface.size and view.hud is None else []
        assert surface.hud is not None
        self._letter(surface.hud, free or self._add_blanks(surface))

    def _add_blanks(self, surface: Surface) -> list[Pass]:
        blanks = [Pass(*surface.size, screen=number) for number in surface.numbers]
        self.counted += blanks
        return blanks

    def _letter(self, hud: HudLayer, passes: list[Pass]) -> None:
        self.lettered.append((hud, passes[0], passes[1] if passes[1:] else None))

    # Each frame

    def prepare(self) -> None:
        """The Python part of a frame."""
        if self.profile.console is not None:
            self._warn_of_saturation()  # in the frame before
        if self.stale:
            self._arrange()
        for eye in self.eyes:
            eye.frozen = self.debug.frozen
        if self._layout.stereo:
            for view in self._drawn:
                for side, eye in zip((-0.5, 0.5), view.eyes if view.eyes[1:] else (), strict=False):
                    eye.eye_shift, eye.convergence = side * view.lens.eye_distance, view.lens.convergence

    def cull(self, between: float, particles_between: float) -> Frame:
        """The compiled part."""
        for hud, target, other_eye in self.lettered:
            hud.fill(target)
            if other_eye is not None:
                other_eye.copy_settings(target)
        first = True
        for view in self._drawn:
            for eye in view.eyes:
                view.fill(eye, between, particles_between, first)
                first = False
            if view.sun is not None:
                self.scene.world.fill_shadows(view.sun, view.eyes[0], self.atmosphere.sun.shadows, between)
                for eye in view.eyes:
                    eye.take_shadows(view.sun)
        if self._batches is not None:
            self._batches.fill(self.counted)
        if self.debug.shown or self.debug.frozen:
            return (*self.counted, *self.debug.apply(self._drawn, between, particles_between))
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
                reach = 32767 / max(eye.units for eye in self.eyes)
                message = (
                    f"{name!r} saturates the geometry unit, and is drawn distorted: part of it is more than "
                    f"{reach:.3g} m to the side of the camera. Lower camera.far or the field of view."
                )
                warn(message, RangeWarning, origin)
