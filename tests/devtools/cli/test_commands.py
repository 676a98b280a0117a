import json
import subprocess

import pytest
from helpers import PYENGINE, command, wait_for
from PIL import Image

HEADLESS = ("--platform", "handheld", "--headless")
TOO_BIG = "def setup(game):\n    game.emit(capacity=10**6, name='[b]sparks')"


def test_profiling_a_real_circuit(shared, tmp_path):
    files = "--track", shared / "svg/commons_monza.svg", "--car", shared / "obj/kenney_race/race.obj"
    done = command(
        "profile",
        "racer",
        "--platform",
        "handheld",
        *files,
        "--frames",
        60,
        "--json",
        tmp_path / "r.json",
        DISPLAY=None,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(word in done.stdout for word in ("FPS", "particles", "cull", "vram", "6.0 MiB"))
    report = json.loads((tmp_path / "r.json").read_text())
    assert [report[key] for key in ("format", "platform", "frames", "fits")] == [1, "handheld", 60, True]
    host, memory = report["host"], report["memory"]
    assert 0 < host["frame_ms"]["p50"] <= host["frame_ms"]["p99"]
    assert sum(stage["mean"] for stage in host["stage_ms"].values()) == pytest.approx(1000 / host["fps"])
    assert any(asset["name"].startswith("race.obj") for asset in memory["assets"])
    for name, pool in memory["pools"].items():
        assert (
            0
            < sum(asset["bytes"] for asset in memory["assets"] if asset["pool"] == name)
            <= pool["peak"]
            < pool["limit"]
        )


def test_without_a_display_the_demo_plays_itself(tmp_path):
    done = command("demo", "--platform", "handheld", "--frames", 30, cwd=tmp_path, DISPLAY=None)
    assert (done.returncode, "no display" in done.stdout, "FPS" in done.stdout) == (0, True, True)
    assert len(Image.open(tmp_path / "racer.png").getcolors(10**6)) > 500


def test_the_autopilots_race_replays(tmp_path):
    assert command("demo", *HEADLESS, "--frames", 200, "--record", "race.json", cwd=tmp_path).returncode == 0
    assert "matches its recording" in command("demo", *HEADLESS, "--replay", "race.json", cwd=tmp_path).stdout
    assert "another state" in command("demo", *HEADLESS, "--replay", "race.json", "--length", 900, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "script", "status", "message"),
    [
        (
            ("run", "game.py", *HEADLESS, "--frames", 3),
            "def setup(game):\n    game.on_close(lambda: print(game.tick))",
            0,
            "3",
        ),
        (("run", "game.py", *HEADLESS), TOO_BIG, 1, "'[b]sparks' needs"),
        (("profile", "game.py", "--platform", "handheld", "--frames", 1), TOO_BIG, 1, "[b]sparks"),
        (("profile", "cube", "--platform", "handheld", "--min-fps", 1e9), "", 1, "Too slow"),
        (
            ("run", "game.py", *HEADLESS),
            "import pyengine\npyengine.Texture('gone.png')",
            2,
            "gone.png: there is no such file",
        ),
        (("run", "game.py", *HEADLESS), "", 2, "has no setup function"),
        (("run", "none.py"), "", 2, "none.py: there is no such file"),
        (("run", "cube"), "", 2, "pyengine demo cube"),
        (("run", "game.py"), "def setup(game): pass", 2, "no display"),
        (("demo", "racr"), "", 2, "did you mean 'racer'"),
        (("demo", "--platform", "gameboy"), "", 2, "unknown platform"),
        (("demo", *HEADLESS, "--track", "game.py"), "a", 2, "not well-formed"),
        (("demo", *HEADLESS, "--length", -4), "", 2, "length"),
        (("demo", "cube", "--length", 400), "", 2, "takes no --length"),
        (("profile", "cube", "--json", "no/report.json"), "", 2, "no folder"),
        (("run", "game.py", *HEADLESS), "def setup(game):\n    game.after(0.1, lambda: 1 / 0)", 3, 'game.py", line 2'),
        (("run", "game.py", *HEADLESS), "def setup(", 3, "SyntaxError"),
    ],
)
def test_exit_status(tmp_path, arguments, script, status, message):
    (tmp_path / "game.py").write_text(script)
    done = command(*arguments, cwd=tmp_path, DISPLAY=None)
    assert (done.returncode, "Traceback" in done.stderr) == (status, status == 3)
    assert message in done.stdout + done.stderr


def test_watch_restarts_on_a_change_and_survives_a_syntax_error(tmp_path):
    script = (
        "import pyengine as pe, shade\ndef setup(game):\n    game.hud.sprite(pe.Texture('a.png'), color=shade.COLOR)"
    )
    (tmp_path / "game.py").write_text(script)
    (tmp_path / "shade.py").write_text("COLOR = 'white'")
    Image.new("RGB", (8, 8), "yellow").save(tmp_path / "a.png")
    log, shot = tmp_path / "log", tmp_path / "shot.png"

    def shows(color):
        wait_for(lambda: shot.exists() and Image.open(shot).getpixel((2, 2)) == color, f"{color}: {log.read_text()}")

    arguments = [*PYENGINE, "run", "game.py", *HEADLESS, "--watch", "--frames", "1", "--screenshot", shot]
    with log.open("w") as errors, subprocess.Popen(arguments, cwd=tmp_path, stderr=errors) as watcher:
        try:
            shows((255, 255, 0))
            (tmp_path / "game.py").write_text("def setup(")
            wait_for(lambda: "SyntaxError" in log.read_text(), "the error")
            (tmp_path / "shade.py").write_text("COLOR = 'cyan'")
            (tmp_path / "game.py").write_text(script)
            shows((0, 255, 0))
            Image.new("RGB", (8, 8), "magenta").save(tmp_path / "a.png")
            shows((0, 0, 255))
            (tmp_path / "shade.py").write_text("COLOR = 'red'")
            shows((255, 0, 0))
        finally:
            watcher.kill()
