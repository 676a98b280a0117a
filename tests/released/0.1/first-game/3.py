class Gem(pe.GameObject):
    def update(self, dt: float) -> None:
        self.yaw += 120 * dt

    def on_collision(self, contact: pe.Contact) -> None:
        self.game.emit(position=self.position, speed=5, life=0.4, color="gold", capacity=30).burst(30)
        self.destroy()


def scatter_gems(game: pe.Game, count: int) -> list[Gem]:
    mesh, gold, body = pe.Mesh.cone(4).faceted(), pe.Material(color="gold"), pe.Body.sphere(0.5, static=True)
    places = [(game.random.uniform(-HALF, HALF), 0.6, game.random.uniform(-HALF, HALF)) for _ in range(count)]
    return [game.spawn(mesh, position=place, material=gold, body=body, cls=Gem) for place in places]
