"""Real processes, stopped as people stop them, with the mixer's thread running."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import wait_for

import pyengine as pe
from pyengine.runtime.recording import Recording

GAME = """
import pathlib, time, pyengine as pe

def setup(game):
    cube = game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
    game.on_close(lambda: print("closed"))
    game.after(0.05, pathlib.Path("playing").touch)

    @game.on_update
    def slowly(dt):
        time.sleep(0.01)  # so that a signal nearly always comes in the middle of a tick
        cube.yaw += game.random.random()
"""
SOUND = """
    from _miniaudio import lib
    from pyengine.platforms.speaker import Speaker
    Speaker.__init__.__defaults__ = ([lib.ma_backend_null],)  # a real thread, that needs no card
    import os; os.environ["SDL_AUDIODRIVER"] = "dummy"
    game.audio.music(pe.Sound([0.5, -0.5] * 99))
"""
HEADLESS, RECORD = ("--headless", "--frames", "1000000"), ("--record", "run.json")


@pytest.mark.parametrize(
    ("window", "options", "stop"),
    [
        ("pyglet", RECORD, signal.SIGINT),
        ("pyglet", RECORD, "close"),
        ("pyglet", ("--watch",), "destroy"),
        ("sdl", RECORD, "destroy"),
        ("sdl", RECORD, "close"),
        ("sdl", ("--watch",), signal.SIGINT),
        (None, HEADLESS + RECORD, signal.SIGTERM),
        (None, ("--headless", "--frames", "9", "--watch"), signal.SIGHUP),
    ],
)
def test_it_closes_cleanly_and_its_recording_replays(play, new_game, request, tmp_path, window, options, stop):
    if window:
        request.getfixturevalue("gl" if window == "pyglet" else "sdl")
    (tmp_path / "game.py").write_text(GAME + SOUND)
    status = 0 if isinstance(stop, str) else 128 + stop
    with play("run", "game.py", *options, status=status, PYENGINE_WINDOW=window or "") as player:
        wait_for((tmp_path / "playing").exists, "the game")
        if stop == "close":
            player.close_window()
        elif stop == "destroy":
            player.do("windowclose", player.window)
        else:
            (player.process if window else player).send_signal(stop)
    assert (tmp_path / "log").read_text().strip() == "closed"
    if "--record" in options:
        recording, names = Recording.load(tmp_path / "run.json"), {}
        game = new_game("handheld", replay=tmp_path / "run.json")
        exec(GAME.replace("time.sleep", "abs").replace('"playing"', repr(str(tmp_path / "playing"))), names)
        names["setup"](game)
        game.step(recording.ticks, draw=False)
        assert recording.ticks >= 3 and game.state_hash() == recording.state_hash


def test_a_stuck_tick_is_interrupted(play, tmp_path):
    (tmp_path / "game.py").write_text(GAME + "        pathlib.Path('stuck').touch(); time.sleep(999)")
    with play("run", "game.py", *HEADLESS, *RECORD, status=130) as process:
        wait_for((tmp_path / "stuck").exists, "the game")
        process.send_signal(signal.SIGINT)
    assert ((tmp_path / "log").read_text().strip(), Recording.load(tmp_path / "run.json").ticks) == ("closed", 1)


def test_a_programs_own_handler_is_kept_and_any_thread_may_run_a_game(game):
    seen, usual = [], signal.signal(signal.SIGTERM, lambda *_: seen.append("signal"))
    try:
        game.after(0, lambda: signal.raise_signal(signal.SIGTERM))
        game.run(3)
    finally:
        signal.signal(signal.SIGTERM, usual)
    assert (seen, game.tick) == (["signal"], 3)
    with ThreadPoolExecutor() as thread:
        thread.submit(pe.run, seen.append, ticks=1, headless=True, renderer="software", size=(8, 8)).result()
    assert seen[1].tick == 1


def test_a_games_own_saves_do_not_restart_it(play, sdl, tmp_path):
    saving = "    save = game.save_file('laps')\n    game.every(0.1, lambda: save.write(save.read(0) + 1))\n"
    (tmp_path / "game.py").write_text(GAME + saving + "    game.after(0.7, pathlib.Path('saved').touch)")
    with play("run", "game.py", "--watch", PYENGINE_WINDOW="sdl") as player:
        wait_for(lambda: (tmp_path / "saved").exists() or (tmp_path / "log").read_text(), "the saves")
        player.close_window()
    assert (tmp_path / "log").read_text().strip() == "closed"
