"""Records or replays a race on `ps1`, and writes what it saw: race.py record|replay RECORDING REPORT."""

import json
import sys
from hashlib import sha256
from pathlib import Path

import pyengine as pe
from pyengine.core.base import simd
from pyengine.examples import racer

LEGS, TICKS_A_LEG = 12, 600


def frame_with(game: pe.Game, kernels: str) -> str:
    simd.select(kernels)
    game.step()
    return sha256(game.screenshot().tobytes()).hexdigest()


def main(mode: str, recording: str, report: str) -> None:
    legs, builds = [], simd.available()
    with pe.Game("ps1", headless=True, renderer="software", **{mode: recording}) as game:
        racer.setup(game)
        game.autopilot = mode == "record"
        for leg in range(LEGS):
            game.step(TICKS_A_LEG - 1, draw=False)
            kernels = builds[leg % len(builds)]  # each takes its turn
            frame = frame_with(game, kernels)
            legs.append({"tick": game.tick, "kernels": kernels, "state": game.state_hash(), "frame": frame})
    Path(report).write_text(json.dumps({"engine": simd.__file__, "legs": legs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
