"""`pyengine build --app` and `--target portmaster`: prepares a game once, and makes a zip for each target."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from packaging.requirements import Requirement

from pyengine.devtools.building.apps.app import App
from pyengine.devtools.building.apps.archive import check_download
from pyengine.devtools.building.apps.binaries import newest_symbols
from pyengine.devtools.building.apps.contents import Contents
from pyengine.devtools.building.dependencies import download_dependencies
from pyengine.devtools.building.engine.source import engine_outline, engine_wheel, for_players
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.shipment import HOST_PYTHON
from pyengine.devtools.building.targets import PORTMASTER, Target
from pyengine.devtools.building.tools import require_extra
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.devtools.cli.preparing import prepare_game
from pyengine.errors import PlatformError

_OLDEST_GLIBC = (2, 28)  # as the wheels from PyPI need

_say = partial(click.echo, err=True)


def _is_among(names: set[str], need: Requirement) -> bool:
    return need.name in names


def build_apps(
    folder: Path,
    output: Path,
    targets: dict[str, Target],
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replays: tuple[Path, ...],
) -> None:
    require_extra("Building an app", "rattler", "ziglang")
    project, python = Project.read(folder, output), python or HOST_PYTHON
    paths = {name: output / f"{project.name}-{name}.zip" for name in targets}
    for path in paths.values():
        check_download(path)
    game = prepare_game(project, platform, frames, replays, "arm-linux" if PORTMASTER in targets else "desktop")
    project, with_bullet = game.project, "bullet" in game.extras
    contents = Contents.of(project, game.platform, game.baked, importers=game.importers)
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        plans = []
        for name, target in targets.items():  # all that can be refused, before anything is compiled
            _say(f"{name}: fetching Python {python} and the game's libraries")
            app = App(name, target, python, paths[name], with_bullet=with_bullet)
            elsewhere = {"pybullet", *(("pyglet", "pysdl2-dll") if app.is_port else ())}
            outline = for_players(engine_outline(target, engine))
            own = [replace(project, files=[]).wheel(outline, game.extras, game.platform, b""), outline]
            own = [wheel.without(partial(_is_among, elsewhere)) for wheel in own]
            (stage := Path(scratch, name)).mkdir()
            if missing := download_dependencies(own, (), target, python, stage)[0]:
                raise PlatformError(f"There is no wheel of {missing[0]} for {target.name} with Python {python}.")
            game.libraries.check(wheels := sorted(stage.glob("*.whl")))
            plans.append((app, [*map(Wheel.read, wheels)]))
        for app, libraries in plans:
            wheel = engine_wheel(app.target, engine, Path(scratch))
            if engine is None and max(map(newest_symbols, wheel.files.values())) > _OLDEST_GLIBC:
                wheel = engine_wheel(app.target, engine, Path(scratch), repack=False)  # it would need this system
            app.write(
                contents, project.wheel(wheel, game.extras, game.platform, game.baked.data), wheel, libraries, _say
            )
