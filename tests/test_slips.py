"""What a newcomer gets wrong, and what they are told."""

import json
from functools import partial

import pytest
from helpers import command

import pyengine as pe


class Player:
    def idle(self):
        pass

    def move(self, dt, speed=1):
        pass


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda game: game.on_update(Player().idle), r"must take \(dt\), but idle takes \(\)"),
        (lambda game: game.every(1, Player().move), r"must take \(\), but move takes \(dt, speed\)"),
        (lambda game: game.on_press(pe.Key.A)(lambda key: None), r"must take \(\)"),
        (lambda game: game.change_scene(lambda: None), r"must take \(game\)"),
        (lambda game: game.on_press("Space"), "bound to pe.Key.A"),
        (lambda game: game.on_press("j"), "game.input.bind"),
        (lambda game: game.spawn(pe.Mesh.cube), "cube is a function; call it"),
        (lambda game: game.screenshot("shot.png"), r"screenshot\(\).save\('shot.png'\)"),
        (lambda game: pe.Model("ship.obj"), r"load_model\('ship.obj'\)"),
    ],
)
def test_the_way_out_is_named(game, slip, message):
    with pytest.raises((TypeError, ValueError), match=message):
        slip(game)
    game.step()


@pytest.mark.parametrize("update", [Player().move, lambda *_: None, partial(Player.move, Player()), abs])
def test_any_function_that_can_take_dt_will_do(game, update):
    assert game.on_update(update) is update
    game.step()


def test_a_hook_that_would_never_run_is_warned_of():
    with pytest.warns(UserWarning, match="Orb.on_update; name it update"):
        type("Orb", (pe.GameObject,), {"on_update": lambda self, dt: None})


def test_a_tap_is_heard_each_time_and_holds_nothing(game):
    heard = []
    game.on_press(pe.Key.A)(lambda: heard.append(game.tick))
    game.input.press(pe.Key.A)
    for _ in range(3):
        game.step(2)
        game.input.tap(pe.Key.A)
    assert (heard, game.input.hold) == ([1, 3, 5], 0)


def test_a_spawn_takes_all_three_angles(game):
    assert game.spawn(yaw=10, pitch=20, roll=30).rotation.angles() == pytest.approx((10, 20, 30))


def test_a_large_texture_is_shrunk_in_proportion():
    stripes = [[0, 200] * 4] * 4
    assert pe.Texture(stripes, max_size=4).pixels[..., 0].tolist() == [[100] * 4] * 2
    assert pe.Texture(stripes, max_size=9).size == (8, 4)


def test_a_missing_file_comes_with_the_scripts_line(tmp_path):
    (tmp_path / "game.py").write_text("import pyengine as pe\ndef setup(game):\n    pe.Texture('lief.png')")
    assert command("run", tmp_path, "--headless").stderr == "Error: lief.png: there is no such file [game.py:3]\n"


def test_a_project_sets_its_tick_rate(tmp_path):
    (tmp_path / "game.py").write_text("def setup(game): print('rate', round(1 / game.dt))")
    (tmp_path / "pyproject.toml").write_text("[tool.pyengine]\ntick_rate = 30")
    assert "rate 30" in command("profile", tmp_path, "--frames", 1).stdout
    assert "rate 30" in command("run", ".", "--headless", "--frames", 1, "--record", "r.json", cwd=tmp_path).stdout
    assert json.loads((tmp_path / "r.json").read_text())["tick_rate"] == 30
    (tmp_path / "pyproject.toml").write_text("[tool.pyengine]\ntickrate = 30")
    done = command("run", tmp_path, "--headless")
    assert (done.returncode, "did you mean 'tick_rate'" in done.stderr) == (2, True)
