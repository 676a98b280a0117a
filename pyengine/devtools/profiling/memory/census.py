"""Counts what a game holds, by following references from its scene and its script.

It sees an object whoever made it and however long ago, so it also works on a game that nobody was watching.
"""

import ctypes
import gc
import linecache
import mmap
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from pyengine.assets.mesh import Mesh
from pyengine.assets.sound import Sound
from pyengine.assets.textures.texture import Texture
from pyengine.base.script_code import caller, is_script, place
from pyengine.core.base.arrays import Array
from pyengine.devtools.profiling.memory.heap import LARGEST_SMALL
from pyengine.runtime.runtime import Runtime
from pyengine.scene.scene import Member, facts_of

Loaded = Texture | Mesh | Sound

_PLAIN = frozenset((str, bytes, int, float, complex, bool, tuple, list, set))
_TEST_RUNNER = ("_pytest", "pytest", "pluggy", "hypothesis")
_TEST_FILE = re.compile(r"(^|[\\/])(test_\w*|\w*_test|conftest)\.py$")
_ENGINE = "the engine"  # holds what no line of the script does


@dataclass
class Census:
    """Bytes at this host's sizes. A holder is the script's line that keeps them alive."""

    small: Counter[str] = field(default_factory=Counter)  # by holder
    large: Counter[str] = field(default_factory=Counter)  # blocks that tracemalloc would see
    images: Counter[str] = field(default_factory=Counter)  # Pillow's, which it would not
    mapped: Counter[str] = field(default_factory=Counter)
    idle: dict[Loaded, str] = field(default_factory=dict)  # loaded but not in the ledger, with its holder
    libraries: dict[str, str] = field(default_factory=dict)


def take_census(runtime: Runtime, roots: Iterable[tuple[str, object]]) -> Census:
    """`roots` are (holder, object). First comes what the engine uses, and then what only the script keeps."""
    walk = _Walk(runtime)
    walk.spread(_ENGINE, list(vars(runtime).values()))
    walk.in_engine = False
    for holder, root in roots:
        walk.waiting[holder or _ENGINE].append(root)
    while walk.waiting:
        holder = next(iter(walk.waiting))
        walk.spread(holder, walk.waiting.pop(holder))
    walk.forget()
    return walk.census


def running_frames() -> list[tuple[str, object]]:
    """As roots: the variables of the script's functions that led to this call."""
    roots: list[tuple[str, object]] = []
    frame: FrameType | None = caller()
    while frame is not None:
        if is_script((code := frame.f_code).co_filename):
            roots.append((place(code.co_filename, code.co_firstlineno), list(frame.f_locals.values())))
            roots.append((_ENGINE, _Globals(frame.f_globals)))
        frame = frame.f_back
    return roots


def is_scripts(module: object) -> bool:
    return isinstance(module, ModuleType) and is_script(str(vars(module).get("__file__")))


@dataclass(slots=True)
class _Globals:
    names: dict[str, Any]


class _Walk:
    """Each kind of object has a visitor, which counts what is special about it and returns what it refers to."""

    def __init__(self, runtime: Runtime) -> None:
        self.census, self.in_engine = Census(), True
        self.waiting: dict[str, list[object]] = defaultdict(list)
        self._holder, self._visitors = _ENGINE, dict[type, Callable[[Any], Iterable[object]]]()
        self._arrays: set[int] = set()
        self._scripts: set[int] = set()
        hosts_own = [runtime.ledger, runtime.profile, runtime.saves, runtime.stopwatch, runtime.overlay]
        hosts_own += [runtime.display, runtime.display.renderer, runtime.display.window]
        hosts_own += [runtime.replay, runtime.recorder, runtime.observer]
        hosts_own += [vars(module) for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
        hosts_own += [asset.source for asset in runtime.ledger.assets]
        self._seen = {id(each): each for each in hosts_own}  # it keeps them, so that no id is used again

    def forget(self) -> None:
        """Its visitors refer to it, so it lasts until a collection. What the game lets go meanwhile must be freed."""
        self._seen.clear()

    def spread(self, holder: str, objects: list[object]) -> None:
        seen, visitors, size_of, small, large = self._seen, self._visitors, sys.getsizeof, 0, 0
        self._holder = holder
        while objects:
            fresh, plain = dict(zip(map(id, objects), objects, strict=True)), []
            objects = []
            for number, each in fresh.items():
                if number in seen:
                    continue
                seen[number] = each
                if (kind := type(each)) in _PLAIN:
                    plain.append(each)
                elif (found := (visitors.get(kind) or self._visitor(kind))(each)) is _SKIP:
                    continue
                else:
                    objects += found
                if (size := size_of(each, 0)) > LARGEST_SMALL:
                    large += size
                else:
                    small += size
            objects += gc.get_referents(*plain)
        self.census.small[holder] += small
        self.census.large[holder] += large

    def _visitor(self, kind: type) -> Callable[[Any], Iterable[object]]:
        library, names = str(kind.__module__).partition(".")[0], {each.__name__ for each in kind.__mro__}
        visitors: list[tuple[bool, Callable[[Any], Iterable[object]]]] = [
            (library in _TEST_RUNNER or issubclass(kind, (Runtime, CodeType)), lambda _: _SKIP),
            (issubclass(kind, ModuleType), self._module),
            (kind is _Globals, lambda each: self._globals(each.names)),
            (issubclass(kind, type), self._class),
            (kind is FunctionType, self._function),
            (kind is partial, self._partial),
            (kind is FrameType, lambda each: gc.get_referents(each) if is_script(each.f_code.co_filename) else _SKIP),
            (issubclass(kind, Loaded), self._asset),
            (kind is Array, self._array),
            (issubclass(kind, Member), self._member),
            (issubclass(kind, dict), lambda each: [*gc.get_referents(each), *dict.keys(each)]),
            (issubclass(kind, mmap.mmap), self._mapping),
            ("ndarray" in names, self._ndarray),
            ("ImagingCore" in names, self._image),
            ("_CData" in names, self._c_data),
            (is_scripts(sys.modules.get(kind.__module__)), self._instance),
        ]
        self._visitors[kind] = next((visit for suits, visit in visitors if suits), gc.get_referents)
        return self._visitors[kind]

    @property
    def _line(self) -> str:
        return "" if self._holder == _ENGINE else self._holder

    def _leave_for(self, holder: str, objects: Iterable[object]) -> None:
        self.waiting[holder] += objects

    def _uses(self, module: object) -> None:
        if not self.in_engine:
            self.census.libraries.setdefault(str(module).partition(".")[0], self._line)

    def _globals(self, names: dict[str, Any]) -> Iterable[object]:
        if id(names) not in self._scripts:
            self._scripts.add(id(names))
            self._seen[id(names)], file = names, str(names.get("__file__"))
            lines, is_test = _lines_of_names(file), _TEST_FILE.search(file)
            for name, value in list(names.items()):
                for_the_test = is_test and isinstance(value, ModuleType) and not is_scripts(value)
                if not (name.startswith("__") and name.endswith("__")) and not for_the_test:
                    self._leave_for(place(file, lines.get(name, 1)), [value])
        return _SKIP

    def _module(self, module: ModuleType) -> Iterable[object]:
        if is_scripts(module):
            return self._globals(vars(module))
        self._uses(module.__name__)
        return _SKIP

    def _class(self, kind: type) -> Iterable[object]:
        if is_scripts(module := sys.modules.get(kind.__module__)):
            self._leave_for(self._holder, [*vars(kind).values(), *kind.__bases__, module])
        return _SKIP

    def _function(self, function: FunctionType) -> Iterable[object]:
        code, held = function.__code__, [function.__closure__, function.__defaults__, function.__kwdefaults__]
        if not is_script(code.co_filename):
            return held
        self._leave_for(place(code.co_filename, code.co_firstlineno), [*held, function.__dict__ or None])
        self._globals(function.__globals__)
        return ()

    def _partial(self, call: "partial[object]") -> Iterable[object]:
        code = getattr(call.func, "__code__", None)
        if not isinstance(code, CodeType) or not is_script(code.co_filename):
            return gc.get_referents(call)
        self._leave_for(place(code.co_filename, code.co_firstlineno), gc.get_referents(call))
        return ()

    def _instance(self, instance: object) -> Iterable[object]:
        if not self.in_engine:
            return gc.get_referents(instance)
        methods = (each for each in vars(type(instance)).values() if isinstance(each, FunctionType))
        code = next((each.__code__ for each in methods if is_script(each.__code__.co_filename)), None)
        holder = self._holder if code is None else place(code.co_filename, code.co_firstlineno)
        self._leave_for(holder, gc.get_referents(instance))
        return ()

    def _member(self, member: Member) -> Iterable[object]:
        """The engine keeps its own in slots. The rest are the script's attributes."""
        origin = facts_of(member).origin if hasattr(member, "_entry") else self._holder
        if attributes := getattr(member, "__dict__", None):
            self._seen[id(attributes)] = attributes
            self._leave_for(origin or _ENGINE, attributes.values())
        return gc.get_referents(member)

    def _asset(self, asset: Loaded) -> Iterable[object]:
        """One that the engine uses is in the ledger, itself or as a copy."""
        if not self.in_engine:
            self.census.idle[asset] = self._line
        return _SKIP

    def _array(self, array: Array) -> Iterable[object]:
        """Those of the engine are in the ledger too. Views of one block mostly begin where it does."""
        if array.address not in self._arrays and not self.in_engine:
            self.census.large[self._holder] += array.nbytes
        self._arrays.add(array.address)
        return _SKIP

    def _mapping(self, mapping: mmap.mmap) -> Iterable[object]:
        """All of it, since a handheld cannot page."""
        self.census.mapped[self._holder] += 0 if mapping.closed else len(mapping)
        return ()

    def _ndarray(self, array: Any) -> Iterable[object]:
        self.census.libraries.setdefault("numpy", self._line)
        return [array.base, *gc.get_referents(array), *(array.flat if array.dtype == object else ())]

    def _image(self, image: Any) -> Iterable[object]:
        self._uses("PIL")
        texel = 1 if image.mode in ("1", "L", "P") else 2 if image.mode.startswith("I;16") else 4
        self.census.images[self._holder] += texel * image.size[0] * image.size[1]
        return ()

    def _c_data(self, data: Any) -> Iterable[object]:
        self.census.large[self._holder] += ctypes.sizeof(data) if data._b_needsfree_ else 0
        return gc.get_referents(data)


_SKIP: Iterable[object] = iter(())  # from a visitor: the object itself is not counted


@lru_cache(64)
def _lines_of_names(file: str) -> dict[str, int]:
    """Where each word first starts a line or follows `import`, which for a global is mostly where it is set."""
    lines: dict[str, int] = {}
    for number, line in enumerate(linecache.getlines(file), 1):
        if not line.lstrip().startswith("global"):
            for name in re.findall(r"\w+", line if "import" in line else line.partition("=")[0]):
                lines.setdefault(name, number)
    return lines
