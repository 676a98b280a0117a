import pyengine as pe

HALF = 12  # of the lawn's side


def build_lawn(game: pe.Game) -> pe.GameObject:
    game.background = "skyblue"
    squares = pe.Texture([[(70, 150, 70), (90, 170, 80)], [(90, 170, 80), (70, 150, 70)]])
    game.spawn(pe.Mesh.plane(repeat=6), scale=2 * HALF, material=pe.Material(texture=squares))
    red = pe.Material(color="crimson")
    return game.spawn(pe.Mesh.sphere(12), position=(0, 0.5, 0), material=red, body=pe.Body.sphere(0.5))
