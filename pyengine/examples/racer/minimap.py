"""The circuit from above, with a dot for each racer. The core moves the dots."""

import pyengine as pe

from .cars import Racer


def draw_map(
    assets: pe.Resources,
    track: pe.Track,
    racers: list[Racer],
    players: list[Racer],
    hud: pe.Hud,
    position: tuple[float, float],
    side: int,
) -> pe.Sprite:
    """`position` is from the bottom left."""
    xs, zs = zip(*track.plan(), strict=True)
    span = 1.1 * max(max(xs) - min(xs), max(zs) - min(zs))
    west, north = ((min(each) + max(each) - span) / 2 for each in (xs, zs))
    line = [((x - west) / span * 256, (z - north) / span * 256) for x, z in zip(xs, zs, strict=True)]
    texture = pe.line_texture(line, (256, 256), width=7, name="map")
    outline = hud.sprite(texture, position, size=(side, side), anchor="bottom-left")
    area, dot = ((west, north), (west + span, north + span)), assets.texture("dot.png", filter="bilinear")
    for racer in racers:
        size = (side / 36 + 3) * (1.4 if racer in players else 1)
        hud.marker(racer, outline, area=area, size=(size, size), color=racer.color, texture=dot)
    return outline
