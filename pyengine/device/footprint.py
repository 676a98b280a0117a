"""What things become on a device, and the bytes that they take there."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.assets.pack import prebaked
from pyengine.assets.textures.alpha import alpha_range, without_alpha
from pyengine.assets.textures.formats import FORMATS, TextureFormat
from pyengine.assets.textures.resizing import resized
from pyengine.assets.textures.texture import Texture, derived
from pyengine.base import numpy_checks
from pyengine.core.meshing.index_splitting import part_sizes
from pyengine.core.meshing.texels import bleed, halve
from pyengine.device.profile import Profile, Textures

# Assumed, for a native port of the core with 32-bit floats.
OBJECT_BYTES = 256  # two poses, a world matrix, bounds and links
BODY_BYTES = 128  # a shape, its frame and its place in the sweep
PARTICLE_BYTES = 32
BILLBOARD_BYTES = 4 * 20  # four vertices: position, UV and colour

_LARGEST_COMPACT_MESH = 65.0  # metres; 16-bit positions are then within half a millimetre


@dataclass(frozen=True)
class StoredTexture:
    levels: list[NDArray[np.uint8]]  # RGBA, as they read back
    bilinear: bool
    bytes: int
    detail: str


def _fitted_side(side: int, rules: Textures) -> int:
    if rules.power_of_two:
        side = 1 << (side - 1).bit_length()
    return min(max(side, rules.shortest_side), rules.longest_side)


def _default_format(texture: Texture, rules: Textures) -> str:
    if alpha_range(texture)[0] == 255:
        return rules.opaque_format
    alpha = texture.pixels[..., 3]
    all_or_nothing = derived(texture, "all or nothing", lambda: ((alpha == 0) | (alpha == 255)).all())
    return rules.cutout_format if all_or_nothing else rules.translucent_format


def _resampled(texture: Texture, size: tuple[int, int]) -> NDArray[np.uint8]:
    shrinks = size[0] < texture.size[0] or size[1] < texture.size[1]
    return resized(texture.pixels, size, "bilinear" if shrinks else texture.filter)


def _level_sizes(texture: Texture, rules: Textures) -> list[tuple[int, int]]:
    sizes = [(_fitted_side(texture.size[0], rules), _fitted_side(texture.size[1], rules))]
    while texture.mipmaps and rules.mipmaps and min(sizes[-1]) // 2 >= rules.shortest_side:
        sizes.append((sizes[-1][0] // 2, sizes[-1][1] // 2))
    return sizes


def texture_format(texture: Texture, profile: Profile) -> str:
    rules = profile.textures
    return texture.format if texture.format in rules.formats else _default_format(texture, rules)


def texture_bytes(texture: Texture, profile: Profile, format: str | None = None) -> int:
    """As it is, or as it would be in another format."""
    stored_as = FORMATS[format or texture_format(texture, profile)]
    return 2 * stored_as.palette + sum(stored_as.bytes(*size) for size in _level_sizes(texture, profile.textures))


def keeps_hidden_colors(texture: Texture, profile: Profile) -> bool:
    """Whether the device shows the colours of its clear texels, on an opaque surface, just as they were given."""
    as_given = _level_sizes(texture, profile.textures) == [texture.size] and texture.filter == "nearest"
    return as_given and texture_format(texture, profile) == "rgba8"


def _stored(level: NDArray[np.uint8], texture: Texture, format: TextureFormat) -> NDArray[np.uint8]:
    """Clear texels take their neighbours' colour as far as a filter or a compressed block would mix theirs in."""
    reach = (texture.filter == "bilinear") + 3 * format.etc1
    if not reach or alpha_range(texture)[0] == 255:
        return format.stored(level)
    across, down = (wrap == "repeat" for wrap in texture.wrap)
    if format.palette:  # it has one entry, a black one, for all that is clear
        return bleed(format.stored(level), reach, across, down)
    return format.stored(bleed(level, reach, across, down))


def _levels(texture: Texture, sizes: list[tuple[int, int]], format: str) -> list[NDArray[np.uint8]]:
    def encode() -> list[NDArray[np.uint8]]:
        source = texture if FORMATS[format].channel_bits[3] else without_alpha(texture)
        levels = [source.pixels if sizes[0] == texture.size else _resampled(source, sizes[0])]
        for _ in sizes[1:]:
            levels.append(halve(levels[-1]))
        return [_stored(each, source, FORMATS[format]) for each in levels]

    def checked(levels: Any) -> list[NDArray[np.uint8]]:
        pairs = zip(levels, sizes, strict=True)
        return [numpy_checks.array("texels", level, np.uint8, height, width, 4) for level, (width, height) in pairs]

    if sizes == [texture.size] and format == "rgba8":
        return encode()
    inputs = texture.pixels, texture.filter, texture.wrap, sizes, format
    return prebaked("texture 2", lambda: inputs, encode, checked)


def store_texture(texture: Texture, profile: Profile) -> StoredTexture:
    size, *mipmaps = _level_sizes(texture, profile.textures)
    name = texture_format(texture, profile)
    detail = f"{size[0]}x{size[1]} {name}" + (", mipmaps" if mipmaps else "")
    if size != texture.size:
        detail += f", resampled from {texture.size[0]}x{texture.size[1]}"
    if texture.format not in (None, name):
        detail += f", as there is no {texture.format}"
    levels = _levels(texture, [size, *mipmaps], name)
    bilinear = texture.filter == "bilinear" and profile.textures.bilinear
    return StoredTexture(levels, bilinear, texture_bytes(texture, profile, name), detail)


def mesh_parts(mesh: Mesh, profile: Profile) -> list[int]:
    """The vertices in each part that the device's indices can reach. Those on a seam are in both parts."""
    vertices, most = len(mesh.positions), 2**profile.meshes.index_bits
    return [vertices] if vertices <= most else part_sizes(mesh.triangles, vertices, most)


def _vertex_bytes(mesh: Mesh, profile: Profile) -> int:
    """Compact vertices have 8-bit normals, 16-bit UVs, and 16-bit positions if the mesh is small."""
    if profile.console is not None:
        position, normal, uv = 8, 4, 2  # 16-bit positions in whole words, and 8-bit UVs
    elif profile.meshes.compact:
        position, normal, uv = 6 if np.ptp(mesh.positions, axis=0).max() <= _LARGEST_COMPACT_MESH else 12, 4, 4
    else:
        position, normal, uv = 12, 12, 8
    return position + normal + (0 if mesh.uvs is None else uv) + (0 if mesh.colors is None else 4)


def mesh_bytes(mesh: Mesh, profile: Profile) -> int:
    parts = mesh_parts(mesh, profile)
    return sum(parts) * _vertex_bytes(mesh, profile) + mesh.triangles.size * (2 if max(parts) <= 2**16 else 4)


def mesh_detail(mesh: Mesh, profile: Profile) -> str:
    parts = len(mesh_parts(mesh, profile))
    return f"{len(mesh.triangles):,} triangles" + (f", split into {parts} parts" if parts > 1 else "")


def fixed_charges(profile: Profile, size: tuple[int, int], stereo: bool = False) -> list[tuple[str, str, int]]:
    """(name, kind, bytes) of what every game holds. `size` is that of one eye."""
    screen, memory, console = profile.screen, profile.memory, profile.console
    views = {"": size[0] * size[1], "second eye's ": size[0] * size[1] * stereo}
    views["lower screen's "] = screen.lower_width * screen.lower_height
    charges = [("runtime reserve", "data", memory.runtime_reserve)]
    for whose, pixels in views.items():
        flat = whose.startswith("lower")  # it shows only a HUD
        charges += [
            (f"{whose}colour buffer", "target", pixels * screen.color_bytes),
            (f"{whose}depth buffer", "target", 0 if flat else pixels * screen.depth_bytes),
            # A console shows one colour buffer while it draws in another. Others copy to two of 24 bits.
            (f"{whose}display buffers", "display", pixels * (screen.color_bytes if console else 2 * 3)),
        ]
    charges.append(("packet buffers" if console else "command buffer", "commands", memory.command_buffer))
    charges.append(("ordering tables", "commands", 2 * 4 * console.ordering_table if console else 0))
    return [charge for charge in charges if charge[2]]
