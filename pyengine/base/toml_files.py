"""Makes TOML into dataclasses, and names the key that is wrong. cattrs would add 2 MiB to every game's memory."""

import typing
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal
from weakref import WeakKeyDictionary

from pyengine.base import checks
from pyengine.base.frozen import fields_of
from pyengine.errors import BadValueError

_field_types = WeakKeyDictionary[type, dict[str, Any]]()


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Key by key, in inner tables too. It changes `base`."""
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = merged(base[key], value) if nested else value
    return base


def build(kind: Any, value: Any, key: str, if_missing: str = "") -> Any:
    """Checks a TOML value against a type, and converts it. In `Annotated[int, 1, 9]` the numbers are its limits."""
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if kind in (Any, object):
        return value
    if origin is Annotated:
        plain, span = arguments[0], [limit for limit in arguments[1:] if isinstance(limit, (int, float))]
        return _number(plain, value, key, *span) if plain in (int, float) else build(plain, value, key, if_missing)
    if kind in (int, float):
        return _number(kind, value, key)
    if origin is Literal:
        return checks.choice(key, value, arguments) if isinstance(arguments[0], str) else _among(arguments, value, key)
    if origin in (UnionType, typing.Union):
        return _first_that_fits([each for each in arguments if each is not NoneType], value, key)
    if origin is dict or fields_of(kind) is not None:
        if not isinstance(value, dict):
            raise TypeError(f"{key} must be a table, got {value!r}")
        prefix = f"{key}." if key else ""
        if origin is not dict:
            return _instance(kind, value, prefix, if_missing)
        inner = arguments[1] if arguments else Any
        return {name: build(inner, item, prefix + name, if_missing) for name, item in value.items()}
    if origin in (tuple, list, Sequence):
        return _items(origin, arguments, checks.instance(key, value, list), key)
    return checks.instance(key, value, origin)


def _number(kind: type, value: Any, key: str, *span: float) -> float:
    if isinstance(value, bool):
        raise TypeError(f"{key} must be a number, got {value}")
    if isinstance(value, int) and abs(value) >= 2**63:  # TOML's own limit, which Python's reader lifts
        raise BadValueError(f"{key} is too large a number")
    if kind is int and isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)  # to TOML, 64e6 is a float
    return checks.integer(key, value, *span) if kind is int else checks.number(key, value, *span)


def _among(choices: tuple[Any, ...], value: Any, key: str) -> Any:
    if value not in choices:
        raise BadValueError(f"{key} must be one of {', '.join(map(repr, choices))}, got {value!r}")
    return value


def _first_that_fits(kinds: list[Any], value: Any, key: str) -> Any:
    faults = []
    for kind in kinds:
        try:
            return build(kind, value, key)
        except (TypeError, BadValueError) as fault:
            faults.append(str(fault))
    raise BadValueError("; or ".join(faults))


def _items(origin: Any, arguments: tuple[Any, ...], values: list[Any], key: str) -> Any:
    if origin is not tuple or not arguments or arguments[-1] is Ellipsis:
        arguments = (arguments[0] if arguments else Any,) * len(values)
    elif len(arguments) != len(values):
        hint = "; write numbers with a decimal point" if len(values) > len(arguments) and float in arguments else ""
        raise BadValueError(f"{key} must have {len(arguments)} parts, got {len(values)}{hint}")
    items = [build(kind, item, f"each of {key}") for kind, item in zip(arguments, values, strict=True)]
    return items if origin is list else tuple(items)


def _instance(kind: Any, table: dict[str, Any], prefix: str, if_missing: str) -> Any:
    fields = fields_of(kind) or {}
    for name in sorted(table.keys() - fields.keys()):
        raise BadValueError(f"unknown key '{prefix}{name}'; {checks.suggestion(name, fields)}")
    for name, required in fields.items():
        if required and name not in table:
            raise BadValueError(f"'{prefix}{name}' is missing{if_missing}")
    if (types := _field_types.get(kind)) is None:
        types = _field_types[kind] = typing.get_type_hints(kind, include_extras=True)
    values = {name: build(types[name], item, prefix + name, if_missing) for name, item in table.items()}
    try:
        return kind(**values)
    except (ValueError, TypeError) as error:  # a class may check itself, in __post_init__
        raise BadValueError(f"in {prefix[:-1]}: {error}" if prefix else str(error)) from None
