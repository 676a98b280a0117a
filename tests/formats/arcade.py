"""The game that the arcade-*.json recordings were made of. Any change to it spoils them."""

import pyengine as pe


class Target(pe.GameObject):
    def update(self, dt):
        self.yaw += 90 * dt
        self.z += 3 * dt
        if self.z > 2:
            self.destroy()

    def on_collision(self, contact):
        self.game.emit(position=self.position, speed=4, life=0.3, color="gold", capacity=20).burst(20)
        contact.other.destroy()
        self.destroy()


def setup(game):
    game.hud.button("Quit", game.quit, (0, -20))
    game.hud.button("Play", lambda: start(game), (0, 20))
    ship = game.spawn(pe.Mesh.cone(), name="ship")
    game.camera.position = (0, 3, 6)

    @game.on_update
    def steer(dt):
        ship.x += 4 * game.input.stick.x * dt
        ship.roll += 30 * dt * game.autopilot

    @game.on_press(pe.Key.A)
    def fire():
        ship.y += 0.01
        shot = game.spawn(pe.Mesh.cube(), position=ship.position, scale=0.2, body=pe.Body.sphere(0.6))
        game.every(game.dt, lambda: shot.exists and setattr(shot, "z", shot.z - 0.3))


def start(game):
    game.hud.clear()
    sparks, cube = game.emit(speed=2, life=1, capacity=60), pe.Mesh.cube()

    def launch():
        place = (game.random.uniform(-1, 1) * game.save_file("arcade").read(default=1), 0, -8)
        game.spawn(cube, position=place, body=pe.Body.sphere(0.5, static=True), cls=Target)
        sparks.position = place
        sparks.burst(10)

    game.after(1.5, lambda: game.every(0.25, launch))
