from typing import Self, TypeAlias, final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Uint8s
from pyengine.core.road.road import Road

_Unlit: TypeAlias = tuple[Array, Array, Array]  # positions, triangles and UVs
_Surface: TypeAlias = tuple[Array, Array, Array, Array]  # and normals

@final
class Strips:
    """Every strip has the same stations, so those that share an edge leave no crack."""

    stations: Array  # the sections that are drawn: where the road changes, and enough that its edges are true

    def __new__(cls, road: Road, kerbed: Uint8s, junction: Uint8s, width: float) -> Self: ...
    def paving(self) -> list[_Surface]: ...
    def kerbs(self) -> list[_Surface]: ...
    def verges(self, beside_kerbs: bool) -> list[_Surface]: ...
    def barriers(self, height: float) -> list[_Surface]: ...
    def decks(self) -> list[_Surface]: ...
    def piers(self, overhead: Uint8s) -> list[tuple[Array, float, float]]:
        """The outline, the base and the top of each."""

    def sweep(self, profile: Float64s, room: Float64s, repeat: float) -> _Unlit:
        """Inside a bend that has less `room` than the profile is wide, it is squeezed, or it would fold."""

def prism_sides(outline: Float64s, base: float, top: float, repeat: float) -> _Unlit: ...
def prism_lid(outline: Float64s, top: float, repeat: float) -> _Surface: ...
