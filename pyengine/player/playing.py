"""Plays a game that has been set up, and says how that went."""

from collections.abc import Callable
from importlib import import_module

from pyengine.game import Game, runtime_of
from pyengine.player.outputs import check_distinct, check_output, check_screenshot, save_screenshot
from pyengine.player.settings import Settings
from pyengine.player.status import Status, say
from pyengine.runtime import real_time
from pyengine.runtime.interrupts import stopping_gently
from pyengine.runtime.runtime import Runtime


def check_outputs(settings: Settings) -> None:
    check_output(settings.screenshot, "--screenshot")
    check_output(settings.record, "--record")
    check_distinct(settings.replay, settings.screenshot)
    check_distinct(settings.record, settings.screenshot)
    if settings.screenshot is not None:
        check_screenshot(settings.screenshot)


def play_through(game: Game, settings: Settings, look: Callable[[], object] = lambda: None) -> None:
    """From a scene that has just been set up. In real time, `look` is called after each frame."""
    ticks, runtime = settings.ticks(game), runtime_of(game)
    if settings.headless and not settings.throttle:
        with stopping_gently(runtime.stop):
            while runtime.ticks != ticks and not runtime.quitting:
                runtime.frame()
    elif game.state != "close":
        wait = _throttled(runtime) if settings.throttle else real_time.full_speed

        def wait_and_look(frame_started: float) -> None:
            wait(frame_started)
            look()

        real_time.play(runtime, ticks, wait_and_look)
    if settings.screenshot is not None and game.state == "close":
        say("Warning: the game closed itself, so there is no screenshot; use game.quit().")
    elif settings.screenshot is not None:
        save_screenshot(runtime.picture(), settings.screenshot)


def replay_status(game: Game) -> Status:
    """Says how a closed game's replay went, if it had one."""
    if (replay := runtime_of(game).replay) is None:
        return Status.FINE
    if replay.fault is not None:
        say(f"Error: {replay.fault}.")
        return Status.CHECK_FAILED
    if replay.matches:
        print(f"The replay matches its recording: state {replay.recording.state_hash}")
    elif replay.recording.state_hash is None:
        say("The recorded game was cut short, so there is no final state to check the replay against.")
    return Status.FINE


def _throttled(runtime: Runtime) -> Callable[[float], None]:
    """It is part of the profiler, and so is loaded by name."""
    wait: Callable[[float], None] = import_module("pyengine.devtools.profiling.estimate.throttle").throttled(runtime)
    return wait
