"""A game is the same however it is started, and from wherever."""

import json
import os
import signal
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from helpers import PYENGINE, command, wait_for
from PIL import Image

import pyengine as pe
from pyengine.base.home import Home
from pyengine.runtime.recording import Recording
from pyengine.runtime.save_folders import game_folder

GAME = """
import pyengine as pe

LOGO = pe.Texture("art/logo.png")

def start(game):
    print(game.platform, game.size, round(1 / game.dt), game.random.random(), LOGO.size, open("words.txt").read())

if __name__ == "__main__":
    options = {"size": (64, 48), "seed": 5}
    pe.run(start, platform="handheld", headless=True, ticks=2, **options)
"""
SEEN = "handheld (64, 48) 30 0.6229016948897019 (8, 8) hello"


def python(*arguments, cwd, **environment):
    options = {"cwd": cwd, "env": os.environ | environment, "capture_output": True, "text": True, "timeout": 120}
    return subprocess.run([sys.executable, *map(str, arguments)], **options)


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "kart").joinpath("art").mkdir(parents=True)
    (tmp_path / "art").mkdir()
    Image.new("RGB", (8, 8)).save(folder / "art/logo.png")
    Image.new("RGB", (4, 4)).save(tmp_path / "art/logo.png")  # a decoy
    (folder / "words.txt").write_text("hello")
    (folder / "pyproject.toml").write_text("[tool.pyengine]\ntick_rate = 30")
    (folder / "game.py").write_text(GAME)
    return folder


@pytest.mark.parametrize(
    "start", [("kart/game.py",), ("-m", "pyengine", "run", "kart"), ("-m", "pyengine", "profile", "kart/game.py")]
)
def test_it_has_the_same_options_and_files(project, start):
    done = python(*start, cwd=project.parent)
    assert (done.returncode, done.stdout.splitlines()[0], done.stdout.count("hello")) == (0, SEEN, 1), done.stderr


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("a.png", "pe.Texture({})"),
        ("a.png", "pe.Heightmap.load({}, height=1)"),
        ("a.ttf", "pe.Font({})"),
        ("a.png", "pe.Font({}, cell=(1, 1))"),
        ("a.obj", "pe.load_model({})"),
        ("a.wav", "pe.Sound({})"),
        ("a.svg", "pe.Track.from_svg({})"),
        ("a.cub", "pe.GridMap.load({})"),
        ("a.json", "pe.Ghost.load({})"),
        ("a.json", "pe.Game(replay={})"),
        ("a.toml", "pe.Game({})"),
        ("", "pe.Resources('data').texture('a.png')"),
    ],
)
def test_every_reader_looks_beside_the_script(tmp_path, monkeypatch, name, load):
    (tmp_path / "kart/data").mkdir(parents=True)
    (tmp_path / "kart" / (name or "data/a.png")).write_bytes(b"\0broken")
    main = SimpleNamespace(__file__=str(tmp_path / "kart/game.py"), __spec__=None)
    monkeypatch.setitem(sys.modules, "__main__", main)
    with pytest.raises(pe.AssetError) as refusal:
        eval(load.format(repr(name)))
    assert "no such" not in refusal.value.cause


def test_the_command_line_goes_first_and_names_files_from_its_own_folder(project):
    outputs = "--screenshot", "shot.png", "--record", "play.rec"
    done = command("run", "kart", "--platform", "ps1", "--seed", 0, *outputs, cwd=project.parent)
    assert done.stdout.startswith("ps1 (320, 240) 30 0.844")
    assert Image.open(project.parent / "shot.png").size == (320, 240)
    again = command("run", "kart", "--replay", "play.rec", cwd=project.parent)
    assert again.stdout.startswith(done.stdout) and "matches" in again.stdout


@pytest.mark.parametrize(
    ("main", "platform"),
    [
        ("print('a tool')", "desktop"),
        ("import starting; starting.go(setup)", "ps1"),
        ("import pyengine, sys; pyengine.run(setup, platform=sys.argv[1])", "desktop"),
        ("import pyengine, sys; sys.exit('give a level'); pyengine.run(setup)", "desktop"),
    ],
)
def test_a_main_block_runs_only_to_reach_the_games_start(tmp_path, main, platform):
    (tmp_path / "starting.py").write_text("from pyengine import run\ndef go(setup): run(setup, platform='ps1')")
    (tmp_path / "game.py").write_text(f"def setup(game): print(game.platform)\nif __name__ == '__main__':\n    {main}")
    done = command("run", "game.py", "--headless", "--renderer", "software", "--frames", 1, cwd=tmp_path)
    assert (done.returncode, done.stdout.strip()) == (0, platform)


WANDERING = """
import pyengine as pe

def setup(game):
    herd = {{game.spawn(name=name) for name in {{"ox", "yak", "elk", "gnu", "ram", "hog", "doe"}}}}
    game.on_autopilot(lambda: setattr(game.input, "stick", (game.random.uniform(-1, 1), 0)))

    @game.on_update
    def wander(dt):
        for each in herd:
            each.x += game.random.random() * ord(each.name[0]) * game.input.stick.x * game.autopilot
        {change}

if __name__ == "__main__":
    pe.run(setup, platform="ps1", headless=True, {options})
"""


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ("", 0, "matches its"),
        ("if game.tick == 9: game.close()", 0, "matches its"),
        ("game.camera.x += 1", 1, "another state"),
        ("if game.tick == 4: game.quit()", 1, "tick 4 of 9"),
        ("if game.tick == 4: game.close()", 1, "tick 4 of 9"),
        ("if game.tick == 4: raise SystemExit", 1, "tick 4 of 9"),
    ],
)
def test_a_replay_matches_or_exits_with_1(tmp_path, change, status, message):
    (tmp_path / "game.py").write_text(WANDERING.format(change="", options=""))
    command("run", "game.py", "--headless", "--frames", 9, "--record", "a.rec", cwd=tmp_path, PYTHONHASHSEED="1")
    (tmp_path / "game.py").write_text(WANDERING.format(change=change, options="replay='a.rec', ticks=12"))
    done = command("run", "game.py", "--headless", "--replay", "a.rec", cwd=tmp_path, PYTHONHASHSEED="2")
    assert (done.returncode, message in done.stdout + done.stderr) == (status, True)
    assert python("game.py", cwd=tmp_path, PYTHONHASHSEED="0").returncode == status


def test_a_profile_judges_a_replay_that_the_script_exits(tmp_path):
    (tmp_path / "game.py").write_text(WANDERING.format(change="", options=""))
    command("run", "game.py", "--headless", "--frames", 9, "--record", "a.rec", cwd=tmp_path)
    (tmp_path / "game.py").write_text(WANDERING.format(change="if game.tick == 4: raise SystemExit(0)", options=""))
    done = command("profile", "game.py", "--replay", "a.rec", cwd=tmp_path)
    assert (done.returncode, "tick 4 of 9" in done.stderr) == (1, True)


def test_what_a_script_does_after_play_does_not_run_before_it(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__init__.py").write_text("from .start import play")
    (tmp_path / "app/start.py").write_text("import pyengine as pe\ndef play(setup): pe.run(setup, platform='ps1')")
    script = """
import app
def setup(game):
    try: 1 / 0
    except ZeroDivisionError: print(game.platform)
    finally: print("played")
if __name__ == "__main__":
    try: app.play(setup)
    except: print("crashed")
    finally: print("saved")
"""
    (tmp_path / "game.py").write_text(script)
    assert command("run", "game.py", "--headless", "--frames", 1, cwd=tmp_path).stdout == "ps1\nplayed\n"


def test_the_commands_arguments_are_not_the_scripts(tmp_path):
    (tmp_path / "game.py").write_text("import sys\nTOP = sys.argv[1:]\ndef setup(game): print(TOP, sys.argv[1:])")
    assert command("run", "game.py", "--headless", "--frames", 1, cwd=tmp_path).stdout == "[] []\n"


@pytest.mark.parametrize("start", [("-m", "game"), ("-m", "cProfile", "-o", "times", "kart/game.py")])
def test_it_is_the_same_game_under_pythons_own_tools(project, start):
    assert python(*start, cwd=project if "game" in start else project.parent).stdout.split()[:4] == SEEN.split()[:4]


def test_a_game_that_its_script_never_closes_still_ends_in_order(tmp_path):
    script = "import pyengine as pe\ngame = pe.Game('ps1', headless=True, record='a.rec')\n"
    done = python("-c", script + "game.on_close(lambda: print('closed'))\ngame.run(2)\ngame.run(1)", cwd=tmp_path)
    assert (done.stdout, done.stderr, Recording.load(tmp_path / "a.rec").ticks) == ("closed\n", "", 3)


def test_a_recording_outlasts_a_kill(tmp_path, new_game):
    script = """
import os, pyengine as pe
with pe.Game("ps1", headless=True, record="a.rec") as game:
    game.after(2.5, lambda: game.save_file("late").read())
    while game.tick < 300:
        game.input.stick = (game.tick / 300, 0)
        game.step(draw=False)
    os.kill(os.getpid(), 9)
"""
    assert python("-c", script, cwd=tmp_path).returncode == -signal.SIGKILL
    recording = Recording.load(path := tmp_path / "a.rec")
    assert recording.ticks >= 240 and (recording.saves, recording.state_hash) == ({"late": None}, None)
    path.write_bytes(path.read_bytes()[:-9])  # a flat battery, in the middle of a write
    game, seen = new_game(None, replay=path), []
    game.on_update(lambda dt: seen.append(game.input.stick.x))
    game.step(180, draw=False)
    assert seen == [tick / 300 for tick in range(180)]


@pytest.mark.parametrize("edit", [{}, {"seed": 3}, {"note": "the bug is at tick 2"}])
def test_only_an_unedited_recording_is_recorded_over(tmp_path, new_game, edit):
    with new_game(record=(path := tmp_path / "a.rec")) as game:
        game.save_file("laps").read()
        game.input.stick = (0.1, 1)
        game.step(3)
    path.write_text(json.dumps(json.loads(path.read_text()) | edit, indent=1))
    assert Recording.load(path).ticks == 3
    with pytest.raises(pe.AssetError, match=r"has been edited.*left as it is") if edit else nullcontext():
        new_game(record=path)


def test_a_watch_restart_closes_the_game_and_starts_a_fresh_one(tmp_path):
    script = """
import pyengine as pe
def setup(game):
    print("start", game.platform, int(game.input.hold), game.tick, flush=True)
    game.on_close(lambda: print("saved", flush=True))
    game.on_autopilot(lambda: game.input.press(pe.Key.A))
pe.run(setup, platform="{}")
"""
    (tmp_path / "game.py").write_text(script.format("ps1"))
    log, arguments = tmp_path / "log", [*PYENGINE, "run", "game.py", "--headless", "--watch", "--frames", "3"]
    with log.open("w") as output, subprocess.Popen(arguments, cwd=tmp_path, stdout=output) as watcher:
        try:
            wait_for(lambda: "saved" in log.read_text(), "the first game")
            (tmp_path / "game.py").write_text(script.format("handheld"))
            wait_for(lambda: log.read_text().count("saved") == 2, "the second game")
        finally:
            watcher.kill()
    assert log.read_text().splitlines() == ["start ps1 0 0", "saved", "start handheld 0 0", "saved"]


SAVING = """
from pyengine.runtime.save_file import SaveFile
from pyengine.runtime.saves import Saves  # as a game with a window has them
save = SaveFile("progress", 1, None, Saves(on_disk=True, replayed=None))
print(save.read())
save.write({!r})
"""


def test_games_of_one_name_keep_their_saves_when_they_move_together(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))

    def folders(top, games):
        return {game: game_folder(Home(tmp_path / top / game / "src/main.py", None)) for game in games}

    for game in "ab":
        (tmp_path / "old" / game / "src").mkdir(parents=True)
        (tmp_path / "old" / game / "src/main.py").touch()
    before = folders("old", "ab")
    (tmp_path / "old").rename(tmp_path / "new")
    assert folders("new", "ba") == before and before["a"] != before["b"]


def test_each_game_has_its_own_saves_and_starts_from_those_of_the_first_release(tmp_path):
    (old := tmp_path / "user data/pyengine/progress.json").parent.mkdir(parents=True)
    old.write_text(text := json.dumps({"kind": "pyengine save", "format": 1, "version": 1, "data": "old"}))
    scripts = ["kart/game.py", "maze/game.py", "kart/editor.py", "other/kart/game.py"]
    for script in scripts:
        (tmp_path / script).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / script).write_text(SAVING.format(script))
    found = [python(script, cwd=tmp_path).stdout.strip() for script in scripts * 2]
    assert (found, old.read_text()) == (["old"] * 4 + scripts, text)
    (tmp_path / "maze").rename(tmp_path / "other/maze")
    assert python("game.py", cwd=tmp_path / "other/maze").stdout.strip() == "maze/game.py"


@pytest.mark.parametrize("name", ["खेल", "น้ำ", "\U0001f3c1", "猫" * 100, "Zoé"])
def test_a_save_may_be_named_in_any_script(tmp_path, monkeypatch, new_game, name):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    new_game().save_file(name).write(name)
    script = f"import pyengine as pe; print(ascii(pe.Game('ps1', headless=True).save_file({name!a}).read()))"
    in_ascii = python("-c", script, cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert in_ascii.stdout.strip() == ascii(name)


def test_a_name_is_the_same_however_its_accents_are_stored(game):
    game.save_file("Zoé").write(1)
    assert game.save_file("Zoé").read() == 1
