"""A road along a drawn line."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine.assets.drawing import Drawing, read_drawing
from pyengine.assets.ground import TrackBase
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.base import checks, home
from pyengine.base.script_code import warn
from pyengine.base.storage import FilePath
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError, TrackWarning
from pyengine.game import Game
from pyengine.math.points import Point
from pyengine.racing.circuit.design import design_road
from pyengine.racing.circuit.objects_layer import read_markers
from pyengine.racing.circuit.obstacles import read_obstacles
from pyengine.racing.marker import Kind, TrackMarker, spawn_markers
from pyengine.racing.road.layout import Design, Layout
from pyengine.racing.road.meshes import RoadMesher
from pyengine.racing.road.prisms import Obstacle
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

    __slots__ = ("_design", "_markers", "_mesher", "_model", "_notes", "_obstacles", "_style", "_survey")

    def __init__(self, drawing: Drawing, layout: Layout, style: RoadStyle) -> None:
        """Private: use `Track.from_svg`."""
        self._design, self._style, self._notes = layout.design, style, (*layout.flaw_notes, *layout.bridge_notes)
        self._survey, self._mesher = Survey(layout), RoadMesher(layout)
        solids = read_obstacles(drawing, self._design.scale, self._survey)
        super().__init__(layout.road, [mesh for _, mesh in solids])
        self._obstacles = tuple(obstacle for obstacle, _ in solids)
        self._markers = read_markers(drawing, self._design.scale, self._survey)
        self._model: Model | None = None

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
        style = RoadStyle() if style is None else checks.instance("style", style, RoadStyle)
        path_id = None if path_id is None else checks.instance("path_id", path_id, str)
        drawing = read_drawing(home.locate(path))
        layout = design_road(drawing, path_id, length, width, lanes, banking, run_off)
        track = cls(drawing, layout, style)
        if flaws := layout.flaw_notes:
            more = len(flaws) - _NOTES_IN_A_WARNING
            told = flaws[:_NOTES_IN_A_WARNING] + [f"and {more} more, which `pyengine track` lists"] * (more > 0)
            warn(f"{path}: {'; '.join(told)}", TrackWarning)
        return track

    @property
    def name(self) -> str:
        return Path(self._design.path).name

    @property
    def length(self) -> float:
        """The metres along the centre line, seen from above."""
        return self._road.length

    @property
    def closed(self) -> bool:
        return self._road.closed

    @property
    def lanes(self) -> int:
        return self._design.lanes

    @property
    def width(self) -> float:
        """The usual width of the paving."""
        return self._design.width

    @property
    def notes(self) -> tuple[str, ...]:
        """Where a kink was cut out, where the road narrows, and where it crosses itself."""
        return self._notes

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
        return self._survey.yaw(t)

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
        return self._markers

    def spawn_objects(self, game: Game, kinds: Mapping[str, Kind | None]) -> list[Any]:
        """Makes an object for each marker, by its label, and returns them in the drawing's order.

        A `GameObject` class is spawned at the marker, and then its `on_placed(marker)` runs if it has one. Any other
        function is called with the game and the marker, and None skips the label. If a label is unknown, nothing is
        spawned.
        """
        return spawn_markers(game, self._design.path, self._markers, kinds)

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
            parts = self._mesher.parts(self._style, self.lanes, self.name)
            if self._obstacles:
                solids = Mesh.merge(self._obstacle_meshes, name=f"{self.name} obstacles")
                parts.append((solids, Material(texture=trim_texture("obstacle", self._style.obstacle))))
            self._model = Model(parts, name=self.name)
        return self._model

    def __repr__(self) -> str:
        return f"<Track {self.name}, {self.length:,.0f} m, {'closed' if self.closed else 'open'}>"


def design_of(track: Track) -> Design:
    return track._design
