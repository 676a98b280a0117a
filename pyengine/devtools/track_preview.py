"""Renders a track from straight above, in tiles, as a PNG of any size."""

import math
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pyengine.assets.model import Model
from pyengine.racing.track import Track, scale_of
from pyengine.render.offscreen import OffscreenView, offscreen_view
from pyengine.scene.atmosphere import Atmosphere, Sun, set_atmosphere

_TILE, _SAMPLES = 512, 2  # pixels along a tile, and samples along a pixel
_MARGIN = 0.01  # of the longer side
_CLEAR = (255, 0, 255, 255)  # no texture of a plain road is this bright


@dataclass(frozen=True)
class Preview:
    png: bytes
    size: tuple[int, int]
    box: tuple[float, float, float, float]  # x, y, width and height, in the drawing's units


def render_preview(track: Track, longest_side: int, *, obstacles: bool) -> Preview:
    """The picture is clear where there is no road."""
    parts = track.to_model().parts
    model = Model(parts[:-1] if track.obstacles and not obstacles else parts)
    low, high = model.bounds()
    pixel = max(high.x - low.x, high.z - low.z) * (1 + 2 * _MARGIN) / longest_side
    width, height = (
        min(math.ceil(side / pixel + 2 * _MARGIN * longest_side), longest_side)
        for side in (high.x - low.x, high.z - low.z)
    )
    left, top = (low.x + high.x - width * pixel) / 2, (low.z + high.z - height * pixel) / 2

    with offscreen_view(model, (_TILE * _SAMPLES,) * 2) as view:
        set_atmosphere(view.main_pass, Atmosphere(_CLEAR, Sun(color="black", ambient="white")))
        camera, half = view.camera, _TILE * pixel / 2
        camera.pitch, camera.orthographic, camera.far = -90, 2 * half, high.y - low.y + 2

        def strips() -> Iterator[NDArray[np.uint8]]:
            for y in range(0, height, _TILE):
                strip = np.zeros((min(_TILE, height - y), width, 4), np.uint8)
                for x in range(0, width, _TILE):
                    camera.position = (left + x * pixel + half, high.y + 1, top + y * pixel + half)
                    _draw_tile(view, strip[:, x : x + _TILE])
                yield strip

        png = _png(width, height, strips())
    unit = scale_of(track)
    return Preview(png, (width, height), (left / unit, top / unit, width * pixel / unit, height * pixel / unit))


def _draw_tile(view: OffscreenView, tile: NDArray[np.uint8]) -> None:
    picture = view.draw().numpy()
    if view.main_pass.triangles:
        samples = np.array(Image.fromarray(picture).convert("RGBA"))
        words = samples.view(np.uint32)
        words[words == np.array(_CLEAR, np.uint8).view(np.uint32)] = 0
        tile[:] = np.asarray(Image.fromarray(samples).reduce(_SAMPLES))[: tile.shape[0], : tile.shape[1]]


def _png(width: int, height: int, strips: Iterable[NDArray[np.uint8]]) -> bytes:
    """Pillow would need the whole picture in memory."""
    packer, no_filter = zlib.compressobj(3), b"\0"
    packed = [packer.compress(b"".join(no_filter + row.tobytes() for row in strip)) for strip in strips]
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),  # 8-bit RGBA
        *(b"IDAT" + data for data in (*packed, packer.flush()) if data),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
