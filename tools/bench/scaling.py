"""pyengine against itself: with light, with a second thread, and with ten times the objects."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import perf_counter

from . import ours
from .frames import median_frame, play, resident_bytes
from .processes import Figures, in_turns, job
from .scenes import Scene
from .table import Plan, Row, mebibytes, milliseconds


def _ours(plan: Plan, name: str, lit: bool = False) -> Callable[..., Figures]:
    return job(play, "ours", plan.scene(name), plan.seconds, renderer="software", lit=lit)


def lighting(plan: Plan) -> Iterator[Row]:
    lit, unlit = (
        each["frame"] for each in in_turns([_ours(plan, "terrain", lit=True), _ours(plan, "terrain")], plan.rounds)
    )
    yield Row(
        "terrain, lit and fogged", milliseconds(lit), "unlit", milliseconds(unlit), f"{lit / unlit:.2f}x the time"
    )


def threads(plan: Plan) -> Iterator[Row]:
    for name, lit in (("terrain", False), ("terrain", True), ("field", False), ("swarm", False), ("scripted", False)):
        jobs = [partial(_ours(plan, name, lit=lit), PYENGINE_THREADS=count) for count in "21"]
        two, one = (each["frame"] for each in in_turns(jobs, plan.rounds))
        what = f"{name}{', lit and fogged' * lit}, two threads"
        yield Row(what, milliseconds(two), "one thread", milliseconds(one), f"{one / two:.2f}x as fast")


def _fill(scene: Scene, singly: bool, seconds: float) -> Figures:
    """Loading is from a game that has drawn two cubes to its first frame with them all."""
    player, places = ours.Player(replace(scene, scale=0), "software"), scene.places()
    player.frame(0)
    memory, started = resident_bytes(), perf_counter()
    player.add_cubes(places, singly=singly)
    player.frame(0)
    load, memory = perf_counter() - started, resident_bytes() - memory
    return {"frame": median_frame(player.frame, seconds), "load": load, "memory": memory}


def tenfold(plan: Plan) -> Iterator[Row]:
    many, few = scenes = [plan.scene("field", times) for times in (10, 1)]
    for kind, singly in (("in a static crowd", False), ("still objects", True)):
        more, less = in_turns([job(_fill, scene, singly, plan.seconds) for scene in scenes], plan.rounds)
        for name, written in (("frame", milliseconds), ("load", milliseconds), ("memory", mebibytes)):
            what, against = f"{many.count:,} {kind}: {name}", f"{few.count:,} at that density"
            ratio = f"{more[name] / less[name]:.2f}x as much" if less[name] > 0 else ""
            yield Row(what, written(more[name]), against, written(less[name]), ratio)
