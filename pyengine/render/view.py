"""A camera's picture of a scene."""

from pyengine.assets.color import Rgba
from pyengine.core.base.quaternions import Quat
from pyengine.core.render.passes import Pass
from pyengine.scene.atmosphere import Fog, Sun, set_atmosphere
from pyengine.scene.camera import Camera, Lens
from pyengine.scene.scene import Scene

_DEFAULT_SUN = Sun()


class View:
    def __init__(self, scene: Scene, size: tuple[int, int], *, fixed: bool = False) -> None:
        self._world, self.lens = scene.world, Lens(size[0] / size[1])
        self.camera, self.main_pass = Camera(self.lens), Pass(*size, fixed=fixed)
        self._world.nodes.attach(self.camera)
        self.reset()

    def reset(self) -> None:
        self.camera.parent, self.camera.rotation, self.camera.scale = None, Quat(), 1.0
        self.camera.teleport((0, 0, 0))
        self.lens.reset()
        self.set_atmosphere((0, 0, 0, 255), _DEFAULT_SUN, None)

    def set_atmosphere(self, background: Rgba, sun: Sun, fog: Fog | None) -> None:
        self.background, self.sun, self.fog = background, sun, fog
        set_atmosphere(self.main_pass, background, sun, fog)

    def fill(self, target: Pass, between: float = 1.0, particles_between: float = 1.0) -> None:
        """Culls and sorts. `between` is from 0, the last tick's start, to 1, its end."""
        lens = self.lens
        self._world.fill(target, self.camera, lens.fov, lens.near, lens.far, between, particles_between)

    def close(self) -> None:
        self._world.nodes.detach(self.camera)
