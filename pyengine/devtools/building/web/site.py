"""Puts a game, the engine, Pyodide and the page together."""

import hashlib
import html
import json
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from pyengine.base.storage import read_bytes
from pyengine.devtools.building.apps import site_packages
from pyengine.devtools.building.apps.archive import under, zipped
from pyengine.devtools.building.apps.contents import Contents
from pyengine.devtools.building.apps.launchers import encoded
from pyengine.devtools.building.pack.baker import kind_of
from pyengine.devtools.building.web import runtime
from pyengine.devtools.building.wheel_file import Wheel

_PAGE = ("page.css", "page.js", "loading.js", "controls.js", "sound.js", "saves.js")
_UNUSED = (
    "pyengine/devtools/*", "pyengine/importers/*", "pyengine/platforms/pyglet_systems/*", "pyengine/platforms/sdl/*",
)  # fmt: skip
_ICON_SIDES = (192, 512)


def site_files(
    contents: Contents, game: Wheel, libraries: list[Wheel], pyodide: Mapping[str, Path]
) -> dict[str, bytes]:
    """The first of the libraries is the engine."""
    project, templates = contents.project, resources.files(__package__)
    loaded = {name: read_bytes(pyodide[name]) for name in runtime.FILES}
    loaded |= {"pyodide-lock.json": runtime.LOCK, "game.zip": zipped(_python_files(contents, game, libraries))}
    settings = {
        "package": project.package,
        "title": project.title,
        "platform": contents.platform,
        "sounds": [file.as_posix() for file in project.files if kind_of(file.name) == "sound"],
        "sizes": {name: len(content) for name, content in loaded.items()},
    }
    icons = {f"icon-{side}.png": encoded(contents.icon.resize((side, side))) for side in _ICON_SIDES}
    manifest = {
        "name": project.title, "start_url": "index.html", "display": "fullscreen", "background_color": "#000000",
        "icons": [{"src": name, "sizes": f"{n}x{n}"} for name, n in zip(icons, _ICON_SIDES, strict=True)],
    }  # fmt: skip
    files = loaded | icons | {name: templates.joinpath(name).read_bytes() for name in _PAGE}
    files["index.html"] = (
        templates.joinpath("index.html").read_bytes().replace(b"TITLE", html.escape(project.title).encode())
    )
    files |= {"game.json": json.dumps(settings).encode(), "manifest.json": json.dumps(manifest).encode()}
    build = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    header = f"const BUILD = {json.dumps(build)}, FILES = {json.dumps([*files])};\n"
    files["offline.js"] = header.encode() + templates.joinpath("offline.js").read_bytes()
    licences = {name: text for wheel in libraries for name, text in site_packages.licences(wheel).items()}
    return files | under("licenses", licences | {"pyodide.txt": runtime.NOTICE})


def _python_files(contents: Contents, game: Wheel, libraries: list[Wheel]) -> dict[str, bytes]:
    files = contents.files_of(game)
    scripts = b"\n".join(text for name, text in files.items() if name.endswith(".py"))
    for wheel in libraries:
        files |= site_packages.for_play(wheel, "web", scripts, _UNUSED)
    return files
