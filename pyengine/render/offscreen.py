"""A view of one model, drawn into memory, with no game around it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pyengine.assets.model import Model
from pyengine.core.base.arrays import Array
from pyengine.core.render.passes import Pass
from pyengine.device.backends import Renderer, open_renderer
from pyengine.device.profile import load_profile
from pyengine.render.viewport import Surface, Viewport
from pyengine.scene.appearance import appearance_of
from pyengine.scene.atmosphere import Atmosphere, set_atmosphere
from pyengine.scene.resource_cache import ResourceCache
from pyengine.scene.scene import Entity, Scene


class OffscreenView(Viewport):
    """Place its `subject` and its `camera`, and `draw`."""

    def __init__(self, model: Model, size: tuple[int, int], renderer: Renderer) -> None:
        super().__init__(Scene(ResourceCache(renderer, load_profile("desktop"), None), 1.0), Surface(size))
        self.main_pass, self._renderer = Pass(*size), renderer
        set_atmosphere(self.main_pass, Atmosphere())
        with self.scene.entering(Entity, model.name or "model") as self.subject:
            self.scene.show(self.subject, appearance_of(model, None)[0])

    def draw(self) -> Array:
        """(height, width, 3)."""
        self.fill(self.main_pass)
        self._renderer.draw([self.main_pass])
        picture: Array = self._renderer.read()[:, :, :3]
        return picture.copy()

    def close(self) -> None:
        self.scene.clear()
        super().close()


@contextmanager
def offscreen_view(model: Model, size: tuple[int, int]) -> Iterator[OffscreenView]:
    """It is drawn in software, and so is the same on every machine."""
    renderer = open_renderer("software", [size], None, or_software=False)
    with closing(renderer), closing(OffscreenView(model, size, renderer)) as view:
        yield view
