"""`pyengine build --target web`."""

import webbrowser
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from packaging.utils import canonicalize_name

from pyengine.devtools.building.apps.archive import check_download, save_download
from pyengine.devtools.building.apps.contents import Contents
from pyengine.devtools.building.dependencies import download_dependencies
from pyengine.devtools.building.engine.source import engine_outline, engine_wheel
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.targets import WEB
from pyengine.devtools.building.web import runtime
from pyengine.devtools.building.web.server import open_server
from pyengine.devtools.building.web.site import site_files
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.devtools.cli.preparing import Prepared, prepare_game
from pyengine.errors import PlatformError

_LACKING = {"bullet": "Bullet", "box2d": "Box2D", "assimp": "Assimp"}

_say = partial(click.echo, err=True)


def build_site(
    folder: Path, output: Path, platform: str | None, engine: Path | None, frames: int | None,
    replays: tuple[Path, ...], pyodide: Path | None, serve: bool,
) -> None:  # fmt: skip
    project = Project.read(folder, output)
    path = output / f"{project.name}-web.zip"
    check_download(path)
    game = prepare_game(project, platform, frames, replays)
    _check_needs(game)
    project, uses_numpy = game.project, any(canonicalize_name(n.name) == "numpy" for n in game.project.dependencies)
    fetched = runtime.fetch([*runtime.FILES, *(runtime.NUMPY if uses_numpy else ())], pyodide)
    contents = Contents.of(project, game.platform, game.baked, importers=False)
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        libraries = _own_libraries(game, engine, Path(scratch, "wheels"))
        libraries += (Wheel.read(fetched[name]) for name in runtime.NUMPY if uses_numpy)
        wheel = engine_wheel(WEB, engine, Path(scratch))
    files = site_files(contents, project.wheel(wheel, (), game.platform, game.baked.data), [wheel, *libraries], fetched)
    save_download(path, files, _say)
    if serve:
        with open_server(files) as server:
            _say(f"Serving it at {(address := f'http://127.0.0.1:{server.server_port}/')} until you press Ctrl-C.")
            webbrowser.open(address)
            server.serve_forever()


def _check_needs(game: Prepared) -> None:
    lacking = [name for extra, name in _LACKING.items() if extra in game.extras]
    lacking += (f"{need.name} (because {why})" for need, why in game.reasons.items() if need.name != "numpy")
    if lacking:
        raise PlatformError(f"The game needs {', '.join(lacking)}, which a browser lacks. Nothing was built.")


def _own_libraries(game: Prepared, engine: Path | None, stage: Path) -> list[Wheel]:
    """NumPy counts as there already, since Pyodide has its own."""
    outline = engine_outline(WEB, engine).without(lambda need: True)
    numpy = Wheel("numpy", next(iter(runtime.NUMPY)).split("-")[1], "", {}, {"METADATA": b""})
    stage.mkdir()
    own = [replace(game.project, files=[]).wheel(outline, (), game.platform, b""), numpy, outline]
    if missing := download_dependencies(own, (), WEB, runtime.PYTHON, stage)[0]:
        raise PlatformError(f"The game needs {missing[0]}, which a browser lacks. Nothing was built.")
    game.libraries.check(wheels := sorted(stage.glob("*.whl")))
    return [*map(Wheel.read, wheels)]
