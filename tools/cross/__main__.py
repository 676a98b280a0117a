"""python -m tools.cross [TARGET...]; with none, every target. The wheels and screenshots are left in dist/."""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from pyengine.devtools.building.engine.compiling import build_engine
from pyengine.devtools.building.targets import TARGETS, Target
from pyengine.devtools.building.tools import run
from pyengine.errors import EngineError, PlatformError

from .apps import CHECKS
from .machines import MACHINES, install

ROOT = Path(__file__).resolve().parents[2]
KERNEL_TESTS = ("tests/core", "tests/math", "tests/render/test_retro.py", "tests/grids/test_grids.py")
# No OpenGL, no second process, no file parsers, and the scalar kernels only as what the others must equal.
CHOSEN = "not ([gl or gl] or command or forked or real_maps or [scalar)"
EXAMPLES = "10"  # of each Hypothesis test: an emulator is ten to twenty times slower


def printed_by(purpose: str, *command: str | Path, **options: Any) -> str:
    lines: list[str] = []
    run(purpose, *command, on_line=lines.append, **options)
    return "".join(lines).strip()


def audit(wheel: Path, target: Target) -> str:
    run(f"abi3audit on {wheel.name}", "abi3audit", "--strict", wheel)
    if not target.wheel_tag.startswith("manylinux"):
        return "passes abi3audit"
    verdict = printed_by(f"auditwheel on {wheel.name}", "auditwheel", "show", wheel)
    found = re.search(r'platform\s+tag:\s+"manylinux_2_(\d+)_', verdict)
    if not found or int(found[1]) > 17:
        raise PlatformError(f"{wheel.name} is not {target.wheel_tag}:\n{verdict}")
    return "passes abi3audit, and auditwheel as manylinux_2_17"


def race(mode: str, folder: Path, *python: str | Path, variables: dict[str, str] | None = None) -> Any:
    script = Path(__file__).with_name("race.py")
    run("The race", *python, script, mode, "race.json", "report.json", folder=folder, variables=variables)
    return json.loads((folder / "report.json").read_text())


def compare(here: list[dict[str, Any]], there: list[dict[str, Any]]) -> str:
    if len({leg["frame"] for leg in here}) < len(here):
        raise PlatformError("The recorded race stands still, so it would prove nothing")
    for ours, theirs in zip(here, there, strict=True):
        for part in ("state", "frame"):
            if ours[part] != theirs[part]:
                raise PlatformError(f"The {part} differs from this machine's:\n  here  {ours}\n  there {theirs}")
    kernels = ", ".join(sorted({leg["kernels"] for leg in there}))
    return f"the same state and ps1 frame at {len(there)} points of {there[-1]['tick']} ticks ({kernels})"


def check(target: Target, folder: Path, recorded: Any) -> None:
    wheel = build_engine(ROOT, target, ROOT / "dist")
    print(f"{target.name}: {audit(wheel, target)}")
    if target.name not in MACHINES:
        print(f"{target.name}: not run, as no emulator runs it")
        return
    machine, site = MACHINES[target.name](target), folder / target.name
    install(wheel, target, machine, site)
    # Under an emulator a skip is no failure.
    variables = {**machine.variables, "PYTHONPATH": str(site), "PYENGINE_EXAMPLES": EXAMPLES, "CI": ""}
    variables["PYTHONDONTWRITEBYTECODE"] = ""
    replayed = race("replay", folder, *machine.python, variables=variables)
    if site.name not in replayed["engine"]:
        raise PlatformError(f"The race ran on {replayed['engine']}, not on the wheel")
    print(f"{target.name}: {compare(recorded['legs'], replayed['legs'])}")
    pytest = (*machine.python, "-m", "pytest", "--quiet", "--tb=short", "-p", "no:cacheprovider", "-k", CHOSEN)
    tests = (ROOT / name for name in KERNEL_TESTS)
    summary = printed_by(f"The kernel tests on {target.name}", *pytest, *tests, folder=folder, variables=variables)
    print(f"{target.name}: {summary.splitlines()[-1]}")
    if target.name in CHECKS:
        print(f"{target.name}: {CHECKS[target.name](folder, ROOT / 'dist')}")


def main(*names: str) -> int:
    if unknown := set(names) - set(TARGETS):
        sys.exit(f"There is no target {', '.join(unknown)}; there are {', '.join(TARGETS)}.")
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        recorded = race("record", Path(scratch), sys.executable)
        for name in names or TARGETS:
            try:
                check(TARGETS[name], Path(scratch), recorded)
            except EngineError as error:
                print(f"{name}: FAILED. {error}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
