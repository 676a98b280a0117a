"""What real games pay for: lit, fogged and filtered pixels, making objects, and Bullet's debris."""

import statistics
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter, thread_time

import pyengine as pe

from . import ours
from .frames import median_frame, resident_bytes
from .processes import Figures, in_turns, job
from .scenes import Scene
from .table import Plan, Row, microseconds, milliseconds

_SIZE, _OBJECTS = (640, 480), 20_000


def _terrain(scene: Scene, seconds: float, renderer: str) -> Figures:
    player = ours.Player(replace(scene, size=_SIZE), renderer, lit=True, filtered=True)
    return {"frame": median_frame(player.frame, seconds)}


def _racer(renderer: str) -> Figures:
    """The same 150 frames in mid-race."""
    from pyengine.examples.racer import setup

    with pe.Game(renderer=renderer, size=_SIZE, headless=True, seed=1) as game:
        setup(game)
        game.autopilot, times = True, []
        game.step(500, draw=False)
        for _ in range(150):
            started = perf_counter()
            game.step()
            times.append(perf_counter() - started)
    return {"frame": statistics.median(times)}


def filtered(plan: Plan) -> Iterator[Row]:
    scenes = {"terrain, lit and filtered": (_terrain, plan.scene("terrain"), plan.seconds), "the racer": (_racer,)}
    for name, measure in scenes.items() if "gl" in plan.renderers else ():
        own, gl = (each["frame"] for each in in_turns([job(*measure, each) for each in plan.renderers], plan.rounds))
        yield Row(
            f"{name}, 640 x 480", milliseconds(own), "our GL renderer", milliseconds(gl), f"{gl / own:.2f}x as fast"
        )


def _spawn_ours() -> Figures:
    game, mesh = pe.Game(headless=True, renderer="software"), pe.Mesh.cube()
    game.step()
    memory, started = resident_bytes(), perf_counter()
    kept = [game.spawn(mesh, position=(x, 0, 0)) for x in range(_OBJECTS)]
    seconds = perf_counter() - started
    game.step()  # which sorts them for culling
    return {"time": seconds / len(kept), "memory": (resident_bytes() - memory) / len(kept)}


def _spawn_pandas() -> Figures:
    import panda3d.core as p3

    root, model = p3.NodePath("root"), p3.NodePath(p3.CardMaker("card").generate())
    memory, started = resident_bytes(), perf_counter()
    kept = [(node := model.copyTo(root), node.setPos(x, 0, 0)) for x in range(_OBJECTS)]
    return {"time": (perf_counter() - started) / len(kept), "memory": (resident_bytes() - memory) / len(kept)}


def spawning(plan: Plan) -> Iterator[Row]:
    own, peer = in_turns([job(_spawn_ours), job(_spawn_pandas)], plan.rounds)
    lead = f"{peer['time'] / own['time']:.2f}x as fast"
    yield Row("spawning an object", microseconds(own["time"]), "Panda3D", microseconds(peer["time"]), lead)
    yield Row("its memory", f"{own['memory']:.0f} bytes", "Panda3D", f"{peer['memory']:.0f} bytes", "")


def _debris(props: int, seed: int) -> Figures:
    """By the thread's own clock, which other programs disturb less."""
    with pe.Game(headless=True, renderer="software", physics="bullet", seed=seed) as game:
        game.spawn(scale=400, body=pe.Body.mesh(pe.Mesh.plane(4)))
        crate, debris, times, chance = pe.Body.box(1), deque[pe.GameObject](), [], game.random.uniform
        for number in range(props):
            game.spawn(position=(number % 40 * 2, 0.5, number // 40 * 2), body=crate)

        @game.on_update
        def throw(dt: float) -> None:
            debris.append(
                game.spawn(position=(chance(-90, -9), 1, chance(-90, -9)), scale=chance(0.5, 1.5), body=crate)
            )
            if len(debris) > 30:
                debris.popleft().destroy()

        game.step(1500, draw=False)
        for _ in range(10_000):
            started = thread_time()
            game.step(draw=False)
            times.append(thread_time() - started)
    return {"usual": statistics.median(times), "slow": sorted(times)[-10], "worst": max(times)}


def debris(plan: Plan) -> Iterator[Row]:
    for props in (70, 1000):
        (ticks,) = in_turns([job(_debris, props, plan.seed)], plan.rounds)
        usual = f"a Bullet tick, {props:,} props and new debris", milliseconds(ticks["usual"])
        for name, against in (("slow", "its slowest in 1,000"), ("worst", "its slowest in 10,000")):
            yield Row(*usual, against, milliseconds(ticks[name]), f"{ticks[name] / ticks['usual']:.1f}x as long")
