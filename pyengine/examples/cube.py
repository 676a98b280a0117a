"""The smallest game: a cube that spins."""

import pyengine as pe


def setup(game: pe.Game) -> None:
    game.background = "#1c2333"
    cube = game.spawn(pe.Mesh.cube(), position=(0, 0, -3), material=pe.Material(color="orange"))
    cube.pitch = 25

    @game.on_update
    def spin(dt: float) -> None:
        cube.yaw += 90 * dt


if __name__ == "__main__":
    pe.run(setup)
