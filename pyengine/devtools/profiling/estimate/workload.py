"""Counts the work of a running game's last tick and frame."""

from collections import Counter
from math import isclose

from pyengine.core.render.passes import Pass
from pyengine.core.render.workload import covered, submitted
from pyengine.devtools.profiling.estimate.work import Work
from pyengine.runtime.runtime import Runtime

# Finding what triangles cover takes longer than drawing them, so a picture that stays alike is looked at less often.
_TRIANGLES_A_FRAME = 1000
_LONGEST_WAIT = 30  # frames
_ALIKE = 0.1


class WorkCounter:
    """Make it before the first frame."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._coverage, self._wait, self._looked_at = runtime, Counter[str](), 0, (0, 0)
        runtime.screens.prepare()
        runtime.screens.cull(1.0, 1.0)  # placing all that was spawned is a part of loading, not of a frame

    def count(self) -> Work:
        """With no Python."""
        runtime, stats, world = self._runtime, self._runtime.stats, self._runtime.scene.world
        passes = self._passes()
        counts = self._covered(passes).copy()
        for each in passes:
            counts.update(submitted(each, runtime.profile.drawing.instancing))
        systems = *runtime.scene.systems, *runtime.scene.late_systems, *runtime.scene.hud_systems
        for system in systems:
            counts.update(system.work)
        for hud, each, _ in runtime.screens.lettered:
            counts["repainted_sprites"] += each.quads * hud.board.repainted
        if stats.pixels and stats.blended_pixels is not None:  # the software renderer's own counts, of this very frame
            counts["pixels"], counts["blended_pixels"] = stats.pixels, stats.blended_pixels
        sizes, retro = runtime.display.layout.sizes, runtime.screens.retro
        screens = {each.screen for each in passes}
        screen_pixels = sum(sizes[number][0] * sizes[number][1] for number in screens)
        eyes, apart = (
            runtime.screens.eyes,
            [each for each in passes if each.texture is not None or each.box[2:] != sizes[each.screen]],
        )
        return Work(
            **counts,
            systems=len(systems),
            bodies=0 if runtime.collision is None else runtime.collision.colliders.sensors,
            particles=stats.particles,
            objects=stats.visible + stats.culled,
            moved=stats.moved,
            moving_members=world.moving_members,
            skinned_vertices=world.animators.skinned,
            morphed_vertices=world.animators.morphed,
            draws=stats.draw_calls,
            vertices=stats.vertices,
            triangles=stats.triangles,
            packets=stats.packets,
            screens=len(screens),
            views=max(len(eyes) - 1, 0),
            view_pixels=sum(each.box[2] * each.box[3] for each in apart),
            lights=len(world.lights) * len(eyes),
            screen_pixels=screen_pixels,
            spilled_pixels=counts["textured_pixels"] * runtime.ledger.spilled_share("texture"),
            measured_pixels=(counts["pixels"] + screen_pixels) * retro.measure,
            compared_pixels=(counts["pixels"] + screen_pixels) * retro.compare,
        )

    def _passes(self) -> list[Pass]:
        """A lower screen with nothing on it is not drawn again."""
        lower, screens = self._runtime.display.layout.lower, self._runtime.screens
        return [each for each in screens.counted if each.screen != lower or each.quads or each in screens.eyes]

    def _covered(self, passes: list[Pass]) -> Counter[str]:
        stats, cache = self._runtime.stats, self._runtime.scene.cache
        picture = stats.triangles, stats.pixels or 0
        self._wait -= 1
        if self._wait < 0 or not all(
            isclose(*pair, rel_tol=_ALIKE) for pair in zip(picture, self._looked_at, strict=True)
        ):
            self._wait, self._looked_at = min(picture[0] // _TRIANGLES_A_FRAME, _LONGEST_WAIT), picture
            self._coverage.clear()
            for each in passes:
                self._coverage.update(covered(each, cache.sampling))
        return self._coverage
