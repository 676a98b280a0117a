import numpy as np
import pytest
import references
from helpers import flat, picture, seeds, small_game
from hypothesis import given
from pytest import approx

import pyengine as pe


@given(seeds)
def test_world_is_parent_world_times_local(seed):
    rng = np.random.default_rng(seed)
    with small_game() as game:
        objects, local = [game.spawn() for _ in range(12)], [np.eye(4)] * 12
        parents = [None] * 12

        def world(index):
            return np.eye(4) if index is None else world(parents[index]) @ local[index]

        for _ in range(40):
            index, other = rng.integers(12, size=2)
            if rng.random() < 0.4:
                parents[index] = int(rng.integers(index)) if index else None
                objects[index].parent = None if parents[index] is None else objects[parents[index]]
            position, turn, scale = rng.uniform(-9, 9, 3), rng.uniform(-400, 400, 3), rng.uniform(0.5, 2, 3)
            chosen, local[index] = objects[index], references.transform(position, turn, scale)
            chosen.position, chosen.scale, (chosen.yaw, chosen.pitch, chosen.roll) = position, scale, turn
            if rng.random() < 0.5:
                assert np.array(objects[other].world_matrix) == approx(world(other), abs=1e-8)
                there = objects[other].to_world(position)
                assert tuple(there) == approx(references.moved(world(other), position), abs=1e-7)
                assert tuple(objects[other].to_local(there)) == approx(position, abs=1e-7)


def test_conventions(game):
    thing = game.spawn()
    assert thing.forward == (0, 0, -1)
    thing.yaw = 450
    assert (thing.yaw, tuple(thing.forward)) == (450, approx((-1, 0, 0)))
    thing.rotation = pe.Quat.from_angles(30, 20, 10)
    assert (thing.yaw, thing.pitch, thing.roll) == approx((30, 20, 10))


def test_look_at_and_world_position_allow_for_the_parent(game):
    child = game.spawn(parent=game.spawn(position=(5, 0, 0), yaw=70, scale=3))
    child.world_position = (1, 2, 3)
    child.look_at(game.spawn(position=(1, 2, 7)))
    assert (*child.world_position, *child.forward, *child.up) == approx((1, 2, 3, 0, 0, 1, 0, 1, 0), abs=1e-9)


def test_a_cycle_is_refused(game, new_game):
    top = game.spawn()
    bottom = game.spawn(parent=game.spawn(parent=top))
    for parent in (top, bottom):
        with pytest.raises(pe.BadValueError, match="own ancestor"):
            top.parent = parent
    with pytest.raises(pe.BadValueError, match="another game"):
        top.parent = new_game().spawn()
    assert top.parent is None


def test_a_very_deep_hierarchy(game):
    top = link = game.spawn()
    for _ in range(20_000):
        link = game.spawn(parent=link, position=(1, 0, 0))
    assert link.world_position == (20_000, 0, 0)
    top.destroy()
    assert not link.exists


def test_hiding_a_parent_hides_its_children(game):
    parent = game.spawn()
    game.spawn(pe.Mesh.cube(), position=(0, 0, -3), parent=parent)
    assert picture(game).any()
    parent.visible = False
    assert not picture(game).any()


@pytest.mark.parametrize("crowd", [False, True])
@pytest.mark.parametrize("teleport", [False, True])
def test_a_live_frame_lies_between_two_ticks(game, crowd, teleport):
    if crowd:
        thing = game.spawn_many(pe.Mesh.quad(), [(-2, 0, -8)], material=flat())
    else:
        thing = game.spawn(pe.Mesh.quad(), position=(-2, 0, -8), material=flat())

    @game.on_update
    def move(dt):
        if crowd:
            thing.positions[0, 0] = 2
        else:
            thing.x = 2
        if teleport:
            thing.teleport()

    game._runtime.tick(live=True)
    game._runtime.draw(0.25, live=True)
    columns = game._runtime.display.renderer.read().numpy()[..., :3].any(axis=(0, 2)).nonzero()[0]
    want = references.project(game, np.array([(2 if teleport else -1, 0, -8)]))[0, 0]
    assert columns.mean() + 0.5 == approx(want, abs=0.6)
    assert (thing.positions[0, 0] if crowd else thing.world_position.x) == 2


@pytest.mark.parametrize("parts", [(1.5, -2, 3), (2**53 + 1, -(2**63), 2**70), (True, np.float32(0.5), 0)])
def test_a_tuple_is_read_as_any_other_sequence_is(game, parts):
    thing = game.spawn(position=parts)
    assert tuple(thing.position) == tuple(game.spawn(position=list(parts)).position) == tuple(map(float, parts))
    with pytest.raises(pe.BadValueError, match="finite"):
        thing.position = (1, 2, float("nan"))
