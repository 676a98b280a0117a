"""A platform's limits, read from TOML. The dataclasses here are the file format."""

import dataclasses
import os
import tomllib
import typing
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal

from pyengine import checks
from pyengine.assets.files import read_text
from pyengine.assets.texture_formats import FORMATS
from pyengine.errors import AssetError, BadValueError
from pyengine.storage import FilePath

FORMAT = 1

Side = Annotated[int, 1, 4096]  # a number's lowest and highest value follow its type
Bytes = Annotated[int, 0, 2**48]


@dataclass(frozen=True)
class Screen:
    width: Side
    height: Side
    color_bytes: Annotated[int, 1, 16]
    depth_bytes: Annotated[int, 0, 16]
    window_scale: Annotated[int, 1, 16]
    lower_width: Annotated[int, 0, 4096] = 0  # a second screen, with touch; 0 for none
    lower_height: Annotated[int, 0, 4096] = 0


@dataclass(frozen=True)
class Drawing:
    renderer: Literal["gl", "software"]
    transform: Literal["float", "fixed"]


@dataclass(frozen=True)
class Pool:
    size: Bytes
    banks: Annotated[int, 1, 64] = 1  # equal parts; no block spans two
    alignment: Annotated[int, 1, 65536] = 1


@dataclass(frozen=True)
class Placement:
    """For each kind of thing, the pools to try, in order."""

    target: tuple[str, ...]
    display: tuple[str, ...]
    texture: tuple[str, ...]
    mesh: tuple[str, ...]
    sound: tuple[str, ...]
    commands: tuple[str, ...]
    data: tuple[str, ...]


@dataclass(frozen=True)
class Memory:
    runtime_reserve: Bytes
    command_buffer: Bytes
    pools: dict[str, Pool]
    placement: Placement


@dataclass(frozen=True)
class Textures:
    shortest_side: Side
    longest_side: Side
    power_of_two: bool
    opaque_format: str  # for a texture that names none
    cutout_format: str
    translucent_format: str


@dataclass(frozen=True)
class Meshes:
    compact: bool
    index_bits: Annotated[int, 8, 32] = 32


@dataclass(frozen=True)
class Cost:
    value: Annotated[float, 0, 1e9]
    basis: Literal["fitted", "assumed"] = "assumed"


@dataclass(frozen=True)
class Costs:
    """What the estimate multiplies a frame's work by; times are in nanoseconds."""

    python_slowdown: Cost  # against the reference desktop
    tick: Cost  # on the CPU, each tick
    body: Cost
    particle: Cost
    frame: Cost  # on the CPU, each frame
    object: Cost
    moved: Cost
    draw: Cost
    gpu_draw: Cost  # on the GPU
    vertex: Cost
    triangle: Cost
    pixel: Cost
    blended_pixel: Cost  # these two come on top of `pixel`
    spilled_pixel: Cost
    work_spread: Annotated[float, 1, 100]  # the factor by which the counted part may be off, either way
    python_spread: Annotated[float, 1, 100]
    refresh_rate: Annotated[float, 1, 1000]


@dataclass(frozen=True)
class Profile:
    name: str
    description: str
    screen: Screen
    drawing: Drawing
    memory: Memory
    textures: Textures
    meshes: Meshes
    costs: Costs | None = None  # without them there is no estimate


def built_in_profiles() -> dict[str, Path]:
    folder = Path(str(files("pyengine.platforms"))) / "profiles"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_profile(platform: FilePath) -> Profile:
    """`platform` is a built-in name or the path of a TOML file."""
    path = _locate(platform, Path())
    try:
        profile: Profile = _build(Profile, {"name": path.stem, **_read_table(path, ())}, "")
        _check_references(profile)
    except (BadValueError, TypeError) as error:
        raise AssetError(path, str(error)) from None
    return profile


def _locate(platform: FilePath, folder: Path) -> Path:
    name, known = os.fspath(platform), built_in_profiles()
    if name in known:
        return known[name]
    if name.lower().endswith(".toml") or (folder / name).is_file():
        return folder / name
    raise BadValueError(f"unknown platform {name!r}; choose from {', '.join(known)}, or give a .toml file")


def _read_table(path: Path, extending: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in extending:
        raise AssetError(path, "extends itself")
    try:
        table = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise AssetError(path, f"is not valid TOML: {error}") from None
    version = table.pop("format", FORMAT)
    if version != FORMAT:
        raise AssetError(path, f"has format {version!r}; this pyengine reads format {FORMAT}")
    if "extends" not in table:
        return table
    parent = _locate(checks.instance("extends", table.pop("extends"), str), path.parent)
    base = _read_table(parent, (*extending, path.resolve()))
    base.pop("name", None)
    return _merged(base, table)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict) and "basis" not in base[key]
        base[key] = _merged(base[key], value) if nested else value
    return base


def _build(kind: Any, value: Any, key: str) -> Any:
    """Checks a TOML value against a type from above."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is UnionType:  # with None, which TOML cannot say
        return _build(arguments[0], value, key)
    if origin is Annotated:
        if isinstance(value, bool):
            raise TypeError(f"{key} must be a number, got {value}")
        return (checks.integer if arguments[0] is int else checks.number)(key, value, *arguments[1:])
    if origin is Literal:
        return checks.choice(key, value, arguments)
    if origin is tuple:
        return tuple(_build(arguments[0], item, f"each of {key}") for item in checks.instance(key, value, list))
    if origin is not dict and not dataclasses.is_dataclass(kind):
        return checks.instance(key, value, kind)
    if not isinstance(value, dict):
        raise TypeError(f"{key} must be a table, got {value!r}")
    prefix = f"{key}." if key else ""
    if origin is dict:
        return {name: _build(arguments[1], item, prefix + name) for name, item in value.items()}
    fields = {field.name: field for field in dataclasses.fields(kind)}
    for name in sorted(value.keys() - fields.keys()):
        raise BadValueError(f"unknown key '{prefix}{name}'; {checks.suggestion(name, fields)}")
    for name, field in fields.items():
        if name not in value and field.default is dataclasses.MISSING:
            raise BadValueError(f"'{prefix}{name}' is missing; set it, or start from a profile with 'extends'")
    return kind(**{name: _build(fields[name].type, item, prefix + name) for name, item in value.items()})


def _check_references(profile: Profile) -> None:
    for kind, pools in dataclasses.asdict(profile.memory.placement).items():
        if not pools:
            raise BadValueError(f"memory.placement.{kind} must name a pool")
        for pool in pools:
            checks.choice(f"pool in memory.placement.{kind}:", pool, profile.memory.pools)
    textures = profile.textures
    for key in ("opaque_format", "cutout_format", "translucent_format"):
        checks.choice(f"textures.{key}", getattr(textures, key), FORMATS)
    if textures.shortest_side > textures.longest_side:
        raise BadValueError("textures.shortest_side is more than textures.longest_side")
