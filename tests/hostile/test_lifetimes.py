"""Things that are used after they have gone, or that go while they are in use."""

import copy
import dataclasses
import gc
import pickle
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import flat, picture
from roads import ring

import pyengine as pe

CUBE = pe.Mesh.cube()


def charged(game):
    return sorted((asset.name, asset.bytes) for asset in game.memory.assets)


def test_a_crowds_array_outlives_its_crowd_and_its_game():
    with pe.Game(headless=True, renderer="software", size=(8, 8)) as game:
        crowd = game.spawn_many(CUBE, np.ones((1000, 3)))
        kept = crowd.positions
        game.step()
    del game, crowd
    gc.collect()
    others = [np.full((1000, 3), 7, np.float32) for _ in range(8)]  # which would be given its memory
    kept += 1
    assert (kept == 2).all()
    assert (np.array(others) == 7).all()


@pytest.mark.parametrize("physics", ["bullet", "box2d"])
def test_a_game_that_nobody_closes_is_collected(physics):
    game = pe.Game(headless=True, renderer="software", size=(8, 8), physics=physics)
    pe.Race(game, ring()).add(CUBE, body=pe.Body.box(1))
    game.emit(rate=99), game.hud.text("a"), game.spawn(pe.GridMap([[1, 0, 1]])), game.audio.play(pe.Sound([0]))
    game.debug.view = "overdraw"
    game.step()
    game = weakref.ref(game)
    gc.collect()
    assert game() is None


def test_scenery_too_large_to_merge_is_refused(game):
    scenery = pe.Scenery()
    scenery.add(pe.Mesh.plane(255), pe.Places(np.zeros((2**16, 3))), casts=False)  # 2**32 vertices
    with pytest.raises(pe.BadValueError, match="too many to merge"):
        game.spawn(scenery)


def test_a_crowd_that_was_spoilt_names_the_row_and_can_be_mended(game):
    crowd = game.spawn_many(CUBE, [(0, 0, -5)] * 3, name="herd")
    crowd.positions[2, 1] = np.nan
    with pytest.raises(pe.BadValueError, match=r"positions\[2\] of the crowd 'herd'"):
        game.step()
    crowd.positions[2, 1] = 0
    game.step()
    assert game.stats.visible == 3


def test_a_sound_cannot_be_freed_under_the_mixer(game):
    sound = pe.Sound(np.full(100_000, 0.5), rate=44100)
    game.audio.play(sound)
    with pytest.raises(ValueError, match="does not own its data"):
        sound.samples.resize(0, refcheck=False)
    del sound
    game.audio._mixer.mix(out := np.empty((64, 2), np.float32))
    assert out == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps, lambda it: pickle.dumps(it, 0)])
def test_handles_cannot_be_duplicated(new_game, duplicate):
    game = new_game(physics="box2d")
    thing, race = game.spawn(body=pe.Body.box(1)), pe.Race(game, ring())
    handles = [game, thing, thing.body, game.camera, game.hud, game.audio, game.physics, game.emit(), race, race.add()]
    handles += [game.spawn_many(CUBE, [(0, 0, 0)]), game.after(1, int), game.hud.text(), game.audio.play(pe.Sound([0]))]
    for handle in handles:
        with pytest.raises(TypeError, match=f"{type(handle).__name__}"):
            duplicate(handle)
    game.step()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_assets_can_be_duplicated_even_while_in_use(game, duplicate):
    model = pe.Model([(CUBE, flat(texture=pe.Texture(np.eye(4))))])
    shown = game.spawn(model, position=(0, 0, -2), body=duplicate(pe.Body.box(1)))
    before = picture(game)
    shown.show(duplicate(model))
    assert before.any()
    assert np.array_equal(picture(game), before)


def test_objects_that_no_game_made_say_so(game):
    for kind in (pe.GameObject, pe.Emitter, pe.Vehicle):
        with pytest.raises(pe.StateError, match="in no game"):
            game.spawn(parent=kind())
    for use in (lambda it: it.game, lambda it: it.material, lambda it: it.x, lambda it: it.show(CUBE)):
        with pytest.raises(pe.StateError, match="in no game"):
            use(pe.GameObject())
    with pytest.raises(pe.StateError, match="in no game"):
        pe.Emitter().burst(1)


def test_init_may_be_skipped_or_repeated(game):
    class Skipper(pe.GameObject):
        def __init__(self):
            self.x = 4

    class Repeater(pe.GameObject):
        def __init__(self):
            super().__init__()
            super().__init__()

    things = [game.spawn(CUBE, cls=kind, position=(0, 0, -20)) for kind in (Skipper, Repeater)]
    for each in (*things, game.emit()):
        each.__init__()
    race = pe.Race(game, ring())
    race.__init__(game, ring())
    with pytest.raises(pe.StateError, match="only once"):
        game.__init__(headless=True)
    game.step()
    assert ([thing.x for thing in things], game.stats.visible) == ([4, 0], 2)
    game.close()
    assert charged(game) == []


def test_a_class_that_cannot_be_spawned_leaves_nothing(game):
    @dataclasses.dataclass
    class ByValue(pe.GameObject):
        health: int = 3

    class Named(pe.GameObject):
        name = property(lambda self: "fixed")

    before = game.state_hash(), charged(game)
    with pytest.raises(TypeError, match="eq=False"):
        game.spawn(cls=ByValue)
    with pytest.raises(AttributeError, match="name"):
        game.spawn(cls=Named)
    assert (game.state_hash(), charged(game)) == before


def test_an_object_that_breeds_as_it_dies_still_goes(game):
    born = []

    class Hydra(pe.GameObject):
        def on_destroy(self):
            assert len(born) < 100
            born.append(game.spawn(cls=Hydra, parent=self))

    game.spawn(cls=Hydra).destroy()
    assert [each.exists for each in born] == [False]


def test_a_child_can_be_saved_only_before_its_own_hook(game):
    class Parent(pe.GameObject):
        def on_destroy(self):
            saved.parent = None

    class Leaver(pe.GameObject):
        def on_destroy(self):
            self.parent = None

    parent = game.spawn(cls=Parent)
    saved, leaver = game.spawn(parent=parent), game.spawn(parent=parent, cls=Leaver)
    parent.destroy()
    assert (saved.exists, leaver.exists) == (True, False)


def test_a_value_may_destroy_the_object_that_it_is_for(game):
    class Trap:
        def __float__(self):
            thing.destroy()
            return 1.0

        def to_model(self):
            thing.destroy()
            return pe.Model([(CUBE, flat())])

    before = charged(game)
    for spring in (
        lambda it: setattr(it, "x", Trap()),
        lambda it: it.look_at((Trap(), 0, 0)),
        lambda it: it.show(Trap()),
    ):
        thing = game.spawn()
        with pytest.raises(pe.StateError, match="destroyed"):
            spring(thing)
    assert charged(game) == before


def test_a_hierarchy_may_be_far_deeper_than_the_stack(game):
    root = leaf = game.spawn()
    for _ in range(5000):
        leaf = game.spawn(position=(1, 0, 0), parent=leaf)
    game.step()
    assert leaf.world_position == (5000, 0, 0)
    with pytest.raises(pe.BadValueError, match="its own ancestor"):
        root.parent = leaf
    root.destroy()
    assert not leaf.exists


@pytest.mark.parametrize("physics", [None, "bullet", "box2d"])
def test_transforms_that_overflow_stop_nothing(new_game, physics):
    game = new_game(physics=physics)
    giant = game.spawn(
        CUBE, scale=1e200, parent=game.spawn(scale=1e200), position=(1e200, 0, 0), body=pe.Body.sphere(1)
    )
    game.spawn(scale=1e200, parent=giant.parent, body=pe.Body.sphere(1))
    game.spawn(body=pe.Body.box(1))
    if physics:
        game.physics.keep_near(giant)
    game.step(2)
    for name in ("world_position", "world_matrix"):
        with pytest.raises(pe.BadValueError, match="finite"):
            getattr(giant, name)


def test_a_changed_body_is_checked_as_a_new_one_is():
    for field, value in {"mass": np.nan, "radius": -1, "layer": 99, "shape": "egg", "points": np.ones((2, 2))}.items():
        with pytest.raises(pe.BadValueError, match=field):
            dataclasses.replace(pe.Body.box(1), **{field: value})


def _in_collision(game, deed):
    class Hit(pe.GameObject):
        def on_collision(self, contact):
            deed(self, contact.other)

    for x in (0, 0.3, 0.6):
        game.spawn(CUBE, position=(x, 0, -5), body=pe.Body.box(1), cls=Hit)


def _in_update(game, deed):
    class Busy(pe.GameObject):
        def update(self, dt):
            deed(self, other)

    other = game.spawn(CUBE, position=(0, 0, -5), body=pe.Body.box(1))
    game.spawn(cls=Busy)


def _in_race(game, deed):
    race = pe.Race(game, ring(), countdown=0)
    first, second = race.add(CUBE, body=pe.Body.box(1)), race.add(CUBE)
    race.on("respawn")(lambda event: deed(first, second))
    first.respawn(), second.respawn()


def _in_button(game, deed):
    game.hud.button("go", lambda: deed(game.spawn(), game.spawn(body=pe.Body.box(1))))
    game.input.press(pe.Key.A)


@pytest.mark.parametrize("physics", [None, "bullet", "box2d"])
@pytest.mark.parametrize("place", [_in_collision, _in_update, _in_race, _in_button])
def test_a_callback_may_do_anything_but_step(new_game, physics, place):
    game, done = new_game(physics=physics), []
    empty = charged(game)

    def deed(one, other):
        if done:
            return
        done.append(game.tick)
        for reentry in (game.step, game.run):
            with pytest.raises(pe.StateError, match="inside its own tick"):
                reentry()
        one.destroy(), other.destroy(), game.hud.clear()
        for x in range(70):  # enough to move the core's arrays
            game.spawn(CUBE, position=(2 * x, 9, 0), body=pe.Body.box(1))
        game.screenshot()
        ending()

    for ending, state in ((lambda: game.change_scene(id), "loop"), (game.close, "close")):  # noqa: B007
        done.clear(), game.input.release(), game.step()
        place(game, deed)
        game.step(3)
        assert (bool(done), game.state) == (True, state)
        assert charged(game) == (empty if state == "loop" else [])


def test_a_hook_may_close_the_game_outside_a_tick(new_game):
    for hook in ("on_spawn", "on_destroy"):
        game = new_game()
        game.spawn(CUBE, cls=type("Closer", (pe.GameObject,), {hook: lambda self: self.game.close()})).destroy()
        assert (game.state, charged(game)) == ("close", [])


def test_another_thread_may_only_ask_a_game_to_quit(new_game, renderer):
    game = new_game(renderer=renderer, physics="box2d")
    thing = game.spawn(CUBE, position=(0, 0, -4), body=pe.Body.box(1, static=True))
    crowd, text, running = game.spawn_many(CUBE, [(2, 0, -4)]), game.hud.text("a"), threading.Event()
    before = picture(game)
    game.on_update(lambda dt: running.set())
    deeds = [game.step, game.close, game.screenshot, game.spawn, thing.destroy, crowd.destroy, text.destroy]
    deeds += [game.hud.text, lambda: thing.show(None), lambda: game.change_scene(id), lambda: thing.body.velocity]

    def meddle():
        try:
            running.wait()
            for deed in deeds:
                with pytest.raises(pe.StateError, match="thread that opened"):
                    deed()
        finally:
            game.quit()

    with ThreadPoolExecutor(1) as thread:
        meddling = thread.submit(meddle)
        try:
            game.run()
        finally:
            running.set()
    meddling.result()
    assert np.array_equal(picture(game), before)
