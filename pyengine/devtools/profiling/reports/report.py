"""Says how a run went, as the data of the JSON report. docs/fitting.md lists the fields."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, quantiles
from typing import Any

from pyengine.base.timing import STAGES
from pyengine.device.ledger import Asset
from pyengine.devtools.profiling.advice.memory_advice import memory_advice
from pyengine.devtools.profiling.advice.time_advice import time_advice
from pyengine.devtools.profiling.memory.verdict import PYTHON_HEAP
from pyengine.devtools.profiling.run import COUNTERS, Run, timed

FORMAT = 1

_HEAP_LINES = 20

Report = dict[str, Any]


def build_report(run: Run, wanted_fps: float | None = None) -> Report:
    memory, estimate = _memory(run), _estimate(run)
    fits = not memory["over"]
    on_memory, on_time = memory_advice(run), time_advice(run, wanted_fps)
    counts = {name: [sample.counts[name] for sample in run.samples] for name in COUNTERS}
    return {
        "format": FORMAT,
        "platform": run.profile.name,
        "renderer": run.renderer,
        "size": list(run.size),
        "frames": len(run.samples),
        "seconds": run.seconds,
        "scenes": [visit._asdict() for visit in run.history.scenes],
        "fits": fits,
        "host": _host(run),
        "estimate": estimate,
        "counts": {name: {"mean": fmean(values), "peak": max(values)} for name, values in counts.items()},
        "worst_frame": _worst_frame(run),
        "memory": memory,
        "objects": _objects(run),
        "callbacks": [asdict(each) for each in timed([sample.callbacks for sample in run.samples])],
        "zones": [asdict(each) for each in timed([sample.zones for sample in run.samples])],
        "advice": [
            {key: getattr(each, key) for key in ("subject", "text", "kind", "origin", "saves")}
            for each in (on_time + on_memory if fits else on_memory + on_time)
        ],
        "saturated": sorted(run.saturated),
        "notes": [*run.verdict.notes, *run.notes],
    }


def describe_play(report: Report) -> str:
    """How much of the game was seen."""
    names = list(dict.fromkeys(scene["name"] for scene in report["scenes"]))
    return f"{report['seconds']:,.1f} s, in {len(names)} scene{'s' * (len(names) > 1)}: {', '.join(names)}"


def _host(run: Run) -> Report:
    stages = [[1000 * seconds for seconds in sample.seconds] for sample in run.samples]
    totals = [*map(sum, stages)]
    return {
        "fps": 1000 / max(fmean(totals), 1e-6),
        "frame_ms": _spread(totals),
        "stage_ms": {name: _spread(times) for name, times in zip(STAGES, zip(*stages, strict=True), strict=False)},
        "python_ms": 1000 * fmean(sample.python_seconds for sample in run.samples),
        "peak_rss_bytes": run.peak_rss_bytes,
    }


def _spread(milliseconds: Sequence[float]) -> dict[str, float]:
    percentiles = quantiles(milliseconds, n=100, method="inclusive") if milliseconds[1:] else [milliseconds[0]] * 99
    return {"mean": fmean(milliseconds), "p50": percentiles[49], "p99": percentiles[98]}


def _estimate(run: Run) -> Report | None:
    if run.model is None:
        return None
    ported = run.model.estimate(run.typical, python=False)
    return asdict(run.model.estimate(run.typical)) | {
        "without_python": asdict(ported),
        "refresh_rate": run.model.costs.refresh_rate,
    }


def _worst_frame(run: Run) -> Report:
    index = run.worst()
    sample = run.samples[index]
    estimate = None if run.model is None else run.model.estimate(run.work[index], usual=run.typical)
    host = dict(zip(STAGES, sample.seconds, strict=False))
    return {
        "tick": index + 1,
        "host_ms": 1000 * sum(sample.seconds),
        "estimated_ms": None if estimate is None else estimate.frame_ms,
        "bottleneck": max(host, key=host.__getitem__) if estimate is None else estimate.bottleneck,
        "counts": sample.counts,
    }


def _objects(run: Run) -> list[Report]:
    frames = len(run.samples)
    return [
        {"name": name, "origin": origin}
        | {key: getattr(drawn, key) / frames for key in ("triangles", "draw_calls", "pixels")}
        for (name, origin), drawn in sorted(run.drawn.items(), key=lambda item: -item[1].triangles)
    ]


def _memory(run: Run) -> Report:
    verdict, data_pool = run.verdict, run.profile.memory.placement.data[0]
    pools = {name: {"limit": pool.limit, "peak": verdict.peaks[name]} for name, pool in run.ledger.pools.items()}
    charges, heap = [*verdict.charges], None
    if verdict.heap is not None:
        lines = [{"origin": line, "bytes": size} for line, size in run.heap_lines()[:_HEAP_LINES]]
        heap, origin = {"bytes": verdict.heap.heap, "lines": lines}, str(lines[0]["origin"]) if lines else ""
        charges.append(Asset(PYTHON_HEAP, data_pool, verdict.heap.heap, "python", "measured", None, origin, None))
    assets = [_asset(asset) for asset in run.assets]
    assets += [_asset(each) | {"fits": pools[each.pool]["peak"] <= pools[each.pool]["limit"]} for each in charges]
    return {
        "pools": pools,
        "assets": sorted(assets, key=lambda asset: -asset["bytes"]),
        "over": [{"subject": subject, "text": text} for subject, text in verdict.faults.items()],
        "python_heap": heap,
        "growth": None if verdict.growth is None else verdict.growth._asdict(),
    }


def _asset(asset: Asset) -> Report:
    system = asset.kind in ("target", "display", "commands") or asset.name == "runtime reserve"
    return {
        "name": asset.name,
        "pool": asset.pool,
        "bytes": asset.bytes,
        "kind": "system" if system else asset.kind,
        "detail": asset.detail,
        "origin": "" if system else asset.origin,
        "address": asset.address,
        "fits": asset.address is not None,
        "spilled": asset.spilled,
        "resampled": "resampled" in asset.detail,
    }
