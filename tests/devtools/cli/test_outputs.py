"""A command replaces its own unedited output, and nothing else."""

import io
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import ROOT, command, small_game
from PIL import Image

import pyengine as pe
from pyengine.base import storage
from pyengine.base.libraries import OLDEST_PILLOW, check_pillow
from pyengine.base.stamps import png_chunks
from pyengine.core.base.arrays import array_of, zeros
from pyengine.devtools.cli.main import commands
from pyengine.player.outputs import save_screenshot
from pyengine.testing import Screenshots

BLACK = zeros("uint8", 4, 4, 4)
PROFILE = "profile game.py --platform ps1 --frames 1"
WRITERS = {
    "out.json": f"{PROFILE} --json",
    "out.html": f"{PROFILE} --html",
    "out.trace": f"{PROFILE} --trace",
    "out.png": "track a.svg --size 32 -o",
    "out.svg": "track a.svg --size 32 --underlay",
}


def run(line):
    result = CliRunner().invoke(commands, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.py").write_text("def setup(game): pass")
    shutil.copy(ROOT / "pyengine/devtools/cli/template.svg", "a.svg")


def edit(path):
    if path.suffix == ".png":
        image = Image.open(path).copy()
        image.putpixel((0, 0), (1, 2, 3))
        image.save(path)
    else:
        path.write_bytes(re.sub(rb"<main>|</svg>|\"ms\"|\"ps1\"", lambda found: b" " + found[0], path.read_bytes()))


def unstamp(path):
    """Which leaves what pyengine 0.1 wrote."""
    stamp = rb"pyengine-stamp-\w{8}"
    forms = rb'(?s), "stamp": "%s"|<!-- %s -->(\n\Z)?|.{4}tEXtComment\0%s.{4}' % (stamp, stamp, stamp)
    path.write_bytes(re.sub(forms, b"", path.read_bytes()))
    assert b"pyengine-stamp" not in path.read_bytes()


def assert_refused(write, path):
    before = path.read_bytes()
    with pytest.raises(pe.AssetError, match=r"overwrite|left as it is"):
        write()
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", WRITERS)
def test_an_output_is_replaced_until_it_is_edited(name):
    path, line = Path(name), f"{WRITERS[name]} {name}"
    run(line)
    if name != "out.png":
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Path("a.svg").write_text(Path("a.svg").read_text("utf-8").replace("</svg>", "<g/></svg>"), "utf-8")
    run(line)
    if name != "out.json":  # whose older form is in tests/formats
        unstamp(path)
        run(line)
    edit(path)
    Path("game.py").write_text("def setup(game): 1 / 0")  # it is refused before any play
    assert_refused(lambda: run(line), path)


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_holds_something_else_is_kept(name):
    Image.new("RGBA", (32, 32)).save(logo := io.BytesIO(), "PNG")
    texts = b"<!doctype html><p>notes", b'{"traceEvents": []}', b"notes", Path("a.svg").read_bytes() + b"<!-- mine -->"
    for content in (logo.getvalue(), logo.getvalue()[:8], *texts):
        Path(name).write_bytes(content)
        assert_refused(lambda: run(f"{WRITERS[name]} {name}"), Path(name))


def test_outputs_do_not_replace_each_other():
    with pytest.raises(pe.AssetError, match="overwrite"):
        run(f"{PROFILE} --html x --trace ./x")
    run(f"{PROFILE} --json r.json --trace t.json")
    assert json.loads(Path("t.json").read_text())["traceEvents"]
    assert_refused(lambda: run(f"{PROFILE} --trace r.json"), Path("r.json"))
    run("track a.svg --size 32 -o t.png --underlay b.svg")
    assert_refused(lambda: save_screenshot(BLACK, Path("t.png")), Path("t.png"))
    shutil.copy("a.svg", "other.svg")
    assert_refused(lambda: run("track other.svg --size 32 --underlay b.svg"), Path("b.svg"))


def test_a_screenshot_is_a_valid_picture_and_replaces_only_another():
    path = Path("shot.png")
    for noise in np.random.default_rng(0).integers(0, 256, (2, 3, 5, 4), np.uint8):
        save_screenshot(array_of(noise), path)
    Image.open(path).verify()
    assert np.array_equal(Image.open(path), noise[..., :3]) and png_chunks(path.read_bytes())[-1][0] == b"IEND"
    edit(path)
    assert_refused(lambda: save_screenshot(BLACK, path), path)


def test_updating_references_keeps_other_pictures(tmp_path):
    shots = Screenshots(tmp_path, tmp_path, update=True)
    with small_game() as game:
        game.screenshot().save("old.png")
        shots.assert_matches(game, "old"), shots.assert_matches(game, "old")
        Image.new("RGB", (7, 5)).save("poster.png")
        assert_refused(lambda: shots.assert_matches(game, "poster"), Path("poster.png"))


@pytest.mark.parametrize(("refusals", "kept"), [(3, b"new"), (99, b"old")])
def test_a_file_that_windows_has_open_is_tried_again(monkeypatch, refusals, kept):
    errors, replace = [PermissionError(13, "in use")] * refusals, os.replace
    errors[0].winerror = 32

    def refusing(*names):
        if errors:
            raise errors.pop()
        replace(*names)

    Path("save").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(storage.time, "sleep", lambda seconds: None)
    if kept == b"old":
        with pytest.raises(pe.AssetError):
            storage.write_atomically("save", b"new")
    else:
        storage.write_atomically("save", b"new")
    assert Path("save").read_bytes() == kept and not list(Path().glob(".*.tmp"))


def test_a_console_that_lacks_a_letter_is_no_error():
    done = command("new", "Гонки", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr, Path("Гонки/game.py").is_file()) == (0, "", True)


def test_a_pillow_that_is_too_old_is_named(monkeypatch):
    assert f'"pillow>={OLDEST_PILLOW}"' in (ROOT / "pyproject.toml").read_text()
    check_pillow()
    monkeypatch.setattr("PIL.__version__", "9.4.0")
    with pytest.raises(pe.PlatformError, match=r"Pillow 11 or later.*9\.4\.0"):
        check_pillow()
