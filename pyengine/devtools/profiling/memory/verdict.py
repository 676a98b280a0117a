"""Whether a game fits its platform's memory. `pyengine profile`, `pyengine build` and `assert_fits` all ask here."""

from collections import Counter
from typing import NamedTuple

from pyengine.device.ledger import Asset, format_bytes
from pyengine.devtools.profiling.memory.growth import Growth, find_growth
from pyengine.devtools.profiling.memory.libraries import PHYSICS, charge_libraries
from pyengine.devtools.profiling.memory.watch import History, Moment
from pyengine.runtime.runtime import Runtime

PYTHON_HEAP = "Python heap"

_LONGEST_SITTING = 4 * 3600  # seconds: about a handheld's battery


class Verdict(NamedTuple):
    faults: dict[str, str]  # by subject; none if it fits
    notes: list[str]
    peaks: dict[str, int]  # by pool
    heap: Moment | None  # None where there is no interpreter
    charges: list[Asset]  # beyond the ledger's: the libraries, and what is loaded but not in use
    growth: Growth | None


def judge(runtime: Runtime, history: History) -> Verdict:
    profile, ledger = runtime.profile, runtime.ledger
    has_python, data_pool = profile.console is None, profile.memory.placement.data[0]
    physics = {} if runtime.physics_engine is None else {PHYSICS[runtime.physics_engine]: ""}
    libraries = charge_libraries(physics | history.libraries if has_python else {}, profile)
    taken = Counter[str]()
    for asset in libraries.assets:
        taken[asset.pool] += asset.bytes
    faults, peaks, notes = dict[str, str](), dict[str, int](), [*history.notes]
    for name, origin in libraries.lacking.items():
        faults[name] = (
            f"{name}{origin and f' ({origin})'} is a compiled library with no known build for {profile.name}. Do "
            "without it or, if you have one, give its size under memory.libraries in a profile of your own."
        )
    for name, pool in ledger.pools.items():
        moment = history.peaks[name]
        peaks[name] = max(moment.total, pool.peak) + taken[name]
        if peaks[name] > pool.limit and (pool.peak <= pool.limit or peaks[name] - pool.peak > pool.limit):
            subject = PYTHON_HEAP if moment.heap else "loaded assets" if moment.idle else "libraries"
            faults.setdefault(subject, _overflow(name, pool.limit, peaks[name], moment, taken[name]))
    if text := _full_command_buffer(runtime, history):
        faults["command buffer" if has_python else "packets"] = text
    room = {name: pool.limit - taken[name] for name, pool in ledger.pools.items()}
    if (growth := find_growth(history, _with_spills(runtime, history, room), runtime.dt)) is not None:
        if growth.seconds < _LONGEST_SITTING:
            faults["growth"] = describe_growth(growth)
        elif growth.seconds < 6 * _LONGEST_SITTING:
            notes.append(describe_growth(growth))
    idle = [asset for moment in history.peaks.values() for asset in moment.idle]
    heap = history.peaks[data_pool] if has_python else None
    return Verdict(ledger.overflows | faults, [*faults.values(), *notes], peaks, heap, libraries.assets + idle, growth)


def describe_growth(growth: Growth) -> str:
    seconds, line = growth.seconds, growth.origin and f", mostly at {growth.origin}"
    time = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min" if seconds < 7200 else None
    return (
        f"Memory grows steadily by {format_bytes(round(growth.bytes_a_second))} a second{line}: "
        f"{growth.pool} runs out after about {time or f'{seconds / 3600:.1f} hours'} of play."
    )


def _with_spills(runtime: Runtime, history: History, room: dict[str, int]) -> dict[str, int]:
    """Textures that fill their first pool go on into the next."""
    first, *later = runtime.profile.memory.placement.texture
    spare = sum(max(room[pool] - max(history.used[pool][-1:], default=0), 0) for pool in later)
    return room | {first: room[first] + spare}


def _overflow(pool: str, limit: int, peak: int, moment: Moment, libraries: int) -> str:
    parts = {
        "the script's objects": moment.heap,
        "assets that are loaded but not in use": sum(asset.bytes for asset in moment.idle),
        "libraries": libraries,
    }
    shares = ", ".join(f"{format_bytes(size)} for {what}" for what, size in parts.items() if size)
    when = f"at tick {moment.tick:,}" if moment.tick else "before the first tick"
    return f"{pool} needs {format_bytes(peak)} {when}, and has {format_bytes(limit)}. That includes {shares}."


def _full_command_buffer(runtime: Runtime, history: History) -> str | None:
    """A console draws one frame's packets while it builds the next's, so each has half of the buffer."""
    is_console, most = runtime.profile.console is not None, history.command_bytes
    if most <= (room := runtime.profile.memory.command_buffer // (2 if is_console else 1)):
        return None
    sizes, way_out = f"{format_bytes(most)}, and have {format_bytes(room)}", "raise the profile's memory.command_buffer"
    if is_console:
        return f"A frame's packets take up to {sizes}: draw fewer triangles, or {way_out}."
    return (
        f"A frame's {history.draws:,} draws overflow the command buffer. They take {sizes}: draw fewer, or {way_out}."
    )
