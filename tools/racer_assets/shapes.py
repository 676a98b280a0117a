"""A kit for low-polygon models. A shape is a list of flat, coloured faces, so `+` joins two."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, radians, sin, tau
from pathlib import Path

import numpy as np
from PIL import ImageColor

Point = Sequence[float]
Shape = list[tuple[np.ndarray, tuple[float, ...]]]


def face(color: str, *corners: Point) -> Shape:
    """Counter-clockwise from the front."""
    return [(np.array(corners, float), tuple(part / 255 for part in ImageColor.getrgb(color)))]


def loft(color: str, rings: Sequence[Sequence[Point]], *, ends: tuple[bool, bool] = (True, True)) -> Shape:
    """A skin over rings of equally many points, with every face turned outwards."""
    points = np.array(rings, float)
    shape: Shape = []

    def add(corners: np.ndarray, inside: np.ndarray) -> None:
        corners = corners[np.abs(corners - np.roll(corners, 1, 0)).sum(1) > 1e-6]
        if len(corners) >= 3:
            outwards = _normal(corners) @ (corners.mean(0) - inside) > 0
            shape.extend(face(color, *(corners if outwards else corners[::-1])))

    for near, far in pairwise(points):
        for i in range(len(near)):
            add(np.array([near[i - 1], near[i], far[i], far[i - 1]]), (near.mean(0) + far.mean(0)) / 2)
    for wanted, end, neighbour in zip(ends, points[[0, -1]], points[[1, -2]], strict=True):
        if wanted:
            add(end, neighbour.mean(0))
    return shape


def hull(color: str, *sections: tuple[float, float, float, float, float]) -> Shape:
    """Along Z. A section is (z, floor, roof, half the width at the floor, and at the roof)."""
    return loft(color, [[(-a, y0, z), (a, y0, z), (b, y1, z), (-b, y1, z)] for z, y0, y1, a, b in sections])


def box(color: str, centre: Point, size: Point) -> Shape:
    x, y, z = np.array(size) / 2
    return moved(hull(color, (-z, -y, y, x, x), (z, -y, y, x, x)), centre)


def lathe(color: str, sides: int, *outline: tuple[float, float], floor: bool = False) -> Shape:
    """About Y. The outline is (radius, y) from the ground up."""
    turns = [tau * (side + 0.5) / sides for side in range(sides)]
    return loft(color, [[(r * cos(a), y, r * sin(a)) for a in turns] for r, y in outline], ends=(floor, True))


def moved(shape: Shape, by: Point = (0, 0, 0), scale: float | Point = 1) -> Shape:
    return [(corners * scale + by, color) for corners, color in shape]


def turned(shape: Shape, axis: str, degrees: float) -> Shape:
    a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    matrix, c, s = np.eye(3), cos(radians(degrees)), sin(radians(degrees))
    matrix[[a, a, b, b], [a, b, a, b]] = c, s, -s, c
    return [(corners @ matrix, color) for corners, color in shape]


def paired(shape: Shape) -> Shape:
    """With its mirror image across X."""
    return shape + [(corners[::-1] * (-1, 1, 1), color) for corners, color in shape]


def shaded(shape: Shape) -> Shape:
    """With a light painted on, for what is drawn unlit."""
    light = np.array([0.45, 0.75, 0.48])
    return [(corners, tuple(np.array(color) * (0.78 + 0.22 * _normal(corners) @ light))) for corners, color in shape]


def _normal(corners: np.ndarray) -> np.ndarray:
    area = np.cross(corners, np.roll(corners, -1, 0)).sum(0)
    return area / np.linalg.norm(area)


def save(path: Path, shape: Shape) -> None:
    """As OBJ with vertex colours, which is one draw."""
    numbers: dict[str, int] = {}
    faces = []
    for corners, color in shape:
        vertices = ["v " + " ".join(f"{round(value, 2) + 0:g}" for value in (*corner, *color)) for corner in corners]
        faces.append("f " + " ".join(str(numbers.setdefault(vertex, len(numbers) + 1)) for vertex in vertices))
    path.write_text("\n".join([*numbers, *faces, ""]))
