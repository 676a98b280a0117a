"""What the last frame drew."""

from typing import Any, NamedTuple

from pyengine.device.backends import Frame
from pyengine.scene.scene import Scene


class Share(NamedTuple):
    """A row of `game.stats.by_object()`. A draw call that several objects share counts for the first of them."""

    owner: Any  # an object, a crowd or an emitter
    triangles: int
    draw_calls: int
    pixels: int


class Stats:
    """`game.stats`: exact counts for the last frame, as the platform would draw it, over every view and both eyes.

    The overlay is left out.
    """

    __slots__ = ("_counts_pixels", "_instancing", "_passes", "_scene")

    def __init__(self, scene: Scene, counted: Frame, *, counts_pixels: bool, instancing: bool) -> None:
        self._scene, self._passes, self._counts_pixels, self._instancing = scene, counted, counts_pixels, instancing

    @property
    def triangles(self) -> int:
        """Of meshes, particles and the HUD, after culling by cluster; back faces are included."""
        return sum(each.triangles + 2 * each.quads for each in self._passes)

    @property
    def vertices(self) -> int:
        """It includes those that the retro pipeline's splitting and clipping add."""
        return sum(each.vertices + 4 * each.quads + each.packets[2] for each in self._passes)

    @property
    def packets(self) -> int:
        """The triangles that the retro pipeline put in its list."""
        return sum(each.packets[0] for each in self._passes)

    @property
    def packet_bytes(self) -> int:
        return sum(each.packets[1] for each in self._passes)

    @property
    def draw_calls(self) -> int:
        """On a platform with no instancing, each object and member of a crowd takes its own, unless it is batched."""
        return sum(each.draw_calls(self._instancing) for each in self._passes)

    @property
    def visible(self) -> int:
        """Objects and members of crowds that were drawn."""
        return sum(each.visible for each in self._passes)

    @property
    def culled(self) -> int:
        """Objects and members of crowds that were not drawn."""
        return sum(each.culled for each in self._passes)

    @property
    def particles(self) -> int:
        """Alive, whether seen or not."""
        return max(each.particles for each in self._passes)

    @property
    def moved(self) -> int:
        """World transforms that were computed again."""
        return sum(each.moved for each in self._passes)

    @property
    def pixels(self) -> int | None:
        """The pixels that triangles covered, hidden or not. Only the software renderer counts them."""
        return sum(each.pixels[0] for each in self._passes) if self._counts_pixels else None

    @property
    def blended_pixels(self) -> int | None:
        """The part of `pixels` that was blended, the HUD's included."""
        return sum(each.pixels[1] for each in self._passes) if self._counts_pixels else None

    def by_object(self) -> list[Share]:
        """What each object, crowd and emitter drew. Call it before the game changes again."""
        return [share for share, _ in shares_of(self)]

    def __repr__(self) -> str:
        return f"<Stats: {self.triangles:,} triangles, {self.draw_calls} draw calls, {self.visible:,} visible>"


def shares_of(stats: Stats) -> list[tuple[Share, int]]:
    """Each with the meshes that were placed for it."""
    totals: dict[int, tuple[int, ...]] = {}
    for each in stats._passes:
        for number, counts in each.by_owner(stats._instancing).items():
            totals[number] = tuple(map(sum, zip(counts, totals.get(number, (0, 0, 0, 0)), strict=True)))
    rows = ((Share(stats._scene.owner(number), *counts), meshes) for number, (*counts, meshes) in totals.items())
    return [row for row in rows if row[0].owner is not None]
