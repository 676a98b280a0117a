"""The racers: their cars, their tags and their trails."""

import math

import pyengine as pe

from . import simulation
from .session import Session
from .settings import Entrant, Trail

LENGTH, WIDEST, TALLEST = 4.2, 2.4, 2.4  # metres
HANDLING = pe.Handling(top_speed=62, cornering=48, lean=-3)


class Racer(pe.Vehicle):
    color = "white"
    health = 1.0
    coins = 0
    tag: pe.GameObject | None = None


def fitted_model(model: pe.Model) -> pe.Model:
    """Any model as a car: on the ground, car-sized, and with its nose towards -Z."""
    low, high = model.bounds()
    model = model.transformed(pe.Mat4.translate((-(low.x + high.x) / 2, -low.y, -(low.z + high.z) / 2)))
    front = front_of(model)
    model = model.transformed(pe.Mat4.rotate(pe.Quat.from_angles(math.degrees(math.atan2(front.x, -front.z)))))
    low, high = model.bounds()
    width, height, length = high - low
    scale = 1 / (max(length / LENGTH, width / WIDEST, height / TALLEST) or 1)
    return model.transformed(pe.Mat4.scale(scale)).with_front((0, 0, -1))


def front_of(model: pe.Model) -> pe.Vec3:
    """What its file says, unless that would race it broadside on. Or else its lower end is its nose."""
    low, high = model.bounds()
    size, said = high - low, model.front
    if said is not None and size.dot([abs(part) for part in said]) > 0.7 * max(size.x, size.z):
        return said
    axis = pe.Vec3(1, 0, 0) if size.x > size.z else pe.Vec3(0, 0, -1)
    points, length = [point for mesh in model.meshes for point in mesh.points()], max(size.x, size.z) or 1
    ahead, behind = (max([0, *(p.y for p in points if p.dot(way) / length >= 0.2)]) for way in (axis, -axis))
    return -axis if ahead > behind else axis


def painted_car(session: Session, color: str) -> pe.Lod:
    """Each level is one mesh, so one draw."""
    paint, trim, far_trim = (session.data.model(f"{name}.obj").meshes[0] for name in ("paint", "trim", "far_trim"))
    near, far = (pe.Mesh.merge([paint.tinted(color), each], name=f"car {color}") for each in (trim, far_trim))
    return pe.Lod([(near, session.detail.near / 2), (far, None)])


def fill_grid(game: pe.Game, race: pe.Race, track: pe.Track, session: Session, *, human: bool) -> list[Racer]:
    """The players' are the last."""
    racers, body = [], simulation.CAR if game.has_physics else pe.Body.sphere(1.3)
    entrants = [*session.data.settings("racers.toml", dict[str, Entrant]).items()]
    players = (session.players or (None,)) if human else ()
    for from_back, (name, entrant) in zip(range(len(entrants), 0, -1), entrants, strict=True):
        model: pe.Lod | pe.Model = painted_car(session, entrant.color)
        driver: pe.Driver | pe.Pad = pe.Driver(skill=entrant.skill or 1, pace=entrant.pace, lane=entrant.lane)
        if from_back <= len(players):
            player = players[-from_back]
            model, driver, name = (
                session.car or model,
                pe.Pad(player=player),
                name if player is None else f"P{player + 1}",
            )
        racer = race.add(model, name=name, driver=driver, handling=HANDLING, body=body, cls=Racer)
        racer.color = entrant.color
        pe.blob_shadow(racer, size=(3, 5.2), ground=track)
        if entrant.skill is not None or len(players) > 1:
            tag = pe.name_tag(name, color=entrant.color, height=0.9, detail=4 if game.hud.scale > 1 else 1)
            racer.tag = game.spawn(tag, parent=racer, position=(0, 1.7, 0))
        racers.append(racer)
    return racers


def add_trails(race: pe.Race, car: Racer, assets: pe.Resources) -> None:
    for name, trail in assets.settings("trails.toml", dict[str, Trail]).items():
        options = getattr(pe.effects, trail.preset)(name=name, rate=0 if trail.during else trail.rate, **trail.changes)
        emitter = car.game.emit(**options, parent=car, position=trail.position)
        if trail.during:
            _emit_during(race, car, trail.during, emitter, trail.rate)


def _emit_during(race: pe.Race, car: Racer, name: str, emitter: pe.Emitter, rate: float) -> None:
    @race.on(name, car)
    def switch(event: pe.RaceEvent) -> None:
        emitter.rate = rate * event.value
