"""Players, analogue controls, the mouse, typing and rebinding, and their recordings."""

import json

import pytest
from drawings import write
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe
from pyengine import Key

REST = (0, 0)


def tap(game, *controls):
    for control in controls:
        game._runtime.events.control(control, True)
        game._runtime.events.control(control, False)
    game.step()


def test_devices_join_in_the_order_of_their_first_press(game):
    window, players = game._runtime.events, [*map(game.player, range(4))]
    window.control("left", True)
    window.pad_axes("worn", (0.9, 0), REST, REST)
    window.pad_control("blue", "pad_b", True)
    window.control("space", True)
    for pad in ("red", "fifth"):
        window.pad_control(pad, "pad_x", True)
    game.step()
    assert [each.pressed for each in players] == [Key.STICK_LEFT, Key.B, Key.A, Key.X]
    assert game.input.hold == Key.LEFT | Key.STICK_RIGHT | Key.A | Key.B | Key.X
    players[2].leave()
    window.pad_control("fifth", "pad_y", True)
    assert (players[2].hold, players[0].stick) == (Key.Y, (-1, 0))


def test_a_pad_that_comes_back_has_its_seat_again(game):
    window, players = game._runtime.events, [*map(game.player, range(3))]
    for pad, model in ((1, "Grey"), (2, "Blue")):
        window.pad_plugged(pad, model)
        window.pad_control(pad, "pad_a", True)
        window.pad_axes(pad, (1, 0), REST, (0, 1))
    for pad in (1, 2):
        window.pad_unplugged(pad)
    assert [(each.hold, each.triggers, each.connected) for each in players] == [(0, REST, False)] * 3
    window.pad_plugged(3, "Blue")
    window.pad_control(3, "pad_b", True)
    assert [(each.hold, each.joined) for each in players] == [(0, True), (Key.B, True), (0, False)]


def test_a_script_plays_each_player_and_input_is_all_of_them(game):
    first, second = game.player(0), game.player(1)
    for player in (first, second):
        player.press(Key.A)
    second.stick = (-0.2, 0)
    first.release()
    game.step()
    assert (first.hold, second.hold, game.input.hold, game.input.stick) == (0, Key.A, Key.A, (-0.2, 0))
    assert game.player(1) is second
    with pytest.raises(pe.BadValueError, match="0 to 3"):
        game.player(4)


def test_a_menu_takes_its_press_from_the_player_too_and_hovering_focuses(game):
    clicks, player = [], game.player(0)
    lower = [game.hud.button(n, lambda n=n: clicks.append(n), (0, 30 * n - 15), size=(20, 20)) for n in (0, 1)][1]
    game.input.mouse.position = (48, 47)
    tap(game, "space")
    assert (clicks, player.pressed, game.hud.widget_at(game.input.mouse.position)) == ([1], 0, lower)


def test_typing_writes_and_presses_nothing(game):
    game.input.typing, window = True, game._runtime.events
    window.text("Zoë x")
    tap(game, "x", "backspace", "up")
    assert (game.input.edit("Dr ", 7), game.input.edit(""), game.input.pressed) == ("Dr Zoë", "Zoë ", Key.UP)
    game.change_scene(lambda game: None)
    window.text("secret")
    tap(game, "x")
    assert (game.input.typed, game.input.pressed) == ("", Key.B)


def test_rebinding_from_a_menu_and_saving_it(new_game):
    game, ends = new_game(), []
    for control in ("escape", "j"):
        game.input.rebind(Key.A, lambda: ends.append(game.input.rebinding))
        tap(game, control)
        assert (game.input.pressed, game._runtime.quitting) == (0, False)
    assert ends == [None, None]
    (save := game.save_file("keys")).write(game.input.bindings)
    (later := new_game()).input.bindings = json.loads(json.dumps(save.read({})))
    assert {control for control, keys in later.input.bindings.items() if keys == Key.A} == {"j", "pad_a"}
    with pytest.raises(pe.BadValueError):
        later.input.bindings = {"j": Key.B, "nonsense": Key.A}
    assert later.input.bindings["j"] == Key.A


def test_each_car_has_its_player_its_throttle_and_its_camera(game, tmp_path):
    race = pe.Race(game, pe.Track.from_svg(write(tmp_path, '<path id="road" d="M 0,0 H 900"/>'), width=30), countdown=0)
    cars = [race.add(driver=pe.Pad(player=n, boost=Key.ZR if n == 2 else 0)) for n in range(3)]
    second = game.add_view(rect=(0, 0.5, 1, 0.5))
    for car, camera in zip(cars, (game.camera, second.camera), strict=False):
        race.watch(car, camera=camera)
    game.player(0).press(Key.A)
    game.player(1).triggers = game.player(2).triggers = (0, 0.25)
    game.step(120)
    assert [car.thrust for car in cars] == [1, 0.25, 0]
    assert cars[0].x - game.camera.x == pytest.approx(cars[1].x - second.camera.x) == pytest.approx(6.6)
    second.destroy()
    game.step()


pairs = st.tuples(st.floats(0, 1), st.floats(0, 1))
pads = st.sampled_from([1, 2])
EVENTS = st.one_of(
    st.tuples(st.just("control"), st.sampled_from(["w", "up", "space", "enter", "j", "backspace"]), st.booleans()),
    st.tuples(st.just("pad_control"), pads, st.sampled_from(["pad_a", "pad_zr", "pad_y"]), st.booleans()),
    st.tuples(st.just("pad_axes"), pads, pairs, pairs, pairs),
    st.tuples(st.just("pad_plugged"), pads, st.just("Grey")),
    st.tuples(st.just("pad_unplugged"), pads),
    st.tuples(st.just("hover"), st.none() | pairs),
    st.tuples(st.just("mouse_moved"), st.integers(-9, 9), st.integers(-9, 9)),
    st.tuples(st.just("wheel"), st.integers(-1, 1)),
    st.tuples(st.just("text"), st.text(max_size=2)),
)


@given(st.lists(st.lists(EVENTS, max_size=5), min_size=1, max_size=20))
def test_a_replay_sees_all_that_was_played(tmp_path_factory, ticks):
    path, logs = tmp_path_factory.mktemp("all") / "played", ([], [])
    for log, option in zip(logs, ("record", "replay"), strict=True):
        with pe.Game(headless=True, renderer="software", size=(8, 8), **{option: path}) as game:
            inputs, mouse = [game.input, *map(game.player, range(4))], game.input.mouse
            for events in ticks:
                for name, *arguments in events if option == "record" else ():
                    getattr(game._runtime.events, name)(*arguments)
                game.step(draw=False)
                log += [(i.hold, i.pressed, i.released, i.stick, i.second_stick, i.triggers) for i in inputs]
                log += [(each.joined, each.connected, each.rebinding) for each in inputs]
                log.append((mouse.position, mouse.motion, mouse.wheel, game.input.typed, game.input.bindings))
                game.input.typing = game.tick % 7 > 3
                if game.tick % 6 == 0:
                    inputs[game.tick // 6 % 2].rebind(Key.X)
                if game.tick == 9:
                    inputs[1].leave()
    assert logs[0] == logs[1]
