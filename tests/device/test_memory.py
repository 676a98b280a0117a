import numpy as np
import pytest
from helpers import flat, picture
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe
from pyengine.device.ledger import Ledger
from pyengine.device.profile import built_in_profiles, load_profile

MIB = 2**20


def textured(side, name="big", **options):
    return flat(texture=pe.Texture(np.full((side, side, 3), 90), name=name, **options))


def charged(game, name):
    return [(asset.pool, asset.bytes) for asset in game.memory.assets if asset.name == name]


def test_the_handheld_has_64_and_6_mebibytes(new_game):
    game = new_game("handheld")
    limits = {name: pool.limit for name, pool in game.memory.pools.items()}
    assert (limits["heap"] + limits["linear"], limits["vram"], game.size) == (64 * MIB, 6 * MIB, (400, 240))
    assert charged(game, "colour buffer") == charged(game, "depth buffer") == [("vram", 400 * 240 * 4)]


@given(st.lists(st.one_of(st.integers(1, 2 * MIB), st.integers(-9, -1)), max_size=40))
def test_allocation_is_first_fit_in_the_emptier_bank(steps):
    """A positive step allocates, and a negative one frees."""
    ledger, taken = Ledger(load_profile("handheld"), strict=True), np.zeros((2, 3 * MIB // 128), bool)
    for step in steps:
        if step < 0 and ledger.assets:
            asset = ledger.assets[step % len(ledger.assets)]
            ledger.free(asset)
            taken.ravel()[asset.address // 128 :][: asset.bytes // 128] = False
        elif step > 0:
            units, used = -(-step // 128), np.pad(taken.cumsum(axis=1), ((0, 0), (1, 0)))
            places = np.argwhere(used[:, units:] == used[:, :-units])
            if len(places):
                bank, start = places[taken.sum(axis=1)[places[:, 0]].argmin()]
                assert ledger.charge("a", "target", step).address == bank * 3 * MIB + start * 128
                taken[bank, start : start + units] = True
            else:
                with pytest.raises(pe.BudgetError):
                    ledger.charge("a", "target", step)
        assert ledger.pools["vram"].used == taken.sum() * 128


def test_depth_lies_opposite_colour_and_both_eyes_have_display_buffers(tmp_path, new_game):
    (tmp_path / "thin.toml").write_text("extends = 'handheld'\n[screen]\ncolor_bytes = 2")
    for game in (new_game("handheld"), new_game(tmp_path / "thin.toml", stereo="anaglyph")):
        banks = {asset.name: asset.address // (3 * MIB) for asset in game.memory.assets if asset.pool == "vram"}
        assert all(banks[name.replace("depth", "colour")] != bank for name, bank in banks.items() if "depth" in name)
        shown = sum(asset.bytes for asset in game.memory.assets if asset.kind == "display")
        assert shown == 4 * 0x46500 + 2 * 0x38400  # gfxInit's six


def test_what_is_shared_is_charged_once_and_freed_last(new_game):
    game, material = new_game("handheld"), textured(256, format="rgb565")
    before = game.memory.assets
    users = [
        game.spawn(pe.Mesh.cube(), material=material, name="crate"),
        game.spawn_many(pe.Mesh.cube(), [(0, 0, 0)], material=material),
        game.emit(texture=material.texture),
        game.hud.sprite(material.texture),
    ]
    assert [pool for pool, _ in charged(game, "crate")] == ["linear"]
    spawned = game.memory.assets
    game.step()
    assert game.memory.assets == spawned
    for user in users:
        assert charged(game, "big") == [("vram", 131_072)]
        user.destroy()
    assert game.memory.assets == before


def test_going_over_raises_and_leaves_the_game_as_it_was(new_game):
    game = new_game("handheld")
    for _ in range(7):
        game.spawn(pe.Mesh.cube(), material=textured(1024, format="rgba8"))
    assert charged(game, "big") == [("linear", 4 * MIB)] * 7  # too big for a bank
    before = game.memory.assets, game.state_hash()
    with pytest.raises(pe.BudgetError, match=r"'last' needs 4,194,304 bytes.*free in linear.*smaller"):
        game.spawn(pe.Mesh.sphere(), material=textured(1024, "last", format="rgba8"))
    assert (game.memory.assets, game.state_hash(), game.memory.fits) == (*before, True)


def test_with_warn_the_game_goes_on(new_game):
    game = new_game("handheld", budget="warn")
    with pytest.warns(pe.BudgetWarning, match="sparks") as caught:
        emitter = game.emit(capacity=10**6, name="sparks")
    assert caught[0].filename == __file__
    emitter.destroy()
    assert not game.memory.fits
    assert game.memory.pools["linear"].peak > 32 * MIB > game.memory.pools["linear"].used


def test_a_format_shows_its_loss(new_game):
    game = new_game("handheld")
    game.spawn(pe.Mesh.cube(), position=(0, 0, -2), material=textured(100, format="rgba4"))
    assert picture(game)[120, 200].tolist() == [85] * 3
    assert charged(game, "big") == [("vram", 128 * 128 * 2)]


@pytest.mark.parametrize("name", built_in_profiles())
def test_a_profile_can_extend_another(tmp_path, new_game, name):
    (tmp_path / "mine.toml").write_text(f'extends = "{name}"\n[screen]\nwidth = 320')
    game = new_game(tmp_path / "mine.toml")
    assert (game.platform, game.size) == ("mine", (320, load_profile(name).screen.height))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[screen]\nwidht = 1", "'screen.widht'; did you mean 'width'"),
        ("[screen]\nwidth = 0", "screen.width must be from 1"),
        ("[memory.pools.vram]\nsize = '6'", "memory.pools.vram.size must be a whole number"),
        ("[memory.placement]\nmesh = ['rom']", "memory.placement.mesh"),
        ("[screen", "2.*not valid TOML"),
        ("format = 3", "format 3"),
    ],
)
def test_a_wrong_profile_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(f'extends = "handheld"\n{text}\n')
    with pytest.raises(pe.AssetError, match=rf"mine\.toml.*{cause}"):
        pe.Game(tmp_path / "mine.toml", headless=True)
