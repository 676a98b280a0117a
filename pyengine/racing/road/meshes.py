"""Draws a laid-out road: one mesh for each material."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh, packed_mesh, unpacked_mesh
from pyengine.assets.pack import prebaked
from pyengine.base import checks
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.core.road.layout import bend_room
from pyengine.racing.road.layout import Flags, Floats, Layout
from pyengine.racing.road.prisms import prism
from pyengine.racing.road.style import RoadStyle
from pyengine.racing.road.textures import surface_texture, trim_texture

Meshes = tuple[Mesh, dict[str, Mesh]]  # the paving, and each of the trims that there is

_TRIMS = ("kerb", "verge", "barrier", "concrete")
_TOLERANCE = 0.0035  # widths by which the drawn road may be off in height
_LONGEST_QUAD = 2.5  # widths
_KERB = 0.09  # widths
_SKIRT = 1.0  # metres that a barrier reaches below the road, to meet the ground or to be the side of a bridge
_PIER_SPACING = 22.0  # metres


class RoadMesher:
    """Every strip has the same stations, so those that share an edge leave no crack."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._width, road = layout, layout.design.width, layout.road
        half = road.half_widths.numpy()[:, None]
        changes = np.diff(
            np.column_stack([layout.kerbed, layout.junction, road.bridged.numpy().view(bool)]), axis=0, prepend=False
        )
        at = (
            road.stations(
                np.column_stack([half * (-1, 1), road.walls.numpy() * (-1, 1)]),
                np.asarray(changes.any(axis=1), np.uint8),
                int(min(_LONGEST_QUAD * self._width / layout.step, len(half))),
                _TOLERANCE * self._width,
            )
            .numpy()
            .astype(np.intp)
        )
        self._at, self._half, self._walls = at, road.half_widths.numpy()[at], road.walls.numpy()[at]
        self._centres, self._forwards, self._rights = (
            road.centres.numpy()[at],
            road.forwards.numpy()[at],
            road.rights.numpy()[at],
        )
        self._normals = np.cross(self._rights, self._forwards)

    def parts(self, style: RoadStyle, lanes: int, name: str) -> list[tuple[Mesh, Material]]:
        """The paving comes first."""
        layout, road = self._layout, self._layout.road
        options = style.kerb is not None, float(style.barrier_height), name
        sections = (
            road.centres.numpy(),
            road.forwards.numpy(),
            road.rights.numpy(),
            road.half_widths.numpy(),
            road.walls.numpy(),
            road.bridged.numpy().view(bool),
        )
        shape = road.length, road.closed, *sections, layout.step, layout.kerbed, layout.overhead, layout.junction
        paving, trims = prebaked(
            "road 1",
            lambda: ((*shape, self._at), self._width, options),
            lambda: self._meshes(*options),
            _unpacked,
            _packed,
        )
        parts = [(paving, Material(texture=surface_texture(style.surface, style.lines, lanes), lit=style.lit))]
        for part, mesh in trims.items():
            if (paint := getattr(style, part)) is not None:
                texture, is_barrier = trim_texture(part, paint), part == "barrier"
                has_holes = is_barrier and bool((texture.pixels[..., 3] < 128).any())
                material = Material(
                    texture=texture, lit=style.lit, two_sided=is_barrier, flip_normals=not is_barrier, cutout=has_holes
                )
                parts.append((mesh, material))
        return parts

    def _meshes(self, has_kerbs: bool, barrier_height: float, name: str) -> Meshes:
        paving = self._strip(self._rail(-self._half), self._rail(self._half), (0, 1), self._width, self._normals)
        trims = self._kerbs(), self._verges(has_kerbs), self._barriers(barrier_height), self._decks() + self._piers()
        return Mesh.merge(paving, name=name), {
            part: Mesh.merge(meshes, name=f"{name} {part}")
            for part, meshes in zip(_TRIMS, trims, strict=True)
            if meshes
        }

    def sweep(self, profile: Floats, repeat: float, name: str) -> Mesh:
        # Inside a bend that is tighter than the profile is wide, it is squeezed, or it would fold.
        room = 0.95 * bend_room(self._centres, self._forwards, self._layout.road.closed)
        rails = [self._rail(np.clip(right, -room[:, 0], room[:, 1])) + self._normals * up for right, up, _ in profile]
        uvs = np.stack(np.broadcast_arrays(profile[:, 2], self._along(repeat)[:, None]), axis=2)
        triangles = grid_triangles(len(self._at), len(profile)).numpy()[:, ::-1]
        return Mesh(np.stack(rails, axis=1).reshape(-1, 3), triangles, uvs.reshape(-1, 2), name=name)

    def _rail(self, offsets: Floats, up: float = 0.0) -> Floats:
        return self._centres + self._rights * offsets[:, None] + (0, up, 0)

    def _along(self, repeat: float) -> Floats:
        """The v of each station: a whole number of repeats, so that a lap has no seam."""
        return np.asarray(-self._at / self._at[-1] * max(round(self._layout.road.length / repeat), 1))

    def _rows(self, flags: Flags) -> Flags:
        return flags[self._at[:-1]]

    def _strip(
        self, left: Floats, right: Floats, u: ArrayLike, repeat: float, normals: Floats, rows: Flags | None = None,
        upright: int = 0,
    ) -> list[Mesh]:  # fmt: skip
        """The `rows` of quads between two rails, without the triangles that have no width: one mesh or none."""
        wide = np.abs(right - left).max(axis=1) > 1e-6 * self._width
        kept = np.column_stack([wide[:-1], wide[1:]]) & (True if rows is None else rows[:, None])
        # The grid's rows run along the road, towards -v; reversing the corners turns its faces up.
        used, corners = np.unique(grid_triangles(len(left), 2).numpy()[kept.ravel(), ::-1], return_inverse=True)
        if not len(used):
            return []
        uvs = np.stack(np.broadcast_arrays(np.asarray(u), self._along(repeat)[:, None]), axis=2).reshape(-1, 2)
        if upright:  # -1 on the left and 1 on the right, so that a sign reads from the road
            uvs = uvs[:, ::-1] * (upright, 1)
        positions = np.stack([left, right], axis=1).reshape(-1, 3)
        return [Mesh(positions[used], corners.reshape(-1, 3), uvs[used], normals[used // 2])]

    def _beside(self, inner: Floats, outer: Floats, u: Floats, repeat: float, rows: Flags) -> list[Mesh]:
        """A strip on each side. `inner` and `outer` are distances from the centre, and `u` is at `outer`."""
        rows, none = rows & ~self._rows(self._layout.junction), np.zeros(len(inner))
        left = self._rail(-outer[:, 0]), self._rail(-inner[:, 0]), np.column_stack([u[:, 0], none])
        right = self._rail(inner[:, 1]), self._rail(outer[:, 1]), np.column_stack([none, u[:, 1]])
        return [mesh for side in (left, right) for mesh in self._strip(*side, repeat, self._normals, rows)]

    def _edges(self) -> tuple[Floats, Floats]:
        """Of the paving, and of the kerbs."""
        paving = np.column_stack([self._half, self._half])
        return paving, np.minimum(paving + _KERB * self._width, self._walls)

    def _kerbs(self) -> list[Mesh]:
        paving, kerbs = self._edges()
        return self._beside(paving, kerbs, np.ones_like(kerbs), self._width / 3, self._rows(self._layout.kerbed))

    def _verges(self, beside_kerbs: bool) -> list[Mesh]:
        kerbed, repeat = self._rows(self._layout.kerbed) & beside_kerbs, self._width / 3
        return [
            mesh
            for inner, rows in zip(self._edges(), (~kerbed, kerbed), strict=True)
            for mesh in self._beside(inner, self._walls, (self._walls - inner) / repeat, repeat, rows)
        ]

    def _barriers(self, height: float) -> list[Mesh]:
        rows, foot, repeat = ~self._rows(self._layout.junction), 1 + _SKIRT / height, 8 * height
        left, right = -self._walls[:, 0], self._walls[:, 1]
        # Both faces get one light, so the normals lean upwards.
        inward, upward = 0.6 * self._rights, 0.8 * self._normals
        sides = (
            (self._rail(left, height), self._rail(left, -_SKIRT), (0, foot), upward + inward, -1),
            (self._rail(right, -_SKIRT), self._rail(right, height), (foot, 0), upward - inward, 1),
        )
        return [
            mesh
            for first, second, v, normals, side in sides
            for mesh in self._strip(first, second, v, repeat, normals, rows, upright=side)
        ]

    def _decks(self) -> list[Mesh]:
        rows, left, right = (
            self._rows(self._layout.road.bridged.numpy().view(bool)),
            -self._walls[:, 0],
            self._walls[:, 1],
        )
        rails = self._rail(right), self._rail(0.8 * right, -_SKIRT), self._rail(0.8 * left, -_SKIRT), self._rail(left)
        return [
            mesh
            for side, repeats in enumerate((0.5, 4, 0.5))
            for mesh in self._strip(rails[side], rails[side + 1], (0, repeats), 4.0, -self._normals, rows)
        ]

    def _piers(self) -> list[Mesh]:
        layout, road = self._layout, self._layout.road
        ground, piers, last = float(road.centres.numpy()[:, 1].min()) - _SKIRT, [], -np.inf
        places: NDArray[np.intp] = np.flatnonzero(road.bridged.numpy().view(bool) & ~layout.overhead)
        for index in places.tolist():
            centre, across = (
                road.centres.numpy()[index],
                road.rights.numpy()[index] * 0.5 * road.half_widths.numpy()[index],
            )
            top = centre[1] - abs(across[1]) - _SKIRT / 2
            if (index - last) * layout.step >= _PIER_SPACING and top > ground + 2 * _SKIRT:
                along = 0.7 * road.forwards.numpy()[index]
                corners = centre + np.array([-across - along, across - along, across + along, along - across])
                piers.append(prism(corners[:, ::2], ground, top, 4.0, capped=False))
                last = index
        return piers


def _packed(meshes: Meshes) -> object:
    paving, trims = meshes
    return [packed_mesh(paving), [(part, packed_mesh(mesh)) for part, mesh in trims.items()]]


def _unpacked(packed: Any) -> Meshes:
    paving, trims = packed
    return unpacked_mesh(paving), {checks.choice("trim", part, _TRIMS): unpacked_mesh(mesh) for part, mesh in trims}
