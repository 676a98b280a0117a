"""The simulation mode, `--physics bullet`: cars on springs and tyres, and cones and drums to knock about."""

import random

import pyengine as pe

CAR = pe.Body.car(pe.Chassis(grip=1.7, downforce=1.4))
NEAR = 120.0  # metres; what is further off is neither simulated nor drawn
EVERY = 170.0  # metres between heaps
CONE = pe.Mesh.cone(8).transformed(pe.Mat4.translate((0, 0.45, 0)) @ pe.Mat4.scale((0.7, 0.9, 0.7))).tinted("#ff7a1a")
DRUM = (
    pe.Mesh.cylinder(8).transformed(pe.Mat4.translate((0, 0.55, 0)) @ pe.Mat4.scale((0.8, 1.1, 0.8))).tinted("#2f7fe0")
)
# Each kind's mesh and body, and where those of a heap stand: metres along the road, in from its edge, and up.
HEAPS = (
    ("cone", CONE, pe.Body.hull(CONE, mass=4, damping=0.3), [(5 * i, 0.8 + 0.8 * i, 0) for i in range(6)]),
    ("drum", DRUM, pe.Body.hull(DRUM, mass=18, damping=0.3), [(0, 1.5, 0), (0, 2.4, 0), (0, 1.95, 1.1), (1, 2, 0)]),
)


def is_on(game: pe.Game) -> bool:
    if game.has_physics and game.physics.engine != "bullet":
        raise pe.BadValueError("the racer's simulation needs --physics bullet")
    return game.has_physics


def furnish(game: pe.Game, track: pe.Track, terrain: pe.Terrain) -> None:
    game.physics.add_scenery(track, terrain)
    game.physics.keep_near(game.camera, distance=NEAR)
    chance = random.Random(2)
    for heap in range(1, int(track.length / EVERY)):
        (name, mesh, body, places), side = HEAPS[heap % len(HEAPS)], chance.choice((-1, 1))
        for along, inward, up in places:
            t = (heap * EVERY + along) / track.length
            thing = game.spawn(mesh, name=name, body=body)
            thing.draw_distance = NEAR
            track.place(thing, t, side * (track.width_at(t) / 2 - inward), height=up)


def leap(game: pe.Game, speed: float) -> float:
    """The arcade cars fall faster than real ones, so the same jump needs less speed here."""
    return speed * (9.81 / pe.Handling().gravity if game.has_physics else 1)
