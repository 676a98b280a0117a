"""The racer's textures and small meshes, made in code."""

import random
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import pyengine as pe

Triple = tuple[float, float, float]


def _noise(side: int, cell: int, seed: int) -> NDArray[np.float64]:
    """From -1 to 1, in blots about `cell` texels wide. It tiles."""
    cells = side // cell
    coarse = np.frombuffer(random.Random(seed).randbytes(cells * cells), np.uint8).reshape(cells, cells)
    tiled = Image.fromarray(np.tile(coarse, (3, 3))).resize((3 * side, 3 * side), Image.Resampling.BICUBIC)
    return np.asarray(tiled, np.float64)[side : 2 * side, side : 2 * side, None] / 127.5 - 1


@cache
def grass() -> pe.Texture:
    stripes = np.where(np.arange(128) < 64, 4, -4)[:, None, None]
    shade = 7 * _noise(128, 16, 1) + 5 * _noise(128, 4, 2) + 6 * _noise(128, 1, 3) + stripes
    return pe.Texture(((86, 146, 62) + shade * (1, 1.2, 0.6)).astype(int), name="grass", mipmaps=True)


@cache
def gravel() -> pe.Texture:
    shade = 6 * _noise(64, 8, 4) + 12 * _noise(64, 1, 5)
    return pe.Texture(((198, 178, 132) + shade).astype(int), name="gravel", mipmaps=True)


@cache
def barrier() -> pe.Texture:
    """u runs from the ground up."""
    pixels = np.empty((32, 16, 3), int)
    pixels[:16], pixels[16:] = (236, 238, 242), (38, 92, 196)
    pixels[:, :3] = (70, 74, 84)
    return pe.Texture(pixels, name="barrier", mipmaps=True)


@cache
def chequers() -> pe.Texture:
    squares = (np.indices((16, 64)) // 4).sum(axis=0) % 2
    return pe.Texture(np.where(squares, 240, 24), name="chequers", mipmaps=True)


@cache
def chevrons() -> pe.Texture:
    """They point right."""
    y, x = np.indices((16, 32))
    stripe = (x + np.abs(y - 7.5)) % 16 < 7
    return pe.Texture(np.where(stripe[..., None], (255, 210, 50), (28, 28, 32)), name="chevrons", mipmaps=True)


@cache
def spectators() -> pe.Texture:
    shirts = np.array([(226, 60, 52), (250, 250, 250), (52, 110, 220), (255, 206, 60), (52, 56, 70), (244, 190, 150)])
    seats = np.frombuffer(random.Random(6).randbytes(32 * 128), np.uint8).reshape(32, 128) % len(shirts)
    pixels = shirts[seats]
    pixels[3::4] = (120, 124, 136)
    return pe.Texture(pixels, name="spectators", mipmaps=True)


@cache
def puff() -> pe.Texture:
    distance = np.hypot(*(np.indices((32, 32)) - 15.5)) / 15.5
    pixels = np.ones((32, 32, 4))
    pixels[..., 3] = np.clip(1.7 * (1 - distance), 0, 1)
    return pe.Texture(pixels, name="puff", format="a8", filter="bilinear")


def minimap(track: pe.Track, side: int = 64) -> tuple[pe.Texture, Callable[[pe.Vec3], pe.Vec2]]:
    """The course from above, and a function that says where on it a point of the world is."""
    points = np.array([tuple(track.point(step / 400)) for step in range(401)])[:, ::2]
    middle, scale = (points.min(axis=0) + points.max(axis=0)) / 2, (side - 8) / np.ptp(points, axis=0).max()
    line = [tuple(point) for point in ((points - middle) * scale + side / 2) * 4]
    picture = Image.new("RGBA", (4 * side, 4 * side))
    for color, width in (((0, 0, 0, 150), 16), ("white", 7)):
        ImageDraw.Draw(picture).line(line, color, width, "curve")
    origin = pe.Vec2(*(side / 2 - middle * scale))
    texture = pe.Texture(picture.reduce(4), name="minimap", format="la8")
    return texture, lambda point: origin + pe.Vec2(point.x, point.z) * scale


def piece(mesh: pe.Mesh, centre: Triple, size: Triple, color: str = "white") -> pe.Mesh:
    return mesh.transformed(pe.Mat4.translate(centre) @ pe.Mat4.scale(size)).tinted(color)


def pine() -> pe.Mesh:
    cone = pe.Mesh.cone(6)
    parts = [
        piece(pe.Mesh.cone(4), (0, 2.2, 0), (0.9, 5, 0.9), "#6b4a2f"),
        piece(cone, (0, 4.2, 0), (5.2, 5, 5.2), "#2c7040"),
        piece(cone, (0, 7, 0), (3.6, 4.4, 3.6), "#38874a"),
    ]
    return pe.Mesh.merge(parts, name="pines").faceted()


def oak(leaves: str, name: str) -> pe.Mesh:
    parts = [
        piece(pe.Mesh.cone(4), (0, 2.2, 0), (1.2, 5, 1.2), "#6b4a2f"),
        piece(pe.Mesh.sphere(6), (0, 5, 0), (6.4, 5.6, 6.4), leaves),
    ]
    return pe.Mesh.merge(parts, name=name).faceted()


def sign(pointing: int) -> pe.Model:
    """A board that faces +Z, with chevrons to the right for 1 and to the left for -1."""
    board = piece(pe.Mesh.quad(), (0, 2, 0.1), (3 * pointing, 1.5, 1))
    frame = [piece(pe.Mesh.cube(), (x, 0.7, 0), (0.14, 1.8, 0.14), "#8a8f9a") for x in (-1.1, 1.1)]
    frame.append(piece(pe.Mesh.cube(), (0, 2, -0.05), (3.1, 1.6, 0.1), "#8a8f9a"))
    face = pe.Material(texture=chevrons(), lit=False)
    return pe.Model([(board, face), (pe.Mesh.merge(frame, name="sign frame"), pe.Material())], name="signs")


def gantry(span: float) -> pe.Model:
    posts = [piece(pe.Mesh.cube(), (x * span / 2, 4, 0), (0.8, 8.4, 0.8), "#d8322c") for x in (-1, 1)]
    posts.append(piece(pe.Mesh.cube(), (0, 8.3, 0), (span + 1.6, 0.5, 1), "#d8322c"))
    banner = piece(pe.Mesh.quad(), (0, 6.9, 0), (span, 2.4, 1))
    flag = pe.Material(texture=chequers(), lit=False, two_sided=True)
    return pe.Model([(pe.Mesh.merge(posts, name="gantry"), pe.Material()), (banner, flag)], name="gantry")


def grandstand() -> pe.Model:
    """It faces +Z."""
    slope = (
        pe.Mat4.translate((0, 3.6, 0)) @ pe.Mat4.rotate(pe.Quat.from_angles(pitch=-52)) @ pe.Mat4.scale((28, 8.6, 1))
    )
    cube = pe.Mesh.cube()
    frame = [
        piece(cube, (0, 0.4, 3.5), (28, 1.2, 0.3), "#e8eaee"),
        piece(cube, (0, 4.6, -3.6), (28, 9.6, 0.4), "#9aa0ac"),
        piece(cube, (0, 9.5, 0), (29, 0.4, 8.5), "#d8322c"),
        *(piece(cube, (x, 4.6, 3.4), (0.3, 9.6, 0.3), "#e8eaee") for x in (-14, 14)),
    ]
    seats = pe.Mesh.quad().transformed(slope), pe.Material(texture=spectators(), lit=False)
    return pe.Model([(pe.Mesh.merge(frame, name="grandstand"), pe.Material()), seats], name="grandstands")
