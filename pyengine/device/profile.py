"""A platform's limits, read from TOML. The classes here are the file format."""

import os
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

from pyengine.assets.importing import import_file
from pyengine.assets.packing.pack import prebaked
from pyengine.assets.textures.formats import FORMATS
from pyengine.base import checks, limits
from pyengine.base.files import find_within
from pyengine.base.frozen import frozen
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.base.toml_files import build, merged
from pyengine.device.costs import Costs, upgrade_costs
from pyengine.errors import AssetError, BadValueError

FORMAT = 2
_IF_MISSING = "; set it, or start from a profile with 'extends'"

Side = Annotated[int, 1, 4096]  # a number's lowest and highest value follow its type
Bytes = Annotated[int, 0, 2**48]


@frozen(eq=False)
class Screen:
    width: Side
    height: Side
    color_bytes: Annotated[int, 1, 16]
    depth_bytes: Annotated[int, 0, 16]
    window_scale: Annotated[int, 1, 16]
    lower_width: Annotated[int, 0, 4096] = 0  # a second screen, with touch; 0 for none
    lower_height: Annotated[int, 0, 4096] = 0
    adapts: bool = False  # in full screen, it takes the shape of the display
    stereoscopic: bool = False  # it has display buffers for two eyes, even when one is drawn


@frozen(eq=False)
class Drawing:
    renderer: Literal["gl", "software"]
    transform: Literal["float", "fixed"]
    instancing: bool = True  # whether one draw call can place a mesh many times
    batch_buffer: Bytes = 2 << 20  # if not, the most bytes in which the CPU joins still and small meshes
    lights: Annotated[int, 0, 16] = 8  # point and spot lights in one view
    shadow_map: Annotated[int, 0, 4096] = 0  # its side, if the GL renderer is to draw the sun's shadows
    samples: Annotated[int, 1, 16] = 1  # to a pixel, in a GL window


@frozen(eq=False)
class PoolSpec:
    size: Bytes
    banks: Annotated[int, 1, 64] = 1  # equal parts; no block spans two
    alignment: Annotated[int, 1, 65536] = 1


@frozen(eq=False)
class Placement:
    """For each kind of thing, the pools to try, in order."""

    target: tuple[str, ...]
    display: tuple[str, ...]
    texture: tuple[str, ...]
    mesh: tuple[str, ...]
    sound: tuple[str, ...]
    commands: tuple[str, ...]
    data: tuple[str, ...]


@frozen(eq=False)
class Library:
    code: Bytes  # its compiled modules, and the C libraries that they link
    data: Bytes  # what importing it allocates


@frozen(eq=False)
class Memory:
    runtime_reserve: Bytes
    command_buffer: Bytes
    pools: dict[str, PoolSpec]
    placement: Placement
    draw_command: Bytes = 0  # what each draw writes to the command buffer
    mesh_command: Bytes = 0  # and each change of mesh or material
    libraries: dict[str, Library] | None = None  # by the name that is imported
    library_code: str | None = None  # its pool, if not that of data
    other_compiled_libraries: bool = True  # whether the device can have any but those


@frozen(eq=False)
class Textures:
    shortest_side: Side
    longest_side: Side
    power_of_two: bool
    opaque_format: str  # for a texture that names none
    cutout_format: str
    translucent_format: str
    formats: tuple[str, ...] = tuple(FORMATS)  # a texture that names another gets the default
    mipmaps: bool = True
    bilinear: bool = True


@frozen(eq=False)
class Meshes:
    compact: bool
    index_bits: Annotated[int, 8, 32] = 32


@frozen(eq=False)
class Console:
    """A machine that draws as the PS1 does, and has no room for an interpreter."""

    units_per_metre: Annotated[int, 1, 4096] = 256
    ordering_table: Annotated[int, 2, 65536] = 4096  # buckets


@frozen(eq=False)
class Profile:
    name: str
    description: str
    screen: Screen
    drawing: Drawing
    memory: Memory
    textures: Textures
    meshes: Meshes
    costs: Costs | None = None  # without them there is no estimate
    console: Console | None = None


def built_in_profiles() -> dict[str, Path]:
    folder = Path(import_module("pyengine.platforms").__path__[0], "profiles")
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_profile(platform: FilePath) -> Profile:
    """`platform` is a built-in name or the path of a TOML file."""
    path = _locate(platform if platform in built_in_profiles() else locate(platform), Path())
    try:
        profile: Profile = build(Profile, {"name": path.stem, **_read_table(path, ())}, "", _IF_MISSING)
        _check_references(profile)
    except (BadValueError, TypeError) as error:
        raise AssetError(path, str(error)) from None
    return profile


def _locate(platform: FilePath, folder: Path) -> Path:
    name, known = os.fspath(platform), built_in_profiles()
    if name in known:
        return known[name]
    if name.lower().endswith(".toml") or os.path.isfile(folder / name):  # noqa: PTH113 - it never raises
        return folder / name
    raise BadValueError(f"unknown platform {name!r}; choose from {', '.join(known)}, or give a .toml file")


def _built_in_table(path: Path) -> dict[str, Any]:
    """It is valid UTF-8, so a game that reads no other text loads no library for encodings."""
    text = path.read_text("utf-8")
    return prebaked("profile 1", lambda: text, lambda: import_module("tomllib").loads(text), dict)


def _read_table(path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    table = _built_in_table(path) if path in built_in_profiles().values() else import_file("settings", path)
    if path.resolve() in extending or len(extending) > limits.NESTING:
        raise AssetError(path, "extends itself, or too long a line of others")
    version = table.pop("format", 1)
    if type(version) is not int or version < 1:
        raise AssetError(path, f"format must be a whole number from 1, got {version!r:.40}")
    if version > FORMAT:
        raise AssetError(path, f"has format {version}; this pyengine reads up to {FORMAT}, so upgrade it")
    if version == 1 and isinstance(table.get("costs"), dict):
        upgrade_costs(table["costs"])
    if "extends" not in table:
        return table
    name = checks.instance("extends", table.pop("extends"), str)
    found = None if name in built_in_profiles() else find_within(path.parent / Path(name).root, name)
    if found is None and name.lower().endswith(".toml"):
        raise AssetError(path, f"extends {name!r:.200}, but there is no such file")
    parent = found or _locate(name, path.parent)
    base = _read_table(parent, (*extending, path.resolve()))
    base.pop("name", None)
    _label_costs(table.get("costs"))
    return merged(base, table)


def _label_costs(costs: object) -> None:
    """A cost that a file changes is its author's assumption, whatever it was before."""
    for cost in costs.values() if isinstance(costs, dict) else ():
        if isinstance(cost, dict):
            cost.setdefault("basis", "assumed")


def _check_references(profile: Profile) -> None:
    for kind, pools in vars(profile.memory.placement).items():
        if not pools:
            raise BadValueError(f"memory.placement.{kind} must name a pool")
        for pool in pools:
            checks.choice(f"pool in memory.placement.{kind}:", pool, profile.memory.pools)
    if profile.memory.library_code is not None:
        checks.choice("memory.library_code", profile.memory.library_code, profile.memory.pools)
    textures = profile.textures
    for name in textures.formats:
        checks.choice("format in textures.formats:", name, FORMATS)
    for key in ("opaque_format", "cutout_format", "translucent_format"):
        checks.choice(f"textures.{key}", getattr(textures, key), textures.formats)
    if textures.shortest_side > textures.longest_side:
        raise BadValueError("textures.shortest_side is more than textures.longest_side")
