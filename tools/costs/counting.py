"""Builds the engine for ARM and runs it under qemu, to count its instructions and weigh its memory."""

import compileall
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from pyengine.devtools.building.engine.compiling import build_engine
from pyengine.devtools.building.targets import TARGETS
from pyengine.devtools.building.tools import require, run
from tools.cross.machines import MACHINES

HERE = Path(__file__).parent
KERNELS = {"linux-armv7l": "scalar", "linux-aarch64": "neon"}  # a 3DS has no NEON


def measure(name: str) -> dict[str, Any]:
    """The "instructions" of each kind of work and, on 32 bits, the "bytes" of the runtime and its libraries."""
    target = TARGETS[name]
    qemu, *python = MACHINES[name](target).python
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        site, plugin = folder / "site", folder / "clock.so"
        with zipfile.ZipFile(build_engine(HERE.parents[1], target, folder)) as wheel:
            wheel.extractall(site)
        compileall.compile_dir(site, quiet=2)
        compiler = require("cc", "Building qemu's plugin", "Install a C compiler.")
        run("Building qemu's plugin", compiler, "-O2", "-shared", "-fPIC", "-o", plugin, HERE / "instruction_clock.c")
        variables = {"PYTHONPATH": str(site), "PYTHONHASHSEED": "0", "PYENGINE_SIMD": KERNELS[name]}
        variables |= {"PYENGINE_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

        def ask(*command: str | Path, **more: str) -> Any:
            lines: list[str] = []
            run(f"Measuring {name}", qemu, *command, folder=folder, variables=variables | more, on_line=lines.append)
            return json.loads(lines[-1])

        found = {"instructions": ask("-plugin", plugin, *python, HERE / "timing.py")}
        if name == "linux-armv7l":
            found["bytes"] = ask(*python, HERE / "weighing.py", PYTHONMALLOC="malloc")
        return found
