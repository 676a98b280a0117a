"""The collision shapes of one Bullet world. It frees them only all at once, so each is made once."""

import math
from collections.abc import Hashable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pyengine.base.digests import blake2b
from pyengine.core.base.quaternions import Quat
from pyengine.physics.body import Body
from pyengine.physics.engine import NOTHING, Triple
from pyengine.physics.tiles import exposed, is_box

_SMALLEST = 1e-3  # metres
_RUNG = 1.004  # so a size is within 0.2%
_Z_TO_Y = Quat.from_angles(pitch=-90)  # a capsule lies along Z
_SHAPE_BYTES, _CORNER_BYTES, _TRIANGLE_BYTES = 3000, 100, 250  # roughly, in this process


class CollisionShape(NamedTuple):
    handle: int
    size: int  # in bytes
    offset: Triple = NOTHING
    turn: Quat = Quat()  # from the object's axes
    core: float = 0.0  # the radius of a ball inside it, which is swept so that it cannot pass through a wall
    rocks: bool = False  # Bullet finds only one of its contacts a step
    rounding: float = 0.0  # how far its edges may be rounded; only a box keeps its size then


class CollisionShapes:
    def __init__(self, pybullet: Any, client: int) -> None:
        self._library, self._create = pybullet, partial(pybullet.createCollisionShape, physicsClientId=client)
        self._known: dict[Hashable, CollisionShape] = {}
        self._last = WeakKeyDictionary[Body, tuple[Triple, CollisionShape]]()  # saves working out its key again
        self._rows: list[list[float]] = []  # pybullet never lets go of a list of vertices, so lend it the same ones
        self._vertices: list[list[float]] = []
        self.size = 0

    def forget(self) -> None:
        self._known.clear()
        self._last.clear()
        self.size = 0

    def of(self, body: Body, scale: Triple, *, roughly: bool = False) -> CollisionShape:
        """`roughly` takes the nearest of a ladder of sizes, so that random ones soon need no more shapes."""
        if (last := self._last.get(body)) is None or last[0] != scale:
            last = self._last[body] = scale, self._find(body, scale, roughly)
        return last[1]

    def _find(self, body: Body, scale: Triple, roughly: bool) -> CollisionShape:
        points, radius = body.points * scale, max(body.radius * max(map(abs, scale)), _SMALLEST)
        if roughly:
            size = max(np.abs(points).max(), radius)
            rung = _RUNG ** round(math.log(size, _RUNG))
            points = (points / size).round(6) * rung + 0.0  # which makes -0 into 0
            radius = round(radius / size, 6) * rung if body.radius else radius
        digest = blake2b(points.tobytes() + (b"" if body.triangles is None else body.triangles.tobytes())).digest()
        slides = body.dynamic and body.chassis is None
        key = (body.shape, radius, digest, slides)
        if key not in self._known:
            if body.triangles is None:
                self._known[key] = self._convex(body.shape, points, radius, slides=slides)
            else:
                self._known[key] = self._mesh(
                    points, exposed(points, body.triangles[:, :: 1 if math.prod(scale) > 0 else -1])
                )
            self.size += self._known[key].size
        return self._known[key]

    def _convex(self, kind: str, points: NDArray[np.float64], radius: float, *, slides: bool) -> CollisionShape:
        p, create = self._library, self._create
        centre, half = points.mean(axis=0), np.maximum(np.ptp(points, axis=0) / 2, _SMALLEST)
        x, y, z = centre.tolist()
        if kind == "sphere":
            return CollisionShape(create(p.GEOM_SPHERE, radius=radius), _SHAPE_BYTES, core=0.8 * radius)
        if kind == "capsule":
            handle = create(p.GEOM_CAPSULE, radius=radius, height=2 * half[1])
            return CollisionShape(handle, _SHAPE_BYTES, (x, y, z), _Z_TO_Y, core=0.8 * radius)
        if kind == "box" or is_box(points):  # two boxes meet at four points at once; a hull gains one a step
            x, y, z = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
            handle, least = create(p.GEOM_BOX, halfExtents=half.tolist()), half.min()
            return CollisionShape(handle, _SHAPE_BYTES, (x, y, z), core=0.8 * least, rounding=0.15 * least * slides)
        inside = np.minimum(points.max(axis=0) - centre, centre - points.min(axis=0)).min()
        size = _SHAPE_BYTES + _CORNER_BYTES * len(points)
        return CollisionShape(self._hull(points - centre), size, (x, y, z), core=0.4 * inside, rocks=True)

    def _hull(self, points: NDArray[np.float64]) -> int:
        self._rows += [[] for _ in range(len(points) - len(self._rows))]
        self._vertices[:] = self._rows[: len(points)]
        for row, point in zip(self._vertices, points.tolist(), strict=True):
            row[:] = point
        handle: int = self._create(self._library.GEOM_MESH, vertices=self._vertices)
        for row in self._vertices:
            row.clear()
        self._vertices.clear()
        return handle

    def _mesh(self, points: NDArray[np.float64], triangles: NDArray[np.int32]) -> CollisionShape:
        """Through a file, because lists of vertices leak, and have a limit."""
        p = self._library
        text = "v %.5f %.5f %.5f\n" * len(points) % tuple(points.ravel().tolist())
        text += "f %d %d %d\n" * len(triangles) % tuple((triangles + 1).ravel().tolist())
        with TemporaryDirectory() as folder:
            path = Path(folder, "shape.obj")
            path.write_text(text)
            flags = p.GEOM_FORCE_CONCAVE_TRIMESH | p.GEOM_CONCAVE_INTERNAL_EDGE
            handle = self._create(p.GEOM_MESH, fileName=str(path), flags=flags)
        return CollisionShape(handle, _SHAPE_BYTES + _TRIANGLE_BYTES * len(triangles))
