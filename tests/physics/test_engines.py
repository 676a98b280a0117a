"""Choosing an engine, and its place in the ledger, the profiler and the debug views."""

import subprocess
import sys

import numpy as np
import pytest

import pyengine as pe


def test_a_missing_library_names_the_command_that_installs_it(engine, monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet" if engine == "bullet" else "pyb2d3", None)
    monkeypatch.delitem(sys.modules, f"pyengine.physics.{engine}", raising=False)
    with pytest.raises(pe.PlatformError, match=rf'pip install "pyengine-handheld\[{engine}\]"'):
        pe.Game(headless=True, renderer="software", physics=engine)


def test_bullet_prints_nothing(open_game):
    open_game("bullet")
    script = """import pyengine as pe
with pe.Game(headless=True, renderer="software", physics="bullet") as game:
    game.spawn(body=pe.Body.mesh(pe.Mesh.cube()))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (lambda: pe.Game(headless=True, physics="bulet"), "did you mean 'bullet'"),
        (lambda: pe.Game(headless=True, physics="bullet", plane="xz"), "has a plane"),
        (lambda: pe.Body.box(1, friction=-1), "friction"),
        (lambda: pe.Body.box(1, layer=15), "layer"),
        (lambda: pe.Body.box(1, static=True, kinematic=True), "not both"),
        (lambda: pe.Body.capsule(1, 1), "height"),
        (lambda: pe.Body.mesh(pe.Mesh.cube(), static=False), "always static"),
        (lambda: pe.Body.hull([(0, 0, 0)] * 5), "3 different"),
        (lambda: pe.Chassis(gears=(1, 2)), "gears"),
    ],
)
def test_bad_values_are_named(wrong, message):
    with pytest.raises(pe.BadValueError, match=message):
        wrong()


def test_a_setup_may_choose_the_engine_once(open_game, engine):
    open_game(engine)
    with pe.Game(headless=True, renderer="software") as game:
        assert game.physics.engine is None
        assert game.use_physics(engine) is game.use_physics(engine) is game.physics
        with pytest.raises(pe.StateError, match="one physics engine"):
            game.use_physics("box2d", "xz")
        ball = game.spawn(body=pe.Body.sphere(1))
        game.step(30, draw=False)
        assert ball.y < -1


def test_a_new_scene_frees_the_ledger_and_plays_the_same(open_game, engine):
    game = open_game(engine)

    def entries():
        return [asset.name for asset in game.memory.assets if "physics" in asset.name]

    def pile():
        game.spawn(name="ground", scale=30, body=pe.Body.mesh(pe.Mesh.plane(4)))
        crates = [game.spawn(position=(0.3 * i, 1 + i, 0), body=pe.Body.box(0.9)) for i in range(6)]
        game.step(90, draw=False)
        return [part for crate in crates for part in crate.position]

    first = pile()
    assert sorted(entries()) == ["ground physics shape", "physics bodies", f"physics engine ({engine})"]
    game.change_scene(lambda game: None)
    assert entries() == [f"physics engine ({engine})"]
    assert pile() == pytest.approx(first, abs=0.05)


def test_two_games_side_by_side_have_one_hash(open_game, engine):
    games = [open_game(engine), open_game(engine)]
    for game in games:
        game.spawn(body=pe.Body.box((20, 1, 20), static=True))
        last = [game.spawn(position=(0.3 * i, 1 + i, 0), body=pe.Body.box(0.9)) for i in range(6)][-1]
    for game in games * 60:
        game.step(draw=False)
    assert games[0].state_hash() == games[1].state_hash()
    last.body.velocity = (1, 0, 0)
    assert games[0].state_hash() != games[1].state_hash()


def test_the_debug_view_draws_a_body_where_it_is(open_game, engine):
    game = open_game(engine)
    game.camera.fov, game.debug.view = 90, "physics"
    game.spawn(position=(0, 0, -4), body=pe.Body.box(2, static=True))
    rows, columns = np.nonzero(np.asarray(game.screenshot()).any(axis=2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == pytest.approx((40, 80, 60, 100), abs=1)
