"""What a HUD shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pyengine import checks
from pyengine.assets.color import Color, Rgba, packed, rgba
from pyengine.assets.font import default_font
from pyengine.assets.texture import Texture
from pyengine.core.quads import Quads
from pyengine.core.vectors import Vec2, as_vec2
from pyengine.errors import StateError
from pyengine.math.points import Point
from pyengine.scene.holdings import Holdings
from pyengine.scene.residency import NO_TEXTURE

if TYPE_CHECKING:
    from pyengine.scene.hud import Hud

Given = TypeVar("Given")
Held = TypeVar("Held")

ANCHORS = {
    "top-left": (0.0, 0.0), "top": (0.5, 0.0), "top-right": (1.0, 0.0),
    "left": (0.0, 0.5), "center": (0.5, 0.5), "right": (1.0, 0.5),
    "bottom-left": (0.0, 1.0), "bottom": (0.5, 1.0), "bottom-right": (1.0, 1.0),
}  # fmt: skip
_WHOLE = (0.0, 0.0, 1.0, 1.0)


class Shown(Generic[Given, Held]):
    """An attribute that is checked when it is set, and has the HUD laid out again if it changed."""

    def __init__(self, check: Callable[[Given, str], Held]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, widget: "Widget", owner: type | None = None) -> Held:
        value: Held = self if widget is None else widget._values[self._name]
        return value

    def __set__(self, widget: "Widget", given: Given) -> None:
        if widget._hud is None:
            raise StateError(f"this {type(widget).__name__} has been destroyed")
        value = self._check(given, self._name)
        if widget._values.get(self._name) != value:
            widget._values[self._name], widget._hud._stale = value, True


class Widget:
    """`anchor` names a point on the screen and the same point on the widget; `position` is the way between."""

    __slots__ = ("_holdings", "_hud", "_texture", "_values")

    position: Shown[Point, Vec2] = Shown(as_vec2)
    anchor: Shown[str, str] = Shown(lambda value, name: checks.choice(name, value, ANCHORS))
    color: Shown[Color, Rgba] = Shown(rgba)
    visible: Shown[bool, bool] = Shown(lambda value, _: bool(value))

    def __init__(self, hud: "Hud", texture: Texture | None, **values: Any) -> None:
        self._hud: Hud | None = hud
        self._values: dict[str, Any] = {"visible": True}
        for name, value in values.items():
            setattr(self, name, value)
        with Holdings() as self._holdings:
            self._texture = hud._residency.texture(self._holdings, texture, "sprite")
        hud._widgets[self] = None

    @property
    def exists(self) -> bool:
        return self._hud is not None

    def destroy(self) -> None:
        if self._hud is not None:
            del self._hud._widgets[self]
            self._hud._stale, self._hud = True, None
            self._holdings.release()

    def _extent(self) -> tuple[float, float]:
        raise NotImplementedError

    def _paint(self, quads: Quads, x: float, y: float, scale: int, focused: bool) -> None:
        """In pixels, of which `scale` make a unit."""
        raise NotImplementedError

    def _box(self, screen: tuple[float, float]) -> tuple[float, float, float, float]:
        """Left, top, width and height."""
        (width, height), (across, down), (x, y) = self._extent(), ANCHORS[self.anchor], self.position
        return (screen[0] - width) * across // 1 + x, (screen[1] - height) * down // 1 + y, width, height

    def _write(self, quads: Quads, text: str, x: float, y: float, scale: float, color: int) -> None:
        font = default_font()
        letters = text.encode("latin-1", "replace")
        quads.add_text(letters, x, y, scale, self._texture, font.glyphs, font.width, font.height, color)


class Sprite(Widget):
    __slots__ = ()

    size: Shown[Point, Vec2] = Shown(as_vec2)

    def _extent(self) -> tuple[float, float]:
        return self.size.x, self.size.y

    def _paint(self, quads: Quads, x: float, y: float, scale: int, focused: bool) -> None:
        quads.add(x, y, self.size.x * scale, self.size.y * scale, self._texture, _WHOLE, packed(self.color))


class Text(Widget):
    __slots__ = ()

    text: Shown[object, str] = Shown(lambda value, _: str(value))
    scale: Shown[float, float] = Shown(lambda value, name: checks.positive(name, value))
    shadow: Shown[bool, bool] = Shown(lambda value, _: bool(value))

    def _extent(self) -> tuple[float, float]:
        width, height = default_font().measure(self.text)
        return width * self.scale, height * self.scale

    def _paint(self, quads: Quads, x: float, y: float, scale: int, focused: bool) -> None:
        if self.shadow:
            self._write(quads, self.text, x + scale, y + scale, scale * self.scale, self.color[3] * 3 // 4 << 24)
        self._write(quads, self.text, x, y, scale * self.scale, packed(self.color))


class Button(Widget):
    """Filled with its colour while it has the focus."""

    __slots__ = ("_on_click",)

    _on_click: Callable[[], object]
    text: Shown[object, str] = Shown(lambda value, _: str(value))
    size: Shown[Point, Vec2] = Shown(as_vec2)

    def _extent(self) -> tuple[float, float]:
        return self.size.x, self.size.y

    def _paint(self, quads: Quads, x: float, y: float, scale: int, focused: bool) -> None:
        (width, height), (text_width, text_height) = self._extent(), default_font().measure(self.text)
        dark, bright = packed((20, 24, 36, 230)), packed(self.color)
        quads.add(x, y, width * scale, height * scale, NO_TEXTURE, _WHOLE, bright if focused else dark)
        x, y = x + (width - text_width) // 2 * scale, y + (height - text_height) // 2 * scale
        self._write(quads, self.text, x, y, scale, dark if focused else bright)
