"""A textured 400x240 frame, beside a raycaster that steps all its rays at once in NumPy."""

import numpy as np
import pytest
from helpers import picture

import pyengine as pe

WIDTH, HEIGHT, FOCAL = 400, 240, 120 / np.tan(np.radians(30))


def numpy_frame(cells, eye, texels):
    """Looking north. `texels` holds 64 x 64 each of wall, shaded wall, floor and ceiling."""
    rays = np.array([(np.arange(WIDTH) + 0.5 - WIDTH / 2) / FOCAL, -np.ones(WIDTH)])
    cell, each, step = np.repeat(eye.astype(int), WIDTH, axis=1), np.abs(1 / rays), np.sign(rays).astype(int)
    ahead, depth, side = np.abs(cell + (rays > 0) - eye) * each, np.zeros(WIDTH), np.zeros(WIDTH, int)
    going = np.arange(WIDTH)
    while len(going):
        axis = side[going] = ahead[0, going] >= ahead[1, going]
        axis = axis.astype(int)
        depth[going] = ahead[axis, going]
        ahead[axis, going] += each[axis, going]
        cell[axis, going] += step[axis, going]
        going = going[cells[cell[1, going], cell[0, going]] == 0]
    x, z = (eye + rays * depth) % 1
    column = (np.where(side, x, np.where(rays[0] > 0, z, 1 - z)) * 64).astype("i4").clip(0, 63) + 4096 * (1 - side)
    rise = ((HEIGHT / 2 - 0.5 - np.arange(HEIGHT)) / FOCAL).astype("f4")[:, None]
    level, (dx, dz), depth = 0.5 / np.abs(rise), rays.astype("f4") * 64, depth.astype("f4")
    wall = (32 - rise * 64 * depth).astype("i4") * 64 + column
    u, v = (
        (np.float32(64 * start) + way * level).astype("i4") & 63 for start, way in zip(eye[:, 0], (dx, dz), strict=True)
    )
    return texels[np.where(depth < level, wall, v * 64 + u + np.where(rise > 0, 3 * 4096, 2 * 4096))]


@pytest.mark.parametrize("who", ["core", "numpy"])
@pytest.mark.parametrize("side", [16, 64, 512])
def test_raycaster(benchmark, new_game, side, who):
    rng, benchmark.group = np.random.default_rng(0), f"raycaster, {side} x {side}"
    cells = np.pad(rng.random((side - 2, side - 2)) < 0.04, 1, constant_values=True)
    cells[side // 2, side // 2], eye = False, np.full((2, 1), side // 2 + 0.37)
    wall, floor, ceiling = rng.integers(0, 64, (3, 64, 64, 4), np.uint8) * 4
    texels = np.stack([wall, wall // 4 * 3, floor, ceiling]).view("u4").ravel()
    game = new_game(size=(WIDTH, HEIGHT))
    game.spawn(pe.GridMap(cells, walls={1: pe.Texture(wall)}, floor=pe.Texture(floor), ceiling=pe.Texture(ceiling)))
    game.camera.position = (eye[0, 0], 0.5, eye[1, 0])
    want = numpy_frame(cells, eye, texels)[..., None].view("u1")[..., :3]
    assert (np.abs(picture(game) - want).max(axis=2) > 1).mean() < 0.01
    benchmark(game.step if who == "core" else lambda: numpy_frame(cells, eye, texels))
