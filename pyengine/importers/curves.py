"""Reads the loose edges of an OBJ or glTF file as lines, which is how Blender exports a curve."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from pyengine.base import limits
from pyengine.base.files import check_limit, read_text
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of
from pyengine.errors import AssetError
from pyengine.importers.obj.lines import numbers, statements

Spot: TypeAlias = tuple[float, ...]
Edge: TypeAlias = tuple[str, Spot, Spot]  # with its object's name


def read_curves(path: FilePath) -> list[tuple[str, Array]]:
    """The name and the points of each. A closed one ends where it starts."""
    if (suffix := Path(path).suffix.lower()) == ".obj":
        edges = _obj_edges(path)
    elif suffix in (".gltf", ".glb"):
        from pyengine.importers.gltf.reader import loose_edges

        edges = loose_edges(path)
    else:
        raise AssetError(path, "a curve is read from .obj, .gltf or .glb")
    named: dict[str, list[tuple[Spot, Spot]]] = {}
    for count, (name, start, end) in enumerate(edges, 1):
        check_limit(path, "loose edges", count, limits.CURVE_POINTS)
        named.setdefault(name, []).append((start, end))
    return [(name, array_of(line, "float64")) for name, pairs in named.items() for line in _chains(pairs)]


def _obj_edges(path: FilePath) -> Iterator[Edge]:
    name, vertices, lines = "", list[tuple[int, str]](), []
    for line, keyword, rest in statements(read_text(path)):
        if keyword == "v":
            vertices.append((line, rest))
        elif keyword == "o" or (keyword == "g" and not name):
            name = rest
        elif keyword == "l":
            lines.append((line, name, len(vertices), rest))

    def vertex(line: int, before: int, word: str) -> Spot:
        number = int(numbers(path, line, "l", word.partition("/")[0], 1)[0])
        if not 0 <= (index := number - 1 if number > 0 else before + number) < len(vertices) or not number:
            raise AssetError(path, f"there is no vertex {number}; the file has {len(vertices)}", line)
        return tuple(numbers(path, vertices[index][0], "v", vertices[index][1], 3)[:3])

    for line, name, before, rest in lines:
        yield from ((name, *pair) for pair in pairwise(vertex(line, before, word) for word in rest.split()))


def _chains(edges: Iterable[tuple[Spot, Spot]]) -> Iterator[list[Spot]]:
    """Edges may come in any order, and either way round. A chain starts with the first of its own in the file."""
    neighbours: dict[Spot, dict[Spot, None]] = {}
    for start, end in (edges := [edge for edge in edges if edge[0] != edge[1]]):
        neighbours.setdefault(start, {})[end] = neighbours.setdefault(end, {})[start] = None

    def onward(point: Spot, to: Spot | None) -> Iterator[Spot]:
        while to is not None:
            del neighbours[point][to], neighbours[to][point]
            yield to
            point, to = to, next(iter(neighbours[to]), None)

    for start, end in edges:
        if end in neighbours[start]:
            ahead = [*onward(start, end)]
            yield [*reversed([*onward(start, next(iter(neighbours[start]), None))]), start, *ahead]
