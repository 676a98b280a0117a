import pyengine as pe


def setup(game: pe.Game) -> None:
    cube = game.spawn(pe.Mesh.cube(), position=(0, 0, -4), material=pe.Material(color="orange"))

    @game.on_update
    def spin(dt: float) -> None:
        cube.yaw += 90 * dt


if __name__ == "__main__":
    pe.run(setup)
