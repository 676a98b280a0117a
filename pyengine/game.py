"""The one object that a script talks to."""

import random
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack, overload

from numpy.typing import ArrayLike

from pyengine import checks
from pyengine.assets.color import Color, Rgba, rgba
from pyengine.assets.material import Material
from pyengine.core.nodes import Node
from pyengine.device.backends import RENDERERS
from pyengine.device.footprint import fixed_charges
from pyengine.device.input import Input, key_bits
from pyengine.device.ledger import Ledger
from pyengine.device.profile import load_profile
from pyengine.device.recording import Recording
from pyengine.device.timing import Stopwatch
from pyengine.display import Display
from pyengine.errors import BadValueError, StateError
from pyengine.loop import Loop
from pyengine.math.points import Point
from pyengine.physics.body import Body
from pyengine.profiling.overlay import Overlay
from pyengine.profiling.stats import Stats
from pyengine.scene.atmosphere import Fog, Sun
from pyengine.scene.camera import Camera
from pyengine.scene.crowd import Crowd
from pyengine.scene.emitter import Emitter, ParticleOptions
from pyengine.scene.holdings import Holdings
from pyengine.scene.hud import Hud
from pyengine.scene.objects import GameObject
from pyengine.scene.residency import Residency, Visual, parts_of
from pyengine.scene.scene import Scene
from pyengine.scene.schedule import Action, Timer, Update
from pyengine.storage import FilePath, check_writable

if TYPE_CHECKING:
    from PIL.Image import Image

Object = TypeVar("Object", bound=GameObject)
AnUpdate = TypeVar("AnUpdate", bound=Update)
AnAction = TypeVar("AnAction", bound=Action)
Setup = Callable[["Game"], object]


class Game:
    """Owns a scene, a renderer, an input state and a memory ledger, and frees them all when it closes.

    Each tick runs input, scripts, physics and particles. Each frame then culls and draws.
    """

    __slots__ = (
        "__weakref__", "_holdings", "_ledger", "_loop", "_on_close", "_particle_seeds", "_profile", "_random",
        "_record_path", "_scene", "_seed", "_size", "_state", "_stats",
    )  # fmt: skip

    def __init__(
        self,
        platform: FilePath = "desktop",
        *,
        headless: bool = False,
        renderer: Literal["gl", "software"] | None = None,
        size: tuple[int, int] | None = None,
        transform: Literal["float", "fixed"] | None = None,
        budget: Literal["raise", "warn"] = "raise",
        seed: int | None = None,
        tick_rate: int | None = None,
        title: str = "pyengine",
        record: FilePath | None = None,
        replay: FilePath | None = None,
    ) -> None:
        """What is None comes from the platform's profile. `seed` is 0 and `tick_rate` 60, or the replay's."""
        profile = self._profile = load_profile(platform)
        self._size = (profile.screen.width, profile.screen.height) if size is None else _screen_size(size)
        fixed = checks.choice("transform", transform or profile.drawing.transform, ("float", "fixed")) == "fixed"
        played = None if replay is None else Recording.load(replay)
        self._seed = checks.integer("seed", _setting("seed", seed, played.seed if played else None, 0))
        tick_rate = checks.integer(
            "tick_rate", _setting("tick_rate", tick_rate, played.tick_rate if played else None, 60), 1, 1000
        )
        self._record_path = record
        if record is not None:
            check_writable(record)
        self._ledger = Ledger(profile, strict=checks.choice("budget", budget, ("raise", "warn")) == "raise")
        self._holdings = Holdings()
        for charge in fixed_charges(profile, self._size):
            self._holdings.add(self._ledger.free, self._ledger.charge(*charge))

        controls, stopwatch = Input(), Stopwatch()
        display = Display(
            self._size,
            checks.choice("renderer", renderer or profile.drawing.renderer, RENDERERS),
            or_software=renderer is None,
            title=None if headless else checks.instance("title", title, str),
            window_scale=profile.screen.window_scale if size is None else 1,
            controls=controls,
            quit_game=self.quit,
        )
        self._scene = Scene(Residency(display.renderer, profile, self._ledger), self._size, 1 / tick_rate, fixed=fixed)
        self._stats = Stats([self._scene.view])
        overlay = Overlay(Residency(display.renderer, profile, None), self._size, stopwatch, self._stats, self._ledger)
        display.shortcuts["f3"], display.pixels_a_unit = overlay._toggle, self._scene.hud._scale
        self._loop = Loop(self._scene, display, controls, overlay, stopwatch, 1 / tick_rate)
        self._loop.replay = played
        self._loop.recording = None if record is None else Recording(self._seed, tick_rate)
        self._random, self._particle_seeds = _generators(self._seed)
        self._on_close: list[Action] = []
        self._state: Literal["initialise", "loop", "close"] = "initialise"

    # The life cycle

    @property
    def state(self) -> Literal["initialise", "loop", "close"]:
        """It is "initialise" until the first tick."""
        return self._state

    def step(self, ticks: int = 1, *, draw: bool = True) -> None:
        """Runs ticks at once, without waiting, and draws each to completion."""
        self._start(ticks).step(ticks, draw)

    def run(self, ticks: int | None = None) -> None:
        """Plays in real time until the player or the script quits, or `ticks` have passed."""
        loop = self._start(ticks or 0)
        loop.quitting = False
        loop.play(ticks)

    def quit(self) -> None:
        """Ends `run` after this tick."""
        self._loop.quitting = True

    def change_scene(self, setup: Setup) -> None:
        """Destroys all that was spawned, shown or scheduled, frees its assets, and then calls `setup(game)`.

        From inside a tick, this happens when the tick ends.
        """
        self._open_scene()
        checks.function("setup", setup)
        if self._loop.in_tick:
            self._loop.after_tick.append(partial(self.change_scene, setup))
            return
        self._scene.clear()
        self.paused = False
        setup(self)

    def close(self) -> None:
        """Saves the recording, runs the closing hooks and frees everything. Doing so twice is harmless."""
        loop = self._loop
        loop.quitting = True
        if loop.in_tick:
            loop.after_tick.append(self.close)
        elif not loop.closing:
            loop.closing = True
            loop.after_tick.clear()
            with ExitStack() as steps:  # last first, and each even if another fails
                for step in (self._free, self._scene.clear, *self._on_close[::-1], self._save_recording):
                    steps.callback(step)

    def _reset(self) -> None:
        """As if just opened, in the same window."""
        loop = self._loop
        loop.after_tick.clear()
        self._on_close.clear()
        loop.ticks = loop.unpaused_ticks = 0
        loop.paused = loop.quitting = False
        self._state = "initialise"
        try:
            self._scene.clear()
        finally:
            self._random, self._particle_seeds = _generators(self._seed)

    def _save_recording(self) -> None:
        if self._loop.recording is not None and self._record_path is not None:
            self._loop.recording.state_hash = self.state_hash()
            self._loop.recording.save(self._record_path)

    def _free(self) -> None:
        self._state = "close"
        self._on_close.clear()
        self._scene.close()
        self._holdings.release()
        self._loop.overlay._hud.clear()
        self._loop.display.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _open_scene(self) -> Scene:
        if self._state == "close":
            raise StateError("the game is closed")
        return self._scene

    def _start(self, ticks: int) -> Loop:
        self._open_scene()
        checks.integer("ticks", ticks, 0)
        self._state = "loop"
        return self._loop

    # Filling the scene

    @overload
    def spawn(
        self, visual: Visual | None = None, *, position: Point = ..., yaw: float = ..., scale: float | Point = ...,
        material: Material | None = None, name: str | None = None, parent: Node | None = None,
        body: Body | None = None,
    ) -> GameObject: ...  # fmt: skip
    @overload
    def spawn(
        self, visual: Visual | None = None, *, position: Point = ..., yaw: float = ..., scale: float | Point = ...,
        material: Material | None = None, name: str | None = None, parent: Node | None = None,
        body: Body | None = None, cls: type[Object],
    ) -> Object: ...  # fmt: skip
    def spawn(
        self,
        visual: Visual | None = None,
        *,
        position: Point = (0, 0, 0),
        yaw: float = 0,
        scale: float | Point = 1,
        material: Material | None = None,
        name: str | None = None,
        parent: Node | None = None,
        body: Body | None = None,
        cls: type[GameObject] = GameObject,
    ) -> GameObject:
        """Puts a mesh, a model or a track in the world; with none, an empty object to hang others on.

        If anything fails, the game is left as it was.
        """
        if not (isinstance(cls, type) and issubclass(cls, GameObject)):
            raise TypeError(f"cls must be a subclass of GameObject, got {cls!r}")
        parts, own_name = ((), None) if visual is None else parts_of(visual, material)
        with self._open_scene().entering(cls, name or own_name or cls.__name__) as spawned:
            spawned._enter(self, parts)
            spawned.parent, spawned.position, spawned.yaw, spawned.scale = parent, position, yaw, scale
            if body is not None:
                self._loop.physics.add(spawned, checks.instance("body", body, Body))
                spawned._holdings.add(self._loop.physics.remove, spawned)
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
    ) -> Crowd:
        """One mesh or model in many places, as one draw. A static crowd cannot move, and culls faster."""
        parts, own_name = parts_of(visual, material)
        name = checks.instance("name", name or own_name or "crowd", str)
        return Crowd(self._open_scene(), parts, positions, yaws, scales, bool(static), name)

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
        self._open_scene().schedule.add_update(update)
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
        self._open_scene().schedule.autopilot = checks.function("the callback", drive)
        return drive

    def on_close(self, action: AnAction) -> AnAction:
        """A decorator: `action()` runs as the game closes, while the scene still stands."""
        self._open_scene()
        self._on_close.append(checks.function("the callback", action))
        return action

    def after(self, seconds: float, action: Action) -> Timer:
        return self._open_scene().schedule.add_timer(seconds, action, repeat=False)

    def every(self, seconds: float, action: Action) -> Timer:
        return self._open_scene().schedule.add_timer(seconds, action, repeat=True)

    @property
    def paused(self) -> bool:
        """While it is, only input, `on_press` and the HUD's buttons run."""
        return self._loop.paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._loop.paused = bool(value)

    @property
    def autopilot(self) -> bool:
        """The command line turns it on when nobody is at the controls."""
        return self._loop.autopilot

    @autopilot.setter
    def autopilot(self, value: bool) -> None:
        self._loop.autopilot = bool(value)

    @property
    def dt(self) -> float:
        return self._loop.dt

    @property
    def tick(self) -> int:
        """How many have begun, paused or not."""
        return self._loop.ticks

    @property
    def time(self) -> float:
        """Seconds of play, without pauses."""
        return self._loop.unpaused_ticks * self._loop.dt

    @property
    def random(self) -> random.Random:
        """Seeded with the game's seed. A game that draws only on this replays exactly."""
        return self._random

    @property
    def input(self) -> Input:
        return self._loop.input

    # The view

    @property
    def camera(self) -> Camera:
        return self._scene.camera

    @property
    def hud(self) -> Hud:
        return self._scene.hud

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

    def screenshot(self) -> "Image":
        """Draws the game as it stands, without stepping it, and returns the main screen in RGB."""
        from PIL import Image

        self._open_scene()
        self._loop.redraw()
        return Image.fromarray(self._loop.display.renderer.read()[..., :3].copy())

    # Looking into it

    @property
    def platform(self) -> str:
        return self._profile.name

    @property
    def renderer(self) -> str:
        return self._loop.display.renderer.name

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    @property
    def stats(self) -> Stats:
        return self._stats

    @property
    def memory(self) -> Ledger:
        return self._ledger

    @property
    def overlay(self) -> Overlay:
        return self._loop.overlay

    def state_hash(self) -> str:
        """A digest of the tick, every transform, crowd and particle, and `random`; not of a script's variables."""
        from hashlib import blake2b

        digest = blake2b(repr((self.tick, self.paused, self._random.getstate())).encode(), digest_size=16)
        for part in self._open_scene().state():
            digest.update(part)
        return digest.hexdigest()


def run(setup: Setup, *, ticks: int | None = None, **options: Any) -> None:
    """Opens a `Game` with `options`, calls `setup(game)`, and plays until the window closes."""
    with Game(**options) as game, suppress(KeyboardInterrupt):
        setup(game)
        game.run(ticks)


def _generators(seed: int) -> tuple[random.Random, random.Random]:
    """The script's and the emitters'. They are apart so that adding an effect does not change a game."""
    return random.Random(seed), random.Random(f"particles {seed}")


def _screen_size(size: tuple[int, int]) -> tuple[int, int]:
    if not hasattr(size, "__len__") or len(size) != 2:
        raise BadValueError(f"size must be (width, height), got {size!r}")
    return checks.integer("the width", size[0], 1, 4096), checks.integer("the height", size[1], 1, 4096)


def _setting(name: str, given: int | None, recorded: int | None, default: int) -> int:
    if None not in (given, recorded) and given != recorded:
        raise BadValueError(f"{name} is {given}, but the replay was recorded with {recorded}; leave it out")
    return given if given is not None else recorded if recorded is not None else default
