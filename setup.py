"""Maps folders to packages, tags the wheel, and hands compiling to CMake."""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
TARGET = os.environ.get("PYENGINE_TARGET")  # the platform tag of a wheel for another machine
BUILDING = ["*.cmake", "*.c", "*.sh"]
DATA = ["*.png", "*.wav", "*.ogg", "*.mp3", "*.fnt", "*.ttf", "*.html", "*.css", "*.js", "*.md"]


class CMakeBuild(build_ext):
    def run(self) -> None:
        in_place = self.inplace or self.editable_mode
        # pip gives each editable install a new temporary folder, which would compile everything again.
        tree = ROOT / "build" / (TARGET or "native")
        options = [f"-DPython_EXECUTABLE={sys.executable}", f"-DPYENGINE_C_FOLDER={ROOT.as_posix()}/build/c"]
        if os.name != "nt" or TARGET or "CC" in os.environ:  # else Visual Studio
            options += ["-GNinja", "-UCMAKE_MAKE_PROGRAM"]  # the cached one may be gone
        if TARGET:
            options.append(f"--toolchain={ROOT}/platforms/toolchains/{TARGET}.cmake")
            options.append(f"-DPYENGINE_TARGET_PYTHON={os.environ['PYENGINE_TARGET_PYTHON']}")
        prefix = ROOT if in_place else Path(self.build_lib).resolve()
        # A tree remembers its Python and its compiler, so other options start it afresh.
        remembered = tree / "options"
        same = remembered.exists() and remembered.read_text() == str(options)
        subprocess.check_call(["cmake", "-S", ROOT, "-B", tree, *options, *([] if same else ["--fresh"])])
        remembered.write_text(str(options))
        subprocess.check_call(["cmake", "--build", tree, "--config", "Release"])
        subprocess.check_call(["cmake", "--install", tree, "--config", "Release", "--prefix", prefix])


def packages(folder: str) -> list[str]:
    return find_namespace_packages(include=[folder, f"{folder}.*"], exclude=["*.__pycache__"])


setup(
    packages=packages("pyengine") + [f"pyengine.{name}" for name in packages("platforms")],
    package_dir={"pyengine": "pyengine", "pyengine.platforms": "platforms"},
    package_data={"": ["py.typed", "*.pyi", "*.toml", "*.glsl", "*.svg", "*.obj", "*.mtl", *BUILDING, *DATA]},
    include_package_data=False,
    ext_modules=[Extension("pyengine.core.base.simd", [], py_limited_api=True)],  # marks the wheel as binary
    cmdclass={"build_ext": CMakeBuild},
    options={"bdist_wheel": {"py_limited_api": "cp311", "plat_name": TARGET}},
)
