"""Ways for a game to draw a frame sooner."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from pathlib import Path

from pyengine.assets.material import Material, blend_of
from pyengine.devtools.profiling.advice.piece import Advice, subject_of
from pyengine.devtools.profiling.estimate.work import PIXEL_COUNTS, TRIANGLE_COUNTS
from pyengine.devtools.profiling.memory.watch import FileLoad
from pyengine.devtools.profiling.run import Drawn, Key, Run, Timed, timed

_LEAST_MS = 0.3  # on the device
_LEAST_SHARE = 0.1  # of a count, where there is no estimate
_LEAST_COUNTS = {"triangles": 1000, "draw_calls": 7, "meshes": 7, "pixels": 20_000, "host_ms": 0.005}
_USUAL_RATE = 60  # where the platform names none
_SMALL_MESH = 64  # vertices: with no instancing, only such meshes share a draw as they move


def time_advice(run: Run, wanted_fps: float | None = None) -> list[Advice]:
    """A game that reaches the rate that is wanted, or else its screen's, is told only of its loads in mid-play."""
    pricer, advice = _Pricer(run), list[Advice | None]()
    if slow := pricer.fps < (wanted_fps or (_USUAL_RATE if run.model is None else run.model.costs.refresh_rate)):
        loading = {load.tick for load in run.history.loads}
        calls = timed([sample.callbacks for sample in run.samples if sample.tick not in loading] or [[]])
        advice += (pricer.for_callback(call) for call in calls if call.origin.rpartition(":")[0] in run.script_files)
    if slow or "command buffer" in run.verdict.faults:
        for (name, origin), drawn in _grouped(run.drawn).items():
            advice += pricer.for_drawn(name, origin, drawn)
    return sorted(filter(None, [*advice, *_for_loads(run)]), key=lambda each: -each.weight)


def _grouped(drawn: dict[Key, Drawn]) -> dict[Key, Drawn]:
    """What one line spawns under numbered names is one thing to cut."""
    groups: dict[Key, list[str]] = defaultdict(list)
    for name, origin in drawn:
        if origin:
            groups[re.sub(r"\d+", "", name), origin].append(name)
    return {
        (subject_of(names), origin): Drawn.together([drawn[name, origin] for name in names])
        for (_, origin), names in groups.items()
    }


def _for_loads(run: Run) -> Iterator[Advice]:
    groups: dict[str, list[FileLoad]] = defaultdict(list)
    for load in run.history.loads:
        groups[load.origin or run.history.scenes[-1].origin].append(load)
    for origin, loads in groups.items():
        names = [Path(load.path).name for load in loads]
        seconds = sum(load.seconds for load in loads)
        text = (
            f"{subject_of(names)} is loaded in mid-play, first at tick {loads[0].tick:,}, which stalls the game for "
            f"{1000 * seconds:,.1f} ms on this host; load it in the scene's setup, and keep it."
        )
        yield Advice("load", names[0], origin, text, {"host_ms": 1000 * seconds / len(run.samples)}, inf)


def _can_share_a_draw(material: Material) -> bool:
    """What is blended is sorted by depth, and a billboard turns about its own origin."""
    return blend_of(material) == "opaque" and material.billboard is None


class _Pricer:
    """Takes a cut out of the typical frame's work, and asks the cost model what is left."""

    def __init__(self, run: Run) -> None:
        self._run, self._work, self._frames = run, run.typical, len(run.samples)
        self._python_ms = 1000 * sum(sample.python_seconds for sample in run.samples) / self._frames
        on_host = self._frames / max(sum(sum(sample.seconds) for sample in run.samples), 1e-9)
        self.fps = on_host if run.model is None else run.model.estimate(self._work).fps

    def for_drawn(self, name: str, origin: str, drawn: Drawn) -> Iterator[Advice | None]:
        work, frames = self._work, self._frames
        triangles, pixels = drawn.triangles / frames, drawn.pixels / frames
        if drawn.particles:
            screens = pixels / (self._run.size[0] * self._run.size[1] * self._run.eyes)
            text = f"{name}: {screens:.1f} screens of pixels a frame; particles half as wide"
            less = self._part(PIXEL_COUNTS, pixels * 3 / 4 / max(work.pixels, 1))
            yield self._advice("overdraw", name, origin, text, "pixels", less["pixels"], less)
            return
        share, is_generated = triangles / max(work.triangles, 1), origin in self._run.assemblies
        way = (
            "settings for a quarter as many" if is_generated else "its .simplified(0.25), or pe.Lod.of for what is far,"
        )
        less = self._part(TRIANGLE_COUNTS, share * 3 / 4)
        less["blocks"] = less["filled_triangles"]  # each that goes had about one to itself
        text = f"{name}: {share:.0%} of the triangles; {way}"
        if is_generated or drawn.vertices > _SMALL_MESH:  # a box has nothing to spare
            yield self._advice("triangles", name, origin, text, "triangles", less["triangles"], less)
        if not is_generated:
            yield self._for_draws(name, origin, drawn)

    def _for_draws(self, name: str, origin: str, drawn: Drawn) -> Advice | None:
        draws, instancing = drawn.draw_calls / self._frames, self._run.profile.drawing.instancing
        looks = len({replace(material, color="white") for material in drawn.materials})
        can_share = all(map(_can_share_a_draw, drawn.materials))
        if can_share and drawn.still:
            kind, way = "merge", "that stand still; pe.Mesh.merge, with colours as mesh.tinted(),"
        elif can_share and (instancing or drawn.vertices <= _SMALL_MESH):
            kind, way = "share", "that move; one crowd, from game.spawn_many,"
        else:
            kind, way = "fewer", "that cannot be merged; half as many in view"
        left = draws / 2 if kind == "fewer" else looks * self._run.eyes * drawn.frames / self._frames
        gone, meshes = max(draws - left, 0.0), drawn.meshes / self._frames
        less = {"draws": gone, "lit_draws": gone * any(material.lit for material in drawn.materials)}
        less["material_changes"] = min(len(drawn.materials) - looks, gone)
        if kind == "share":
            less["batched_vertices"] = -gone * drawn.vertices * (not instancing)
        elif not instancing and meshes > 2 * draws:  # they are batched, but each is still culled and placed by itself
            gone = meshes / 2 if kind == "fewer" else meshes - left
            copied = min(gone / meshes * drawn.triangles / self._frames, self._work.batched_triangles)
            less |= {"meshes": gone, "objects": gone, "batched_meshes": gone, "batched_triangles": copied}
            return self._advice(kind, name, origin, f"{name}: {meshes:,.0f} meshes {way}", "meshes", gone, less)
        else:
            less |= {"meshes": gone, "objects": gone}
        return self._advice(kind, name, origin, f"{name}: {draws:,.0f} draws {way}", "draw_calls", gone, less)

    def _part(self, counts: tuple[str, ...], share: float) -> dict[str, float]:
        return {name: getattr(self._work, name) * share for name in counts}

    def for_callback(self, callback: Timed) -> Advice | None:
        share = min(callback.ms / (self._python_ms or 1), 1.0)
        python = self._work.tick_python + self._work.frame_python
        text = f"{callback.name}: {share:.0%} of the Python; a quarter of the work, with arrays or on fewer ticks,"
        less = {"tick_python": python * share * 3 / 4}
        return self._advice("callback", callback.name, callback.origin, text, "host_ms", callback.ms * 3 / 4, less)

    def _advice(
        self, kind: str, name: str, origin: str, text: str, unit: str, saved: float, less: dict[str, float]
    ) -> Advice | None:
        """None if it is not worth the trouble."""
        work, model = self._work, self._run.model
        if saved < _LEAST_COUNTS[unit]:
            return None
        words = f"{saved:.2f} ms on this host" if unit == "host_ms" else f"{saved:,.0f} {unit.replace('_calls', 's')}"
        if model is None:
            whole = {"triangles": work.triangles, "draw_calls": work.draws, "pixels": work.pixels}
            share = saved / whole.get(unit, self._python_ms)
            advice = Advice(kind, name, origin, f"{text} would save {words}.", {unit: saved}, share)
            return advice if share >= _LEAST_SHARE else None
        after = work.less(less)
        before = model.estimate(work).frame_ms
        milliseconds = before - model.estimate(after).frame_ms
        if milliseconds < _LEAST_MS:
            return None
        words = f"{'' if unit == 'host_ms' else words + ', '}an estimated {milliseconds:,.1f} ms"
        return Advice(
            kind, name, origin, f"{text} would save {words}.", {unit: saved, "ms": milliseconds}, milliseconds
        )
