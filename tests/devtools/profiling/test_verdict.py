"""All that a script holds counts, once, whoever allocated it."""

import ctypes
import gc
import mmap
import sqlite3
import sys
from collections import deque

import numpy as np
import pytest
from PIL import Image

import pyengine as pe
from pyengine.devtools.profiling.measuring import measure
from pyengine.devtools.profiling.reports.report import build_report
from pyengine.player.settings import Settings

MIB = 2**20
SIZE = 40 * MIB

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads glibc's and Linux's counts")


def report_of(setup, frames=3, platform="handheld", **options):
    settings = Settings(platform, "software", frames, None, None, script={"size": (16, 16)}, **options)
    with settings.open("", "warn") as game:
        return build_report(measure(game, setup, settings))


def heap_of(report):
    return report["memory"]["python_heap"]["bytes"]


def faults_of(report):
    return [each["subject"] for each in report["memory"]["over"]]


class Keeper(pe.GameObject):
    pass


def database(game):
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a)")
    connection.executemany("insert into t values (zeroblob(?))", [(MIB,)] * (SIZE // MIB))
    return connection


def from_a_save(game):
    save = game.save_file("a/b")
    save.write(["x" * 100_000] * (SIZE // 100_000))
    return save.read()


MAKERS = {
    "bytes": lambda game: bytes(SIZE),
    "untouched array": lambda game: np.zeros(SIZE, np.uint8),
    "view": lambda game: np.ones(SIZE, np.uint8)[:1],
    "array of objects": lambda game: np.array([bytearray(SIZE), None], object),
    "small objects": lambda game: [bytes(400) + b"!" * (n % 2) for n in range(SIZE // 442)],
    "image": lambda game: Image.new("RGBA", (4096, 2560), "red"),
    "mapping": lambda game: mmap.mmap(-1, SIZE),
    "C array": lambda game: ctypes.create_string_buffer(SIZE),
    "database": database,
    "save": from_a_save,
    "texels": lambda game: pe.Texture(np.broadcast_to(np.uint8(1), (2560, 4096))).pixels,
}


@on_linux
@pytest.mark.parametrize("maker", MAKERS)
def test_what_is_kept_counts_once(maker):
    def setup(game):
        game.spawn(cls=Keeper).kept = MAKERS[maker](game)

    report = report_of(setup)
    assert (heap_of(report), faults_of(report)) == (pytest.approx(SIZE, rel=0.15), ["Python heap"])
    assert report["memory"]["python_heap"]["lines"][0]["origin"].startswith(("test_verdict.py:", "C libraries"))


@on_linux
@pytest.mark.parametrize("when", ["setup", "tick", "next scene"])
@pytest.mark.parametrize("maker", ["untouched array", "small objects", "image"])
def test_what_comes_and_goes_counts_at_its_peak(maker, when):
    def use(game):
        MAKERS[maker](game)

    def setup(game):
        game.after(0, lambda: use(game) if when == "tick" else game.change_scene(use))

    report = report_of(use if when == "setup" else setup)
    assert (heap_of(report), report["fits"]) == (pytest.approx(SIZE, rel=0.2), False)


@pytest.mark.parametrize("when", ["setup", "tick"])
def test_the_hosts_copies_of_assets_do_not_count(when):
    def paint(game):
        for shade in range(8):
            texture = pe.Texture(np.broadcast_to(np.uint8(shade), (1024, 1024)))
            game.spawn(pe.Mesh.plane(60 + shade), material=pe.Material(texture=texture))

    report = report_of(paint if when == "setup" else lambda game: game.after(0, lambda: paint(game)))
    assert (heap_of(report) < 2 * MIB, report["fits"]) == (True, True)


def test_an_asset_counts_the_same_before_and_after_it_is_spawned():
    def setup(game, spawns):
        meshes = [pe.Mesh.plane(100).transformed(pe.Mat4.scale(n + 1)) for n in range(5)]
        game.after(2 / 60, lambda: [game.spawn(mesh) for mesh in meshes if spawns])

    kept, shown = (report_of(lambda game, each=each: setup(game, each), 5)["memory"] for each in (False, True))
    assert kept["pools"]["linear"]["peak"] == pytest.approx(shown["pools"]["linear"]["peak"], abs=5 * 128)
    assert sum("not in use" in each["detail"] for each in kept["assets"]) == 5


@on_linux
def test_each_scenes_own_memory_goes_with_it():
    def level(game):
        chart = Image.new("L", (2048, 2048), 9)
        game.after(0.3, lambda: chart and game.change_scene(level))

    report = report_of(level, 200)
    assert (heap_of(report), report["fits"], len(report["scenes"])) == (pytest.approx(4 * MIB, rel=0.1), True, 12)
    assert report["seconds"] == pytest.approx(200 / 60)


LEAKS = {  # and the bytes a tick
    "blocks": (lambda game, kept: kept.append(bytes(10_000)), 10_040),
    "small objects": (lambda game, kept: kept.append([game.tick + 0.5] * 40), 408),
    "textures": (lambda game, kept: kept.append(pe.Texture(np.zeros((64, 64)))), 8192),
    "emitters": (lambda game, kept: game.emit(capacity=1000), {"linear": 80_000, "heap": 32_000}),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_steady_growth_fails_with_its_line_and_time(leak):
    (make, rate), kept = LEAKS[leak], []
    report = report_of(lambda game: (kept.clear(), game.on_update(lambda dt: make(game, kept))), 200)
    growth = report["memory"]["growth"]
    pool = report["memory"]["pools"][growth["pool"]]
    assert (faults_of(report), growth["origin"].split(":")[0]) == (["growth"], "test_verdict.py")
    rate = rate[growth["pool"]] if isinstance(rate, dict) else rate  # the two fill at nearly the same time
    assert growth["bytes_a_second"] == pytest.approx(60 * rate, rel=0.25)
    assert growth["seconds"] == pytest.approx((200 + (pool["limit"] - pool["peak"]) / rate) / 60, rel=0.3)


@pytest.mark.parametrize("shape", ["filled", "sawtooth", "step"])
def test_memory_that_is_bounded_does_not_fail(shape, request):
    gc.disable()  # the profiler itself must hold nothing until a collection
    request.addfinalizer(gc.enable)

    def setup(game):
        kept = deque(maxlen=100)

        @game.on_update
        def update(dt):
            if shape != "step" or game.tick == 150:
                kept.append(bytes(MIB if shape == "step" else 20_000))
            if shape == "sawtooth" and game.tick % 70 == 0:
                kept.clear()

    assert faults_of(report_of(setup, 240)) == []


@pytest.mark.parametrize(("distinct", "most"), [(False, (2**18 - 160) // 184), (True, 2**18 // (184 + 160))])
def test_the_command_buffer_overflows(distinct, most):
    def setup(game, objects):
        for n in range(objects):
            paint = pe.Material(color=(n % 256, n // 256, 0) if distinct else "red")
            game.spawn(large, position=(0, 0, -90), material=paint)

    large = pe.Mesh.sphere(40)  # too large to batch
    reports = [report_of(lambda game, objects=objects: setup(game, objects), 1) for objects in (most, most + 1)]
    assert [faults_of(report) for report in reports] == [[], ["command buffer"]]
    assert "merge" in [each["kind"] for each in reports[1]["advice"]]


def charged_libraries(report):
    return {each["name"].split()[0] for each in report["memory"]["assets"] if each["kind"] == "python"} - {"Python"}


def test_only_the_games_own_libraries_are_charged(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")

    def setup(game, asks):
        crowd = game.spawn_many(
            pe.Mesh.quad(), [(0, 0, 0)], material=pe.Material(texture=pe.Texture(tmp_path / "a.png"))
        )
        game.on_update(lambda dt: asks and crowd.positions.sum())

    assert charged_libraries(report_of(lambda game: setup(game, False))) == set()
    assert charged_libraries(report_of(lambda game: setup(game, True))) == {"numpy"}


def test_a_library_that_the_device_cannot_have_fails_until_a_profile_lists_it(tmp_path):
    pytest.importorskip("pybullet")
    (own := tmp_path / "own.toml").write_text("extends = 'handheld'\n[memory.libraries.pybullet]\ncode = 9\ndata = 9")
    lacking, listed, roomy = (
        report_of(print, 1, each, physics="bullet") for each in ("handheld", str(own), "arm-linux")
    )
    assert (faults_of(lacking), "no known build" in lacking["notes"][0]) == (["pybullet"], True)
    assert (listed["fits"], roomy["fits"], charged_libraries(roomy)) == (True, True, {"pybullet"})
