"""A tick's input, as a row of a recording and back. docs/formats.md describes it."""

from typing import Any

from pyengine.base import checks
from pyengine.core.base.vectors import as_vec2
from pyengine.errors import BadValueError
from pyengine.input.controls import Snapshot
from pyengine.input.extras import NO_EXTRAS, REST, UNPLUGGED, Extras, Pair
from pyengine.input.keys import ALL_KEYS, ALL_PRESSES, CONTROLS, SHARED, key_bits
from pyengine.input.players import MOST_PLAYERS


def as_row(snapshot: Snapshot) -> tuple[Any, ...]:
    """What is at rest is left out."""
    fields = zip(Extras._fields, snapshot.extras, NO_EXTRAS, strict=True)
    more: dict[str, Any] = {name: value for name, value, usual in fields if value != usual}
    players = [*snapshot.players]
    while players and players[-1] == Snapshot():
        players.pop()
    if players:
        more["players"] = [as_row(player) for player in players]
    return (*snapshot[:5], more) if more else snapshot[:5]


def from_row(
    version: int, buttons: int, pressed: int, released: int, stick: Any, touch: Any, more: Any = None
) -> Snapshot:
    for_menus = checks.integer("key", pressed) & ALL_PRESSES & ~ALL_KEYS if version > 1 else 0
    held, went_down, went_up = (key_bits(bits) for bits in (buttons, pressed - for_menus, released))
    went_down |= SHARED if version == 1 and went_down else for_menus
    rest = (NO_EXTRAS, ()) if more is None else rest_of(more)
    return Snapshot(held, went_down, went_up, _pair("stick", stick, -1, 1), _place("touch", touch), *rest)


def rest_of(more: Any) -> tuple[Extras, tuple[Snapshot, ...]]:
    get = checks.instance("a change's last value", more, dict).get
    extras = Extras(
        _pair("second_stick", get("second_stick", REST), -1, 1),
        _pair("triggers", get("triggers", REST), 0, 1),
        _place("mouse", get("mouse")),
        checks.integer("seat", get("seat", 0), 0, UNPLUGGED),
        _pair("motion", get("motion", REST)),
        checks.number("wheel", get("wheel", 0)),
        checks.instance("typed", get("typed", ""), str),
        checks.choice("chosen", get("chosen", ""), {"", *CONTROLS}),
    )
    rows = checks.instance("players", get("players", []), list)
    if len(rows) > MOST_PLAYERS or not all(isinstance(row, list) and len(row) in (5, 6) for row in rows):
        raise BadValueError(f"players must be up to {MOST_PLAYERS} lists of 5 or 6 values")
    if any(isinstance(row[-1], dict) and "players" in row[-1] for row in rows):
        raise BadValueError("a player cannot have players")
    players = [from_row(3, *row) for row in rows]
    return extras, (*players, *[Snapshot()] * (MOST_PLAYERS - len(players))) if players else ()


def _pair(name: str, value: Any, *limits: float) -> Pair:
    x, y = (checks.number(name, each, *limits) for each in as_vec2(value, name))
    return x, y


def _place(name: str, value: Any) -> Pair | None:
    return None if value is None else _pair(name, value)
