"""The input that few ticks have: the other analogue controls, the mouse, text, and who holds which pad."""

from typing import NamedTuple, TypeAlias

Pair: TypeAlias = tuple[float, float]
REST: Pair = (0.0, 0.0)
AWAY, JOINED, UNPLUGGED = range(3)  # a player's seat


class Extras(NamedTuple):
    second_stick: Pair = REST
    triggers: Pair = REST
    mouse: Pair | None = None
    seat: int = AWAY
    # These gather between ticks, and last for one.
    motion: Pair = REST
    wheel: float = 0.0
    typed: str = ""
    chosen: str = ""  # the control that answers a `rebind`

    def lasting(self) -> "Extras":
        kept = Extras(*self[:4])
        return NO_EXTRAS if kept == NO_EXTRAS else kept


NO_EXTRAS = Extras()
