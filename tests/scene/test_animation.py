import numpy as np
import pytest
from gltf_builder import Gltf, about
from helpers import flat, picture

import pyengine as pe
from pyengine.importers.rigging import at_rest


@pytest.fixture
def fox(shared):
    return pe.load_model(shared / "gltf/Fox.glb")


@pytest.fixture
def cart(tmp_path):
    """A body that no clip moves, and an arm that carries a hand."""
    file = Gltf()
    mesh = file.mesh()
    file.add("nodes", name="body", mesh=mesh, translation=[-2, 0, 0])
    arm = file.add("nodes", name="arm", children=[2])
    file.add("nodes", name="hand", mesh=mesh, translation=[1, 0, 0])
    file.clip("right", arm, "translation", [0, 1], [(0, 0, 0), (60, 0, 0)])
    file.clip("up", arm, "translation", [0, 1], [(0, 6, 0), (0, 6, 0)])
    file.clip("turn", arm, "rotation", [0, 1], [about("z", 0), about("z", 90)])
    return file.load(tmp_path)


def where(thing):
    return pytest.approx(tuple(thing.world_position), abs=1e-5)


def frozen(model, clip, time):
    """A plain model in one pose."""
    rig = model._rig
    matrices = rig.skeleton.matrices(rig.clips[rig.find_clip(clip)].keys, time)
    pairs = zip(model.parts, rig.bindings, strict=True)
    return pe.Model((at_rest(mesh, binding.skin, matrices), material) for (mesh, material), binding in pairs)


def differing(a, b):
    return (np.abs(a - b).max(axis=2) > 8).sum()


@pytest.mark.parametrize("platform", ["desktop", "handheld", "ps1"])
def test_it_is_drawn_in_its_pose(new_game, renderer, fox, platform):
    game = new_game(platform, renderer="software" if platform == "ps1" else renderer)
    game.camera.position = (0, 0.7, 3)
    runner = game.spawn(fox, scale=0.02, yaw=90)
    resting = picture(game)
    runner.animation.play("Run")
    game.step(2)
    game.step(16, draw=False)
    running = picture(game)
    runner.animation.stop()
    covered = resting.any(axis=2).sum()
    assert differing(picture(game), resting) < covered / 20
    runner.show(frozen(fox, "Run", 0.3))
    assert differing(picture(game), running) < covered / 20 < covered / 4 < differing(resting, running)


def test_it_is_culled_where_it_is_and_not_where_it_rests(new_game, renderer, cart):
    game = new_game(renderer=renderer)
    game.camera.position = (31, 0, 3)
    game.spawn(cart, material=flat("red")).animation.play("right")
    seen = []
    for _ in range(6):
        game.step(10)
        seen.append((game.stats.visible, bool(picture(game).any())))
    assert seen == [(0, False), (0, False), (1, True), (1, False), (1, False), (0, False)]


def test_clips_loop_end_and_run_backwards(game, cart):
    thing, ended = game.spawn(cart), []
    hand, animation = thing.node("hand"), thing.animation
    for _ in range(70):
        animation.play("right")
        game.step(draw=False)
    assert (animation.clip, animation.time, where(hand)) == ("right", pytest.approx(1 / 6), (11, 0, 0))
    animation.play(0, loop=False, speed=2, on_end=lambda: ended.append(game.tick))
    game.step(50, draw=False)
    assert (ended, animation.playing, where(hand)) == ([100], False, (61, 0, 0))
    animation.play("right", speed=-1)
    game.step(10, draw=False)
    assert where(hand) == (51, 0, 0)
    animation.time, game.paused = 0.5, True
    game.step(5)
    assert where(hand) == (31, 0, 0)


def test_cross_fades(game, cart):
    thing = game.spawn(cart)
    arm = thing.node("arm")
    thing.animation.play("right")
    game.step(10, draw=False)
    thing.animation.play("up", fade=0.5)
    assert where(arm) == (10, 0, 0)
    game.step(10, draw=False)
    assert where(arm) == (20 * 2 / 3, 2, 0)  # the old clip plays on
    thing.animation.stop(fade=0.5)
    game.step(15, draw=False)
    assert where(arm) == (20 / 3, 1, 0)  # a fade that is cut short does not jump
    game.step(20, draw=False)
    assert where(arm) == (0, 0, 0)


def test_a_bone_carries_what_hangs_on_it(game, cart):
    thing = game.spawn(cart, position=(0, 0, -5), scale=2)
    sword = game.spawn(pe.Mesh.cube(), parent=thing.node("hand"), position=(1, 0, 0))
    thing.animation.play("turn", loop=False)
    game.step(60, draw=False)
    assert where(sword) == (0, 4, -5)
    thing.node("arm").roll = 90
    assert where(sword) == (-4, 0, -5)
    assert thing.node("hand") is sword.parent
    thing.node("arm").destroy()
    game.step()
    assert (sword.exists, where(thing.node("hand"))) == (False, (0, 2, -5))


def test_turning_or_hiding_a_node_changes_only_that_object(new_game, renderer, cart):
    game = new_game(renderer=renderer)
    game.camera.position = (0, 0, 5)
    thing, _ = game.spawn(cart), game.spawn(cart, position=(0, -2, 0))
    thing.node("hand").roll = 90
    game.step()
    thing.material = flat("red")
    turned = picture(game)
    thing.node("hand").visible = False
    hidden = picture(game)
    body, hand = cart.meshes
    thing.show(body, flat("red"))
    assert differing(picture(game), hidden) == 0
    game.spawn(hand.transformed(pe.Mat4.translate((-1, 0, 0))), position=(1, 0, 0), material=flat("red")).roll = 90
    assert differing(picture(game), turned) < 3 < 30 < differing(turned, hidden)


def test_a_live_frame_shows_the_pose_between_ticks(game, cart):
    game.camera.position = (0, 0, 5)
    thing = game.spawn(cart)
    thing.animation.play("right")
    game._runtime.tick(live=True)
    game._runtime.draw(0.5, live=True)
    between = game._runtime.display.renderer.read().numpy()[..., :3].astype(int)
    thing.show(frozen(cart, "right", 1 / 120))
    assert differing(picture(game), between) < 3


def test_the_state_hash_holds_the_pose(new_game, fox):
    def played(clip, draw):
        game = new_game()
        game.spawn(fox).animation.play(clip, fade=0.1)
        game.step(9, draw=draw)
        return game.state_hash()

    assert played("Run", True) == played("Run", False) != played("Walk", False)


def test_it_is_charged_and_freed(game, fox):
    def used():
        return sum(pool.used for pool in game.memory.pools.values())

    sizes, foxes = [used()], []
    for _ in range(3):
        foxes.append(game.spawn(fox))
        sizes.append(used())
        foxes[-1].animation.play("Walk")
        sizes.append(used())
    _, first, _, second, shared, third = np.diff(sizes)
    assert first > second == third > 1728 * 24 > shared == 0
    foxes[0].node("b_Head_05")
    animation = foxes[0].animation
    for each in foxes:
        each.destroy()
    assert (used(), game._runtime.scene.systems) == (sizes[0], {})
    with pytest.raises(pe.EngineError, match="destroyed"):
        animation.play("Run")


def test_ending_may_destroy_anything(game, cart):
    things = [game.spawn(cart) for _ in range(3)]
    for thing in things:
        thing.animation.play("up", loop=False, speed=60, on_end=lambda: [each.destroy() for each in things])
    game.step(2)
    assert not any(thing.exists for thing in things)


def test_absurd_poses_draw_nothing_and_recover(new_game, renderer, fox):
    game = new_game(renderer=renderer)
    thing = game.spawn(fox, position=(0, -40, -200))
    thing.node("b_Root_00")
    usual = picture(game)
    for scale in (1e300, 1e14, 1e-300, 0, -1, 1):
        thing.node("b_Root_00").scale = thing.node("b_Head_05").scale = scale
        game.step()
    assert usual.any()
    assert differing(picture(game), usual) == 0


def test_mistakes(game, cart):
    thing = game.spawn(cart)
    for call, message in (
        (lambda: thing.node("hnad"), "did you mean 'hand'"),
        (lambda: thing.animation.play("left"), "choose from 'right', 'up', 'turn'"),
        (lambda: thing.animation.play("up", fade=-1), "fade"),
        (lambda: thing.animation.play("up", on_end=print), "never ends"),
        (lambda: game.spawn(pe.Mesh.cube()).animation, "no clips or nodes"),
    ):
        with pytest.raises(ValueError, match=message):
            call()
