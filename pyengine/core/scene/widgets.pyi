from collections.abc import Callable
from typing import final

from typing_extensions import disjoint_base

from pyengine.assets.color import Color, Rgba
from pyengine.core.base.vectors import Vec2
from pyengine.core.render.passes import Pass
from pyengine.core.scene.nodes import Node
from pyengine.hud.lettering import Lettering
from pyengine.math.points import Point

@final
class Board:
    widgets: dict[Widget, None]
    focus: Button | None
    repainted: bool
    """Whether the last `fill` had to make its quads again."""

    def __new__(
        cls,
        width: float,
        height: float,
        scale: float,
        parse_color: Callable[[Color], Rgba],
        check_thread: Callable[[], None],
    ) -> Board:
        """The size is in units, of `scale` pixels each."""

    def resize(self, width: float, height: float, scale: float) -> None: ...
    def add(self, widget: Widget, texture: int, release: Callable[[], object]) -> None:
        """`release` is called when the widget is destroyed."""

    def fill(self, target: Pass) -> None: ...

@disjoint_base
class Widget:
    """Something on a HUD. `position` is the offset of its `anchor` from the same point of the screen."""

    anchor: str  # "center", a side such as "top", or a corner such as "bottom-right"
    visible: bool

    def __init__(self, board: Board) -> None: ...
    @property
    def position(self) -> Vec2: ...
    @position.setter
    def position(self, value: Point) -> None: ...
    @property
    def color(self) -> Rgba: ...
    @color.setter
    def color(self, value: Color) -> None: ...
    @property
    def exists(self) -> bool: ...
    def destroy(self) -> None: ...

class Sprite(Widget):
    @property
    def size(self) -> Vec2: ...
    @size.setter
    def size(self, value: Point) -> None: ...

@final
class Marker(Sprite):
    def __init__(self, board: Board, node: Node, chart: Widget, low: Point, high: Point) -> None: ...

@disjoint_base
class Lettered(Widget):
    align: str  # of its lines: "left", "center" or "right"

    def __init__(self, board: Board, lettering: Lettering) -> None: ...
    @property
    def text(self) -> str: ...
    @text.setter
    def text(self, value: object) -> None: ...

@final
class Text(Lettered):
    scale: float
    shadow: bool

@final
class Button(Lettered):
    def __init__(self, board: Board, lettering: object, on_click: Callable[[], object]) -> None: ...
    @property
    def size(self) -> Vec2: ...
    @size.setter
    def size(self, value: Point) -> None: ...

def covers(widget: Widget, x: float, y: float) -> bool: ...
def click(button: Button) -> None: ...
