"""Calls the compiled modules at random, by the types in their stubs: `python -m hostile.core_sweep CALLS [PATTERN]`.

They are private, so they may refuse a call in Python's own words. Any other exception is a fault, as is one that a
`noexcept` function could only print, a crash, a hang, or a sweep whose calls seldom get past the first checks.
"""

import ast
import faulthandler
import gc
import math
import random
import re
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
from hostile.stage import Stage, open_game, write_files

import pyengine as pe
from pyengine.core.base.arrays import array_of

_PATIENCE = 120  # seconds for one class or function
_TAKE_ADDRESSES = ("decoders", "gl_stream", "gl_submit", "simd")  # of functions, which nothing can check
_NEED_PHYSICS = ("bodies", "car_dynamics")
_SHAPES = [
    (0,),
    (1,),
    (3,),
    (3,),
    (9,),
    (0, 3),
    (3, 0),
    (1, 3),
    *[(3, 3)] * 6,
    (3, 4, 3),
    (0, 4, 3),
    (4, 4, 4),
    (0, 0, 4),
]
_SHAPES += [(3, columns) for columns in (1, 2, 4, 5, 7, 8, 9, 10, 13)]
_REALS = [0.0, -1.0, 1e-320, 1e30, -1e308, math.nan, math.inf]
_WHOLES = [-1, -(2**31), 2**31 - 1, 2**32 - 1, 65]
_REFUSALS = pe.EngineError, TypeError, ValueError, AttributeError, LookupError, ArithmeticError, MemoryError
_LEAST_REACHED = 2 / 3  # the share of the classes and functions that must accept a call
_text = cache(ast.unparse)


def specimens(game):
    """The compiled objects of a game with one of everything, by the names of their classes."""
    stage = Stage(game)
    made = [stage.thing, stage.actor.node("arm"), stage.crowd, stage.emitter, stage.sprite, stage.grid, stage.vehicle]
    made += [stage.destroyed, stage.track, stage.terrain, game.audio.play(stage.sound), game.hud.button("a", int)]
    made += [pe.blob_shadow(stage.thing, (1, 1), ground=stage.track), pe.GameObject(), pe.Mat4(), pe.Quat()]
    made += [pe.Vec2(1, 1), pe.Vec3(1, 1, 1), game.hud.text("a"), stage.race.spin(stage.actor)]
    game.step()
    found, seen = defaultdict(list), set()
    while made:
        each = made.pop()
        if id(each) not in seen and type(each).__module__.startswith(("pyengine", "builtins")):
            seen.add(id(each))
            for kind in type(each).__mro__:
                found[kind.__name__].append(each)
            if type(each).__module__ != "builtins" or isinstance(each, dict | list | tuple):
                made += gc.get_referents(each)
    return found


class Caller:
    def __init__(self, seed, found):
        self.chance, self.found, self.reached = random.Random(seed), found, False
        self.pick, self.numbers = self.chance.choice, np.random.default_rng(self.chance.getrandbits(32))

    def rarely(self):
        return self.chance.random() < 0.12

    def value(self, annotation):
        if self.chance.random() < 0.03:
            return self.pick([None, None, object(), [], (None,), "a"])
        if annotation in ("object", "Any"):
            annotation = self.pick(["float", "int", "Point", "list[float]", "NDArray", "Vec2", "Vec3", "Node"])
        if re.match("NDArray|ArrayLike|_Floats|_Rows", annotation):
            return self.array(re.sub(r".*np\.(\w+).*|.*", r"\1", annotation, count=1) or "float64")
        if typed := re.match(r"((?:Uint|Int|Float)\d+)s\b", annotation):
            return self.array(typed[1].lower())
        if annotation == "DType":
            return self.pick(["uint8", "int16", "int32", "int64", "float32", "float64", "bool"])
        if annotation == "_Key":
            keys = [0, -1, 3, 2**70, slice(None), slice(1, None, 2), slice(None, None, -1), slice(9, 2**70, 2**70)]
            return tuple(self.chance.choices(keys, k=self.pick([0, 1, 1, 2, 3])))
        kind, inside = re.match(r"(\w*)\[?([^]]*)", annotation).groups()
        if kind in ("list", "tuple", "Sequence"):
            items = [self.value(inside) for _ in range(self.pick([0, 1, 2, 2, 3, 4]))]
            return items if kind == "list" else tuple(items)
        makers = {
            "float": lambda: self.pick(_REALS if self.rarely() else [0.25, 0.5, 1.0, 2.0]),
            "int": lambda: self.pick(_WHOLES if self.rarely() else [0, 1, 2, 3, 4]),
            "bool": lambda: self.pick([True, False]),
            "str": lambda: self.pick(["", "opaque", "a\nb"]),
            "Array": lambda: array_of(self.array(self.pick(["uint8", "int32", "float32", "float64"]))),
            "Iterable": lambda: [self.value(inside) for _ in range(self.pick([0, 1, 2, 3]))],
            "bytes": lambda: bytes(self.pick([0, 8, 9])),
            **dict.fromkeys(("Mapping", "dict"), lambda: defaultdict(lambda: self.value("float"))),
            **dict.fromkeys(("Point", "_Numbers"), lambda: [self.value("float") for _ in range(3)]),
        }
        return makers[kind]() if kind in makers else self.pick(self.found.get(kind) or self.found["Node"])

    def array(self, dtype):
        numbers = self.numbers.integers(0, 3, self.pick(_SHAPES)).astype(dtype)
        if numbers.size and self.rarely():
            numbers.flat[0] = np.array(self.pick(_REALS if numbers.dtype.kind == "f" else _WHOLES)).astype(dtype)
        return numbers

    def call(self, function, stub):
        given = [
            self.value(_text(each.annotation)) for each in stub.args.args + stub.args.posonlyargs if each.annotation
        ]
        if stub.args.vararg:
            more = [self.value(_text(stub.args.vararg.annotation)) for _ in range(self.pick([0, 1, 2, 3]))]
            given += [2**62 if type(each) is int and each > 2**30 else each for each in more]  # a shape: not gigabytes
        named = {each.arg: self.value(_text(each.annotation)) for each in stub.args.kwonlyargs}
        return self.attempt(function, *given, **named)

    def attempt(self, function, /, *given, **named):
        try:
            result = function(*given, **named)
        except _REFUSALS:
            return None
        self.reached = True
        return result

    def try_class(self, kind, stub, calls):
        members = [each for each in stub.body if isinstance(each, ast.FunctionDef | ast.AnnAssign)]
        instances = self.found[kind.__name__]
        with suppress(TypeError):
            instances.append(kind.__new__(kind))
        for member in self.chance.choices(members, k=calls * len(members)) if members else ():
            if getattr(member, "name", "") in ("__new__", "__init__"):
                instances += [made] if (made := self.call(kind, member)) is not None else []
            if instances:
                self.try_member(self.pick(instances), member)

    def try_member(self, instance, member):
        if isinstance(member, ast.AnnAssign):
            self.attempt(setattr, instance, member.target.id, self.value(_text(member.annotation)))
            self.attempt(getattr, instance, member.target.id)
        elif any("setter" in _text(each) for each in member.decorator_list):
            self.call(lambda value: setattr(instance, member.name, value), member)
        elif any("property" in _text(each) for each in member.decorator_list):
            self.attempt(getattr, instance, member.name)
        else:
            self.call(getattr(instance, member.name, None), member)


def run(path, calls):
    """Yields whether each class and function accepted a call."""
    stubs = [stub for stub in ast.parse(path.read_text()).body if isinstance(stub, ast.ClassDef | ast.FunctionDef)]
    if not stubs:
        return
    game = open_game(physics="bullet" if path.stem in _NEED_PHYSICS else None)
    caller = Caller(f"{path.stem} {calls}", specimens(game))
    for stub in stubs:
        print(f"{path.stem}.{stub.name}", flush=True)
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        compiled = getattr(import_module(f"pyengine.core.{path.parent.name}.{path.stem}"), stub.name)
        caller.reached = False
        if isinstance(stub, ast.ClassDef):
            caller.try_class(compiled, stub, calls)
        else:
            for _ in range(10 * calls):
                caller.call(compiled, stub)
        yield caller.reached
    for ending in (game.step, game.close):
        caller.attempt(ending)


def main(calls, pattern=""):
    faulthandler.enable()
    warnings.simplefilter("ignore")
    write_files()
    reached, unraised = [], []
    sys.unraisablehook = lambda event: unraised.append(f"{event.exc_value!r} in {event.object}")
    stubs = sorted((Path(pe.__file__).parent / "core").rglob("[!_]*.pyi"))
    assert {path.stem for path in stubs} >= {*_TAKE_ADDRESSES, *_NEED_PHYSICS}, "a module has been renamed"
    for path in stubs:
        if path.stem not in _TAKE_ADDRESSES and re.match(pattern, path.stem):
            reached += run(path, int(calls))
    print(summary := f"{sum(reached)} of {len(reached)} classes and functions accepted a call")
    assert not unraised, unraised
    assert reached and (pattern or np.mean(reached) >= _LEAST_REACHED), summary


if __name__ == "__main__":
    main(*sys.argv[1:])
