"""`@frozen` is `@dataclass(frozen=True)` for the classes that every game defines as it starts.

`dataclasses`, with its imports and the six methods that it compiles for each class, would be a third of the engine's
start-up. Its functions, such as `replace` and `fields`, still take these classes. A default must be a plain value.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform, overload

T = TypeVar("T")

_DATACLASS_MARKS = ("__dataclass_fields__", "__dataclass_params__")


@overload
def frozen(kind: type[T]) -> type[T]: ...
@overload
def frozen(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True)
def frozen(kind: Any = None, *, eq: bool = True, kw_only: bool = False) -> Any:
    if kind is None:
        return lambda kind: _complete(kind, eq, kw_only)
    return _complete(kind, eq, kw_only)


def replace(record: T, /, **changes: Any) -> T:
    """`copy.replace`, which Python has only from 3.13, for a frozen class or a named tuple."""
    return type(record)(**{name: getattr(record, name) for name in type(record).__annotations__} | changes)


def fields_of(kind: Any) -> dict[str, bool] | None:
    """Each argument of a frozen class or a dataclass, with whether it must be given. None for another type."""
    if not isinstance(kind, type):
        return None
    if isinstance(vars(kind).get(_DATACLASS_MARKS[0]), _Mark):
        return {name: name not in vars(kind) for name in kind.__annotations__}
    if not hasattr(kind, _DATACLASS_MARKS[0]):
        return None
    from dataclasses import MISSING, fields

    return {each.name: each.default is each.default_factory is MISSING for each in fields(kind) if each.init}


def _complete(kind: Any, eq: bool, kw_only: bool) -> Any:
    names = tuple(kind.__annotations__)
    defaults, values = {name: vars(kind)[name] for name in names if name in vars(kind)}, attrgetter(*names)

    def __eq__(self: object, other: object) -> Any:
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    def __repr__(self: object) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def __setattr__(self: object, name: str, value: object) -> None:
        if type(self) is kind or name in names:  # a subclass may have attributes of its own
            _refuse(self, name)
        object.__setattr__(self, name, value)

    @cache
    def as_dataclass() -> type:
        from dataclasses import dataclass

        twin = type(kind.__name__, (), {"__annotations__": kind.__annotations__, **defaults})
        return dataclass(twin, frozen=True, eq=eq, kw_only=kw_only)

    kind.__init__, kind.__repr__ = _constructor(kind, defaults, kw_only), __repr__
    kind.__setattr__, kind.__delattr__ = __setattr__, _refuse
    kind.__match_args__ = () if kw_only else names  # type: ignore[misc]
    if eq:
        kind.__eq__, kind.__hash__ = __eq__, lambda self: hash(values(self))
    for mark in _DATACLASS_MARKS:
        setattr(kind, mark, _Mark(mark, as_dataclass))
    return kind


def _constructor(kind: type, defaults: dict[str, Any], kw_only: bool) -> Callable[..., None]:
    """Compiled, so that Python itself checks the arguments and reports a wrong one."""
    names, made = kind.__annotations__, dict(defaults)
    arguments = ", ".join(["*"] * kw_only + [f"{name}={name}" if name in defaults else name for name in names])
    keep = f"self.__dict__.update({', '.join(f'{name}={name}' for name in names)})"
    check = "; self.__post_init__()" * hasattr(kind, "__post_init__")
    exec(f"def __init__(self, {arguments}): {keep}{check}", {"__name__": kind.__module__}, made)
    constructor: Callable[..., None] = made["__init__"]
    constructor.__qualname__, constructor.__annotations__ = f"{kind.__qualname__}.__init__", {**names, "return": None}
    return constructor


def _refuse(self: object, name: str) -> NoReturn:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"cannot assign to field {name!r}")


class _Mark:
    """One of the attributes by which `dataclasses` knows its own. It is worked out when first asked for."""

    def __init__(self, name: str, as_dataclass: Callable[[], type]) -> None:
        self._name, self._as_dataclass = name, as_dataclass

    def __get__(self, instance: object, owner: type) -> object:
        return getattr(self._as_dataclass(), self._name)
