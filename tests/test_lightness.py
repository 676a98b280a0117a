"""What the engine itself costs a game, as far as that can be counted. Timings are in tools/bench."""

import gc
import subprocess
import sys
import tracemalloc
from importlib.util import find_spec

import numpy as np
import pytest

import pyengine as pe

ONE_CUBE = """
import pyengine as pe
game = pe.Game(headless=True, renderer="software")
game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
game.step()
"""
SMALL_SCRIPT = """
import pyengine as pe
game = pe.Game("handheld", headless=True)
game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
game.emit(rate=60, position=(0, 0, -4))
game.hud.text("Hello")
game.step(60)
game.state_hash()
"""
RACER = """
from pyengine.devtools.cli.main import main
sys.argv[1:] = "demo racer --platform handheld --headless --frames 20".split()
main()
"""
REPORT = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], *sys.modules))
"""
NEVER_HEADLESS = {
    "hashlib", "importlib.resources", "numpy.ma", "numpy.random", "ssl", "tarfile", "tempfile",
    "pyengine.devtools.building.engine", "pyengine.platforms.speaker",
}  # fmt: skip
NOT_FOR_A_SMALL_SCRIPT = {
    "ast", "ctypes", "dataclasses", "inspect", "json", "signal", "subprocess", "threading", "unicodedata", "zlib",
    "pyengine.audio", "pyengine.devtools", "pyengine.importers", "pyengine.physics.body", "pyengine.player",
    "pyengine.racing", "pyengine.scene.animation", "pyengine.scene.crowd", "pyengine.world",
}  # fmt: skip
NOT_FOR_A_CUBE = {*NOT_FOR_A_SMALL_SCRIPT, "pyengine.assets.fonts"}
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def peak_and_modules(code):
    done = subprocess.run([sys.executable, "-c", REPORT + code], capture_output=True, text=True, check=True)
    kibibytes, *modules = done.stdout.split()
    return int(kibibytes) / 1024, set(modules)


def libraries_in(modules):
    """Those beyond Python's own."""
    added = {name.partition(".")[0] for name in modules - peak_and_modules("")[1]}
    return {name for name in added if not name.startswith(("_cy", "cython"))} - sys.stdlib_module_names


def test_each_banned_module_exists():
    assert [name for name in NEVER_HEADLESS | NOT_FOR_A_CUBE if not find_spec(name)] == []


@linux
@pytest.mark.parametrize(
    ("code", "banned"), [(ONE_CUBE, NOT_FOR_A_CUBE), (SMALL_SCRIPT, NOT_FOR_A_SMALL_SCRIPT)], ids=["cube", "script"]
)
def test_a_small_game_imports_no_library_and_no_heavy_module(code, banned):
    modules = peak_and_modules(code)[1]
    assert libraries_in(modules) == {"pyengine"}
    assert (modules - peak_and_modules("")[1]) & (NEVER_HEADLESS | banned) == set()


@linux
def test_a_small_script_adds_little_to_pythons_own_memory():
    assert peak_and_modules(SMALL_SCRIPT)[0] - peak_and_modules("")[0] < 11  # CPython's own is about 9 MiB


@pytest.mark.parametrize("switch", ["enable", "disable"])
def test_importing_leaves_the_garbage_collector_as_it_was(switch):
    code = f"import gc; gc.{switch}(); import pyengine; print(gc.isenabled())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(switch == "enable")


@linux
def test_the_headless_racer_is_small():
    mebibytes, modules = peak_and_modules(RACER)
    assert "pyengine.racing.race" in modules
    readers = {"numpy", "PIL", "svgelements", "charset_normalizer"}
    assert libraries_in(modules) == {"pyengine", "click", *readers}
    assert modules & NEVER_HEADLESS == set()
    assert mebibytes < 64


def furnish(game, count):
    cube, places = pe.Mesh.cube(), np.random.default_rng(0).uniform(-30, 30, (count, 3))
    for place in places.tolist():
        game.spawn(cube, position=place)
    for number in range(1 + count // 100):
        game.spawn_many(cube, places, static=number % 2)
        game.emit(rate=60, position=(0, 0, -5))
        game.hud.text(number)
        game.hud.button("Pause", game.quit)
    return game


def python_lines(action):
    events = []

    def trace(frame, event, argument):
        events.append(event)
        return trace

    usual = sys.gettrace()
    gc.collect()  # or another test's finalisers could run meanwhile
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(usual)
    return events.count("line")


@pytest.mark.parametrize("platform", ["desktop", "handheld"])
def test_a_frames_python_is_short_and_the_same_for_any_number_of_objects(new_game, platform, renderer):
    lines = []
    for count in (1, 300):
        game = furnish(new_game(platform, renderer=renderer, size=(40, 24)), count)
        game.step(3)
        lines.append(python_lines(game.step))
    assert 0 < lines[0] == lines[1] < 150


def test_a_busy_game_does_not_grow(new_game):
    game, cube = furnish(new_game(size=(16, 16)), 10), pe.Mesh.cube()
    clock = game.hud.text()

    @game.on_update
    def churn(dt):
        with game.zone("churn"):
            clock.text = f"{game.time:06.2f}"
            game.after(0.1, game.spawn(cube, position=(0, 0, -5)).destroy)

    def held_after(frames):
        game.step(frames)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled, later = held_after(300), held_after(1000)
    finally:
        tracemalloc.stop()
    assert later - settled < 4 * 1000  # less than a pointer a frame
