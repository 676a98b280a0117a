"""A program that reads a model with Assimp and writes it as plain data: worker.py MODEL RESULT."""

import marshal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_MOST_MEMORY = 4 << 30  # a damaged count can ask for any amount


def _first(sets: list[Any] | None) -> bytes:
    return bytes(sets[0]) if sets else b""


def _convert(path: str) -> dict[str, Any]:
    import assimp_py as assimp

    steps = assimp.Process_Triangulate | assimp.Process_SortByPType | assimp.Process_JoinIdenticalVertices
    steps |= assimp.Process_GenNormals | assimp.Process_ValidateDataStructure
    steps |= assimp.Process_FindInvalidData  # such as the zero normals of many STL files
    steps |= assimp.Process_GlobalScale  # from an FBX file's unit to metres; COLLADA's is in its root's transform
    scene: Any = assimp.import_file(path, steps)
    meshes = [
        {
            "positions": bytes(mesh.vertices),
            "indices": bytes(mesh.indices),
            "normals": bytes(mesh.normals or b""),
            "uvs": _first(mesh.texcoords),
            "colors": _first(mesh.colors),
            "material": mesh.material_index,
        }
        for mesh in scene.meshes
    ]
    materials = [
        {
            "color": list(material.get("COLOR_DIFFUSE", (1, 1, 1)))[:3],
            "opacity": material.get("OPACITY", 1.0),
            "mapping": list(material.get("UVTRANSFORM_BASE", (0, 0, 1, 1)))[:4],  # the offset and scale of its UVs
            "two_sided": material.get("TWOSIDED") in (1, b"\1"),
            "texture": next(iter(material.get("TEXTURES", {}).get(assimp.TextureType_DIFFUSE, ())), None),
        }
        for material in scene.materials
    ]
    nodes: list[object] = []
    waiting = [(scene.root_node, -1)]
    while waiting:
        node, parent = waiting.pop()
        waiting += [(child, len(nodes)) for child in reversed(node.children or ())]
        nodes.append((node.name, parent, node.transformation, list(node.mesh_indices or ())))
    return {"meshes": meshes, "materials": materials, "nodes": nodes}


def main(model: str, result: str) -> None:
    with suppress(ImportError, OSError, ValueError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    try:
        Path(result).write_bytes(marshal.dumps(_convert(model)))
    except Exception as error:
        sys.exit(" ".join(str(error).split(f"{model}': ")[-1].split()) or type(error).__name__)


if __name__ == "__main__":
    main(*sys.argv[1:])
