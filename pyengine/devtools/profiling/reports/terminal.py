"""Prints a report on one screen."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from pyengine.device.ledger import format_bytes
from pyengine.devtools.profiling.reports.baseline import describe_change
from pyengine.devtools.profiling.reports.report import Report, describe_play
from pyengine.render.stage_colors import DEVICE_STAGE_COLORS, STAGE_COLORS

_COLUMNS, _ROWS = 80, 40
_HEADING = "bold"


def print_report(report: Report) -> None:
    """The lists are as long as the screen has room for."""
    console = Console()
    for length, gap in ((8, 1), (6, 1), (5, 1), (4, 1), (3, 1), (3, 0), (2, 0), (1, 0)):
        sections = [
            _summary(report), _changes(report), _columns(report), _faults(report, length),
            _assets(report, length), _objects(report, length), _callbacks(report, length), _advice(report, length),
        ]  # fmt: skip
        lines = [line for section in sections if section for line in (*section, *[Text()] * gap)]
        if len(lines) - gap <= _ROWS:
            break
    for line in lines[: len(lines) - gap]:
        line.rstrip()
        line.plain = line.plain.encode(console.encoding, "replace").decode(console.encoding)
        console.print(line, soft_wrap=True)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _cell(text: str, width: int) -> str:
    """Cut or padded to `width`. What is cut keeps its end, where a line number or a suffix is."""
    text = _printable(text)
    if cell_len(text) > width:
        tail = text[-(width // 3) :]
        text = f"{set_cell_size(text, width - cell_len(tail) - 1)}~{tail}"
    return set_cell_size(text, width)


def _wrapped(text: str, style: str = "", most: int = 3) -> list[Text]:
    text = _printable(text)
    for letters in range(_COLUMNS, _COLUMNS // 2 - 1, -1):  # a wide letter takes two columns
        lines = textwrap.wrap(text, letters, subsequent_indent="  ", max_lines=most, placeholder=" ...")
        if all(cell_len(line) <= _COLUMNS for line in lines):
            break
    return [Text(line, style) for line in lines]


def _bar(share: float, width: int, style: str) -> Text:
    filled = min(round(share * width), width)
    return Text.assemble(("#" * filled, style), ("." * (width - filled), "dim"))


def _summary(report: Report) -> list[Text]:
    host, estimate, worst = report["host"], report["estimate"], report["worst_frame"]
    verdict = ("fits", "bold green") if report["fits"] else ("is OVER BUDGET", "bold red")
    setting = f"({report['frames']:,} frames, {report['size'][0]}x{report['size'][1]}, {report['renderer']})"
    lines = [Text.assemble("The game ", verdict, f" on {_printable(report['platform'])} ", (setting, "dim"))]
    lines += _wrapped(f"Played:    {describe_play(report)}", most=1)
    if estimate is not None:
        fps = estimate["fps"]
        pace = (f"{fps:,.1f} FPS", f"bold {'green' if fps >= 59 else 'yellow' if fps >= 30 else 'red'}")
        rest = f" ({estimate['low']:,.0f} to {estimate['high']:,.0f}), bottleneck {estimate['bottleneck']}"
        ported = f"; {estimate['without_python']['fps']:,.0f} without Python"
        lines.append(Text.assemble("Estimated: ", pace, rest, ported))
    lines += _wrapped(
        f"Measured:  {host['fps']:,.0f} FPS on this host, p50 {host['frame_ms']['p50']:.2f} ms, "
        f"p99 {host['frame_ms']['p99']:.2f} ms, RSS {format_bytes(host['peak_rss_bytes'])}"
    )
    peak = {name: count["peak"] for name, count in report["counts"].items()}
    lines += _wrapped(
        f"Counted:   up to {peak['triangles']:,} triangles, {peak['draw_calls']:,} draws, "
        f"{peak['particles']:,} particles, {peak['culled']:,} culled"
    )
    if peak["packets"]:
        packets = f"{peak['packets']:,} packets ({format_bytes(peak['packet_bytes'])})"
        lines.append(Text(f"{'':11}{peak['vertices']:,} vertices, {packets}"))
    time = f"{worst['host_ms']:.2f} ms measured" if estimate is None else f"{worst['estimated_ms']:,.1f} ms estimated"
    return lines + _wrapped(
        f"Worst:     tick {worst['tick']}, {time} ({worst['bottleneck']}), "
        f"{worst['counts']['triangles']:,} tris, {worst['counts']['draw_calls']:,} draws"
    )


def _changes(report: Report) -> list[Text]:
    if (old := report.get("baseline")) is None:
        return []
    title = f"Since the baseline, which {'fitted' if old['fits'] else 'was over budget on'} {old['platform']}"
    figures = [each for each in old["figures"] if each["old"] != each["new"]]
    cells = [f"{_cell(each['name'], 13)} {describe_change(each)}" for each in figures + old["assets"][:2]]
    short = [cell.replace(" MiB ->", " ->") if cell.count("MiB") == 2 else cell for cell in cells]
    short = [cell if cell_len(cell) < 40 else cell.rpartition(" (")[0] or cell for cell in short]
    rows = [_cell(left, 39) + " " + _cell(right, 40) for left, right in zip_longest(*[iter(short)] * 2, fillvalue="")]
    return [Text(_cell(title, _COLUMNS), _HEADING), *map(Text, rows)]


def _columns(report: Report) -> list[Text]:
    """Time by stage and the pools, side by side."""
    host = {name: times["mean"] for name, times in report["host"]["stage_ms"].items()}
    columns = [_stages("Host ms (measured)", host, 3, STAGE_COLORS), _pools(report)]
    if report["estimate"] is not None:
        columns.insert(0, _stages("Device ms (estimated)", report["estimate"]["stage_ms"], 1, DEVICE_STAGE_COLORS))
        columns[0].append(Text("CPU {cpu_ms:,.1f}, GPU {gpu_ms:,.1f}".format_map(report["estimate"]), "dim"))
        if (ticks := report["estimate"]["ticks"]) >= 1.05:
            columns[0].append(Text(f"with {ticks:.1f} ticks a frame", "dim"))
    rows = list(zip_longest(*columns, fillvalue=Text()))
    return [Text().join(cell + " " * (26 - cell.cell_len) for cell in row[:-1]) + row[-1] for row in rows]


def _stages(title: str, times: dict[str, float], digits: int, colors: dict[str, str]) -> list[Text]:
    total = sum(times.values()) or 1
    return [Text(title, _HEADING)] + [
        Text(f"{name:<9}{ms:7.{digits}f} ") + _bar(ms / total, 7, colors.get(name, "")) for name, ms in times.items()
    ]


def _pools(report: Report) -> list[Text]:
    lines = [Text("Pool peaks (counted)", _HEADING)]
    for name, pool in report["memory"]["pools"].items():
        share = pool["peak"] / max(pool["limit"], 1)
        sizes = f"{format_bytes(pool['peak'])} of {format_bytes(pool['limit'])}"
        lines.append(Text(f"{_cell(name, 28 - len(sizes))}{sizes}"))
        lines.append(_bar(share, 22, "red" if share > 1 else "green") + f"{share:6.0%}")
    if heap := report["memory"]["python_heap"]:
        lines.append(Text(f"Python (measured) {format_bytes(heap['bytes']):>10}"))
    return lines


def _faults(report: Report, length: int) -> list[Text]:
    assets, lines = report["memory"]["assets"], []
    if over := [each["subject"] for each in report["memory"]["over"]]:
        lines += _listed("Over", over, "bold red", max(length, 4))
    for key in ("spilled", "resampled"):
        if names := [asset["name"] for asset in assets if asset[key]]:
            pools = " and ".join(dict.fromkeys(asset["pool"] for asset in assets if asset[key]))
            lines += _listed(
                f"Spilled to {pools}" if key == "spilled" else "Resampled", names, "yellow", length // 3 + 1
            )
    if report["saturated"]:
        lines += _listed("Distorted, as they saturate the geometry unit", report["saturated"], "yellow", 2)
    return lines + [line for note in report["notes"] for line in _wrapped(note, "yellow")]


def _listed(title: str, names: list[str], style: str, most: int) -> list[Text]:
    return _wrapped(f"{title} ({len(names)}): {', '.join(dict.fromkeys(names))}", style, most)


def _table(heading: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[Text]:
    """Each row is a name, a script's line, and the rest, laid out."""
    lines = [Text.assemble(_cell(name, 23), " ", (_cell(origin, 16), "cyan"), " ", rest) for name, origin, rest in rows]
    return [Text(f"{heading[0]:<24}{'Line':<17}{heading[1]}", _HEADING), *lines] if lines else []


def _assets(report: Report, length: int) -> list[Text]:
    """Those of the game; the buffers and the reserve, which it cannot change, are in the JSON and on the page."""
    counts, sizes = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for asset in report["memory"]["assets"]:
        if asset["kind"] != "system" and asset["bytes"]:
            key = asset["name"], asset["origin"], asset["pool"], asset["detail"].partition(", ")[0]
            counts[key] += 1
            sizes[key] += asset["bytes"]
    rows = []
    for alike, size in sizes.most_common(length):
        name, origin, pool, detail = alike
        name += f" x{counts[alike]}" if counts[alike] > 1 else ""
        rows.append((name, origin, f"{format_bytes(size):>10} {_cell(pool, 6)} {_cell(detail, 21)}"))
    return _table(("Assets (counted)", f"{'size':>10} pool"), rows)


def _objects(report: Report, length: int) -> list[Text]:
    """Those with advice come first, and then each by its largest share of the triangles, the draws or the pixels."""
    objects, keys = report["objects"], ("triangles", "draw_calls", "pixels")
    totals = {key: sum(each[key] for each in objects) or 1 for key in keys}
    advised = {(each["subject"], each["origin"]) for each in report["advice"] if "bytes" not in each["saves"]}

    def weight(each: Report) -> tuple[bool, float]:
        return (each["name"], each["origin"]) in advised, max(each[key] / totals[key] for key in keys)

    heaviest = sorted(objects, key=weight, reverse=True)[:length]
    title = "Objects (counted)" + (f", {length}/{len(objects)}" if len(objects) > length else "")
    rows = [(each["name"], each["origin"], "".join(f"{each[key]:>10,.0f}" for key in keys)) for each in heaviest]
    return _table((_cell(title, 23), f"{'triangles':>10}{'draws':>10}{'pixels':>10}  a frame"), rows)


def _callbacks(report: Report, length: int) -> list[Text]:
    spans = report["callbacks"] + [zone | {"name": f"zone {zone['name']}"} for zone in report["zones"]]
    python = report["host"]["python_ms"] or 1
    rows = [
        (each["name"], each["origin"], f"{each['ms']:>10.3f}{each['calls']:>10.3g}{min(each['ms'] / python, 1):>10.0%}")
        for each in sorted(spans, key=lambda each: -each["ms"])[:length]
    ]
    return _table(("Callbacks (measured)", f"{'host ms':>10}{'calls':>10} of Python  a frame"), rows)


def _advice(report: Report, length: int) -> list[Text]:
    advice = report["advice"]
    shown = advice[: length + 1]
    more = f" ({len(advice) - len(shown)} more with --html or --json)" if len(advice) > len(shown) else ""
    lines = [Text.assemble(("Advice, biggest saving first", _HEADING), (more, "dim"))]
    for each in shown:
        place = f" [{each['origin']}]" if each["origin"] not in each["text"] else ""
        lines += _wrapped(f"- {each['text']}{place}")
    return lines if shown else []
