"""A small racing game to build on. A or Up accelerates, B or Down brakes, and Start begins again."""

from dataclasses import dataclass
from pathlib import Path

import pyengine as pe

DATA = pe.Resources(Path(__file__).parent / "data")
WORLD = "meadow"


@dataclass
class Rules:
    """What a world's world.toml may say."""

    laps: int
    rivals: list[str]
    sky: str
    haze: str
    ground: str


@dataclass
class Kind:
    """What objects.toml may say of each label on the drawing's objects layer."""

    model: str
    sound: str
    boost: float = 0


class PickUp(pe.GameObject):
    """Only the player has a body, so only the player can touch it."""

    kind: Kind

    def on_collision(self, contact: pe.Contact) -> None:
        if isinstance(contact.other, pe.Vehicle):
            contact.other.boost(self.kind.boost)
            self.game.audio.play(DATA.world(WORLD).sound(self.kind.sound))
            self.destroy()


def setup(game: pe.Game) -> None:
    world = DATA.world(WORLD)
    rules, kinds = world.settings("world.toml", Rules), world.settings("objects.toml", dict[str, Kind])

    track = pe.Track.from_svg(world.path("circuit.svg"), style=pe.RoadStyle(surface=world.texture("road/asphalt.png")))
    game.spawn(track)
    game.spawn(pe.Sky.gradient(rules.sky, rules.haze))
    game.spawn(pe.Mesh.cube(), position=(0, -1, 0), scale=(3000, 1, 3000), material=pe.Material(color=rules.ground))
    game.fog, game.camera.far = pe.Fog(rules.haze, 60, 300), 300

    race, car = pe.Race(game, track, laps=rules.laps), world.model("car.obj")
    for place, color in enumerate(rules.rivals):
        race.add(car, driver=pe.Driver(skill=0.8 - 0.1 * place), material=pe.Material(color=color))
    player = race.add(car, driver=pe.Pad(), material=pe.Material(color="#f04830"), body=pe.Body.sphere(1.5))
    race.watch(player)
    game.on_autopilot(player.autopilot)
    game.on_press(pe.Key.START)(lambda: game.change_scene(setup))

    def place_pick_up(game: pe.Game, marker: pe.TrackMarker) -> None:
        kind, body = kinds[marker.label], pe.Body.sphere(1)
        pick_up = game.spawn(world.model(kind.model), position=marker.position + (0, 1, 0), body=body, cls=PickUp)
        pick_up.kind = kind
        race.spin(pick_up, bob=0.2)

    track.spawn_objects(game, dict.fromkeys(kinds, place_pick_up))
    game.audio.load(*(world.sound(kind.sound) for kind in kinds.values()))

    saved = game.save_file("starter/best-laps")
    best_laps = saved.read({})
    digits = world.font("digits.png", cell=(8, 12), letters="0123456789/", proportional=True)
    game.hud.sprite(world.texture("flag.png"), (6, 6))
    laps = game.hud.text(f"1/{rules.laps}", (22, 6), font=digits)
    speed = game.hud.text("0", (-6, -6), anchor="bottom-right", font=digits, scale=2)
    best = game.hud.text(f"Best {best_laps[WORLD]:.2f}" if WORLD in best_laps else "", (-6, 6), anchor="top-right")
    banner = game.hud.text("", (0, -50), anchor="center", scale=2, align="center")
    engine = game.audio.play(world.sound("engine.wav"), volume=0.3, loop=True)

    def show_speed() -> None:
        speed.text, engine.pitch = round(abs(player.speed) * 3.6), 1 + abs(player.speed) / 25

    game.every(0.1, show_speed)  # not each tick: on a handheld, Python is the scarcest thing

    @race.on("countdown")
    def count_down(event: pe.RaceEvent) -> None:
        banner.text = f"{event.value:.0f}" if event.value else ""

    @race.on("lap", player)
    def end_lap(event: pe.RaceEvent) -> None:
        laps.text = f"{min(player.laps + 1, rules.laps)}/{rules.laps}"
        if event.value < best_laps.get(WORLD, float("inf")):
            best_laps[WORLD], best.text = event.value, f"Best {event.value:.2f}"
            saved.write(best_laps)

    @race.on("finish", player)
    def finish(event: pe.RaceEvent) -> None:
        banner.text = f"Place {event.value:.0f}\nPress Start"


if __name__ == "__main__":
    pe.run(setup)
