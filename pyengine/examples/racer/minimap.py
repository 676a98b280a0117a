"""The circuit from above, with a dot for each racer. The core moves the dots."""

import numpy as np
from PIL import Image, ImageDraw

import pyengine as pe

from .cars import Racer


def draw_map(
    assets: pe.Resources, track: pe.Track, racers: list[Racer], hud: pe.Hud, position: tuple[float, float], side: int
) -> pe.Sprite:
    """The player is the last of `racers`. `position` is from the bottom left."""
    points = np.array([tuple(track.point(step / 300)) for step in range(301)])[:, ::2]
    middle, reach = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max() * 0.55
    line = [tuple(point) for point in ((points - middle) / reach + 1) * 256]
    ink = Image.new("L", (512, 512))
    ImageDraw.Draw(ink).line(line, 255, 14, "curve")
    picture = Image.new("LA", (256, 256), (255, 0))
    picture.putalpha(ink.reduce(2))
    texture = pe.Texture(picture, name="map", format="a8", filter="bilinear")
    outline = hud.sprite(texture, position, size=(side, side), anchor="bottom-left")
    area, dot = (tuple(middle - reach), tuple(middle + reach)), assets.texture("dot.png", filter="bilinear")
    for racer in racers:
        size = (side / 36 + 3) * (1.4 if racer is racers[-1] else 1)
        hud.marker(racer, outline, area=area, size=(size, size), color=racer.color, texture=dot)
    return outline
