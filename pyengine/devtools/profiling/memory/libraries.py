"""What the libraries that a game imports would take on a device."""

import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import NamedTuple

from pyengine.device.ledger import Asset
from pyengine.device.profile import Library, Profile
from pyengine.devtools.profiling.memory.census import is_scripts

PHYSICS = {"bullet": "pybullet", "box2d": "pyb2d3"}

_NOT_SHIPPED = ("pyengine", "pytest", "_pytest", "hypothesis")
_LOADED_SOURCE = 2  # the bytes that a byte of source takes once it is imported, roughly


class Charged(NamedTuple):
    assets: list[Asset]
    lacking: dict[str, str]  # the line that uses each library that the device cannot have


def charge_libraries(used: dict[str, str], profile: Profile) -> Charged:
    """`used` has the script's line for each. One that the profile does not list goes by its files on this host."""
    memory, charged = profile.memory, Charged([], {})
    data_pool = memory.placement.data[0]
    for name, origin in sorted(used.items()):
        basis, library = "measured", (memory.libraries or {}).get(name)
        if library is None:
            if name in sys.stdlib_module_names or name in _NOT_SHIPPED or is_scripts(sys.modules.get(name)):
                continue
            basis, library = "estimated", _on_this_host(name)
            if library.code and not memory.other_compiled_libraries:
                charged.lacking[name] = origin
                continue
        parts = ("code", memory.library_code or data_pool, library.code), ("data", data_pool, library.data)
        charged.assets.extend(
            Asset(f"{name} {part}", pool, size, "python", basis, None, origin, None)
            for part, pool, size in parts
            if size
        )
    return charged


def _on_this_host(name: str) -> Library:
    code = source = 0
    for each, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if each.partition(".")[0] == name and module else None
        if isinstance(file, str) and not is_scripts(module) and Path(file).is_file():
            if file.endswith(tuple(EXTENSION_SUFFIXES)):
                code += Path(file).stat().st_size
            else:
                source += Path(file).stat().st_size
    return Library(code, _LOADED_SOURCE * source)
