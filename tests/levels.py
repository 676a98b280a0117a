"""Solid things to collide with, and how deep a ball is in them, in plain NumPy."""

import numpy as np

import pyengine as pe


class Thing(pe.GameObject):
    """It keeps its `Body` as `shape`."""


def solid(game, body, **placing):
    thing = game.spawn(cls=Thing, body=body, **placing)
    thing.shape = body
    return thing


def block(game, low, high, kind="box", **options):
    """Between two corners, as a box, a hull or a mesh."""
    low, high = np.array(low, float), np.array(high, float)
    options = options or {"static": True}
    body = pe.Body.box(1, **options) if kind == "box" else getattr(pe.Body, kind)(pe.Mesh.cube(), **options)
    return solid(game, body, position=(low + high) / 2, scale=high - low)


def rolling_land(cells, size, height):
    plane = pe.Mesh.plane(cells)
    x, _, z = (plane.positions * size).T
    return pe.Mesh(np.column_stack([x, height * np.sin(x / 3) * np.cos(z / 4), z]), plane.triangles)


def random_things(game, rng, count, hulls=True, spread=(5, 5, 5)):
    makers = [
        lambda: pe.Body.box(rng.uniform(0.1, 3, 3), static=True),
        lambda: pe.Body.sphere(rng.uniform(0.3, 1.5), static=True),
        lambda: pe.Body.capsule(rng.uniform(0.2, 0.8), rng.uniform(1.6, 4), static=True),
        lambda: pe.Body.mesh(pe.Mesh(rng.uniform(-2, 2, (9, 3)), np.arange(9).reshape(3, 3))),
        lambda: pe.Body.hull(rng.uniform(-1.5, 1.5, (12, 3)), static=True),
    ]
    things = []
    for kind in rng.integers(0, 4 + hulls, count):
        yaw, pitch, roll = rng.uniform(0, 360, 3)
        place = {"position": rng.uniform(-1, 1, 3) * spread, "scale": rng.uniform(0.7, 1.4)}
        things.append(solid(game, makers[kind](), yaw=yaw, pitch=pitch, roll=roll, **place))
    return things


def _to_segments(points, a, b):
    along = b - a
    share = ((points - a) * along).sum(-1) / np.maximum((along * along).sum(-1), 1e-30)
    return np.linalg.norm(points - a - share.clip(0, 1)[..., None] * along, axis=-1)


def _to_triangles(points, corners):
    points, (a, b, c) = points[:, None], corners.transpose(1, 0, 2)
    normal, edges = np.cross(b - a, c - a), ((a, b), (b, c), (c, a))
    over = np.all([(np.cross(q - p, points - p) * normal).sum(-1) >= 0 for p, q in edges], axis=0)
    to_plane = np.abs(((points - a) * normal).sum(-1)) / np.linalg.norm(normal, axis=-1)
    return np.where(over, to_plane, np.min([_to_segments(points, p, q) for p, q in edges], axis=0)).min(axis=1)


def _distance(thing, points):
    body, origin = thing.shape, np.array(thing.world_position)
    axes = np.array([thing.to_world(axis) for axis in np.eye(3)]) - origin
    corners, scale = body.points @ axes + origin, np.linalg.norm(axes, axis=1)
    if body.shape == "mesh":
        return _to_triangles(points, corners[body.triangles])
    if body.radius:
        return _to_segments(points, corners[0], corners[-1]) - body.radius * scale.max()
    outside = np.abs((points - origin) @ axes.T / scale) - np.array(body.size) * scale / 2  # a hull must be a box
    return np.linalg.norm(outside.clip(0), axis=1)


def depth_in(things, centres, radius):
    """For each centre; negative where the ball is clear of them all."""
    return radius - np.min([_distance(thing, centres) for thing in things], axis=0)
