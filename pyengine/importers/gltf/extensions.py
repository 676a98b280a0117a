"""Sees that each extension in a glTF file is read, or named to the user."""

from pyengine.base.files import warn
from pyengine.errors import AssetError
from pyengine.importers.gltf.container import Entry, GltfFile
from pyengine.importers.gltf.materials import MATERIAL_EXTENSIONS

INSTANCING, VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"

_READ = {INSTANCING, VISIBILITY, "KHR_mesh_quantization", *MATERIAL_EXTENSIONS}
_METADATA = {"KHR_xmp", "KHR_xmp_json_ld"}
# Where one of these is not required, the file also has the same mesh uncompressed.
_COMPRESSION = {"EXT_meshopt_compression", "KHR_draco_mesh_compression", "KHR_meshopt_compression"}
# The model is whole without these, even where they are required: Blender requires lights if a scene has a lamp.
_DECORATION = ("EXT_lights_", "KHR_animation_pointer", "KHR_lights_", "KHR_materials_")
_MOST_NAMED = 40


def check_extensions(file: GltfFile) -> None:
    required = {str(name) for name in file.root.get("extensionsRequired", list, [])}
    used = {str(name) for name in file.root.get("extensionsUsed", list, [])}
    unread = sorted((required | used | file.extensions) - _READ - _METADATA)
    if needed := [name for name in unread if name in required and not name.startswith(_DECORATION)]:
        raise AssetError(file.path, f"requires {_listed(needed)}, which pyengine does not read; export it without")
    if ignored := [name for name in unread if name not in _COMPRESSION]:
        warn(file.path, f"uses {_listed(ignored)}, which pyengine does not read, so it may look different")


def _listed(names: list[str]) -> str:
    return ", ".join(name[:80] for name in names[:_MOST_NAMED]) + (" and more" if names[_MOST_NAMED:] else "")


def is_visible(node: Entry) -> bool:
    """If its ancestors are."""
    visibility = node.extension(VISIBILITY)
    return visibility is None or visibility.get("visible", bool, True)


def instances(node: Entry) -> Entry:
    """The attributes that place each copy of its mesh; empty if there is just the one."""
    return node.child("extensions").child(INSTANCING).child("attributes")


def instance_count(node: Entry) -> int:
    attributes = instances(node)
    counts = {node.file.extent(attributes, key)[0] for key in attributes.values if key in attributes}
    if len(counts) > 1:
        raise attributes.error(f"has {min(counts):,} of one attribute and {max(counts):,} of another")
    return max(counts, default=1)
