"""`pyengine profile`."""

import json
import math
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from pyengine.base.storage import check_replaceable
from pyengine.devtools.cli.examples import example_names, load_example
from pyengine.devtools.cli.options import FILE, game_options, output_option, progress, racer_options
from pyengine.game import Game, Setup
from pyengine.player.outputs import check_distinct
from pyengine.player.playing import replay_status
from pyengine.player.script import Script
from pyengine.player.settings import Settings


def profile_game(game: Game, setup: Setup, settings: Settings) -> dict[str, Any]:
    """Plays a game that was just opened, and prints its report. `setup` also runs in games of its own."""
    from pyengine.devtools.profiling.measuring import measure
    from pyengine.devtools.profiling.reports.report import build_report
    from pyengine.devtools.profiling.reports.terminal import print_report

    report = build_report(measure(game, setup, settings, progress=progress))
    print_report(report)
    return report


@click.command()
@click.argument("name", metavar="GAME.py|NAME")
@racer_options
@game_options
@click.option(
    "--min-fps",
    type=click.FloatRange(0),
    metavar="N",
    help="Exit with 1 if the game is slower: by the estimate, or on this host where there is none.",
)
@click.option("--baseline", type=FILE, metavar="OLD.json", help="Show what changed since that report.")
@output_option("--json", "json_path", help="Save the report.")
@output_option("--html", "html_path", help="Save a page with the timeline, memory map and textures.")
@output_option("--trace", "trace_path", help="Save trace events, for Perfetto.")
def profile(
    name: str,
    track: Path | None,
    car: Path | None,
    length: float | None,
    min_fps: float | None,
    baseline: Path | None,
    json_path: Path | None,
    html_path: Path | None,
    trace_path: Path | None,
    **options: Any,
) -> int:
    """Run a script or an example with no window: does it fit, how fast would it run, and what to cut?"""
    from pyengine.devtools.profiling.measuring import measure, photograph_worst_frame
    from pyengine.devtools.profiling.memory.watch import MemoryWatch
    from pyengine.devtools.profiling.reports.baseline import compare, load_baseline
    from pyengine.devtools.profiling.reports.html_page import render_page
    from pyengine.devtools.profiling.reports.outputs import PAGE, REPORT, TRACE, report_bytes
    from pyengine.devtools.profiling.reports.report import build_report
    from pyengine.devtools.profiling.reports.terminal import print_report
    from pyengine.devtools.profiling.reports.trace import trace_events

    if min_fps is not None and math.isnan(min_fps):
        raise click.BadParameter("nan is not a number", param_hint="--min-fps")
    if name in example_names() or not (Path(name).suffix or Path(name).exists()):
        script, setup = None, load_example(name, track=track, car=car, length=length)
    elif (track, car, length) != (None, None, None):
        raise click.UsageError("--track, --car and --length are for the racer")
    else:
        script = Script(Path(name))
        setup = script.setup
    check_distinct(json_path, html_path, trace_path)
    if json_path is not None:
        check_replaceable(json_path, load_baseline)  # which names the cause, if it is damaged or too new
    for output, path in ((REPORT, json_path), (PAGE, html_path), (TRACE, trace_path)):
        if path is not None:
            output.check(path)
    old, settings = None if baseline is None else load_baseline(baseline), Settings(**options)
    with nullcontext() if script is None else script.at_home(), MemoryWatch() as watch:
        settings = settings.with_script({} if script is None else script.options())
        with settings.open(name, "warn") as game:
            run = measure(game, setup, settings, watch, progress)
        if html_path is not None:
            photograph_worst_frame(run, setup, settings)
    report = build_report(run, min_fps)
    if old is not None:
        report["baseline"] = compare(old, report)
    print_report(report)
    if json_path is not None:
        REPORT.write(json_path, report_bytes(report))
    if html_path is not None:
        PAGE.write(html_path, render_page(Path(name).name, report, run).encode(errors="replace"))
    if trace_path is not None:
        TRACE.write(trace_path, json.dumps(trace_events(run)).encode() + b"\n")
    return replay_status(game) | _too_slow(report, min_fps) | (not report["fits"])


def _too_slow(report: dict[str, Any], min_fps: float | None) -> bool:
    fps = (report["estimate"] or report["host"])["fps"]
    if min_fps is None or fps >= min_fps:
        return False
    basis = f"estimated for {report['platform']}" if report["estimate"] else "measured on this host"
    click.echo(f"Too slow: {fps:.1f} FPS {basis}, under --min-fps {min_fps:g}")
    return True
