"""What lasts from one screen to the next."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import pyengine as pe

from .settings import Detail, World


@dataclass(frozen=True)
class Session:
    """Each option that is None leaves the world's own."""

    data: pe.Resources
    detail: Detail
    track: Path | None = None
    length: float | None = None
    car: pe.Model | None = None
    players: tuple[int, ...] = ()  # who share the screen; none for one player on any device

    def enter(self, name: str) -> tuple[pe.Resources, World]:
        """A world's files and settings."""
        world = self.data.world(name).settings("world.toml", World)
        return self.data.world(world.files or name), world

    def sound(self, assets: pe.Resources, name: str) -> pe.Sound:
        return assets.sound(name, rate=self.detail.sound_rate)

    def circuit_name(self, world: str) -> str:
        """Best laps are kept under it. A guest goes by what is in its file, since many are called circuit.svg."""
        name = "neon loop" if world == "neon" else world  # what was kept as "neon" was driven on another layout
        if self.track is not None:
            name = f"drawing {zlib.crc32(Path(self.track).read_bytes()):08x}"  # not an asset
        return name if self.length is None else f"{name}, {self.length:g} m"
