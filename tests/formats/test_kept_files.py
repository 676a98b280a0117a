"""The files beside this one are what users have stored. Every release must open them whole: never make them again."""

import json
import runpy
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import command

import pyengine as pe
from pyengine.device.profile import load_profile
from pyengine.devtools.profiling.reports.baseline import load_baseline
from pyengine.examples import racer
from pyengine.runtime.recording import Recording

HERE = Path(__file__).parent
SAVED = {"name": "Zoé ☃", "laps": [41.3, 1e-07, -2], "big": 2**70, "won": True, "ghost": None}


def test_save_1(game, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(HERE))
    assert game.save_file("save-1", version=3).read() == SAVED


def test_ghost_1():
    ghost = pe.Ghost.load(HERE / "ghost-1.json")
    poses = [(0, 1, 2, -3, 0, 0, 0, 1), (0.5, 1000.125, 2.1, -4, 0, 0.6, 0, 0.8), (1.25, 7, 8, 9, 0, 1, 0, 0)]
    assert ghost.time == 1.25 and np.array_equal(ghost.poses, np.float32(poses))


def test_recording_1():
    recording = Recording.load(HERE / "recording-1.json")
    assert (recording.platform, recording.size, recording.seed) == ("handheld", (200, 120), 7)
    assert (recording.physics, recording.plane, recording.ticks) == ("box2d", "xz", 7)
    assert (recording.engine, recording.state_hash) == ("0.1.0", "0304feb89cfe25242c41fef6f7b060c6")


def test_recording_1_plays(new_game):
    pytest.importorskip("pyb2d3")
    game, seen, key = new_game(None, replay=HERE / "recording-1.json"), [], pe.Key
    assert (game.platform, game.size, game.dt, game.has_physics) == ("handheld", (200, 120), 1 / 30, True)
    assert (game.save_file("save-1", version=3).read(), game.save_file("absent").read()) == (SAVED, None)
    game.on_update(lambda dt: seen.append((game.input.hold, game.input.pressed, game.input.stick, game.input.touch)))
    game.step(7, draw=False)
    idle, braking = (0, 0, (0, 0), None), key.A | key.STICK_DOWN
    assert seen == [
        idle,
        (braking, braking, (0, -1), None),
        (braking, 0, (0, -1), None),
        (key.STICK_DOWN, key.STICK_DOWN, (0.1, -1), None),
        (key.TOUCH, key.TOUCH | key.B, (0, 0), (12.5, 40)),
        idle,
        idle,
    ]


@pytest.mark.parametrize(
    ("name", "state"),
    [("arcade-1.json", "4f5fa9030959193403f1227ec9a17f0d"), ("arcade-2.json", "abd4eb55f7220e90fba8c23c45153c0b")],
)
def test_a_whole_game_replays_to_its_recorded_state(name, state):
    """In format 1 the press that clicks Play also fires a shot. In format 2 Enter clicks, and the autopilot is on."""
    done = command("run", HERE / "arcade.py", "--headless", "--replay", HERE / name)
    assert done.returncode == 0, done.stderr
    assert f"matches its recording: state {state}" in done.stdout


def test_a_race_of_format_1_replays_with_its_cars_and_particles_as_they_were():
    done = command("run", HERE / "race.py", "--headless", "--replay", HERE / "race-1.json")
    assert "matches its recording" in done.stdout, done.stderr


def test_a_recording_of_an_earlier_racer_still_drives(new_game):
    racer.setup(game := new_game(None, replay=HERE / "racer-1.json"))
    game.step(260, draw=False)
    assert next(each for each in game._runtime.scene.entities if each.name == "YOU").speed > 10


def test_recording_3(new_game):
    game = new_game(None, replay=HERE / "players-3.json")
    first, second, mouse = game.player(0), game.player(1), game.input.mouse
    game.step()
    assert (first.hold, second.pressed, second.triggers, second.second_stick) == (pe.Key.A, pe.Key.B, (0, 0.5), (1, 0))
    assert (mouse.position, mouse.motion, mouse.wheel, game.input.typed) == ((3, 4), (5, -6), 1, "Zoë")
    game.input.rebind(pe.Key.Y)
    game.step()
    assert (second.joined, second.connected, game.input.bindings["j"], mouse.wheel) == (True, False, pe.Key.Y, 0)


def test_recording_2():
    recording = Recording.load(HERE / "arcade-2.json")
    assert (recording.format, recording.engine, recording.platform, recording.seed) == (2, "0.2.0", "handheld", 5)
    assert (recording.autopilot, recording.ticks, recording.saves) == (True, 600, {"arcade": {"version": 1, "data": 2}})
    written = json.loads((HERE / "arcade-2.json").read_text())["changes"]
    assert json.loads(json.dumps(recording.changes())) == written


@pytest.mark.parametrize(
    ("bytes_lost", "ticks", "state"),
    [(0, 360, "0ceee8cbdd5ae0b2e91650d99d365220"), (20, 300, "4c5da552e6e168bcdeb474de9478905a")],
    ids=["between records", "within a record"],
)
def test_recording_2_that_a_kill_left_plays_to_its_last_whole_record(new_game, tmp_path, bytes_lost, ticks, state):
    """The states are those that the game had at these ticks, before it was killed."""
    data = (HERE / "arcade-2-killed.json").read_bytes()
    (path := tmp_path / "killed.json").write_bytes(data[: len(data) - bytes_lost])
    recording = Recording.load(path)
    assert (recording.ticks, recording.state_hash) == (ticks, None)
    game = new_game(None, replay=path)
    runpy.run_path(str(HERE / "arcade.py"))["setup"](game)
    game.step(ticks, draw=False)
    assert game.state_hash() == state


def assert_holds(loaded, written):
    if not isinstance(written, dict):
        assert loaded == (tuple(written) if isinstance(written, list) else written)
        return
    for key, value in written.items():
        assert_holds(loaded[key] if isinstance(loaded, dict) else getattr(loaded, key), value)


def test_profile_2(new_game):
    written = tomllib.loads((path := HERE / "profile-2.toml").read_text())
    assert (written.pop("format"), written.pop("extends")) == (2, "desktop")
    assert_holds(load_profile(path), written)
    assert new_game(path).size == (96, 64)


def test_profile_1(new_game):
    written = tomllib.loads((path := HERE / "profile-1.toml").read_text())
    assert written.pop("format") == 1
    assert_holds(load_profile(path), written)
    assert new_game(path).screenshot("both").size == (160, 176)


def keys_of(report, place=""):
    tables = report.items() if isinstance(report, dict) else ()
    return {place}.union(*(keys_of(value, f"{place}.{key}") for key, value in tables))


def test_report_1_is_a_baseline_and_its_fields_are_still_written(tmp_path):
    old = load_baseline(path := HERE / "report-1.json")
    assert old == json.loads(path.read_text())
    (tmp_path / "game.py").write_text("def setup(game): pass")
    options = ("--platform", "handheld", "--frames", 2, "--baseline", path, "--json", "new.json")
    assert command("profile", "game.py", *options, cwd=tmp_path).returncode == 0
    new = json.loads((tmp_path / "new.json").read_text())
    assert keys_of(old) - keys_of(new) == set()
    was = {figure["name"]: figure["old"] for figure in new["baseline"]["figures"]}
    assert (was["estimated FPS"], was["triangles"]) == (old["estimate"]["fps"], 12)
