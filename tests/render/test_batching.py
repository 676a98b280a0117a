"""With no instancing, what is still or small shares draw calls, in memory that the game leaves free."""

import numpy as np
import pytest
from helpers import busy_scene, picture

import pyengine as pe
from pyengine.devtools.profiling.estimate.workload import WorkCounter
from pyengine.game import runtime_of

CUBE, BALL, GLOBE = pe.Mesh.cube(), pe.Mesh.sphere(12), pe.Mesh.sphere(64)


@pytest.fixture
def game(new_game):
    return new_game("handheld", renderer="software")


def with_buffer(new_game, tmp_path, size):
    (path := tmp_path / "own.toml").write_text(f'extends = "handheld"\n[drawing]\nbatch_buffer = {size}\n')
    return new_game(path, renderer="software")


def row(game, mesh, count=10, **options):
    return [game.spawn(mesh, position=(x % 10 - 5, x // 10 % 5, -20), **options) for x in range(count)]


def calls(game):
    game.step()
    assert game.stats.draw_calls == sum(share.draw_calls for share in game.stats.by_object())
    return game.stats.draw_calls


def batch_bytes(game):
    return sum(asset.bytes for asset in game.memory.assets if asset.name == "batches")


def test_still_things_take_one_call_for_each_material_whatever_their_meshes_and_colours(game):
    row(game, CUBE, material=pe.Material(color="red"))
    row(game, BALL, material=pe.Material(color="blue"))
    game.spawn_many(BALL, [(x, -2, -20) for x in range(5)], static=True)
    assert calls(game) == 1
    row(game, BALL, material=pe.Material(texture=pe.Texture(np.zeros((8, 8, 3), np.uint8))))
    row(game, BALL, material=pe.Material(fog=False))
    assert calls(game) == 3
    row(game, GLOBE, 2)
    assert calls(game) == 5


def test_what_moves_leaves_its_batch_unless_it_is_small_and_rejoins_once_it_rests(game):
    movers = row(game, CUBE)[:3] + row(game, BALL)[:4]
    assert calls(game) == 1
    for mover in movers:
        mover.y += 1
    assert calls(game) == 1 + 4
    game.step(70)
    assert calls(game) == 1


def test_only_what_is_new_in_view_or_has_moved_is_written(game):
    cubes, counter = row(game, CUBE), WorkCounter(runtime_of(game))
    game.step()
    assert (counter.count().batched_vertices, counter.count().batched_triangles) == (0, 120)
    cubes[0].x += 1
    game.spawn(BALL, position=(0, 3, -20))
    game.step()
    assert counter.count().batched_vertices == 24 + game.stats.vertices - 240


def test_blended_things_share_a_call_only_with_their_neighbours_in_depth(game):
    glass, glow = pe.Material(blend="alpha", depth_prepass=False), pe.Material(blend="add")
    for depth, material in enumerate([glass, glass, glass, glow, glass, glass, glow]):
        game.spawn(CUBE, position=(0, 0, -5 - 2 * depth), material=material)
    assert calls(game) == 4


def test_the_picture_and_the_culling_are_as_without_batches(new_game, tmp_path):
    results = []
    for size in (0, 2 << 20):
        game = with_buffer(new_game, tmp_path, size)
        busy_scene(game, np.random.default_rng(2))
        row(game, BALL, 50, parent=game.camera)
        game.camera.far = 30
        results.append((picture(game).tobytes(), game.stats.triangles, game.stats.culled, game.stats.draw_calls))
    assert results[0][:3] == results[1][:3]
    assert results[0][3] > results[1][3]


def test_their_memory_is_charged_and_goes_with_the_meshes(game):
    before = game.memory.pools["linear"].used
    balls = row(game, BALL, 50)
    game.step()
    needed = 50 * (24 * len(BALL.positions) + 6 * len(BALL.triangles))
    assert needed <= batch_bytes(game) < needed + 16384
    for ball in balls:
        ball.destroy()
    assert game.memory.pools["linear"].used == before


def test_what_the_buffer_cannot_hold_is_drawn_alone(new_game, tmp_path):
    game = with_buffer(new_game, tmp_path, 10 * (24 * 24 + 6 * 12) + 100)
    row(game, CUBE, 50)
    assert calls(game) == 1 + 40


def test_batches_never_keep_an_asset_out(game):
    row(game, BALL, 50)
    free = game.memory.pools["linear"].largest_free
    assert calls(game) == 1
    runtime_of(game).ledger.charge("nearly all", "sound", free - 16384)
    held = 16384 // (24 * len(BALL.positions) + 6 * len(BALL.triangles))
    assert (calls(game), batch_bytes(game), game.memory.fits) == (1 + 50 - held, 16384, True)
