"""What things become on a device, and the bytes that they take there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.assets.texture import Texture
from pyengine.assets.texture_formats import FORMATS
from pyengine.core.texels import halve
from pyengine.device.profile import Profile, Textures

# Assumed, for a native port of the core with 32-bit floats.
OBJECT_BYTES = 256  # two poses, a world matrix, bounds and links
PARTICLE_BYTES = 32
BILLBOARD_BYTES = 4 * 20  # four vertices: position, UV and colour

_LARGEST_COMPACT_MESH = 65.0  # metres; 16-bit positions are then within half a millimetre


@dataclass(frozen=True)
class StoredTexture:
    levels: list[NDArray[np.uint8]]  # RGBA, as they read back
    bytes: int
    detail: str


def _fitted_side(side: int, rules: Textures) -> int:
    if rules.power_of_two:
        side = 1 << (side - 1).bit_length()
    return min(max(side, rules.shortest_side), rules.longest_side)


def _default_format(pixels: NDArray[np.uint8], rules: Textures) -> str:
    alpha = pixels[..., 3]
    if alpha.min() == 255:
        return rules.opaque_format
    return rules.cutout_format if ((alpha == 0) | (alpha == 255)).all() else rules.translucent_format


def _resampled(texture: Texture, size: tuple[int, int]) -> NDArray[np.uint8]:
    from PIL import Image

    shrinks = size[0] < texture.size[0] or size[1] < texture.size[1]
    smooth = shrinks or texture.filter == "bilinear"
    method = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
    return np.asarray(Image.fromarray(texture.pixels).resize(size, method))


def store_texture(texture: Texture, profile: Profile) -> StoredTexture:
    rules = profile.textures
    width, height = size = _fitted_side(texture.size[0], rules), _fitted_side(texture.size[1], rules)
    levels = [texture.pixels if size == texture.size else _resampled(texture, size)]
    while texture.mipmaps and min(levels[-1].shape[:2]) // 2 >= rules.shortest_side:
        levels.append(halve(levels[-1]))
    name = texture.format or _default_format(texture.pixels, rules)
    detail = f"{width}x{height} {name}" + (", mipmaps" if len(levels) > 1 else "")
    if size != texture.size:
        detail += f", resampled from {texture.size[0]}x{texture.size[1]}"
    texels = sum(level.shape[0] * level.shape[1] for level in levels)
    return StoredTexture(
        [FORMATS[name].stored(level) for level in levels], -(-texels * FORMATS[name].bits // 8), detail
    )


def mesh_bytes(mesh: Mesh, profile: Profile) -> int:
    """Compact vertices have 8-bit normals, 16-bit UVs, and 16-bit positions if the mesh is small."""
    vertices, compact = len(mesh.positions), profile.meshes.compact
    small = compact and np.ptp(mesh.positions, axis=0).max() <= _LARGEST_COMPACT_MESH
    stride = (6 if small else 12) + (4 if compact else 12)
    stride += (0 if mesh.uvs is None else 4 if compact else 8) + (0 if mesh.colors is None else 4)
    return vertices * stride + mesh.triangles.size * (2 if vertices <= 2**16 else 4)


def fixed_charges(profile: Profile, size: tuple[int, int], stereo: bool = False) -> list[tuple[str, str, int]]:
    """(name, kind, bytes) of what every game holds. `size` is that of one eye."""
    screen, memory = profile.screen, profile.memory
    views = {"": size[0] * size[1], "second eye's ": size[0] * size[1] * stereo}
    views["lower screen's "] = screen.lower_width * screen.lower_height
    charges = [("runtime reserve", "data", memory.runtime_reserve)]
    for whose, pixels in views.items():
        flat = whose.startswith("lower")  # it shows only a HUD
        charges += [
            (f"{whose}colour buffer", "target", pixels * screen.color_bytes),
            (f"{whose}depth buffer", "target", 0 if flat else pixels * screen.depth_bytes),
            (f"{whose}display buffers", "display", 2 * pixels * 3),  # two, of 24 bits
        ]
    charges.append(("command buffer", "commands", memory.command_buffer))
    return [charge for charge in charges if charge[2]]
