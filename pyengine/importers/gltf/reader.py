"""Reads glTF 2.0 and GLB: the node tree, meshes, skins and clips."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.model import Model, rigged
from pyengine.assets.rig import NO_MOVE, ROOT, Binding, Rig, RigClip, RigNode
from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.base import limits
from pyengine.base.files import check_limit, warn
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import array_of
from pyengine.core.scene.skeletons import PARTS, Clip
from pyengine.core.scene.skinning import Skin
from pyengine.errors import AssetError
from pyengine.importers.gltf.container import Entry, GltfFile
from pyengine.importers.gltf.extensions import check_extensions, instances, is_visible
from pyengine.importers.gltf.limits import checked_primitives
from pyengine.importers.gltf.materials import Surface, Surfaces
from pyengine.importers.gltf.meshes import (
    Primitive,
    edges_of,
    has_faces,
    per_vertex,
    read_primitive,
    set_weights,
    shape_moves,
)
from pyengine.importers.rigging import add_node, at_rest, rigid

_FRONT = (0, 0, 1)


def read(path: FilePath, images: ImageFiles = BESIDE) -> Model:
    try:
        file = GltfFile(path, images)
        check_extensions(file)
        with np.errstate(all="ignore"):  # a mesh refuses what has overflowed
            return _Reader(file).model()
    except ValueError as error:  # what a mesh, a skin or a clip refuses
        raise AssetError(path, str(error)) from None


def loose_edges(path: FilePath) -> Iterator[tuple[str, tuple[float, ...], tuple[float, ...]]]:
    """Each with its node's name, in the model's space."""
    try:
        file = GltfFile(path)
        check_extensions(file)
        yield from _Reader(file).loose_edges()
    except ValueError as error:
        raise AssetError(path, str(error)) from None


class _Reader:
    def __init__(self, file: GltfFile) -> None:
        self._file, self._surfaces = file, Surfaces(file)
        check_limit(file.path, "nodes", len(file.root.get("nodes", list, [])), limits.NODES)
        self._entries = file.root.children("nodes")
        self._nodes = [RigNode(None, -1, NO_MOVE)]
        self._slots: dict[int, int] = {}  # of the file's nodes, among the rig's
        self._shapes: dict[int, list[tuple[str, int]]] = {}  # of the file's nodes: each key's name and slot
        self._faceless: set[str] = set()  # primitives
        self._children = [node.indices("children", "nodes") for node in self._entries]
        self._parents: dict[int, int] = {}
        for parent, children in enumerate(self._children):
            for child in children:
                if self._parents.setdefault(child, parent) != parent:
                    raise self._entries[child].error("has two parents")

    def model(self) -> Model:
        shown = self._scene_nodes()
        with_mesh = [index for index, visible in shown.items() if visible and "mesh" in self._entries[index]]
        self._surfaces.check_size(checked_primitives(self._file, [self._entries[index] for index in with_mesh]))
        for index in shown:
            self._slot(index)
        found = [part for index in with_mesh for part in self._parts(index)]
        if not found:
            raise AssetError(self._file.path, "has no triangles in its scene")
        if self._faceless:
            places = ", ".join(sorted(self._faceless)[:3])
            warn(self._file.path, f"has points or lines, which are not drawn, as in {places}")
        rig = Rig(self._nodes, [binding for _, _, binding in found], (), [*chain(*self._shapes.values())])
        matrices = rig.skeleton.matrices()
        parts = [(at_rest(mesh, binding.skin, matrices), material) for mesh, material, binding in found]
        clips = [self._clip(animation) for animation in self._file.root.children("animations")]
        return rigged(Model(parts, name=Path(self._file.path).stem, front=_FRONT), replace(rig, clips=clips))

    def loose_edges(self) -> Iterator[tuple[str, tuple[float, ...], tuple[float, ...]]]:
        slots = {index: self._slot(index) for index in self._scene_nodes() if "mesh" in self._entries[index]}
        matrices = Rig(self._nodes, [], (), []).skeleton.matrices().numpy()
        for index, slot in slots.items():
            node, (*axes, origin) = self._entries[index], matrices[slot]
            for primitive in node.follow("mesh", "meshes").children("primitives"):
                for start, end in (edges_of(primitive) @ axes + origin).tolist():
                    yield node.name or "", tuple(start), tuple(end)

    def _scene_nodes(self) -> dict[int, bool]:
        """And whether each is visible."""
        root = self._file.root
        if "scene" in root or root.get("scenes", list, []):
            scene = self._file.entry("scenes", root.checked(root.get("scene", int, 0), "scenes"))
            waiting = scene.indices("nodes", "nodes")[::-1]
        else:
            waiting = [index for index in reversed(range(len(self._entries))) if index not in self._parents]
        shown: dict[int, bool] = {}
        while waiting:
            if (index := waiting.pop()) not in shown:
                shown[index] = is_visible(self._entries[index]) and shown.get(self._parents.get(index, -1), True)
                waiting += self._children[index][::-1]
        return shown

    def _slot(self, wanted: int) -> int:
        """Adds a node to the rig, after its ancestors."""
        line: list[int] = []
        index: int | None = wanted
        while index is not None and index not in self._slots:
            if len(line) > len(self._entries):
                raise self._entries[index].error("is its own ancestor")
            line.append(index)
            index = self._parents.get(index)
        parent = ROOT if index is None else self._slots[index]
        for index in reversed(line):
            if "matrix" in (node := self._entries[index]):
                add_node(self._nodes, node.name, parent, np.reshape(node.numbers("matrix", *[0] * 16), (4, 4))[:, :3])
            else:
                self._nodes.append(RigNode(node.name, parent, _pose(node)))
            parent = self._slots[index] = len(self._nodes) - 1
        return self._slots[wanted]

    def _parts(self, index: int) -> Iterator[tuple[Mesh, Material, Binding]]:
        node = self._entries[index]
        for primitive in node.follow("mesh", "meshes").children("primitives"):
            if not has_faces(primitive):
                self._faceless.add(primitive.place)
                continue
            surface: Surface | None = self._surfaces.of(primitive)
            while surface and (read := read_primitive(primitive, surface, node)):
                if "skin" in node and "JOINTS_0" in primitive.child("attributes"):
                    binding = self._skinned(read, primitive, node.follow("skin", "skins"))
                else:
                    binding = rigid(read.mesh, self._slot(index))
                yield read.mesh, surface.material, self._with_shapes(binding, read, primitive, index)
                surface = surface.glow

    def _with_shapes(self, binding: Binding, read: Primitive, primitive: Entry, index: int) -> Binding:
        """Each key's weight is the X of a node of its own, so that clips play and fade it as they do all else."""
        node, keys = self._entries[index], len(primitive.children("targets"))
        if not keys or instances(node).values:
            return binding
        weights = set_weights(node, keys)
        if index not in self._shapes:
            extras = node.follow("mesh", "meshes").values.get("extras")
            names = extras.get("targetNames") if isinstance(extras, dict) else None
            names = names if isinstance(names, list) and len(names) == keys else range(keys)
            self._shapes[index] = [*zip(map(str, names), count(len(self._nodes)))]
            self._nodes += (RigNode(None, -1, (weight, *NO_MOVE[1:])) for weight in weights)
            check_limit(self._file.path, "nodes and shape keys", len(self._nodes), 2 * limits.NODES)
        slots, moves = [slot for _, slot in self._shapes[index]], shape_moves(primitive, read)
        if len(slots) != keys:
            raise primitive.error(f"has {keys} shape keys, and another part of its mesh has {len(slots)}")
        skin = Skin(**binding.skin.arguments(), shape_nodes=slots, shape_rests=weights, shape_moves=moves)
        return Binding(skin, binding.triangles, binding.nodes.union(slots), binding.numbers + moves.nbytes)

    def _skinned(self, read: Primitive, primitive: Entry, skin: Entry) -> Binding:
        """Only its joints place a skinned mesh: the transform of its own node is ignored."""
        mesh, attributes = read.mesh, primitive.child("attributes")
        slots = [self._slot(joint) for joint in skin.indices("joints", "nodes")]
        if not slots:
            raise skin.error("has no joints")
        binds = None
        if "inverseBindMatrices" in skin:
            binds = self._file.reals(skin, "inverseBindMatrices", 16).reshape(-1, 4, 4)[: len(slots), :, :3]
            if len(binds) < len(slots):
                raise skin.error(f"has {len(binds)} inverse bind matrices for {len(slots)} joints")
        sets = list(takewhile(lambda n: f"JOINTS_{n}" in attributes, count()))
        joints, weights = (
            np.hstack([per_vertex(primitive, attributes, f"{kind}_{n}", 4) for n in sets])[read.sources]
            for kind in ("JOINTS", "WEIGHTS")
        )
        used = np.unique(joints[weights > 0], return_counts=True)[0]  # without counts, it imports masked arrays
        for joint in used[(used < 0) | (used >= len(slots))][:1]:
            raise attributes.error(f"uses joint {joint:.0f}, which is out of range: {skin.place} has {len(slots)}")
        bound = Skin(mesh.positions, mesh.normals, slots, binds, np.where(weights > 0, joints, 0), weights.clip(0))
        return Binding(bound, arrays_of(mesh).triangles, frozenset(slots), joints.size + weights.size)

    def _clip(self, animation: Entry) -> RigClip:
        samplers, channels = animation.children("samplers"), list[Any]()
        for channel in animation.children("channels"):
            target, number = channel.child("target"), channel.count("sampler")
            if number >= len(samplers):
                raise channel.error(f"refers to sampler {number}, which is out of range: there are {len(samplers)}")
            index = target.index("node", "nodes") if "node" in target else -1
            slot = self._slots.get(index)
            if (part := target.get("path", str)) == "weights":
                channels += self._shape_channels(samplers[number], self._shapes.get(index, []))
            elif part not in PARTS:
                warn(self._file.path, f"{animation.name or animation.place} animates {part!r}, which is left still")
            elif slot is not None:
                channels.append((slot, part, *self._keys(samplers[number], 4 if part == "rotation" else 3)))
        numbers = sum(times.size + values.size for *_, times, values in channels)
        keys = Clip(
            [(slot, part, way, array_of(times), array_of(values)) for slot, part, way, times, values in channels]
        )
        return RigClip(animation.name, keys, frozenset(channel[0] for channel in channels), numbers)

    def _shape_channels(self, sampler: Entry, shapes: list[tuple[str, int]]) -> Iterator[Any]:
        if shapes:
            interpolation, times, values = self._keys(sampler, 1, len(shapes))
            for (_, slot), column in zip(shapes, values.reshape(-1, len(shapes)).T, strict=True):
                yield slot, "translation", interpolation, times, np.pad(column[:, None], [(0, 0), (0, 2)])

    def _keys(self, sampler: Entry, width: int, each: int = 1) -> tuple[str, NDArray[np.float64], NDArray[np.float64]]:
        interpolation = sampler.get("interpolation", str, "LINEAR")
        if interpolation not in ("STEP", "LINEAR", "CUBICSPLINE"):
            raise sampler.error(f"has the unknown interpolation {interpolation!r:.20}")
        times, values = self._file.reals(sampler, "input", 1).ravel(), self._file.reals(sampler, "output", width)
        if not len(times) or len(values) != each * len(times) * (3 if interpolation == "CUBICSPLINE" else 1):
            raise sampler.error(f"has {len(values):,} values for {len(times):,} {interpolation} keys")
        if (np.diff(times) < 0).any():
            raise sampler.error("has times that go backwards")
        return interpolation, times, values


def _pose(node: Entry) -> list[float]:
    return node.numbers("translation", 0, 0, 0) + node.numbers("rotation", 0, 0, 0, 1) + node.numbers("scale", 1, 1, 1)
