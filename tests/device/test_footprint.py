import dataclasses

import numpy as np
import pytest
from helpers import flat, seeds
from hypothesis import given

import pyengine as pe
from pyengine.core.meshing.index_splitting import part_sizes
from pyengine.device.footprint import fixed_charges
from pyengine.device.profile import built_in_profiles, load_profile

MIB = 2**20


def show(game, name, width, height, format):
    texture = pe.Texture(np.zeros((height, width), np.uint8), name=name, format=format)
    return game.spawn(pe.Mesh.cube(), material=flat(texture=texture))


def asset(game, name):
    return next(each for each in game.memory.assets if each.name == name)


@given(seeds)
def test_parts_are_filled_in_order(seed):
    triangles, parts = np.random.default_rng(seed).integers(0, 20, (30, 3), np.int32), [set()]
    for corners in map(set, triangles.tolist()):
        if len(parts[-1] | corners) > 8:
            parts.append(set())
        parts[-1] |= corners
    assert part_sizes(triangles, 20, 8) == [len(part) for part in parts]


@pytest.mark.parametrize(
    ("platform", "size", "detail"),
    [
        ("handheld", (70_000 + 2) * (6 + 4) + 69_998 * 3 * 2, "69,998 triangles, split into 2 parts"),
        ("desktop", 70_000 * (12 + 12) + 69_998 * 3 * 4, "69,998 triangles"),
    ],
)
def test_a_long_strip_is_split_and_two_vertices_repeat(new_game, platform, size, detail):
    game, strip = new_game(platform), np.arange(69_998)[:, None] + (0, 1, 2)
    points = np.column_stack([np.linspace(0, 60, 70_000), np.arange(70_000) % 2, np.zeros(70_000)])
    game.spawn(pe.Mesh(points, strip), name="strip")
    assert 0 <= asset(game, "strip").bytes - size < 128
    assert asset(game, "strip").detail == detail


def test_a_texture_spills_when_vram_is_free_but_in_pieces(new_game):
    game = new_game("handheld")
    halves = [show(game, f"half {number}", 512, 512, "rgb565") for number in range(9)]
    assert not any(each.spilled for each in game.memory.assets)
    for half in halves[0:2] + halves[4:6]:  # they went to each bank in turn
        half.destroy()
    vram = game.memory.pools["vram"]
    assert sum(size for _, size in vram.holes) == vram.limit - vram.used > 2 * MIB > vram.largest_free
    show(game, "whole", 1024, 1024, "rgb565")
    assert (asset(game, "whole").pool, asset(game, "whole").spilled) == ("linear", True)
    assert game._runtime.ledger.spilled_share("texture") == pytest.approx(2 / (2 + 5 * 0.5))


def test_the_lower_screen_and_the_second_eye_are_charged():
    def vram(**options):
        charges = fixed_charges(load_profile("handheld"), (400, 240), **options)
        return sum(size for _, kind, size, _ in charges if kind == "target")

    assert vram() == 400 * 240 * 8 + 320 * 240 * 4
    assert vram(stereo=True) - vram() == 400 * 240 * 8


def test_the_ps1_holds_two_frames_and_two_tables(new_game):
    game = new_game("ps1")
    game.spawn(pe.Mesh.cube(), name="cube")
    assert game.memory.pools["vram"].used == 2 * 150 * 1024
    assert asset(game, "ordering tables").bytes == 2 * 4096 * 4
    assert asset(game, "cube").bytes == 24 * (8 + 4 + 2) + 36 * 2


def test_bodies_are_charged_while_they_live(new_game):
    game = new_game("handheld")
    before = game.memory.assets
    coins = [game.spawn(body=pe.Body.sphere(1)) for _ in range(65)]
    assert [(each.pool, each.bytes) for each in game.memory.assets if each.name == "bodies"] == [("heap", 64 * 448)] * 2
    for coin in coins:
        coin.destroy()
    assert game.memory.assets == before


def test_the_built_in_profiles():
    assert set(built_in_profiles()) >= {"desktop", "handheld", "handheld-new", "arm-linux"}
    pools = load_profile("handheld-new").memory.pools
    assert (pools["heap"].size + pools["linear"].size, pools["vram"].banks) == (124 * MIB, 2)
    assert load_profile("desktop").costs is None


def test_a_changed_cost_is_no_longer_called_fitted(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "handheld"\n[costs]\ndraw = { value = 5 }')
    mine, base = load_profile(tmp_path / "mine.toml").costs, load_profile("handheld").costs
    assert (mine.draw.value, mine.draw.basis, base.draw.basis) == (5, "assumed", "fitted")
    assert dataclasses.replace(mine, draw=base.draw) == base


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("draws = { value = 5 }", "'costs.draws'; did you mean 'draw'"),
        ("draw = { value = -5 }", "costs.draw.value"),
        ("draw = { value = nan }", "costs.draw.value"),
        ("draw = 5", "costs.draw must be a table"),
    ],
)
def test_a_wrong_cost_is_named(tmp_path, line, cause):
    (tmp_path / "mine.toml").write_text(f'extends = "handheld"\n[costs]\n{line}')
    with pytest.raises(pe.AssetError, match=cause):
        load_profile(tmp_path / "mine.toml")
