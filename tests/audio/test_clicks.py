import wave

import numpy as np
import pytest

import pyengine as pe
from pyengine.core.audio.mixer import RATE

SMOOTH = 0.03  # of full scale, from one sample to the next; the tone's own steepest is 0.006


def tone(frames=RATE, hertz=50, phase=0.0, rate=RATE):
    return 0.8 * np.sin(2 * np.pi * hertz * np.arange(frames) / rate + phase)


def listen(game, *lengths):
    parts = [np.empty((length, 2), np.float32) for length in lengths]
    for part in parts:
        game.audio._mixer.mix(part)
    return np.concatenate(parts)[:, 0]


def steepest(*parts):
    return np.abs(np.diff(np.concatenate(parts))).max()


ENDS = {
    "stop": lambda game, voice: voice.stop(),
    "pause": lambda game, voice: setattr(game, "paused", True),
    "pause all": lambda game, voice: setattr(game.audio, "paused", True),
    "scene": lambda game, voice: game.change_scene(lambda game: None),
    "stolen": lambda game, voice: [game.audio.play(pe.Sound([0.0] * 99), loop=True) for _ in range(24)],
}


@pytest.mark.parametrize("end", ENDS)
def test_a_sound_that_is_cut_off_on_a_crest_fades(game, end):
    voice = game.audio.play(pe.Sound(tone(), rate=RATE), loop=True)
    before = listen(game, 1102)
    ENDS[end](game, voice)
    after = listen(game, 1, 100, 300)
    assert (before[-1] > 0.79, steepest(before, after) < SMOOTH, after[256:].any()) == (True, True, False)


@pytest.mark.parametrize("wait", [1, 100, 1000])
def test_a_pause_fades_back_in_from_where_it_was(game, wait):
    game.audio.play(pe.Sound(tone(), rate=RATE))
    parts = [listen(game, 1102)]
    for game.paused, frames in ((True, wait), (False, 500)):
        parts.append(listen(game, frames))
    assert steepest(*parts) < SMOOTH
    assert np.allclose(parts[-1][256:], tone()[1102 + 256 : 1602], atol=1e-4)


def test_new_music_fades_in_over_the_old_and_an_effect_that_ends_on_a_crest_dies_away(game):
    game.audio.music(pe.Sound(tone(), rate=RATE))
    before = listen(game, 1102)
    game.audio.music(pe.Sound(tone(phase=-1.5), rate=RATE))
    assert steepest(before, listen(game, 500)) < SMOOTH
    game.audio.music(None)
    listen(game, 256)
    game.audio.play(pe.Sound(tone(1102), rate=RATE))
    assert steepest(listen(game, 2000), [0]) < SMOOTH


@pytest.mark.parametrize(("rate", "pitch"), [(RATE, 1), (RATE, 0.37), (RATE, 3), (8000, 1), (48000, 1.2)])
def test_a_loop_whose_ends_do_not_meet_is_joined(game, rate, pitch):
    game.audio.play(pe.Sound(tone(rate // 20, phase=1.5, rate=rate), rate=rate), loop=True, pitch=pitch)
    assert steepest(listen(game, 20_000)) < SMOOTH


@pytest.mark.parametrize(
    "samples",
    [tone(4410, 440, 1), np.sign(tone(4410, 100, 0.001)), np.linspace(-1, 1, 100), np.tile(np.linspace(-1, 1, 441), 9)],
    ids=["sine", "square", "one tooth", "saw"],
)
def test_a_seamless_loop_stays_exact(game, samples):
    sound = pe.Sound(samples, rate=RATE)
    game.audio.play(sound, loop=True)
    assert np.array_equal(listen(game, 3 * len(samples)) * 32768, np.tile(sound.samples[:, 0], 3))


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 48000])
def test_a_seamless_loop_is_still_one_at_another_rate(tmp_path, rate):
    with wave.open(str(tmp_path / "hum.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((tone(4001, 20 * RATE / 4001, 1) * 32767).astype("<i2").tobytes())
    samples = pe.Sound(tmp_path / "hum.wav", rate=rate).samples[:, 0] / 32768
    strength = np.abs(np.fft.rfft(samples))
    alone = np.fft.irfft(np.fft.rfft(samples) * (strength == strength[20]), len(samples))
    assert len(samples) == round(4001 * rate / RATE)
    assert (np.abs(samples - alone).max() < 0.005, alone.max() > 0.75) == (True, True)
