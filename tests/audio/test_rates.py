import wave

import numpy as np
import pytest

import pyengine as pe


@pytest.mark.parametrize("own", [1000, 8000, 44100, 384_000])
@pytest.mark.parametrize("rate", [1000, 8000, 44100, 384_000])
def test_a_tone_keeps_its_pitch_and_its_loudness_at_any_rate(tmp_path, own, rate):
    with wave.open(str(tmp_path / "hum.wav"), "wb") as file:
        file.setparams((1, 2, own, 0, "NONE", ""))
        file.writeframes((16384 * np.sin(np.arange(own // 2) * 2 * np.pi * 40 / own)).astype("<i2").tobytes())
    samples = pe.Sound(tmp_path / "hum.wav", rate=rate).samples[:, 0] / 32768
    strength = np.abs(np.fft.rfft(samples)) * 2 / len(samples)
    assert len(samples) == rate // 2
    assert strength[20] == pytest.approx(0.5, rel=0.05)
    assert np.delete(strength, 20).max() < 0.01
