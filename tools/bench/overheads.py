"""What the engine itself costs a game: Python in each frame, and memory as the frames go by."""

import gc
import statistics
import sys
from collections.abc import Iterator
from time import perf_counter

import numpy as np

import pyengine as pe

from .frames import resident_bytes
from .processes import Figures, in_turns, job
from .table import Plan, Row, microseconds

_FRAMES = 10_000


def _furnished(platform: str, renderer: str, objects: int, size: tuple[int, int]) -> pe.Game:
    """With objects, a HUD, two crowds and two emitters. No script runs."""
    game, cube = pe.Game(platform, headless=True, renderer=renderer, size=size), pe.Mesh.cube()
    places = np.random.default_rng(0).uniform(-3, 3, (3, objects, 3)) * (objects**0.5, 1, objects**0.5)
    for place in places[0].tolist():
        game.spawn(cube, position=place)
    game.spawn_many(cube, places[1])
    game.spawn_many(cube, places[2], static=True)
    for side in (-2, 2):
        game.emit(rate=60, life=1, position=(side, 0, -10))
    for hud in filter(None, (game.hud, game.lower)):
        hud.text("LAP 1/3")
        hud.sprite(None, (0, 20), size=(40, 8))
        hud.button("Pause", game.quit)
    return game


def _time_steps(platform: str, renderer: str, objects: int, plan: Plan) -> Figures:
    """Python is all of a step but the stretches that the engine's stopwatch books as compiled.

    The same lines run for any number of objects, but more slowly after a long frame has emptied the CPU's caches.
    """
    with _furnished(platform, renderer, objects, plan.size) as game:
        game.step(20)
        stopwatch, python, end = game._runtime.stopwatch, list[float](), perf_counter() + plan.seconds
        while (started := perf_counter()) < end or not python:
            game.step()
            whole = perf_counter() - started
            python.append(whole - sum(stopwatch.last_frames(1)[0]) + sum(stopwatch.last_python()))
    return {"python": statistics.median(python)}


def _time_bare_step(seconds: float) -> Figures:
    with pe.Game(headless=True, renderer="software", size=(8, 8)) as game:
        times, end = list[float](), perf_counter() + seconds
        while (started := perf_counter()) < end or not times:
            game.step()
            times.append(perf_counter() - started)
    return {"step": statistics.median(times)}


def python(plan: Plan) -> Iterator[Row]:
    (bare,) = in_turns([job(_time_bare_step, plan.seconds / 2)], plan.rounds)
    yield Row("a whole step of an empty game, 8 x 8 pixels", microseconds(bare["step"]))
    for platform in ("desktop", "handheld"):
        for renderer in plan.renderers:
            jobs = [job(_time_steps, platform, renderer, objects, plan) for objects in (10_000, 10)]
            many, few = (each["python"] for each in in_turns(jobs, plan.rounds))
            what, ratio = f"Python a frame, {platform}, {renderer}: 10,000 objects", f"{many / few:.2f}x the time"
            yield Row(what, microseconds(many), "10 objects", microseconds(few), ratio)


def _grow(renderer: str, size: tuple[int, int]) -> Figures:
    """A game that spawns, destroys and rewrites its HUD in every tick."""
    with _furnished("handheld", renderer, 100, size) as game:
        cube, clock = pe.Mesh.cube(), game.hud.text("", (0, 40))

        @game.on_update
        def churn(dt: float) -> None:
            game.camera.yaw += 1
            clock.text = f"{game.time:08.2f}"
            game.after(0.5, game.spawn(cube, position=(game.random.uniform(-9, 9), 0, -20)).destroy)

        readings = []
        for frames in (1000, _FRAMES):
            game.step(frames)
            gc.collect()
            readings.append((resident_bytes(), sys.getallocatedblocks()))
    return dict(zip(("bytes", "blocks"), np.diff(readings, axis=0)[0].tolist(), strict=True))


def growth(plan: Plan) -> Iterator[Row]:
    for renderer in plan.renderers:
        grown = job(_grow, renderer, plan.size)()
        what = f"RSS gained in {_FRAMES:,} frames, {renderer}"
        yield Row(what, f"{grown['bytes'] / 1024:.0f} KiB", "Python's blocks gained", f"{grown['blocks']:.0f}")
