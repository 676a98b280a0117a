"""A camera's picture of a scene, and where that goes."""

from typing import NamedTuple, TypeAlias

from pyengine.assets.textures.texture import Texture
from pyengine.base.cleanup import Cleanup
from pyengine.core.base.quaternions import Quat
from pyengine.core.render.passes import Pass
from pyengine.hud.layer import HudLayer, scale_within
from pyengine.render.screen_layout import Size
from pyengine.scene.camera import Camera, Lens
from pyengine.scene.scene import Scene

Rect: TypeAlias = tuple[float, float, float, float]  # x, y, width and height, in fractions
Box: TypeAlias = tuple[int, int, int, int]  # the same in pixels
WHOLE: Rect = (0.0, 0.0, 1.0, 1.0)


class Surface(NamedTuple):
    """A screen of the device, or a texture."""

    size: Size
    numbers: tuple[int, ...] = (0,)  # the renderer's screens, one for each eye
    hud: HudLayer | None = None  # over all of a screen's views
    texture: Texture | None = None
    handle: int = -1  # of the texture


def box_of(rect: Rect, size: Size) -> Box:
    """Edges are rounded, so neighbours meet exactly."""
    left, top = min(round(rect[0] * size[0]), size[0] - 1), min(round(rect[1] * size[1]), size[1] - 1)
    right, bottom = (
        min(round((rect[0] + rect[2]) * size[0]), size[0]),
        min(round((rect[1] + rect[3]) * size[1]), size[1]),
    )
    return left, top, max(right - left, 1), max(bottom - top, 1)


class Viewport:
    def __init__(self, scene: Scene, surface: Surface) -> None:
        self.scene, self.surface, self.lens = scene, surface, Lens(1.0)
        self.camera, self.cleanup, self.buffers = Camera(self.lens), Cleanup(), Cleanup()
        self.hud: HudLayer | None = None  # made when it is first asked for
        self.eyes: list[Pass] = []  # while it is drawn
        self.sun: Pass | None = None
        scene.world.nodes.attach(self.camera)
        scene.cameras.append(self.camera)
        self.reset()

    def reset(self) -> None:
        self.camera.parent, self.camera.rotation, self.camera.scale = None, Quat(), 1.0
        self.camera.teleport((0, 0, 0))
        self.lens.reset()
        self.visible, self.mirrored = True, False
        self.bit = 0  # that hides things from it, once there are any
        self.buffers.release()
        self.place(WHOLE)

    def place(self, rect: Rect) -> None:
        self.rect, self.box = rect, box_of(rect, self.surface.size)
        self.lens.aspect = self.box[2] / self.box[3]
        self.scale = scale_within(self.box[3], self.surface.size[1])  # pixels in a unit
        if self.hud is not None:
            self.hud.fit(self.box[2:], self.scale)

    def use_hud(self) -> HudLayer:
        if self.hud is None:
            self.hud = HudLayer(self.scene, self.box[2:])
            self.place(self.rect)
        return self.hud

    def fill(self, target: Pass, between: float = 1.0, particles_between: float = 1.0, first: bool = True) -> None:
        """Culls and sorts. `between` is from 0, the last tick's start, to 1, its end."""
        lens, fill = self.lens, self.scene.world.fill
        fill(target, self.camera, lens.fov, lens.near, lens.far, lens.height, between, particles_between, first)

    def close(self) -> None:
        if self.hud is not None:
            self.hud.clear()
        self.eyes, self.sun = [], None
        self.buffers.release()
        self.cleanup.release()
        self.scene.world.reveal(self.bit)
        self.scene.cameras.remove(self.camera)
        self.scene.world.nodes.detach(self.camera)
