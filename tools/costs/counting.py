"""Builds the engine for ARM and runs it under qemu, to count its instructions and weigh its memory."""

import compileall
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyengine.devtools.building.engine.compiling import build_engine
from pyengine.devtools.building.targets import TARGETS
from pyengine.devtools.building.tools import require, run
from tools.cross.machines import MACHINES, install

HERE = Path(__file__).parent
KERNELS = {"linux-armv7l": "scalar", "linux-aarch64": "neon"}  # a 3DS has no NEON


def measure(name: str) -> dict[str, Any]:
    """The "instructions" of each kind of work and, on 32 bits, the "bytes" of the runtime and its libraries."""
    with guest(name) as ask:
        found = {"instructions": ask("timing.py")}
        if name == "linux-armv7l":
            found["bytes"] = ask("weighing.py", counted=False, PYTHONMALLOC="malloc")
        return found


@contextmanager
def guest(name: str, *, libraries: bool = False) -> Iterator[Callable[..., Any]]:
    """A function that runs one of the scripts here on that target, and returns the JSON that it prints."""
    target = TARGETS[name]
    machine = MACHINES[name](target)
    qemu, *python = machine.python
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        site, plugin = folder / "site", folder / "clock.so"
        wheel = build_engine(HERE.parents[1], target, folder)
        if libraries:
            install(wheel, target, machine, site)
        else:
            shutil.unpack_archive(wheel, site, "zip")
        compileall.compile_dir(site, quiet=2)
        compiler = require("cc", "Building qemu's plugin", "Install a C compiler.")
        run("Building qemu's plugin", compiler, "-O2", "-shared", "-fPIC", "-o", plugin, HERE / "instruction_clock.c")
        variables = {"PYTHONPATH": str(site), "PYTHONHASHSEED": "0", "PYENGINE_SIMD": KERNELS[name]}
        variables |= {"PYENGINE_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

        def ask(script: str, *, counted: bool = True, **more: str) -> Any:
            command = (*("-plugin", plugin) * counted, *python, HERE / script)
            lines: list[str] = []
            run(f"Measuring {name}", qemu, *command, folder=folder, variables=variables | more, on_line=lines.append)
            return json.loads(lines[-1])

        yield ask
