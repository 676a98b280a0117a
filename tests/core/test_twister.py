"""The swap relies on how CPython lays out a Random, so it is held against `getstate`."""

from random import Random

from pyengine.core.base.twister import swap


def test_two_streams_trade_their_whole_states():
    first, second = Random(1), Random(2)
    first.gauss()
    second.getrandbits(20_000)
    states = first.getstate(), second.getstate()
    swap(first, second)
    assert (second.getstate(), first.getstate()) == states
