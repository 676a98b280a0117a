"""Compares a report with an older one."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

from pyengine.base import checks
from pyengine.base.storage import as_damage, read_bytes
from pyengine.device.ledger import format_bytes
from pyengine.devtools.profiling.reports.report import FORMAT, Report
from pyengine.errors import AssetError

Figures = dict[tuple[str, str], float]  # by name and unit

_LARGEST = 1e18


def load_baseline(path: Path) -> Report:
    try:
        old = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise AssetError(path, f"is not a profile report, or is damaged: {error}") from None
    if not isinstance(old, dict) or type(old.get("format")) is not int or "fits" not in old:
        raise AssetError(path, "is not a profile report; make one with `pyengine profile --json`")
    if old["format"] > FORMAT:
        raise AssetError(path, f"has format {old['format']}; this pyengine reads up to {FORMAT}, so upgrade it")
    with as_damage(path):
        checks.instance("platform", old["platform"], str)
        checks.instance("fits", old["fits"], bool)
        _figures(old), _assets(old)
    return old


def compare(old: Report, new: Report) -> Report:
    """The figures that both have, and the assets whose size changed, most first."""
    was, now, held, holds = _figures(old), _figures(new), _assets(old), _assets(new)
    assets = [(name, held[name], holds[name]) for name in held | holds if held[name] != holds[name]]
    return {
        "platform": old["platform"],
        "fits": old["fits"],
        "figures": [_change(*key, was[key], value) for key, value in now.items() if key in was],
        "assets": [
            _change(name, "bytes", before, after)
            for name, before, after in sorted(assets, key=lambda each: -abs(each[2] - each[1]))
        ],
    }


def describe_change(change: Report) -> str:
    """As "2.0 MiB -> 1.0 MiB (-50%)"."""
    old, new = change["old"], change["new"]
    was, now = (
        format_bytes(int(value)) if change["unit"] == "bytes" else f"{value:,.{int(change['unit'] == 'fps')}f}"
        for value in (old, new)
    )
    percent = f" ({new / old - 1:+.0%})" if old and not math.isclose(old, new, rel_tol=0.005) else ""
    return f"{was} -> {now}{percent}"


def _change(name: str, unit: str, old: float, new: float) -> Report:
    return {"name": name, "unit": unit, "old": old, "new": new}


def _number(name: str, value: Any) -> float:
    checks.number(name, value, 0, _LARGEST)
    return value  # type: ignore[no-any-return]  # an integer stays one


def _figures(report: Report) -> Figures:
    figures = {}
    if report["estimate"] is not None:
        figures["estimated FPS", "fps"] = report["estimate"]["fps"]
    figures["host FPS", "fps"] = report["host"]["fps"]
    for name, pool in report["memory"]["pools"].items():
        figures[name, "bytes"] = pool["peak"]
    for name, count in report.get("counts", {}).items():
        if name in ("triangles", "draw_calls", "particles"):
            figures[name.replace("_", " "), "count"] = count["peak"]
    return {key: _number(key[0], value) for key, value in figures.items()}


def _assets(report: Report) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for asset in report["memory"]["assets"]:
        sizes[checks.instance("a name", asset["name"], str)] += int(_number("bytes", asset["bytes"]))
    return sizes
