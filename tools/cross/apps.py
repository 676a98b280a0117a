"""Builds the racer as players get it, and plays it in a window: the Windows app in Wine, and the port in qemu."""

import json
import os
import shlex
import subprocess
import sys
import time
import tomllib
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

from pyengine.devtools.building.engine.pythons import unpack_from_debian
from pyengine.devtools.building.tools import cache_folder, drafted, require, run
from pyengine.errors import PlatformError

from .machines import debian, wine_variables

PYENGINE = sys.executable, "-m", "pyengine"
TICKS, PATIENCE = 90, 120
OLD_FIRMWARE = ("libsdl2-2.0-0", "libudev1", "libstdc++6", "zlib1g", "libasound2")  # Debian 11: glibc 2.31, SDL 2.0.14

# Stands in for PortMaster's. With no binfmt, a function of the game's own name starts the emulator.
CONTROL = """
directory={directory}
CFW_NAME=standin ESUDO="" GPTOKEYB="note gptokeyb"
note() {{ echo "$1" >> {notes}; }}
get_controls() {{ sdl_controllerconfig="standin"; }}
pm_platform_helper() {{ eval "function $1 {{ {emulator} $1 \\"\\$@\\"; }}"; }}
pm_message() {{ :; }}
pm_finish() {{ note finish; }}
"""


@contextmanager
def display(width: int, height: int) -> Iterator[str]:
    command = [require("Xvfb", "Playing in a window", "Install xvfb."), "-displayfd", "1", "-noreset"]
    command += ["-screen", "0", f"{width}x{height}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def unpacked(folder: Path, target: str, into: Path, *options: str) -> Path:
    """With no run bits, as from a card. Returns a recording of the unbuilt game."""
    project, recording = folder / "racer", into / "race.rec"
    if not project.exists():
        run("Starting the racer", *PYENGINE, "new", project, "--from=racer")
    run(f"Building for {target}", *PYENGINE, "build", project, f"--target={target}", "--frames=200", *options)
    with zipfile.ZipFile(project / f"dist/racer-{target}.zip") as archive:
        archive.extractall(into)
    run(
        "Recording", *PYENGINE, "run", project, "--headless", f"--frames={TICKS}", f"--record={recording}", *options[1:]
    )
    return recording


def expect(holds: object, what: str) -> None:
    if not holds:
        raise PlatformError(f"Expected {what}")


def output_of(command: list[str | Path], variables: Mapping[str, str], seconds: int = PATIENCE) -> str:
    lines: list[str] = []
    limit = "timeout", str(seconds)  # a crash's message waits for a click
    run("Playing", *limit, *command, variables=variables, on_line=lines.append)
    return "".join(lines)


def wait_until(seen: Callable[[], object], game: subprocess.Popen[bytes], what: str) -> None:
    end = time.monotonic() + PATIENCE
    while not seen():
        expect(time.monotonic() < end and game.poll() is None, what)
        time.sleep(0.2)


def play_by_hand(command: list[str | Path], variables: Mapping[str, str], covers: float, picture: Path) -> None:
    """Waits for a picture over that share of the display, and quits by the keyboard."""
    environment = os.environ | variables

    def drawn() -> bool:
        screen = ImageGrab.grab(xdisplay=variables["DISPLAY"])
        screen.save(picture)
        lit = 1 - screen.convert("L").histogram()[0] / (screen.width * screen.height)
        return lit >= covers and not screen.getcolors(200)

    def quits() -> bool:
        subprocess.run(["xdotool", "mousemove", "200", "200", "click", "1", "key", "Escape"], env=environment)
        return game.poll() is not None

    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as game:
        try:
            wait_until(drawn, game, "the game in a window")
            time.sleep(1)
            wait_until(lambda: quits() or (time.sleep(2), game.poll() is not None)[1], game, "Escape to quit")
        finally:
            game.kill()
    expect(game.returncode == 0, f"status 0, not {game.returncode}")


def check_windows_app(folder: Path, pictures: Path) -> str:
    recording = unpacked(folder, "windows-amd64", home := folder / "a player's ünpacked", "--app", "--platform=ps1")
    command: list[str | Path] = [
        require("wine", "Running the app", "Install wine and wine64."),
        home / "racer/racer.exe",
    ]
    with display(1280, 960) as name:
        variables = wine_variables() | {"DISPLAY": name, "PYTHONHOME": "Z:/nowhere", "PYTHONINSPECT": "1"}
        expect("replay matches" in output_of([*command, f"--replay={recording}"], variables), "the same state")
        play_by_hand(command, variables, 0.4, pictures / "windows-app.png")
    return "the app plays in a window under Wine, and reaches the same state"


def check_port(folder: Path, pictures: Path) -> str:
    recording = unpacked(folder, "portmaster", ports := folder / "roms/ports", "--app")
    firmware = cache_folder() / "pythons" / "debian-11-arm64"
    if not firmware.is_dir():
        with drafted(firmware) as draft:
            unpack_from_debian("arm64", draft, *OLD_FIRMWARE, sources=debian("bullseye"))
            (draft / "lib/ld-linux-aarch64.so.1").resolve(strict=True)
    qemu = require("qemu-aarch64", "Running the port", "Install qemu-user.")
    (control := folder / "home/PortMaster/control.txt").parent.mkdir(parents=True)
    emulator, notes = shlex.join([qemu, "-cpu", "cortex-a53", "-L", str(firmware)]), folder / "notes"
    control.write_text(CONTROL.format(directory=str(ports.parent)[1:], notes=notes, emulator=emulator))
    command: list[str | Path] = ["bash", ports / "Racer.sh"]
    with display(720, 720) as name:
        variables = {"DISPLAY": name, "XDG_DATA_HOME": str(folder / "home"), "SDL_AUDIODRIVER": "dummy"}
        variables |= {"PYTHONHOME": "/nowhere", "PYENGINE_SAVES": ""}
        said = output_of([*command, f"--replay={recording}"], variables)
        expect("replay matches" in said and "Warning" not in said, f"the same state, and sound, in:\n{said}")
        play_by_hand(command, variables, 0.99, pictures / "port.png")
        expect(notes.read_text().split() == ["gptokeyb", "finish"] * 2, "PortMaster's helpers to be called")
        if os.environ.get("PYENGINE_MEASURE"):  # it takes minutes in an emulator
            output_of(["bash", ports / "Racer (measure).sh", "--frames=60"], variables, 1800)
            expect(json.loads((ports / "racer/report.json").read_text())["frames"] == 60, "a report")
            expect(tomllib.loads((ports / "racer/device.toml").read_text())["costs"], "a profile")
    return "the port fills the screen through SDL 2.0.14 under qemu, and reaches the same state"


CHECKS = {"linux-aarch64": check_port, "windows-amd64": check_windows_app}
