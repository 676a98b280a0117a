from typing import Any, Self, final

from pyengine.core.render.passes import Pass
from pyengine.core.scene.animators import Animators
from pyengine.core.scene.instances import Instances
from pyengine.core.scene.lights import LightSource
from pyengine.core.scene.nodes import Node, Nodes
from pyengine.core.scene.particles import ParticlePool

@final
class World:
    nodes: Nodes
    animators: Animators
    lights: dict[LightSource, None]
    plays_format_1: bool
    """Such a recording's hash goes by slots, which freeing an emitter would move, and by where 0.1 put particles."""

    def __new__(cls, dt: float) -> Self: ...
    def add_crowd(self, instances: Instances) -> None: ...
    def remove_crowd(self, instances: Instances) -> None: ...
    def add_pool(self, pool: ParticlePool) -> None: ...
    def remove_pool(self, pool: ParticlePool) -> None: ...
    def mark_used(self, pool: ParticlePool) -> None:
        """From now on it is spent whenever it has no particles, no rate and no children."""

    def node_state(self) -> bytes: ...
    def bulk_state(self) -> list[bytes]:
        """Of the crowds, and then of the particles."""

    def begin_tick(self, interpolated: bool) -> None:
        """Crowds remember where they were only if the tick will be interpolated."""

    @property
    def moving_members(self) -> int:
        """Of all the crowds that are not static."""

    def check_crowds(self) -> None:
        """Raises for a number that is not finite. Call it before `fill` whenever a script has run."""

    def reveal(self, bits: int) -> None:
        """Nothing is hidden by these bits any more."""

    def step_particles(self) -> list[Any]:
        """Returns the emitters that are spent, and that no script holds."""

    def fill(
        self,
        scene: Pass,
        camera: Node,
        fov: float,
        near: float,
        far: float,
        height: float,
        between: float,
        particles_between: float,
        first: bool,
    ) -> None:
        """Culls and sorts into the pass. `between` is from 0, the last tick's start, to 1, its end.

        With a `height` it is orthographic. The `first` pass of a frame poses the scene for the others.
        """

    def fill_shadows(self, sun: Pass, view: Pass, reach: float, between: float) -> None:
        """With what shades the first `reach` metres of a view that has just been filled."""
