"""Timers, hooks, markers and emitters end with their object or their scene."""

import gc
import weakref
from functools import partial, wraps

import numpy as np
import pytest

import pyengine as pe


class Turret(pe.GameObject):
    def __init__(self):
        self.calls = 0

    def turn(self, *arguments):
        self.calls += 1
        self.yaw += 10

    def turner(self):
        return lambda *arguments: self.turn()


def tapping(game):
    game.on_update(lambda dt: game.input.tap(pe.Key.A))


REPEATING = {
    "every": lambda game, function: game.every(0.05, function),
    "update": lambda game, function: game.on_update(function),
    "press": lambda game, function: (tapping(game), game.on_press(pe.Key.A)(function)),
    "button": lambda game, function: (tapping(game), game.hud.button("Turn", function)),
    "autopilot": lambda game, function: (setattr(game, "autopilot", True), game.on_autopilot(function)),
}


@pytest.mark.parametrize("register", REPEATING.values(), ids=REPEATING)
@pytest.mark.parametrize(
    "form", [lambda it: it.turn, lambda it: partial(it.turn, 1), lambda it: partial(Turret.turn, it), Turret.turner]
)
def test_an_objects_callback_ends_with_it(game, register, form):
    holder = game.spawn()
    turret = game.spawn(cls=Turret, parent=holder)
    register(game, form(turret))
    game.step(10, draw=False)
    calls = turret.calls
    holder.destroy()
    game.step(10, draw=False)
    assert turret.calls == calls > 1


def test_a_single_timer_ends_with_its_object_unless_it_is_a_function_that_needs_only_the_game(game):
    class Coin(Turret):
        def on_spawn(self):
            self.timer = game.after(0.1, self.turn)
            game.after(0.1, lambda: self.game.spawn(name="next coin") and ran.append("respawn"))
            game.after(0.1, lambda: ran.append(self.x))

        def on_destroy(self):
            game.after(0.1, self.afterwards)

        def afterwards(self):
            ran.append("afterwards")

    ran, coin = [], game.spawn(cls=Coin)
    coin.destroy()
    assert not coin.timer.active
    game.step(10, draw=False)
    assert (coin.calls, ran) == (0, ["respawn", "afterwards"])


def test_callbacks_do_not_keep_a_destroyed_object(game):
    turret = game.spawn(cls=Turret)
    game.after(999, turret.turn), game.every(999, turret.turner())
    game.on_press(pe.Key.Y)(turret.turn), game.on_close(turret.turn)
    turret.destroy()
    turret = weakref.ref(turret)
    gc.collect()
    assert turret() is None


def test_a_decorator_does_not_hide_a_yield_in_on_destroy(game):
    class Bomb(pe.GameObject):
        def fade(self):
            yield

        def on_destroy(self):
            return self.fade()

    with pytest.raises(TypeError, match="fade"):
        game.spawn(cls=Bomb).destroy()


def test_another_destroyed_object_is_still_an_error(game):
    class Watcher(pe.GameObject):
        def on_spawn(self):
            game.after(0, lambda: (self.name, other.x))

    (other := game.spawn(name="other")).destroy()
    game.spawn(cls=Watcher).destroy()
    with pytest.raises(pe.StateError, match="other"):
        game.step(2)


@pytest.mark.parametrize("what", ["target", "map"])
def test_a_marker_ends_with_its_target_or_its_map(game, what):
    car, chart = game.spawn(), game.hud.sprite(None, size=(40, 40))
    game.spawn()
    before = len(game.memory.assets)
    marker = game.hud.marker(car, chart, area=((0, 0), (9, 9)), texture=pe.Texture(np.zeros((8, 8, 3), np.uint8)))
    assert len(game.memory.assets) == before + 1
    (car if what == "target" else chart).destroy()
    assert (marker.exists, len(game.memory.assets)) == (False, before)


@pytest.mark.parametrize("parented", [False, True])
def test_a_spent_emitter_goes_once_the_script_lets_go(game, parented):
    parent = game.spawn() if parented else None
    kept = game.emit(life=0.1, parent=parent, name="kept")
    kept.burst(5)
    game.emit(life=0.1, parent=parent, name="burst").burst(5)
    game.emit(life=0.1, rate=1, parent=parent, name="slow")

    def names():
        return {asset.name.split()[0] for asset in game.memory.assets} & {"kept", "burst", "slow"}

    game.step(3, draw=False)
    assert names() == {"kept", "burst", "slow"}
    game.step(10, draw=False)
    assert names() == {"kept", "slow"} and kept.burst(5) == 5
    del kept
    game.step(10, draw=False)
    assert names() == {"slow"}


def test_when_a_spent_emitter_goes_makes_no_difference_to_the_state(new_game):
    def hash_of(held):
        game = new_game()
        for number in range(5):
            (emitter := game.emit(life=0.05)).burst(3)
            held.append(emitter) if held is not None else None
            del emitter
            game.step(6, draw=False)
            game.spawn(position=(number, 0, 0), parent=game.spawn())
        return game.state_hash()

    assert hash_of([]) == hash_of(None)


def test_sets_of_things_have_one_order_in_every_game(new_game):
    def orders(game):
        mesh = pe.Mesh.cube()
        makers = game.spawn, lambda: game.after(1, print), lambda: game.spawn_many(mesh, [(0, 0, 0)]), game.hud.text
        made = [[make() for _ in range(40)] for make in makers]
        return [[things.index(each) for each in set(things)] for things in made]

    assert orders(new_game()) == orders(new_game())


def test_a_closing_hook_runs_as_its_scene_ends_and_lets_it_go(game):
    saved, levels = [], []

    def level(game):
        cells, player = np.ones(8), game.spawn(position=(len(levels), 0, 0))
        levels.append(weakref.ref(cells))
        game.on_close(lambda: saved.append((player.x, cells[0])))

    level(game)
    for _ in range(3):
        game.change_scene(level)
    gc.collect()
    assert [each() is not None for each in levels] == [False, False, False, True]
    game.close()
    assert saved == [(0, 1), (1, 1), (2, 1), (3, 1)]


def test_the_first_scenes_hook_is_the_games_if_it_needs_nothing_in_that_scene(game):
    progress, saved = {"level": 1}, []
    game.spawn()
    game.on_close(lambda: saved.append((progress["level"], game.tick)))
    game.change_scene(lambda game: progress.update(level=2))
    game.step(3)
    game.close()
    assert saved == [(2, 3)]


def with_yield(*arguments):
    yield


async def with_async(*arguments):
    pass


class Callable:
    async def __call__(self, *arguments):
        yield


WAYS = REPEATING | {
    "after": lambda game, function: game.after(0, function),
    "close": lambda game, function: (game.on_close(function), game.close()),
    "scene": lambda game, function: game.change_scene(function),
    "run": lambda game, function: pe.run(function, ticks=1, headless=True, renderer="software", size=(8, 8)),
    "touch": lambda game, function: [
        game.spawn(cls=type("Coin", (pe.GameObject,), {"on_collision": staticmethod(function)}), body=pe.Body.box(1))
        for _ in range(2)
    ],
    "hook": lambda game, function: game.spawn(cls=type("Door", (pe.GameObject,), {"on_spawn": staticmethod(function)})),
}


@pytest.mark.parametrize("register", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(
    "function",
    [with_yield, with_async, partial(with_yield), Callable(), wraps(with_async)(lambda *_: with_async())],
)
def test_a_callback_that_would_never_run_is_refused(game, register, function):
    with pytest.raises(TypeError, match="`yield` or `async def`"):
        register(game, function)
        game.step(5, draw=False)
