"""What lies on the road. A marker's label names its class here, its model, and its table in objects.toml."""

import random
from collections.abc import Iterator

import pyengine as pe

from . import simulation
from .cars import Racer
from .contest import Contest
from .settings import Kind
from .world import UNLIT


class Thing(pe.GameObject):
    """It waits for a racer to touch it, which costs no Python time."""

    contest: Contest
    kind: Kind

    def start(self, t: float) -> None:
        """Runs once it lies on the road."""

    def touch(self, racer: Racer) -> None:
        raise NotImplementedError

    def on_collision(self, contact: pe.Contact) -> None:
        if self.visible and isinstance(contact.other, Racer):
            self.touch(contact.other)

    def vanish(self) -> None:
        self.visible = False
        self.game.after(self.kind.returns, lambda: setattr(self, "visible", True))


class Pickup(Thing):
    def start(self, t: float) -> None:
        self.contest.race.spin(self, 200, bob=0.15)

    def touch(self, racer: Racer) -> None:
        if racer in self.contest.players:
            self.contest.players[racer].collect(self.kind)
            self.vanish()


class BoostPad(Thing):
    def touch(self, racer: Racer) -> None:
        racer.boost(self.kind.strength)


class Ramp(Thing):
    def touch(self, racer: Racer) -> None:
        racer.jump(simulation.leap(self.game, self.kind.strength))


class Barrel(Thing):
    def touch(self, racer: Racer) -> None:
        self.contest.explode(self.position)
        self.contest.hurt(racer, -self.kind.health)
        racer.push(racer.velocity * -0.45)
        racer.jump(simulation.leap(self.game, self.kind.strength))
        self.vanish()


class Mine(Barrel):
    def start(self, t: float) -> None:
        self.contest.race.patrol(self, t=t, speed=0, sway=5, period=3.5)


THINGS = {
    "coin": Pickup, "repair": Pickup, "nitro": Pickup, "pad": BoostPad, "ramp": Ramp, "barrel": Barrel, "mine": Mine,
}  # fmt: skip


def spawn_objects(contest: Contest) -> None:
    """Where the circuit's markers say, or all round it if it has none."""
    kinds = contest.assets.settings("objects.toml", dict[str, Kind])

    def spawn(label: str, t: float, offset: float) -> None:
        room = max(contest.track.width_at(t) / 2 - 2, 0)
        (_spawn_hunter if label == "hunter" else _spawn_thing)(
            contest, label, kinds[label], t, pe.math.clamp(offset, -room, room)
        )

    if contest.track.markers:
        contest.track.spawn_objects(contest.game, dict.fromkeys(kinds, lambda _, at: spawn(at.label, at.t, at.offset)))
    else:
        for place in _places(kinds, contest.track.length):
            spawn(*place)


def _places(kinds: dict[str, Kind], length: float) -> Iterator[tuple[str, float, float]]:
    chance = random.Random(1)
    for label, kind in kinds.items():
        for start in range(100, int(length - kind.every) - 100, int(kind.every)):
            metres, offset = start + chance.random() * kind.every, chance.uniform(-4.5, 4.5)
            for index in range(5 if kind.coins else 1):
                yield label, (metres + 9 * index) / length, offset


def _spawn_thing(contest: Contest, label: str, kind: Kind, t: float, offset: float) -> None:
    model, body = contest.assets.model(f"{label}.obj"), pe.Body.sphere(kind.radius, static=True, trigger=True)
    thing = contest.game.spawn(model, material=UNLIT, name=label, body=body, cls=THINGS[label])
    thing.contest, thing.kind = contest, kind
    thing.draw_distance = 160
    contest.track.place(thing, t, offset)
    thing.start(t)


def _spawn_hunter(contest: Contest, label: str, kind: Kind, t: float, offset: float) -> None:
    """It is no racer: it lies in wait, rams a player, and turns up again elsewhere."""
    prey = contest.game.random.choice([*contest.players.values()]).car
    driver = pe.Driver(hunts=prey, sight=70, reach=kind.radius, reload=kind.returns, pace=0)
    handling = pe.Handling(top_speed=kind.strength, acceleration=40, lean=-3)
    hunter = contest.race.add(
        contest.assets.model(f"{label}.obj"),
        name=label,
        t=t,
        offset=offset,
        competes=False,
        driver=driver,
        handling=handling,
    )
    pe.blob_shadow(hunter, size=(3.4, 5.2), ground=contest.track)

    @contest.race.on("attack", hunter)
    def strike(event: pe.RaceEvent) -> None:
        contest.explode(hunter.position.lerp(prey.position, 0.5))
        contest.hurt(prey, -kind.health)
        hunter.put((hunter.t + 0.45) % 1, offset)
