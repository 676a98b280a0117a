"""Text, sprites and buttons over the picture."""

from collections.abc import Callable
from typing import TypeVar

from pyengine.assets.color import Color, rgba
from pyengine.assets.fonts.font import Font, default_font
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.cleanup import Holdings
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec2
from pyengine.core.scene.nodes import Node, Nodes
from pyengine.core.scene.widgets import Board, Button, Marker, Sprite, Text, Widget
from pyengine.errors import BadValueError, StateError
from pyengine.hud.lettering import Lettering
from pyengine.input.controls import ENTER, Key
from pyengine.math.points import Point
from pyengine.scene.ownership import tied
from pyengine.scene.resource_cache import Residency

Kind = TypeVar("Kind", bound=Widget)
Worded = TypeVar("Worded", Text, Button)

_UNITS_HIGH = 240
_NEXT = int(Key.DOWN | Key.RIGHT | Key.STICK_DOWN | Key.STICK_RIGHT)
_PREVIOUS = int(Key.UP | Key.LEFT | Key.STICK_UP | Key.STICK_LEFT)
_CLICK = Key.A.value | ENTER


class Hud(Handle):
    """Widgets are drawn in the order they were made. x runs right and y down.

    A unit is a pixel on a screen 240 high, and a whole number of pixels on a taller one, so one layout
    serves every platform.
    """

    __slots__ = ("_board", "_closed", "_fill", "_holdings", "_nodes", "_residency", "_scale", "_size", "_widgets")

    def __init__(self, residency: Residency, nodes: Nodes, pixels: tuple[int, int]) -> None:
        self._residency, self._nodes, self._scale = residency, nodes, max(pixels[1] // _UNITS_HIGH, 1)
        self._size = (pixels[0] / self._scale, pixels[1] / self._scale)
        self._board = Board(*self._size, self._scale, rgba, residency.check_thread)
        self._holdings: dict[Widget, Holdings] = {}
        self._widgets, self._fill, self._closed = self._board.widgets, self._board.fill, False

    @property
    def size(self) -> Vec2:
        """Of the screen, in units."""
        return Vec2(*self._size)

    def text(
        self,
        text: object = "",
        position: Point = (0, 0),
        *,
        anchor: str = "top-left",
        color: Color = "white",
        scale: float = 1,
        shadow: bool = True,
        font: Font | None = None,
        align: str = "left",
    ) -> Text:
        """`align` sets the lines "left", "center" or "right". The built-in font has Latin-1, at 6 x 11 units."""
        label = Text(self._board, self._lettering(font))
        label.scale, label.shadow, label.align = scale, shadow, align
        return self._add_lettered(label, text, position, anchor, color)

    def sprite(
        self,
        texture: Texture | None,
        position: Point = (0, 0),
        *,
        size: Point | None = None,
        anchor: str = "top-left",
        color: Color = "white",
    ) -> Sprite:
        """A texture, by default a unit to a texel. With None, a panel, by default the whole screen."""
        sprite = Sprite(self._board)
        sprite.size = _size_of(texture, size, self._size)
        return self._add(sprite, texture, position, anchor, color)

    def marker(
        self,
        target: Node,
        on: Widget,
        *,
        area: tuple[Point, Point],
        texture: Texture | None = None,
        size: Point | None = None,
        color: Color = "white",
    ) -> Marker:
        """A sprite that follows `target` on the map `on`, and stops at its edge. It hides and ends when either does.

        `area` is the world's (x, z) at the map's top left and at its bottom right.
        """
        if not hasattr(area, "__len__") or len(area) != 2:
            raise BadValueError(f"area must be two corners, ((x, z), (x, z)), got {area!r}")
        self._nodes.check_holds(checks.instance("target", target, Node))
        marker = Marker(self._board, target, checks.instance("on", on, Widget), *area)
        marker.size = _size_of(texture, size, (4, 4))
        self._add(marker, texture, (0, 0), "center", color)
        for owner in (getattr(target, "_holdings", None), self._holdings.get(on)):
            if owner is not None:
                owner.add(Widget.destroy, marker)
                self._holdings[marker].add(owner.discard, (Widget.destroy, marker))
        return marker

    def button(
        self,
        text: object,
        on_click: Callable[[], object],
        position: Point = (0, 0),
        *,
        size: Point = (110, 20),
        anchor: str = "center",
        color: Color = "white",
        font: Font | None = None,
    ) -> Button:
        """A touch clicks it. Among the visible ones, the D-pad or the stick moves the focus, and A or Enter clicks.

        The game does not see a press that clicks or moves the focus.
        """
        button = Button(self._board, self._lettering(font))
        button.size, button.align = size, "center"
        button._on_click = tied(checks.callback("on_click", on_click))
        return self._add_lettered(button, text, position, anchor, color)

    def clear(self) -> None:
        for widget in tuple(self._widgets):
            widget.destroy()

    def _lettering(self, font: Font | None) -> Lettering:
        font = default_font() if font is None else checks.instance("font", font, Font)
        return Lettering(font._atlas, self._residency, self._scale)

    def _add_lettered(self, widget: Worded, text: object, position: Point, anchor: str, color: Color) -> Worded:
        """The text comes last, since it loads a texture."""
        with Holdings() as undo:
            undo.add(type(widget).destroy, self._add(widget, None, position, anchor, color))
            widget.text = text
        return widget

    def _add(self, widget: Kind, texture: Texture | None, position: Point, anchor: str, color: Color) -> Kind:
        widget.position, widget.anchor, widget.color = position, anchor, color
        if self._closed:
            raise StateError("the game is closed")
        self._residency.check_thread()
        with Holdings() as holdings:
            self._board.add(widget, self._residency.texture(holdings, texture, "sprite"), holdings.release)
        self._holdings[widget] = holdings
        holdings.add(self._holdings.pop, widget)
        return widget

    def _buttons(self) -> list[Button]:
        """The visible ones."""
        return [widget for widget in self._widgets if isinstance(widget, Button) and widget.visible]

    def _react(self, pressed: int, touch: Vec2 | None) -> int:
        """Returns the presses that it took."""
        if (focus := self._board.focus) is None:
            return 0
        buttons, clicked = self._buttons(), pressed & _CLICK
        step = bool(pressed & _NEXT) - bool(pressed & _PREVIOUS)
        moved = pressed & (_NEXT | _PREVIOUS) if step and len(buttons) > 1 else 0
        focus = buttons[(buttons.index(focus) + step) % len(buttons)]
        if pressed & Key.TOUCH and touch is not None:
            for button in buttons:
                if button._covers(touch.x, touch.y):
                    focus, clicked = button, clicked | Key.TOUCH.value
        self._board.focus = focus
        if clicked:
            focus._on_click()
        return clicked | moved


def _size_of(texture: Texture | None, size: Point | None, otherwise: Point) -> Point:
    own = otherwise if texture is None else checks.instance("texture", texture, Texture).size
    return own if size is None else size
