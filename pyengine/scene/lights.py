"""Point and spot lights."""

from pyengine.assets.color import Color, Rgba, rgba
from pyengine.base import checks
from pyengine.core.scene.lights import LightSource
from pyengine.core.scene.nodes import Node
from pyengine.device.footprint import LIGHT_BYTES
from pyengine.math.points import Point
from pyengine.scene.scene import Entity, Scene, living


class Light(Entity):
    """Made by `game.add_light`. It moves, turns and takes a parent like any object, and is off while not `visible`.

    At a distance d it gives `color` x `brightness` x (1 - (d / `range`)^2)^2, times the cosine to the surface.
    """

    __slots__ = ("_brightness", "_color", "_cone", "_range", "_source")

    _source: LightSource
    _color: Rgba
    _brightness: float
    _range: float
    _cone: float | None

    @property
    def color(self) -> Rgba:
        return self._color

    @color.setter
    def color(self, color: Color) -> None:
        self._set(color, self._brightness, self._range, self._cone)

    @property
    def brightness(self) -> float:
        """From 0 to 1000. A surface is never lit beyond its texture's own colour."""
        return self._brightness

    @brightness.setter
    def brightness(self, brightness: float) -> None:
        self._set(self._color, brightness, self._range, self._cone)

    @property
    def range(self) -> float:
        """In metres, whatever its scale."""
        return self._range

    @range.setter
    def range(self, metres: float) -> None:
        self._set(self._color, self._brightness, metres, self._cone)

    @property
    def cone(self) -> float | None:
        """The whole angle of a spot light, which shines down its own -Z, up to 179 degrees; None for all round."""
        return self._cone

    @cone.setter
    def cone(self, degrees: float | None) -> None:
        self._set(self._color, self._brightness, self._range, degrees)

    def _set(self, color: Color, brightness: float, metres: float, cone: float | None) -> None:
        color, brightness = rgba(color), checks.number("brightness", brightness, 0, 1000)
        metres, cone = (
            checks.number("range", metres, 1e-3, 1e6),
            None if cone is None else checks.number("cone", cone, 1, 179),
        )
        living(self)
        self._color, self._brightness, self._range, self._cone = color, brightness, metres, cone
        red, green, blue = (part / 255 * brightness for part in color[:3])
        self._source.set(red, green, blue, metres, cone or 0)


def add_light(
    scene: Scene,
    name: str,
    parent: Node | None,
    position: Point,
    angles: tuple[float, float],
    color: Color,
    brightness: float,
    metres: float,
    cone: float | None,
) -> Light:
    with scene.entering(Light, name) as light:
        light.parent, light.position, (light.yaw, light.pitch) = parent, position, angles
        light._source = LightSource(light)
        light._set(color, brightness, metres, cone)
        scene.charge(light, name, LIGHT_BYTES)
        scene.world.lights[light._source] = None
        light._entry.cleanup.add(scene.world.lights.pop, light._source)
    return light
