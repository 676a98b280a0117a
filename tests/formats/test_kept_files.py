"""The files beside this one are what users have stored. Every release must open them whole: never make them again."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import command

import pyengine as pe
from pyengine.device.profile import load_profile
from pyengine.devtools.profiling.baseline import load_baseline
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


def assert_holds(loaded, written):
    if not isinstance(written, dict):
        assert loaded == (tuple(written) if isinstance(written, list) else written)
        return
    for key, value in written.items():
        assert_holds(loaded[key] if isinstance(loaded, dict) else getattr(loaded, key), value)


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
