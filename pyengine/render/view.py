"""A view, as a script holds it."""

from collections.abc import Callable
from math import radians
from typing import TYPE_CHECKING, cast

from pyengine.assets.color import Color, rgba
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks, limits
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.core.base.arrays import zeros
from pyengine.core.base.scalars import cos, sin
from pyengine.core.base.vectors import Vec2, Vec3, as_vec2, as_vec3
from pyengine.core.scene.nodes import Node
from pyengine.core.scene.widgets import Sprite
from pyengine.device.footprint import VIEW_BYTES, target_charges
from pyengine.errors import BadValueError, StateError
from pyengine.hud.hud import Hud
from pyengine.math.points import Point
from pyengine.render.screens import Screens
from pyengine.render.viewport import WHOLE, Rect, Surface, Viewport, box_of
from pyengine.scene.camera import Camera
from pyengine.scene.scene import Entity, entry_of

if TYPE_CHECKING:
    from pyengine.scene.crowd import Crowd

_BITS = 30  # so many views can have something hidden from them
_SLACK = 1e-6  # for fractions such as thirds, whose sum may round to more than 1


class View(Handle):
    """A camera, a HUD, and a part of a screen or a texture to draw them on. Later views are drawn over earlier ones.

    `game.view` is the first, and `game.add_view` makes more. Its points are in the units of its own `hud`.
    """

    __slots__ = ("_hud", "_screens", "_veil", "_viewport")

    def __init__(self, screens: Screens, viewport: Viewport) -> None:
        self._screens, self._viewport = screens, viewport
        self._hud: Hud | None = None
        self._veil: Sprite | None = None

    def _live(self) -> Viewport:
        self._screens.scene.check_open()
        if not self.exists:
            raise StateError("this view has been destroyed")
        return self._viewport

    def _changing(self) -> Viewport:
        viewport, self._screens.stale = self._live(), True
        return viewport

    @property
    def exists(self) -> bool:
        return self._viewport.camera.exists

    def destroy(self) -> None:
        """Its camera and its widgets go too, and its texture keeps the last picture. A change of scene does this."""
        if self._viewport is self._screens.view:
            raise StateError("game.view cannot be destroyed; set its visible to False")
        if self.exists:
            self._screens.views.remove(self._changing())
            self._viewport.close()

    @property
    def camera(self) -> Camera:
        return self._viewport.camera

    @property
    def hud(self) -> Hud:
        """Widgets that are laid out in the view, and cut at its edges. `game.hud` lies over all the views."""
        if self._hud is None:
            self._hud = Hud(self._changing().use_hud())
        self._live()
        return self._hud

    @property
    def texture(self) -> Texture | None:
        """The picture of a view that was given a `size`, for a material or a sprite. Its `pixels` stay black."""
        return self._viewport.surface.texture

    @property
    def rect(self) -> Rect:
        """Its x, y, width and height, as fractions of its screen, from the top left."""
        return self._viewport.rect

    @rect.setter
    def rect(self, rect: Rect) -> None:
        x, y, width, height = checks.array("rect", rect, "float64", 4).tolist()
        if not (min(x, y) >= 0 < min(width, height) and max(x + width, y + height) <= 1 + _SLACK):
            raise BadValueError(
                f"rect must be (x, y, width, height) in fractions of the screen, and lie on it; got {rect!r}"
            )
        viewport, profile = self._changing(), self._screens.profile
        if self.texture is not None:
            raise StateError("a view that draws into a texture has no rect")
        size = box_of((x, y, width, height), viewport.surface.size)[2:]
        with Cleanup() as buffers:
            if size != viewport.surface.size and profile.costs is not None and profile.costs.gpu == "none":
                for charge in target_charges(profile, "view", size):  # software draws it apart, and then copies it
                    viewport.scene.cache.charge(buffers, *charge)
        viewport.buffers.release()
        viewport.buffers = buffers
        viewport.place((x, y, width, height))

    @property
    def visible(self) -> bool:
        """While it is false the view costs no time, and its texture keeps the last picture."""
        return self._viewport.visible

    @visible.setter
    def visible(self, value: bool) -> None:
        self._changing().visible = bool(value)

    @property
    def mirrored(self) -> bool:
        """Whether left and right are swapped, except in its HUD."""
        return self._viewport.mirrored

    @mirrored.setter
    def mirrored(self, value: bool) -> None:
        self._changing().mirrored = bool(value)

    # What it shows

    def hide(self, thing: "Node | Crowd") -> None:
        """Leaves an object and its children, a crowd, an emitter or a light out of this view alone."""
        self._set_hidden(thing, hidden=True)

    def show(self, thing: "Node | Crowd") -> None:
        """Undoes `hide`."""
        self._set_hidden(thing, hidden=False)

    def _set_hidden(self, thing: "Node | Crowd", *, hidden: bool) -> None:
        from pyengine.scene.crowd import Crowd
        from pyengine.scene.hiding import hide

        viewport = self._live()
        if not isinstance(thing, Crowd):
            viewport.scene.own("thing", thing := checks.instance("thing", thing, Entity))
        elif entry_of(thing).scene is not viewport.scene:
            raise BadValueError(f"{thing!r} belongs to another game")
        if hidden and not viewport.bit:
            free = {1 << bit for bit in range(_BITS)} - {view.bit for view in self._screens.views}
            if not free:
                raise StateError(f"at most {_BITS} views can have things hidden from them")
            self._changing().bit = min(free)
        hide(cast("Entity | Crowd", thing), viewport.bit, hidden)

    def fade(
        self, color: Color | None = "black", seconds: float = 0.5, *, on_end: Callable[[], object] | None = None
    ) -> None:
        """Covers the view with a colour, little by little; None uncovers it. It goes on while the game is paused."""
        from pyengine.scene.tweens import tween

        veil = self._use_veil()
        wanted = (*veil.color[:3], 0) if color is None else rgba(color)
        if not veil.color[3]:
            veil.color = (*wanted[:3], 0)
        tween(self._screens.scene, veil, seconds, "linear", "once", 0, on_end, {"color": wanted})

    def flash(self, color: Color = "white", seconds: float = 0.25) -> None:
        """Covers the view at once, and then uncovers it."""
        seconds = checks.number("seconds", seconds, 0)
        self._use_veil().color = color
        self.fade(None, seconds)

    def _use_veil(self) -> Sprite:
        if self._veil is None or not self._veil.exists:
            self._veil = self.hud.sprite(None, size=self._viewport.surface.size, color=(0, 0, 0, 0))
        return self._veil

    # Between the picture and the world

    def _frame(self) -> tuple[Vec2, float, Vec3, Vec3, Vec3]:
        """Its middle, the units to a metre at depth 1, and the camera's right, up and ahead as a pass has them."""
        viewport = self._live()
        lens, camera = viewport.lens, viewport.camera
        middle, half = Vec2(*viewport.box[2:]) / (2 * viewport.scale), radians(lens.fov) / 2
        right = camera.forward.cross(camera.up).normalized()
        focal = 2 * middle.y / lens.height if lens.height else middle.y * cos(half) / sin(half)
        return middle, focal, -right if viewport.mirrored else right, right.cross(camera.forward), camera.forward

    def ray(self, point: Point) -> tuple[Vec3, Vec3]:
        """The origin and the direction of the line of sight through a point, as `physics.raycast` takes them."""
        middle, focal, right, up, ahead = self._frame()
        x, y = (as_vec2(point, "point") - middle) / focal
        eye, aside = self.camera.world_position, right * x - up * y
        return (eye + aside, ahead) if self._viewport.lens.height else (eye, (ahead + aside).normalized())

    def project(self, point: Point) -> Vec2 | None:
        """Where a place in the world is drawn, which may be beyond the view's edge; None if it is behind the camera."""
        middle, focal, right, up, ahead = self._frame()
        way = as_vec3(point, "point") - self.camera.world_position
        if (depth := way.dot(ahead)) <= 0:
            return None
        return middle + Vec2(way.dot(right), -way.dot(up)) * (focal if self._viewport.lens.height else focal / depth)

    def from_screen(self, point: Point) -> Vec2 | None:
        """A point of its screen's HUD, such as the mouse's position or a touch, in this view; None if it is outside."""
        viewport = self._live()
        if viewport.surface.hud is None:
            raise StateError("a view that draws into a texture is on no screen")
        left, top, width, height = viewport.box
        x, y = as_vec2(point, "point") * viewport.surface.hud.scale - (left, top)
        return Vec2(x, y) / viewport.scale if 0 <= x < width and 0 <= y < height else None

    def __repr__(self) -> str:
        return f"<View {self._viewport.box[2]}x{self._viewport.box[3]}>"


def add_view(screens: Screens, rect: Rect | None, size: tuple[int, int] | None, screen: str) -> View:
    scene, names = screens.scene, ("main", "lower")[: len(screens.surfaces)]
    scene.check_open()
    surface = screens.surfaces[names.index(checks.choice("screen", screen, names))]
    with Cleanup() as cleanup:
        scene.cache.charge(cleanup, "view", "data", VIEW_BYTES)
        if size is not None:
            if rect is not None or screen != "main":
                raise BadValueError("give a view either a size, for a texture, or a rect of a screen")
            surface = _texture_surface(screens, size, cleanup)
    viewport = Viewport(scene, surface)
    viewport.cleanup, view, screens.stale = cleanup, View(screens, viewport), True
    screens.views.append(viewport)
    with Cleanup() as undo:
        undo.add(View.destroy, view)
        if size is None:
            view.rect = WHOLE if rect is None else rect
    return view


def _texture_surface(screens: Screens, size: tuple[int, int], cleanup: Cleanup) -> Surface:
    longest = min(screens.profile.textures.longest_side, limits.TEXTURE_SIDE)
    sides = checks.array("size", size, "int32", 2).tolist()
    width, height = (checks.integer("each side of size", side, 1, longest) for side in sides)
    black = zeros("uint8", height, width, 3)
    texture = Texture(black, name=f"view {width}x{height}")
    return Surface((width, height), texture=texture, handle=screens.scene.cache.target(cleanup, texture))
