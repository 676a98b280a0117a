import subprocess
import sys

import pytest
from helpers import command
from PIL import Image


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_new_project_passes_its_own_test(tmp_path):
    project = tmp_path / "deep" / "Grand Prix é!"
    assert command("new", project).returncode == 0
    assert {"common", "font", "gui", "meadow"} == {path.name for path in (project / "data").iterdir()}
    assert (project / "README.md").read_text("utf-8").startswith("# Grand Prix é!")
    tests = [sys.executable, "-m", "pytest", "-p", "pyengine.testing", "--rootdir", project, project]
    result = subprocess.run(tests, capture_output=True, text=True, timeout=120)
    assert "1 passed" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("example", ["cube", "racer"])
def test_a_copy_of_an_example_runs_on_its_own_files(tmp_path, example):
    assert command("new", tmp_path, "--from", example).returncode == 0
    assert not any(b"pyengine.examples" in path.read_bytes() for path in tmp_path.rglob("*.py"))
    options = "--platform", "handheld", "--headless", "--frames", 2, "--screenshot", tmp_path / "shot.png"
    result = command("run", tmp_path / "game.py", *options)
    assert result.returncode == 0, result.stderr
    with Image.open(tmp_path / "shot.png") as shot:
        assert len(shot.getcolors(2**24)) > 1


@pytest.mark.parametrize(
    ("options", "cause"), [((), "test_game.py: already exists"), (("--from", "cub"), "did you mean 'cube'")]
)
def test_nothing_is_overwritten_or_left_half_made(tmp_path, options, cause):
    (tmp_path / "test_game.py").write_text("mine")
    before, result = contents(tmp_path), command("new", tmp_path, *options)
    assert (result.returncode, contents(tmp_path)) == (2, before)
    assert cause in result.stderr
