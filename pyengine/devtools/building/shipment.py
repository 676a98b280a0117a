"""The folder that installs a game offline on one target."""

import os
import shutil
import sys
import venv
from collections.abc import Callable, Collection
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pyengine.base.storage import write_atomically
from pyengine.devtools.building.delivery import LISTING, MARK, STEPS, check_wheels, deliver
from pyengine.devtools.building.dependencies import download_dependencies, pip
from pyengine.devtools.building.targets import Target, host_target
from pyengine.devtools.building.tools import run
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.errors import PlatformError

HOST_PYTHON = "{}.{}".format(*sys.version_info)
TRIAL_FRAMES = 60

DISPENSABLE = {  # what a game loses with each, on a target that has no wheel of it
    "miniaudio": "plays silent",
    "pysdl2-dll": "needs X11 or the system's own SDL 2 for its window",
}

_INSTALL = """{name} {version}, for {target} with Python {python}. In this folder, with no network:

    {interpreter} -m venv{shared} env
    {scripts}python -m pip install -r requirements.txt
    {scripts}{name}
"""

_MISSING = """These have no wheel for {target} with Python {python}, and are not in the folder: {names}.
First install them on the target from its own packages, in those versions: pip refuses older ones. Debian 13 has
python3-numpy and python3-pil; Debian 12's Pillow is too old. Or make their wheels there with `pip wheel`, put those in
a folder that PIP_FIND_LINKS names, and build again.
"""

_GIVEN_UP = """The game {loss}: {name}, or a library that it needs, has no wheel for {target} with Python {python}.
To ship it, run `pip wheel {name}` on such a machine, put the wheels in a folder that PIP_FIND_LINKS names, and build
again.
"""


class Shipment:
    """Nothing reaches `folder` until all is ready, and tried if it can be."""

    def __init__(self, target: Target, python: str, scratch: Path, folder: Path, say: Callable[[str], None]) -> None:
        self.target, self.python, self.stage = target, python, scratch / "wheels"
        self._scratch, self._folder, self._say = scratch, folder, say
        self._runs_here = (target, python) == (host_target(), HOST_PYTHON)
        self._missing: list[Requirement] = []
        self._given_up: set[str] = set()

    def fetch(self, game: Wheel, engine: Wheel, dispensable: Collection[str]) -> None:
        """It reads only their requirements, so it can come before the engine is compiled."""
        shutil.rmtree(self.stage, ignore_errors=True)
        self.stage.mkdir(parents=True)
        self._say(f"{self.target.name}: downloading the dependencies for Python {self.python}")
        self._missing, self._given_up = download_dependencies(
            (game, engine), dispensable, self.target, self.python, self.stage
        )
        if self._missing and self._runs_here:
            raise PlatformError(self._gaps().rstrip())
        check_wheels(self.stage, self._folder)

    def installable(self, wheel: Wheel) -> Wheel:
        """Without the requirements that were given up, so that pip finds nothing amiss."""
        return wheel.without(lambda need: canonicalize_name(need.name) in self._given_up).labelled()

    def size_of(self, need: Requirement) -> int:
        """Of its wheel; 0 if it has none."""
        paths = self.stage.glob("*.whl")
        return sum(path.stat().st_size for path in paths if canonicalize_name(path.name.split("-")[0]) == need.name)

    def finish(self, game: Wheel, engine: Wheel) -> None:
        game.write(self.stage)
        engine.write(self.stage)
        self._describe(game)
        if self._runs_here:
            self._say(f"{self.target.name}: installing in a fresh environment, and playing {TRIAL_FRAMES} frames")
            self._try(game, self._scratch / "environment")
        deliver(self.stage, self._folder)
        for warning in self._warnings():
            self._say(f"Warning: {warning.rstrip()}")
        wheels = sorted(self.stage.glob("*.whl"))
        self._say("\n".join([f"{self.target.name}: its wheels are", *(f"  {path.name}" for path in wheels)]))
        size = sum(path.stat().st_size for path in wheels) / 2**20
        verdict = "it installs and plays" if self._runs_here else "it was not run here"
        self._say(f"Built {self._folder} ({size:.1f} MiB); {verdict}.")

    def _gaps(self) -> str:
        return _MISSING.format(target=self.target.name, python=self.python, names=", ".join(map(str, self._missing)))

    def _warnings(self) -> list[str]:
        where = {"target": self.target.name, "python": self.python}
        losses = [_GIVEN_UP.format(name=name, loss=DISPENSABLE[name], **where) for name in sorted(self._given_up)]
        return [self._gaps(), *losses] if self._missing else losses

    def _describe(self, game: Wheel) -> None:
        pins = sorted("==".join(path.name.split("-")[:2]) for path in self.stage.glob("*.whl"))
        pins += map(str, self._missing)  # so that pip checks the target's
        windows = self.target.name.startswith("windows")
        steps = _INSTALL.format(
            name=game.name,
            version=game.version,
            target=self.target.name,
            python=self.python,
            interpreter=f"py -{self.python}" if windows else f"python{self.python}",
            scripts="env\\Scripts\\" if windows else "env/bin/",
            shared=" --system-site-packages" * bool(self._missing),
        )
        listing = [f"# {MARK}", "--no-index", "--find-links .", *pins]
        texts = {LISTING: listing, STEPS: [steps, *self._warnings(), f"{MARK}."]}
        for name, lines in texts.items():
            write_atomically(self.stage / name, "\n".join([*lines, ""]).encode())

    def _try(self, game: Wheel, environment: Path) -> None:
        venv.create(environment, symlinks=os.name != "nt")
        scripts = environment / ("Scripts" if os.name == "nt" else "bin")
        python = shutil.which("python", path=scripts) or "python"
        # Neither this machine's packages nor its pip settings may make up for something that the folder lacks.
        alone = {"PYTHONPATH": "", "PIP_CONFIG_FILE": os.devnull, "PYENGINE_SAVES": ""}
        install = "--isolated", "--python", python, "install", "--no-compile", "-r", self.stage / LISTING
        run("Installing the game", *pip(), *install, folder=environment, variables=alone)
        play = scripts / game.name, "--headless", f"--frames={TRIAL_FRAMES}"
        run("Playing the installed game", *play, folder=environment, variables=alone)
