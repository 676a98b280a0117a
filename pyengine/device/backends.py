"""What a renderer and a window must do, and how one is found. They live in `pyengine.platforms`."""

from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from typing import Any, Protocol, TypeAlias

from pyengine.core.base.arrays import Array
from pyengine.core.render.geometry import Geometry
from pyengine.core.render.passes import Pass
from pyengine.core.scene.skinning import Deformer
from pyengine.errors import PlatformError

Frame: TypeAlias = Sequence[Pass]  # drawn in order
Pair: TypeAlias = tuple[float, float]

RENDERERS = ("gl", "software")
FULL_SCREEN = 0  # as a window's scale


class Renderer(Protocol):
    """Draws frames on screens of its own. Handles are the renderer's, and go into the draw states it is given."""

    name: str

    def load_mesh(self, geometry: Geometry) -> int: ...
    def follow(self, handle: int, deformer: Deformer) -> None:
        """From now on the mesh's vertices move."""

    def unload_mesh(self, handle: int) -> None: ...
    def load_texture(self, levels: list[Array], bilinear: bool, wrap: tuple[str, str]) -> int:
        """`wrap` is "repeat", "clamp" or "mirror", for U and for V."""

    def unload_texture(self, handle: int) -> None: ...
    def draw(self, frame: Frame) -> None: ...
    def finish(self) -> None:
        """Returns when all that was asked for is drawn."""

    def read(self, screen: int = 0) -> Array:
        """(height, width, 4), top row first; alpha means nothing. Valid until the next draw."""

    def close(self) -> None: ...


class Listener(Protocol):
    """What a window tells the game."""

    def control(self, name: str, down: bool) -> None:
        """`name` is one of input.CONTROLS."""

    def text(self, letters: str) -> None: ...
    def stick(self, x: float, y: float) -> None:
        """This and `control` serve a window that has one pad. With more, it uses the next four."""

    def pad_plugged(self, pad: Hashable, model: str) -> None: ...
    def pad_unplugged(self, pad: Hashable) -> None: ...
    def pad_control(self, pad: Hashable, name: str, down: bool) -> None: ...
    def pad_axes(self, pad: Hashable, stick: Pair, second_stick: Pair, triggers: Pair) -> None: ...
    def pointer(self, at: tuple[float, float] | None) -> None:
        """In the picture's pixels while the left button is down; else None."""

    def hover(self, at: Pair | None) -> None:
        """Likewise, whatever is down."""

    def mouse_moved(self, across: float, down: float) -> None: ...
    def wheel(self, notches: float) -> None: ...
    def shown(self, shown: bool) -> None:
        """False while it is minimised."""

    def close_requested(self) -> None: ...


class Window(Protocol):
    """It may also have `fullscreen`, `set_fullscreen(on)`, `set_icon(rgba)`, `capture_mouse(on)`, `take_text(on)` and
    `rumble(pad, strength, seconds)`.
    """

    def poll(self) -> None:
        """Passes what has happened to the listener."""

    def present(self, picture: Renderer | Array) -> None:
        """Shows RGBA pixels, or a renderer's only screen."""

    def close(self) -> None: ...


WindowOpener: TypeAlias = Callable[[str, tuple[int, int], int, Listener], Window]  # title, size and scale


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    window: Window = import_module("pyengine.platforms.window").open_window(title, size, scale, listener)
    return window


def display_size() -> tuple[int, int] | None:
    size: tuple[int, int] | None = import_module("pyengine.platforms.window").display_size()
    return size


def open_hidden_context() -> Any:
    """For the GL renderer of a game that has no window."""
    return import_module("pyengine.platforms.window").hidden_context()


def open_renderer(name: str, sizes: list[tuple[int, int]], window: Window | None, *, or_software: bool) -> Renderer:
    try:
        renderer: Renderer = import_module(f"pyengine.platforms.{name}").open_renderer(sizes, window)
    except PlatformError:
        if not or_software:
            raise
        return open_renderer("software", sizes, window, or_software=False)
    return renderer
