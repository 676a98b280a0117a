"""A port's second launcher: `pyengine calibrate` and `pyengine profile`'s measuring, with none of their libraries."""

from functools import partial
from pathlib import Path
from typing import NoReturn

from pyengine.devtools.profiling.calibrating.calibration import calibrate
from pyengine.devtools.profiling.measuring import measure
from pyengine.devtools.profiling.memory.watch import MemoryWatch
from pyengine.devtools.profiling.reports.outputs import REPORT, report_bytes
from pyengine.devtools.profiling.reports.report import build_report
from pyengine.player.launcher import installed, parse_options
from pyengine.player.status import Status, run_and_exit


def measure_device(package: Path, *, title: str, platform: str) -> NoReturn:
    """Writes report.json and device.toml in the current folder."""
    run_and_exit(partial(_measure, package, title, platform, Path.cwd()))


def _measure(package: Path, title: str, platform: str, folder: Path) -> Status:
    options = parse_options(title, platform, without=("watch", "throttle", "fullscreen", "screenshot", "record"))
    options["headless"] = True
    with installed(package, title, platform, options) as (script, settings), script.at_home(), MemoryWatch() as watch:
        settings = settings.with_script(script.options())
        with settings.open(title, "warn") as game:
            report = build_report(measure(game, script.setup, settings, watch))
    REPORT.write(folder / "report.json", report_bytes(report))
    print(f"Wrote report.json: {report['host']['fps']:.1f} FPS here, with {report['renderer']}.", flush=True)
    print(calibrate(folder / "device.toml", report["renderer"], tuple(report["size"])), "Wrote device.toml.")
    return Status.FINE
