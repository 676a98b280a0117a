"""Plays for a long time, or opens many games, and says whether this process's memory stays flat. Linux only.

    python tools/soak.py [SCENARIO ...] [--minutes 60] [--games 200]

Each scenario runs in a process of its own. The exit status is 1 if any grows.
"""

import argparse
import gc
import json
import math
import os
import subprocess
import sys
from collections import deque
from functools import partial
from pathlib import Path

import numpy as np

import pyengine as pe
from pyengine.examples import racer

READINGS = 20
ALLOWED = {"rss_mib": 2.0, "python_blocks": 500, "files": 0, "threads": 0}  # growth


def churn(game):
    """Keeps making and destroying each kind of thing, with assets that are new each time."""
    random, alive, cube = game.random, deque(), pe.Mesh.cube()
    game.camera.position = (0, 3, 14)
    game.spawn(cube, position=(0, -1, 0), scale=(40, 1, 40), body=pe.Body.box(1, static=True))

    class Ball(pe.GameObject):
        def update(self, dt):
            self.age = getattr(self, "age", 0) + dt

        def on_collision(self, contact):
            self.touched = contact.other

    def keep(*things):
        alive.extend(things)
        while len(alive) > 48:
            alive.popleft().destroy()

    @game.on_update
    def spawn_ball(dt):
        if game.tick % 3 == 0:
            place, body = (random.uniform(-4, 4), random.uniform(0, 2), 0), pe.Body.sphere(random.uniform(0.3, 0.6))
            material = pe.Material(color=(random.randrange(256), random.randrange(256), 99))
            keep(game.spawn(cube, position=place, material=material, name=f"ball {game.tick}", body=body, cls=Ball))

    def spawn_the_rest():
        texture = pe.Texture(np.full((32, 32, 3), random.randrange(256), np.uint8))
        parent = game.spawn(pe.Mesh.sphere(6), material=pe.Material(texture=texture), body=pe.Body.box(1))
        game.spawn(cube, parent=parent, position=(0, 1, 0))
        crowd = game.spawn_many(cube, np.full((random.randrange(1, 60), 3), -5.0))
        keep(parent, crowd, game.emit(rate=200, life=0.3), game.hud.text(f"tick {game.tick}"))
        game.after(3600, print).cancel()

    game.every(0.5, spawn_the_rest)


def python_blocks():
    gc.collect()  # which also empties the free lists
    sys._clear_type_cache()  # it slowly fills with up to 4,096 names that C code made and looked up
    return sys.getallocatedblocks()


def play(setup, physics, minutes, games):
    """One frame a second is drawn. It yields the fewest Python blocks seen, since caches fill and are emptied."""
    with pe.Game("handheld", headless=True, renderer="software", physics=physics) as game:
        setup(game)
        game.autopilot = True
        for _ in range(READINGS):
            fewest = math.inf
            for _ in range(max(round(minutes * 60 / READINGS), 1)):
                game.step(59, draw=False)
                game.step()
                fewest = min(fewest, python_blocks())
            yield fewest


def reopen(minutes, games, **options):
    beep = pe.Sound(np.zeros(2000))
    for _ in range(READINGS):
        for _ in range(max(games // READINGS, 1)):
            with pe.Game("handheld", **{"headless": True} | options) as game:
                churn(game)
                game.audio.play(beep, loop=True)
                game.overlay.visible = True
                game.step(31, draw=False)
                game.step()
        yield math.inf


def reopen_window(window, renderer, minutes, games):
    os.environ["PYENGINE_WINDOW"] = window
    return reopen(minutes, games, headless=False, renderer=renderer)


SCENARIOS = {
    "racer": partial(play, racer.setup, None),
    "racer-bullet": partial(play, racer.setup, "bullet"),
    "churn": partial(play, churn, None),
    "churn-bullet": partial(play, churn, "bullet"),
    "churn-box2d": partial(play, churn, "box2d"),
    "games-software": partial(reopen, renderer="software"),
    "games-gl": partial(reopen, renderer="gl"),
    "games-bullet": partial(reopen, renderer="software", physics="bullet"),
    "games-box2d": partial(reopen, renderer="software", physics="box2d"),
    "windows-pyglet": partial(reopen_window, "pyglet", "gl"),
    "windows-sdl": partial(reopen_window, "sdl", "software"),
}


def reading(fewest_blocks):
    blocks, me = min(python_blocks(), fewest_blocks), Path("/proc/self")
    return {
        "rss_mib": int((me / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
        "python_blocks": blocks,
        "files": len(list((me / "fd").iterdir())),
        "threads": len(list((me / "task").iterdir())),
    }


def growth(values):
    """From the second quarter to the last; the first warms up. Both the floor and the peak must rise."""
    quarter = len(values) // 4
    early, late = values[quarter : 2 * quarter], values[-quarter:]
    return min(min(late) - min(early), max(late) - max(early))


def soak(name, minutes, games):
    gc.freeze()  # so that collecting each second is cheap
    readings = [reading(fewest) for fewest in SCENARIOS[name](minutes, games)]
    grown = {key: round(growth([each[key] for each in readings]), 2) for key in ALLOWED}
    flat = all(grown[key] <= most for key, most in ALLOWED.items())
    rss = " ".join(f"{each['rss_mib']:.1f}" for each in readings)
    print(f"{name}: {'flat' if flat else 'GROWS'} {json.dumps(grown)}\n  RSS in MiB: {rss}")
    return flat


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--minutes", type=float, default=60, help="of game time")
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    names = options.scenarios or list(SCENARIOS)
    if unknown := set(names) - SCENARIOS.keys():
        parser.error(f"there is no scenario {min(unknown)!r}")
    if len(names) == 1:
        return not soak(names[0], options.minutes, options.games)
    again = [sys.executable, __file__, "--minutes", str(options.minutes), "--games", str(options.games)]
    return sum(subprocess.call([*again, name]) != 0 for name in names) > 0


if __name__ == "__main__":
    sys.exit(main())
