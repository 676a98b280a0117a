"""Lays out a port as PortMaster's packaging guide asks, for the card of an ARM64 handheld."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from pyengine.devtools.building.apps.archive import under
from pyengine.devtools.building.apps.binaries import newest_symbols
from pyengine.errors import PlatformError

FROM_THE_FIRMWARE = ("libSDL2", "libstdc++", "libgcc_s", "libGL", "libEGL")

_OLDEST_FIRMWARE = {"GLIBC": (2, 30), "GLIBCXX": (3, 4, 28)}  # ArkOS
_PAD = "back start guide a b x y l1 l2 l3 r1 r2 r3 up down left right"
_PAD += "".join(f" {side}_analog_{way}" for side in ("left", "right") for way in ("up", "down", "left", "right"))
_NOTICE = 'pm_message "Measuring this device. It takes several minutes, and the screen stays dark."\n'
_README = """# {title}

Copy `{script}.sh`, `{script} (measure).sh` and the folder `{port}` to the `ports` folder on the card. It needs
PortMaster. To quit, press Select and Start together. Saves are in `{port}/saves`, and the last run's log is
`{port}/log.txt`.

The second script is for the game's author. It times the device and the game, and writes `device.toml` and
`report.json` in the folder.
"""


def port_name(name: str) -> str:
    return name.replace("-", "_")


def process_name(name: str) -> str:
    """What PortMaster's quit keys look for. Linux keeps 15 letters of it."""
    return f"{port_name(name)[:7]}.aarch64"


def check_fits_firmware(files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        if Path(name).name.startswith(FROM_THE_FIRMWARE):
            raise PlatformError(f"A port must use the firmware's own {Path(name).name}, and the game brings {name}.")
        for library, oldest in _OLDEST_FIRMWARE.items():
            if (needed := newest_symbols(content, library)) > oldest:
                versions = (".".join(map(str, each)) for each in (needed, oldest))
                raise PlatformError("{} needs {} {}, and handhelds have {}.".format(name, library, *versions))


def port(name: str, title: str, module: str, screenshot: bytes, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """`files` go in the port's folder."""
    folder = port_name(name)
    script = " ".join(re.findall(r"[A-Za-z0-9]+", title if title.isascii() else name))[:60].strip().title() or "Game"
    template = Path(__file__).with_name("port.sh").read_text()
    template = template.replace("@PORT@", folder).replace("@PROCESS@", process_name(name))
    scripts = {
        f"{script}.sh": template.replace("@NOTICE@", "").replace("@COMMAND@", f"{module} --fullscreen"),
        f"{script} (measure).sh": template.replace("@NOTICE@", _NOTICE).replace("@COMMAND@", f"{module}.measure"),
    }
    glibc = ".".join(map(str, max(map(newest_symbols, files.values()))))
    about: dict[str, object] = {"title": title, "desc": title, "inst": "Ready to run.", "genres": [], "porter": []}
    needs = {
        "image": None,
        "rtr": True,
        "exp": False,
        "runtime": [],
        "reqs": [],
        "arch": ["aarch64"],
        "min_glibc": glibc,
    }
    listing = {"version": 4, "name": f"{folder}.zip", "items": [*scripts, folder], "items_opt": []}
    game = ElementTree.SubElement(games := ElementTree.Element("gameList"), "game")
    for tag, text in {"path": f"./{script}.sh", "name": title, "image": f"./{folder}/screenshot.png"}.items():
        ElementTree.SubElement(game, tag).text = text
    texts = {
        "port.json": json.dumps(listing | {"attr": about | needs}, indent=2),
        "README.md": _README.format(title=re.sub(r"([^\w ])", r"\\\1", title), script=script, port=folder),
        "keys.gptk": "".join(f'{button} = \\"\n' for button in _PAD.split()),  # the game reads the pad itself
    }
    inside = {"screenshot.png": screenshot, "gameinfo.xml": ElementTree.tostring(games, "utf-8", xml_declaration=True)}
    inside |= {path: text.encode() for path, text in texts.items()}
    return under(folder, {**files, **inside}) | {path: text.encode() for path, text in scripts.items()}
