import weakref
from dataclasses import dataclass, field
from typing import Annotated, Literal

import pytest
from PIL import Image

import pyengine as pe


@dataclass
class Fog:
    color: str | tuple[int, int, int] = "white"
    end: float = 100


@dataclass
class World:
    title: str
    laps: Annotated[int, 1, 9] = 3
    weather: Literal["dry", "wet"] = "dry"
    music: str | None = None
    fog: Fog = field(default_factory=Fog)
    gates: list[float] = field(default_factory=list)


class Asset:
    def __init__(self, path, **options):
        self.place = path.parent.name


@pytest.fixture
def data(tmp_path):
    for red, name in enumerate(
        ("common/road/Tar.png", "common/tree.png", "ice/tree.png", "gui/logo.png", "sand/a.png")
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8), (red, 0, 0)).save(tmp_path / name)
    (tmp_path / "common/world.toml").write_text('laps = 2\nfog = { color = "red", end = 50 }')
    return pe.Resources(tmp_path)


def test_the_world_comes_before_what_is_shared(data):
    assert data.worlds == ("ice", "sand")
    ice = data.world("ice")
    names = "road\\tar.PNG", "tree.png", "logo.png", "gui/logo.png"
    assert [ice.texture(name).pixels[0, 0, 0] for name in names] == [0, 2, 3, 3]
    assert data.world("sand").texture("tree.png").pixels[0, 0, 0] == 1


def test_an_asset_loads_once_and_goes_with_its_world(data):
    ice = data.world("ice")
    own, shared = (weakref.ref(ice.load(name, Asset, sizes=[1])) for name in ("tree.png", "logo.png"))
    assert data.world("ice").load("TREE.png", Asset, sizes=[1]) is own()
    assert ice.load("tree.png", Asset, sizes=[2]) is not own()
    assert data.world("sand").load("logo.png", Asset, sizes=[1]) is shared()
    assert own() is None
    own = weakref.ref(data.world("sand").load("a.png", Asset))
    ice.leave()
    assert own() is not None
    data.leave()
    assert own() is None


def test_models_share_a_texture_and_find_it_in_common(data, tmp_path):
    for place, texture in (("common", "road/tar.png"), ("ice", "road/tar.png"), ("sand", "../common/road/tar.png")):
        (tmp_path / place / "m.mtl").write_text(f"newmtl a\nmap_Kd {texture}")
        (tmp_path / place / f"{place}.obj").write_text("mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    models = [data.world(world).model(name) for world in data.worlds for name in ("common.obj", f"{world}.obj")]
    assert models[0] is models[2]
    assert {model.parts[0][1].texture for model in models} == {
        data.texture("road/tar.png", filter="bilinear", mipmaps=True)
    }


def test_changing_worlds_leaves_the_ledger_as_it_was(data, game):
    before = game.memory.assets
    for name in data.worlds * 5:
        game.change_scene(lambda game, name=name: [game.hud.sprite(data.world(name).texture("tree.png")) for _ in "ab"])
        assert [asset.name for asset in game.memory.assets[len(before) :]] == ["tree.png"]
    game.change_scene(lambda game: data.leave())
    assert game.memory.assets == before


def test_what_is_missing_says_where_it_was_looked_for(data, tmp_path):
    with pytest.raises(pe.AssetError, match=r"tre\.png.*ice/, common/, gui/, font/.*did you mean 'tree.png'"):
        data.world("ice").texture("tre.png")
    with pytest.raises(pe.AssetError, match="no world 'sant'; did you mean 'sand'"):
        data.world("sant")
    with pytest.raises(pe.AssetError, match="no such folder"):
        pe.Resources(tmp_path / "nowhere")


def test_a_worlds_settings_go_over_the_common_ones(data, tmp_path):
    (tmp_path / "ice/world.toml").write_text('title = "Eis é"\ngates = [1, 2.5]\nfog.color = [1, 2, 3]', "utf-16")
    ice = data.world("ice")
    assert ice.settings("world.toml", World) == World("Eis é", 2, fog=Fog((1, 2, 3), 50), gates=[1, 2.5])
    assert ice.settings("world.toml")["fog"] == {"color": [1, 2, 3], "end": 50}
    with pytest.raises(pe.AssetError, match=r"world\.toml: has no key 'fog\.ends'; did you mean 'end'"):
        ice.settings("world.toml")["fog"]["ends"]
    (tmp_path / "ice/kinds.toml").write_text("[mist]\nend = 5\n[haze]")
    assert ice.settings("kinds.toml", dict[str, Fog]) == {"mist": Fog(end=5), "haze": Fog()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "'title' is missing"),
        ('title = "a"\nfog.colour = "red"', "unknown key 'fog.colour'; did you mean 'color'"),
        ('title = "a"\nlaps = 10', "laps must be from 1 to 9"),
        ('title = "a"\nlaps = true', "laps must be a number"),
        ('title = "a"\nweather = "wett"', "did you mean 'wet'"),
        ('title = "a"\nfog.color = [1, 2]', "fog.color must have 3 parts"),
        ('title = "a"\nmusic = 4', "music must be a str"),
        ('title = "a"\nlaps = three', "line 2: is not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(data, tmp_path, text, cause):
    (tmp_path / "ice/world.toml").write_text(text)
    with pytest.raises(pe.AssetError, match=rf"ice.world\.toml.*{cause}"):
        data.world("ice").settings("world.toml", World)


def test_a_models_textures_take_options_and_keep_their_transparency(tmp_path):
    for name, alpha in (("solid", 255), ("leaf", 0)):
        Image.new("RGBA", (64, 32), (9, 99, 9, alpha)).save(tmp_path / f"{name}.png")
    (tmp_path / "tree.mtl").write_text("newmtl a\nmap_Kd solid.png\nnewmtl b\nmap_Kd leaf.png\nnewmtl c\nKd 1 0 0\n")
    faces = "".join(f"usemtl {name}\nf 1/1 2/1 3/1\n" for name in "abc")
    (tmp_path / "tree.obj").write_text(f"mtllib tree.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}")
    model = pe.load_model(tmp_path / "tree.obj", format="etc1", max_size=16)
    solid, leaf, none = (each.texture for each in model.materials)
    assert (solid.format, solid.size, leaf.format, leaf.size, none) == ("etc1", (16, 8), "etc1a4", (16, 8), None)
    assert pe.Resources(tmp_path).model("tree.obj", format="etc1", max_size=16).materials[0].texture is solid
    assert [each.texture.format for each in pe.load_model(tmp_path / "tree.obj", format="l4").materials[:2]] == [
        "l4",
        None,
    ]
    assert pe.load_model(tmp_path / "tree.obj").materials[0].texture.size == (64, 32)
    with pytest.raises(pe.BadValueError, match="etc1"):
        pe.load_model(tmp_path / "tree.obj", format="ect1")
