"""Ways for a game to draw a frame sooner."""

from collections.abc import Iterator
from dataclasses import replace

from pyengine.assets.color import rgba
from pyengine.assets.material import Material
from pyengine.devtools.profiling.advice import Advice
from pyengine.devtools.profiling.run import Drawn, Run, Timed, timed

_LEAST_MS = 0.3  # on the device
_LEAST_SHARE = 0.1  # of a count, where there is no estimate
_LEAST_COUNTS = {"triangles": 1000, "draw_calls": 7, "pixels": 20_000, "host_ms": 0.005}


def time_advice(run: Run) -> list[Advice]:
    pricer = _Pricer(run)
    advice: list[Advice | None] = []
    for (name, origin), drawn in run.drawn.items():
        advice += pricer.for_drawn(name, origin, drawn)
    advice += map(pricer.for_callback, timed([sample.callbacks for sample in run.samples]))
    return sorted(filter(None, advice), key=lambda each: -each.weight)


def _can_share_a_draw(material: Material) -> bool:
    """What is blended is sorted by depth, and a billboard turns about its own origin."""
    opaque = material.blend == "opaque" or (material.blend is None and rgba(material.color)[3] == 255)
    return opaque and material.billboard is None


class _Pricer:
    """Takes a cut out of the typical frame's work, and asks the cost model what is left."""

    def __init__(self, run: Run) -> None:
        self._run, self._work, self._frames = run, run.typical, len(run.samples)
        self._python_ms = 1000 * sum(sample.python_seconds for sample in run.samples) / self._frames

    def for_drawn(self, name: str, origin: str, drawn: Drawn) -> Iterator[Advice | None]:
        work, frames = self._work, self._frames
        triangles, draws, pixels = drawn.triangles / frames, drawn.draw_calls / frames, drawn.pixels / frames
        if drawn.particles:
            screens = pixels / (self._run.size[0] * self._run.size[1] * self._run.eyes)
            text = f"{name}: {screens:.1f} screens of pixels a frame; particles half as wide"
            less = {"pixels": pixels * 3 / 4, "blended_pixels": pixels * 3 / 4}
            less["spilled_pixels"] = less["pixels"] * work.spilled_pixels / max(work.pixels, 1)
            yield self._advice("overdraw", name, origin, text, "pixels", less["pixels"], less)
            return
        share = triangles / max(work.triangles, 1)
        text = f"{name}: {share:.0%} of the triangles; a mesh or a pe.Lod level with a quarter as many"
        less = {field: getattr(work, field) * share * 3 / 4 for field in ("triangles", "vertices", "packets")}
        yield self._advice("triangles", name, origin, text, "triangles", less["triangles"], less)
        if not drawn.materials or not all(map(_can_share_a_draw, drawn.materials)):
            return
        if drawn.still:
            kind, way = "merge", "that stand still; pe.Mesh.merge, with colours as mesh.tinted(),"
            looks = len({replace(material, color="white") for material in drawn.materials})
        else:
            kind, way, looks = "share", "that move; one crowd, from game.spawn_many,", 1
        saved = draws - looks * self._run.eyes * drawn.frames / frames
        text = f"{name}: {draws:,.0f} draws {way}"
        yield self._advice(kind, name, origin, text, "draw_calls", saved, {"draws": saved})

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
