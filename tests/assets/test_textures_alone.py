"""Colours and textures at play, in a process that can import neither NumPy nor Pillow."""

import subprocess
import sys

import pyengine as pe
from pyengine.assets.textures.texture import texels_of
from pyengine.core.base.arrays import over

SCRIPT = """
import sys
sys.modules.update(numpy=None, PIL=None)
import pyengine as pe
from pyengine.assets.textures.formats import FORMATS
from pyengine.racing.road.textures import surface_texture, trim_texture

rows = [[(9 * x, 7 * y, x * y % 256, min(20 * x, 255)) for x in range(27)] for y in range(35)]
for platform in ("handheld", "ps1"):
    game = pe.Game(platform, headless=True, renderer="software")
    textures = [pe.Texture(rows, format=name, filter="bilinear", mipmaps=True, max_size=30) for name in FORMATS]
    textures += [surface_texture(paint, "ivory", 3) for paint in (textures[0], (90, 90, 90, 255))]
    textures += [trim_texture(part, (90, 90, 90, 255)) for part in ("barrier", "concrete")]
    for texture in textures:
        for look in ({}, {"cutout": True, "cutoff": 0.3, "emissive": "#123"}, {"blend": "alpha", "two_sided": True}):
            material = pe.Material(color="hsl(20, 50%, 80%)", texture=texture, **look)
            game.spawn(pe.Mesh.cube(), material=material).destroy()
            game.step()
    far = pe.Lod([(pe.impostor(pe.Mesh.cone(), size=16), None)])
    for visual in (pe.billboard(textures[0], (1, 2)), pe.name_tag("René"), far):
        pe.blob_shadow(game.spawn(visual, position=(0, 0, -3)), (1, 1))
    for effect in (pe.effects.smoke, pe.effects.water, pe.effects.sparks):
        game.emit(**effect())
    game.step()
    print(game.stats.draw_calls > 3)
    game.close()
"""


def test_they_need_neither_library(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["True", "True"], done.stderr


def test_a_texture_holds_mapped_memory_without_a_copy():
    mapped = over(bytes(range(64)), "uint8", 4, 4, 4)
    assert texels_of(pe.Texture(mapped)).address == mapped.address
