"""Installs the engine as users do, away from the checkout, and profiles the racer: install_test.py [PYTHON...]

Each Python gets two fresh environments: one from the wheel, and one from this repository's last commit by its URL.
The first Python's also build a game.
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

from pyengine.devtools.building.engine.compiling import build_engine
from pyengine.devtools.building.targets import Target, host_target
from pyengine.devtools.building.tools import run
from pyengine.errors import EngineError

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("python3.11", "python3.12", "python3.13")


def top_level_names(wheel: Path) -> set[str]:
    with zipfile.ZipFile(wheel) as archive:
        return {name.partition("/")[0] for name in archive.namelist() if ".dist-info/" not in name}


def try_installed(python: str, source: str, ship_to: Target | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programs = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
        run("Making an environment", python, "-m", "venv", folder / "venv")
        run("Installing", programs / "python", "-m", "pip", "install", source, folder=folder)
        profile = ("profile", "racer", "--platform", "handheld", "--json", "report.json")
        run("Profiling", programs / "pyengine", *profile, folder=folder)
        report = json.loads((folder / "report.json").read_text())
        if ship_to:
            run("Starting a game", programs / "pyengine", "new", "game", "--from=cube", folder=folder)
            build = ("build", "game", f"--target={ship_to.name}", "--frames=2")
            run("Building the game", programs / "pyengine", *build, folder=folder)
    print(f"{python}, from {source}: profiled {report['frames']} frames{'; built a game' if ship_to else ''}")


def main(*pythons: str) -> None:
    target = host_target() or sys.exit("No wheel is built for this machine.")
    wheel = build_engine(ROOT, target, ROOT / "dist")
    if (names := top_level_names(wheel)) != {"pyengine"}:
        sys.exit(f"The wheel installs {sorted(names)}, not pyengine alone.")
    print("The wheel installs one top-level package.")
    for source in (str(wheel), f"git+{ROOT.as_uri()}"):
        for number, python in enumerate(pythons or PYTHONS):
            try_installed(python, source, target if number == 0 else None)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (EngineError, FileNotFoundError) as error:
        sys.exit(str(error))
