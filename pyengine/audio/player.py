"""Plays sounds, and keeps each one charged to the ledger until the scene changes."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from pyengine.assets.sound import Sound, encoded_file_of, samples_of, shape_of
from pyengine.assets.sound_file import LONGEST_EFFECT, SoundFile, open_decoder
from pyengine.audio.speaker import Speaker, open_speaker
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.audio.mixer import STREAM_BYTES, Mixer, Voice
from pyengine.core.base.arrays import Array, zeros
from pyengine.core.base.vectors import as_vec3
from pyengine.core.scene.nodes import Node
from pyengine.device.ledger import Asset, Ledger
from pyengine.errors import AssetError, PlatformError, StateError
from pyengine.math.points import Point
from pyengine.scene.scene import Scene

_DECODER_BYTES = {"Ogg Vorbis": 200 * 1024, "MP3": 32 * 1024, "WAV": 512}  # Vorbis varies with the file's tables
_SILENCE = zeros("int16", 1, 1)


class _Loaded(NamedTuple):
    charge: Asset
    source: Array | SoundFile  # samples, or what to stream


class Player:
    """The runtime's side of `audio`."""

    def __init__(self, ledger: Ledger, scene: Scene, camera: Node, *, audible: bool) -> None:
        self._ledger, self.mixer = ledger, Mixer()
        self.scene, self.camera, self.listener = scene, camera, camera
        self._loaded: dict[Sound, _Loaded] = {}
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
            if checks.instance("sound", sound, Sound) not in self._loaded:
                self._loaded[sound] = self._load(sound)

    def _load(self, sound: Sound) -> _Loaded:
        """The charge is the same whether or not the game is heard, but only one that is heard decodes."""
        source: Array | SoundFile = _SILENCE
        if encoded_file_of(sound) is None or self._speaker is not None:
            with _silent_if_damaged():
                source = streamed_file_of(sound) or samples_of(sound)
        return _Loaded(self._ledger.charge(sound.name, "sound", *sound_footprint(sound), sound), source)

    def start(self, sound: Sound, volume: float, pitch: float, pan: float, loop: bool, music: bool) -> Voice:
        known = isinstance(sound, Sound) and sound in self._loaded
        if not known:
            self.load(sound)
        try:
            if isinstance(source := self._loaded[sound].source, SoundFile):
                with _silent_if_damaged():
                    decoder, mono = open_decoder(source, sound.name), shape_of(sound)[1] == 1
                    return self.mixer.stream(decoder, mono, source.rate, volume, pitch, pan, loop, music)
                source = _SILENCE
            return self.mixer.start(source, sound.rate, volume, pitch, pan, loop, music)
        except BaseException:
            if not known:
                self._ledger.free(self._loaded.pop(sound).charge)
            raise

    def hold(self, held: bool) -> None:
        """For the game's pause: the effects of the race wait, and those of the pause menu play."""
        if held != self._held:
            self._held = held
            self.mixer.hold_effects(held)

    def suspend(self, suspended: bool) -> None:
        """While the window is minimised."""
        self.mixer.set_output(self.audio.volume, suspended or self.audio.paused)

    def clear(self) -> None:
        self.mixer.stop_all()
        self.music, self.audio.paused, self.listener = None, False, self.camera
        while self._loaded:
            self._ledger.free(self._loaded.popitem()[1].charge)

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

    def play(
        self,
        sound: Sound,
        *,
        volume: float = 1,
        pitch: float = 1,
        pan: float = 0,
        loop: bool = False,
        at: Node | Point | None = None,
        reach: float = 50,
    ) -> Voice:
        """A `pitch` of 2 is an octave up; `pan` runs from -1, left, to 1. The voice can change them later.

        With `at`, it comes from that place or follows that object, and is silent beyond `reach` metres.
        """
        if at is None:
            return self._player.start(sound, volume, pitch, pan, loop, False)
        from pyengine.audio.placed import PlacedSounds

        scene = self._player.scene
        at = scene.own("at", at) if isinstance(at, Node) else as_vec3(at, "at")
        volume, reach = checks.number("volume", volume, 0, 4), checks.positive("reach", reach)
        voice = self._player.start(sound, 0, pitch, pan, loop, False)  # silent until it has been placed
        placed = scene.system(PlacedSounds, scene.late_systems)
        placed.add(voice, at, reach, math.inf if loop else sound.seconds, self._player)
        voice.volume = volume
        return voice

    @property
    def listener(self) -> Node:
        """Who hears the sounds that have a place. Each scene starts with the camera."""
        return self._player.listener

    @listener.setter
    def listener(self, node: Node) -> None:
        self._player.listener = self._player.scene.own("listener", node)

    def music(self, sound: Sound | None, *, volume: float = 1) -> Voice | None:
        """Loops it in place of the last music; None stops that. It goes on while the game is paused."""
        player = self._player
        former, player.music = player.music, None if sound is None else player.start(sound, volume, 1, 0, True, True)
        if former is not None:
            former.stop()
        return player.music

    def load(self, *sounds: Sound) -> None:
        """Reserves the device's memory for these sounds and decodes them now, instead of at their first `play`."""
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


def streamed_file_of(sound: Sound) -> SoundFile | None:
    """A long sound streams, unless its samples would take less memory."""
    (frames, channels), file = shape_of(sound), encoded_file_of(sound)
    long = file is not None and sound.seconds > LONGEST_EFFECT
    return file if file and long and _streamed_bytes(file) < 2 * frames * channels else None


def sound_footprint(sound: Sound) -> tuple[int, str]:
    """Its bytes on a device, and the form that it has there."""
    frames, channels = shape_of(sound)
    size, form = 2 * frames * channels, f"{sound.rate:,} Hz, {'mono' if channels == 1 else 'stereo'}"
    if streamed := streamed_file_of(sound):
        size, form = _streamed_bytes(streamed), f"{streamed.encoding}, streamed"
    return size, f"{sound.seconds:.1f} s, {form}"


def _streamed_bytes(file: SoundFile) -> int:
    return file.data.nbytes + STREAM_BYTES + _DECODER_BYTES[file.encoding]


@contextmanager
def _silent_if_damaged() -> Iterator[None]:
    """An error would make a game that is heard go differently from one that is not."""
    try:
        yield
    except AssetError as error:
        _say_once(f"Warning: {error}; it plays silent.")


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)
