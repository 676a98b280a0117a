"""The order of a tick and of a frame, and the loop that plays them in real time."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyengine.device.backends import Frame
from pyengine.device.timing import (
    CULL,
    DRAW,
    INPUT,
    PARTICLES,
    PHYSICS,
    PRESENT,
    SCRIPTS,
    FullSpeed,
    Pace,
    Pacer,
    Stopwatch,
)
from pyengine.errors import StateError
from pyengine.input.controls import Input
from pyengine.physics.triggers import Triggers
from pyengine.render.display import Display
from pyengine.render.overlay import Overlay
from pyengine.render.screens import Screens
from pyengine.scene.systems import System

if TYPE_CHECKING:
    from pyengine.physics.dynamics import Dynamics
    from pyengine.runtime.recorder import Recorder
    from pyengine.runtime.recording import Recording


class Loop:
    """Drawing drives the interpreter out of the CPU's caches, so here a call costs microseconds. It makes few."""

    def __init__(
        self,
        screens: Screens,
        display: Display,
        controls: Input,
        overlay: Overlay,
        stopwatch: Stopwatch,
        dt: float,
    ) -> None:
        self.screens, self.scene = screens, screens.scene
        self.display, self.input, self.overlay = display, controls, overlay
        self.stopwatch, self.dt = stopwatch, dt
        self.physics: Triggers | Dynamics = Triggers()
        self.recorder: Recorder | None = None
        self.judge_replay: Callable[[], None] = lambda: None
        self.drive: Callable[[Callable[[], object]], object] = lambda autopilot: autopilot()
        self.replay: Recording | None = None
        self.ticks = self.unpaused_ticks = 0
        self.paused = self.autopilot = self.script_quit = self.quitting = self.closing = self.in_tick = False
        self.pace: Pace = FullSpeed()
        self.before_frame: Callable[[], None] = lambda: None  # of `play`
        self.after_tick: list[Callable[[], None]] = []  # what must not happen in the middle of one

    def step(self, ticks: int, draw: bool) -> None:
        display = self.display
        while ticks:
            ticks -= 1
            if display.window is not None:
                display.window.poll()
            self.tick()
            if display.closed:
                return
            if draw:
                self.draw()
            self.stopwatch.end_frame()

    def rehearse(self) -> None:
        """A tick and a frame, all but the rasterising."""
        self.tick()
        if not self.display.closed:
            self.cull(1.0)
            self.stopwatch.end_frame()

    def play(self, ticks: int | None) -> None:
        """In real time, until the game quits or `ticks` have passed."""
        end = None if ticks is None else self.ticks + ticks
        pacer, window = Pacer(self.dt, time.perf_counter()), self.display.window
        while not self.quitting and self.ticks != end:
            started = time.perf_counter()
            self.before_frame()
            if window is not None:
                window.poll()
            for _ in range(pacer.ticks_due(started)):
                if not self.quitting and self.ticks != end:
                    self.tick(live=True)
                    self.pace.after_tick()
            if self.display.closed:
                return
            self.draw(pacer.between, live=True)
            self.stopwatch.end_frame()
            self.pace.wait(started)

    def tick(self, live: bool = False) -> None:
        """Each lap ends a stretch that is all Python or all compiled: the estimate scales only the first kind."""
        if self.in_tick:
            raise StateError("a game cannot be stepped from inside its own tick")
        scene, world, stopwatch = self.scene, self.scene.world, self.stopwatch
        self.in_tick = True
        try:
            stopwatch.start()
            world.begin_tick(live)
            stopwatch.lap_native(INPUT)
            self.ticks += 1
            if self.replay is not None or self.autopilot or self.recorder is not None:
                self._stand_in(self.ticks - 1)
                stopwatch.start()  # a player's hands cost the device nothing
            if pressed := self.input._begin_tick():
                pressed = self.input._take(scene.react(pressed, self.input.touch))
                scene.schedule.run_presses(pressed, stopwatch.call)
            stopwatch.lap(INPUT)
            if not self.paused:
                self.unpaused_ticks += 1
                scene.schedule.run_tick(stopwatch.call if stopwatch.times_callbacks else None)
                stopwatch.lap(SCRIPTS)
                if scene.systems:
                    self._advance_systems()
                if self.physics.bodies:  # last, so that it sees where the systems moved things
                    self._advance(self.physics)
                abandoned = world.step_particles()
                stopwatch.lap_native(PARTICLES)
                while abandoned:
                    abandoned.pop().destroy()
                    stopwatch.lap(PARTICLES)
            world.check_crowds()
            stopwatch.lap_native(CULL)
        finally:
            self.in_tick = False
        if self.display._pointer_is_new:
            self.display.after_tick()
        while self.after_tick:  # loading a scene is not a frame's work, so it is not timed
            self.after_tick.pop(0)()
        if self.replay is not None and not self.closing:
            self.judge_replay()

    def _advance_systems(self) -> None:
        for system in tuple(self.scene.systems):
            if system in self.scene.systems:
                self._advance(system)

    def _advance(self, system: "System | Triggers | Dynamics") -> None:
        events = system.advance()
        self.stopwatch.lap_native(PHYSICS)
        if events:
            self.stopwatch.call(system.dispatch, events)
            self.stopwatch.lap(PHYSICS)

    def _stand_in(self, tick: int) -> None:
        """Replays, drives and records the input."""
        if self.replay is not None:
            self.input._restore(self.replay.play(tick))
            if tick == self.replay.ticks:
                self.replay, self.autopilot = None, False
        elif self.autopilot and (drive := self.scene.schedule.autopilot) is not None:
            self.drive(drive)
        if self.recorder is not None:
            self.recorder.append(self.input._snapshot())

    def cull(self, between: float) -> Frame:
        stopwatch = self.stopwatch
        stopwatch.start()
        self.screens.prepare()
        stopwatch.lap(CULL)
        frame = self.screens.cull(between, 1.0 if self.paused else between)
        stopwatch.lap_native(CULL)
        return frame

    def draw(self, between: float = 1.0, live: bool = False) -> None:
        stopwatch, renderer, window = self.stopwatch, self.display.renderer, self.display.window
        frame = self.cull(between)
        renderer.draw(frame)
        renderer.finish()
        stopwatch.lap_native(DRAW)
        if self.overlay._page != "off":
            renderer.draw(self.screens.with_overlay(self.overlay._fill(live=live)))
        if window is not None:
            stopwatch.start()
            self.display.present()
            stopwatch.lap_native(PRESENT)

    def redraw(self) -> None:
        """The present state, untimed and unshown."""
        self.scene.world.check_crowds()
        self.screens.prepare()
        frame = [*self.screens.cull(1.0, 1.0)]
        if self.overlay.visible:
            frame += self.screens.with_overlay(self.overlay._fill(live=False))
        self.display.renderer.draw(frame)
