"""Runs under qemu, whose clock counts instructions, and prints those of the racer's frames as JSON."""

import json
import statistics
import time

import pyengine as pe
from pyengine.base.timing import DRAW
from pyengine.examples.racer import setup
from pyengine.game import runtime_of


def in_mid_race() -> pe.Game:
    game = pe.Game(renderer="software", size=(640, 480), headless=True, seed=1)
    setup(game)
    game.autopilot = True
    game.step(500, draw=False)
    return game


def frames(game: pe.Game) -> dict[str, float]:
    """The medians of 15 frames, which are 10 ticks apart."""
    whole, undrawn = [], []
    for _ in range(15):
        game.step(9, draw=False)
        started = time.perf_counter_ns()
        game.step()
        whole.append(time.perf_counter_ns() - started)
        undrawn.append(sum(runtime_of(game).stopwatch.last_frames(1)[0][:DRAW]) * 1e9)
    return {"frame": statistics.median(whole), "tick and culling": round(statistics.median(undrawn))}


if __name__ == "__main__":
    with in_mid_race() as racer:
        print(json.dumps(frames(racer)))
