"""Steps a game and records each frame's work, for the cost model."""

from typing import TYPE_CHECKING

from pyengine.devtools.profiling.cost_model import Estimate, Model, Work, mean_work
from pyengine.devtools.profiling.python_clock import PythonClock

if TYPE_CHECKING:
    from pyengine.game import Game

_ASSUMED_OVERDRAW = 2  # where the renderer does not count pixels
_DRAWN_EVERY = 17  # a prime, so as not to keep step with a game's timers


def model_of(game: "Game") -> Model | None:
    costs = game._profile.costs
    return None if costs is None else Model(costs, game.dt)


def counted_work(game: "Game") -> Work:
    """Of the frame last drawn, with no Python."""
    stats, loop = game.stats, game._loop
    if (pixels := stats.pixels) is None:
        pixels = _ASSUMED_OVERDRAW * game.size[0] * game.size[1] * (2 if game.stereo else 1)
    return Work(
        bodies=loop.physics.bodies + sum(system.bodies for system in loop.scene.systems),
        particles=stats.particles,
        objects=stats.visible + stats.culled,
        moved=stats.moved,
        draws=stats.draw_calls,
        vertices=stats.vertices,
        triangles=stats.triangles,
        pixels=pixels,
        blended_pixels=stats.blended_pixels or 0,
        spilled_pixels=pixels * game._ledger.spilled_share("texture"),
        packets=stats.packets,
    )


def estimate_running(game: "Game", ticks: int) -> Estimate | None:
    """Steps a game that cannot be opened again. A few frames are drawn, to count them, and the last is one."""
    clock, counted, python = PythonClock(game), list[Work](), list[Work]()
    for left in reversed(range(ticks)):
        drawn = left % _DRAWN_EVERY == 0 or not counted
        reading = clock.step(draw=drawn)
        if game.state == "close":
            break
        if drawn:
            counted.append(counted_work(game))
        if ticks < _DRAWN_EVERY or (not drawn and (left + 1) % _DRAWN_EVERY):  # neither drawn nor just after
            python.append(Work(*reading))
    if (model := model_of(game)) is None or not counted:
        return None
    tick, frame = mean_work(python or [Work()])[:2]
    return model.estimate(mean_work(counted)._replace(tick_python=tick, frame_python=frame))


class Meter:
    """Call `step` for each frame. If the game can be opened again, `rehearse` it too: that times Python better."""

    def __init__(self, game: "Game") -> None:
        self.model = model_of(game)
        self._game, self._clock = game, PythonClock(game)
        self._drawn: list[Work] = []
        self._rehearsals: list[list[tuple[float, float]]] = []

    def step(self) -> None:
        """One tick, drawn."""
        tick, frame = self._clock.step(draw=True)
        if self._game.state != "close":
            self._drawn.append(counted_work(self._game)._replace(tick_python=tick, frame_python=frame))

    def rehearse(self, twin: "Game") -> None:
        """Times the Python of the same ticks in `twin`: the same game, seed and input, just set up.

        Nothing is rasterised. A device draws on its GPU, while here drawing drives the interpreter out of the
        CPU's caches, so that Python would be timed cold and the calibration loop warm.
        """
        clock, readings = PythonClock(twin), list[tuple[float, float]]()
        while len(readings) < len(self._drawn) and not twin._loop.quitting:
            readings.append(clock.step(draw=False))
        self._rehearsals.append(readings)

    @property
    def frames(self) -> list[Work]:
        """Each at its fastest rehearsal: the host only ever adds time, and the game's own spikes come in all."""
        frames = []
        for index, work in enumerate(self._drawn):
            if readings := [each[index] for each in self._rehearsals if index < len(each)]:
                tick, frame = map(min, zip(*readings, strict=True))
                work = work._replace(tick_python=tick, frame_python=frame)
            frames.append(work)
        return frames

    @property
    def typical(self) -> Work:
        return mean_work(self.frames)

    def estimate(self, *, python: bool = True) -> Estimate | None:
        return None if self.model is None or not self._drawn else self.model.estimate(self.typical, python=python)
