from typing import final

from pyengine.core.buffers import Int16s

@final
class Decoder:
    """It can be read once: whole, or by a mixer."""

    def __new__(
        cls, state: int, read: int, seek: int, vorbis: bool, channels: int, frames: int, skipped: int, owner: object
    ) -> Decoder:
        """Takes the addresses of a state, which `owner` keeps alive, and of stb_vorbis's or dr_libs' functions."""

    def fill(self, out: Int16s) -> None: ...

def plain_decoder(samples: Int16s) -> Decoder:
    """For a sound that something else has decoded."""
