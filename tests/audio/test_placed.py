"""Sounds that come from a place, heard through the mixer."""

import numpy as np
import pytest

import pyengine as pe

TONE = pe.Sound([0.5] * 2000)


def heard(game):
    game.step()
    game._runtime.sound_player().mixer.mix(out := np.zeros((4000, 2), np.float32))
    return tuple(out[-1] / 0.5)


def test_it_falls_off_with_distance_and_comes_from_its_side(new_game):
    game = new_game()
    bee = game.spawn(position=(0, 0, -2))
    voice = game.audio.play(TONE, loop=True, at=bee, reach=40, volume=0.5)
    assert heard(game) == pytest.approx((0.5, 0.5), abs=0.01)
    bee.position, voice.volume = (20, 0, 0), 1
    gain = 4 / 20 * (1 - 0.5**2)
    assert heard(game) == pytest.approx((0.2 * gain, gain), abs=0.002)
    game.camera.yaw = 180
    assert heard(game) == pytest.approx((gain, 0.2 * gain), abs=0.002)
    game.audio.listener = game.spawn(position=(-21, 0, 0))
    assert heard(game) == (0, 0)


def test_a_loop_stops_with_its_object_and_an_effect_plays_out(new_game):
    game = new_game()
    bee = game.spawn()
    game.audio.play(TONE, loop=True, at=bee, volume=0.25)
    game.audio.play(pe.Sound([0.5] * 22050), at=bee)
    bee.destroy()
    assert heard(game) == pytest.approx((1, 1), abs=0.01)
    game.step(80)
    assert not game._runtime.scene.late_systems
