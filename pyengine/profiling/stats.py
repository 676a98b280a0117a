"""What the last frame drew."""

from pyengine.device.backends import Frame


class Stats:
    """Counted, not measured: the same on every machine and renderer. The overlay is left out."""

    __slots__ = ("_counted",)

    def __init__(self, frame: Frame) -> None:
        self._counted = [each for each in frame if each.counted]

    @property
    def triangles(self) -> int:
        """Of meshes and particles, after culling by cluster; back faces are included."""
        return sum(each.triangles for each in self._counted)

    @property
    def draw_calls(self) -> int:
        return sum(each.draw_calls for each in self._counted)

    @property
    def visible(self) -> int:
        """Objects and members of crowds that were drawn."""
        return sum(each.visible for each in self._counted)

    @property
    def culled(self) -> int:
        """Those that were not."""
        return sum(each.culled for each in self._counted)

    @property
    def particles(self) -> int:
        """Alive, whether seen or not."""
        return sum(each.particles for each in self._counted)

    def __repr__(self) -> str:
        return f"<Stats: {self.triangles:,} triangles, {self.draw_calls} draw calls, {self.visible:,} visible>"
