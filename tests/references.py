"""Plain NumPy answers, in float64, that share no code with the engine."""

import numpy as np


def rotation(axis, degrees):
    """Rodrigues' formula."""
    x, y, z = np.asarray(axis, float) / np.linalg.norm(axis)
    k, angle = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.radians(degrees)
    return np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k


def orientation(yaw=0, pitch=0, roll=0):
    return rotation((0, 1, 0), yaw) @ rotation((1, 0, 0), pitch) @ rotation((0, 0, 1), roll)


def transform(position=(0, 0, 0), angles=(0, 0, 0), scale=(1, 1, 1)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = orientation(*angles) * scale, position
    return matrix


def moved(matrix, points):
    return np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]


def to_view(camera, points):
    return (points - np.array(camera.position)) @ orientation(camera.yaw, camera.pitch, camera.roll)


def focal_length(game):
    return game.size[1] / 2 / np.tan(np.radians(game.camera.fov / 2))


def project(game, points):
    """Pixel x, y and depth."""
    view = to_view(game.camera, points)
    scale = focal_length(game) / -view[:, 2]
    return np.column_stack([game.size[0] / 2 + view[:, 0] * scale, game.size[1] / 2 - view[:, 1] * scale, -view[:, 2]])


def cast_rays(game, positions, triangles, *, two_sided=False, shift=(0, 0)):
    """A ray through each pixel centre: the nearest triangle or -1, its corners' weights, and its depth."""
    (width, height), camera = game.size, game.camera
    y, x = np.indices((height, width)) + 0.5
    rays = np.dstack([x + shift[0] - width / 2, height / 2 - y - shift[1], np.full(x.shape, -focal_length(game))])
    rays /= focal_length(game)
    nearest, depths, weights = np.full(x.shape, -1), np.full(x.shape, camera.far), np.zeros((height, width, 3))
    for number, corners in enumerate(to_view(camera, positions)[triangles]):
        volume = np.linalg.det(corners)
        if abs(volume) < 1e-12 or (volume > 0 and not two_sided):
            continue
        shares = rays @ np.linalg.inv(corners)
        with np.errstate(all="ignore"):
            depth = 1 / shares.sum(axis=2)
        hit = (shares >= 0).all(axis=2) & (depth >= camera.near) & (depth < depths)
        nearest[hit], depths[hit], weights[hit] = number, depth[hit], shares[hit] * depth[hit, None]
    return nearest, weights, depths


def interpolate(values, triangles, nearest, weights):
    return np.einsum("yxk,yxkc->yxc", weights, np.asarray(values, float)[triangles[nearest]])


def sample(pixels, uv, bilinear):
    height, width = pixels.shape[:2]
    x, y = uv[..., 0] * width, uv[..., 1] * height

    def texel(column, row):
        return pixels[np.floor(row).astype(int) % height, np.floor(column).astype(int) % width].astype(float)

    if not bilinear:
        return texel(x, y)
    across, down = ((x - 0.5) % 1)[..., None], ((y - 0.5) % 1)[..., None]
    above = texel(x - 0.5, y - 0.5) * (1 - across) + texel(x + 0.5, y - 0.5) * across
    below = texel(x - 0.5, y + 0.5) * (1 - across) + texel(x + 0.5, y + 0.5) * across
    return above * (1 - down) + below * down


def fill_count(size, corners, triangles):
    """How many triangles cover each pixel under the top-left rule. `corners` are whole sixteenths of a pixel."""
    y, x = np.indices(size[::-1]) * 16 + 8
    count = np.zeros(x.shape, int)
    for a, b, c in np.asarray(corners, np.int64)[triangles]:
        area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
        ring = (a, b, c) if area > 0 else (a, c, b)
        inside = np.full(x.shape, area != 0)
        for start, end in zip(ring, ring[1:] + ring[:1], strict=True):
            side = (end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0])
            is_top, is_left = start[1] == end[1] and end[0] > start[0], end[1] < start[1]
            inside &= (side > 0) | ((side == 0) & (is_top or is_left))
        count += inside
    return count


def spheres_in_view(game, centres, radius):
    """The usual test against six planes."""
    x, y, z = to_view(game.camera, centres).T
    slope_y = np.tan(np.radians(game.camera.fov / 2))
    slope_x = slope_y * game.size[0] / game.size[1]
    return (
        (np.abs(x) + z * slope_x <= radius * np.hypot(1, slope_x))
        & (np.abs(y) + z * slope_y <= radius * np.hypot(1, slope_y))
        & (-z >= game.camera.near - radius)
        & (-z <= game.camera.far + radius)
    )


def area(positions, triangles):
    a, b, c = np.asarray(positions)[triangles].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def face_normals(positions, triangles):
    """As long as twice the face's area."""
    a, b, c = np.asarray(positions)[triangles].transpose(1, 0, 2)
    return np.cross(b - a, c - a)


def vertex_normals(positions, triangles):
    sums = np.zeros_like(positions)
    for corner in triangles.T:
        np.add.at(sums, corner, face_normals(positions, triangles))
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def bezier_points(controls, steps=2000):
    """Dense points along joined cubics, and the distance to each."""
    t = np.linspace(0, 1, steps)[:, None, None]
    p = np.asarray(controls).transpose(1, 0, 2)
    points = (1 - t) ** 3 * p[0] + 3 * (1 - t) ** 2 * t * p[1] + 3 * (1 - t) * t**2 * p[2] + t**3 * p[3]
    points = points.transpose(1, 0, 2).reshape(-1, p.shape[2])
    return points, np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])


def fixed_transform(rows, points):
    """In Python's unbounded integers."""
    rows, points = np.array(rows, object), np.array(points, object)
    exact = ((points @ rows[:, :3].T + 2**15) >> 16) + rows[:, 3]
    return np.clip(exact, -(2**31), 2**31 - 1).astype(np.int64)
