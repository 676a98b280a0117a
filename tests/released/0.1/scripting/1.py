import pyengine as pe


class Coin(pe.GameObject):
    def update(self, dt: float) -> None:
        self.yaw += 180 * dt

    def on_collision(self, contact: pe.Contact) -> None:
        self.game.emit(position=self.position, speed=4, life=0.5, color="gold").burst(30)
        self.destroy()


def setup(game: pe.Game) -> None:
    game.background = "skyblue"
    game.spawn(pe.Mesh.plane(), scale=40, material=pe.Material(color="seagreen"))
    player = game.spawn(pe.Mesh.cube(), position=(0, 0.5, 0), body=pe.Body.box(1))
    gold = pe.Material(color="gold")
    for z in range(-18, 0, 3):
        body = pe.Body.sphere(0.5, static=True)
        game.spawn(pe.Mesh.sphere(6), position=(0, 0.6, z), material=gold, body=body, cls=Coin)
    game.camera.parent, game.camera.position, game.camera.pitch = player, (0, 3, 6), -20
    game.hud.text("WASD moves", (4, 4))

    @game.on_update
    def walk(dt: float) -> None:
        stick = game.input.stick
        player.position += pe.Vec3(stick.x, 0, -stick.y) * 6 * dt
