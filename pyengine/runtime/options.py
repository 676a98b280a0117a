"""What a game is opened with: its arguments, checked, and filled in from the replay and the profile."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pyengine.base import checks, home
from pyengine.base.storage import FilePath, as_damage
from pyengine.device.backends import FULL_SCREEN, RENDERERS, display_size
from pyengine.device.profile import Screen, built_in_profiles, load_profile
from pyengine.errors import AssetError, BadValueError, PlatformError
from pyengine.render.screen_layout import STEREO_MODES, Layout, Stereo

if TYPE_CHECKING:
    from pyengine.runtime.recording import Recording


class Options:
    """`Game` documents the arguments. Nothing is opened or written yet."""

    def __init__(
        self,
        platform: FilePath | None = None,
        *,
        headless: bool = False,
        renderer: Literal["gl", "software"] | None = None,
        size: tuple[int, int] | None = None,
        fullscreen: bool = False,
        transform: Literal["float", "fixed"] | None = None,
        stereo: Stereo | None = None,
        physics: Literal["bullet", "box2d"] | None = None,
        plane: Literal["xy", "xz"] | None = None,
        budget: Literal["raise", "warn"] = "raise",
        seed: int | None = None,
        tick_rate: int | None = None,
        title: str = "pyengine",
        record: FilePath | None = None,
        replay: FilePath | None = None,
    ) -> None:
        played = None
        if replay is not None or record is not None:
            from pyengine.runtime.recorder import Recorder, Replay
            from pyengine.runtime.recording import Recording
        if replay is not None:
            played = Recording.load(home.locate(replay))
            if platform is None:
                platform, size = _recorded_platform(replay, played), played.size if size is None else size
            if physics is None and played.physics is not None:
                with as_damage(replay):
                    checked_physics(played.physics, played.plane)
                physics, plane = played.physics, plane or played.plane
        self.physics = None if physics is None and plane is None else checked_physics(physics, plane)
        platform = "desktop" if platform is None else platform
        profile = self.profile = load_profile(platform)
        fullscreen = checks.instance("fullscreen", fullscreen, bool) and not headless
        if fullscreen and profile.screen.adapts and (size, stereo, played) == (None, None, None):
            size = _filling(profile.screen, display_size())
        self.layout = _layout(profile.screen, size, stereo)
        self.window_scale = FULL_SCREEN if fullscreen else profile.screen.window_scale if size is None else 1
        self.title = None if headless else checks.instance("title", title, str)  # with none there is no window
        self.fixed = checks.choice("transform", transform or profile.drawing.transform, ("float", "fixed")) == "fixed"
        self.renderer = checks.choice("renderer", renderer or profile.drawing.renderer, RENDERERS)
        self.or_software = renderer is None
        if profile.console is not None and self.renderer != "software":
            raise PlatformError(f"{profile.name} is drawn only by the software renderer")
        self.strict = checks.choice("budget", budget, ("raise", "warn")) == "raise"
        self.seed = checks.integer("seed", _setting("seed", seed, played.seed if played else None, 0))
        tick_rate = _setting("tick_rate", tick_rate, played.tick_rate if played else None, 60)
        self.tick_rate = checks.integer("tick_rate", tick_rate, 1, 1000)
        self.replay: Replay | None = None if played is None else Replay(played, profile.name)
        self.recorder: Recorder | None = None
        if record is not None:
            asked = Path(platform).name, None if size is None else self.layout.main, physics, plane
            self.recorder = Recorder(Recording(self.seed, self.tick_rate, *asked), record)


def checked_physics(engine: str | None, plane: str | None) -> tuple[str, str]:
    from pyengine.physics.engine import checked_choice

    return checked_choice(engine, plane)


def _layout(screen: Screen, size: tuple[int, int] | None, stereo: Stereo | None) -> Layout:
    if stereo is not None:
        checks.choice("stereo", stereo, STEREO_MODES)
    lower = (screen.lower_width, screen.lower_height) if screen.lower_width and screen.lower_height else None
    return Layout((screen.width, screen.height) if size is None else _screen_size(size), lower, stereo)


def _filling(screen: Screen, display: tuple[int, int] | None) -> tuple[int, int] | None:
    """The display's shape, no smaller than the screen on either side, and in whole pixels of the display if it can.

    A display that is squarer gets the screen's own width, or a HUD, which scales by the height, would overflow.
    """
    if display is None:
        return None
    across, down = display[0] / screen.width, display[1] / screen.height
    scale = across if across < down else int(down) or down
    return min(round(display[0] / scale), 4096), min(round(display[1] / scale), 4096)


def _screen_size(size: tuple[int, int]) -> tuple[int, int]:
    if not hasattr(size, "__len__") or len(size) != 2:
        raise BadValueError(f"size must be (width, height), got {size!r}")
    return checks.integer("the width", size[0], 1, 4096), checks.integer("the height", size[1], 1, 4096)


def _recorded_platform(path: FilePath, played: "Recording") -> str:
    if played.platform not in built_in_profiles():
        raise AssetError(path, f"was recorded on {played.platform!r}, which is not built in; give that as the platform")
    return played.platform


def _setting(name: str, given: int | None, recorded: int | None, default: int) -> int:
    if None not in (given, recorded) and given != recorded:
        raise BadValueError(f"{name} is {given}, but the replay was recorded with {recorded}; leave it out")
    return given if given is not None else recorded if recorded is not None else default
