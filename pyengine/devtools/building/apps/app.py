"""Puts a game, the engine and a Python together into one download."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL import ImageOps

from pyengine.devtools.building.apps import macos, portmaster, site_packages
from pyengine.devtools.building.apps.archive import save_download, under
from pyengine.devtools.building.apps.contents import Contents
from pyengine.devtools.building.apps.interpreter import LEFT_OUT, Interpreter
from pyengine.devtools.building.apps.launchers import encoded, launcher
from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.wheel_file import Wheel

_THE_ENGINES = ("cffi", "miniaudio", "numpy", "pillow", "pycparser", "pyglet")  # known to play with no sources
_FOLDERS = ("runtime", "licenses")  # beside the launcher
_TOOLS = ("pyengine/devtools/building/*", "pyengine/devtools/cli/*", "pyengine/devtools/track_*")
_MAIN = """from pathlib import Path

from pyengine.{module} import {function}

{function}(Path(__file__).parent, title={title!a}, platform={platform!a})
"""
_ENTRIES = {
    "__main__.py": ("player.app", "launch"),
    "measure.py": ("devtools.profiling.on_device", "measure_device"),
}


class App:
    """Making one fetches its Python. `name` is the target's, or "portmaster"."""

    def __init__(self, name: str, target: Target, python: str, path: Path, *, with_bullet: bool) -> None:
        self.name, self.target, self._path, self.is_port = name, target, path, name != target.name
        self._python = Interpreter(target, python, with_bullet=with_bullet)

    def write(
        self, contents: Contents, game: Wheel, engine: Wheel, others: list[Wheel], say: Callable[[str], None]
    ) -> None:
        project, python = contents.project, self._python
        own = [game, *(wheel for wheel in others if wheel.name not in _THE_ENGINES)]
        scripts = b"\n".join(text for wheel in own for name, text in wheel.files.items() if name.endswith(".py"))
        for module in re.findall(rf"(?m)^(?:import|from) ({'|'.join(LEFT_OUT)})\b".encode(), scripts):
            say(f"Warning: the game imports {module.decode()}, which an app does not carry.")
        unused = [*_TOOLS, *["pyengine/devtools/*"] * (not self.is_port)]
        unused += ["pyengine/importers/*"] * (not contents.importers) + [
            "pyengine/platforms/pyglet_systems/*"
        ] * self.is_port
        wheels = [
            replace(wheel, files=site_packages.for_play(wheel, self.target.system, scripts, unused))
            for wheel in (engine, *others)
        ]
        wheels = [wheel for wheel in (self._playable(contents, game), *wheels) if wheel.files]
        site = site_packages.installed(wheels, [engine.name, *(wheel.name for wheel in own)], python.compiler)
        modules = [content for name, content in site.items() if name.endswith((".pyd", ".dll"))]
        runtime = python.files(scripts, modules, portmaster.FROM_THE_FIRMWARE * self.is_port) | under(python.site, site)
        licences = python.licences() | {
            n: text for each in wheels[1:] for n, text in site_packages.licences(each).items()
        }
        licences |= {
            f"{project.name}-{file}": (project.folder / file).read_bytes()
            for file in project.files
            if re.fullmatch(r"(?i)(licen[cs]e|copying)[\w.-]*", file.as_posix())
        }
        lay_out = self._port if self.is_port else self._desktop
        save_download(self._path, lay_out(contents, runtime, under("licenses", licences)), say)

    def _playable(self, contents: Contents, game: Wheel) -> Wheel:
        project, files = contents.project, contents.files_of(game)
        for file, (module, function) in list(_ENTRIES.items())[: 1 + self.is_port]:
            text = _MAIN.format(module=module, function=function, title=project.title, platform=contents.platform)
            files[f"{project.package}/{file}"] = text.encode()
        return replace(game, files=files)

    def _desktop(self, contents: Contents, runtime: dict[str, bytes], licences: dict[str, bytes]) -> dict[str, bytes]:
        project, system, files = contents.project, self.target.system, under("runtime", runtime)
        python = f"{macos.RUNTIME if system == 'macos' else 'runtime'}/{self._python.program}"
        program = launcher(self.target, python, project.package, contents.icon)
        if system == "macos":
            files["icon.icns"] = encoded(contents.icon, "ICNS")
            bundle = macos.bundle(project.name, project.title, project.version, program, files)
            return under(project.name, under(f"{project.name}.app", bundle) | licences)
        name = f"{project.name}.exe" if system == "windows" else project.name + "-game" * (project.name in _FOLDERS)
        return under(project.name, files | licences | {name: program})

    def _port(self, contents: Contents, runtime: dict[str, bytes], licences: dict[str, bytes]) -> dict[str, bytes]:
        project = contents.project
        runtime[f"bin/{portmaster.process_name(project.name)}"] = runtime.pop(self._python.program)
        portmaster.check_fits_firmware(runtime)
        screenshot = encoded(ImageOps.pad(contents.screenshot, (640, 480)))
        files = under("runtime", runtime) | licences
        return portmaster.port(project.name, project.title, project.package, screenshot, files)
