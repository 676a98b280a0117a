"""A small clean file for each reader, with what to compare when it is loaded and how a game would use it."""

import dataclasses
import io
import struct
import tempfile
import wave
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from gltf_builder import Gltf, about
from PIL import Image, ImageFont

import pyengine as pe
from pyengine.device.profile import built_in_profiles, load_profile

OBJ = """\
# é, in a comment
mtllib car.mtl
o body
v 0.5 0 0
v 2.25 0 0 1 0.5 0
v 2.25 1.5 0
v 0.5 1.5 -0.125
vt 0 0
vt 0.75 0.25
vn 0 0 1
s 1
usemtl peinture été
f 1/1/1 2/2/1 3/2/1 4/1/1
usemtl glass
f -1 -2 -3
"""
MTL = """\
newmtl peinture été
Kd 1 0.5 0.25
map_Kd -s 2.5 2.5 1 skins/café.png
newmtl glass
Kd 0 0.5 1
d 0.5
"""
SVG = """\
<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
     xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="40cm" viewBox="0 0 400 300">
  <style>.line { fill: none; stroke: #000; stroke-width: 1.5 }</style>
  <defs><symbol id="dot" viewBox="-1 -1 2 2"><circle r="0.5"/></symbol></defs>
  <g transform="translate(10.5 20.25) scale(0.5)">
    <path id="road" class="line" data-width="10.5" d="M 50.5 0 H 150.5 A 50 50 0 0 1 150.5 100
      L 50.5 100 C -10.25 100 -10.25 0 50.5 0 Z"/>
  </g>
  <path id="height" class="line" d="M 0 290 Q 100.5 270 200 290"/>
  <rect id="height-scale" y="260" width="200" height="30" fill="none"/>
  <text id="height-top">3.5 m</text><text id="height-bottom">0</text>
  <g inkscape:groupmode="layer" inkscape:label="Obstacles">
    <rect x="50.5" y="18.5" width="2.5" height="2.5" rx="0.5" fill="red" data-height="1.5"/>
    <polyline points="60 68.5 62.5 70 64 68.5" class="line"/>
  </g>
  <g id="objects">
    <use xlink:href="#dot" x="70.5" y="20" width="2" height="2" inkscape:label="Pièce" data-value="2.5"/>
    <line id="flag2" x1="40" y1="70" x2="42.5" y2="71" stroke="blue"/>
  </g>
</svg>
"""
MAP = """\
#####2
#..D.2
#.N#.#
######
"""
CUB = """\
NO ./skins/café.png
SO ./skins/café.png
WE skins/wall.xpm
EA skins/wall.xpm

F 220,100,0
C 25, 30, 0

 11111
110001
10W011
11111
"""
XPM = """\
/* XPM */
static char *wall[] = {
"2 2 2 1",
"a c red",
"b c #00FF00",
"ab",
"ba"
};
"""
SETTINGS = """\
# é, in a comment
title = "Été"
laps = 3000
gravity = 9.75
sky = [10, 20, 30]
skin = "skins/café.png"

[props.tree]
scale = [0.5, 1.5]
side = "left"
"""
PROFILE = """\
format = 1
extends = "skins/café.toml"
description = "Été"

[screen]
width = 64
height = 48

[memory]
runtime_reserve = 2000000

[costs]
vertex = { value = 12.5 }
"""
BMFONT = """\
info face="Été" size=8
common lineHeight=6 base=5 scaleW=4 scaleH=4 pages=1 packed=0
page id=0 file="skins/café.png"
chars count=2
char id=65 x=0 y=0 width=2 height=4 xoffset=1 yoffset=1 xadvance=4 page=0
char id=233 x=2 y=1 width=2 height=3 xoffset=-1 yoffset=0 xadvance=3 page=0
kerning first=65 second=233 amount=2
"""


@dataclasses.dataclass
class Prop:
    scale: tuple[float, float]
    side: Literal["left", "right"] = "right"


@dataclasses.dataclass
class Rules:
    title: str
    laps: Annotated[int, 1, 9000]
    gravity: float
    sky: str | tuple[int, int, int]
    skin: str
    props: dict[str, Prop]


class Sample(NamedTuple):
    files: dict[str, str | bytes]  # the first is the one that is loaded
    load: Callable
    facts: Callable  # plain values that are equal for equal results
    use: Callable

    def write(self, folder, changes=()):
        for name, content in (self.files | dict(changes)).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / next(iter(self.files))


def image(kind="PNG", mode="RGBA", **options):
    pixels, file = np.arange(64, dtype=np.uint8).reshape(4, 4, 4) * 4, io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, kind, **options)
    return file.getvalue()


def _wav():
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes(struct.pack("<64h", *range(0, 6400, 100)))
    return file.getvalue()


def _gltf(suffix):
    file = Gltf()
    attributes = {
        "NORMAL": file.accessor([(0, 0, 1)] * 3),
        "TEXCOORD_0": file.accessor([(0, 0), (255, 0), (0, 255)], "uint8", normalized=True),
        "COLOR_0": file.accessor([(1, 0.5, 0)] * 3),
        "JOINTS_0": file.accessor([(0, 1, 0, 0)] * 3, "uint8"),
        "WEIGHTS_0": file.accessor([(0.5, 0.5, 0, 0)] * 3),
    }
    change = {"count": 1, "values": {"bufferView": file.view(struct.pack("<3f", 0, 0, 1))}}
    change["indices"] = {"bufferView": file.view(b"\1"), "componentType": 5121}
    targets = [{"POSITION": file.add("accessors", componentType=5126, count=3, type="VEC3", sparse=change)}]
    file.mesh(attributes=attributes, indices=file.accessor([0, 1, 2], "uint16"), material=0, targets=targets)
    file.mesh(mode=5)
    file.add("images", **{"uri": "skins/café.png"} if suffix == "gltf" else {"bufferView": file.view(image())})
    file.add("textures", source=0, sampler=file.add("samplers", magFilter=9728))
    mapping = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2.5, 2], "rotation": 0.5}}}
    paint = {"baseColorFactor": [1, 0.5, 0.25, 0.5], "baseColorTexture": mapping}
    file.add("materials", pbrMetallicRoughness=paint, alphaMode="BLEND")
    file.add("nodes", name="été", children=[1], translation=[0.5, 0, -1.5])
    file.add("nodes", name="arm", mesh=1, matrix=[2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0.25, 0, 0, 1])
    file.add("nodes", mesh=0, skin=0, weights=[0.5])
    file.add("skins", joints=[0, 1], inverseBindMatrices=file.accessor([np.eye(4).ravel()] * 2))
    file.add("scenes", nodes=[0, 2])
    file.clip("wave", 1, "rotation", [0, 0.5], [about("x", 0), about("x", 90)])
    file.clip("hop", 0, "translation", [0, 0.5], [(0, 1, 0)] * 6, "CUBICSPLINE")
    with tempfile.TemporaryDirectory() as folder:
        data = file.save(Path(folder, f"a.{suffix}")).read_bytes()
    return data if suffix == "glb" else data.decode().replace("\\u00e9", "é").replace(', "', ',\n "') + "\n"


def _listed(*arrays):
    return [None if array is None else np.asarray(array).tolist() for array in arrays]


def _model_facts(model):
    meshes = [_listed(m.positions, m.triangles, m.uvs, m.normals, m.colors) for m in model.meshes]
    looks = [(each.color, each.texture and each.texture.pixels.tolist()) for each in model.materials]
    return meshes, looks, model.nodes, model.clips


def _use_model(game, model):
    shown = game.spawn(model, position=(0, 0, -4))
    for clip in range(len(model.clips))[:2]:
        shown.animation.play(clip, fade=0.1)
        game.step()


def _track_facts(track):
    markers = [(m.label, tuple(m.position), m.yaw, dict(m.attributes)) for m in track.markers]
    solids = [(one.outline.tolist(), one.height) for one in track.obstacles]
    return track.length, track.width, [tuple(track.point(n / 7)) for n in range(7)], markers, solids


def _use_track(game, track):
    game.spawn(track)
    race = pe.Race(game, track, countdown=0)
    race.watch(race.add(pe.Mesh.cube()))
    game.step(5, draw=False)


def _grid_facts(grid):
    walls = [side.pixels.tolist() for side in grid._walls[1]]
    return grid.cells.tolist(), grid.spawn, grid.facing, grid._levels, walls


def _use_grid(game, grid):
    game.spawn(grid)
    column, row = grid.spawn or (0, 0)
    game.camera.position = grid.move((column + 0.5, 0.5, row + 0.5), (1, 0, 1))


def _load_settings(path):
    data = pe.Resources(path.parent)
    rules = data.settings(path.name, Rules)
    return dataclasses.replace(rules, skin=data.texture(rules.skin).pixels.tolist())


def _use_profile(game, path):
    """Its limits may be too small for anything, and that is a right result."""
    try:
        with pe.Game(path, headless=True, renderer="software", budget="raise") as own:
            own.spawn(pe.Mesh.cube(), position=(0, 0, -4), material=pe.Material(texture=pe.Texture(np.eye(5))))
            own.hud.text("A")
            own.overlay.visible = True
            own.step(2)
    except pe.BudgetError:
        pass


def _load_profile(path):
    load_profile(path)
    return path


def _font_facts(font):
    return tuple(font.measure("Aé")), font._atlas.sheet("", 1).texture.pixels.tolist()


def _use_sound(game, sound):
    game.audio.play(sound, loop=True)
    game.audio._mixer.mix(np.empty((64, 2), np.float32))


@cache
def samples():
    skin = {"skins/café.png": image()}
    model = pe.load_model, _model_facts, _use_model
    grid = pe.GridMap.load, _grid_facts, _use_grid
    font = pe.Font, _font_facts, lambda game, font: game.hud.text("Aé?\nz", font=font)
    sound = pe.Sound, lambda sound: (sound.rate, sound.samples.tolist()), _use_sound
    texture = (
        pe.Texture,
        lambda texture: texture.pixels.tolist(),
        lambda game, texture: game.spawn(pe.Mesh.cube(), position=(0, 0, -4), material=pe.Material(texture=texture)),
    )
    pictures = {
        "png": image(), "jpg": image("JPEG", "RGB"), "bmp": image("BMP", "P"), "tga": image("TGA", rle=True),
        "gif": image("GIF"), "tif": image("TIFF"), "webp": image("WEBP"), "ppm": image("PPM", "RGB"),
        "pcx": image("PCX", "RGB"), "xpm": XPM,
    }  # fmt: skip
    base = {"skins/café.toml": built_in_profiles()["handheld"].read_text("utf-8")}
    return {
        "obj": Sample({"car.obj": OBJ, "car.mtl": MTL, **skin}, *model),
        "gltf": Sample({"a.gltf": _gltf("gltf"), **skin}, *model),
        "glb": Sample({"a.glb": _gltf("glb")}, *model),
        "svg": Sample({"a.svg": SVG}, pe.Track.from_svg, _track_facts, _use_track),
        "map": Sample({"a.txt": MAP}, *grid),
        "cub": Sample({"a.cub": CUB, "skins/wall.xpm": XPM, **skin}, *grid),
        "settings": Sample({"a.toml": SETTINGS, **skin}, _load_settings, dataclasses.asdict, lambda game, rules: None),
        "profile": Sample(
            {"a.toml": PROFILE, **base},
            _load_profile,
            lambda path: dataclasses.asdict(load_profile(path)),
            _use_profile,
        ),
        "fnt": Sample({"a.fnt": BMFONT, **skin}, *font),
        "ttf": Sample(
            {"a.ttf": ImageFont.load_default(10).font_bytes}, lambda path: pe.Font(path, letters="Az"), *font[1:]
        ),
        "wav": Sample({"a.wav": _wav()}, *sound),
        "ogg": Sample({"a.ogg": (Path(__file__).parent / "audio/data/two_tones.ogg").read_bytes()}, *sound),
        "heightmap": Sample(
            {"a.png": image(mode="L")},
            lambda path: pe.Heightmap.load(path, height=9),
            lambda heightmap: heightmap.heights.tolist(),
            lambda game, heightmap: game.spawn(pe.Terrain(heightmap, size=(50, 50), cell=10)),
        ),
        **{suffix: Sample({f"a.{suffix}": data}, *texture) for suffix, data in pictures.items()},
    }
