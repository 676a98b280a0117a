"""Programs keep working: what interface.txt lists is never taken away.

It lists only what a manual has shown. After adding to the interface and to the manual, run this file as a script to
list the additions too. In it, `0:visual` is a parameter taken by place or by name, `0:` one whose name is not promised,
and `name=` one taken by name; a `!` marks one that has no default.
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
    inherited = {name for base in (Exception, int, tuple) if issubclass(kind, base) for name in dir(base)}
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
    listed |= {"testing.headless_game": [], "testing.screenshots": []}  # pytest passes a fixture's arguments
    listed["AssetError.*"] = sorted(name for name in vars(pe.AssetError("a", "b")) if name[0] != "_")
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


def promised():
    lines = (line.partition(" | ") for line in LISTING.read_text().splitlines())
    return {name: words.split() for name, _, words in lines}


def unnamed(word):
    return re.sub(r":\w+", ":", word)


def broken_promises(now):
    for name, words in promised().items():
        if name not in now:
            yield name
            continue
        offered = {form for word in now[name] for form in (word, unnamed(word))}
        yield from (f"{name} {word}" for word in words if offered.isdisjoint({word, word.rstrip("!")}))
        required = [word for word in now[name] if word[-1] == "!"]
        yield from (f"{name} {word}" for word in required if {word, unnamed(word)}.isdisjoint(words))


def quoted(*pages):
    spans = re.findall(r"```.*?```|`[^`]+`", "\n".join(page.read_text() for page in pages), re.DOTALL)
    return set(re.findall(r"[-\w]+", " ".join(spans)))


def listing(now, before, shown):
    """What was promised, and whatever else is among the words that the manual shows."""
    for name, words in now.items():
        known, kept = {word.rstrip("!") for word in before.get(name, ())}, []
        for word in words:
            if word.rstrip("!") in known or re.sub(r"^\d+:|[=!]+$", "", word) in shown:
                kept.append(word)
            elif word[-1] == "!" or ":" in word:
                kept.append(unnamed(word))
        yield f"{name} | {' '.join(kept)}" if kept else name


def test_nothing_that_was_released_is_gone_or_newly_required():
    assert list(broken_promises(interface())) == []


def test_the_manual_has_every_public_name_and_member():
    names = {*pe.__all__, *pe.math.__all__, *pe.math.fixed.__all__, *members(pe.Game)}
    assert names - quoted(ROOT / "docs/reference.md") == set()
    inner = {word for name, words in interface().items() if name[-1] == "*" or name[0] == "$" for word in words}
    assert inner - {*members(pe.Key)} - quoted(*ROOT.glob("docs/*.md")) == set()


def test_the_examples_use_only_what_is_public():
    """`pyengine new` copies them into users' projects."""
    sources = "\n".join(path.read_text() for path in ROOT.glob("pyengine/examples/**/*.py"))
    assert set(re.findall(r"(?:from|import) (pyengine\S*)", sources)) == {"pyengine", "pyengine.math"}
    assert re.findall(r"\b(?!self\b)\w+\._[a-z]\w*", sources) == []


if __name__ == "__main__":
    if broken := list(broken_promises(now := interface())):
        raise SystemExit(f"These were promised: {broken}")
    LISTING.write_text("\n".join(listing(now, promised(), quoted(*ROOT.glob("docs/*.md")))) + "\n")
