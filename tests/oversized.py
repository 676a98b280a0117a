"""Files just past each limit, and files of any size below them. Each function writes one into a folder."""

import gzip
import io
import os
import struct
import wave
from itertools import pairwise

import numpy as np
from drawings import CIRCLE, layer, road, write
from fuzzing import with_checksums
from gltf_builder import Gltf, about
from PIL import Image
from samples import BMFONT, CUB, image, samples

import pyengine as pe
from pyengine.base import limits
from pyengine.device.profile import load_profile

READERS = {
    ".obj": pe.load_model, ".gltf": pe.load_model, ".glb": pe.load_model, ".svg": pe.Track.from_svg, ".fnt": pe.Font,
    ".txt": pe.GridMap.load, ".cub": pe.GridMap.load, ".png": pe.Texture, ".wav": pe.Sound, ".ogg": pe.Sound,
    ".toml": lambda path: pe.Resources(path.parent).settings(path.name), ".profile": load_profile,
    ".heights": lambda path: pe.Heightmap.load(path, height=1), ".slow": lambda path: pe.Sound(path, rate=384_000),
}  # fmt: skip
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def load(path):
    return READERS[path.suffix](path)


def put(path, content, size=None):
    """With zeros up to `size`, which take no room on disk."""
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    if size:
        os.truncate(path, size)
    return path


def blank_png(width, height):
    """Only its header is whole."""
    return with_checksums(image()[:16] + struct.pack(">2I", width, height) + image()[24:])


def many_images(folder, count=limits.TEXELS // limits.TEXTURE_SIDE**2 + 1):
    return [put(folder / f"{n}.png", blank_png(limits.TEXTURE_SIDE, limits.TEXTURE_SIDE)).name for n in range(count)]


def wav(frames, rate):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, rate, 0, "NONE", ""))
        sound.writeframes(bytes(frames))
    return file.getvalue()


def zeros(file, count, kind="VEC3", component=5126):
    return file.add("accessors", componentType=component, count=count, type=kind)


def gltf(folder, change, nodes=1):
    file = Gltf()
    file.mesh()
    file["nodes"] = [{"mesh": 0} for _ in range(nodes)]
    change(file, file["meshes"][0]["primitives"][0])
    return file.save(folder / "a.glb")


def _long_clip(file, primitive):
    sampler = {"input": zeros(file, 2**20, "SCALAR"), "output": zeros(file, 2**20)}
    channels = [{"sampler": 0, "target": {"node": 0, "path": "scale"}}] * 17
    file.add("animations", samplers=[sampler], channels=channels)


def _one_image_many_times(file, primitive):
    view = file.view(blank_png(limits.TEXTURE_SIDE, limits.TEXTURE_SIDE))
    for _ in range(100):
        paint = {"baseColorTexture": {"index": file.add("textures", source=file.add("images", bufferView=view))}}
        file["meshes"][0]["primitives"].append(
            primitive | {"material": file.add("materials", pbrMetallicRoughness=paint)}
        )


def _obj_with_images(folder):
    names = many_images(folder)
    put(folder / "a.mtl", "".join(f"newmtl {name}\nmap_Kd {name}\n" for name in names))
    return put(folder / "a.obj", "mtllib a.mtl\n" + TRIANGLE + "".join(f"usemtl {name}\nf 1 2 3\n" for name in names))


def _font(folder, pages, letters=""):
    lines = "".join(f'page id={number} file="{name}"\n' for number, name in enumerate(pages))
    return put(folder / "a.fnt", f"common lineHeight=9\n{lines}{letters}")


def _overlapping_letters(folder):
    Image.new("L", (512, 512)).save(folder / "page.png")
    letter = "char id={} x=0 y=0 width=512 height=512 xoffset=0 yoffset=0 xadvance=1\n"
    return _font(folder, ["page.png"], "".join(map(letter.format, range(2000))))


def _endless_ogg(folder):
    page = b"OggS\0\0" + struct.pack("<q", 2**40) + bytes(12) + b"\xff" + b"\1" * 255 + bytes(255)
    return put(folder / "a.ogg", samples()["ogg"].files["a.ogg"] + with_checksums(page) * 2000)


def _doctype(folder, declarations, body):
    return put(folder / "a.svg", f"<!DOCTYPE svg [{declarations}]><svg>{body}</svg>")


def _copies(levels, each, leaf=""):
    groups = "".join(f'<g id="a{n}">' + f'<use href="#a{n + 1}"/>' * each + "</g>" for n in range(levels))
    return f'<defs>{groups}<g id="a{levels}">{leaf}</g></defs><use href="#a0"/>'


_LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))

# What is refused, and the words that say why.
PAST = {
    "file": (lambda d: put(d / "a.glb", b"glTF", limits.FILE_BYTES + 1), "256 MiB"),
    "text file": (lambda d: put(d / "a.obj", "", limits.TEXT_BYTES + 1), "128 MiB"),
    "toml file": (lambda d: put(d / "a.profile", "", limits.TOML_BYTES + 1), "1 MiB"),
    "toml key": (lambda d: put(d / "a.toml", "a." * 100_000 + "a = 1"), "too deeply"),
    "toml lists": (lambda d: put(d / "a.toml", "a = " + "[" * 101 + "]" * 101), "too deeply"),
    "toml open lists": (lambda d: put(d / "a.toml", "a = " + "[" * 100_000), "too deeply"),
    "texture": (lambda d: put(d / "a.png", blank_png(limits.TEXTURE_SIDE + 1, 1)), "side may be 4096"),
    "huge texture": (lambda d: put(d / "a.png", blank_png(60_000, 60_000)), "side may be 4096"),
    "heightmap": (lambda d: put(d / "a.heights", blank_png(4098, 4097)), "16,785,409 pixels"),
    "obj vertices": (lambda d: put(d / "a.obj", "v 0 0 0\n" * (limits.VERTICES + 1)), "2,000,000 vertices"),
    "obj triangles": (lambda d: put(d / "a.obj", TRIANGLE + "f 1 2 3\n" * (limits.TRIANGLES + 1)), "triangles"),
    "obj quads": (lambda d: put(d / "a.obj", TRIANGLE + "f 1 2 3 1 \n" * (limits.TRIANGLES // 2 + 1)), "triangles"),
    "obj odd spacing": (
        lambda d: put(d / "a.obj", " \tF  1\t2  3  1 # a\r" * (limits.TRIANGLES // 2 + 99)),
        "triangles",
    ),
    "obj corners": (lambda d: put(d / "a.obj", TRIANGLE + "f" + " 1" * 10**6), "corners in one face"),
    "obj materials": (
        lambda d: put(d / "a.obj", TRIANGLE + "".join(f"usemtl {n}\nf 1 2 3\n" for n in range(limits.PARTS + 1))),
        "20,000 materials",
    ),
    "obj images": (_obj_with_images, "texels"),
    "gltf vertices": (lambda d: gltf(d, lambda f, p: p["attributes"].update(POSITION=zeros(f, 3 * 10**9))), "vertices"),
    "gltf copies": (lambda d: gltf(d, lambda f, p: p["attributes"].update(POSITION=zeros(f, 3000)), 999), "vertices"),
    "gltf indices": (
        lambda d: gltf(d, lambda f, p: p.update(indices=zeros(f, 3 * 10**7, "SCALAR", 5125))),
        "triangles",
    ),
    "gltf normals": (lambda d: gltf(d, lambda f, p: p["attributes"].update(NORMAL=zeros(f, 10**8))), "numbers"),
    "gltf parts": (lambda d: gltf(d, lambda f, p: None, limits.PARTS + 1), "20,000 parts"),
    "gltf nodes": (lambda d: gltf(d, lambda f, p: f["nodes"].extend([{}] * limits.NODES)), "100,000 nodes"),
    "gltf clips": (lambda d: gltf(d, _long_clip), "numbers in its meshes and clips"),
    "gltf images": (lambda d: gltf(d, _one_image_many_times), "texels"),
    "gltf nesting": (lambda d: put(d / "a.gltf", "[" * 10**6), "is not glTF"),
    "svg elements": (lambda d: write(d, "<g/>" * 10**6), "100,000 elements"),
    "svg nesting": (lambda d: write(d, "<g>" * 10**6), "100 levels"),
    "svg copies": (lambda d: write(d, _copies(9, 10)), "100,000 elements"),
    "svg chain of copies": (lambda d: write(d, _copies(10_000, 1)), "100 levels"),
    "svg copied path": (lambda d: write(d, _copies(2, 30, road("M 0 0" + " h 1" * 10_000))), "characters"),
    "svg long path": (lambda d: write(d, road("M 0 0" + " h 1" * 2**22)), "characters in one attribute"),
    "svg nested entities": (lambda d: _doctype(d, _LAUGHS, "&a9;"), "other entities"),
    "svg long entity": (lambda d: _doctype(d, f'<!ENTITY a "{"a" * 10**5}">', "&a;" * 10**5), "from its DOCTYPE"),
    "svg defaults": (lambda d: _doctype(d, f'<!ATTLIST g a CDATA "{"a" * 10**5}">', "<g/>" * 10**4), "its DOCTYPE"),
    "svg compressed": (lambda d: put(d / "a.svg", gzip.compress(bytes(limits.TEXT_BYTES + 1), 1)), "unpacked"),
    "road length": (lambda d: write(d, road("M 0 0 H 1e9")), "rescale it"),
    "road subpaths": (lambda d: write(d, road("M 0 0 h 1 " * (limits.SUBPATHS + 1))), "2,000 subpaths"),
    "road crowding": (lambda d: write(d, road("M 0 0" + " l 100 .01 l -100 .01" * 500), 'fill="none"'), "same ground"),
    "road crossings": (
        lambda d: write(d, road("M 0 0 " + "v 90 h 20 v -90 h 20 " * 110 + "v 45 H -30")),
        "crosses itself more than 200",
    ),
    "svg subpaths": (lambda d: write(d, road("M 0 0 h 1 " * limits.ELEMENTS)), "100,000 elements"),
    "grid width": (lambda d: put(d / "a.txt", "1" * (limits.GRID_SIDE + 1)), "at most 4096"),
    "grid lines": (lambda d: put(d / "a.cub", "1\n" * 10**6), "lines"),
    "doors": (lambda d: put(d / "a.txt", ("D" * 101 + "\n") * 100), "10,100 doors"),
    "walls": (lambda d: put(d / "a.txt", ("01" * 512 + "\n" + "10" * 512 + "\n") * 512), "faces"),
    "font pages": (lambda d: _font(d, many_images(d)), "texels"),
    "font letters": (_overlapping_letters, "do not fit one texture"),
    "wav": (lambda d: put(d / "a.wav", wav(1, 8000)[:40] + b"\xff" * 4, limits.SOUND_SAMPLES + 99), "samples"),
    "ogg": (_endless_ogg, "samples"),
    "resampled sound": (lambda d: put(d / "a.slow", wav(400_000, 1000)), "samples at 384,000"),
}


def _sheet(count):
    """Positions and triangles of a bumpy grid."""
    side = round(count**0.5)
    x, z = np.divmod(np.arange(side * side), side)
    first = np.flatnonzero((x < side - 1) & (z < side - 1))[:, None]
    return np.column_stack([x, np.sin(x * z), z]), (first + [0, 1, side, 1, side + 1, side]).reshape(-1, 3)


def _obj(folder, count, materials=1):
    positions, triangles = _sheet(count)
    text = "".join("v {:.4f} {:.4f} {:.4f}\nvt {:.3f} 0\nvn 0 1 0\n".format(*row, row[1]) for row in positions)
    for number, part in enumerate(np.array_split(triangles + 1, materials)):
        text += f"usemtl {number}\n" + "".join("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n".format(*row) for row in part)
    put(folder / "a.mtl", "".join(f"newmtl {number}\nKd 1 0 0\n" for number in range(materials)))
    return put(folder / "a.obj", "mtllib a.mtl\n" + text)


def _glb(folder, count):
    (positions, triangles), file = _sheet(count), Gltf()
    file.add("nodes", mesh=file.mesh(positions, indices=file.accessor(triangles.ravel(), "uint32")))
    return file.save(folder / "a.glb")


def _chain_of_nodes(folder, count):
    file = Gltf()
    for node in range(count):
        file.add("nodes", name=str(node), mesh=file.mesh(), children=[node + 1] * (node + 1 < count))
        file.clip(str(node), node, "rotation", [0, 1], [about("x", 0), about("x", 9)])
    return file.save(folder / "a.gltf")


def _ring(count, command="L"):
    turns = np.linspace(0, 2 * np.pi, count + 1)
    points = [f"{x:.4f} {y:.4f}" for x, y in zip(300 * np.cos(turns), 300 * np.sin(turns), strict=True)]
    steps = (f"M {a} L {b}" if command == "M" else f"L {b}" for a, b in pairwise(points))
    return road(f"M {points[0]} {' '.join(steps)}")


def _scattered(name, count):
    dots = "".join(f'<circle cx="{n % 200 - 100}" cy="{n // 200}" r="0.4"/>' for n in range(count))
    return CIRCLE + layer(name, dots)


def _maze(cells):
    inside = np.random.default_rng(1).choice(list("001"), (round(cells**0.5),) * 2)
    inside[0, 0] = "N"
    return "\n".join(map("".join, np.pad(inside, 1, constant_values="1")))


def _cub(folder, cells):
    samples()["cub"].write(folder)
    return put(folder / "a.cub", CUB[: CUB.index(" 11111")] + _maze(cells))


def _noise(path, pixels):
    side = round(pixels**0.5)
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (side, side, 3), np.uint8)).save(path, "PNG")
    return path


def _letters(folder, count):
    samples()["fnt"].write(folder)
    letter = "char id={} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=1\n"
    return put(folder / "a.fnt", BMFONT + "".join(map(letter.format, range(256, 256 + count))))


# A usual size, and what writes a file of any size.
GROWING = {
    "obj vertices": (10_000, _obj),
    "obj materials": (50, lambda d, n: _obj(d, 100 * n, n)),
    "glb vertices": (50_000, _glb),
    "gltf nodes and clips": (200, _chain_of_nodes),
    "road segments": (2000, lambda d, n: write(d, _ring(n))),
    "road subpaths": (190, lambda d, n: write(d, _ring(n, "M"))),
    "road metres": (5000, lambda d, n: write(d, f'<circle id="road" r="{n / 6.283}"/>')),
    "svg shapes": (1000, lambda d, n: write(d, _scattered("art", n))),
    "markers": (300, lambda d, n: write(d, _scattered("objects", n))),
    "obstacles": (100, lambda d, n: write(d, _scattered("obstacles", n))),
    "map cells": (100_000, lambda d, n: put(d / "a.txt", _maze(n))),
    "cub cells": (100_000, _cub),
    "toml tables": (1000, lambda d, n: put(d / "a.toml", "".join(f"[t{k}]\na = [1, 2.5]\n" for k in range(n)))),
    "texture pixels": (512**2, lambda d, n: _noise(d / "a.png", n)),
    "heightmap pixels": (512**2, lambda d, n: _noise(d / "a.heights", n)),
    "font letters": (500, _letters),
    "wav samples": (10**6, lambda d, n: put(d / "a.wav", wav(n, 22050))),
}
