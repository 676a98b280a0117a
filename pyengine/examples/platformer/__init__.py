"""Sky Hop: gather the coins and reach the flag. The stick runs, A jumps, L and R turn the camera, and Start pauses."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pyengine as pe

DATA = pe.Resources(Path(__file__).parent / "data")
SPEED, JUMP, GRAVITY = 6.0, 9.0, 24.0
GRACE = 0.1  # seconds for which the hero may still jump after running off an edge
SKY, HAZE, GOLD = "#3d9bff", "#d8f1ff", "#ffd23f"
UNLIT = pe.Material(lit=False)  # the models have their light painted on

Place = tuple[float, float, float]
Choices = dict[str, Callable[[], object]]


@dataclass
class Level:
    """What level.toml says."""

    flag: Place
    coins: list[Place]
    rafts: list[list[Place]]
    solids: dict[str, list[Place]]
    decorations: dict[str, list[Place]]


class Hero(pe.GameObject):
    def on_spawn(self) -> None:
        self.figure = self.game.spawn(DATA.model("hero.glb"), parent=self, yaw=180)
        self.orbit = self.game.orbit(self, distance=6.5, pitch=-18)
        self.checkpoint, self.on_ground_at, self.push = self.position, 0.0, pe.Vec3()
        self.clip, self.footing = "", self.body.ground
        pe.blob_shadow(self, (1, 1))

    def update(self, dt: float) -> None:
        game, body = self.game, self.body
        push, grounded = self.orbit.towards(game.input.stick), body.grounded
        if push != self.push:
            body.walk(push * SPEED)
            self.push = push
            if push.length:
                self.look_at(self.position + push)
        if grounded:
            self.on_ground_at, self.footing = game.time, body.ground
        elif self.y < self.checkpoint.y - 14:
            game.audio.play(DATA.sound("fall.wav"))
            self.teleport(self.checkpoint)
            body.jump(0)
        if game.input.pressed & pe.Key.A and game.time - self.on_ground_at < GRACE:
            game.audio.play(DATA.sound("jump.wav"), volume=0.5)
            body.jump(JUMP)
            self.on_ground_at = -1
        if (clip := "jump" if not grounded else "run" if push.length else "idle") != self.clip:
            self.figure.animation.play(clip, fade=0.12)
            self.clip = clip


class Prize(pe.GameObject):
    """A coin, or the flag."""

    on_reached: Callable[["Prize"], object]

    def on_collision(self, contact: pe.Contact) -> None:
        if isinstance(contact.other, Hero):
            contact.other.checkpoint = self.position
            self.on_reached(self)


def build_world(game: pe.Game) -> tuple[Level, list[pe.GameObject]]:
    """Returns the rafts too."""
    level: Level = DATA.settings("level.toml", Level)
    game.spawn(pe.Sky.gradient(SKY, HAZE, "#8fd0ff"))
    game.fog, game.camera.far, game.physics.gravity = pe.Fog(HAZE, 25, 90), 90, (0, -GRAVITY, 0)
    for name, places in (level.solids | level.decorations).items():
        model = DATA.model(f"{name}.obj")
        body = pe.Body.mesh(model) if name in level.solids else None
        for place in places:
            game.spawn(model, position=place, material=UNLIT, body=body)
    raft, deck = DATA.model("raft.obj"), pe.Body.hull(DATA.model("raft.obj"), kinematic=True)
    rafts = [game.spawn(raft, material=UNLIT, body=deck) for _ in level.rafts]
    for each, path in zip(rafts, level.rafts, strict=True):
        game.follow_path(each, path, 2, ease="smooth", wait=1)
    game.audio.music(DATA.sound("music.ogg"), volume=0.4)
    return level, rafts


def menu(game: pe.Game, title: str, choices: Choices) -> list[pe.Widget]:
    heading = game.hud.text(title, (0, -140), anchor="center", scale=3, color=GOLD, align="center")
    game.tween(heading, 0.7, position=(0, -55), ease="bounce")
    rows = enumerate(choices.items())
    return [heading, *(game.hud.button(text, action, (0, 30 + 24 * row), color=GOLD) for row, (text, action) in rows)]


def setup(game: pe.Game) -> None:
    """The title screen."""
    build_world(game)
    fox = game.spawn(DATA.model("hero.glb"), position=(-2, 0, 2), yaw=25)
    fox.animation.play("idle")
    pe.blob_shadow(fox, (1, 1), ground=game.physics)
    game.camera.position, game.camera.pitch = (0, 1.7, 6), -4
    menu(game, "SKY HOP", {"Play": lambda: game.change_scene(play), "Quit": game.quit})
    if best := game.save_file("sky-hop").read():
        game.hud.text(f"Best: {best['coins']} coins in {best['seconds']:.1f} s", (0, -22), anchor="center")
    game.hud.text("WASD: run   Space: jump   Q/E: look", (0, -4), anchor="bottom")
    game.on_autopilot(lambda: game.input.tap(pe.Key.A if game.tick % 30 == 29 else 0))


def play(game: pe.Game) -> None:
    level, rafts = build_world(game)
    for arrow in ("up", "down", "left", "right"):
        for control in (arrow, f"pad_{arrow}"):
            game.input.bind(control, pe.Key[f"STICK_{arrow.upper()}"])
    hero = game.spawn(body=pe.Body.character(radius=0.35, height=1.3), cls=Hero)
    counter, started, shown = (
        game.hud.text(f"0/{len(level.coins)}", (8, 6), scale=2, color=GOLD),
        game.time,
        list[pe.Widget](),
    )
    glitter = game.emit(capacity=48, life=0.5, speed=3, size=0.18, end_size=0, color=GOLD, gravity=(0, -6, 0))
    again: Choices = {"Again": lambda: game.change_scene(play), "Title": lambda: game.change_scene(setup)}
    game.audio.load(*(DATA.sound(f"{name}.wav") for name in ("coin", "jump", "fall", "win")))

    def collect(coin: Prize) -> None:
        game.audio.play(DATA.sound("coin.wav"), volume=0.6)
        glitter.teleport(coin.position + (0, 0.8, 0))
        glitter.burst(14)
        coins.remove(coin)
        coin.destroy()
        counter.text, counter.scale = f"{len(level.coins) - len(coins)}/{len(level.coins)}", 3
        game.tween(counter, 0.3, scale=2)

    def finish(flag: Prize) -> None:
        saved, result = (
            game.save_file("sky-hop"),
            {"coins": len(level.coins) - len(coins), "seconds": game.time - started},
        )
        saved.write(max(result, saved.read(result), key=lambda each: (each["coins"], -each["seconds"])))
        game.paused = True
        game.audio.play(DATA.sound("win.wav"))
        menu(game, f"{result['seconds']:.1f} s", again)
        game.on_autopilot(lambda: game.input.tap(pe.Key.A if game.tick % 90 == 0 else 0))

    @game.on_press(pe.Key.START)
    def pause() -> None:
        if shown or not game.paused:
            game.paused = not shown
            while shown:
                shown.pop().destroy()
            shown.extend(menu(game, "PAUSED", {"Go on": pause} | again) if game.paused else ())

    reach = pe.Body.box((1, 2.4, 1), static=True, trigger=True)
    coins = [game.spawn(position=place, body=reach, cls=Prize) for place in level.coins]
    for number, coin in enumerate(coins):
        coin.on_reached = collect
        disc = game.spawn(DATA.model("coin.obj"), position=(0, 0.8, 0), material=UNLIT, parent=coin)
        game.spin(disc, 160)
        game.bob(disc, 0.12, 1.6, phase=number / 4)
    flag = game.spawn(DATA.model("flag.obj"), position=level.flag, material=UNLIT, body=reach, cls=Prize)
    flag.on_reached = finish
    game.audio.play(DATA.sound("hum.wav"), volume=0.3, loop=True, at=flag, reach=25)
    game.on_autopilot(lambda: steer(game, hero, coins[0] if coins else flag, rafts))


def steer(game: pe.Game, hero: Hero, prize: pe.GameObject, rafts: list[pe.GameObject]) -> None:
    """Heads for the prize, by way of a raft if that lies between. It jumps at edges, and waits while a gap is wide."""

    def way_to(thing: pe.GameObject) -> pe.Vec3:
        return pe.Vec3(thing.x - hero.x, 0, thing.z - hero.z)

    def floor(metres: float) -> pe.RayHit | None:
        return game.physics.raycast(hero.position + way.normalized() * metres + (0, 1.4, 0), (0, -1, 0), 3, ignore=hero)

    ahead_by = {each: way_to(each).dot(way_to(prize).normalized()) for each in rafts if each is not hero.footing}
    on_the_way = [each for each, metres in ahead_by.items() if -1.2 < metres < way_to(prize).length]
    boards = on_the_way and way_to(on_the_way[0]).length < 6
    way, waits = way_to(on_the_way[0] if boards else prize), False
    if hero.body.grounded and way.length > 0.8 and ((ahead := floor(0.7)) is None or ahead.point.y > hero.y + 0.55):
        waits = ahead is None and not (floor(2.4) and floor(3.2))
        game.input.tap(0 if waits else pe.Key.A)
    camera = hero.orbit.towards((1, 0)), hero.orbit.towards((0, 1))
    game.input.stick = (0, 0) if waits else [way.dot(axis) / max(way.length, 0.3) for axis in camera]


if __name__ == "__main__":
    pe.run(setup)
