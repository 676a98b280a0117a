"""The game that the race-*.json recordings were made of. Any change to it spoils them."""

from pathlib import Path

import pyengine as pe


def setup(game):
    track = pe.Track.from_svg(Path(__file__).with_name("race.svg"), run_off=2)
    game.spawn(track)
    race = pe.Race(game, track, countdown=0.5)
    cars = [race.add(pe.Mesh.cube(), driver=pe.Driver(skill=1 - n / 8, lane=n % 3 - 1)) for n in range(5)]
    player = race.add(pe.Mesh.cube(), driver=pe.Pad())
    race.add(driver=pe.Driver(hunts=player, pace=0), t=0.2, competes=False)
    race.watch(player)
    race.patrol(game.spawn(), t=0.1, sway=4)
    race.spin(game.spawn(position=track.point(0.05)), bob=0.2)
    pe.blob_shadow(cars[0], (3, 5), ground=track)
    game.emit(**pe.effects.smoke(), parent=player)
    game.every(4, lambda: player.jump(6))
    game.every(9, cars[1].respawn)
    game.on_autopilot(player.autopilot)
