"""The drawings of the HTML report, as inline SVG and HTML."""

from collections.abc import Iterable
from html import escape

import numpy as np

from pyengine.device.ledger import format_bytes
from pyengine.devtools.profiling.reports.report import Report
from pyengine.render.stage_colors import KIND_COLORS

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 1000, 190, 56, 16, 22
_MOST_COLUMNS = 600


def legend(entries: Iterable[tuple[str, str]]) -> str:
    """Of words and colours."""
    keys = "".join(f'<span><i style="background:{color}"></i>{escape(words)}</span>' for words, color in entries)
    return f'<p class="legend">{keys}</p>'


def timeline(frames: list[dict[str, float]], colors: dict[str, str], worst: int) -> str:
    """Milliseconds by stage, stacked. Where a column stands for several frames, it shows the slowest."""
    names, times = list(frames[0]), np.array([list(frame.values()) for frame in frames])
    totals = times.sum(axis=1)
    groups = np.array_split(np.arange(len(frames)), min(len(frames), _MOST_COLUMNS))
    shown = [int(group[totals[group].argmax()]) for group in groups]
    tallest = 1.1 * max(float(totals[1:].max(initial=0) or totals[0]), 1e-3)  # the first may be far slower
    if tallest > 6:
        tallest = max(tallest, 36)
    floor, step = _HEIGHT - _BOTTOM, (_WIDTH - _LEFT) / len(shown)

    def y(milliseconds: float) -> float:
        return floor - (floor - _TOP) * min(milliseconds / tallest, 1)

    parts = []
    for name, tops in reversed(list(zip(names, times[shown].cumsum(axis=1).T, strict=True))):
        steps = "".join(f"V{y(top):.1f}H{_LEFT + (column + 1) * step:.1f}" for column, top in enumerate(tops))
        parts.append(f'<path d="M{_LEFT} {floor}{steps}V{floor}Z" fill="{colors.get(name, "grey")}"/>')
    for milliseconds in (0, tallest / 2, tallest):
        parts.append(_text(_LEFT - 6, y(milliseconds) + 4, f"{milliseconds:.3g} ms", "end"))
    for rate in (60, 30):
        if 1000 / rate < tallest:
            parts.append(f'<path class="rule" d="M{_LEFT} {y(1000 / rate):.1f}H{_WIDTH}"/>')
            if y(1000 / 60) - y(1000 / 30) > 11 or rate == 30:
                parts.append(_text(_WIDTH - 4, y(1000 / rate) - 3, f"{rate} FPS", "end", "rate"))
    x = _LEFT + (worst + 0.5) / len(frames) * (_WIDTH - _LEFT)
    parts.append(f'<path class="worst" d="M{x:.1f} {_TOP - 4}l-5 -9h10z"><title>The worst frame</title></path>')
    parts += [_text(_LEFT, _HEIGHT - 6, "tick 1", "start"), _text(_WIDTH, _HEIGHT - 6, f"{len(frames):,}", "end")]
    for column, index in enumerate(shown):
        stages = "".join(f"\n{name} {ms:.3g}" for name, ms in frames[index].items())
        parts.append(
            f'<rect class="hover" x="{_LEFT + column * step:.1f}" y="{_TOP}" width="{step:.2f}" '
            f'height="{floor - _TOP}"><title>Tick {index + 1}: {totals[index]:.3g} ms{stages}</title></rect>'
        )
    means = zip(names, times.mean(axis=0), strict=True)
    keys = legend((f"{name} {ms:.3g} ms", colors.get(name, "grey")) for name, ms in means)
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">{"".join(parts)}</svg>{keys}'


def _text(x: float, y: float, words: str, anchor: str, kind: str = "axis") -> str:
    return f'<text class="{kind}" x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def pool_map(assets: list[Report], limit: int, bank_size: int) -> str:
    """Each block at its address. What has none, such as Python's heap, ends at the limit; what did not fit, beyond."""
    places, top, end = [], limit, limit
    for asset in assets:
        if asset["address"] is not None:
            places.append(asset["address"])
        elif asset["fits"]:
            places.append(top := top - asset["bytes"])
        else:
            places.append(end)
            end += asset["bytes"]
    percent = 100 / max(end, 1)
    parts = [f'<div class="room" style="width:{limit * percent:.3f}%"></div>']
    for asset, place in zip(assets, places, strict=True):
        about = ", ".join(filter(None, (format_bytes(asset["bytes"]), asset["detail"], asset["origin"])))
        parts.append(
            f'<div class="block{"" if asset["fits"] else " over"}" title="{escape(asset["name"])}: {escape(about)}" '
            f'style="left:{place * percent:.3f}%;width:{asset["bytes"] * percent:.3f}%;'
            f'background-color:{KIND_COLORS.get(asset["kind"], "grey")}">'
            f"{escape(asset['name']) if asset['bytes'] * percent > 3 else ''}</div>"
        )
    edges = range(bank_size, limit + (end > limit), max(bank_size, 1))
    parts += [f'<div class="edge" style="left:{edge * percent:.3f}%"></div>' for edge in edges]
    return f'<div class="map">{"".join(parts)}</div>'
