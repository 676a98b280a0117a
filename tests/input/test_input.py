import json

import pytest
from helpers import small_game
from pytest import approx

import pyengine as pe
from pyengine import Key
from pyengine.base.pacing import Pacer


def test_keys_have_the_bits_of_the_3ds():
    order = "A B SELECT START RIGHT LEFT UP DOWN R L X Y"
    assert [Key[name] for name in order.split()] == [1 << bit for bit in range(12)]
    assert (Key.ZL, Key.TOUCH, Key.CSTICK_RIGHT, Key.STICK_DOWN) == (1 << 14, 1 << 20, 1 << 24, 1 << 31)


def test_edges_last_one_tick_and_a_quick_tap_is_not_lost(game):
    seen = []
    game.on_update(lambda dt: seen.append((game.input.hold, game.input.pressed, game.input.released)))
    game.input.press(Key.A)
    game.step(2)
    game.input.release(Key.A)
    game.input.press(Key.B)
    game.input.release(Key.B)
    game.step(2)
    assert seen == [(Key.A, Key.A, 0), (Key.A, 0, 0), (0, Key.B, Key.A | Key.B), (0, 0, 0)]


def test_the_stick_and_the_touch_point_set_their_bits(game):
    game.input.stick, game.input.touch = (0.2, -7), (5, 6)
    assert (game.input.stick, game.input.hold) == ((0.2, -1), Key.STICK_DOWN | Key.TOUCH)
    game.input.press(Key.STICK_LEFT)
    assert game.input.stick == (-1, 0)


def test_controls_can_be_rebound_and_may_share_a_key(game):
    window = game._runtime.events
    game.input.bind("mouse_right", Key.A)
    game.input.bind("z", None)
    for control, down, held in [
        ("z", 1, 0),
        ("space", 1, 1),
        ("mouse_right", 1, 1),
        ("space", 0, 1),
        ("mouse_right", 0, 0),
    ]:
        window.control(control, down)
        assert game.input.hold == held
    with pytest.raises(pe.BadValueError, match="did you mean 'space'"):
        game.input.bind("spcae", Key.A)


def test_a_click_between_two_ticks_still_has_its_place(game):
    seen = []
    game.on_update(lambda dt: seen.append(game.input.touch))
    game._runtime.events.pointer((7, 8))
    game._runtime.events.pointer(None)
    game.step(2)
    assert seen == [(7, 8), None]


def wanderer(game):
    walker = game.spawn(pe.Mesh.cube())
    game.emit(parent=walker, rate=99, life_spread=1)

    @game.on_update
    def walk(dt):
        walker.x += game.input.stick.x * game.random.random() + (Key.A in game.input.pressed)
        walker.z += (game.input.touch or (0, 0))[0] + (Key.B in game.input.released)


def record(path, seed=5):
    with small_game(seed=seed, record=path) as game:
        wanderer(game)
        for tick in range(90):
            game.input.stick, game.input.touch = (tick % 7 / 7, 0), (tick, 1) if tick % 9 < 2 else None
            game.input.press(Key.A | Key.B if tick % 5 == 0 else 0)
            game.input.release(Key.B if tick % 2 else Key.A)
            game.step(draw=False)
        return game.state_hash()


def test_a_replay_ends_in_the_same_state_on_any_platform(tmp_path, new_game, renderer):
    recorded = record(tmp_path / "run.json")
    game = new_game("handheld", renderer=renderer, replay=tmp_path / "run.json")
    wanderer(game)
    game.input.press(Key.A)  # which a replay ignores
    game.step(90)
    assert game.state_hash() == recorded != record(tmp_path / "other.json", seed=6)


def test_the_hash_sees_objects_crowds_particles_and_random(game):
    thing, crowd, emitter = game.spawn(), game.spawn_many(pe.Mesh.cube(), [(0, 0, 0)]), game.emit()
    changes = [
        lambda: setattr(thing, "roll", 1e-9),
        lambda: crowd.positions.fill(1),
        lambda: emitter.burst(1),
        game.random.random,
    ]
    hashes = {game.state_hash()}
    for change in changes:
        change()
        hashes.add(game.state_hash())
    assert len(hashes) == 5


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: "[]", "not a pyengine recording"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "format 99.*upgrade"),
        (lambda text: json.dumps(json.loads(text) | {"changes": [[0, 1]]}), "damaged"),
        (lambda text: text.replace("seed", "reed"), "'seed' is missing"),
    ],
)
def test_a_bad_recording_is_named(tmp_path, damage, cause):
    record(path := tmp_path / "run.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(pe.AssetError, match=rf"run\.json.*{cause}"):
        small_game(replay=path)


@pytest.mark.parametrize("fps", [24, 60, 144])
def test_a_second_has_sixty_ticks_at_any_frame_rate(fps):
    pacer = Pacer(1 / 60)
    assert pacer.ticks_due(0) == 1
    assert sum(pacer.ticks_due(frame / fps) for frame in range(1, fps + 1)) == 60
    assert (pacer.ticks_due(1 + 0.25 / 60), pacer.between) == (0, approx(0.25))
    assert pacer.ticks_due(500) == 6  # catching up is capped
