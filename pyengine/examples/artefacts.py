"""The PS1's artefacts beside a reference rendering, with a figure for each cause.

Try `pyengine demo artefacts --platform ps1`, or `--platform handheld`.
"""

import numpy as np

import pyengine as pe

KEYS = {"affine": "1", "snap": "2", "ordering_table": "3", "dither": "4", "subdivide": "5"}
BUTTONS = (pe.Key.A, pe.Key.B, pe.Key.X, pe.Key.Y, pe.Key.L)
WALK = 24.0  # seconds from the start to beyond the wall


def checkers(dark: tuple[int, int, int], light: tuple[int, int, int], name: str) -> pe.Material:
    squares = (np.indices((64, 64)) // 8).sum(axis=0) % 2
    return pe.Material(texture=pe.Texture(np.where(squares[..., None], light, dark), name=name), lit=False)


def build(game: pe.Game) -> None:
    game.background, game.camera.far = "#30405c", 40
    game.spawn(pe.Mesh.plane(2, 2), scale=16, material=checkers((70, 70, 84), (200, 200, 190), "floor"), name="floor")
    bricks = checkers((130, 56, 44), (180, 96, 70), "wall")
    game.spawn(pe.Mesh.quad(), position=(0, 2, -5), scale=(6, 4, 1), yaw=25, material=bricks, name="wall")
    for yaw, color in ((40, "gold"), (-40, "dodgerblue")):
        sheet = pe.Material(color=color, two_sided=True)
        game.spawn(pe.Mesh.quad(), position=(0, 0.6, 1), scale=(2.2, 1.2, 1), yaw=yaw, material=sheet, name=color)


def setup(game: pe.Game) -> None:
    if game.renderer != "software":
        raise pe.PlatformError("this example needs the software renderer: use --platform ps1 or --renderer software")
    build(game)
    retro, hud = game.retro, game.hud
    retro.measure = retro.compare = True
    for (switch, control), button in zip(KEYS.items(), BUTTONS, strict=True):
        setattr(retro, switch, switch != "subdivide")
        game.input.bind(control, button)
        game.on_press(button)(lambda switch=switch: setattr(retro, switch, not getattr(retro, switch)))
    hud.sprite(None, size=(1, hud.size.y), anchor="center")
    hud.text("reference", (-3, -3), anchor="bottom-right")
    switches, figures = hud.text("", (3, -3), anchor="bottom-left"), hud.text("", (-3, 3), anchor="top-right")

    @game.on_update
    def walk(dt: float) -> None:
        along = game.time % WALK / WALK
        game.camera.position = (0.5 * pe.math.sin(6 * along), 1.7, 6.5 - 12.5 * along)
        game.camera.yaw, game.camera.pitch = 5 * pe.math.sin(6 * along), -12
        switches.text = "\n".join(f"{KEYS[name]} {name} {'on' if getattr(retro, name) else 'off'}" for name in KEYS)
        errors = retro.errors
        figures.text = (
            f"texture {errors.texels:5.1f} texels\nvertex  {errors.pixels:5.2f} pixels\n"
            f"order   {errors.misordered:5} pixels\n{game.stats.packets:13} packets"
        )

    walk(0)
