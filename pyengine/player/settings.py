"""Settles a game's options between the command line, a replay and the script, and opens it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pyengine.base import checks
from pyengine.device.backends import WindowOpener
from pyengine.device.profile import built_in_profiles
from pyengine.game import Game, open_game, runtime_of
from pyengine.player.options import UNATTENDED_TICKS
from pyengine.player.status import CommandError, as_bad_input
from pyengine.render.screen_layout import Stereo
from pyengine.runtime.options import Options


@dataclass(frozen=True)
class Settings:
    platform: str | None
    renderer: Literal["gl", "software"] | None
    frames: int | None
    seed: int | None
    replay: Path | None
    headless: bool = True
    fullscreen: bool = False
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
        given = {name: getattr(self, name) for name in names} | {"budget": budget}
        given |= {"headless": self.headless or None, "fullscreen": self.fullscreen or None}
        options: dict[str, Any] = {"title": title, **self.script}
        options |= {name: value for name, value in given.items() if value is not None}
        options.pop("ticks", None)
        with as_bad_input():
            game = Game(**options) if window is None else open_game(Options(**options), window)
        if self.throttle and runtime_of(game).profile.costs is None:
            game.close()
            raise CommandError(f"{game.platform} has no estimate for --throttle; try --platform handheld")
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
