from pathlib import Path

import numpy as np
import pytest

import pyengine as pe
from pyengine.base import limits

# Half a second at 22,050 Hz of `TONES`, encoded by `lame -V4`.
MP3 = (Path(__file__).parent / "data" / "two_tones.mp3").read_bytes()
TONES = np.sin(2 * np.pi * np.arange(11025)[:, None] / 22050 * [440, 660]) * [0.5, 0.25]
ID3 = b"ID3\x04\0\0\0\0\x08\0" + MP3[-1024:]  # its picture looks like frames
TAGGED = {
    "bare": MP3,
    "ID3v2": ID3 + MP3,
    "two tags and padding": ID3 + ID3 + bytes(500) + MP3,
    "ID3v1": MP3 + b"TAG" + bytes(125),
    "APE": MP3 + b"APETAGEX" + bytes(range(256)),
}


def load(folder, data):
    (folder / "theme.mp3").write_bytes(data)
    return pe.Resources(folder).sound("theme.mp3")


@pytest.mark.parametrize("tags", TAGGED)
def test_it_has_the_very_samples_that_were_encoded_so_it_loops_without_a_gap(tmp_path, tags):
    sound = load(tmp_path, TAGGED[tags])
    assert (sound.rate, sound.samples.shape) == (22050, TONES.shape)
    assert np.abs(sound.samples / 32768 - TONES).mean() < 0.005  # one sample late would give 0.03


def test_without_the_encoders_note_all_is_kept(tmp_path):
    assert len(load(tmp_path, MP3[MP3.index(MP3[:2], 4) :]).samples) == 22 * 576


def test_damage_is_named(tmp_path):
    with pytest.warns(pe.AssetWarning, match="cut short"):
        assert 0.1 < load(tmp_path, MP3[: len(MP3) // 2]).seconds < 0.4
    with pytest.raises(pe.AssetError, match=r"theme\.mp3.*damaged near byte"):
        load(tmp_path, MP3[:1000] + MP3[1010:])
    with pytest.raises(pe.AssetError, match="damaged or empty MP3"):
        load(tmp_path, MP3[:100])
    with pytest.raises(pe.AssetError, match="nor an MP3"):
        load(tmp_path, ID3 + b"words")


def test_too_many_samples_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SOUND_SAMPLES", 10_000)
    with pytest.raises(pe.AssetError, match="samples"):
        load(tmp_path, MP3)
