"""The folder that installs a game offline on one target."""

import os
import re
import shutil
import sys
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pyengine.building.dependencies import download_dependencies, pip
from pyengine.building.targets import Target, host_target
from pyengine.building.tools import run
from pyengine.building.wheel import Wheel
from pyengine.errors import AssetError, PlatformError
from pyengine.storage import read_bytes, write_atomically

HOST_PYTHON = "{}.{}".format(*sys.version_info)
TRIAL_FRAMES = 60

_MARK = "Written by `pyengine build`"
_TEXTS = ("requirements.txt", "INSTALL.txt")

_INSTALL = """{name} {version}, for {target} with Python {python}. In this folder, with no network:

    {interpreter} -m venv{shared} env
    {scripts}python -m pip install{alone} -r requirements.txt
    {scripts}{name}
"""

_MISSING = """These have no wheel for {target} with Python {python}, and are not in the folder: {names}.
Install them on the target from its own packages (on Debian, such as python3-numpy), or make their wheels there with
`pip wheel`, put those in a folder that PIP_FIND_LINKS names, and build again. A game plays without etcpak if its ETC1
textures were all baked, and without pygame-ce where there is X11.
"""


@dataclass(frozen=True)
class Shipment:
    game: Wheel
    engine: Wheel
    target: Target
    python: str

    def build(self, folder: Path, say: Callable[[str], None]) -> None:
        """Nothing reaches `folder` until all is ready, and tried if it can be."""
        with TemporaryDirectory(prefix="pyengine-") as scratch:
            stage = Path(scratch, "wheels")
            stage.mkdir()
            say(f"{self.target.name}: downloading the dependencies for Python {self.python}")
            missing = download_dependencies((self.game, self.engine), self.target, self.python, stage)
            gaps = _MISSING.format(target=self.target.name, python=self.python, names=", ".join(missing))
            runs_here = (self.target, self.python) == (host_target(), HOST_PYTHON)
            if missing and runs_here:
                raise PlatformError(gaps.rstrip())
            self.game.write(stage)
            self.engine.write(stage)
            self._describe(stage, gaps if missing else "")
            if runs_here:
                say(f"{self.target.name}: installing in a fresh environment, and playing {TRIAL_FRAMES} frames")
                self._try(stage, Path(scratch, "environment"))
            _deliver(stage, folder)
        if missing:
            say(f"Warning: {gaps.rstrip()}")
        size = sum(path.stat().st_size for path in folder.glob("*.whl")) / 2**20
        say(f"Built {folder} ({size:.1f} MiB); {'it installs and plays' if runs_here else 'it was not run here'}.")

    def _describe(self, stage: Path, gaps: str) -> None:
        pins = sorted("==".join(path.name.split("-")[:2]) for path in stage.glob("*.whl"))
        windows = self.target.name.startswith("windows")
        steps = _INSTALL.format(
            name=self.game.name,
            version=self.game.version,
            target=self.target.name,
            python=self.python,
            interpreter=f"py -{self.python}" if windows else f"python{self.python}",
            scripts="env\\Scripts\\" if windows else "env/bin/",
            shared=" --system-site-packages" * bool(gaps),
            alone=" --no-deps" * bool(gaps),
        )
        texts = [f"# {_MARK}", "--no-index", "--find-links .", *pins], [steps, *[gaps] * bool(gaps), f"{_MARK}."]
        for name, lines in zip(_TEXTS, texts, strict=True):
            write_atomically(stage / name, "\n".join([*lines, ""]).encode())

    def _try(self, stage: Path, environment: Path) -> None:
        venv.create(environment, symlinks=os.name != "nt")
        scripts = environment / ("Scripts" if os.name == "nt" else "bin")
        python = shutil.which("python", path=scripts) or "python"
        # Neither this machine's packages nor its pip settings may make up for something that the folder lacks.
        alone = {"PYTHONPATH": "", "PIP_CONFIG_FILE": os.devnull, "PYENGINE_SAVES": ""}
        install = "--isolated", "--python", python, "install", "--no-compile", "-r", stage / _TEXTS[0]
        run("Installing the game", *pip(), *install, folder=environment, variables=alone)
        play = scripts / self.game.name, "--headless", f"--frames={TRIAL_FRAMES}"
        run("Playing the installed game", *play, folder=environment, variables=alone)


def check_destination(folder: Path) -> None:
    if not next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists()).is_dir():
        raise AssetError(folder, "cannot be written: it is a file, or inside one")
    for path in (folder / name for name in _TEXTS):
        if path.exists() and _MARK.encode() not in read_bytes(path):
            raise AssetError(path, "was not written by a build, so it will not be replaced; choose another -o")


def _deliver(stage: Path, folder: Path) -> None:
    """Of what is there already, only the wheels that an earlier build listed are removed."""
    listing = folder / _TEXTS[0]
    earlier = (
        re.findall(r"(?m)^(\S+)==(\S+)$", read_bytes(listing).decode(errors="replace")) if listing.exists() else []
    )
    new = sorted(stage.iterdir(), key=lambda path: path.name in _TEXTS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in new:
            write_atomically(folder / path.name, read_bytes(path))
        for path in folder.glob("*.whl"):
            if tuple(path.name.split("-")[:2]) in earlier and not (stage / path.name).exists():
                path.unlink()
    except OSError as error:
        raise AssetError(folder, f"cannot be written: {error.strerror}") from None
