"""The widgets of one screen: their lives, their textures, and the presses that their buttons take."""

from typing import TypeVar

from pyengine.assets.color import rgba
from pyengine.assets.textures.texture import Texture
from pyengine.base.cleanup import Cleanup
from pyengine.core.base.vectors import Vec2
from pyengine.core.scene.widgets import Board, Button, Widget, click, covers
from pyengine.input.keys import ENTER, Key
from pyengine.scene.scene import Member, Scene, entry_of

AWidget = TypeVar("AWidget", bound=Widget)

_UNITS_HIGH = 240
_FEWEST_UNITS_HIGH = 160  # in a part of a screen, before its units shrink
_NEXT = int(Key.DOWN | Key.RIGHT | Key.STICK_DOWN | Key.STICK_RIGHT)
_PREVIOUS = int(Key.UP | Key.LEFT | Key.STICK_UP | Key.STICK_LEFT)
_CLICK = Key.A.value | ENTER


def scale_within(height: int, screen_height: int) -> int:
    """The pixels in a unit, for a part of a screen."""
    return max(min(screen_height // _UNITS_HIGH, height // _FEWEST_UNITS_HIGH), 1)


class HudLayer:
    __slots__ = ("_cleanups", "board", "fill", "scale", "scene", "size")

    def __init__(self, scene: Scene, pixels: tuple[int, int]) -> None:
        self.scene, self.scale = scene, scale_within(pixels[1], pixels[1])  # pixels in a unit
        self.size = (pixels[0] / self.scale, pixels[1] / self.scale)
        self.board = Board(*self.size, self.scale, rgba, scene.cache.check_thread)
        self.fill = self.board.fill
        self._cleanups: dict[Widget, Cleanup] = {}

    def fit(self, pixels: tuple[int, int], scale: int) -> None:
        self.scale, self.size = scale, (pixels[0] / scale, pixels[1] / scale)
        self.board.resize(*self.size, self.scale)

    def add(self, widget: AWidget, texture: Texture | None) -> AWidget:
        self.scene.check_open()
        with Cleanup() as cleanup:
            self.board.add(widget, self.scene.cache.texture(cleanup, texture, "sprite"), cleanup.release)
        self._cleanups[widget] = cleanup
        cleanup.add(self._cleanups.pop, widget)
        return widget

    def end_with(self, widget: Widget, owner: object) -> None:
        """The owner is an object or another widget; the camera never ends."""
        cleanup = entry_of(owner).cleanup if isinstance(owner, Member) else self._cleanups.get(owner)  # type: ignore[call-overload]
        if cleanup is not None:
            cleanup.add(Widget.destroy, widget)
            self._cleanups[widget].add(cleanup.discard, (Widget.destroy, widget))

    def clear(self) -> None:
        for widget in tuple(self.board.widgets):
            widget.destroy()

    def buttons(self) -> list[Button]:
        """The visible ones."""
        return [widget for widget in self.board.widgets if isinstance(widget, Button) and widget.visible]

    def under(self, point: Vec2, widgets: list[AWidget]) -> AWidget | None:
        """The topmost."""
        return next((widget for widget in reversed(widgets) if covers(widget, point.x, point.y)), None)

    def react(self, pressed: int, touch: Vec2 | None) -> int:
        """Returns the presses that it took."""
        if (focus := self.board.focus) is None:
            return 0
        buttons, clicked = self.buttons(), pressed & _CLICK
        step = bool(pressed & _NEXT) - bool(pressed & _PREVIOUS)
        moved = pressed & (_NEXT | _PREVIOUS) if step and len(buttons) > 1 else 0
        focus = buttons[(buttons.index(focus) + step) % len(buttons)]
        if pressed & Key.TOUCH and touch is not None and (touched := self.under(touch, buttons)) is not None:
            focus, clicked = touched, clicked | Key.TOUCH.value
        self.board.focus = focus
        if clicked:
            click(focus)
        return clicked | moved
