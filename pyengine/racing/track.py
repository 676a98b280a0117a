"""A road along a line that was drawn, or that is given in space."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine.assets.drawing import read_drawing
from pyengine.assets.ground import TrackBase
from pyengine.assets.importing import import_file
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.base import checks, home, limits
from pyengine.base.frozen import replace
from pyengine.base.script_code import warn
from pyengine.base.storage import FilePath
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node
from pyengine.errors import AssetError, BadValueError, TrackWarning
from pyengine.game import Game
from pyengine.math.points import Point
from pyengine.math.steering import angle_to
from pyengine.racing.circuit.design import design_road
from pyengine.racing.circuit.reader import read_circuit
from pyengine.racing.course import Course
from pyengine.racing.marker import Kind, TrackMarker, spawn_markers
from pyengine.racing.road.meshes import RoadMesher
from pyengine.racing.road.prisms import Obstacle
from pyengine.racing.road.space_curves import chosen_curve, folds, way_through
from pyengine.racing.road.style import RoadStyle
from pyengine.racing.road.survey import Survey
from pyengine.racing.road.textures import trim_texture

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_NOTES_IN_A_WARNING = 3


class Track(TrackBase):
    """A road. A place on it is `t`: 0 at the start and 1 at the end, by distance.

    On a closed track t wraps round; on an open one it stops at the ends. An offset is in metres to the right of
    the drawn line. `game.spawn(track)` shows the road with its barriers, bridges and obstacles.
    """

    __slots__ = ("_course", "_mesher", "_model", "_obstacles", "_style", "_survey")

    def __init__(self, course: Course, style: RoadStyle | None) -> None:
        """Private: use `Track.from_svg`."""
        super().__init__(course.ways[0].road, [mesh for _, mesh in course.solids])
        self._style = RoadStyle() if style is None else checks.instance("style", style, RoadStyle)
        self._course, self._survey, self._mesher = course, course.survey, RoadMesher(course.ways)
        self._obstacles = tuple(obstacle for obstacle, _ in course.solids)
        self._model: Model | None = None
        if flaws := course.flaws:
            more = len(flaws) - _NOTES_IN_A_WARNING
            told = [*flaws[:_NOTES_IN_A_WARNING]] + [f"and {more} more, which `pyengine track` lists"] * (more > 0)
            warn(f"{course.path}: {'; '.join(told)}", TrackWarning)

    @classmethod
    def from_svg(
        cls,
        path: FilePath,
        *,
        length: float | None = None,
        width: float | None = None,
        path_id: str | None = None,
        lanes: int | None = None,
        banking: float | None = None,
        run_off: float | None = None,
        style: RoadStyle | None = None,
    ) -> Track:
        """The road is the path with the id or label `path_id`, or "road", or else the longest stroked one.

        One user unit is a metre, unless `length` rescales the drawing about its origin. `width` is that of all the
        lanes together, `banking` the degrees by which the tightest bends lean, and `run_off` the metres from the
        paving to each barrier. Each replaces what the drawing says.
        """
        path_id = None if path_id is None else checks.instance("path_id", path_id, str)
        drawing = read_drawing(home.locate(path))
        course = read_circuit(drawing, design_road(drawing, path_id, length, width, lanes, banking, run_off))
        return cls(replace(course, path=path), style)

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        *,
        closed: bool = False,
        width: ArrayLike = 12,
        lanes: int = 3,
        banking: ArrayLike = 0,
        run_off: float = 0,
        style: RoadStyle | None = None,
        name: str = "road",
    ) -> Track:
        """A smooth road through rows of (x, y, z). It keeps level where it can, and goes over the top of a loop.

        It is closed too if the last point is the first. `width`, and `banking` in degrees to the right, are each one
        number, or one for each point.
        """
        line = checks.array("points", points, "float64", None, 3)
        checks.integer("the number of points", len(line), 3, limits.CURVE_POINTS)
        widths = checks.for_each("width", width, "float64", len(line))
        banks = checks.for_each("banking", banking, "float64", len(line))
        for extreme in (widths.min(), widths.max()):
            checks.number("width", extreme, 0.25, 1000)
        run_off, lanes = checks.number("run_off", run_off, 0, 1000), checks.integer("lanes", lanes, 1, 16)
        way, name = way_through(line, bool(closed), widths, banks, run_off, lanes), checks.instance("name", name, str)
        return cls(Course(name, name, [way], Survey(way.road), flaws=folds(way.road)), style)

    @classmethod
    def from_curve(
        cls,
        path: FilePath,
        *,
        curve: str | None = None,
        width: float = 12,
        lanes: int = 3,
        run_off: float = 0,
        style: RoadStyle | None = None,
    ) -> Track:
        """As `from_points`, along a line of loose edges in an OBJ or glTF file, which is how Blender exports a curve.

        It is that of the object named `curve`, or "road", or else the one with the most points.
        """
        curve = None if curve is None else checks.instance("curve", curve, str)
        points = chosen_curve(path, import_file("curve", home.locate(path)), curve)
        if len(points) < 3:
            raise AssetError(path, "its curve needs three points or more")
        return cls.from_points(points, width=width, lanes=lanes, run_off=run_off, style=style, name=Path(path).name)

    @property
    def name(self) -> str:
        return self._course.name

    @property
    def length(self) -> float:
        """The metres along the centre line: seen from above, or along its surface if the road is shaped."""
        return self._road.length

    @property
    def closed(self) -> bool:
        return self._road.closed

    @property
    def lanes(self) -> int:
        return self._course.ways[0].lanes

    @property
    def width(self) -> float:
        """The usual width of the paving."""
        return self._course.ways[0].width

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out or changed, and where the bridges, branches and stunts are."""
        return (*self._course.flaws, *self._course.notes)

    @property
    def branches(self) -> tuple[Track, ...]:
        """Each is an open track, for finding places on it. It is spawned and raced as a part of this one."""
        ways = self._course.ways[1:]
        return tuple(Track(Course(self.name, self.name, [way], Survey(way.road)), self._style) for way in ways)

    def plan(self, steps: int = 300) -> list[tuple[float, float]]:
        """One line of (x, z) for a map, with `steps` to the lap. It goes along each branch and back."""
        points = [self.point(step / steps) for step in range(checks.integer("steps", steps, 1, 100_000) + 1)]
        forks = [(min(round(self.locate(each.point(0)) * steps), steps), each) for each in self.branches]
        for at, branch in sorted(forks, key=lambda fork: -fork[0]):
            count = int(steps * branch.length / self.length) + 1
            along = [branch.point(step / count) for step in range(count + 1)]
            points[at:at] = [points[at], *along, *along[::-1]]
        return [(x, z) for x, _, z in points]

    # Places

    def point(self, t: float, offset: float = 0.0, *, lane: int | None = None) -> Vec3:
        """A point on the road, `offset` metres to the right of the drawn line, or of the middle of a lane.

        Lane 0 is the leftmost. Lanes follow the paving as its width changes.
        """
        offset = checks.number("offset", offset) if offset else 0.0
        if lane is None:
            return self._survey.point(t, offset)
        centre, _, right, _, half = self._road.at(t)
        centre += right * (half * ((2 * checks.integer("lane", lane, 0, self.lanes - 1) + 1) / self.lanes - 1))
        return centre + right * offset if offset else centre

    def direction(self, t: float) -> Vec3:
        return self._road.at(t)[1]

    def normal(self, t: float) -> Vec3:
        return self._road.at(t)[3]

    def yaw(self, t: float) -> float:
        return angle_to((0, 0, 0), self.direction(t))

    def rotation(self, t: float) -> Quat:
        """The rotation of something that stands on the road at `t` and faces along it."""
        return Quat.look_at(self.direction(t), self.normal(t))

    def width_at(self, t: float) -> float:
        return 2 * self._road.at(t)[4]

    def place(self, node: Node, t: float, offset: float = 0.0, *, lane: int | None = None, height: float = 0.0) -> None:
        """Stands an object or the camera on the road, facing along it."""
        position = self.point(t, offset, lane=lane) + self.normal(t) * checks.number("height", height)
        checks.instance("node", node, Node).rotation = self.rotation(t)
        node.teleport(position)

    def locate(self, point: Point, near: float | None = None) -> float:
        """The t that is closest to a point. At a bridge, the point's height chooses the stretch.

        Pass the last answer as `near` to follow the road from there. That is faster, and keeps a car on its own
        stretch wherever the road passes itself.
        """
        return self._survey.locate(point, near)

    def offset_of(self, point: Point, t: float) -> float:
        """How far a point is to the right of the drawn line at t."""
        return self._survey.offset_of(point, t)

    # What is on it

    @property
    def markers(self) -> tuple[TrackMarker, ...]:
        return self._course.markers

    def spawn_objects(self, game: Game, kinds: Mapping[str, Kind | None]) -> list[Any]:
        """Makes an object for each marker, by its label, and returns them in the drawing's order.

        A `GameObject` class is spawned at the marker, and then its `on_placed(marker)` runs if it has one. Any other
        function is called with the game and the marker, and None skips the label. If a label is unknown, nothing is
        spawned.
        """
        return spawn_markers(game, self._course.path, self.markers, kinds)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return self._obstacles

    # Meshes

    def sweep(self, profile: ArrayLike, *, repeat: float = 10.0, name: str | None = None) -> Mesh:
        """A cross-section drawn along the middle of the whole road: a rail, a roof, a tunnel.

        `profile` has rows of (metres to the right, metres up, u), and faces up when they run from left to
        right. v repeats about every `repeat` metres: a whole number of times, so a lap has no seam.
        """
        section = checks.array("profile", profile, "float64", None, 3)
        if len(section) < 2:
            raise BadValueError("a profile needs at least two points")
        return self._mesher.sweep(section, checks.number("repeat", repeat, 1e-3), name or self.name)

    def to_model(self) -> Model:
        """A part for each material: the paving first, and the obstacles last if there are any."""
        if self._model is None:
            parts = self._mesher.parts(self._style, self.name)
            if self._obstacles:
                solids = Mesh.merge(self._obstacle_meshes, name=f"{self.name} obstacles")
                parts.append((solids, Material(texture=trim_texture("obstacle", self._style.obstacle))))
            self._model = Model(parts, name=self.name)
        return self._model

    def _solid_meshes(self, barrier_height: float) -> dict[str, Mesh]:
        return self._mesher.solids(barrier_height)

    def __repr__(self) -> str:
        return f"<Track {self.name}, {self.length:,.0f} m, {'closed' if self.closed else 'open'}>"


def scale_of(track: Track) -> float:
    """Metres in a unit of its drawing."""
    return track._course.scale
