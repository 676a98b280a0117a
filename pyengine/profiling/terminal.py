"""Prints a report."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pyengine.device.ledger import format_bytes
from pyengine.profiling.report import Report

_ASSETS_SHOWN = 12
_BAR = 20


def _table(first: str, *others: str, numbers: int) -> Table:
    """The `numbers` columns after the first are aligned right."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(first, min_width=24)
    for index, heading in enumerate(others):
        table.add_column(heading, justify="right" if index < numbers else "left")
    return table


def _bar(share: float) -> Text:
    filled = min(round(share * _BAR), _BAR)
    return Text.assemble(("#" * filled, "red" if share > 1 else "green"), ("." * (_BAR - filled), "dim"))


def print_report(report: Report, console: Console) -> None:
    host, counts, memory = report["host"], report["counts"], report["memory"]
    verdict = ("fits", "bold green") if report["fits"] else ("is OVER BUDGET", "bold red")
    width, height = report["size"]
    setting = f"({report['frames']} frames, {width}x{height}, {report['renderer']} renderer)"
    console.print(Text.assemble("The game ", verdict, f" on {report['platform']} {setting}"))
    console.print(
        f"Measured on this host: {host['fps']:,.0f} FPS, frame {host['frame_ms']['p50']:.2f} ms "
        f"(p99 {host['frame_ms']['p99']:.2f}), process peak {format_bytes(host['peak_rss_bytes'])}\n"
        f"Counted, at most: {counts['triangles']['peak']:,} triangles, {counts['draw_calls']['peak']} draws, "
        f"{counts['visible']['peak']:,} visible, {counts['particles']['peak']:,} particles\n",
        highlight=False,
    )

    stages = _table("Stage (measured)", "mean ms", "p99 ms", "", numbers=2)
    for name, times in host["stage_ms"].items():
        share = times["mean"] / host["frame_ms"]["mean"]
        stages.add_row(name, f"{times['mean']:.3f}", f"{times['p99']:.3f}", _bar(share))
    pools = _table("Pool (counted)", "peak", "limit", "", numbers=2)
    for name, pool in memory["pools"].items():
        share = pool["peak"] / max(pool["limit"], 1)
        pools.add_row(Text(name), format_bytes(pool["peak"]), format_bytes(pool["limit"]), _bar(share))
    assets = _table("Asset (counted)", "size", "pool", "", numbers=1)
    for asset in memory["assets"][:_ASSETS_SHOWN]:
        assets.add_row(Text(asset["name"]), format_bytes(asset["bytes"]), Text(asset["pool"]), asset["detail"])
    if rest := memory["assets"][_ASSETS_SHOWN:]:
        assets.add_row(f"{len(rest)} more", format_bytes(sum(asset["bytes"] for asset in rest)), style="dim")
    console.print(stages, "", pools, "", assets)
    for advice in report["advice"]:
        console.print(Text(advice["text"], "yellow"))
