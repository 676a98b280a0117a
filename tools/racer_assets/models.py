"""The racer's models, in metres, standing on Y = 0. Cars drive towards -Z; roadside things face +Z."""

from random import Random

from .shapes import Shape, box, face, hull, lathe, loft, moved, paired, shaded, turned

DARK, STEEL, WHITE, RED, GOLD, BARK = "#23252e", "#9aa3b5", "#f4f4f0", "#e2352b", "#ffc928", "#7a5233"
PINK, CYAN, NIGHT = "#ff3fa4", "#35f0ff", "#2a1a4a"


def car_paint() -> Shape:
    """White, for each racer to tint."""
    body = hull(
        "white", (-2.1, 0.2, 0.34, 0.62, 0.5), (-1.3, 0.18, 0.6, 0.8, 0.62), (0.3, 0.18, 0.72, 0.86, 0.7),
        (1.95, 0.36, 0.8, 0.8, 0.72),
    )  # fmt: skip
    rear_arch = hull("white", (0.2, 0.25, 0.5, 0.14, 0.08), (0.85, 0.6, 0.92, 0.26, 0.17), (1.9, 0.72, 0.9, 0.25, 0.19))
    front_arch = hull(
        "white", (-1.95, 0.25, 0.4, 0.18, 0.12), (-1.4, 0.55, 0.78, 0.22, 0.15), (-0.5, 0.4, 0.62, 0.14, 0.08)
    )
    roof = hull("white", (-0.12, 1.08, 1.14, 0.44, 0.4), (0.62, 1.1, 1.17, 0.44, 0.4))
    wing = hull("white", (1.6, 1.18, 1.21, 1.02, 1.02), (2.1, 1.26, 1.32, 1.02, 1.02))
    return body + roof + wing + paired(moved(rear_arch, (0.86, 0, 0)) + moved(front_arch, (0.8, 0, 0)))


def car_trim() -> Shape:
    def wheel(radius: float, width: float, x: float, z: float) -> Shape:
        tyre = lathe("#1b1c22", 8, (radius, -width / 2), (radius, width / 2), floor=True)
        hub = lathe("#d7dce8", 5, (radius * 0.62, width / 2 + 0.01), (0, width / 2 + 0.05))
        return moved(turned(tyre + hub, "z", -90), (x, radius * 0.93, z))

    def on_tail(color: str, x0: float, x1: float, y0: float, y1: float) -> Shape:
        return face(color, (x0, y0, 1.99), (x1, y0, 1.99), (x1, y1, 1.99), (x0, y1, 1.99))

    glass = hull(
        "#1d3557", (-0.95, 0.6, 0.64, 0.56, 0.5), (-0.12, 0.66, 1.1, 0.62, 0.42), (0.62, 0.7, 1.12, 0.62, 0.42),
        (1.45, 0.76, 0.8, 0.5, 0.44),
    )  # fmt: skip
    stripe = face(WHITE, (0.05, 1.19, 0.62), (0.2, 1.19, 0.62), (0.2, 1.16, -0.12), (0.05, 1.16, -0.12))
    stripe += face(WHITE, (0.05, 0.62, -1.3), (0.2, 0.62, -1.3), (0.2, 0.36, -2.1), (0.05, 0.36, -2.1))
    stripe += face(WHITE, (0.05, 1.34, 2.1), (0.2, 1.34, 2.1), (0.2, 1.23, 1.6), (0.05, 1.23, 1.6))
    pipe = moved(turned(lathe(STEEL, 5, (0.12, 0), (0.14, 0.2)), "x", 90), (0.3, 0.36, 1.9))
    side = wheel(0.42, 0.46, 0.92, 1.3) + wheel(0.36, 0.36, 0.88, -1.3) + stripe + pipe
    side += box(DARK, (1.04, 1.2, 1.86), (0.05, 0.34, 0.56)) + box(DARK, (0.45, 1, 1.82), (0.06, 0.44, 0.2))
    side += on_tail("#ff2a2a", 0.3, 0.7, 0.6, 0.73)
    return glass + paired(side) + box(DARK, (0, 0.48, 1.8), (1.5, 0.56, 0.34))


def car_far_trim() -> Shape:
    glass = hull("#1d3557", (-0.7, 0.6, 0.64, 0.56, 0.5), (0.62, 0.7, 1.12, 0.62, 0.42))
    return glass + box(DARK, (0, 0.3, 0.2), (2.2, 0.6, 3.7))


def coin() -> Shape:
    disc = lathe(GOLD, 8, (0.75, -0.1), (0.75, 0.1), floor=True) + lathe("#fff3a6", 4, (0.46, 0.11), (0, 0.2))
    disc += turned(lathe("#fff3a6", 4, (0.46, 0.11), (0, 0.2)), "x", 180)
    return shaded(moved(turned(disc, "x", 90), (0, 1.1, 0)))


def repair() -> Shape:
    cross = box("#19d760", (0, 0, 0), (1.1, 0.38, 1.5)) + box("#19d760", (0, 0, 0), (0.38, 1.1, 1.5))
    return shaded(moved(box(WHITE, (0, 0, 0), (1.4, 1.4, 1.4)) + cross, (0, 1.2, 0)))


def nitro() -> Shape:
    bottle = lathe("#1e9bff", 6, (0.5, 0), (0.5, 1.2), (0.2, 1.55), floor=True)
    bottle += lathe(WHITE, 6, (0.54, 0.4), (0.54, 0.8)) + lathe(GOLD, 4, (0.26, 1.55), (0.26, 1.85))
    return shaded(moved(turned(bottle, "z", 18), (0.25, 0.4, 0)))


def pad() -> Shape:
    shape = face("#10204a", (-1.9, 0.06, 3.4), (1.9, 0.06, 3.4), (1.9, 0.06, -3.4), (-1.9, 0.06, -3.4))
    for z, color in ((1.8, "#1e9bff"), (-0.2, CYAN), (-2.2, "#e6ffff")):
        shape += paired(face(color, (0, 0.12, z + 0.3), (1.6, 0.12, z + 1.4), (1.6, 0.12, z + 0.2), (0, 0.12, z - 0.9)))
    return shape


def ramp() -> Shape:
    shape = shaded(hull("#ff7a1a", (-1.6, 0, 0.7, 2.4, 2.4), (1.6, 0, 0.04, 2.4, 2.4)))
    for z in (-0.5, 0.7):
        corners = ((0, z), (2.1, z + 0.8), (2.1, z + 0.2), (0, z - 0.7))
        shape += paired(face(WHITE, *((x, 0.43 - 0.206 * at, at) for x, at in corners)))
    return shape


def barrel() -> Shape:
    drum = lathe(RED, 8, (0.7, 0), (0.78, 0.6)) + lathe(RED, 8, (0.78, 1.1), (0.7, 1.7))
    return shaded(drum + lathe(GOLD, 8, (0.8, 0.6), (0.8, 1.1)))


def mine() -> Shape:
    shape = lathe("#454a60", 6, (0, -0.9), (0.8, -0.45), (0.8, 0.45), (0, 0.9))
    for angle in range(0, 360, 60):
        shape += turned(lathe("#ff4030", 3, (0.26, 0.6), (0, 1.5)), "z", angle + 30)
    eye = turned(lathe("#ffe14a", 6, (0.4, 0.72), (0, 0.95)), "x", 90)
    return shaded(moved(shape + eye + turned(eye, "y", 180), (0, 1.5, 0)))


def hunter() -> Shape:
    body = hull("#30333f", (-2, 0.2, 0.7, 1, 0.9), (-0.4, 0.2, 1.4, 1.1, 0.7), (1.9, 0.3, 1.2, 1.1, 0.8))
    side = box("#15161b", (1.1, 0.45, 0), (0.45, 0.9, 3.2)) + box("#ff2a2a", (0.35, 1.5, 0.2), (0.5, 0.25, 0.4))
    side += box(GOLD, (0.5, 0.8, 1.9), (0.6, 0.3, 0.1))
    for x in (0.3, 0.85):
        side += moved(turned(lathe(WHITE, 3, (0.25, 0), (0, 0.8)), "x", -90), (x, 0.5, -2))
    return body + paired(side)


def pine() -> Shape:
    shape = lathe(BARK, 3, (0.5, -1), (0.4, 2.2))
    for radius, y, color in ((3, 1.6, "#1f6b40"), (2.3, 4.2, "#2a8149"), (1.5, 6.6, "#3c9a53")):
        shape += lathe(color, 6, (radius, y), (0, y + 4.2))
    return shape


def oak(leaves: str, crown: str) -> Shape:
    def blob(color: str) -> Shape:
        return lathe(color, 5, (0, -0.8), (0.95, -0.4), (0.85, 0.45), (0, 0.9))

    shape = lathe(BARK, 3, (0.7, -1), (0.4, 3.4)) + moved(blob(leaves), (0.5, 4.6, 0), (3.4, 2.6, 3.4))
    return shape + moved(turned(blob(crown), "y", 36), (-0.9, 6.3, 0.4), 2.2)


def rock(color: str, seed: int) -> Shape:
    chance = Random(seed)
    around = (1, 0), (0.3, 1), (-0.8, 0.6), (-0.8, -0.6), (0.3, -1)
    rings = [
        [(x * r * chance.uniform(0.8, 1.2), y, z * r) for x, z in around]
        for r, y in ((2, -1), (1.8, 0.9), (0.8, 1.9))
    ]  # fmt: skip
    return loft(color, rings, ends=(False, True))


def windmill() -> Shape:
    tower = lathe("#f3ead6", 6, (4, -3), (2.4, 13)) + lathe("#c2402f", 6, (3.1, 13), (0, 17))
    sail = box(BARK, (0, 5, 0), (0.35, 10, 0.3)) + box(WHITE, (1.15, 6.2, 0), (2, 7.4, 0.15))
    sails = [part for angle in (25, 115, 205, 295) for part in turned(sail, "z", angle)]
    return tower + moved(sails, (0, 12.5, 3.4)) + box(BARK, (0, 1, 3.2), (1.6, 3, 0.6))


def balloon() -> Shape:
    skin = lathe(RED, 10, (1.2, 3), (5.2, 8.5), (6, 12), (4.2, 15.4), (0, 16.8))
    gold = face(GOLD, (0, 0, 0))[0][1]
    skin = [(corners, gold if index % 2 else color) for index, (corners, color) in enumerate(skin)]
    return moved(skin + lathe(BARK, 4, (1, 0), (1.2, 1.5), floor=True), (0, 42, 0))


def grandstand() -> Shape:
    chance, shirts = Random(6), (RED, WHITE, "#3470dc", GOLD, "#f4be96", "#2fae66")
    shape = face("#596073", (-13, 1, 3.5), (13, 1, 3.5), (13, 6.6, -3.5), (-13, 6.6, -3.5))
    for row in range(5):
        y, z = 1.2 + 1.08 * row, 3.2 - 1.35 * row
        for seat in range(17):
            x = seat * 1.5 - 12.6 + chance.random() * 0.4
            shape += face(chance.choice(shirts), (x, y, z), (x + 1.1, y, z), (x + 0.55, y + 1.5, z - 0.3))
    shape += box(WHITE, (0, -0.5, 3.6), (26, 3.4, 0.3)) + box(STEEL, (0, 3.5, -3.7), (26, 12, 0.4))
    for bay in range(6):
        shape += box(WHITE if bay % 2 else RED, (bay * 4.5 - 11.25, 9.6, 0), (4.5, 0.5, 8.5))
    return shape + paired(box(WHITE, (13, 3.5, 3.4), (0.35, 12, 0.35)))


def gantry(frame: str) -> Shape:
    shape = paired(box(frame, (11.5, 3.5, 0), (1, 11, 1))) + box(frame, (0, 9.2, 0), (25, 0.6, 1.2))
    for column in range(22):
        for row in range(2):
            x, y, color = column - 11, 6.9 + row, WHITE if (column + row) % 2 else DARK
            square = face(color, (x, y, 0.1), (x + 1, y, 0.1), (x + 1, y + 1, 0.1), (x, y + 1, 0.1))
            shape += square + turned(square, "y", 180)
    return shaded(shape)


def flag() -> Shape:
    cloth = face("#ff7a1a", (0, 2, 0), (1.1, 2.4, 0), (1.3, 6.2, 0), (0, 6.8, 0))
    cloth += face(WHITE, (1.1, 2.4, 0), (1.4, 2.5, 0), (1.6, 6, 0), (1.3, 6.2, 0))
    return shaded(lathe(WHITE, 3, (0.1, -1), (0.1, 7)) + cloth) + [(corners[::-1], color) for corners, color in cloth]


def cactus() -> Shape:
    green = "#2f8f6b"
    arm = box(green, (0.8, 0, 0), (1.4, 0.55, 0.55)) + moved(lathe(green, 4, (0.45, -0.3), (0.4, 1.8)), (1.5, 0, 0))
    trunk = lathe(green, 5, (0.6, -1), (0.6, 5.4), (0, 6))
    return trunk + moved(arm, (0, 2.2, 0)) + moved(turned(arm, "y", 180), (0, 3.1, 0))


def butte() -> Shape:
    layers = (
        ("#b4553f", (19, -10), (11, 9)), ("#d9774a", (11, 9), (9.6, 19)), ("#9c4040", (9.6, 19), (10.2, 22)),
        ("#e58c55", (10.2, 22), (8.6, 33)),
    )  # fmt: skip
    return moved([part for color, *outline in layers for part in lathe(color, 6, *outline)], scale=(1.25, 1, 0.85))


def pylon() -> Shape:
    return shaded(lathe(NIGHT, 4, (0.5, -2), (0.3, 4))) + lathe(CYAN, 4, (0.3, 4), (0.42, 7.5), (0, 8.2))


def arch() -> Shape:
    def hoop(color: str, grow: float, depth: float) -> Shape:
        corners = ((10.5, -2.5), (13, 4.5), (8, 11), (0, 11))
        steps = [[(x * scale, (y - 3) * scale + 3) for scale in (grow, grow + 0.07)] for x, y in corners]
        rings = [[(*a, -depth), (*b, -depth), (*b, depth), (*a, depth)] for a, b in steps]
        return paired(loft(color, rings, ends=(False, False)))

    return hoop(PINK, 1, 0.4) + shaded(hoop("#43287a", 1.07, 0.7))


def tower() -> Shape:
    chance, shape = Random(2), shaded(box(NIGHT, (0, 20, 0), (14, 60, 14)) + box(NIGHT, (0, 55, 0), (8, 10, 8)))
    for side in range(4):
        for y in range(6, 48, 6):
            x = chance.choice((-1, 2, 5.5))
            lights = face(
                chance.choice((CYAN, GOLD, PINK)), (-5.5, y, 7.3), (x, y, 7.3), (x, y + 1.6, 7.3), (-5.5, y + 1.6, 7.3)
            )
            shape += turned(lights, "y", 90 * side)
    return shape + lathe(PINK, 3, (0.8, 60), (0, 76))


MODELS = {
    "common/paint": car_paint(), "common/trim": car_trim(), "common/coin": coin(), "common/repair": repair(),
    "common/nitro": nitro(), "common/pad": pad(), "common/barrel": barrel(), "common/mine": mine(),
    "common/far_trim": car_far_trim(), "common/hunter": hunter(), "common/ramp": ramp(),
    "meadow/pine": pine(), "meadow/oak": oak("#4f9e36", "#79c142"), "meadow/maple": oak("#dd7a26", "#f4b23a"),
    "meadow/rock": rock("#a7abb2", 1), "meadow/windmill": windmill(), "meadow/balloon": balloon(),
    "meadow/grandstand": grandstand(), "meadow/gantry": gantry(RED), "meadow/flag": flag(),
    "neon/cactus": cactus(), "neon/rock": rock("#b8604a", 2), "neon/butte": butte(), "neon/pylon": pylon(),
    "neon/arch": arch(), "neon/tower": tower(), "neon/gantry": gantry(CYAN),
}  # fmt: skip
