"""A road along a drawn line."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pyengine import checks
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.core.meshing import grid_triangles
from pyengine.core.splines import Spline
from pyengine.core.vectors import Vec3
from pyengine.errors import AssetError, BadValueError
from pyengine.math.points import Point
from pyengine.racing.course import level_spline, read_course
from pyengine.racing.ribbon import Obstacle, Ribbon
from pyengine.racing.road_texture import road_texture
from pyengine.storage import FilePath

_DEFAULT_WIDTH = 12.0
_SHORTEST, _LONGEST = 1e-3, 1e6  # metres


class Track:
    """A road. A place on it is `t`: 0 at the start and 1 at the end, by distance.

    On a closed track t wraps round; on an open one it stops at the ends. `game.spawn(track)` shows it.
    """

    __slots__ = ("_model", "_name", "_spline", "_width")

    def __init__(self, spline: Spline, width: float, name: str) -> None:
        """Private: use `Track.from_svg`."""
        self._spline, self._width, self._name = spline, width, name
        self._model: Model | None = None

    @classmethod
    def from_svg(
        cls,
        path: FilePath,
        *,
        length: float | None = None,
        width: float | None = None,
        path_id: str | None = None,
    ) -> "Track":
        """The road is the path with the id or label `path_id`, or "road", or else the longest stroked one.

        One user unit is a metre, unless `length` rescales the drawing about its origin.
        """
        width = _DEFAULT_WIDTH if width is None else checks.number("width", width, _SHORTEST, _LONGEST)
        if length is not None:
            checks.number("length", length, _SHORTEST, _LONGEST)
        curves, closed = read_course(path, None if path_id is None else checks.instance("path_id", path_id, str))
        spline = level_spline(curves, closed)
        if length is not None:
            spline = level_spline(curves * (length / spline.length), closed)
        elif not _SHORTEST <= spline.length <= _LONGEST:
            raise AssetError(path, f"the road is {spline.length:g} units long; rescale it with length=")
        return cls(spline, width, Path(path).name)

    @property
    def length(self) -> float:
        """Of the centre line, seen from above."""
        return self._spline.length

    @property
    def closed(self) -> bool:
        return self._spline.closed

    @property
    def width(self) -> float:
        return self._width

    def point(self, t: float, offset: float = 0.0) -> Vec3:
        """On the centre line, or `offset` metres to the right of it."""
        centre = self._spline.point(checks.number("t", t) * self.length)
        return centre + self.direction(t).cross((0, 1, 0)) * offset if offset else centre

    def direction(self, t: float) -> Vec3:
        return self._spline.direction(checks.number("t", t) * self.length)

    def locate(self, point: Point, near: float | None = None) -> float:
        """The t that is closest to a point.

        Pass the last answer as `near` to search only a few road widths from it. That is faster, and keeps a
        car on its own stretch where the road passes itself.
        """
        window = self.length if near is None else 2 * self._width
        return self._spline.nearest(point, (near or 0.0) * self.length, window) / self.length

    def sweep(self, profile: ArrayLike, *, repeat: float = 10.0, name: str | None = None) -> Mesh:
        """A cross-section drawn along the whole road: a verge, a wall, a tunnel.

        `profile` has rows of (metres to the right, metres up, u), and faces up when they run from left to
        right. v repeats about every `repeat` metres: a whole number of times, so a lap has no seam.
        """
        section = checks.array("profile", profile, np.float64, None, 3)
        if len(section) < 2:
            raise BadValueError("a profile needs at least two points")
        repeat = self.length / max(round(self.length / checks.number("repeat", repeat, _SHORTEST)), 1)
        # The same for every profile, so that meshes which share an edge share its vertices.
        step = max(2 * self._width, self.length / 20_000)
        stations = self._spline.stations(step, self._width / 2, step / 500)
        positions, uvs = self._spline.sweep(stations, section, repeat, self._width / 4)
        # The grid's rows run along the road, towards -v; reversing the corners turns its faces up.
        return Mesh(positions, grid_triangles(len(stations), len(section))[:, ::-1], uvs, name=name or self._name)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return ()

    def ribbon(self) -> Ribbon:
        places = np.linspace(0, 1, int(self.length / 2) + 2).tolist()
        centres, forwards = (np.array([tuple(at(t)) for t in places]) for at in (self.point, self.direction))
        half = np.full(len(places), self._width / 2)
        rights, walls = np.cross(forwards, (0, 1, 0)), np.column_stack([half + 3, half + 3])
        return Ribbon(self.length, self.closed, centres, forwards, rights, half, walls, half < 0)

    def to_model(self) -> Model:
        """The road's surface, with lines and kerbs."""
        if self._model is None:
            half = self._width / 2
            surface = self.sweep([(-half, 0, 0), (half, 0, 1)], repeat=self._width)
            self._model = Model([(surface, Material(texture=road_texture(), lit=False))], name=self._name)
        return self._model

    def __repr__(self) -> str:
        return f"<Track {self._name}, {self.length:,.0f} m, {'closed' if self.closed else 'open'}>"
