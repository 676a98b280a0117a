"""Text, sprites and buttons over the picture."""

from collections.abc import Callable

from pyengine import checks
from pyengine.assets.color import Color
from pyengine.assets.font import default_font
from pyengine.assets.texture import Texture
from pyengine.core.passes import Pass
from pyengine.core.quads import Quads
from pyengine.core.vectors import Vec2
from pyengine.device.input import Key
from pyengine.errors import StateError
from pyengine.math.points import Point
from pyengine.scene.residency import Residency
from pyengine.scene.widgets import Button, Sprite, Text, Widget

_UNITS_HIGH = 240
_NEXT = Key.DOWN | Key.RIGHT | Key.STICK_DOWN | Key.STICK_RIGHT
_PREVIOUS = Key.UP | Key.LEFT | Key.STICK_UP | Key.STICK_LEFT


class Hud:
    """Widgets are drawn in the order they were made. x runs right and y down.

    A unit is a pixel on a screen 240 high, and a whole number of pixels on a taller one, so one layout
    serves every platform.
    """

    __slots__ = ("_closed", "_focus", "_quads", "_residency", "_scale", "_size", "_stale", "_widgets")

    def __init__(self, residency: Residency, pixels: tuple[int, int]) -> None:
        self._residency, self._scale = residency, max(pixels[1] // _UNITS_HIGH, 1)
        self._size = (pixels[0] / self._scale, pixels[1] / self._scale)
        self._widgets: dict[Widget, None] = {}
        self._focus: Button | None = None
        self._quads, self._stale, self._closed = Quads(), False, False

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
    ) -> Text:
        """Letters are 6 x 11 units at scale 1; those outside Latin-1 show as "?"."""
        self._check_open()
        font = default_font().texture
        return Text(self, font, text=text, position=position, anchor=anchor, color=color, scale=scale, shadow=shadow)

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
        self._check_open()
        if size is None:
            size = self._size if texture is None else checks.instance("texture", texture, Texture).size
        elif texture is not None:
            checks.instance("texture", texture, Texture)
        return Sprite(self, texture, size=size, position=position, anchor=anchor, color=color)

    def button(
        self,
        text: object,
        on_click: Callable[[], object],
        position: Point = (0, 0),
        *,
        size: Point = (110, 20),
        anchor: str = "center",
        color: Color = "white",
    ) -> Button:
        """A touch clicks it. Among the visible ones, the D-pad or the stick moves the focus, and A clicks."""
        self._check_open()
        checks.function("on_click", on_click)
        font = default_font().texture
        button = Button(self, font, text=text, size=size, position=position, anchor=anchor, color=color)
        button._on_click = on_click
        return button

    def clear(self) -> None:
        for widget in tuple(self._widgets):
            widget.destroy()

    def _check_open(self) -> None:
        if self._closed:
            raise StateError("the game is closed")

    def _buttons(self) -> list[Button]:
        """The visible ones. The focus falls to the first when its own button goes."""
        buttons = [widget for widget in self._widgets if isinstance(widget, Button) and widget.visible]
        if self._focus not in buttons:
            self._focus = buttons[0] if buttons else None
        return buttons

    def _react(self, pressed: int, touch: Vec2 | None) -> None:
        buttons = self._buttons()
        if self._focus is None:
            return
        clicked = bool(pressed & Key.A)
        step = bool(pressed & _NEXT) - bool(pressed & _PREVIOUS)
        self._focus, self._stale = buttons[(buttons.index(self._focus) + step) % len(buttons)], True
        if pressed & Key.TOUCH and touch is not None:
            for button in buttons:
                left, top, width, height = button._box(self._size)
                if left <= touch.x < left + width and top <= touch.y < top + height:
                    self._focus, clicked = button, True
        if clicked:
            self._focus._on_click()

    def _fill(self, target: Pass) -> None:
        if not self._stale:
            return
        self._buttons()
        self._quads.clear()
        for widget in self._widgets:
            if widget.visible:
                left, top, _, _ = widget._box(self._size)
                widget._paint(self._quads, left * self._scale, top * self._scale, self._scale, widget is self._focus)
        target.set_quads(self._quads)
        self._stale = False
