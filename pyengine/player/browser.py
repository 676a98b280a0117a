"""The host in a browser, where the page owns the loop."""

from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from pyengine.assets.importing import import_file
from pyengine.assets.sound_file import PLAIN
from pyengine.errors import AssetError
from pyengine.game import runtime_of
from pyengine.player.launcher import installed
from pyengine.player.playing import replay_status
from pyengine.player.status import Status, status_of

_USUAL_SIZE = 854, 480  # a desktop's own is too much for one core of a phone


class Host:
    """The page makes one, waits for its sounds to be decoded, and then calls `frame` for as long as that is None."""

    def __init__(self, package: str, title: str, platform: str, sounds: list[str], replay: str | None = None) -> None:
        self._play = _play(Path(package), title, platform, sounds, None if replay is None else Path(replay))
        next(self._play)

    def frame(self, now: float) -> int | None:
        """Once the game has ended, its exit status. What went wrong has then been printed."""

        def advance() -> int:
            try:
                self._play.send(now)
            except StopIteration as end:
                return int(end.value)
            return -1

        try:
            return status if (status := int(status_of(advance))) >= 0 else None
        except SystemExit as request:
            return Status.SCRIPT_FAILED if request.code else Status.FINE


def _play(
    package: Path, title: str, platform: str, sounds: list[str], replay: Path | None
) -> Generator[None, float, Status]:
    options = {"platform": None, "renderer": "software", "frames": None, "seed": None, "replay": replay}
    with installed(package, title, platform, options | {"headless": False}) as (script, settings), script.at_home():
        for name in sounds:
            with suppress(AssetError):  # the game hears of it if it loads the file
                if (file := import_file("sound", package / "project" / name)).encoding != PLAIN:
                    import_module("pyengine.platforms.web.sound").start_decoding(file)
        yield
        asked = {name: value for name, value in script.options().items() if name != "record"}
        settings = settings.with_script({"size": _USUAL_SIZE} | asked if platform == "desktop" else asked, plays=True)
        with settings.open(title) as game:
            runtime = runtime_of(game)
            del runtime.events.shortcuts["escape"]  # it leaves full screen, and a page has nothing to quit to
            script.setup(game)
            if game.state != "close":
                runtime.start(settings.ticks(game))
                while runtime.playing:
                    runtime.frame((yield))
        return replay_status(game)
