"""What things become on a device, and the bytes that they take there."""

from typing import NamedTuple

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.textures.alpha import alpha_range, is_translucent, solid_texels
from pyengine.assets.textures.formats import FORMATS, TextureFormat
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.core.base.arrays import Array
from pyengine.core.meshing.index_splitting import part_sizes
from pyengine.core.textures.texels import bleed, halve, resized
from pyengine.device.ledger import DEPTH
from pyengine.device.profile import Profile, Textures

# Assumed, for a native port of the core with 32-bit floats.
OBJECT_BYTES = 256  # two poses, a world matrix, bounds and links
BODY_BYTES = 448  # a collider, its shape, and two forks of the tree
LIGHT_BYTES = 48
VIEW_BYTES = 1024  # a lens, a frustum and its lights
PARTICLE_BYTES = 32
BILLBOARD_BYTES = 4 * 20  # four vertices: position, UV and colour

_LARGEST_COMPACT_MESH = 65.0  # metres; 16-bit positions are then within half a millimetre


class StoredTexture(NamedTuple):
    levels: list[Array]  # RGBA, as they read back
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
    return rules.translucent_format if is_translucent(texture) else rules.cutout_format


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


def _stored(level: Array, texture: Texture, format: TextureFormat) -> Array:
    """Clear texels take their neighbours' colour as far as a filter or a compressed block would mix theirs in."""
    reach = (texture.filter == "bilinear") + 3 * format.etc1
    if not reach or not format.channel_bits[3] or alpha_range(texture)[0] == 255:
        return format.stored(level)
    across, down = (wrap == "repeat" for wrap in texture.wrap)
    if format.palette:  # it has one entry, a black one, for all that is clear
        return bleed(format.stored(level), reach, across, down)
    return format.stored(bleed(level, reach, across, down))


def _levels(texture: Texture, sizes: list[tuple[int, int]], format: TextureFormat) -> list[Array]:
    level = texels_of(texture) if format.channel_bits[3] else solid_texels(texture)
    if sizes[0] != texture.size:
        shrinks = sizes[0][0] < texture.size[0] or sizes[0][1] < texture.size[1]
        level = resized(level, *sizes[0], "bilinear" if shrinks else texture.filter)
    levels = [_stored(level, texture, format)]
    for _ in sizes[1:]:
        level = halve(level)
        levels.append(_stored(level, texture, format))
    return levels


def texture_detail(texture: Texture, profile: Profile) -> str:
    size, *mipmaps = _level_sizes(texture, profile.textures)
    name = texture_format(texture, profile)
    detail = f"{size[0]}x{size[1]} {name}" + (", mipmaps" if mipmaps else "")
    if size != texture.size:
        detail += f", resampled from {texture.size[0]}x{texture.size[1]}"
    if texture.format not in (None, name):
        detail += f", as there is no {texture.format}"
    return detail


def store_texture(texture: Texture, profile: Profile) -> StoredTexture:
    name = texture_format(texture, profile)
    levels = _levels(texture, _level_sizes(texture, profile.textures), FORMATS[name])
    bilinear = texture.filter == "bilinear" and profile.textures.bilinear
    return StoredTexture(levels, bilinear, texture_bytes(texture, profile, name), texture_detail(texture, profile))


def mesh_parts(mesh: Mesh, profile: Profile) -> list[int]:
    """The vertices in each part that the device's indices can reach. Those on a seam are in both parts."""
    arrays = arrays_of(mesh)
    vertices, most = len(arrays.positions), 2**profile.meshes.index_bits
    return [vertices] if vertices <= most else part_sizes(arrays.triangles, vertices, most)


def _vertex_bytes(mesh: Mesh, profile: Profile) -> int:
    """Compact vertices have 8-bit normals, 16-bit UVs, and 16-bit positions if the mesh is small."""
    arrays = arrays_of(mesh)
    if profile.console is not None:
        position, normal, uv = 8, 4, 2  # 16-bit positions in whole words, and 8-bit UVs
    elif profile.meshes.compact:
        position, normal, uv = 6 if arrays.longest_side() <= _LARGEST_COMPACT_MESH else 12, 4, 4
    else:
        position, normal, uv = 12, 12, 8
    return position + normal + (0 if arrays.uvs is None else uv) + (0 if arrays.colors is None else 4)


def mesh_bytes(mesh: Mesh, profile: Profile) -> int:
    parts, indices = mesh_parts(mesh, profile), arrays_of(mesh).triangles.size
    return sum(parts) * _vertex_bytes(mesh, profile) + indices * (2 if max(parts) <= 2**16 else 4)


def mesh_detail(mesh: Mesh, profile: Profile) -> str:
    parts = len(mesh_parts(mesh, profile))
    return f"{len(arrays_of(mesh).triangles):,} triangles" + (f", split into {parts} parts" if parts > 1 else "")


def target_charges(profile: Profile, name: str, size: tuple[int, int]) -> list[tuple[str, str, int, str]]:
    """Of a picture that is drawn apart from the screen."""
    width, height = (max(_fitted_side(side, profile.textures), side) for side in size)
    charges = [
        (f"{name} colour", "target", width * height * profile.screen.color_bytes, f"{width}x{height}"),
        (f"{name} depth", "target", width * height * profile.screen.depth_bytes, DEPTH),
    ]
    return [charge for charge in charges if charge[2]]


def fixed_charges(profile: Profile, size: tuple[int, int], stereo: bool = False) -> list[tuple[str, str, int, str]]:
    """(name, kind, bytes, detail) of what every game holds. `size` is that of one eye."""
    screen, memory, console = profile.screen, profile.memory, profile.console
    main, lower = size[0] * size[1], screen.lower_width * screen.lower_height
    views = {  # the pixels that have colour, that have depth, and that the screen shows
        "": (main, main, main),
        "second eye's ": (main * stereo, main * stereo, main * (stereo or screen.stereoscopic)),
        "lower screen's ": (lower, 0, lower),  # it shows only a HUD
    }
    charges = [("runtime reserve", "data", memory.runtime_reserve, "")]
    for whose, (colored, deep, shown) in views.items():
        charges += [
            (f"{whose}colour buffer", "target", colored * screen.color_bytes, ""),
            (f"{whose}depth buffer", "target", deep * screen.depth_bytes, DEPTH),
            # A console shows one colour buffer while it draws in another. Others copy to two of 24 bits.
            (f"{whose}display buffers", "display", shown * (screen.color_bytes if console else 2 * 3), ""),
        ]
    charges.append(("packet buffers" if console else "command buffer", "commands", memory.command_buffer, ""))
    charges.append(("ordering tables", "commands", 2 * 4 * console.ordering_table if console else 0, ""))
    return [charge for charge in charges if charge[2]]
