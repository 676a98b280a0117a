"""`pyengine build` for a game: prepares it once, and ships it to each target."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from packaging.requirements import Requirement

from pyengine.device.ledger import format_bytes
from pyengine.devtools.building.delivery import check_destination
from pyengine.devtools.building.engine.source import engine_outline, engine_wheel, for_players
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.shipment import HOST_PYTHON, Shipment
from pyengine.devtools.building.targets import Target
from pyengine.devtools.cli.preparing import prepare_game

_say = partial(click.echo, err=True)


def build_game(
    folder: Path,
    output: Path,
    folders: dict[Target, Path],
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replays: tuple[Path, ...],
) -> None:
    project = Project.read(folder, output)
    for destination in folders.values():
        check_destination(destination)
    project, platform, baked, libraries, in_use, reasons, dispensable, _ = prepare_game(
        project, platform, frames, replays
    )
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        plans = []
        for target, destination in folders.items():  # all that can be refused, before anything is compiled
            extras = in_use | ({"sdl"} if target.name in ("linux-aarch64", "linux-armv7l") else set())
            shipment = Shipment(target, python or HOST_PYTHON, Path(scratch, target.name), destination, _say)
            outline = for_players(engine_outline(target, engine))
            shipment.fetch(replace(project, files=[]).wheel(outline, extras, platform, b""), outline, dispensable)
            libraries.check(shipment.stage.glob("*.whl"))
            _list_libraries(shipment, reasons)
            plans.append((shipment, extras, outline))
        for shipment, extras, outline in plans:
            wheel = for_players(engine_wheel(shipment.target, engine, shipment.stage.parent))
            if set(wheel.requirements) != set(outline.requirements):
                shipment.fetch(replace(project, files=[]).wheel(wheel, extras, platform, b""), wheel, dispensable)
            wheel = shipment.installable(wheel)
            shipment.finish(shipment.installable(project.wheel(wheel, extras, platform, baked.data)), wheel)


def _list_libraries(shipment: Shipment, reasons: dict[Requirement, str]) -> None:
    for need, why in reasons.items():
        if size := shipment.size_of(need):
            _say(f"{shipment.target.name}: it ships {need.name} ({format_bytes(size)}), because {why}")
