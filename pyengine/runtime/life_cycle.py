"""A game from its opening to its close."""

import gc
import random
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from operator import index
from pathlib import Path
from threading import get_ident
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self

from pyengine.base import checks, home
from pyengine.base.allocator import return_free_memory
from pyengine.base.cleanup import Holdings
from pyengine.base.handles import Handle
from pyengine.base.storage import FilePath, as_damage
from pyengine.device.backends import RENDERERS, open_window
from pyengine.device.footprint import fixed_charges
from pyengine.device.ledger import Ledger, Memory
from pyengine.device.profile import Profile, Screen, built_in_profiles, load_profile
from pyengine.device.timing import Stopwatch, Zone
from pyengine.errors import AssetError, BadValueError, PlatformError, StateError
from pyengine.input.controls import Input
from pyengine.render.display import Display
from pyengine.render.overlay import Overlay
from pyengine.render.screen_layout import MAIN, STEREO_MODES, Layout, Stereo
from pyengine.render.screens import Debug, Screens
from pyengine.render.stats import Stats
from pyengine.runtime.close_hooks import CloseHooks
from pyengine.runtime.loop import Loop
from pyengine.runtime.saves import Saves
from pyengine.scene.resource_cache import Residency
from pyengine.scene.scene import Scene
from pyengine.scene.schedule import Action

if TYPE_CHECKING:
    from pyengine.audio.player import Audio
    from pyengine.physics.simulation import Physics
    from pyengine.runtime.recording import Recording


class LifeCycle(Handle):
    """The part of `Game` that opens, steps and closes it, and says how it stands."""

    __slots__ = (
        "__weakref__",
        "_audio",
        "_holdings",
        "_ledger",
        "_loop",
        "_on_close",
        "_particle_seeds",
        "_physics",
        "_pilot_state",
        "_profile",
        "_random",
        "_replay",
        "_saves",
        "_scene",
        "_seed",
        "_state",
        "_stats",
    )  # fmt: skip
    _open_window = staticmethod(open_window)

    def __init__(
        self,
        platform: FilePath | None = None,
        *,
        headless: bool = False,
        renderer: Literal["gl", "software"] | None = None,
        size: tuple[int, int] | None = None,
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
        """What is None comes from the replay or the profile; else `platform` is "desktop", `seed` 0, `tick_rate` 60.

        With no `physics`, bodies are only triggers. `plane` is where Box2D plays: "xy" unless told.
        """
        if replay is not None or record is not None:
            from pyengine.runtime.recorder import Recorder, Replay
            from pyengine.runtime.recording import Recording
        played = None if replay is None else Recording.load(home.locate(replay))
        if replay is not None and played is not None:
            if platform is None:
                platform, size = _recorded_platform(replay, played), played.size if size is None else size
            if physics is None and played.physics is not None:
                with as_damage(replay):
                    _checked_physics(played.physics, played.plane)
                physics, plane = played.physics, plane or played.plane
        if hasattr(self, "_state"):
            raise StateError("a game is opened only once; make a new Game")
        if physics is not None or plane is not None:
            _checked_physics(physics, plane)
        platform = "desktop" if platform is None else platform
        profile = self._profile = load_profile(platform)
        layout = _layout(profile.screen, size, stereo)
        fixed = checks.choice("transform", transform or profile.drawing.transform, ("float", "fixed")) == "fixed"
        if profile.console is not None and (renderer or profile.drawing.renderer) != "software":
            raise PlatformError(f"{profile.name} is drawn only by the software renderer")
        self._seed = checks.integer("seed", _setting("seed", seed, played.seed if played else None, 0))
        tick_rate = checks.integer(
            "tick_rate", _setting("tick_rate", tick_rate, played.tick_rate if played else None, 60), 1, 1000
        )
        recorder = None
        if record is not None:
            asked = Path(platform).name, None if size is None else layout.main, physics, plane
            recorder = Recorder(Recording(self._seed, tick_rate, *asked), record)
        self._ledger = Ledger(profile, strict=checks.choice("budget", budget, ("raise", "warn")) == "raise")
        self._holdings = Holdings()
        for charge in fixed_charges(profile, layout.main, stereo is not None):
            self._holdings.add(self._ledger.free, self._ledger.charge(*charge))

        controls = Input()
        display = Display(
            layout,
            checks.choice("renderer", renderer or profile.drawing.renderer, RENDERERS),
            or_software=renderer is None,
            title=None if headless else checks.instance("title", title, str),
            window_scale=profile.screen.window_scale if size is None else 1,
            controls=controls,
            quit_game=self._stop,
            open_window=self._open_window,
        )
        self._loop, self._stats = _wire(display, controls, profile, self._ledger, 1 / tick_rate, fixed=fixed)
        self._scene = self._loop.scene
        self._loop.replay, self._loop.recorder = played, recorder
        self._loop.judge_replay, self._loop.drive = self._judge_replay, self._drive
        self._replay: Replay | None = None if played is None else Replay(played, profile.name)
        if played is not None:
            self._loop.autopilot, self._scene.world.hashes_by_slot = played.autopilot, played.format == 1
        self._saves = Saves(on_disk=not headless, replayed=played.saves if played else None)
        self._saves.first_found = None if recorder is None else recorder.recording.saves
        self._random, self._particle_seeds = _generators(self._seed)
        self._pilot_state = random.Random(f"autopilot {self._seed}").getstate()
        self._on_close = CloseHooks(self._scene.camera)
        self._audio: Audio | None = None
        self._state: Literal["initialise", "loop", "close"] = "initialise"
        self._physics: Physics | None = None
        if physics is not None:
            try:
                self.use_physics(physics, plane)
            except BaseException:
                self._free()
                raise

    def use_physics(self, engine: Literal["bullet", "box2d"], plane: Literal["xy", "xz"] | None = None) -> "Physics":
        """For a `setup` that needs an engine: as `Game(physics=)`, before any body is spawned. It is there for good."""
        choice, scene, loop = _checked_physics(engine, plane), self._open_scene(), self._loop
        if self._physics is None:
            if loop.physics.bodies:
                raise StateError("choose the physics engine before spawning a body")
            from pyengine.physics.simulation import Physics

            self._physics = Physics(self, choice, self._holdings)
            loop.physics, self.debug._bodies = self._physics._dynamics, self._physics._outlines
            scene.systems = {self._physics._motion: None, **scene.systems}
        elif self._physics._choice != choice:
            raise StateError(f"a game has one physics engine, and this one has {' in '.join(self._physics._choice)}")
        return self._physics

    @property
    def has_physics(self) -> bool:
        return self._physics is not None

    @property
    def physics(self) -> "Physics":
        if self._physics is None:
            raise StateError('this game has no physics engine; open it with physics="bullet" or physics="box2d"')
        return self._physics

    @property
    def state(self) -> Literal["initialise", "loop", "close"]:
        """It is "initialise" until the first tick."""
        return self._state

    def step(self, ticks: int = 1, *, draw: bool = True) -> None:
        """Runs ticks at once, without waiting, and draws each to completion."""
        if self._state != "loop" or type(ticks) is not int or ticks < 0 or get_ident() != self._scene.residency._thread:
            self._start(ticks)
            ticks = index(ticks)
        self._loop.step(ticks, bool(draw))

    def run(self, ticks: int | None = None) -> None:
        """Plays in real time until the player or the script quits, or `ticks` have passed."""
        from pyengine.runtime.interrupts import stopping_gently

        loop = self._start(ticks or 0)
        loop.quitting = loop.script_quit = False
        with stopping_gently(self._stop):
            loop.play(ticks)

    def quit(self) -> None:
        """Ends `run` after this tick."""
        self._loop.quitting = self._loop.script_quit = True

    def _stop(self) -> None:
        """For the player, who may leave a replay before its end."""
        self._loop.quitting = True

    def _drive(self, autopilot: Action) -> None:
        """A replay does not call the autopilot, so what that draws from `random` must not be missed by the game."""
        before = self._random.getstate()
        self._random.setstate(self._pilot_state)
        try:
            autopilot()
        finally:
            self._pilot_state = self._random.getstate()
            self._random.setstate(before)

    def _judge_replay(self, *, ended: bool = False) -> None:
        replay, loop = self._replay, self._loop
        if replay is not None and loop.replay is not None and (ended or loop.ticks == replay.recording.ticks):
            replay.judge(loop.ticks, self.state_hash, None if self._physics is None else self._physics.engine)

    def change_scene(self, setup: Callable[[Self], object]) -> None:
        """Destroys all that was spawned, shown or scheduled, frees its assets, and then calls `setup(game)`.

        From inside a tick, this happens when the tick ends.
        """
        self._open_scene()
        checks.callback("setup", setup, "game")
        if self._loop.in_tick:
            self._loop.after_tick.append(partial(self.change_scene, setup))
            return
        try:
            self._on_close.end_scene()
        finally:
            self._clear_scene()
        gc.collect()  # a script's objects refer to one another, and would hold the old assets while the new load
        return_free_memory()
        self.paused = False
        checks.finished(setup(self))
        return_free_memory()

    def close(self) -> None:
        """Saves the recording, runs the closing hooks and frees everything. Doing so twice is harmless."""
        self._scene.residency.check_thread()
        loop = self._loop
        loop.quitting = True
        if loop.in_tick:
            loop.script_quit = True
            loop.after_tick.append(self.close)
        elif not loop.closing:
            loop.closing = True
            loop.after_tick.clear()
            with ExitStack() as steps:  # last first, and each even if another fails
                for step in (self._free, self._clear_scene, self._on_close.end_game, self._end_recording):
                    steps.callback(step)

    def _clear_scene(self) -> None:
        try:
            self._scene.clear()
        finally:
            if self._audio is not None:
                self._audio._clear()
            if self._physics is not None:
                self._physics._clear()

    def _end_recording(self) -> None:
        self._judge_replay(ended=self._loop.script_quit)
        if self._loop.recorder is not None:
            self._loop.recorder.finish(self.state_hash)

    def _free(self) -> None:
        self._state = "close"
        self._on_close = CloseHooks(self._scene.camera)
        self._scene.close()
        if self._audio is not None:
            self._audio._close()
        self._holdings.release()
        self._loop.overlay._close()
        self._loop.display.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _open_scene(self) -> Scene:
        if self._state == "close":
            raise StateError("the game is closed")
        self._scene.residency.check_thread()
        return self._scene

    def _start(self, ticks: int) -> Loop:
        self._open_scene()
        checks.integer("ticks", ticks, 0)
        self._state = "loop"
        return self._loop

    @property
    def paused(self) -> bool:
        """While it is, only input, `on_press` and the HUD's buttons run."""
        return self._loop.paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._loop.paused = bool(value)
        if self._audio is not None:
            self._audio._hold(self._loop.paused)

    @property
    def autopilot(self) -> bool:
        """The command line turns it on when nobody is at the controls."""
        return self._loop.autopilot

    @autopilot.setter
    def autopilot(self, value: bool) -> None:
        self._loop.autopilot = bool(value)
        if self._loop.recorder is not None and not self._loop.ticks:
            self._loop.recorder.recording.autopilot = bool(value)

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

    @property
    def platform(self) -> str:
        return self._profile.name

    @property
    def renderer(self) -> str:
        return self._loop.display.renderer.name

    @property
    def size(self) -> tuple[int, int]:
        return self._loop.display.layout.main

    @property
    def stereo(self) -> Stereo | None:
        return self._loop.display.layout.stereo

    @property
    def stats(self) -> Stats:
        return self._stats

    @property
    def memory(self) -> Memory:
        return Memory(self._ledger)

    @property
    def overlay(self) -> Overlay:
        return self._loop.overlay

    @property
    def debug(self) -> Debug:
        return self._loop.screens.debug

    def zone(self, name: str) -> Zone:
        """`with game.zone("ai"):` times a block, for the overlay and the profiler."""
        return self._loop.stopwatch.zone(name)

    def state_hash(self) -> str:
        """A digest of the tick, every transform, crowd and particle, and `random`; not of a script's variables."""
        from hashlib import blake2b

        digest = blake2b(repr((self.tick, self.paused, self._random.getstate())).encode(), digest_size=16)
        for part in self._open_scene().state():
            digest.update(part)
        return digest.hexdigest()


def _wire(
    display: Display, controls: Input, profile: Profile, ledger: Ledger, dt: float, *, fixed: bool
) -> tuple[Loop, Stats]:
    layout, renderer, stopwatch = display.layout, display.renderer, Stopwatch()
    scene = Scene(Residency(renderer, profile, ledger), layout, dt, fixed=fixed)
    screens = Screens(scene, layout, profile.console, fixed=fixed, software=renderer.name == "software")
    stats = Stats(scene, screens.counted, counts_pixels=renderer.name == "software")
    overlay = Overlay(Residency(renderer, profile, None), layout.sizes[layout.lower or MAIN], stopwatch, stats, ledger)
    display.shortcuts.update(f3=overlay._toggle, f4=screens.debug._next_view, f5=screens.debug._toggle_frozen)
    display.pixels_a_unit = (scene.lower or scene.hud)._scale
    return Loop(screens, display, controls, overlay, stopwatch, dt), stats


def _checked_physics(engine: str | None, plane: str | None) -> tuple[str, str]:
    from pyengine.physics.engine import checked_choice

    return checked_choice(engine, plane)


def _generators(seed: int) -> tuple[random.Random, random.Random]:
    """The script's and the emitters'. They are apart so that adding an effect does not change a game."""
    return random.Random(seed), random.Random(f"particles {seed}")


def _layout(screen: Screen, size: tuple[int, int] | None, stereo: Stereo | None) -> Layout:
    if stereo is not None:
        checks.choice("stereo", stereo, STEREO_MODES)
    lower = (screen.lower_width, screen.lower_height) if screen.lower_width and screen.lower_height else None
    return Layout((screen.width, screen.height) if size is None else _screen_size(size), lower, stereo)


def _screen_size(size: tuple[int, int]) -> tuple[int, int]:
    if not hasattr(size, "__len__") or len(size) != 2:
        raise BadValueError(f"size must be (width, height), got {size!r}")
    return checks.integer("the width", size[0], 1, 4096), checks.integer("the height", size[1], 1, 4096)


def _recorded_platform(path: FilePath, played: "Recording") -> str:
    if played.platform not in built_in_profiles():
        raise AssetError(path, f"was recorded on {played.platform!r}, which is not built in; give that as the platform")
    return played.platform


def _setting(name: str, given: int | None, recorded: int | None, default: int) -> int:
    if None not in (given, recorded) and given != recorded:
        raise BadValueError(f"{name} is {given}, but the replay was recorded with {recorded}; leave it out")
    return given if given is not None else recorded if recorded is not None else default
