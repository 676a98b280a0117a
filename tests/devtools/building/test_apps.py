"""Real apps, with conda-forge's Python in them. `make cross-test` plays those for other machines."""

import hashlib
import io
import os
import plistlib
import re
import signal
import struct
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from elftools.elf.elffile import ELFFile
from helpers import ROOT, command, wait_for
from PIL import Image, ImageGrab

import pyengine as pe
from pyengine.devtools.building import conda
from pyengine.devtools.building.apps import macos, portmaster
from pyengine.devtools.building.apps.binaries import newest_symbols, stripped
from pyengine.devtools.building.apps.interpreter import Interpreter
from pyengine.devtools.building.apps.launchers import launcher
from pyengine.devtools.building.targets import TARGETS, host_target

pytestmark = pytest.mark.skipif(host_target() != TARGETS["linux-x86_64"], reason="the apps are for x86-64 Linux")

GAME = """
import ctypes, os, sqlite3, sys
import pyengine as pe

def setup(game):
    game.background = (250, 120, 10)
    cube = game.spawn(pe.Mesh.cube(), position=(0, 0, -4), material=pe.Material(texture=pe.Texture("icon.png")))
    print(sqlite3.connect(":memory:").execute("select 6 * 7").fetchone(), "あ".encode("shift_jis"), flush=True)

    @game.on_update
    def play(dt):
        cube.yaw += game.random.random()
        if game.input.pressed & pe.Key.A:
            game.save_file("presses").write({"a": 1})
            game.background = (10, 90, 200)
        if os.environ.get("FAULT") == "script":
            1 / 0
        if os.environ.get("FAULT") == "native":
            ctypes.string_at(8)
"""


def build(project, *options, **variables):
    return command("build", project, "--frames", 5, "--platform", "ps1", *options, **variables)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    (project := tmp_path_factory.mktemp("app") / "Tin Cup").mkdir()
    (project / "game.py").write_text(GAME)
    (project / "LICENSE").write_text("Ours.")
    Image.new("RGB", (32, 32), "lime").save(project / "icon.png")
    done = build(project, "--target", "linux-x86_64", "--app")
    assert done.returncode == 0, done.stderr
    place = project.with_name("it's $HOME: ünpacked")
    subprocess.run([sys.executable, "-c", UNZIP, project / "dist/tin-cup-linux-x86_64.zip", place], check=True)
    return project, place / "tin-cup"


UNZIP = """
import os, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as archive:
    for entry in archive.infolist():
        os.chmod(archive.extract(entry, sys.argv[2]), entry.external_attr >> 16)
"""


def start(folder, home, *options, **variables):
    hostile = {"PYTHONHOME": "/nowhere", "PYTHONPATH": str(home), "PYTHONINSPECT": "1", "PYTHONWARNINGS": "error"}
    (home / "os.py").write_text("raise SystemExit('the player was heeded')")
    environment = {"HOME": str(home), **hostile, **variables}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([folder / "tin-cup", *options], cwd=home, env=environment, **pipes)


def test_it_reaches_the_unbuilt_state_and_picture_and_writes_nothing_in_its_folder(built, tmp_path):
    project, folder = built
    before = sorted(folder.rglob("*"))
    unbuilt = "--headless", "--platform", "ps1", "--frames", 30, "--screenshot", tmp_path / "unbuilt.png"
    assert command("run", project, *unbuilt, "--record", tmp_path / "run.rec").returncode == 0
    said = start(folder, tmp_path, "--headless", "--replay=run.rec", "--screenshot=built.png").communicate()[0]
    assert said.startswith("(42,) b'\\x82\\xa0'\nThe replay matches its recording")
    assert Image.open(tmp_path / "built.png").tobytes() == Image.open(tmp_path / "unbuilt.png").tobytes()
    assert sorted(folder.rglob("*")) == before


def test_it_holds_what_play_needs_with_its_licences_and_nothing_of_this_machine(built):
    project, folder = built
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    ours = [os.fsencode(each) for each in (ROOT, project, Path.home() / ".cache", sys.prefix)]
    assert [name for name, content in files.items() if any(each in content for each in ours)] == []
    assert not [name for name in files if re.search("numpy|PIL|devtools|importers|examples|_ssl|icon.png", name)]
    licensed = {name.split("/")[1].partition("-")[0] for name in files if name.startswith("licenses/")}
    assert licensed >= {"tin", "python", "pyengine", "pyglet", "miniaudio", "cffi", "libffi", "libzlib", "libsqlite"}


def test_a_player_plays_it_and_has_a_save(built, server, tmp_path):
    def sees(color):
        wait_for(lambda: color in [each for _, each in ImageGrab.grab(xdisplay=server).getcolors(1 << 20)], color)

    def press(key):
        subprocess.run(["xdotool", "mousemove", "300", "300", "key", "--delay", "80", key], env={"DISPLAY": server})

    with start(built[1], tmp_path, DISPLAY=server) as game:
        try:
            sees((255, 123, 8))
            press("x")
            press("z")
            sees((8, 90, 206))
            press("Escape")
            assert game.wait(30) == 0
        finally:
            game.kill()
    assert len(list(tmp_path.glob(".local/share/pyengine-games/tin cup/presses*"))) == 1


@pytest.mark.parametrize(
    ("fault", "status", "logged"),
    [("script", 3, "ZeroDivisionError"), ("native", -signal.SIGSEGV, "Segmentation fault")],
)
def test_a_crash_leaves_a_log_and_shows_a_message(built, server, tmp_path, fault, status, logged):
    def shows_the_message():
        return (64, 16, 20) in [each for _, each in ImageGrab.grab(xdisplay=server).getcolors(1 << 20)]

    with start(built[1], tmp_path, DISPLAY=server, FAULT=fault) as game:
        wait_for(shows_the_message, "the message")
        dismiss = ["xdotool", "mousemove", "200", "100", "key", "Escape"]
        wait_for(lambda: subprocess.run(dismiss, env={"DISPLAY": server}) and not shows_the_message(), "it to go")
        assert game.wait(30) == status
    log = (tmp_path / ".local/share/pyengine-games/tin cup/crash.log").read_text()
    assert logged in log and 'game.py", line' in log


def test_a_zip_is_the_same_each_time_and_one_that_was_edited_is_kept(built, tmp_path):
    project, name = built[0], "tin-cup-linux-x86_64.zip"
    (tmp_path / name).write_bytes(first := (project / "dist" / name).read_bytes())
    assert build(project, "--target", "linux-x86_64", "--app", "-o", tmp_path).returncode == 0
    assert (tmp_path / name).read_bytes() == first
    with zipfile.ZipFile(tmp_path / name, "a") as archive:
        archive.writestr("mine.txt", "")
    done = build(project, "--target", "linux-x86_64", "--app", "-o", tmp_path)
    assert done.returncode == 2 and "will not overwrite" in done.stderr and "Playing" not in done.stderr


def test_what_cannot_be_had_is_said_in_one_message(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text("def setup(game): pass")
    done = build(tmp_path, "--target", "linux-armv7l", "--app")
    assert done.returncode == 2 and "leave out --app" in done.stderr
    done = build(tmp_path, "--target", "linux-x86_64", "--app", PYENGINE_CONDA_CHANNEL=(tmp_path / "gone").as_uri())
    assert done.returncode == 2 and re.fullmatch(r"Error: Fetching python.*build again\.", done.stderr.splitlines()[-1])

    (channel := tmp_path / "channel/noarch").mkdir(parents=True)  # it has a Python, and no Bullet
    (channel / "repodata.json").write_text('{"packages": {}}')
    real = conda.packages
    monkeypatch.setattr(conda, "packages", lambda *asked: {} if len(asked) < 3 else real(*asked))
    monkeypatch.setenv("PYENGINE_CONDA_CHANNEL", channel.parent.as_uri())
    with pytest.raises(pe.PlatformError, match=r"uses Bullet, and .* has no pybullet for linux-aarch64"):
        Interpreter(TARGETS["linux-aarch64"], "3.11", with_bullet=True)


def test_a_stripped_file_keeps_its_segments_and_its_versions():
    whole = (conda.packages("linux-64", "python=3.11")["python"] / "bin/python3.11").read_bytes()
    before, after = ELFFile(io.BytesIO(whole)), ELFFile(io.BytesIO(small := stripped(whole)))
    assert len(small) < len(whole) / 2
    assert [each.data()[64:] for each in after.iter_segments()] == [each.data()[64:] for each in before.iter_segments()]
    needed = [each.name for _, all_of in after.get_section_by_name(".gnu.version_r").iter_versions() for each in all_of]
    assert newest_symbols(small) == max(tuple(map(int, name[6:].split("."))) for name in needed)


def test_the_windows_launcher_has_the_icon_and_no_console():
    pefile = pytest.importorskip("pefile")
    program = pefile.PE(data=launcher(TARGETS["windows-amd64"], "x.dll", "game", Image.new("RGBA", (256, 256), "red")))
    assert program.OPTIONAL_HEADER.Subsystem == pefile.SUBSYSTEM_TYPE["IMAGE_SUBSYSTEM_WINDOWS_GUI"]
    icons, groups = program.DIRECTORY_ENTRY_RESOURCE.entries
    places = (each.directory.entries[0].data.struct for each in icons.directory.entries)
    images = [Image.open(io.BytesIO(program.get_data(each.OffsetToData, each.Size))) for each in places]
    assert [(each.width, each.getpixel((0, 0))) for each in images] == [
        (n, (255, 0, 0, 255)) for n in (16, 32, 48, 256)
    ]
    assert [each.id for each in groups.directory.entries] == [1]


def test_the_macos_bundle_is_sealed():
    """Read as Apple's cs_blobs.h lays it out."""
    program = launcher(TARGETS["macos-arm64"], "python", "game", Image.new("RGBA", (256, 256)))
    files = macos.bundle("cup", "Tin <Cup>", "1.0", program, {"icon.icns": b"icon", "runtime/a.py": b"pass"})
    data, at = files["Contents/MacOS/cup"], 32
    while (header := struct.unpack_from("<4I", data, at))[0] != 0x1D:
        if data[at + 8 : at + 18] == b"__LINKEDIT":
            mapped, start, size = struct.unpack_from("<3Q", data, at + 32)
            assert start + size == len(data) and size <= mapped and mapped % 16384 == 0
        at += header[1]
    assert header[2] + header[3] == len(data)
    blob = data[header[2] :]
    slots = dict(struct.iter_unpack(">2I", blob[12 : 12 + 8 * int.from_bytes(blob[8:12])]))
    directory = blob[slots[0] :]
    hashes, name, special, pages, limit = struct.unpack_from(">5I", directory, 16)
    expected = [files["Contents/_CodeSignature/CodeResources"], blob[slots[2] :][:12], files["Contents/Info.plist"]]
    expected += [data[:limit][4096 * page :][:4096] for page in range(pages)]
    assert directory[hashes - 32 * special :].startswith(b"".join(hashlib.sha256(each).digest() for each in expected))
    assert limit == header[2] and 0 <= 4096 * pages - limit < 4096
    info, seal = (plistlib.loads(files[f"Contents/{each}"]) for each in ("Info.plist", "_CodeSignature/CodeResources"))
    assert (
        directory[name:].startswith(info["CFBundleIdentifier"].encode() + b"\0") and info["CFBundleName"] == "Tin <Cup>"
    )
    assert seal["files2"]["Resources/runtime/a.py"] == {"hash2": hashlib.sha256(b"pass").digest()}


def test_a_ports_title_stays_text_and_it_takes_nothing_that_the_firmware_owns():
    title = '$(touch x) "Cup" <&>\n'
    files = portmaster.port("tin-cup", title, "tin_cup_game", b"", {"a": b""})
    scripts = [name for name in files if "/" not in name]
    assert scripts == ["Touch X Cup.sh", "Touch X Cup (measure).sh"] and b"touch" not in files[scripts[0]]
    assert ElementTree.fromstring(files["tin_cup/gameinfo.xml"]).findtext("game/name") == title
    for name, content, cause in [
        ("pygame.libs/libSDL2-2-abc.so", b"", "the firmware's own"),
        ("fast.so", b"\x7fELF\2\1 GLIBC_2.17\0GLIBC_2.34\0", "fast.so needs GLIBC 2.34, and handhelds have 2.30"),
    ]:
        with pytest.raises(pe.PlatformError, match=cause):
            portmaster.check_fits_firmware({name: content})


def test_the_second_launcher_measures_with_none_of_the_tools_libraries(built, tmp_path):
    """The suite is cut short, and the package is the app's."""
    package = next(built[1].glob("runtime/lib/*/site-packages/tin_cup_game"))
    program = f"""
import sys, pathlib
sys.modules.update(dict.fromkeys(["numpy", "PIL", "click", "rich", "pyengine.importers"]))
from pyengine.devtools.profiling.calibrating import calibration
all_of = calibration.possible_trials
calibration.possible_trials = lambda renderer: all_of(renderer)[:3]
from pyengine.devtools.profiling.on_device import measure_device
measure_device(pathlib.Path({str(package)!r}), title="Tin Cup", platform="ps1")
"""
    done = subprocess.run([sys.executable, "-c", program, "--frames=9"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert '"frames": 9' in (tmp_path / "report.json").read_text()
    assert tomllib.loads((tmp_path / "device.toml").read_text())["screen"] == {"width": 320, "height": 240}
