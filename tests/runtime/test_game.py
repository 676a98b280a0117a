import gc
import math
import subprocess
import sys
import weakref

import numpy as np
import pytest
from helpers import flat, picture, small_game
from pytest import approx

import pyengine as pe
from pyengine.examples import cube, racer


def test_the_first_program(new_game):
    game = new_game("handheld", seed=1)
    cube.setup(game)
    assert game.state == "initialise"
    game.step(60)
    assert (game.state, game.tick, game.time) == ("loop", 60, approx(1))
    assert (game.stats.triangles, game.stats.draw_calls, game.stats.visible) == (12, 1, 1)
    assert game.screenshot().size == (400, 240)
    game.close()
    assert (game.state, game.memory.assets) == ("close", ())


def test_a_tick_runs_input_then_scripts_then_physics_then_particles(game):
    log, emitter = [], game.emit(rate=60)

    class Logger(pe.GameObject):
        def __init__(self):
            log.append(("init", self.x))

        def on_spawn(self):
            log.append("spawn")

        def update(self, dt):
            log.append(("update", dt))

        def on_collision(self, contact):
            log.append(("collision", emitter.alive))

        def on_destroy(self):
            log.append(("destroy", self.x))

    thing = game.spawn(cls=Logger, position=(0.5, 0, 0), body=pe.Body.sphere(1))
    game.spawn(body=pe.Body.sphere(1))
    game.on_press(pe.Key.A)(lambda: log.append("press"))
    game.input.press(pe.Key.A)
    game.step()
    thing.destroy()
    thing.destroy()
    game.step()
    assert log == [("init", 0.5), "spawn", "press", ("update", 1 / 60), ("collision", 0), ("destroy", 0.5)]


def test_spawning_and_destroying_during_an_update(game):
    log = []

    class Splitter(pe.GameObject):
        def update(self, dt):
            log.append(self.name)
            victim.destroy()
            self.destroy()
            game.spawn(cls=Splitter, name=self.name + "'")

    game.spawn(cls=Splitter, name="a")
    victim = game.spawn(cls=Splitter, name="b")
    game.step(2)
    assert log == ["a", "a'"]


def test_destroying_takes_the_children_but_not_the_camera(game):
    class Stubborn(pe.GameObject):
        def on_destroy(self):
            self.parent.destroy()
            raise KeyError("no")

    before, parent = game.memory.assets, game.spawn(pe.Mesh.cube())
    child, game.camera.parent = game.spawn(parent=parent, cls=Stubborn), parent
    with pytest.raises(KeyError):
        child.destroy()
    assert (parent.exists, child.exists, game.camera.parent, game.memory.assets) == (False, False, None, before)


def test_what_is_gone_raises(game):
    thing, crowd, emitter = game.spawn(), game.spawn_many(pe.Mesh.cube(), np.ones((3, 3))), game.emit()
    text, places = game.hud.text("a"), crowd.positions
    game.close()
    uses = [
        lambda: thing.x, lambda: thing.show(None), lambda: crowd.visible, lambda: emitter.burst(1),
        lambda: setattr(text, "text", "b"), lambda: game.camera.yaw, lambda: pe.GameObject().x,
        game.step, game.spawn, game.screenshot, game.hud.text,
    ]  # fmt: skip
    for use in uses:
        with pytest.raises(pe.StateError):
            use()
    places += 1
    assert places.sum() == 18


def test_misspellings_and_non_finite_numbers_raise(game):
    thing, crowd = game.spawn(), game.spawn_many(pe.Mesh.cube(), np.zeros((9, 3)), name="bees")
    for target in (thing, crowd, game, game.camera, game.input, game.emit(), game.hud.text(), pe.Material()):
        with pytest.raises(AttributeError):
            target.positon = 1
    for name, value in (("x", math.nan), ("yaw", math.inf), ("position", (0, math.nan, 0)), ("scale", math.inf)):
        with pytest.raises(pe.BadValueError, match=name):
            setattr(thing, name, value)
    crowd.positions[7, 2] = np.inf
    with pytest.raises(pe.BadValueError, match=r"positions\[7\] of the crowd 'bees'"):
        game.step(draw=False)


def test_a_static_crowd_cannot_be_written(game):
    crowd = game.spawn_many(pe.Mesh.cube(), [(1, 2, 3)], static=True)
    with pytest.raises(ValueError, match="read-only"):
        crowd.positions[0] = 0
    with pytest.raises(ValueError, match="own its data"):
        game.spawn_many(pe.Mesh.cube(), [(1, 2, 3)]).positions.resize(99, refcheck=False)
    assert len(game.spawn_many(pe.Mesh.cube(), [])) == 0
    game.step()


def test_timers(game):
    fired = []
    game.after(0.5, lambda: fired.append(("once", game.tick)))
    game.after(0.1, lambda: fired.append("cancelled")).cancel()
    repeating = game.every(0.41, lambda: fired.append(("again", game.tick)))
    game.step(80, draw=False)
    repeating.cancel()
    game.step(80, draw=False)
    assert fired == [("again", 25), ("once", 30), ("again", 50), ("again", 74)]


def test_a_pause_stops_the_world_but_not_the_buttons(game):
    updates, emitter = [], game.emit(rate=60)
    game.on_update(updates.append)
    game.hud.button("Resume", lambda: setattr(game, "paused", False))
    game.paused = True
    game.step(5)
    assert (len(updates), emitter.alive, game.time) == (0, 0, 0)
    game.input.press(pe.Key.A)
    game.step(5)
    assert (len(updates), emitter.alive) == (5, 5)


def test_a_scene_change_frees_the_old_scene_first(new_game, renderer):
    game, log = new_game("handheld", renderer=renderer), []
    empty = game.memory.assets
    racer.setup(game)
    game.after(0, lambda: (game.change_scene(lambda game: log.append(game.memory.assets)), log.append("tick ends")))
    game.step(3)
    assert log == ["tick ends", empty]
    assert (picture(game).any(), game.fog, game.camera.position) == (False, None, (0, 0, 0))


def test_closing_from_inside_a_tick_waits_for_its_end(game):
    log, thing = [], game.spawn()
    game.on_close(lambda: log.append(("closing", thing.exists)))
    game.on_update(lambda dt: game.close())
    game.on_update(lambda dt: log.append(game.state))
    game.step(10)
    assert (log, game.state) == (["loop", ("closing", True)], "close")


def test_a_game_goes_on_after_a_script_fails(game):
    game.after(0, game.step)
    with pytest.raises(pe.StateError, match="inside its own tick"):
        game.step()
    game.after(0.05, game.quit)
    game.run()
    assert game.tick == 4


def test_changing_the_material(game):
    thing = game.spawn(pe.Mesh.cube(), position=(0, 0, -3), material=flat("red"))
    thing.material = flat("blue")
    assert picture(game)[32, 48].tolist() == [0, 0, 255]


def test_the_horizontal_field_of_view(game):
    game.camera.horizontal_fov = 90
    assert (game.camera.fov, game.camera.horizontal_fov) == approx((2 * math.degrees(math.atan(64 / 96)), 90))


def test_a_closed_game_is_collected():
    with small_game() as game:
        racer.setup(game)
        game.step()
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None


def test_a_headless_software_game_imports_no_heavy_library():
    script = """
import sys, pyengine as pe
with pe.Game("handheld", headless=True) as game:
    game.spawn(pe.Mesh.cube())
    game.step()
print(*{"pyglet", "PIL", "click", "rich", "svgelements"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_misspelt_keyword_is_reported_under_the_name_that_the_script_used(game):
    with pytest.raises(TypeError, match=r"^Game\.__init__\(\) .* 'headles'"):
        pe.Game(headles=True)
    with pytest.raises(TypeError, match=r"^Game\.step\(\) .* 'drw'"):
        game.step(drw=False)
