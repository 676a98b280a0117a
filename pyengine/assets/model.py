"""Meshes with their materials."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from pyengine.assets.importing import import_file
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.textures.sharing import BESIDE, ImageFiles, restyled_texture
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.frozen import replace
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.core.base.matrices import Mat4
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.meshing.triangles import box_around
from pyengine.errors import BadValueError
from pyengine.math.points import Point

if TYPE_CHECKING:
    from pyengine.assets.rig import Rig


class Model:
    """Parts that are spawned as one object. Each part is a (mesh, material) pair, in the model's space at rest.

    `front` is the way that it faces, if that is known.
    """

    __slots__ = ("__weakref__", "_front", "_name", "_parts", "_rig")

    def __init__(
        self, parts: Iterable[tuple[Mesh, Material]], *, name: str | None = None, front: Point | None = None
    ) -> None:
        if isinstance(parts, (str, os.PathLike)):
            raise TypeError(f"a Model is made of parts; for a file, write pe.load_model({str(parts)!r})")
        self._parts = tuple(
            (
                checks.instance("a part's mesh", mesh, Mesh),
                checks.instance("a part's material", material, Material),
            )
            for mesh, material in (checks.pair("each part", part) for part in parts)
        )
        if not self._parts:
            raise BadValueError("a model needs at least one part")
        self._name, self._front = name, None if front is None else as_vec3(front, "front").normalized()
        if self._front is not None and not self._front.length > 0:
            raise BadValueError(f"front must be a direction, such as (0, 0, 1), got {front!r}")
        self._rig: Rig | None = None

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

    @property
    def front(self) -> Vec3 | None:
        """The way that it faces, which a race turns into its vehicle's -Z. None if its file does not say."""
        return self._front

    def with_front(self, front: Point | None) -> Model:
        """The same model, not turned, for one that does not face the way that its file says."""
        return rigged(Model(self._parts, name=self._name, front=front), self._rig)

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names of its nodes and bones."""
        return self._rig.node_names if self._rig else ()

    @property
    def clips(self) -> tuple[str | None, ...]:
        """The name of each clip, if it has one."""
        return tuple(clip.name for clip in self._rig.clips) if self._rig else ()

    @property
    def shapes(self) -> tuple[str, ...]:
        """The names of its shape keys, which glTF calls morph targets. One with no name has its number, as text."""
        return tuple(dict(self._rig.shapes)) if self._rig else ()

    def duration(self, clip: str | int) -> float:
        rig = self._rig_for(clip)
        return rig.clips[rig.find_clip(clip)].keys.duration

    def _rig_for(self, clip: str | int) -> Rig:
        if self._rig is None or not self._rig.clips:
            raise BadValueError(f"{self._name or 'this model'} has no animation, so no clip {clip!r}")
        return self._rig

    def bounds(self, clip: str | int | None = None, time: float = 0.0) -> tuple[Vec3, Vec3]:
        """The lowest and highest corner of the box around its faces, at rest or `time` seconds into a clip."""
        time, positions = checks.number("time", time), [arrays_of(mesh).positions for mesh in self.meshes]
        if clip is not None:
            rig = self._rig_for(clip)
            matrices = rig.skeleton.matrices(rig.clips[rig.find_clip(clip)].keys, time)
            positions = [binding.skin.posed(matrices)[0] for binding in rig.bindings]
        boxes = [box_around(at, arrays_of(mesh).triangles) for at, mesh in zip(positions, self.meshes, strict=True)]
        axes = list(zip(*(corner for box in boxes for corner in box), strict=True))
        return Vec3(*map(min, axes)), Vec3(*map(max, axes))

    def transformed(self, matrix: Mat4) -> Model:
        """Its front turns with it. The copy keeps its nodes and clips, unless the matrix shears it."""
        parts, front = [(mesh.transformed(matrix), material) for mesh, material in self._parts], self._front
        if front is not None:
            front = Vec3(*(front.dot(row[:3]) for row in matrix.rows[:3])).normalized()
        model = Model(parts, name=self._name, front=front if front is not None and front.length else None)
        return rigged(model, self._rig.transformed(matrix) if self._rig else None)

    def simplified(self, share: float) -> Model:
        """A copy with about that share of the triangles, and the same nodes and clips. A small part may go."""
        from pyengine.assets.meshing.simplifying import simplified

        arrays = [arrays_of(mesh) for mesh in self.meshes]
        if self._rig is None:
            left, rig = [(each.part, each.arrays) for each in simplified(arrays, share)], None
        else:
            left, rig = self._rig.simplified(arrays, share)
        parts = [(Mesh(*kept, name=self._parts[part][0].name), self._parts[part][1]) for part, kept in left]
        return assembled(parts, self._name, self._front, rig)

    def __repr__(self) -> str:
        return f"<Model {self._name or 'unnamed'}, {len(self._parts)} parts>"


def rigged(model: Model, rig: Rig | None) -> Model:
    model._rig = rig
    return model


def assembled(parts: Iterable[tuple[Mesh, Material]], name: str | None, front: Point | None, rig: Rig | None) -> Model:
    return rigged(Model(parts, name=name, front=front), rig)


def rig_of(model: Model) -> Rig | None:
    return model._rig


def load_model(
    path: FilePath,
    *,
    format: str | None = None,
    max_size: int | None = None,
    filter: str | None = None,
    mipmaps: bool | None = None,
) -> Model:
    """Reads glTF, GLB or Wavefront OBJ, with its materials and textures; other formats need the extra `assimp`.

    The options are those of `Texture`, for all of its textures. One with transparency is not given a `format` that has
    none: it takes "etc1a4" for "etc1", and otherwise stays as it is.
    """
    return read_model(locate(path), BESIDE, format=format, max_size=max_size, filter=filter, mipmaps=mipmaps)


def read_model(path: FilePath, images: ImageFiles, **options: Any) -> Model:
    options = {name: value for name, value in options.items() if value is not None}
    if not options:
        model: Model = import_file("model", path, images)
        return model
    Texture([[0]], **options)  # which checks them, though the model may have no texture
    model, restyled = read_model(path, images), cache(lambda each: each and restyled_texture(each, options))
    parts = [
        (mesh, replace(look, texture=restyled(look.texture), emissive_texture=restyled(look.emissive_texture)))
        for mesh, look in model.parts
    ]
    return assembled(parts, model.name, model.front, model._rig)
