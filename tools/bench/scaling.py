"""pyengine against itself: with light, with a second thread, and with ten times the objects."""

from collections.abc import Callable, Iterator
from functools import partial

from .frames import play
from .processes import Figures, in_turns, job
from .table import Plan, Row, mebibytes, milliseconds


def _ours(plan: Plan, name: str, times: float = 1, **options: bool) -> Callable[..., Figures]:
    return job(play, "ours", plan.scene(name, times), plan.seconds, renderer="software", **options)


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


def tenfold(plan: Plan) -> Iterator[Row]:
    """Load time and memory are those beyond a game with next to nothing in it."""
    many, few = (plan.scene("field", times).count for times in (10, 1))
    for kind, singly in (("in a static crowd", False), ("still objects", True)):
        jobs = [_ours(plan, "field", times, singly=singly) for times in (10, 1, 0)]
        large, small, bare = in_turns(jobs, plan.rounds)
        bare["frame"] = 0
        for figure, written in (("frame", milliseconds), ("load", milliseconds), ("memory", mebibytes)):
            more, less = large[figure] - bare[figure], small[figure] - bare[figure]
            ratio = f"{more / less:.2f}x as much" if less > 0 else ""
            yield Row(f"{many:,} {kind}: {figure}", written(more), f"{few:,} at that density", written(less), ratio)
