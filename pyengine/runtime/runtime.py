"""A running game: the order of its tick and its frame, its changes of scene, and its close."""

import gc
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Literal, Protocol

from pyengine.assets.packing.pack import release_pages
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.digests import blake2b
from pyengine.base.pacing import Pacer
from pyengine.base.timing import CULL, DRAW, INPUT, PARTICLES, PHYSICS, PRESENT, SCRIPTS, Stopwatch
from pyengine.core.base import thread_pool
from pyengine.core.base.allocator import return_free_memory
from pyengine.core.base.arrays import Array
from pyengine.core.base.vectors import Vec2
from pyengine.device.backends import Frame, WindowOpener, open_window
from pyengine.device.footprint import fixed_charges
from pyengine.device.ledger import Ledger
from pyengine.errors import StateError
from pyengine.input.controls import Controls, Snapshot
from pyengine.input.events import WindowEvents
from pyengine.render.display import Display
from pyengine.render.overlay import OverlayPainter
from pyengine.render.screen_layout import MAIN
from pyengine.render.screens import Screens
from pyengine.render.stats import Stats
from pyengine.runtime.chance import Chance
from pyengine.runtime.close_hooks import CloseHooks
from pyengine.runtime.options import Options
from pyengine.runtime.saves import Saves
from pyengine.scene.objects import GameObject
from pyengine.scene.resource_cache import ResourceCache
from pyengine.scene.scene import Scene
from pyengine.scene.systems import Stepped

if TYPE_CHECKING:
    from pyengine.audio.player import Player
    from pyengine.input.players import Seat
    from pyengine.physics.body import Body
    from pyengine.physics.collision import Collision
    from pyengine.scene.objects import GameObject

Drawing = Literal["pixels", "passes", "nothing"]  # how far a frame goes


class Observer(Protocol):
    """The profiler's view of a game, whoever is stepping it."""

    def before_tick(self) -> None: ...
    def after_tick(self) -> None: ...
    def after_frame(self) -> None: ...
    def setting_up(self, setup: Callable[..., object]) -> AbstractContextManager[None]: ...


class Runtime:
    """A host calls `frame` again and again: the real-time loop, `Game.step`, or the profiler.

    Drawing drives the interpreter out of the CPU's caches, so in a frame a call costs microseconds. It makes few.
    """

    def __init__(self, options: Options, game: object, open_window: WindowOpener = open_window) -> None:
        """`game` is only handed on, to the script's own code."""
        self.profile, self.dt = options.profile, 1 / options.tick_rate
        self.state: Literal["initialise", "loop", "close"] = "initialise"
        self.ticks = self.unpaused_ticks = 0
        self.paused = self.autopilot = self.quitting = False
        self._script_quit = self._closing = self._in_tick = False
        self._last_tick: int | None = None
        self._after_tick: list[Callable[[], None]] = []  # what must not happen in the middle of one
        self.after_live_tick: Callable[[], None] | None = None
        self.observer: Observer | None = None
        self._seats: list[Controls] = []
        self._pacer, self.stopwatch, self.chance = Pacer(self.dt), Stopwatch(), Chance(options.seed)
        self.ledger, self._cleanup = Ledger(self.profile, strict=options.strict), Cleanup()
        for charge in fixed_charges(self.profile, options.layout.main, options.layout.stereo is not None):
            self._cleanup.add(self.ledger.free, self.ledger.charge(*charge))
        self._player: Player | None = None
        self._open_display(options, game, open_window)
        self.close_hooks = CloseHooks(self.view.camera)
        self.collision: Collision | None = None
        self.scene.add_body = self._add_body
        self._start_recordings(options)
        if options.physics is not None:
            with Cleanup() as undo:
                undo.add(Runtime._free, self)
                self.use_physics(options.physics)

    def _open_display(self, options: Options, game: object, open_window: WindowOpener) -> None:
        layout, self.controls = options.layout, Controls()
        self.events = WindowEvents(self.controls, layout.touched, self.stop)
        title, scale = options.title, options.window_scale
        window = None if title is None else open_window(title, layout.whole, scale, self.events)
        self.events.window, self.events.on_shown = window, self._shown
        self.display = Display(
            layout, window, options.renderer, or_software=options.or_software, samples=self.profile.drawing.samples
        )
        renderer, software = self.display.renderer, self.display.renderer.name == "software"
        if (samples := self.display.samples) > 1:
            size = (
                samples
                * layout.main[0]
                * layout.main[1]
                * (self.profile.screen.color_bytes + self.profile.screen.depth_bytes)
            )
            self._cleanup.add(
                self.ledger.free, self.ledger.charge("multisample buffers", "target", size, f"{samples}x")
            )
        self.scene = Scene(ResourceCache(renderer, self.profile, self.ledger), self.dt, game, GameObject)
        screens = self.screens = Screens(
            self.scene, layout, self.profile, self.ledger, fixed=options.fixed, renderer=renderer.name
        )
        self.view, instancing = screens.view, self.profile.drawing.instancing
        self.stats = Stats(self.scene, screens.counted, counts_pixels=software, instancing=instancing)
        uncharged, sides = ResourceCache(renderer, self.profile, None), layout.sizes[layout.lower or MAIN]
        self.overlay = OverlayPainter(uncharged, sides, self.stopwatch, self.stats, self.ledger)
        self.events.pixels_a_unit = screens.huds[-1].scale
        self.events.shortcuts.update(
            f3=self.overlay.turn_page, f4=screens.debug.show_next, f5=screens.debug.toggle_frozen
        )

    def _start_recordings(self, options: Options) -> None:
        self.replay, self.recorder = options.replay, options.recorder
        played = None if self.replay is None else self.replay.recording
        self._replaying = played is not None
        if played is not None:
            self.autopilot, self.scene.world.plays_format_1 = played.autopilot, played.format == 1
        self.saves = Saves(on_disk=options.title is not None, replayed=played.saves if played else None)
        self.saves.first_found = None if self.recorder is None else self.recorder.recording.saves

    # What a game may add

    def use_collision(self) -> "Collision":
        """Made when first used, so that a game with no bodies pays nothing."""
        if self.collision is None:
            from pyengine.physics.collision import Collision

            self.collision = Collision(self.scene)
            self.screens.debug.outline_bodies = self.collision.outlines
        return self.collision

    def _add_body(self, owner: "GameObject", body: "Body") -> None:
        self.use_collision().add(owner, body)

    def use_physics(self, choice: tuple[str, str]) -> None:
        """`choice` is an engine and its plane."""
        self.scene.check_open()
        self.use_collision().use_engine(choice, self._cleanup)

    @property
    def physics_engine(self) -> str | None:
        dynamics = self.collision and self.collision.dynamics
        return dynamics.choice[0] if dynamics else None

    def sound_player(self) -> "Player":
        """Made when first used, so that a silent game loads no audio library."""
        if self._player is None:
            from pyengine.audio.player import Player

            self.scene.check_open()
            self._player = Player(self.ledger, self.scene, self.view.camera, audible=self.display.window is not None)
            self._player.hold(self.paused)
        return self._player

    def seat(self, number: int) -> "Seat":
        """The players are made when one is first asked for, so that a game for one pays nothing."""
        from pyengine.input.players import MOST_PLAYERS, Players

        if self.events.players is None:
            self.events.players = Players()
            self._seats = [seat.controls for seat in self.events.players.seats]
        return self.events.players.seats[checks.integer("player", number, 0, MOST_PLAYERS - 1)]

    def _shown(self, shown: bool) -> None:
        if self._player is not None:
            self._player.suspend(not shown)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if self._player is not None:
            self._player.hold(paused)

    def set_autopilot(self, on: bool) -> None:
        self.autopilot = on
        if self.recorder is not None and not self.ticks:
            self.recorder.recording.autopilot = on

    # Playing

    def start(self, ticks: int | None) -> None:
        """Begins a stretch of play, which lasts until the game quits or `ticks` have passed."""
        self.scene.check_open()
        self._last_tick = None if ticks is None else self.ticks + checks.integer("ticks", ticks, 0)
        self.state, self._pacer = "loop", Pacer(self.dt)
        self.quitting = self._script_quit = False

    @property
    def playing(self) -> bool:
        return not self.quitting and self.ticks != self._last_tick

    def stop(self) -> None:
        """For the player, who may leave a replay before its end."""
        self.quitting = True

    def quit(self) -> None:
        """For the script."""
        self.quitting = self._script_quit = True

    def frame(self, now: float | None = None, drawing: Drawing = "pixels") -> None:
        """Advances the game and draws it once. It never sleeps.

        `now` is the host's clock, in seconds: the ticks that are due run, and the picture lies between the last two.
        Without it exactly one tick runs, and the picture is of its end.
        """
        if self.display.window is not None:
            self.display.window.poll()
        if now is None:
            self.tick()
        elif self.events.is_minimised:
            return
        else:
            for _ in range(self._pacer.ticks_due(now)):
                if self.playing:
                    self.tick(live=True)
                    if self.after_live_tick is not None:
                        self.after_live_tick()
        if self.state == "close":
            return
        between = 1.0 if now is None else self._pacer.between
        if drawing == "pixels":
            self.draw(between, live=now is not None)
        elif drawing == "passes":
            self.cull(between)
        self.stopwatch.end_frame()
        if self.observer is not None:
            self.observer.after_frame()

    def tick(self, live: bool = False) -> None:
        """Each lap ends a stretch that is all Python or all compiled: the estimate scales only the first kind."""
        if self._in_tick:
            raise StateError("a game cannot be stepped from inside its own tick")
        scene, world, stopwatch = self.scene, self.scene.world, self.stopwatch
        if self.observer is not None:
            self.observer.before_tick()
        self.state, self._in_tick = "loop", True
        try:
            stopwatch.start()
            world.begin_tick(live)
            stopwatch.lap_native(INPUT)
            self.ticks += 1
            if self._replaying or self.autopilot or self.recorder is not None:
                self._stand_in(self.ticks - 1)
                stopwatch.start()  # a player's hands cost the device nothing
            before = self.controls.extras
            for seat in self._seats:
                seat.begin_tick()
            if (pressed := self.controls.begin_tick()) or self.controls.extras is not before:
                self._react(pressed, before.mouse)
            stopwatch.lap(INPUT)
            if not self.paused:
                self.unpaused_ticks += 1
                scene.schedule.run_tick(stopwatch.call if stopwatch.times_callbacks else None)
                stopwatch.lap(SCRIPTS)
                if scene.systems:
                    for system in tuple(scene.systems):
                        if system in scene.systems:
                            self._advance(system)
                if scene.late_systems:
                    for system in tuple(scene.late_systems):
                        self._advance(system)
                if self.collision is not None and self.collision.detector.busy:  # last, to see where all has gone
                    self._advance(self.collision)
                abandoned = world.step_particles()
                stopwatch.lap_native(PARTICLES)
                while abandoned:
                    abandoned.pop().destroy()
                    stopwatch.lap(PARTICLES)
            if scene.hud_systems:
                for system in tuple(scene.hud_systems):
                    self._advance(system)
            world.check_crowds()
            stopwatch.lap_native(CULL)
        finally:
            self._in_tick = False
            if self.observer is not None:
                self.observer.after_tick()
        if self.events.click_is_unseen:
            self.events.click_was_seen()
        while self._after_tick:  # loading a scene is not a frame's work, so it is not timed
            self._after_tick.pop(0)()
        if self._replaying and not self._closing:
            self._judge_replay(ended=False)

    def _react(self, pressed: int, mouse_before: tuple[float, float] | None) -> None:
        """The menus first, and then `on_press`."""
        controls = self.controls
        if controls.extras.mouse not in (None, mouse_before):
            self.screens.hover(Vec2(*controls.extras.mouse))
        if pressed:
            if taken := self.screens.react(pressed, controls.touch):
                for seat in self._seats:
                    seat.take(seat.pressed)
            self.scene.schedule.run_presses(controls.take(taken), self.stopwatch.call)

    def _advance(self, system: Stepped) -> None:
        events = system.advance()
        self.stopwatch.lap_native(PHYSICS)
        if events:
            system.dispatch(events, self.stopwatch.call)
            self.stopwatch.lap(PHYSICS)

    def _stand_in(self, tick: int) -> None:
        """Replays, drives and records the input."""
        if self._replaying and self.replay is not None:
            self.controls.restore(snapshot := self.replay.recording.play(tick))
            for seat, own in zip(self._seats, snapshot.players or repeat(Snapshot()), strict=False):
                seat.restore(own)
            if tick == self.replay.recording.ticks:
                self._replaying = self.autopilot = False
        elif self.autopilot and (drive := self.scene.schedule.autopilot) is not None:
            self.chance.as_autopilot(drive)
        if self.recorder is not None:
            self.recorder.append(self.controls.snapshot()._replace(players=tuple(map(Controls.snapshot, self._seats))))

    def _judge_replay(self, *, ended: bool) -> None:
        if self._replaying and self.replay is not None and (ended or self.ticks == self.replay.recording.ticks):
            self.replay.judge(self.ticks, self.state_hash, self.physics_engine)

    def state_hash(self) -> str:
        self.scene.check_open()
        digest = blake2b(repr((self.ticks, self.paused, self.chance.script.getstate())).encode(), digest_size=16)
        for part in self.scene.state():
            digest.update(part)
        return digest.hexdigest()

    # Drawing

    def cull(self, between: float) -> Frame:
        stopwatch = self.stopwatch
        stopwatch.start()
        self.screens.prepare()
        stopwatch.lap(CULL)
        passes = self.screens.cull(between, 1.0 if self.paused else between)
        stopwatch.lap_native(CULL)
        return passes

    def draw(self, between: float = 1.0, live: bool = False) -> None:
        stopwatch, renderer = self.stopwatch, self.display.renderer
        renderer.draw(self.cull(between))
        renderer.finish()
        stopwatch.lap_native(DRAW)
        if self.overlay.page != "off":
            renderer.draw(self.screens.with_overlay(self.overlay.fill(live=live)))
        if live:  # the next frame waits for the screen or the clock
            thread_pool.rest()
        if self.display.window is not None:
            stopwatch.start()
            self.display.present()
            stopwatch.lap_native(PRESENT)

    def redraw(self) -> None:
        """The present state, untimed and unshown."""
        self.scene.world.check_crowds()
        self.screens.prepare()
        passes = [*self.screens.cull(1.0, 1.0)]
        if self.overlay.page != "off":
            passes += self.screens.with_overlay(self.overlay.fill(live=False))
        self.display.renderer.draw(passes)

    def picture(self, screen: str = "main") -> Array:
        """Redraws, and reads back "main", "lower" or "both". It is valid until the next draw."""
        self.redraw()
        layout, read = self.display.layout, self.display.renderer.read
        if screen == "lower" and layout.lower:
            return read(layout.lower)
        return layout.upper_picture(read) if screen == "main" else layout.whole_picture(read)

    # Ending a scene, and the game

    def change_scene(self, setup: Callable[[], object]) -> None:
        self.scene.check_open()
        if self._in_tick:
            self._after_tick.append(partial(self.change_scene, setup))
            return
        self.end_scene()
        gc.collect()  # a script's objects refer to one another, and would hold the old assets while the new load
        return_free_memory()
        self.pause(False)
        self.events.set_typing(False)
        self.events.set_captured(False)
        for controls in (self.controls, *self._seats):
            controls.rebinding = None
        with nullcontext() if self.observer is None else self.observer.setting_up(setup):
            checks.finished(setup())
        release_pages()
        return_free_memory()

    def end_scene(self) -> None:
        _run_all(self.close_hooks.end_scene, self._clear_scene)

    def _clear_scene(self) -> None:
        try:
            self.scene.clear()
        finally:  # its hooks may have made either of the last two
            _run_all(*(part.clear for part in (self.screens, self._player, self.collision) if part is not None))

    def close(self) -> None:
        self.scene.cache.check_thread()
        self.quitting = True
        if self._in_tick:
            self._script_quit = True
            self._after_tick.append(self.close)
        elif not self._closing:
            self._closing = True
            self._after_tick.clear()
            _run_all(self._end_recordings, self.close_hooks.end_game, self._clear_scene, self._free)

    def _end_recordings(self) -> None:
        self._judge_replay(ended=self._script_quit)
        if self.recorder is not None:
            self.recorder.finish(self.state_hash)

    def _free(self) -> None:
        self.state, self.scene.closed, self.events.window = "close", True, None
        self.close_hooks = CloseHooks(self.view.camera)
        parts = (self.view, self._player, self.overlay, self.display)
        _run_all(self._cleanup.release, *(part.close for part in parts if part is not None))


def _run_all(*steps: Callable[[], object]) -> None:
    """In order, and each even if another fails."""
    with ExitStack() as stack:
        for step in reversed(steps):
            stack.callback(step)
