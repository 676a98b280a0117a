"""One thing to cut, and what that would save."""

from typing import NamedTuple


class Advice(NamedTuple):
    kind: str
    subject: str
    origin: str
    text: str
    saves: dict[str, float]  # "bytes"; or of a frame, "ms" on the device and what is counted
    weight: float  # orders it among the advice on memory, or among that on time
