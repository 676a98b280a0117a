"""Follows docs/porting.md."""

import re
import sys
from importlib import import_module

import numpy as np
import pytest
from helpers import ROOT, picture
from pyengine.platforms import window

import pyengine as pe
from pyengine import platforms
from pyengine.runtime import options


def example(language, start=""):
    (code,) = re.findall(
        rf"```{language}\n({re.escape(start)}.*?)```", (ROOT / "docs/porting.md").read_text(), re.DOTALL
    )
    return code


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    """As if the example's file were in the checkout."""
    names = []

    def add(package, path):
        file = tmp_path / path.rpartition("/")[2]
        file.write_text(example("python", f"# {path}"))
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        names.append(f"{package.__name__}.{file.stem}")
        return import_module(names[-1])

    yield add
    for name in names:
        del sys.modules[name]


def test_a_profile(new_game, tmp_path):
    (tmp_path / "square.toml").write_text(example("toml"))
    game = new_game(tmp_path / "square.toml", renderer=None)
    assert (game.size, game.renderer, game.memory.pools["ram"].limit) == ((720, 720), "software", 256 << 20)


def test_a_window(new_game, add_module, tmp_path, monkeypatch):
    monkeypatch.setitem(window.WINDOWS, "fb", add_module(window, "platforms/window/frame_buffer.py").FrameBuffer)
    monkeypatch.setenv("PYENGINE_WINDOW", "fb")
    monkeypatch.setenv("FRAMEBUFFER", str(device := tmp_path / "fb"))
    with pytest.raises(pe.PlatformError, match="there is no frame buffer"):
        new_game(headless=False)
    device.touch()
    game = new_game(headless=False, renderer=None)
    game.spawn(pe.Mesh.cube(), position=(1, 0, -4), material=pe.Material(color="orange"))
    game.step(2)
    assert np.array_equal(np.fromfile(device, np.uint8).reshape(64, 96, 4)[..., 2::-1], picture(game))


def test_a_renderer(new_game, add_module, monkeypatch):
    add_module(platforms, "platforms/scanlines.py")
    monkeypatch.setattr(options, "RENDERERS", (*options.RENDERERS, "scanlines"))
    game = new_game(renderer="scanlines")
    game.background = (200, 100, 50)
    assert picture(game)[:2, 0].tolist() == [[200, 100, 50], [0, 0, 0]]


def test_the_toolchain_is_the_one_that_is_built_with():
    assert example("cmake") == (ROOT / "platforms/toolchains/manylinux_2_17_aarch64.cmake").read_text()
