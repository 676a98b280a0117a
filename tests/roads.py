"""Roads built from formulas, for tests of racing."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

import pyengine as pe
from pyengine.assets.ground import TrackBase
from pyengine.core.base.arrays import array_of
from pyengine.core.road.road import Road
from pyengine.racing.road.prisms import Obstacle


class PlainTrack(TrackBase):
    def __init__(self, road, obstacles):
        super().__init__(road)
        self.obstacles, self.length = obstacles, road.length


def road(centres, *, closed, half=6.0, walls=8.0, bank=0.0, obstacles=()):
    """From points at equal steps. `bank` is in degrees, and raises the left side."""
    centres = np.asarray(centres, float)
    forwards = np.gradient(centres, axis=0)
    if closed:
        forwards[0] = forwards[-1] = centres[1] - centres[-2]
    forwards /= np.linalg.norm(forwards, axis=1, keepdims=True)
    level = np.cross(forwards, (0, 1, 0))
    level /= np.linalg.norm(level, axis=1, keepdims=True)
    rights = level * np.cos(np.radians(bank)) - np.cross(level, forwards) * np.sin(np.radians(bank))
    length, ones = np.linalg.norm(np.diff(centres[:, ::2], axis=0), axis=1).sum(), np.ones(len(centres))
    halves, walls = half * ones, np.c_[walls * ones, walls * ones]
    return PlainTrack(Road(length, closed, centres, forwards, rights, halves, walls, 0 * ones, centres), obstacles)


def straight(length=2000, height=np.zeros_like, **options):
    """From the origin down -Z, so the offset is x and the distance is -z."""
    along = np.linspace(0, length, length + 1)
    return road(np.c_[0 * along, height(along), -along], closed=False, **options)


def ring(length=600, **options):
    """Round the origin, turning right."""
    angles, radius = np.linspace(0, 2 * np.pi, 401), length / (800 * np.sin(np.pi / 400))
    return road(radius * np.c_[-np.cos(angles), 0 * angles, -np.sin(angles)], closed=True, **options)


def block(left, right, near, far, height=2.0):
    """On a straight."""
    return Obstacle(
        "block", 0, array_of([(left, -near), (right, -near), (right, -far), (left, -far)], "float64"), 0, height
    )


def plain_template(folder):
    """The template's circuit, without its branch and its features."""
    text = (Path(pe.__file__).parent / "devtools/cli/template.svg").read_text()
    (folder / "plain.svg").write_text(text.replace('"features"', '""').replace('"branch"', '""'))
    return pe.Track.from_svg(folder / "plain.svg")


def start(game, track, **options):
    return pe.Race(game, track, **{"countdown": 0} | options)


def play(game, seconds):
    game.step(round(seconds / game.dt), draw=False)


def play_until(game, done, seconds):
    end = game.time + seconds
    while not done():
        assert game.time < end, "it took too long"
        game.step(draw=False)


def heard(race, kind, vehicle=None):
    events = []
    race.on(kind, vehicle)(events.append)
    return events


def values(events):
    return [event.value for event in events]


def columns_of(track):
    """The road's columns, as NumPy's."""
    names = "centres", "forwards", "rights", "half_widths", "walls"
    columns = {name: getattr(track._road, name).numpy() for name in names}
    return SimpleNamespace(**columns, bridged=track._road.bridged.numpy() > 0)
