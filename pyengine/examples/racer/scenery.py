"""What stands beside the road, and the sky above it."""

import random

import numpy as np

import pyengine as pe

from . import art

RUN_OFF = 7.0  # metres from the road's edge to the barrier
GROUND = -0.16  # under the road by enough that the two never fight for a pixel
HAZE, ZENITH = (200, 222, 238), (58, 128, 222)
SIGHT, HORIZON = 300.0, 440.0  # where the fog is complete, and where the mountains stand


def build_scenery(game: pe.Game, track: pe.Track) -> None:
    game.background = HAZE
    game.fog = pe.Fog(HAZE, 50, SIGHT)
    game.sun = pe.Sun((0.5, -0.75, -0.4), color=(170, 160, 135), ambient=(135, 142, 160))
    game.camera.near, game.camera.far = 0.5, HORIZON * 1.2
    _lay_ground(game, track)
    _line_road(game, track)
    _dress_start(game, track)
    _plant_trees(game, track, random.Random(7))
    _warn_of_bends(game, track)


def _heading(track: pe.Track, t: float) -> float:
    return pe.math.angle_to((0, 0, 0), track.direction(t))


def _is_clear(track: pe.Track, point: pe.Vec3, margin: float) -> bool:
    """Whether it is at least `margin` from the road's edge, on every stretch."""
    return track.point(track.locate(point)).distance((point.x, 0, point.z)) >= track.width / 2 + margin


def _lay_ground(game: pe.Game, track: pe.Track) -> None:
    low, high = track.to_model().bounds()
    side = max(high - low) + 2 * HORIZON
    ground = pe.Mesh.plane(min(round(side / 120), 64), side / 24)
    middle, material = (low + high) / 2 + (0, GROUND, 0), pe.Material(texture=art.grass(), lit=False)
    game.spawn(ground, position=middle, scale=(side, 1, side), material=material, name="ground")


def _line_road(game: pe.Game, track: pe.Track) -> None:
    half, wall = track.width / 2, track.width / 2 + RUN_OFF
    verges = [
        track.sweep([(left, GROUND / 2, 0), (left + 2.6, GROUND / 2, 0.5)], repeat=5)
        for left in (-half - 2.2, half - 0.4)
    ]
    game.spawn(pe.Mesh.merge(verges), material=pe.Material(texture=art.gravel(), lit=False), name="verges")

    walls = pe.Mesh.merge(track.sweep([(x, GROUND, 0.01), (x, 0.9, 0.99)], repeat=8) for x in (-wall, wall))
    clear = np.array([_is_clear(track, pe.Vec3(*point), RUN_OFF - 1.5) for point in walls.positions])
    standing = walls.triangles[clear[walls.triangles].all(axis=1)]  # none may cross another stretch
    if len(standing):
        material = pe.Material(texture=art.barrier(), lit=False, two_sided=True)
        game.spawn(pe.Mesh(walls.positions, standing, walls.uvs), material=material, name="barriers")


def _dress_start(game: pe.Game, track: pe.Track) -> None:
    t = 34 / track.length
    game.spawn(art.gantry(track.width + 2 * RUN_OFF), position=track.point(t), yaw=_heading(track, t))
    line = pe.Material(texture=art.chequers(), lit=False)
    at, size = (
        track.point(0 if track.closed else 1) + (0, 0.03, 0),
        (track.width * 0.88, 1, track.width * 0.22),
    )
    game.spawn(
        pe.Mesh.plane(),
        position=at,
        yaw=_heading(track, 0 if track.closed else 1),
        scale=size,
        material=line,
        name="line",
    )

    stands = [
        (
            track.point(metres / track.length, side * (track.width / 2 + RUN_OFF + 7)),
            _heading(track, metres / track.length) - 90 * side,
        )
        for metres in range(20, 150, 32)
        for side in (-1, 1)
    ]
    _place(
        game,
        art.grandstand(),
        [(point, yaw, 1.0) for point, yaw in stands if _is_clear(track, point, RUN_OFF + 6)],
    )


def _plant_trees(game: pe.Game, track: pe.Track, chance: random.Random) -> None:
    kinds = (art.pine(), 14), (art.oak("#5aa23c", "oaks"), 22), (art.oak("#d9922e", "maples"), 70)
    for mesh, spacing in kinds:
        trees = []
        for _ in range(max(int(track.length / spacing * 2), 60)):
            t, beyond = chance.random(), 4 + 60 * chance.random() * chance.random()
            beyond += 14 if t * track.length < 170 else 0  # behind the grandstands
            point = track.point(t, chance.choice((-1, 1)) * (track.width / 2 + RUN_OFF + beyond))
            if _is_clear(track, point, RUN_OFF + 3.5):
                trees.append((point, chance.uniform(0, 360), chance.uniform(0.8, 1.45)))
        _place(game, mesh, trees)


def _warn_of_bends(game: pe.Game, track: pe.Track) -> None:
    """Chevrons stand outside each sharp bend, facing whoever comes."""
    step = 12 / track.length
    for pointing in (-1, 1):
        signs = []
        for t in np.arange(0, 1, step).tolist():
            turn = pe.math.angle_difference(_heading(track, t + step), _heading(track, t - step))
            point = track.point(t, -pointing * (track.width / 2 + RUN_OFF + 1.5))
            if turn * pointing > 16 and _is_clear(track, point, RUN_OFF):
                signs.append((point, _heading(track, t - 2 * step), 1.0))
        _place(game, art.sign(pointing), signs)


def _place(game: pe.Game, visual: pe.Mesh | pe.Model, places: list[tuple[pe.Vec3, float, float]]) -> None:
    """Each place is a point, a yaw and a scale."""
    if places:
        points, yaws, scales = zip(*places, strict=True)
        game.spawn_many(visual, points, yaws=yaws, scales=scales, static=True).draw_distance = SIGHT


def _ring(radius: float, rows: list[tuple[list[float], tuple[int, int, int]]]) -> pe.Mesh:
    """A wall around the origin, facing in. Each row, from the top, has a height for each column and a colour."""
    count = len(rows[0][0])
    around = [pe.Quat.from_angles(360 * column / count) * (0, 0, -radius) for column in range(count)]
    positions = [(point.x, y, point.z) for heights, _ in rows for point, y in zip(around, heights, strict=True)]
    corners = [
        (row * count + column, row * count + (column + 1) % count)
        for row in range(len(rows) - 1)
        for column in range(count)
    ]
    triangles = [triangle for a, b in corners for triangle in ((a, b, b + count), (a, b + count, a + count))]
    return pe.Mesh(positions, triangles, colors=[color for _, color in rows for _ in range(count)])


def build_sky(game: pe.Game) -> pe.GameObject:
    """To be kept centred on the camera. Above it, the view never goes."""
    chance = random.Random(3)
    bands = [(900, ZENITH), (230, ZENITH), (90, (132, 184, 236)), (10, HAZE), (-20, HAZE)]
    rings = [_ring(HORIZON * 1.1, [([float(y)] * 16, color) for y, color in bands])]
    for radius, highest, color in ((HORIZON, 78, (142, 168, 208)), (HORIZON * 0.93, 36, (128, 170, 172))):
        peaks = [highest * chance.uniform(0.3, 1) * (1 if column % 2 else 0.72) for column in range(44)]
        rings.append(_ring(radius, [(peaks, color), ([2.0] * 44, HAZE), ([-20.0] * 44, HAZE)]))
    return game.spawn(pe.Mesh.merge(rings), material=pe.Material(lit=False, fog=False), name="sky")
