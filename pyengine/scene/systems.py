"""What is stepped in the core each tick, and only calls Python when something happens."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

Call = Callable[..., object]  # runs a script's function with the arguments that follow it, and times it


class Stepped(Protocol):
    @property
    def advance(self) -> Callable[[], Sequence[Any]]:
        """A compiled method, so that its time is not taken for Python's. It returns the tick's events."""

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """Called only if there are events."""


class System(Stepped, Protocol):
    """Put one in `Scene.systems`, and take it out through the clean-up of whatever owns it."""

    @property
    def work(self) -> Mapping[str, int]:
        """How many things it steps, by their names in the cost model's `Work`."""

    def state(self) -> bytes:
        """What it keeps beyond its objects' transforms, for the state hash."""
