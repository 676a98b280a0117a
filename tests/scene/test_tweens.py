import math

import numpy as np
import pytest

import pyengine as pe

PENNER = {
    "linear": lambda t: t,
    "in": lambda t: t**2,
    "out": lambda t: t * (2 - t),
    "smooth": lambda t: 3 * t**2 - 2 * t**3,
    "overshoot": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
    "bounce": lambda t: min(7.5625 * (t - centre / 2.75) ** 2 + floor for centre, floor in BOUNCES),
}
BOUNCES = (0, 0), (1.5, 0.75), (2.25, 0.9375), (2.625, 0.984375)


def trail(game, read, ticks):
    return [(game.step(draw=False), read())[1] for _ in range(ticks)]


@pytest.mark.parametrize("ease", PENNER)
def test_a_tween_follows_its_curve_and_ends_exactly(new_game, ease):
    game, ended = new_game(), []
    thing = game.spawn(position=(1, 2, 3))
    tween = game.tween(
        thing, 0.5, x=0.1, yaw=720, scale=3, ease=ease, delay=0.1, on_end=lambda: ended.append(game.tick)
    )
    expected = [1 - 0.9 * PENNER[ease](min(max(tick - 6, 0) / 30, 1)) for tick in range(1, 41)]
    assert trail(game, lambda: thing.x, 40) == pytest.approx(expected)
    assert (thing.position, thing.yaw, thing.scale, ended) == ((0.1, 2, 3), 720, (3, 3, 3), [36])
    assert not tween.running and not game._runtime.scene.systems


def test_a_spin_a_bob_a_path_and_a_script_all_add_up(new_game):
    game = new_game()
    thing = game.spawn()
    game.follow_path(thing, [(0, 1, 0), (3, 1, 0), (3, 1, 4)], 6, repeat="loop")
    game.spin(thing, -30, axis="z")
    game.bob(thing, 0.5, 2)
    game.on_update(lambda dt: setattr(thing, "y", thing.y + dt))
    for tick, place in enumerate(trail(game, lambda: thing.position, 300), 1):
        along, time = tick / 10 % 12, tick / 60
        x, z = (np.interp(along, (0, 3, 7, 12), each) for each in ((0, 3, 3, 0), (0, 0, 4, 0)))
        assert tuple(place) == pytest.approx((x, 1 + time + 0.5 * math.sin(math.pi * time), z), abs=1e-9)
    assert thing.roll == pytest.approx(-150)


def test_a_path_there_and_back_waits_at_each_end(new_game):
    game = new_game()
    game.follow_path(thing := game.spawn(), [(0, 0, 0), (2, 0, 0)], 2, wait=1)
    expected = np.interp(np.arange(1, 481) / 60 % 4, (0.5, 1.5, 2.5, 3.5), (0, 2, 2, 0))
    assert trail(game, lambda: thing.x, 480) == pytest.approx(expected, abs=1e-9)


def test_a_later_tween_takes_over_only_what_it_names(new_game):
    game = new_game()
    thing = game.spawn()
    first, turn = game.tween(thing, 1, position=(6, 6, 6)), game.tween(thing, 1, yaw=90, on_end=pytest.fail)
    game.step(10)
    game.tween(thing, 0.1, y=-1, yaw=5)
    assert first.running and not turn.running
    game.step(60)
    assert (thing.position, thing.yaw) == ((6, -1, 6), 5)


def test_a_widgets_goes_on_in_a_pause_and_an_objects_does_not(new_game):
    game = new_game()
    thing, text, coin = game.spawn(), game.hud.text("a", color="black"), game.hud.sprite(None, size=(20, 10))
    game.spin(thing)
    game.spin(coin, 120)
    game.tween(text, 1, position=(10, 20), color=(200, 100, 0, 55), scale=3, ease="linear")
    game.paused = True
    game.step(30)
    assert (thing.yaw, text.color, text.scale) == (0, (100, 50, 0, 155), pytest.approx(2))
    assert (*text.position, *coin.size) == pytest.approx((5, 10, 10, 10))


def test_it_ends_with_its_target_or_its_scene_and_frees_its_memory(new_game):
    game = new_game("handheld")
    thing, text = game.spawn(), game.hud.text("a")
    before = sum(pool.used for pool in game.memory.pools.values())
    tweens = [game.tween(thing, 1, x=1, on_end=pytest.fail), game.bob(text), game.spin(game.camera)]
    assert sum(pool.used for pool in game.memory.pools.values()) > before
    thing.destroy()
    game.step(70)
    assert [each.running for each in tweens] == [False, True, True]
    game.change_scene(lambda game: None)
    game.step()
    scene = game._runtime.scene
    assert not (any(each.running for each in tweens) or game.camera.yaw or scene.systems or scene.hud_systems)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g, o: g.tween(o, 1), "say what to change"),
        (lambda g, o: g.tween(o, 1, color="red"), "choose from position"),
        (lambda g, o: g.tween(o, 1, x=1, ease="wobble"), "ease"),
        (lambda g, o: g.tween(o, 1, x=1, repeat="back", on_end=int), "never ends"),
        (lambda g, o: g.follow_path(o, [(0, 0, 0)]), "two points"),
        (lambda g, o: g.spin(g.hud.text("a")), "only a sprite"),
    ],
)
def test_a_mistake_is_named_and_starts_nothing(new_game, call, message):
    game = new_game()
    with pytest.raises(pe.BadValueError, match=message):
        call(game, game.spawn())
    assert not game._runtime.scene.systems and not game._runtime.scene.hud_systems
