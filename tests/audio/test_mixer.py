import threading

import numpy as np
import pytest
from helpers import seeds, wait_for
from hypothesis import given
from miniaudio import Backend
from pyengine.platforms.speaker import Speaker

import pyengine as pe
from pyengine.core.audio.mixer import RATE, Mixer
from pyengine.core.audio.waves import ends_meet


def mixed(mixer, *lengths):
    parts = [np.empty((length, 2), np.float32) for length in lengths]
    for part in parts:
        mixer.mix(part)
    return np.concatenate(parts)


def steady(mixer, level, *, loop=False, music=False, frames=100_000):
    return mixer.start(np.full((frames, 1), level, np.int16), RATE, 1, 1, 0, loop, music)


def level(mixer):
    return round(float(mixed(mixer, 300)[-1, 0]) * 32768)


def reference(samples, rate, volume, pitch, pan, loop, frames):
    at, count = np.arange(frames) * pitch * rate / RATE, len(samples)
    sides = [np.interp(at, np.arange(count), side, period=count if loop else None) for side in samples.T[[0, -1]]]
    gains = volume * np.minimum([1 - pan, 1 + pan], 1)
    fade = 1 if loop else (1 - np.cumsum(at >= count)[:, None] / 256).clip(0)
    return np.column_stack(sides) * gains * fade / 32768


@given(seeds)
def test_the_mix_is_numpys_however_it_is_cut_up(seed):
    random, mixer, want = np.random.default_rng(seed), Mixer(), np.zeros((1500, 2))
    mixer.set_output(0.5, False)
    for _ in range(random.integers(1, 25)):
        samples = random.integers(-32768, 32768, (random.integers(1, 900), random.integers(1, 3)), np.int16)
        settings = random.choice([8000, 22050, 48000]), *random.uniform([0, 0.1, -1], [1, 4, 1]), random.random() < 0.5
        settings = *settings[:4], settings[4] and ends_meet(samples)
        mixer.start(samples, *settings, False)
        want += 0.5 * reference(samples, *settings, 1500)
    assert np.allclose(mixed(mixer, 1, 700, 799), want.clip(-1, 1), atol=1e-4)


def test_a_playing_voice_glides_to_a_new_volume_and_pan_and_takes_a_new_pitch():
    mixer = Mixer()
    voice = steady(mixer, 16384)
    voice.volume, voice.pan = 0.5, 1
    out = mixed(mixer, 300)
    assert np.abs(np.diff(out, axis=0)).max() < 0.002
    assert out[-1].tolist() == [0, 0.25]
    voice.stop()
    mixed(mixer, 256)

    voice = mixer.start(np.arange(1000, dtype=np.int16)[:, None], RATE, 1, 1, 0, False, False)
    mixed(mixer, 10)
    voice.pitch = 3
    assert (mixed(mixer, 3)[:, 0] * 32768).tolist() == [10, 13, 16]


def test_the_25th_sound_replaces_the_oldest_effect_and_never_a_loop():
    mixer = Mixer()
    steady(mixer, 10_000, music=True)
    steady(mixer, 1000, loop=True)
    oldest = steady(mixer, 100)
    for _ in range(22):
        steady(mixer, 1)
    assert level(mixer) == 11_022
    oldest.volume = 0  # its channel is another's now
    oldest.stop()
    assert level(mixer) == 11_022
    for _ in range(30):
        steady(mixer, 2, loop=True)
    steady(mixer, 500)
    assert level(mixer) == 10_000 + 23 * 2


@pytest.mark.parametrize(("name", "value"), [("volume", -1), ("pitch", 0), ("pan", 1.5), ("pitch", float("nan"))])
def test_impossible_settings_are_refused(name, value):
    with pytest.raises(pe.BadValueError, match=name):
        setattr(steady(Mixer(), 1), name, value)


def test_samples_may_come_and_go_while_another_thread_mixes():
    mixer, done, seen = Mixer(), threading.Event(), set()

    def listen():
        while not done.is_set():
            seen.update(np.unique(mixed(mixer, 4096) * 32768).tolist())

    thread = threading.Thread(target=listen)
    thread.start()
    for turn in range(1000):  # large enough to be unmapped when freed, so a stale pointer would crash
        steady(mixer, 7, loop=turn % 3 == 0)
        if turn % 50 == 49:
            mixer.stop_all()
    steady(mixer, 7, loop=True)
    wait_for(lambda: len(seen - {0}), "a sound")
    done.set()
    thread.join()
    assert 0 <= min(seen) <= max(seen) <= 7 * 1000


def test_a_device_pulls_from_the_mixer_until_it_is_closed():
    mixer = Mixer()
    mixer.start(np.arange(32768, dtype=np.int16)[:, None], 1000, 1, 1, 0, False, False)
    speaker, looks = Speaker(mixer, [Backend.NULL.value]), []
    wait_for(lambda: looks.append(level(mixer)) or looks[-1] > 100 + 7 * len(looks), "the device to play")
    speaker.close()
    speaker.close()
    assert level(mixer) == 0
