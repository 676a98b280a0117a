import pytest
from helpers import command


@pytest.mark.parametrize("arguments", [("run", "--headless", "--record"), ("profile", "--json")])
def test_an_output_never_replaces_the_script(tmp_path, arguments):
    (tmp_path / "game.py").write_text(script := "def setup(game): pass")
    done = command(arguments[0], "game.py", *arguments[1:], "game.py", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "game.py").read_text()) == (2, script)


@pytest.mark.parametrize(
    ("name", "line", "status", "message"),
    [
        ("run", "raise EOFError", 3, "EOFError"),
        ("run", "raise SystemExit('bye')", 3, "bye"),
        ("run", "game.close()", 0, "no screenshot"),
        ("profile", "game.close()", 2, "nothing to report"),
    ],
)
def test_a_script_that_stops_early(tmp_path, name, line, status, message):
    (tmp_path / "game.py").write_text(f"def setup(game): {line}")
    options = ("--headless", "--screenshot", "a.png") if name == "run" else ()
    done = command(name, "game.py", "--platform", "handheld", *options, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (status, True)


def test_a_traceback_starts_in_the_script(tmp_path):
    (tmp_path / "game.py").write_text("def setup(game):\n    game.on_update(lambda dt: 1 / 0)")
    lines = command("run", "game.py", "--platform", "handheld", "--headless", cwd=tmp_path).stderr.splitlines()
    assert lines[1].endswith('game.py", line 2, in <lambda>')
