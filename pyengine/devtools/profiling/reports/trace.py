"""A run as Chrome trace events, for Perfetto."""

from typing import Any

from pyengine.base.timing import INPUT, STAGES
from pyengine.devtools.profiling.run import Run

Event = dict[str, Any]

_HOST, _DEVICE = 1, 2


def trace_events(run: Run) -> dict[str, Any]:
    """Frames lie end to end, without the profiler's own time between them.

    Each callback and zone has a track, where its calls in a frame are one slice from the first call on.
    """
    events = [_label("process_name", _HOST, 0, "This host (measured)"), _label("thread_name", _HOST, 1, "frames")]
    tracks: dict[tuple[str, str, str], int] = {}
    now = 0
    for tick, sample in enumerate(run.samples, 1):
        stages = dict(zip(STAGES, sample.seconds, strict=False))
        end = _add_frame(events, _HOST, tick, now, stages)
        first = min((span.start for span in (*sample.callbacks, *sample.zones)), default=0.0)
        for kind, spans in (("callback", sample.callbacks), ("zone", sample.zones)):
            for span in spans:
                track = tracks.setdefault((kind, span.name, span.origin), len(tracks) + 2)
                length = min(_nanoseconds(span.seconds), end - now)
                start = min(now + _nanoseconds(sample.seconds[INPUT] + span.start - first), end - length)
                events.append(_slice(span.name, kind, _HOST, track, start, length, line=span.origin, calls=span.calls))
        for name, values in (("counted", sample.counts), ("bytes in", sample.pools)):
            events.append({"name": name, "ph": "C", "pid": _HOST, "ts": now / 1000, "args": values})
        now = end
    events += [_label("thread_name", _HOST, track, f"{kind} {name}") for (kind, name, _), track in tracks.items()]
    if estimates := run.estimates():
        events.append(_label("process_name", _DEVICE, 0, f"{run.profile.name} (estimated)"))
        events.append(_label("thread_name", _DEVICE, 1, "frames"))
        now = 0
        for tick, estimate in enumerate(estimates, 1):
            now = _add_frame(events, _DEVICE, tick, now, {name: ms / 1000 for name, ms in estimate.stage_ms.items()})
    return {"traceEvents": events, "displayTimeUnit": "ms"}


def _nanoseconds(seconds: float) -> int:
    """Whole ones add up exactly, so that a stage never ends after its frame."""
    return round(seconds * 1e9)


def _add_frame(events: list[Event], process: int, tick: int, start: int, stages: dict[str, float]) -> int:
    """Returns when it ends."""
    lengths = {name: _nanoseconds(seconds) for name, seconds in stages.items()}
    whole = sum(lengths.values()) + 2 * len(lengths)
    events.append(_slice("tick", "frame", process, 1, start, whole, tick=tick))
    now = start
    for name, length in lengths.items():
        if length:
            events.append(_slice(name, "stage", process, 1, now, length))
            now += length + 2  # a viewer rounds the microseconds back
    return start + whole + 2


def _slice(name: str, kind: str, process: int, track: int, start: int, length: int, **details: object) -> Event:
    place = {"pid": process, "tid": 1000 * process + track, "ts": start / 1000, "dur": length / 1000}
    return {"name": name, "cat": kind, "ph": "X", **place, "args": details}


def _label(what: str, process: int, track: int, name: str) -> Event:
    return {"name": what, "ph": "M", "pid": process, "tid": 1000 * process + track, "args": {"name": name}}
