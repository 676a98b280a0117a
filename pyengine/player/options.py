"""The command-line options of a game. The commands give them to click, and a built game to argparse."""

from pathlib import Path
from typing import NamedTuple

from pyengine.device.backends import RENDERERS
from pyengine.physics.engine import ENGINES
from pyengine.render.screen_layout import STEREO_MODES

UNATTENDED_TICKS = 600


class Option(NamedTuple):
    name: str  # a field of `Settings`
    takes: type | range | tuple[str, ...]  # `bool` for a flag, and a tuple for a choice
    help: str
    metavar: str | None = None


GAME_OPTIONS = (
    Option("platform", str, "A profile's name, or a TOML file.  [default: the game's own, or desktop]"),
    Option("renderer", RENDERERS, "Instead of the platform's own."),
    Option("stereo", STEREO_MODES, "Draw the scene for both eyes."),
    Option("physics", tuple(ENGINES), "Simulate bodies with this engine."),
    Option(
        "frames",
        range(1, 10**8 + 1),
        f"Stop after N ticks. Without a window: {UNATTENDED_TICKS}, or the replay's length.",
        "N",
    ),
    Option("seed", int, "For game.random and particles.  [default: 0]"),
    Option("replay", Path, "Take the input from a recording.", "FILE"),
)
PLAY_OPTIONS = (
    *GAME_OPTIONS,
    Option("headless", bool, "No window: run at full speed, on autopilot."),
    Option("fullscreen", bool, "Fill the display."),
    Option("screenshot", Path, "Save the last frame as a PNG.", "FILE"),
    Option("record", Path, "Save the input, to replay it.", "FILE"),
    Option("watch", bool, "Restart when the script or an asset changes."),
    Option("throttle", bool, "Play at the pace that the platform is estimated to reach."),
)
