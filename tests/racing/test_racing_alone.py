"""Tracks, races and ghosts work where NumPy and Pillow cannot be imported."""

import pickle
import subprocess
import sys

from drawings import EIGHT, graph, layer, write

from pyengine.assets.importing import import_file

SCRIPT = """
import pickle, sys, warnings
if sys.argv[1] == "alone":
    sys.modules.update(numpy=None, PIL=None)
import pyengine as pe
from pyengine.assets import drawing
drawing.import_file = lambda kind, path: pickle.loads(open("drawing.pickle", "rb").read())
warnings.simplefilter("ignore")

track = pe.Track.from_svg("a.svg", length=700, banking=15)
assert (len(track.markers), len(track.obstacles)) == (1, 2) and "bridge" in track.notes[-1]
with pe.Game(headless=True, size=(64, 48)) as game:
    game.spawn(track)
    game.spawn(track.sweep([(-9, 5, 0), (9, 5, 1)]))
    race = pe.Race(game, track, countdown=0)
    race.watch(car := race.add(pe.Mesh.cube(), driver=pe.Driver()))
    race.record(car)
    game.step(3600, draw=False)
    car.ghost.save("lap.json")
    ghost = pe.Ghost.load("lap.json")
    assert ghost.to_data() == car.ghost.to_data()
    race.add_ghost(ghost, pe.Mesh.cube(), against=car)
    game.step()
    print(ghost.time, game.state_hash())
"""
SCENERY = layer("objects", '<circle id="coin" cx="100" cy="50" r="2"/>') + layer(
    "obstacles", '<circle cx="150" cy="200" r="5"/><path fill="none" stroke="red" d="M 0,200 h 20 v 9"/>'
)


def test_a_lap_is_driven_and_kept_as_it_is_with_them(tmp_path):
    path = write(tmp_path, EIGHT + SCENERY + graph("width", "M 0,550 Q 50,500 100,550", 3, 5))
    (tmp_path / "drawing.pickle").write_bytes(pickle.dumps(import_file("drawing", path)))
    alone, beside = (
        subprocess.run([sys.executable, "-c", SCRIPT, how], capture_output=True, text=True, cwd=tmp_path, check=False)
        for how in ("alone", "beside")
    )
    assert alone.returncode == 0, alone.stderr
    assert alone.stdout == beside.stdout != ""
