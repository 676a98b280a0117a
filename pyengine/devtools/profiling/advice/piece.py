"""One thing to cut, and what that would save."""

from typing import NamedTuple


class Advice(NamedTuple):
    kind: str
    subject: str
    origin: str
    text: str
    saves: dict[str, float]  # "bytes"; or of a frame, "ms" on the device and what is counted
    weight: float  # orders it among the advice on memory, or among that on time


def subject_of(names: list[str]) -> str:
    """For like things that one piece of advice covers."""
    if len(set(names)) > 1:
        return f"{names[0]} (and {len(names) - 1} like it)"
    return names[0] if len(names) == 1 else f"{names[0]} ({len(names)} of them)"
