"""Text, sprites and buttons over the picture."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pyengine.assets.color import Color
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec2, as_vec2
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.widgets import Button, Marker, Sprite, Text, Widget
from pyengine.errors import BadValueError
from pyengine.hud.layer import AWidget, HudLayer
from pyengine.math.points import Point
from pyengine.scene.callbacks import tied

if TYPE_CHECKING:
    from pyengine.assets.fonts.font import Font
    from pyengine.hud.lettering import Lettering

Worded = TypeVar("Worded", Text, Button)


class Hud(Handle):
    """Widgets are drawn in the order they were made. x runs right and y down.

    A unit is a pixel on a screen 240 high, and a whole number of pixels on a taller one, so one layout
    serves every platform.
    """

    __slots__ = ("_board", "_layer")

    def __init__(self, layer: HudLayer) -> None:
        self._layer, self._board = layer, layer.board

    @property
    def size(self) -> Vec2:
        """Of the screen, in units."""
        return Vec2(*self._layer.size)

    @property
    def scale(self) -> int:
        """The pixels in a unit."""
        return self._layer.scale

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
        label = Text(self._board, self._lettering(font, checks.positive("scale", scale)))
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
        sprite.size = _size_of(texture, size, self._layer.size)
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
        self._layer.scene.own("target", target)
        marker = Marker(self._board, target, checks.instance("on", on, Widget), *area)
        marker.size = _size_of(texture, size, (4, 4))
        self._add(marker, texture, (0, 0), "center", color)
        self._layer.end_with(marker, target)
        self._layer.end_with(marker, on)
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
        button = Button(self._board, self._lettering(font), tied(checks.callback("on_click", on_click)))
        button.size, button.align = size, "center"
        return self._add_lettered(button, text, position, anchor, color)

    def widget_at(self, point: Point | None) -> Widget | None:
        """The topmost visible one under a point, such as the mouse's position. Markers are left out."""
        shown = [each for each in self._board.widgets if each.visible and not isinstance(each, Marker)]
        return None if point is None else self._layer.under(as_vec2(point, "point"), shown)

    def clear(self) -> None:
        """Destroys all its widgets."""
        self._layer.clear()

    def _lettering(self, font: Font | None, scale: float = 1) -> Lettering:
        """On a coarse screen, magnified letters keep their pixels."""
        from pyengine.assets.fonts.font import Font, atlas_of, default_font
        from pyengine.hud.lettering import Lettering

        font = default_font() if font is None else checks.instance("font", font, Font)
        fineness = self._layer.scale * (round(min(scale, 8)) or 1) if self._layer.scale > 1 else 1
        return Lettering(atlas_of(font), self._layer.scene.cache, fineness)

    def _add_lettered(self, widget: Worded, text: object, position: Point, anchor: str, color: Color) -> Worded:
        """The text comes last, since it loads a texture."""
        with Cleanup() as undo:
            undo.add(type(widget).destroy, self._add(widget, None, position, anchor, color))
            widget.text = text
        return widget

    def _add(self, widget: AWidget, texture: Texture | None, position: Point, anchor: str, color: Color) -> AWidget:
        widget.position, widget.anchor, widget.color = position, anchor, color
        return self._layer.add(widget, texture)


def _size_of(texture: Texture | None, size: Point | None, otherwise: Point) -> Point:
    own = otherwise if texture is None else checks.instance("texture", texture, Texture).size
    return own if size is None else size
