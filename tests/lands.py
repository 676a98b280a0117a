"""A road from a formula, and plain references for the world's tests."""

import numpy as np
from roads import columns_of

from pyengine.assets.ground import TrackBase
from pyengine.core.road.road import Road
from pyengine.world import Heightmap, Terrain


class FigureOfEight(TrackBase):
    """It climbs, banks both ways, and passes 16 m over itself at the origin."""

    def __init__(self, sections=801):
        angle = np.linspace(0, 2 * np.pi, sections)
        centres = np.column_stack([200 * np.sin(angle), 8 * np.cos(angle), 90 * np.sin(2 * angle)])
        forwards = np.column_stack([200 * np.cos(angle), -8 * np.sin(angle), 180 * np.cos(2 * angle)])
        forwards /= np.linalg.norm(forwards, axis=1, keepdims=True)
        level = np.cross(forwards, (0, 1, 0))
        level /= np.linalg.norm(level, axis=1, keepdims=True)
        bank = 0.3 * np.sin(angle)[:, None]
        rights = level * np.cos(bank) + np.cross(level, forwards) * np.sin(bank)
        walls = np.tile([8.0, 10.0], (sections, 1))
        length = np.linalg.norm(np.diff(centres[:, ::2], axis=0), axis=1).sum()
        bridged = np.cos(angle) > 0.97
        super().__init__(Road(length, True, centres, forwards, rights, walls[:, 0] - 3, walls, 1 * bridged, centres))

    def surface(self, count=4000):
        """Random points between the barriers, and the section before each."""
        road, chance = columns_of(self), np.random.default_rng(1)
        step, along = chance.integers(0, len(road.centres) - 1, count), chance.random((count, 1))
        across = np.clip(chance.uniform(-10, 12, (count, 1)), -8, 10)
        before, after = (road.centres[at] + road.rights[at] * across for at in (step, step + 1))
        return before + (after - before) * along, step


def rough_land(road=None, seed=1, **options):
    return Terrain(Heightmap.noise(height=120, seed=seed, hills=9, size=128), road=road, base=-60, **options)


def highest_hit(mesh, points):
    """The height of the topmost triangle over or under each point; -inf where there is none."""
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    b, c, result = b - a, c - a, np.full(len(points), -np.inf)
    area = b[:, 0] * c[:, 2] - b[:, 2] * c[:, 0]
    a, b, c, area = (values[np.abs(area) > 1e-9] for values in (a, b, c, area))
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    for i in np.flatnonzero(((points >= low) & (points <= high))[:, ::2].all(axis=1)):
        x, _, z = (points[i] - a).T
        u, v = (x * c[:, 2] - z * c[:, 0]) / area, (z * b[:, 0] - x * b[:, 2]) / area
        inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
        result[i] = (a[:, 1] + u * b[:, 1] + v * c[:, 1])[inside].max(initial=-np.inf)
    return result


def drawn_heights(root, level, points):
    return np.max(
        [highest_hit(chunk._entry.appearance.levels[level].parts[0][0], points) for chunk in root.children], axis=0
    )
