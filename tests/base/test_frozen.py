"""`@frozen` against `@dataclass(frozen=True)`, for which it stands in."""

import copy
import dataclasses
import inspect
from functools import partial

import pytest

from pyengine.base import code_flags
from pyengine.base.frozen import fields_of, frozen


def behaviour(decorate):
    @decorate
    class Lamp:
        name: str
        watts: float = 40

        def __post_init__(self):
            object.__setattr__(self, "watts", float(self.watts))

    class Dimmed(Lamp):
        pass

    def outcome(action):
        try:
            return repr(action())
        except (TypeError, AttributeError) as error:
            return type(error)

    lamp, same = Lamp(name="desk"), Lamp(name="desk", watts=40.0)
    actions = (
        lambda: Lamp("hall", 60),
        lambda: Lamp(),
        lambda: Lamp(name="hall", volts=3),
        lambda: (lamp == same, len({lamp, same}), lamp == Lamp(name="hall"), lamp == Dimmed(name="desk")),
        lambda: setattr(lamp, "watts", 1),
        lambda: setattr(lamp, "volts", 1),
        lambda: delattr(lamp, "watts"),
        lambda: setattr(Dimmed(name="a"), "level", 1),
        lambda: setattr(Dimmed(name="a"), "watts", 1),
        lambda: (dataclasses.replace(lamp, watts=5), dataclasses.asdict(lamp), copy.deepcopy(lamp)),
        lambda: (inspect.signature(Lamp), Lamp.__match_args__, fields_of(Lamp), fields_of(Dimmed)),
        lambda: dataclasses.make_dataclass("Spot", [("angle", int, 9)], bases=(Lamp,), frozen=True)(name="a"),
    )
    return list(map(outcome, actions))


@pytest.mark.parametrize("options", [{}, {"eq": False}, {"kw_only": True}])
def test_it_does_what_a_dataclass_does(options):
    assert behaviour(frozen(**options)) == behaviour(partial(dataclasses.dataclass, frozen=True, **options))


def test_the_flags_of_code_are_pythons():
    flags = {name: value for name, value in vars(code_flags).items() if name.startswith("CO_")}
    assert len(flags) == 7 and flags == {name: getattr(inspect, name) for name in flags}
