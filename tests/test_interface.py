"""Programs keep working: what interface.txt lists is never taken away.

After adding to the interface, run this file as a script to list the additions too.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import pyengine as pe
from pyengine import testing
from pyengine.devtools.cli.main import commands

LISTING = Path(__file__).with_name("interface.txt")
ROOT = LISTING.parents[1]
# Their constructors are not public.
MADE_BY_THE_ENGINE = """Animation Camera Contact Crowd Emitter GameObject Hud Input Key Physics RaceEvent RayHit
    RigidBody Sprite Text Timer Track TrackMarker Vehicle Widget Body testing.Screenshots"""


def parameters(function):
    """`0:visual` is taken by place or by name, and `name=` by name; a `!` marks one that has no default."""
    try:
        found = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    except ValueError:  # a compiled constructor
        return []
    return [
        (f"{each.name}=" if each.kind is each.KEYWORD_ONLY else f"{place}:{each.name}")
        + "!" * (each.default is each.empty)
        for place, each in enumerate(found)
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def members(kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    inherited = {*dir(Exception), *dir(int), *dir(tuple)}
    return sorted(name for name in {*dir(kind), *fields} - inherited if name[0] != "_")


def describe(name, thing, constructed=True):
    if inspect.ismodule(thing):
        for inner in thing.__all__:
            yield from describe(f"{name}.{inner}".removeprefix("."), getattr(thing, inner))
    elif inspect.isclass(thing):
        yield name, parameters(thing) if constructed and name not in MADE_BY_THE_ENGINE.split() else []
        yield f"{name}.*", members(thing)
        for inner in members(thing):
            if inspect.isroutine(method := getattr(thing, inner, None)) and parameters(method):
                yield f"{name}.{inner}", parameters(method)
    else:
        yield name, parameters(thing)


def interface():
    listed = dict([*describe("", pe), *describe("testing", testing)])
    with pe.Game("handheld", headless=True, renderer="software") as game:
        parts = {name: getattr(game, name) for name in ("audio", "debug", "memory", "overlay", "retro", "stats")}
        parts |= {"pool": game.memory.pools["vram"], "save_file": game.save_file("x")}
        parts |= {"voice": game.audio.play(pe.Sound([0.0]))}
        for name, part in parts.items():
            listed |= describe(f"game.{name}", type(part), constructed=False)
    for name in commands.list_commands(context := click.Context(commands)):
        options = commands.get_command(context, name).params
        listed[f"$ {name}"] = [flag for option in options for flag in option.opts if flag[0] == "-"]
    return listed


def test_nothing_that_was_released_is_gone_or_newly_required():
    now, broken = interface(), []
    for line in LISTING.read_text().splitlines():
        name, _, words = line.partition(" | ")
        offered = {variant for word in now.get(name, ()) for variant in (word, word.rstrip("!") + "!")}
        broken += [] if name in now else [name]
        broken += [f"{name} {word}" for word in words.split() if word not in offered]
        broken += [f"{name} {word}" for word in now.get(name, ()) if word[-1] == "!" and word not in words.split()]
    assert broken == []


def test_the_manual_has_every_public_name_and_member():
    def quoted(*pages):
        spans = re.findall(r"```.*?```|`[^`]+`", "\n".join(page.read_text() for page in pages), re.DOTALL)
        return set(re.findall(r"[-\w]+", " ".join(spans)))

    names = {*pe.__all__, *pe.math.__all__, *pe.math.fixed.__all__, *members(pe.Game)}
    assert names - quoted(ROOT / "docs/reference.md") == set()
    inner = {word for name, words in interface().items() if name[-1] == "*" or name[0] == "$" for word in words}
    assert inner - {*members(pe.Key)} - quoted(*ROOT.glob("docs/*.md")) == set()


def test_the_examples_use_only_what_is_public():
    """`pyengine new` copies them into users' projects."""
    sources = "\n".join(path.read_text() for path in ROOT.glob("pyengine/examples/**/*.py"))
    assert set(re.findall(r"(?:from|import) (pyengine\S*)", sources)) <= {"pyengine", "pyengine.math"}
    assert re.findall(r"\b(?!self\b)\w+\._[a-z]\w*", sources) == []


if __name__ == "__main__":
    lines = [f"{name} | {' '.join(words)}" if words else name for name, words in interface().items()]
    LISTING.write_text("\n".join(lines) + "\n")
