"""Each kind of file, from a pack and with its source deleted, against what the source gives."""

import dataclasses
import datetime
import re
import shutil
import subprocess
import sys
import tomllib
import warnings
from pathlib import Path

import numpy as np
import pytest
from bakes import baked, installed
from helpers import SHARED_DATA, picture, small_game
from PIL import Image
from samples import image, samples

import pyengine as pe
from pyengine.assets.drawing import read_drawing
from pyengine.assets.packing.pack import using

TRIANGLE = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
PAINT = "newmtl a\nmap_Kd skin.png\n"


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "game.py").write_text("# It uses Heightmap and GridMap.")
    return folder


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def plain(value):
    """All that a script can see of an asset."""
    if isinstance(value, pe.Model):
        poses = [value.bounds(clip, 0.3) for clip in range(len(value.clips))]
        return plain([value.name, value.front, value.nodes, value.clips, value.parts]), repr(poses)
    if isinstance(value, pe.Mesh):
        return plain([value.name, value.positions, value.triangles, value.uvs, value.normals, value.colors])
    if isinstance(value, pe.Texture):
        return plain([value.name, value.pixels, value.filter, value.mipmaps, value.wrap, value.format])
    if isinstance(value, (list, tuple)):
        return [*map(plain, value)]
    if dataclasses.is_dataclass(value):
        return plain([getattr(value, field.name) for field in dataclasses.fields(value)])
    if isinstance(value, dict) or not np.shape(value):
        return value
    return (array := np.asarray(value)).dtype, array.shape, array.tobytes()


@pytest.mark.parametrize("kind", samples())
def test_each_kind_is_the_same_without_its_source(project, kind):
    sample = samples()[kind]
    path = sample.write(project)
    folder, pack = installed(project, result := baked(project))
    assert result.replaced == {name for name in sample.files if not name.endswith(".txt")}
    with using(pack):
        asset = sample.load(folder / path.name)
        found = sample.facts(asset)
        with small_game() as game:
            sample.use(game, asset)
            seen = picture(game)
    assert pack.lacked.keys() <= {"profile 1", "glyph 1", "light 2"}  # which only a trial gives
    if kind != "ttf":  # without a trial its letters have no hints
        asset = sample.load(path)
        assert found == sample.facts(asset)
        with small_game() as game:
            sample.use(game, asset)
            assert (picture(game) == seen).all()


def test_no_importer_or_library_is_loaded(project):
    for kind in ("obj", "gltf", "cub", "settings", "fnt", "ttf", "wav", "ogg", "svg", "png"):
        samples()[kind].write(project)
    folder, _ = installed(project, baked(project))
    script = """import sys, pyengine as pe
from pathlib import Path
from pyengine.assets.drawing import read_drawing
from pyengine.assets.packing.pack import using
from pyengine.assets.packing.packed_project import Pack
with using(Pack(Path("../assets.pack"), Path())):
    data = pe.Resources(".")
    data.model("car.obj"), pe.load_model("a.gltf"), pe.GridMap.load("a.cub"), data.settings("a.toml")
    data.font("a.fnt"), data.font("a.ttf").measure("Az"), data.sound("a.wav"), data.sound("a.ogg")
    data.texture("a.png"), pe.Heightmap.load("a.png", height=2), read_drawing("a.svg")
print(*sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not re.findall(r"pyengine\.importers\S*|charset_normalizer|tomllib|\bPIL\b|\bnumpy\b", done.stdout)


@pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="needs ../shared/data")
def test_real_files_give_the_same_results_and_errors(project):
    shutil.copytree(SHARED_DATA, project / "data", ignore=shutil.ignore_patterns("*.xpm"))  # Pillow is slow on those
    folder, pack = installed(project, result := baked(project))
    grid = samples()["cub"]
    readers = dict.fromkeys([".obj", ".gltf", ".glb"], (pe.load_model,))
    readers |= dict.fromkeys([".png", ".jpg"], (pe.Texture, lambda at: pe.Heightmap.load(at, height=9).heights))
    readers |= {".svg": [lambda at: read_drawing(at).shapes], ".cub": [lambda at: repr(grid.facts(grid.load(at)))]}

    def results(root):
        for file in sorted(project.rglob("*.*")):
            for read in readers.get(file.suffix.lower(), ()):
                try:
                    yield plain(read(root / file.relative_to(project)))
                except pe.AssetError as error:
                    yield str(error).replace(str(root), "")

    with warnings.catch_warnings(action="ignore", category=pe.AssetWarning):
        expected = list(results(project))
    with using(pack):
        assert list(results(folder)) == expected
    assert len(result.replaced) > 40 and not pack.lacked


def test_a_model_that_needs_assimp_is_packed_too(project):
    pytest.importorskip("assimp_py")
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet"
    folder, pack = installed(project, baked(write(project, {"a.stl": f"solid a\n{facet}\nendsolid a\n"})))
    with using(pack):
        found = plain(pe.load_model(folder / "a.stl"))
    assert found == plain(pe.load_model(project / "a.stl")) and not (folder / "a.stl").exists()


def test_settings_keep_their_types_and_order(project):
    text = 'z = 2\na = 2.0\nis = "Rig"\nbig = -inf\nday = 1999-12-31\nat = 07:32:00.5\n'
    text += 'when = 1979-05-27T00:32:00-07:00\n[[row]]\n"é" = [1, [true], {is = "tuple"}]\n'
    folder, pack = installed(project, baked(write(project, {"a.toml": text})))
    with using(pack):
        data = pe.Resources(folder)
        data.settings("a.toml")["row"].clear()
        assert repr(found := data.settings("a.toml")) == repr(tomllib.loads(text))
    assert found["day"] == datetime.date(1999, 12, 31)


def test_resources_search_as_they_do_on_a_disk(project):
    files = {
        "Common/Café.PNG": image(),
        "meadow/road/tar.png": image(),
        "neon/a.toml": "n = 1",
        "Common/a.toml": "m = 2",
    }
    folder, pack = installed(project, baked(write(project / "data", files).parent))
    assert not (folder / "data").exists()

    def answers(root):
        data, found = pe.Resources(root / "data"), []
        for name in ("ROAD\\tar.png", "../Common/cafe\u0301.png", "road/../road/tar.png", "road/tars.png", "road"):
            try:
                found.append((data.world("meadow").path(name), data.world("meadow").texture(name).name))
            except pe.AssetError as error:
                found.append(error)
        return repr([data.worlds, data.world("neon").settings("a.toml"), found]).replace(str(root), "")

    with using(pack):
        found = answers(folder)
        assert pe.Texture(folder / "data/MEADOW/road/Tar.png").size == (4, 4)  # as it would on Windows
    assert found == answers(project) and "did you mean" in found


def test_a_model_gets_the_image_that_its_loader_would_find_and_shares_it(project):
    files = {"common/skin.png": image(), "neon/skin.png": image(mode="RGB")}
    for place in ("meadow/cars", "neon/cars"):
        files |= {f"{place}/a.obj": TRIANGLE, f"{place}/a.mtl": PAINT}
    folder, pack = installed(project, result := baked(write(project / "data", files).parent))
    assert not result.warnings

    def models(root):
        data = pe.Resources(root / "data")
        found = [data.world(name).model("cars/a.obj") for name in ("meadow", "neon")]
        found += [data.model("neon/cars/a.obj"), pe.load_model(root / "data/neon/cars/a.obj")]
        common, own, same, none = (model.materials[0].texture for model in found)
        assert common is same is data.texture("skin.png", filter="bilinear", mipmaps=True) is not own and not none
        return plain(found)

    with using(pack):
        found = models(folder)
    with pytest.warns(pe.AssetWarning, match="is missing"):
        assert found == models(project) and not pack.lacked


def test_an_image_is_stored_once_and_an_embedded_one_is_shared(project):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (128, 128, 4), np.uint8)).save(project / "skin.png")
    glb = samples()["glb"].files["a.glb"]
    write(project, {"game.py": "", "a.obj": TRIANGLE, "b.obj": TRIANGLE, "a.mtl": PAINT, "a.glb": glb, "b.glb": glb})
    folder, pack = installed(project, result := baked(project))
    assert 1 < len(result.data) / (128 * 128 * 4) < 1.3
    with using(pack):
        first, second = (pe.load_model(folder / name).materials for name in ("a.glb", "b.glb"))
    assert first == second and any(material.texture for material in first)


def test_the_build_gives_warnings_and_the_game_gets_errors(project):
    files = {"bad.obj": "v 0 0 0\nf 1 2 3\n", "a.obj": TRIANGLE, "a.mtl": PAINT}
    folder, pack = installed(project, result := baked(write(project, files)))
    assert [each.partition(":")[0] for each in result.warnings] == ["a.mtl, line 2", "bad.obj, line 2"]
    with using(pack), pytest.raises(pe.AssetError, match=r"bad\.obj, line 2: there is no vertex 2"):
        pe.load_model(folder / "bad.obj")
    assert not pack.lacked and result.replaced == {"a.obj", "a.mtl"}


def test_a_file_that_is_new_or_changed_needs_the_importers(project, monkeypatch):
    folder, pack = installed(project, baked(write(project, {"a.png": image()})))
    write(folder, dict.fromkeys(["a.png", "mine.png"], image(mode="RGB")))
    with using(pack):
        assert all(pe.Texture(folder / name).pixels[0, 0, 3] == 255 for name in ("a.png", "mine.png"))
        monkeypatch.setitem(sys.modules, "pyengine.importers.images", None)
        with pytest.warns(pe.AssetWarning, match=r"a\.png: has changed since the game was built"):
            assert pe.Texture(folder / "a.png").pixels[0, 0, 3] == 12
        with pytest.raises(pe.AssetError, match=r"mine\.png: .*`importers = true` under \[tool\.pyengine\]"):
            pe.Texture(folder / "mine.png")
        with pytest.raises(pe.AssetError, match=r"none\.png: there is no such file"):
            pe.Texture(folder / "none.png")


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        ("pe.Texture(data.path('a.png')), data.load('b.png', pe.Texture), open('scores.txt'), json.load(file)", ""),
        ("open(anything, 'w'), hero.body.walk(speed), game.audio.load(a, b), data.path(name)", ""),
        ("NAME = 'a.toml'; open(Path(__file__).parent / NAME)", "a.toml"),
        ("data.path('A.png').read_bytes()", "a.png"),
        ("data.load('a.toml', my_reader)", "a.toml"),
        ("Path(f'levels/{number}.png').exists()", "a.png levels/b.png"),
        ("os.listdir('levels')", "levels/b.png"),
        ("Path().rglob('*.toml')", "a.toml"),
        ("from PIL import Image; Image.open('a.png')", "a.png"),
        ("import pygame; pygame.image.load('levels/b.png')", "levels/b.png"),
        ("Path(anything).read_text()  # not an asset", ""),
        ("Path(anything).read_text()", "a.png a.toml levels/b.png"),
    ],
)
def test_a_source_that_a_script_may_read_itself_is_kept(project, code, kept):
    script = f"import json, os, pyengine as pe\nfrom pathlib import Path\n{code}"
    result = baked(write(project, {"game.py": script, "a.png": image(), "levels/b.png": image(), "a.toml": ""}))
    assert result.kept == dict.fromkeys(kept.split(), "game.py:3 may read it")
    assert result.replaced == {"a.png", "a.toml", "levels/b.png"} - set(kept.split())


def test_the_trial_sees_what_no_reading_of_the_script_would(project):
    script = (
        "import pyengine as pe\ndef setup(game): pe.Resources('.').texture('a.png'), eval('open')('a.toml').close()"
    )
    result = baked(write(project, {"game.py": script, "a.png": image(), "a.toml": "", "b.toml": ""}), "handheld")
    assert result.replaced == {"a.png"} and result.kept.keys() == {"a.toml", "b.toml"}
    write(project, {"pyproject.toml": "[tool.pyengine]\nimporters = true"})
    assert not baked(project).replaced


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_asset_is_read_in_place_and_its_pages_are_given_back(project):
    Image.fromarray(np.arange(1024 * 1024, dtype=np.uint32).view(np.uint8).reshape(1024, 1024, 4)).save(
        project / "a.tga"
    )
    folder, pack = installed(project, baked(project))

    def resident():
        mapping = re.escape(str(folder.with_name("assets.pack")))
        return int(re.search(rf"{mapping}\n(?s:.*?)Rss: +(\d+)", Path("/proc/self/smaps").read_text())[1])

    with using(pack), small_game() as game:
        texture = pe.Texture(folder / "a.tga")
        assert resident() < 512
        assert texture.pixels.max() == 255 and resident() >= 4096
        thing = game.spawn(pe.Mesh.cube(), material=pe.Material(texture=texture))
        assert resident() < 512
        assert texture.pixels.max() == 255
        thing.destroy()
        game.step()
        assert resident() < 512
