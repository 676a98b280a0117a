"""Plays sounds, and keeps each one charged to the ledger until the scene changes."""

import sys
from functools import cache

from pyengine.assets.sound import Sound, samples_of
from pyengine.audio.speaker import Speaker, open_speaker
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.audio.mixer import Mixer, Voice
from pyengine.device.ledger import Asset, Ledger
from pyengine.errors import PlatformError, StateError


class Player:
    """The runtime's side of `audio`."""

    def __init__(self, ledger: Ledger, *, audible: bool) -> None:
        self._ledger, self.mixer = ledger, Mixer()
        self._charges: dict[Sound, Asset] = {}
        self._speaker: Speaker | None = None
        self._held = self._closed = False
        self.music: Voice | None = None
        self.audio = Audio(self)
        if audible:
            try:
                self._speaker = open_speaker(self.mixer)
            except PlatformError as error:
                _say_once(f"Warning: {error}, so the game runs silent.")

    def load(self, *sounds: Sound) -> None:
        if self._closed:
            raise StateError("the game is closed")
        for sound in sounds:
            if checks.instance("sound", sound, Sound) not in self._charges:
                channels = "mono" if sound.samples.shape[1] == 1 else "stereo"
                detail = f"{sound.seconds:.1f} s, {sound.rate:,} Hz, {channels}"
                self._charges[sound] = self._ledger.charge(sound.name, "sound", sound.samples.nbytes, detail, sound)

    def start(self, sound: Sound, volume: float, pitch: float, pan: float, loop: bool, music: bool) -> Voice:
        known = isinstance(sound, Sound) and sound in self._charges
        if not known:
            self.load(sound)
        try:
            return self.mixer.start(*samples_of(sound), volume, pitch, pan, loop, music)
        except BaseException:
            if not known:
                self._ledger.free(self._charges.pop(sound))
            raise

    def hold(self, held: bool) -> None:
        """For the game's pause: the effects of the race wait, and those of the pause menu play."""
        if held != self._held:
            self._held = held
            self.mixer.hold_effects(held)

    def clear(self) -> None:
        self.mixer.stop_all()
        self.music, self.audio.paused = None, False
        while self._charges:
            self._ledger.free(self._charges.popitem()[1])

    def close(self) -> None:
        self._closed = True
        if self._speaker is not None:
            self._speaker.close()
        self.clear()


class Audio(Handle):
    """`game.audio`. 24 sounds play at once. One more takes the place of the oldest effect, but never of a loop."""

    __slots__ = ("_mixer", "_paused", "_player", "_volume")

    def __init__(self, player: Player) -> None:
        self._player, self._mixer, self._volume, self._paused = player, player.mixer, 1.0, False

    def play(self, sound: Sound, *, volume: float = 1, pitch: float = 1, pan: float = 0, loop: bool = False) -> Voice:
        """A `pitch` of 2 is an octave up; `pan` runs from -1, left, to 1. The voice can change them later."""
        return self._player.start(sound, volume, pitch, pan, loop, False)

    def music(self, sound: Sound | None, *, volume: float = 1) -> Voice | None:
        """Loops it in place of the last music; None stops that. It goes on while the game is paused."""
        player = self._player
        former, player.music = player.music, None if sound is None else player.start(sound, volume, 1, 0, True, True)
        if former is not None:
            former.stop()
        return player.music

    def load(self, *sounds: Sound) -> None:
        """Reserves the device's memory for these sounds now, instead of at their first `play`."""
        self._player.load(*sounds)

    @property
    def volume(self) -> float:
        """The master volume, from 0 to 4. It stays when the scene changes."""
        return self._volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._volume = checks.number("volume", value, 0, 4)
        self._mixer.set_output(self._volume, self._paused)

    @property
    def paused(self) -> bool:
        """While it is true, every sound waits, the music too."""
        return self._paused

    @paused.setter
    def paused(self, value: bool) -> None:
        self._paused = bool(value)
        self._mixer.set_output(self._volume, self._paused)


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)
