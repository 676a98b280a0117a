import struct
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import pyengine as pe

# Half a second at 22,050 Hz of `tones`, encoded by libsndfile's Vorbis.
OGG = Path(__file__).parent / "data" / "two_tones.ogg"


def tones(rate=22050):
    return np.sin(2 * np.pi * np.arange(rate // 2)[:, None] / rate * [440, 660]) * [0.5, 0.25]


def write_wav(path, width=2):
    whole = np.rint(tones() * 2 ** (8 * width - 1)).astype("<i4") + 128 * (width == 1)
    with wave.open(str(path), "wb") as file:
        file.setparams((2, width, 22050, 0, "NONE", ""))
        file.writeframes(whole.view(np.uint8).reshape(-1, 4)[:, :width].tobytes())
    return path


def heard(game, frames=400):
    out = np.empty((frames, 2), np.float32)
    game.audio._mixer.mix(out)
    return round(float(out[-1, 0]) * 32768)


def hum(level, name=None):
    return pe.Sound(np.full(50_000, level), name=name)


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_wav_of_any_depth_and_any_name(tmp_path, width):
    sound = pe.Sound(write_wav(tmp_path / "tönes.ogg", width))
    assert (sound.name, sound.rate, sound.seconds) == ("tönes.ogg", 22050, 0.5)
    assert np.allclose(sound.samples / 32768, tones(), atol=0.01 if width == 1 else 1e-4)


def test_wav_written_to_a_pipe_has_no_length(tmp_path):
    path, unknown = write_wav(tmp_path / "piped.wav"), struct.pack("<I", 2**32 - 1)
    data = path.read_bytes()
    path.write_bytes(data[:4] + unknown + data[8:40] + unknown + data[44:])
    assert pe.Sound(path).seconds == 0.5


def test_ogg_and_conversion():
    assert np.allclose(pe.Sound(OGG).samples / 32768, tones(), atol=0.05)
    small = pe.Sound(OGG, rate=11025, mono=True)
    assert (small.samples.shape[1], small.seconds) == (1, pytest.approx(0.5, abs=0.001))
    strength = np.abs(np.fft.rfft(small.samples[:, 0] / 32768, 11025)) / len(small.samples) * 2
    assert strength[[440, 550, 660]] == pytest.approx([0.25, 0, 0.125], abs=0.01)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:4000], "cut short"),
        (lambda data: data[:500] + b"x" + data[501:], "damaged near byte 58"),
        (lambda data: b"ID3" + data, "not a WAV or an Ogg"),
        (lambda data: b"RIFF\0\0\0\0WAVE" + data, "damaged or empty WAV"),
        (lambda data: b"", "not a WAV or an Ogg"),
    ],
)
def test_a_bad_file_is_named(tmp_path, spoil, cause):
    (tmp_path / "bad.ogg").write_bytes(spoil(OGG.read_bytes()))
    with pytest.raises(pe.AssetError, match=rf"bad\.ogg.*{cause}"):
        pe.Sound(tmp_path / "bad.ogg")


def test_a_wav_that_is_cut_short_says_so(tmp_path):
    path = write_wav(tmp_path / "half.wav")
    path.write_bytes(path.read_bytes()[:22_092])
    with pytest.warns(pe.AssetWarning, match="cut short.*0.25 s"):
        pe.Sound(path)


@pytest.mark.parametrize("samples", [[], [1.5], [float("nan")], [40_000], np.zeros((9, 3)), 0.5])
def test_bad_arrays_are_refused(samples):
    with pytest.raises(pe.BadValueError, match="a sound"):
        pe.Sound(samples)


def test_a_sound_is_charged_once_in_linear_memory_and_goes_with_the_scene(new_game, tmp_path):
    game = new_game("handheld")
    before, sound = game.memory.assets, pe.Sound(write_wav(tmp_path / "a.wav"))
    game.audio.play(sound, loop=True)
    game.audio.play(sound)
    (charge,) = set(game.memory.assets) - set(before)
    assert (charge.name, charge.pool, charge.bytes) == ("a.wav", "linear", -(-11025 * 4 // 128) * 128)
    assert heard(game)
    game.change_scene(lambda game: None)
    assert (game.memory.assets, heard(game)) == (before, 0)
    with pytest.raises(pe.BudgetError, match="'opera'"):
        game.audio.load(pe.Sound(np.zeros(17_000_000, np.int16), name="opera"))


def test_music_replaces_music_and_goes_on_through_a_pause(game):
    audio = game.audio
    audio.music(hum(5000))
    audio.music(hum(1000))
    audio.play(hum(100))
    game.paused = True
    audio.play(hum(10))
    game.paused = True
    assert heard(game) == 1010
    game.paused = False
    assert heard(game) == 1110
    audio.paused = True
    assert heard(game, 200_000) == 0
    audio.paused, audio.volume = False, 0.5
    assert heard(game) == 555
    assert heard(game, 200_000) == 500
    audio.music(None)
    assert heard(game) == 0
    game.close()
    with pytest.raises(pe.StateError):
        audio.play(hum(1))


def test_sound_is_no_part_of_the_state(new_game):
    silent, loud = new_game(), new_game()
    loud.every(0.1, lambda: loud.audio.play(hum(9), pitch=2))
    for game in (silent, loud):
        game.step(30, draw=False)
    assert heard(loud)
    assert silent.state_hash() == loud.state_hash()


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=60)


def test_a_headless_game_opens_no_device_and_says_nothing():
    result = run_python(
        "import sys, pyengine as pe\n"
        "game = pe.Game(headless=True, renderer='software', size=(8, 8)); game.step()\n"
        "assert 'pyengine.core.audio.mixer' not in sys.modules\n"
        "game.audio.play(pe.Sound([0.5])); assert '_miniaudio' not in sys.modules\n"
        "assert 'pyengine.core.audio.mixer' in sys.modules"
    )
    assert result.stdout + result.stderr == ""


def test_with_no_device_it_runs_silent_and_says_so_once():
    result = run_python(
        "import miniaudio, pyengine as pe\n"
        "from pyengine.audio.player import Player\n"
        "from pyengine.platforms.speaker import Speaker\n"
        "Speaker.__init__.__defaults__ = ([miniaudio.Backend.WEBAUDIO.value],)  # which no desktop has\n"
        "game = pe.Game(headless=True, renderer='software', size=(8, 8))\n"
        "parts = game._runtime.ledger, game._runtime.scene, game.camera\n"
        "for _ in range(2): Player(*parts, audible=True).audio.play(pe.Sound([0.5])).pitch = 2"
    )
    (line,) = result.stderr.splitlines()
    assert "runs silent" in line
