"""The music and the effects of a race."""

from typing import Any

import pyengine as pe

from .session import Session

SOUNDS = ("engine", "skid", "coin", "pickup", "lap", "beep", "boost", "bump", "explosion")


class Noise:
    def __init__(self, game: pe.Game, session: Session, assets: pe.Resources) -> None:
        self._audio, self._sounds = game.audio, {name: session.sound(assets, f"{name}.wav") for name in SOUNDS}
        game.audio.load(*self._sounds.values())
        game.audio.music(session.sound(assets, "music.ogg"), volume=0.5)

    def play(self, name: str, volume: float = 0.7, pitch: float = 1, *, loop: bool = False) -> Any:
        return self._audio.play(self._sounds[name], volume=volume, pitch=pitch, loop=loop)
