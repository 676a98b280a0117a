"""Writes docs/reference.md from the source, the core's stubs and the commands: `make reference`.

The source is read as text, so the page is the same on every version of Python.
"""

import re
import textwrap
from collections.abc import Iterator
from inspect import cleandoc
from itertools import groupby
from pathlib import Path

import click
import griffe

from pyengine.devtools.cli.main import commands

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/reference.md"

OPENING = """\
# Reference

<!-- `make reference` writes this page from the docstrings. Edit those, or tools/reference.py. -->

Every public name and command, after `import pyengine as pe`.

A program that follows the manual keeps working in later releases. We break one only where users gain, and the
[changelog](../CHANGELOG.md) then has the upgrade step. The manual is this page and the others beside it. What it does
not show is private and may change: other modules, names that begin with `_`, and the constructors of what the engine
makes for you, such as a `Camera`, a `Crowd` or a `Track`.

`name: type` is an attribute, which you may set unless it is marked read-only; a tuple will do for a vector, and any
`Color` for an `Rgba`. A method with no `->` returns nothing. Arguments after `*` must be given by name, and those
before `/` by position. Lengths are in metres, times in seconds and angles in degrees, unless an entry says otherwise.
A heading with no `pe.` names something that the engine hands you, or a set of keyword options: you do not import it.
"""

# Each subject has the manual's pages about it, and its names. A name is looked up in `pyengine`. One written as
# `package:Class` is a class, anywhere in that package, that a script meets but never imports.
SUBJECTS = {
    "The game": ("scripting saves replays", "run Game Timer runtime:SaveFile"),
    "The scene": (
        "scripting models views",
        "core:Node GameObject Camera Crowd Emitter scene:ParticleOptions Tween Animation Sun Fog Light View",
    ),
    "Input and the HUD": ("input hud", "Input Mouse Key Hud Widget Sprite Text core:Button"),
    "Assets": ("assets models", "Mesh Texture Material Model load_model Font Resources"),
    "Sound": ("sound", "Sound audio:Audio core:Voice"),
    "Tracks": ("tracks", "Track RoadStyle TrackMarker racing:Obstacle"),
    "Racing": ("racing", "Race RaceEvent Vehicle Handling Driver Pad Ghost"),
    "Worlds": (
        "worlds",
        "Heightmap Terrain Scenery Places Sky Backdrop Lod Sides scatter impostor billboard name_tag blob_shadow "
        "line_texture effects",
    ),
    "Physics": ("physics characters", "Body physics:BodyOptions Contact Physics RigidBody RayHit Orbit Chassis"),
    "Retro": ("retro", "render:Retro render:Errors GridMap grids:GridHit"),
    "Profiling and tests": (
        "fitting platforms",
        "render:Stats render:Share device.ledger:Memory device:Asset device:Pool render:Overlay render:Debug testing",
    ),
    "Mathematics": ("", "Vec2 Vec3 Quat Mat3 Mat4 math math.fixed"),
}
MADE_BY_THE_ENGINE = """Animation Body Camera Contact Crowd Emitter GameObject Hud Input Key Orbit Physics RaceEvent
    RayHit RigidBody Screenshots Sprite Text Timer Track TrackMarker Tween Vehicle Widget
    Light Mouse View"""
# Only the profiler reads these.
INTERNAL = {"Asset.address", "Asset.detail", "Asset.kind", "Asset.origin", "Asset.source", "Asset.spilled"}
# What a script would write for these.
SPELLINGS = {
    "_Numbers": "Point", "_DRIVER": "Driver()", "_HANDLING": "Handling()", "_Switch()": "bool", "ALL_KEYS": "~Key(0)",
    "TrackBase": "Track", "TerrainBase": "Terrain", "GridBase": "GridMap",
    "Marker": "Sprite", "Zone": "ContextManager",
}  # fmt: skip
OPERATORS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "matmul": "@"}

ERRORS = """\
Every error derives from `EngineError`, but an argument of the wrong type raises a plain `TypeError`.
"""
TYPES = """\
- `Point`: a `Vec2` or a `Vec3`, or as many numbers in a tuple, a list or an array.
- `Vector`: a `Vec2` or a `Vec3`, whichever the arguments were.
- `Color`: a CSS name such as `"red"`, `"#rrggbb"`, or 3 or 4 numbers from 0 to 255. `Rgba` is a tuple of all four.
- `FilePath`: a `str` or a `pathlib.Path`.
- `Visual`: what can be drawn: a `Mesh`, a `Model`, a `Lod`, `Sides`, a `Backdrop`, or anything with a method
  `to_model()`, such as a `Track` or a class of your own.
- `Assembly`: anything with a method `assemble(root)`, which spawns its parts under the empty object `root`. `Terrain`,
  `Scenery` and `GridMap` are such, and a class of your own may be.
- `ArrayLike` and `NDArray` are NumPy's: anything that converts to an array, and an array. `Image` is Pillow's.
"""
EXPLAINED = re.findall(r"`([A-Z]\w+)`", TYPES)
COMMANDS = """\
Each command lists its options with `--help`. `--frames` counts ticks, and a project's folder stands for its `game.py`.

| Exit status | Meaning |
|---|---|
| 0 | All is well |
| 1 | The game is over budget or under `--min-fps`, or a replay does not match its recording |
| 2 | Bad input |
| 3 | The game's script failed |
| 130 | Ctrl-C |
"""


class FrozenAsDataclass(griffe.Extension):
    """So that griffe works out the constructor."""

    def on_class_instance(self, *, cls: griffe.Class, **_: object) -> None:
        for decorator in cls.decorators:
            if decorator.callable_path == "pyengine.base.frozen.frozen":
                options = [griffe.ExprKeyword("frozen", "True"), *getattr(decorator.value, "arguments", ())]
                decorator.value = griffe.ExprCall(griffe.ExprName("dataclasses.dataclass"), options)


def load() -> griffe.Module:
    extensions = griffe.load_extensions(FrozenAsDataclass)
    package = griffe.load("pyengine", search_paths=[ROOT], allow_inspection=False, extensions=extensions)
    shared = {"modules_collection": package.modules_collection, "lines_collection": package.lines_collection}
    core = ROOT / "pyengine/core"  # its folders have no __init__.py, so griffe passes them over
    for path in sorted({core, *(each for stub in core.glob("*/*.pyi") for each in (stub.parent, stub))}):
        parent = package.modules_collection[path.parent.relative_to(ROOT).parts]
        text = path.read_text(encoding="utf-8") if path.is_file() else ""
        package.lines_collection[path] = text.splitlines()
        parent.set_member(path.stem, griffe.visit(path.stem, path, text, parent=parent, **shared))
    return package


def real(thing):
    return thing.final_target if thing.is_alias else thing


def classes_in(module: griffe.Module) -> Iterator[griffe.Class]:
    for thing in module.members.values():
        if not thing.is_alias:
            yield from classes_in(thing) if thing.is_module else [thing] * thing.is_class


def find(package: griffe.Module, name: str):
    if ":" not in name:
        return real(package[name])
    place, _, name = name.partition(":")
    (found,) = (each for each in classes_in(package[place]) if each.name == name)
    return found


def spelt(expression, *, in_type: bool = True) -> str:
    """As the source has it, but with the source's own aliases, type variables and constants written out."""
    if isinstance(expression, str):
        return expression.replace("'", '"')
    if not isinstance(expression, griffe.ExprName):
        whole = "".join(spelt(piece, in_type=in_type) for piece in expression.iterate(flat=True))
        return whole.removesuffix(" | Array")  # the engine's own arrays, which no script sees
    if (name := expression.name) in (*SPELLINGS, *EXPLAINED):
        return SPELLINGS.get(name, name)
    try:
        target = real(expression.parent.modules_collection[expression.canonical_path])
    except (AttributeError, KeyError):  # a built-in, or another library's
        return name
    if not target.is_attribute or target.value is None:
        return name
    if "TypeVar(" in str(target.value):
        bounds = [each.value for each in target.value.arguments if getattr(each, "name", "") == "bound"]
        return spelt(bounds[0]) if bounds else name
    return spelt(target.value, in_type=in_type) if in_type or name.isupper() else name


def signature(name: str, function: griffe.Function) -> str:
    kinds, words, last = griffe.ParameterKind, [], None
    for each in function.parameters:
        if each.name == "self" or (each.name == "cls" and "classmethod" in function.labels):
            continue
        if last is kinds.positional_only and each.kind is not last:
            words.append("/")
        if each.kind is kinds.keyword_only and last not in (kinds.keyword_only, kinds.var_positional):
            words.append("*")
        stars, last = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(each.kind, ""), each.kind
        default = "" if stars or each.default is None else f" = {spelt(each.default, in_type=False)}"
        words.append(f"{stars}{each.name}: {spelt(each.annotation)}{default}")
    result = "None" if function.returns is None else spelt(function.returns)
    call = f"{name}({', '.join(words + ['/'] * (last is kinds.positional_only))})"
    call = re.sub(r'Unpack\[(\w+)\]|(?<=Callable\[\[)"(\w+)"', r"\1\2", call)
    return call if result == "None" else f"{call} -> {result}"


def prose(thing) -> str:
    """Its docstring or, for a field, the comment at the end of its line."""
    if thing.docstring:
        return " ".join(thing.docstring.value.split())
    comment = thing.is_attribute and thing.lines and thing.lines[-1].partition("  # ")[2]
    return f"{comment[0].upper()}{comment[1:]}." if comment and not comment.startswith(("type:", "noqa")) else ""


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    """Code breaks only before a parameter, and no line starts with what Markdown would take for a list."""
    text = re.sub(r"`[^`]+`", lambda code: re.sub(r"(?<!,) | (?!\**\w+: )", "\0", code[0]), text)
    text = re.sub(r" (?=([-+*>]|\d+\.) )", "\0", text)
    lines = textwrap.wrap(
        text, 120, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


def entry(head: str, text: str) -> str:
    return paragraph(f"{head} — {text}" if text else head, "- ", "  ")


def is_frozen(kind: griffe.Class) -> bool:
    return "NamedTuple" in map(str, kind.bases) or any("frozen=True" in str(each.value) for each in kind.decorators)


def attribute(member: griffe.Attribute) -> str:
    if member.name.isupper():
        return f"`{member.parent.name}.{member.name}`"
    read_only = "writable" not in member.labels if "property" in member.labels else is_frozen(member.parent)
    kind = SPELLINGS.get(str(member.value)) if member.annotation is None else spelt(member.annotation)
    return (f"`{member.name}: {kind}`" if kind else f"`{member.name}`") + " (read-only)" * read_only


def member_entries(owner: str, members: list) -> Iterator[str]:
    """Attributes that follow one another, and need no words, share a line."""
    for plain, run in groupby(members, lambda each: each.is_attribute and not prose(each)):
        if plain:
            yield entry(", ".join(map(attribute, run)), "")
            continue
        for each in run:
            name = f"{owner}.{each.name}" if each.labels & {"staticmethod", "classmethod"} else each.name
            yield entry(f"`{signature(name, each)}`" if each.is_function else attribute(each), prose(each))


def class_section(name: str, kind: griffe.Class, listed: set[str]) -> Iterator[str]:
    """Members that come from a base with a section of its own are left to that one."""
    shown = next((base for base in kind.mro() if base.path in listed), None)
    own = [each for each in (kind, *kind.mro()) if not (shown and each in (shown, *shown.mro()))]
    members = {}
    for each in own:
        members |= {key: member for key, member in each.members.items() if key not in members}
    public = [each for key, each in members.items() if key[0] != "_" and f"{kind.name}.{key}" not in INTERNAL]
    yield f"### `{name}`"
    yield paragraph(f"{prose(kind)} It has all that a `{shown.name}` has.".strip() if shown else prose(kind))
    lines, made = [], members.get("__init__")
    if made and "." in name and kind.name not in MADE_BY_THE_ENGINE.split():
        fields = [each for each in public if is_frozen(kind) and each.name in made.parameters]
        public = [each for each in public if each not in fields or prose(each)]
        text = "Each argument is also a read-only attribute." if fields and not made.docstring else prose(made)
        lines.append(entry(f"`{signature(name, made)}`", text))
    lines += member_entries(name, public)
    operators = {*members, *(key for key, variants in kind.overloads.items() if variants)}
    if signs := [f"`{sign}`" for word, sign in OPERATORS.items() if f"__{word}__" in operators]:
        lines.append(f"- Operators: {', '.join(signs)}")
    yield "\n".join(lines)


def function_entry(name: str, function: griffe.Function) -> str:
    if any("fixture" in str(each.value) for each in function.decorators):
        return entry(f"`{function.name}` (a pytest fixture)", prose(function))
    return entry(f"`{signature(name, function)}`", prose(function))


def section(name: str, thing, listed: set[str]) -> Iterator[str]:
    if thing.is_class:
        yield from class_section(name, thing, listed)
        return
    yield f"### `{name}`"
    if thing.is_function:
        yield function_entry(name, thing)
        return
    inside = {key: real(thing[key]) for key in thing.exports}
    yield paragraph(prose(thing))
    if same := [f"`{key}`" for key, each in inside.items() if each.path in listed]:
        yield paragraph(f"It also holds {', '.join(same)}.")
    yield "\n".join(function_entry(key, each) for key, each in inside.items() if each.is_function)
    for key, each in inside.items():
        if each.is_class and each.path not in listed:
            yield from class_section(f"{name}.{key}", each, listed)


def command_section(name: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, info_name=name)
    yield f"### `pyengine {name} {' '.join(command.collect_usage_pieces(context))}`"
    yield from (paragraph(" ".join(part.split())) for part in cleandoc(command.help).split("\n\n"))
    options = [each.get_help_record(context) for each in command.params if isinstance(each, click.Option)]
    yield "\n".join(entry(f"`{flags}`", " ".join(text.split())) for flags, text in filter(None, options))


def blocks() -> Iterator[str]:
    package = load()
    things = {name: find(package, name) for _, names in SUBJECTS.values() for name in names.split()}
    listed = {thing.path for thing in things.values()}
    yield OPENING
    titles = [*SUBJECTS, "Errors and warnings", "Types in signatures", "Commands"]
    yield "\n".join(f"- [{title}](#{title.lower().replace(' ', '-')})" for title in titles)
    for title, (pages, names) in SUBJECTS.items():
        yield f"## {title}"
        if pages:
            yield f"In the manual: {', '.join(f'[{page}]({page}.md)' for page in pages.split())}."
        for name in names.split():
            shown = name.partition(":")[2] or ("pyengine.testing" if name == "testing" else f"pe.{name}")
            yield from section(shown, things[name], listed)
    yield from ("## Errors and warnings", ERRORS)
    errors = [each for name, each in package["errors"].members.items() if name in package.exports]
    yield "\n".join(entry(f"`pe.{each.name}({', '.join(map(str, each.bases))})`", prose(each)) for each in errors)
    yield from ("## Types in signatures", TYPES, "## Commands", COMMANDS)
    for name in commands.list_commands(context := click.Context(commands)):
        yield from command_section(name, commands.get_command(context, name))


def page() -> str:
    return "\n\n".join(block.strip("\n") for block in blocks() if block) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
