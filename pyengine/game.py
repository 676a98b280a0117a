"""The one object that a script talks to."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from types import FunctionType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Unpack

from numpy.typing import ArrayLike

from pyengine.assets.color import Color, Rgba, rgba
from pyengine.assets.material import Material
from pyengine.base import checks
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError
from pyengine.hud.hud import Hud
from pyengine.input.controls import key_bits
from pyengine.math.points import Point
from pyengine.render.retro import Retro
from pyengine.runtime.life_cycle import LifeCycle
from pyengine.runtime.saves import SaveFile
from pyengine.scene.appearance import Assembly, Visual, appearance_of, is_assembly
from pyengine.scene.atmosphere import Fog, Sun
from pyengine.scene.camera import Camera
from pyengine.scene.crowd import Crowd
from pyengine.scene.emitter import Emitter, ParticleOptions
from pyengine.scene.heading import nose_first
from pyengine.scene.objects import Entity, GameObject
from pyengine.scene.ownership import owner_of, tied
from pyengine.scene.schedule import Action, Timer, Update

if TYPE_CHECKING:
    import typing_extensions
    from PIL.Image import Image

    from pyengine.audio.player import Audio
    from pyengine.physics.body import Body

    Object = typing_extensions.TypeVar("Object", bound=GameObject, default=GameObject)

AnUpdate = TypeVar("AnUpdate", bound=Update)
AnAction = TypeVar("AnAction", bound=Action)
Setup = Callable[["Game"], object]


class Game(LifeCycle):
    """Owns a scene, a renderer, an input state and a memory ledger, and frees them all when it closes.

    Each tick runs input, scripts, physics and particles. Each frame then culls and draws.
    """

    __slots__ = ()

    # Filling the scene

    def spawn(
        self,
        visual: Visual | Assembly | None = None,
        *,
        position: Point = (0, 0, 0),
        yaw: float = 0,
        pitch: float = 0,
        roll: float = 0,
        scale: float | Point = 1,
        material: Material | None = None,
        name: str | None = None,
        parent: Node | None = None,
        body: "Body | None" = None,
        cls: "type[Object]" = GameObject,  # type: ignore[assignment]
    ) -> "Object":
        """Puts a mesh, a model or a track in the world; with none, an empty object to hang others on.

        If anything fails, the game is left as it was.
        """
        if not (isinstance(cls, type) and issubclass(cls, GameObject)):
            raise TypeError(f"cls must be a subclass of GameObject, got {cls!r}")
        if is_assembly(visual):
            if material is not None:
                raise BadValueError(f"a {type(visual).__name__} brings its own materials")
            appearance, own_name, assemble = None, getattr(visual, "name", None), visual.assemble
        else:
            if getattr(body, "chassis", None) is not None:
                visual = nose_first(visual)  # type: ignore[arg-type]
            appearance, own_name = (None, None) if visual is None else appearance_of(visual, material)  # type: ignore[arg-type]
            assemble = None
        with self._open_scene().entering(cls, name or own_name or cls.__name__) as spawned:
            spawned._enter(self, appearance)
            spawned.parent, spawned.position, spawned.yaw, spawned.scale = parent, position, yaw, scale
            if pitch != 0 or roll != 0:
                spawned.pitch, spawned.roll = pitch, roll
            if body is not None:
                from pyengine.physics.body import Body

                self._loop.physics.add(spawned, checks.instance("body", body, Body))
                spawned._holdings.add(self._loop.physics.remove, spawned)
            if assemble is not None:
                assemble(spawned)
            spawned._start()
        return spawned

    def spawn_many(
        self,
        visual: Visual,
        positions: ArrayLike,
        *,
        material: Material | None = None,
        static: bool = False,
        name: str | None = None,
        yaws: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        parent: GameObject | None = None,
    ) -> Crowd:
        """One mesh or model in many places, as one draw. A static crowd cannot move, and culls faster.

        It is destroyed with its `parent`, but does not move with it.
        """
        appearance, own_name = appearance_of(visual, material)
        if parent is not None:
            self._open_scene().own("parent", checks.instance("parent", parent, GameObject))
        name = checks.instance("name", name or own_name or "crowd", str)
        crowd = Crowd(self._open_scene(), appearance, positions, yaws, scales, bool(static), name)
        if parent is not None:
            parent._holdings.add(Crowd.destroy, crowd)
        return crowd

    def emit(
        self,
        *,
        capacity: int = 256,
        rate: float = 0,
        position: Point = (0, 0, 0),
        parent: Node | None = None,
        name: str = "particles",
        **options: Unpack[ParticleOptions],
    ) -> Emitter:
        """A pool of particles, drawn as billboards in one draw."""
        with self._open_scene().entering(Emitter, name) as emitter:
            emitter.parent, emitter.position = parent, position
            emitter._start(capacity, rate, self.dt, partial(self._particle_seeds.getrandbits, 64), options)
        return emitter

    # Scripts

    def on_update(self, update: AnUpdate) -> AnUpdate:
        """A decorator: `update(dt)` runs each tick while the game is not paused."""
        schedule = self._open_scene().schedule
        ticket = schedule.add_update(update)
        if isinstance(owner := owner_of(update), Entity):
            owner._holdings.add(schedule.remove_update, ticket)
        return update

    def on_press(self, keys: int) -> Callable[[AnAction], AnAction]:
        """Makes a decorator: its function runs when one of `keys` is pressed, even while paused."""
        bits = key_bits(keys)

        def register(action: AnAction) -> AnAction:
            self._open_scene().schedule.add_press(bits, action)
            return action

        return register

    def on_autopilot(self, drive: AnAction) -> AnAction:
        """A decorator: while `autopilot` is on, `drive()` sets `game.input` before each tick.

        It must change nothing else. What it presses is recorded, and a replay does not call it.
        """
        self._open_scene().schedule.autopilot = tied(checks.callback("the callback", drive))
        return drive

    def on_close(self, action: AnAction) -> AnAction:
        """A decorator: `action()` runs once, as the game closes or the scene changes, while the scene still stands.

        One that the first scene registers, and that uses nothing in that scene, waits for the game to close.
        """
        self._open_scene()
        self._on_close.add(action)
        return action

    def after(self, seconds: float, action: Action) -> Timer:
        return self._open_scene().schedule.add_timer(seconds, action, repeat=False)

    def every(self, seconds: float, action: Action) -> Timer:
        return self._open_scene().schedule.add_timer(seconds, action, repeat=True)

    # Sound and saves

    @property
    def audio(self) -> "Audio":
        """Made when first used, so that a silent game loads no audio library."""
        if self._audio is None:
            from pyengine.audio.player import Audio

            self._open_scene()
            self._audio = Audio(self._ledger, audible=self._loop.display.window is not None)
            self._audio._hold(self.paused)
        return self._audio

    def save_file(self, name: str, *, version: int = 1, upgrade: Callable[[Any, int], Any] | None = None) -> SaveFile:
        """Data that outlasts the game. A headless game or a replay keeps it in memory only."""
        return SaveFile(name, version, upgrade, self._saves)

    # The view

    @property
    def camera(self) -> Camera:
        return self._scene.camera

    @property
    def hud(self) -> Hud:
        return self._scene.hud

    @property
    def retro(self) -> Retro:
        """The PS1's artefacts, as switches that work on any platform's software renderer."""
        return self._loop.screens.retro

    @property
    def lower(self) -> Hud | None:
        """The HUD of the lower screen, where touch then is; None on a platform with one screen."""
        return self._scene.lower

    @property
    def background(self) -> Rgba:
        return self._scene.background

    @background.setter
    def background(self, color: Color) -> None:
        self._scene.set_atmosphere(rgba(color, "background"), self.sun, self.fog)

    @property
    def sun(self) -> Sun:
        return self._scene.sun

    @sun.setter
    def sun(self, sun: Sun) -> None:
        self._scene.set_atmosphere(self.background, checks.instance("sun", sun, Sun), self.fog)

    @property
    def fog(self) -> Fog | None:
        return self._scene.fog

    @fog.setter
    def fog(self, fog: Fog | None) -> None:
        self._scene.set_atmosphere(self.background, self.sun, None if fog is None else checks.instance("fog", fog, Fog))

    def screenshot(self, screen: Literal["main", "lower", "both"] = "main") -> "Image":
        """Draws the game as it stands, without stepping it, and returns a screen in RGB."""
        from PIL import Image

        self._open_scene()
        layout, read = self._loop.display.layout, self._loop.display.renderer.read
        if isinstance(screen, PurePath) or "." in str(screen):
            raise BadValueError(f"a screenshot is a Pillow image; write game.screenshot().save({str(screen)!r})")
        checks.choice("screen", screen, ("main", "lower", "both") if layout.lower else ("main", "both"))
        self._loop.redraw()
        if screen == "lower" and layout.lower:
            pixels = read(layout.lower)
        else:
            pixels = layout.upper_picture(read) if screen == "main" else layout.whole_picture(read)
        return Image.fromarray(pixels[..., :3].copy())


for _method in vars(LifeCycle).values():  # Python's own errors, as for a misspelt keyword, quote these names
    if isinstance(_method, FunctionType):
        _method.__qualname__ = f"Game.{_method.__name__}"
