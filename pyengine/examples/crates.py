"""Crates: throw balls at a tower until it is off its table. It plays on a plane, with Box2D, and draws in 3D."""

import pyengine as pe

CUBE, BALL = pe.Mesh.cube(), pe.Mesh.sphere(10)
CRATE, SHOT = pe.Body.box(1, friction=0.6), pe.Body.sphere(0.5, mass=5, restitution=0.3)
WOODS = [pe.Material(color=color) for color in ("#d9a05b", "#b97d3c", "#e8c07d")]
ROWS, SPEED = 6, 19.0


class Pit(pe.GameObject):
    """A trigger under the table."""

    fallen = 0

    def on_collision(self, contact: pe.Contact) -> None:
        self.fallen += contact.other.name == "crate"
        contact.other.destroy()


def build_tower(game: pe.Game) -> int:
    table = pe.Body.box(1, static=True, friction=0.3)
    game.spawn(CUBE, position=(6, -0.5, 0), scale=(7, 1, 4), material=pe.Material(color="#5f9e4a"), body=table)
    places = [(6 + 1.05 * (i - row / 2), ROWS - row - 0.5, 0) for row in range(ROWS) for i in range(row + 1)]
    for place in places:
        game.spawn(CUBE, position=place, material=game.random.choice(WOODS), name="crate", body=CRATE)
    return len(places)


def setup(game: pe.Game) -> None:
    game.use_physics("box2d")
    game.background, game.camera.position = "#7db4e6", (-3, 6, 17)
    game.camera.look_at((0, 2, 0))
    crates, thrown = build_tower(game), 0
    pit = game.spawn(position=(0, -12, 0), body=pe.Body.box((400, 2, 9), static=True, trigger=True), cls=Pit)
    cannon = game.spawn(CUBE, position=(-9, 1, 0), scale=(2.5, 1, 1), material=pe.Material(color="#39404d"))
    cannon.roll = 15
    score = game.hud.text("", (0, 6), anchor="top")
    game.hud.text("Up/Down: aim   Space: throw", (0, -4), anchor="bottom")

    @game.on_press(pe.Key.A)
    def throw() -> None:
        nonlocal thrown
        thrown += 1
        ball = game.spawn(BALL, position=cannon.to_world((0.6, 0, 0)), material=pe.Material(color="red"), body=SHOT)
        ball.body.velocity = cannon.right * SPEED

    @game.on_update
    def aim(dt: float) -> None:
        held = game.input.hold
        if turn := game.input.stick.y or (pe.Key.UP in held) - (pe.Key.DOWN in held):
            cannon.roll = pe.math.clamp(cannon.roll + 40 * turn * dt, -10, 80)

    def count() -> None:
        score.text = f"Crates left: {crates - pit.fallen}   Balls: {thrown}"
        if pit.fallen == crates:
            game.change_scene(setup)

    count()
    game.every(0.25, count)

    @game.on_autopilot
    def play() -> None:
        (game.input.release if game.tick % 70 else game.input.press)(pe.Key.A)


if __name__ == "__main__":
    pe.run(setup)
