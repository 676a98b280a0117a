"""The one object that a script talks to."""

import atexit
import random
from _thread import get_ident
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import PurePath
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack

from pyengine.assets.color import Color, Rgba, rgba
from pyengine.assets.material import Material
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.base.storage import FilePath
from pyengine.base.timing import Zone
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.widgets import Widget
from pyengine.device.backends import WindowOpener
from pyengine.device.ledger import Memory
from pyengine.errors import BadValueError, StateError
from pyengine.hud.hud import Hud
from pyengine.input.keys import key_bits
from pyengine.input.state import Input, controls_of
from pyengine.math.points import Point
from pyengine.render.debug_views import Debug
from pyengine.render.overlay import Overlay
from pyengine.render.retro import Retro
from pyengine.render.screen_layout import Stereo
from pyengine.render.stats import Stats
from pyengine.runtime.options import Options, checked_physics
from pyengine.runtime.runtime import Runtime
from pyengine.scene import callbacks
from pyengine.scene.appearance import Visual, appearance_of
from pyengine.scene.atmosphere import Atmosphere, Fog, Sun
from pyengine.scene.camera import Camera
from pyengine.scene.emitter import Emitter, ParticleOptions, emit
from pyengine.scene.objects import Assembly, GameObject, spawn
from pyengine.scene.scene import Scene, entry_of
from pyengine.scene.schedule import Action, Timer, Update

if TYPE_CHECKING:
    import typing_extensions
    from numpy.typing import ArrayLike
    from PIL.Image import Image

    from pyengine.audio.player import Audio
    from pyengine.physics.body import Body
    from pyengine.physics.orbit import Orbit
    from pyengine.physics.queries import Physics
    from pyengine.render.view import View
    from pyengine.runtime.save_file import SaveFile
    from pyengine.scene.crowd import Crowd
    from pyengine.scene.lights import Light
    from pyengine.scene.tweens import Tween

    Object = typing_extensions.TypeVar("Object", bound=GameObject, default=GameObject)

AnUpdate = TypeVar("AnUpdate", bound=Update)
AnAction = TypeVar("AnAction", bound=Action)
Setup = Callable[["Game"], object]


class Game(Handle):
    """A scene, with its window, input, sound and memory budget. `close`, or the end of a `with` block, frees them all.

    A tick is one fixed step of play: it runs input, scripts, physics and particles. A frame then culls and draws.
    """

    __slots__ = (
        "__weakref__",
        "_debug",
        "_huds",
        "_icon",
        "_input",
        "_overlay",
        "_physics",
        "_players",
        "_runtime",
        "_view",
    )

    def __init__(
        self,
        platform: FilePath | None = None,
        *,
        headless: bool = False,
        renderer: Literal["gl", "software"] | None = None,
        size: tuple[int, int] | None = None,
        fullscreen: bool = False,
        transform: Literal["float", "fixed"] | None = None,
        stereo: Stereo | None = None,
        physics: Literal["bullet", "box2d"] | None = None,
        plane: Literal["xy", "xz"] | None = None,
        budget: Literal["raise", "warn"] = "raise",
        seed: int | None = None,
        tick_rate: int | None = None,
        title: str = "pyengine",
        record: FilePath | None = None,
        replay: FilePath | None = None,
    ) -> None:
        """An option left as None comes from the `replay` or the platform's profile. Failing that, `platform` is
        "desktop", `seed` 0 and `tick_rate` 60 a second. `budget` says what to do when an asset does not fit.

        With no `physics`, bodies stop only characters and rays. `plane` is Box2D's, by default "xy".
        """
        if hasattr(self, "_runtime"):
            raise StateError("a game is opened only once; make a new Game")
        options = Options(
            platform, headless=headless, renderer=renderer, size=size, transform=transform, stereo=stereo,
            physics=physics, plane=plane, budget=budget, seed=seed, tick_rate=tick_rate, title=title, record=record,
            replay=replay, fullscreen=fullscreen,
        )  # fmt: skip
        self._hold(Runtime(options, self))

    def _hold(self, runtime: Runtime) -> None:
        self._runtime, self._input, self._huds = runtime, Input(runtime.events), [*map(Hud, runtime.screens.huds)]
        self._overlay, self._debug = Overlay(runtime.overlay), Debug(runtime.screens.debug)
        self._physics: Physics | None = None
        self._view: View | None = None
        self._players: dict[int, Input] = {}
        self.icon = None

    def _scene(self) -> Scene:
        self._runtime.scene.check_open()
        return self._runtime.scene

    # Playing

    def step(self, ticks: int = 1, *, draw: bool = True) -> None:
        """Runs `ticks` ticks as fast as it can, and draws a frame after each if `draw`. It is for tests and tools."""
        runtime = self._runtime
        if runtime.state != "loop" or type(ticks) is not int or ticks < 0 or get_ident() != runtime.scene.cache.thread:
            runtime.scene.check_open()
            ticks, runtime.state = checks.integer("ticks", ticks, 0), "loop"
        while ticks and not runtime.scene.closed:
            ticks -= 1
            runtime.frame(None, "pixels" if draw else "nothing")

    def run(self, ticks: int | None = None) -> None:
        """Plays in real time until the player or the script quits, or `ticks` have passed."""
        from threading import main_thread

        from pyengine.runtime import real_time

        if self._runtime.scene.cache.thread == main_thread().ident:  # for a script that ends without closing it
            atexit.unregister(self.close)
            atexit.register(self.close)
        real_time.play(self._runtime, ticks)

    def quit(self) -> None:
        """Ends `run` after this tick."""
        self._runtime.quit()

    def change_scene(self, setup: Callable[[Self], object]) -> None:
        """Destroys all that was spawned, shown or scheduled, frees its assets, and then calls `setup(game)`.

        From inside a tick, this happens when the tick ends.
        """
        self._runtime.change_scene(partial(checks.callback("setup", setup, "game"), self))

    def close(self) -> None:
        """Saves the recording, runs the closing hooks and frees everything. Doing so twice is harmless."""
        self._runtime.close()
        atexit.unregister(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, SystemExit) and not error.code:  # so that a replay knows that it ended early
            self.quit()
        self.close()

    @property
    def state(self) -> Literal["initialise", "loop", "close"]:
        """It is "initialise" until the first tick, then "loop", and "close" once the game is closed."""
        return self._runtime.state

    @property
    def paused(self) -> bool:
        """While it is true, only input, `on_press` and the HUD's buttons run."""
        return self._runtime.paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._runtime.pause(bool(value))

    @property
    def autopilot(self) -> bool:
        """Whether `on_autopilot` drives. The commands turn it on when nobody is at the controls."""
        return self._runtime.autopilot

    @autopilot.setter
    def autopilot(self, value: bool) -> None:
        self._runtime.set_autopilot(bool(value))

    # Time and chance

    @property
    def dt(self) -> float:
        """The seconds in a tick."""
        return self._runtime.dt

    @property
    def tick(self) -> int:
        """How many ticks have begun, paused or not."""
        return self._runtime.ticks

    @property
    def time(self) -> float:
        """Seconds of play, without pauses."""
        return self._runtime.unpaused_ticks * self._runtime.dt

    @property
    def random(self) -> random.Random:
        """Seeded with the game's seed. Take every random number from it, and the game replays exactly."""
        return self._runtime.chance.script

    def state_hash(self) -> str:
        """A digest of the tick, every transform, crowd and particle, and `random`; not of a script's variables."""
        return self._runtime.state_hash()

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
        if cls is GameObject and body is None:
            made = self._runtime.scene.stamper.spawn(visual, material, name, position, yaw, pitch, roll, scale, parent)
            if made is not None:
                return made  # type: ignore[no-any-return]
        if not (isinstance(cls, type) and issubclass(cls, GameObject)):
            raise TypeError(f"cls must be a subclass of GameObject, got {cls!r}")
        return spawn(
            self._runtime.scene, cls, visual, position=position, angles=(yaw, pitch, roll), scale=scale,
            material=material, name=name, parent=parent, body=body,
        )  # fmt: skip

    def spawn_many(
        self,
        visual: Visual,
        positions: "ArrayLike",
        *,
        material: Material | None = None,
        static: bool = False,
        name: str | None = None,
        yaws: "ArrayLike | None" = None,
        scales: "ArrayLike | None" = None,
        parent: GameObject | None = None,
    ) -> "Crowd":
        """Instances of one mesh or model, which share draw calls as far as the platform allows.

        A static crowd cannot move, and culls faster. It is destroyed with its `parent`, but does not move with it.
        """
        from pyengine.scene.crowd import Crowd

        (appearance, own_name), scene = appearance_of(visual, material), self._scene()
        if parent is not None:
            scene.own("parent", checks.instance("parent", parent, GameObject))
        name = checks.instance("name", name or own_name or "crowd", str)
        crowd = Crowd(scene, appearance, positions, yaws, scales, bool(static), name)
        if parent is not None:
            entry_of(parent).cleanup.add(Crowd.destroy, crowd)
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
        """Makes a particle emitter: up to `capacity` particles, born at `rate` a second, in one draw call."""
        return emit(self._scene(), name, parent, position, capacity, rate, self._runtime.chance.particle_seed, options)

    def add_light(
        self,
        *,
        position: Point = (0, 0, 0),
        color: Color = "white",
        range: float = 10,
        brightness: float = 1,
        cone: float | None = None,
        yaw: float = 0,
        pitch: float = 0,
        parent: Node | None = None,
        name: str = "light",
    ) -> "Light":
        """A point light or, with a `cone`, a spot light. Each view uses the nearest, up to the platform's limit."""
        from pyengine.scene.lights import add_light

        return add_light(self._scene(), name, parent, position, (yaw, pitch), color, brightness, range, cone)

    # Motion that needs no Python each tick

    def spin(self, target: Node | Widget, speed: float = 90, *, axis: Literal["x", "y", "z"] = "y") -> "Tween":
        """Turns it by `speed` degrees a second: its yaw, or about "x" its pitch and about "z" its roll."""
        from pyengine.scene import tweens

        return tweens.spin(self._scene(), target, speed, axis)

    def bob(self, target: Node | Widget, height: float = 0.2, seconds: float = 2, *, phase: float = 0) -> "Tween":
        """Moves it up and down by `height` each way, once in `seconds`. `phase` is how far through it starts, to 1."""
        from pyengine.scene import tweens

        return tweens.bob(self._scene(), target, height, seconds, phase)

    def follow_path(
        self,
        target: Node | Widget,
        points: Sequence[Point],
        speed: float = 1,
        *,
        repeat: Literal["once", "loop", "back"] = "back",
        ease: str = "linear",
        wait: float = 0,
        on_end: Action | None = None,
    ) -> "Tween":
        """Moves it through the points, at a mean `speed`. It eases each leg, and rests `wait` seconds at each point."""
        from pyengine.scene import tweens

        return tweens.follow_path(self._scene(), target, points, speed, repeat, ease, wait, on_end)

    def tween(
        self,
        target: Node | Widget,
        seconds: float,
        *,
        ease: str = "smooth",
        repeat: Literal["once", "loop", "back"] = "once",
        delay: float = 0,
        on_end: Action | None = None,
        **to: Any,
    ) -> "Tween":
        """Takes properties from their values to those given, as in `game.tween(door, 0.5, yaw=90)`.

        It takes each property over from an earlier tween.
        """
        from pyengine.scene import tweens

        return tweens.tween(self._scene(), target, seconds, ease, repeat, delay, on_end, to)

    def orbit(
        self,
        target: Node,
        *,
        distance: float = 6,
        height: float = 1.2,
        pitch: float = -20,
        camera: Camera | None = None,
        player: Input | None = None,
        layers: Iterable[int] | None = None,
    ) -> "Orbit":
        """Makes a camera circle a point `height` above the target, and stay out of solid bodies on `layers`.

        The second stick, L and R turn it: those of `player`, which is by default `input`.
        """
        from pyengine.physics.orbit import Orbit

        controls = controls_of(self._input if player is None else checks.instance("player", player, Input))
        camera = self.camera if camera is None else checks.instance("camera", camera, Camera)
        return Orbit(self._runtime.use_collision(), camera, target, controls, distance, height, pitch, layers)

    # Callbacks

    def on_update(self, update: AnUpdate) -> AnUpdate:
        """A decorator: `update(dt)` runs each tick while the game is not paused."""
        callbacks.add_update(self._scene(), update)
        return update

    def on_press(self, keys: int) -> Callable[[AnAction], AnAction]:
        """Makes a decorator: its function runs when one of `keys` is pressed, even while paused."""
        bits = key_bits(keys)

        def register(action: AnAction) -> AnAction:
            callbacks.add_press(self._scene(), bits, action)
            return action

        return register

    def on_autopilot(self, drive: AnAction) -> AnAction:
        """A decorator: while `autopilot` is on, `drive()` sets `game.input` before each tick.

        It must change nothing else. What it presses is recorded, and a replay does not call it.
        """
        self._scene().schedule.autopilot = callbacks.tied(checks.callback("the callback", drive))
        return drive

    def on_close(self, action: AnAction) -> AnAction:
        """A decorator: `action()` runs once, as the game closes or the scene changes, while the scene still stands.

        One that the first scene registers, and that uses nothing in that scene, waits for the game to close.
        """
        self._scene()
        self._runtime.close_hooks.add(action)
        return action

    def after(self, seconds: float, action: Action) -> Timer:
        """Calls `action()` once, after that much play."""
        return callbacks.add_timer(self._scene(), seconds, action, repeat=False)

    def every(self, seconds: float, action: Action) -> Timer:
        """Calls `action()` again and again, at that interval of play."""
        return callbacks.add_timer(self._scene(), seconds, action, repeat=True)

    # Input, sound, physics and saves

    @property
    def input(self) -> Input:
        """What is being pressed, on every device together."""
        return self._input

    def player(self, number: int) -> Input:
        """What one of four players is pressing, from 0. Once a script has asked, any button makes its device join."""
        seat = self._runtime.seat(number)
        if seat.number not in self._players:
            self._players[seat.number] = Input(self._runtime.events, seat)
        return self._players[seat.number]

    @property
    def audio(self) -> "Audio":
        """Plays sounds and music. The sound device opens when this is first used."""
        return self._runtime.sound_player().audio

    def use_physics(self, engine: Literal["bullet", "box2d"], plane: Literal["xy", "xz"] | None = None) -> "Physics":
        """Starts a physics engine from `setup`, before any body is spawned. It stays until the game closes."""
        self._runtime.use_physics(checked_physics(engine, plane))
        return self.physics

    @property
    def has_physics(self) -> bool:
        """Whether it has a physics engine."""
        return self._runtime.physics_engine is not None

    @property
    def physics(self) -> "Physics":
        """Gravity, rays and overlaps, with or without a physics engine."""
        if self._physics is None:
            from pyengine.physics.queries import Physics

            self._physics = Physics(self._runtime.use_collision())
        return self._physics

    def save_file(self, name: str, *, version: int = 1, upgrade: Callable[[Any, int], Any] | None = None) -> "SaveFile":
        """Data that outlasts the game. A headless game or a replay keeps it in memory only."""
        from pyengine.runtime.save_file import SaveFile

        return SaveFile(name, version, upgrade, self._runtime.saves)

    # The picture

    @property
    def camera(self) -> Camera:
        """The point of view."""
        return self._runtime.view.camera

    @property
    def view(self) -> "View":
        """What `camera` sees. It fills the main screen until its `rect` is set."""
        if self._view is None:
            from pyengine.render.view import View

            self._view = View(self._runtime.screens, self._runtime.view)
        return self._view

    def add_view(
        self,
        *,
        rect: tuple[float, float, float, float] | None = None,
        size: tuple[int, int] | None = None,
        screen: Literal["main", "lower"] = "main",
    ) -> "View":
        """Another camera's picture: on a `rect` of a screen, by default all of it, or in a texture of that `size`."""
        from pyengine.render.view import add_view

        return add_view(self._runtime.screens, rect, size, screen)

    @property
    def hud(self) -> Hud:
        """Text, sprites and buttons over the whole main screen."""
        return self._huds[0]

    @property
    def lower(self) -> Hud | None:
        """The HUD of the lower screen, where touch then is; None on a platform with one screen."""
        return self._huds[1] if self._huds[1:] else None

    @property
    def retro(self) -> Retro:
        """The PS1's artefacts, as switches that work on any platform's software renderer."""
        return self._runtime.screens.retro

    @property
    def background(self) -> Rgba:
        """The colour behind everything."""
        return self._runtime.screens.atmosphere.background

    @background.setter
    def background(self, color: Color) -> None:
        self._runtime.screens.set_atmosphere(Atmosphere(rgba(color, "background"), self.sun, self.fog))

    @property
    def sun(self) -> Sun:
        """The light that is everywhere."""
        return self._runtime.screens.atmosphere.sun

    @sun.setter
    def sun(self, sun: Sun) -> None:
        self._runtime.screens.set_atmosphere(Atmosphere(self.background, checks.instance("sun", sun, Sun), self.fog))

    @property
    def fog(self) -> Fog | None:
        """None for clear air."""
        return self._runtime.screens.atmosphere.fog

    @fog.setter
    def fog(self, fog: Fog | None) -> None:
        checked = None if fog is None else checks.instance("fog", fog, Fog)
        self._runtime.screens.set_atmosphere(Atmosphere(self.background, self.sun, checked))

    def screenshot(self, screen: Literal["main", "lower", "both"] = "main") -> "Image":
        """Draws the game as it stands, without stepping it, and returns a screen in RGB."""
        from PIL import Image

        self._scene()
        if isinstance(screen, PurePath) or "." in str(screen):
            raise BadValueError(f"a screenshot is a Pillow image; write game.screenshot().save({str(screen)!r})")
        screens = ("main", "lower", "both") if self._runtime.display.layout.lower else ("main", "both")
        pixels = self._runtime.picture(checks.choice("screen", screen, screens))
        return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.tobytes(), "raw", "RGBX")

    # The platform, and profiling

    @property
    def platform(self) -> str:
        """The name of its platform's profile, such as "handheld"."""
        return self._runtime.profile.name

    @property
    def renderer(self) -> str:
        """Which one draws it: "gl" or "software"."""
        return self._runtime.display.renderer.name

    @property
    def size(self) -> tuple[int, int]:
        """The main screen's width and height, in pixels."""
        return self._runtime.display.layout.main

    @property
    def fullscreen(self) -> bool:
        """Whether its window fills the display. Alt-Enter changes it too; `size` stays, and the picture is scaled."""
        return bool(getattr(self._runtime.events.window, "fullscreen", False))

    @fullscreen.setter
    def fullscreen(self, value: bool) -> None:
        self._scene()
        self._runtime.events.ask("set_fullscreen", bool(value))

    @property
    def icon(self) -> Texture | None:
        """Its window's; None for the engine's chequered flag."""
        return self._icon

    @icon.setter
    def icon(self, texture: Texture | None) -> None:
        self._scene()
        self._icon = None if texture is None else checks.instance("icon", texture, Texture)
        if self._runtime.events.window is not None:
            from pyengine.render.icon import icon_pixels

            self._runtime.events.ask("set_icon", icon_pixels(texture))

    @property
    def stereo(self) -> Stereo | None:
        """How the two eyes' pictures are shown, if there are two."""
        return self._runtime.display.layout.stereo

    @property
    def stats(self) -> Stats:
        """What the last frame drew."""
        return self._runtime.stats

    @property
    def memory(self) -> Memory:
        """How much of the device's memory the game would use, and for what."""
        return Memory(self._runtime.ledger)

    @property
    def overlay(self) -> Overlay:
        """The figures that F3 shows."""
        return self._overlay

    @property
    def debug(self) -> Debug:
        """The views that F4 shows."""
        return self._debug

    def zone(self, name: str) -> Zone:
        """`with game.zone("ai"):` times a block, for the overlay and the profiler."""
        return self._runtime.stopwatch.zone(name)


def runtime_of(game: Game) -> Runtime:
    """For what is built on a game: races, the profiler and the commands."""
    return checks.instance("game", game, Game)._runtime


def open_game(options: Options, open_window: WindowOpener) -> Game:
    """For a host that has a window of its own."""
    game = Game.__new__(Game)
    game._hold(Runtime(options, game, open_window))
    return game
