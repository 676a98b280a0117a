"""The options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

import click

from pyengine.base import checks
from pyengine.base.storage import check_writable
from pyengine.device.backends import RENDERERS, WindowOpener
from pyengine.device.profile import built_in_profiles
from pyengine.devtools.cli.examples import as_bad_input
from pyengine.errors import AssetError
from pyengine.game import Game, open_game, runtime_of
from pyengine.physics.engine import ENGINES
from pyengine.render.screen_layout import STEREO_MODES, Stereo
from pyengine.runtime.options import Options

Command = TypeVar("Command", bound=Callable[..., Any])

UNATTENDED_TICKS = 600
FILE = click.Path(path_type=Path)
_SOURCES = (".py", ".svg", ".obj", ".mtl", ".gltf", ".glb", ".cub", ".toml")


def output_option(*names: str, help: str, writes: str = "") -> Callable[[Command], Command]:
    """Before the game runs, refuses a file that cannot be written, or a source of another kind than it `writes`."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path is not None:
            check_writable(path)
            if path.suffix.lower() in set(_SOURCES) - {writes} and path.exists():
                raise AssetError(path, f"looks like part of a game, so {parameter.opts[0]} will not overwrite it")
        return path

    return click.option(*names, type=FILE, metavar="FILE", callback=check, help=help)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


game_options = _together(
    click.option("--platform", help="A profile's name, or a TOML file.  [default: the game's own, or desktop]"),
    click.option("--renderer", type=click.Choice(RENDERERS), help="Instead of the platform's own."),
    click.option("--stereo", type=click.Choice(STEREO_MODES), help="Draw the scene for both eyes."),
    click.option("--physics", type=click.Choice(ENGINES), help="Simulate bodies with this engine."),
    click.option(
        "--frames",
        type=click.IntRange(1, 10**8),
        metavar="N",
        help=f"Stop after N ticks. Without a window: {UNATTENDED_TICKS}, or the replay's length.",
    ),
    click.option("--seed", type=int, help="For game.random and particles.  [default: 0]"),
    click.option("--replay", type=FILE, metavar="FILE", help="Take the input from a recording."),
)
play_options = _together(
    game_options,
    click.option("--headless", is_flag=True, help="No window: run at full speed, on autopilot."),
    output_option("--screenshot", help="Save the last frame as a PNG."),
    output_option("--record", help="Save the input, to replay it."),
    click.option("--watch", is_flag=True, help="Restart when the script or an asset changes."),
    click.option("--throttle", is_flag=True, help="Play at the pace that the platform is estimated to reach."),
)
racer_options = _together(
    click.option("--track", type=FILE, metavar="SVG", help="The racer's circuit."),
    click.option("--car", type=FILE, metavar="MODEL", help="The racer's car."),
    click.option("--length", type=float, metavar="M", help="The racer's lap, in metres."),
)


@dataclass(frozen=True)
class Settings:
    platform: str | None
    renderer: Literal["gl", "software"] | None
    frames: int | None
    seed: int | None
    replay: Path | None
    headless: bool = True
    screenshot: Path | None = None
    record: Path | None = None
    watch: bool = False
    throttle: bool = False
    stereo: Stereo | None = None
    physics: Literal["bullet", "box2d"] | None = None
    script: Mapping[str, Any] = field(default_factory=dict)  # the keywords of its `pe.run`

    def __post_init__(self) -> None:
        """The game is played from its own folder, and these were named from the command's."""
        for name in ("replay", "screenshot", "record"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, path.absolute())
        if self.platform is not None and self.platform not in built_in_profiles() and Path(self.platform).exists():
            object.__setattr__(self, "platform", str(Path(self.platform).absolute()))

    def with_script(self, options: Mapping[str, Any], *, plays: bool = False) -> "Settings":
        """The command line goes before the replay, and that before the script. Only what `plays` is recorded."""
        dropped = set() if plays else {"record", "budget"}
        own_platform = options.get("platform") or "desktop"
        if self.platform is not None and Path(self.platform).name != Path(own_platform).name:
            dropped |= {"size", "renderer"}  # they were chosen for another screen
        if self.physics not in (None, options.get("physics")):
            dropped.add("plane")
        if self.replay is not None:
            dropped |= {"seed", "tick_rate", "physics", "plane", "record", "ticks"}
            dropped |= {"platform", "size"} if own_platform in built_in_profiles() else set()
        return replace(self, script={name: value for name, value in options.items() if name not in dropped})

    def open(
        self, title: str, budget: Literal["raise", "warn"] | None = None, window: WindowOpener | None = None
    ) -> Game:
        names = ("platform", "renderer", "stereo", "physics", "seed", "record", "replay")
        given = {name: getattr(self, name) for name in names} | {"budget": budget, "headless": self.headless or None}
        options: dict[str, Any] = {"title": title, **self.script}
        options |= {name: value for name, value in given.items() if value is not None}
        options.pop("ticks", None)
        with as_bad_input():
            game = Game(**options) if window is None else open_game(Options(**options), window)
        if self.throttle and runtime_of(game).profile.costs is None:
            game.close()
            raise click.ClickException(f"{game.platform} has no estimate for --throttle; try --platform handheld")
        if runtime_of(game).replay is None:
            game.autopilot = self.headless
        return game

    def ticks(self, game: Game) -> int | None:
        """How long a game that was just opened should run; None for as long as the player likes."""
        if self.frames is not None:
            return self.frames
        if self.script.get("ticks") is not None:
            return checks.integer("ticks", self.script["ticks"], 0)
        if (replay := runtime_of(game).replay) is not None:
            return replay.recording.ticks
        return UNATTENDED_TICKS if self.headless else None
