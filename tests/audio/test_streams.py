import struct
from pathlib import Path
from types import SimpleNamespace

import miniaudio
import numpy as np
import pytest

import pyengine as pe
from pyengine.assets.sound import encoded_file_of
from pyengine.assets.sound_file import open_decoder
from pyengine.audio.player import Player
from pyengine.core.audio.mixer import Mixer

DATA = Path(__file__).parent / "data"
MUSIC = Path(pe.__file__).parent / "examples/racer/data/neon/music.ogg"


def wav(path, tag, channels, bits, block, body, extra=b""):
    form = struct.pack("<HHIIHH", tag, channels, 8000, 8000, block, bits) + extra
    chunks = b"WAVEfmt " + struct.pack("<I", len(form)) + form + b"odd \1\0\0\0x\0data" + struct.pack("<I", len(body))
    path.write_bytes(b"RIFF" + struct.pack("<I", len(chunks + body)) + chunks + body)
    return path


def mixed(mixer, frames):
    mixer.mix(out := np.empty((frames, 2), np.float32))
    return out


@pytest.fixture
def heard(game):
    """A player that decodes, as one with a speaker does, and leaves the mixing to the test."""
    player = Player(game._runtime.ledger, game._runtime.scene, game.camera, audible=False)
    player._speaker = SimpleNamespace(close=lambda: None)
    yield player
    player.close()


@pytest.mark.parametrize("name", ["two_tones.ogg", "two_tones.mp3", "broken loop", "three channels"])
@pytest.mark.parametrize(("pitch", "loop", "mono"), [(1, True, False), (3.7, True, True), (1.3, False, False)])
def test_a_stream_sounds_as_its_samples_do_over_laps_and_pauses(tmp_path, name, pitch, loop, mono):
    path, channels = DATA / name, 3 if name == "three channels" else 2
    if not path.exists():
        path = wav(tmp_path / "a.wav", 1, channels, 8, channels, np.linspace(0, 255, 9000).astype(np.uint8).tobytes())
    sound, streaming, whole = pe.Sound(path, mono=mono), Mixer(), Mixer()
    settings = sound.rate, 1, pitch, 0, loop, False
    streaming.stream(open_decoder(encoded_file_of(sound), name), mono, *settings)
    whole.start(sound.samples, *settings)
    for paused, frames in ((False, 5000), (True, 300), (False, 60_000)):
        streaming.set_output(1, paused), whole.set_output(1, paused)
        assert np.array_equal(want := mixed(whole, frames), mixed(streaming, frames))
        assert want.any()


def test_music_is_charged_as_its_file_heard_or_not_and_never_decoded_whole(game, heard):
    sound, before = pe.Sound(MUSIC), len(game.memory.assets)
    game.audio.music(sound), heard.audio.music(sound)
    unheard, charge = game.memory.assets[before:]
    assert (unheard.bytes, "streamed" in charge.detail) == (charge.bytes, True)
    assert MUSIC.stat().st_size < charge.bytes < MUSIC.stat().st_size + 256 * 1024 < sound.seconds * sound.rate
    assert (mixed(heard.mixer, 9000).any(), mixed(game.audio._mixer, 9000).any()) == (True, False)
    assert sound._samples is None


def test_a_long_sound_is_held_whole_if_that_is_smaller(game, heard):
    heard.audio.music(sound := pe.Sound(MUSIC, rate=2000))
    assert game.memory.assets[-1].bytes == pytest.approx(sound.samples.nbytes, abs=128)
    assert mixed(heard.mixer, 9000).any()


def test_what_the_decoder_refuses_plays_silent(tmp_path, heard, capsys):
    sound = pe.Sound(wav(tmp_path / "bad.wav", 1, 1, 8, 1, bytes(99)))
    sound._file = sound._file._replace(data=sound._file.data[:20])
    heard.audio.play(sound).stop()
    assert "bad.wav: is a damaged WAV" in capsys.readouterr().err


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(("tag", "bits"), [(1, 24), (3, 32), (6, 8), (7, 8), (2, 4), (0x11, 4)])
def test_a_wavs_header_gives_the_length_that_the_library_decodes(tmp_path, channels, tag, bits):
    path = wav(tmp_path / "a.wav", tag, channels, bits, 256 if bits == 4 else channels * bits // 8, bytes(1536))
    want = miniaudio.wav_read_s16(path.read_bytes())
    assert pe.Sound(path).samples.ravel().tolist() == list(want.samples)


def test_of_joined_ogg_files_the_first_plays(tmp_path):
    (tmp_path / "two.ogg").write_bytes(2 * (DATA / "two_tones.ogg").read_bytes())
    assert pe.Sound(tmp_path / "two.ogg").seconds == 0.5
