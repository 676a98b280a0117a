"""Meshes with their materials."""

from collections.abc import Iterable

import numpy as np

from pyengine import checks
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.core.matrices import Mat4
from pyengine.core.vectors import Vec3
from pyengine.errors import BadValueError


class Model:
    """Parts that are spawned as one object. Each part is a (mesh, material) pair."""

    __slots__ = ("_name", "_parts")

    def __init__(self, parts: Iterable[tuple[Mesh, Material]], *, name: str | None = None) -> None:
        self._parts = tuple(
            (
                checks.instance("a part's mesh", mesh, Mesh),
                checks.instance("a part's material", material, Material),
            )
            for mesh, material in parts
        )
        if not self._parts:
            raise BadValueError("a model needs at least one part")
        self._name = name

    @property
    def parts(self) -> tuple[tuple[Mesh, Material], ...]:
        return self._parts

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        return tuple(mesh for mesh, _ in self._parts)

    @property
    def materials(self) -> tuple[Material, ...]:
        return tuple(material for _, material in self._parts)

    @property
    def name(self) -> str | None:
        return self._name

    def bounds(self, clip: str | int | None = None, time: float = 0.0) -> tuple[Vec3, Vec3]:
        """The lowest and highest corner of the box around its faces."""
        checks.number("time", time)
        if clip is not None:
            raise BadValueError(f"{self._name or 'this model'} has no animation, so no clip {clip!r}")
        used = np.concatenate([mesh.positions[np.unique(mesh.triangles)] for mesh in self.meshes])
        return Vec3(*used.min(axis=0)), Vec3(*used.max(axis=0))

    def transformed(self, matrix: Mat4) -> "Model":
        return Model([(mesh.transformed(matrix), material) for mesh, material in self._parts], name=self._name)

    def __repr__(self) -> str:
        return f"<Model {self._name or 'unnamed'}, {len(self._parts)} parts>"
