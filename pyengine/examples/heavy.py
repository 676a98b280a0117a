"""A park that is too heavy for a handheld, on purpose. docs/fitting.md makes it fit."""

import numpy as np

import pyengine as pe
from pyengine.math import cos, sin


def painting(number: int) -> np.ndarray:
    """Stands in for an image file of 1024 x 1024."""
    ramp = np.arange(1024)
    pixels = np.full((1024, 1024, 3), 255 - 25 * number, np.uint8)
    pixels[..., 0] = ramp * (1 + number % 3) // 4 % 256
    pixels[..., 1] = ramp[:, None] * (1 + number // 3) // 4 % 256
    return pixels


def hang_posters(game: pe.Game) -> None:
    for number in range(9):
        poster = pe.Texture(painting(number), name="poster", format="rgba8")
        material = pe.Material(texture=poster, lit=False)
        game.spawn(pe.Mesh.quad(), position=(7 * number - 28, 7, -30), scale=6, material=material, name="posters")


def plant_trees(game: pe.Game) -> None:
    places = [(5 * x + game.random.uniform(-2, 2), 1.6, -3 * z) for x in range(-7, 8) for z in range(2, 10)]
    crown = pe.Mesh.sphere(32)
    game.spawn_many(crown, places, scales=3, material=pe.Material(color="#3f9a4a"), static=True, name="trees")


def plant_flowers(game: pe.Game) -> None:
    flowers = []
    for _ in range(300):
        place = pe.Mat4.translate((game.random.uniform(-8, 8), 0.2, game.random.uniform(-4, 5)))
        color = (255, game.random.randrange(256), game.random.randrange(256))
        flowers.append(pe.Mesh.cone(4).transformed(place @ pe.Mat4.scale(0.35)).tinted(color))
    for flower in flowers:
        game.spawn(flower, name="flowers")


def release_butterflies(game: pe.Game) -> None:
    homes = np.array([(game.random.uniform(-8, 8), 2.5, game.random.uniform(-4, 6)) for _ in range(150)])
    swarm = game.spawn_many(pe.Mesh.cone(3), homes, scales=0.15, material=pe.Material(color="gold"), name="butterflies")
    loop = np.array([(cos(step / 20.37), sin(step / 10.19) / 3, sin(step / 20.37)) for step in range(128)])
    starts = np.arange(len(homes)) * 37

    @game.on_update
    def flutter(dt: float) -> None:
        for index, start in enumerate(starts):
            swarm.positions[index] = homes[index] + loop[(start + game.tick) % 128]


def setup(game: pe.Game) -> None:
    game.background = "#9fd0f5"
    game.camera.position, game.camera.pitch = (0, 4, 12), -8
    game.spawn(pe.Mesh.plane(8), scale=120, material=pe.Material(color="#86b858"), name="lawn")
    hang_posters(game)
    plant_trees(game)
    plant_flowers(game)
    release_butterflies(game)
    game.emit(capacity=60_000, rate=300, life=1.2, speed=7, cone=12, gravity=(0, -10, 0), name="fountain")


if __name__ == "__main__":
    pe.run(setup)
