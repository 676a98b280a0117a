"""Objects that one line spawns alike share their bookkeeping, and must behave as if they did not."""

import pyengine as pe

CUBE = pe.Mesh.cube()


class LongWay(pe.GameObject):
    pass


def fill(game, cls):
    root = game.spawn()
    return [
        game.spawn(CUBE, position=(n, 0, -9), yaw=n % 3, pitch=n % 2, scale=1 + n % 4, parent=root, cls=cls)
        for n in range(600)
    ]


def test_they_match_objects_that_are_spawned_the_long_way(new_game):
    games = [new_game("handheld"), new_game("handheld")]
    for game, cls in zip(games, (pe.GameObject, LongWay), strict=True):
        things = fill(game, cls)
        things[5].material = pe.Material(color="red")
        things[3].destroy()
        things[2].show(None)
        game.step()
    assert games[0].state_hash() == games[1].state_hash()
    assert games[0].screenshot().tobytes() == games[1].screenshot().tobytes()
    assert games[0].memory.pools["heap"].used == games[1].memory.pools["heap"].used


def test_one_that_changes_or_goes_leaves_the_others_alone(game):
    before = game.memory.assets
    things = fill(game, pe.GameObject)
    things[9].material = pe.Material(color="red")
    crowds = [game.spawn_many(CUBE, [(0, 0, 0)], parent=thing) for thing in things[10:12]]
    things[10].destroy()
    assert [crowd.exists for crowd in crowds] == [False, True]
    assert things[8].material == things[12].material == pe.Material()
    assert things[10].game is game
    things[0].parent.destroy()
    assert game.memory.assets == before
