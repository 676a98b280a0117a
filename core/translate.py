"""Turns the core's modules into C, for CMakeLists.txt: translate.py FOLDER NAME=SOURCE...

Cython takes longer to start than to translate most modules, so a few processes translate them all. The C suits every
target, and a module whose sources are unchanged is left alone, so builds may share FOLDER.
"""

import gc
import hashlib
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import Cython
from Cython.Build.Dependencies import DependencyTree
from Cython.Build.SharedModule import generate_shared_module
from Cython.Compiler.Main import CompilationOptions, Context, compile_single

SCRIPT = Path(__file__).resolve()
SHARED = "_cyutility"  # one copy of Cython's memoryview code, instead of one in each module
DIRECTIVES = {"boundscheck": False, "wraparound": False, "initializedcheck": False, "cdivision": True}


def options(**more: str) -> CompilationOptions:
    directives = DIRECTIVES | {"auto_pickle": False}
    return CompilationOptions(language_level=3, include_path=["pxd"], compiler_directives=directives, **more)


def mirror_declarations() -> None:
    """Cython finds `cimport pyengine.core.FOLDER.NAME` by path, so the .pxd files are copied under that name."""
    shutil.rmtree("pxd", ignore_errors=True)
    for file in SCRIPT.parent.glob("*/*.pxd"):
        (folder := Path("pxd/pyengine/core", file.parent.name)).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder)


def fingerprint(source: str, tree: DependencyTree) -> str:
    files = [SCRIPT, *(tree.all_dependencies(source) if source else ())]
    return " ".join([Cython.__version__, *sorted(hashlib.sha256(Path(f).read_bytes()).hexdigest() for f in files)])


def do_without_inspect(code: Path) -> None:
    """Under the limited API each module imports `inspect`, which is slow, only to read seven constants."""
    line = b'inspect = PyImport_ImportModule("%s");'
    code.write_bytes(code.read_bytes().replace(line % b"inspect", line % b"pyengine.base.code_flags"))


def translate(name: str, source: str, mark: str) -> bool:
    gc.set_threshold(100_000)  # collecting takes a third of Cython's time
    Path(f"{name}.mark").unlink(missing_ok=True)
    if name == SHARED:
        fault, _ = generate_shared_module(options(shared_c_file_path=f"{name}.c"))
    else:
        settings = options(shared_utility_qualified_name=f"pyengine.core.{SHARED}", output_file=f"{name}.c")
        fault = compile_single(source, settings, f"pyengine.core.{name}").num_errors
    if not fault:
        do_without_inspect(Path(f"{name}.c"))
        Path(f"{name}.mark").write_text(mark)
    return not fault


def is_current(name: str, mark: str) -> bool:
    last = Path(f"{name}.mark")
    return Path(f"{name}.c").exists() and last.exists() and last.read_text() == mark


def main(folder: str, *modules: str) -> int:
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    mirror_declarations()
    tree = DependencyTree(Context.from_options(options()))
    sources = dict(module.split("=", 1) for module in modules)
    marks = {name: fingerprint(source, tree) for name, source in sources.items()}
    stale = [name for name, mark in marks.items() if not is_current(name, mark)]
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4, len(stale) or 1)) as pool:
        jobs = [pool.submit(translate, name, sources[name], marks[name]) for name in stale]
    return 0 if all(job.result() for job in jobs) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
