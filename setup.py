"""Maps folders to packages, tags the wheel, and hands compiling to CMake."""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
DATA = ["*.png", "*.wav", "*.ogg", "*.fnt", "*.ttf", "*.html", "*.css", "*.js", "*.md"]


class CMakeBuild(build_ext):
    def run(self) -> None:
        in_place = self.inplace or self.editable_mode
        # pip gives each editable install a new temporary folder, which would compile everything again.
        tree = ROOT / "build" / "in-place" if in_place else Path(self.build_temp).resolve()
        options = [f"-DPython_EXECUTABLE={sys.executable}", "-DCMAKE_BUILD_TYPE=Release"]
        if os.name != "nt":
            options += ["-GNinja", "-UCMAKE_MAKE_PROGRAM"]  # the cached one may be gone
        prefix = ROOT if in_place else Path(self.build_lib).resolve()
        subprocess.check_call(["cmake", "-S", ROOT, "-B", tree, *options])
        subprocess.check_call(["cmake", "--build", tree, "--config", "Release"])
        subprocess.check_call(["cmake", "--install", tree, "--config", "Release", "--prefix", prefix])


def packages(folder: str) -> list[str]:
    return find_namespace_packages(include=[folder, f"{folder}.*"], exclude=["*.__pycache__"])


setup(
    packages=packages("pyengine") + [f"pyengine.{name}" for name in packages("platforms")],
    package_dir={"pyengine": "pyengine", "pyengine.platforms": "platforms"},
    package_data={"": ["py.typed", "*.pyi", "*.toml", "*.glsl", "*.svg", "*.obj", "*.mtl", *DATA]},
    include_package_data=False,
    ext_modules=[Extension("pyengine.core.simd", [], py_limited_api=True)],  # marks the wheel as binary
    cmdclass={"build_ext": CMakeBuild},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
