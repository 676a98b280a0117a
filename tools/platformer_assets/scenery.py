"""Floating islands, and what stands on them. The top of each thing that can be stood on is at height 0."""

from ..racer_assets.shapes import Shape, box, face, lathe, moved, turned

GRASS, MOSS, SOIL, ROCK, WOOD, GOLD = "#7fd858", "#4fb04a", "#c98f55", "#8a6f78", "#e8b568", "#ffd23f"


def island(radius: float, sides: int) -> Shape:
    depth = 1.2 + 0.75 * radius
    rock = lathe(ROCK, sides, (0, -depth - 1), (0.45 * radius, -depth), (0.85 * radius, -1.3))
    soil = lathe(SOIL, sides, (0.85 * radius, -1.3), (0.96 * radius, -0.35))
    rim = lathe(MOSS, sides, (0.96 * radius, -0.35), (radius + 0.1, -0.3), (radius, 0))
    lid = lathe(GRASS, sides, (radius, -0.01), (radius, 0))[-1:]
    return rock[:-1] + soil[:-1] + rim[:-1] + lid


def tree() -> Shape:
    crown = lathe("#2f9e58", 6, (1.2, 1.1), (0.5, 2.2), floor=True)[:-1] + lathe(
        "#46bd62", 6, (0.9, 2), (0, 3.5), floor=True
    )
    return lathe("#8a5a38", 5, (0.28, 0), (0.2, 1.1))[:-1] + crown


def flowers() -> Shape:
    spots = [(0, 0, "#ff7aa8"), (0.5, 0.3, "white"), (-0.3, 0.5, GOLD), (0.2, -0.5, "white")]
    flower = [moved(lathe(color, 4, (0, 0), (0.13, 0.2), (0, 0.26)), (x, 0, z)) for x, z, color in spots]
    return [each for one in flower for each in one]


def raft() -> Shape:
    planks = [box(WOOD if n % 2 else "#f2c67e", (0.65 * n - 0.975, -0.12, 0), (0.65, 0.24, 2.6)) for n in range(4)]
    return [each for plank in planks for each in plank] + box("#a8683c", (0, -0.36, 0), (2.8, 0.24, 2.2))


def stairs() -> Shape:
    steps = [box("#d9d2e0" if n % 2 else "#efe9f2", (0, 0.125 * n, -0.6 * n), (2, 0.25 * n, 0.6)) for n in range(1, 6)]
    return [each for step in steps for each in step]


def coin() -> Shape:
    disc = lathe(GOLD, 8, (0.26, -0.08), (0.38, 0), (0.26, 0.08), floor=True)
    return turned(disc, "x", 90)


def flag() -> Shape:
    corners = (0, 2.9, 0), (0, 2.1, 0), (1.3, 2.5, 0)
    cloth = face("#ff4d6a", *corners) + face("#ff4d6a", *corners[::-1])
    return lathe("white", 5, (0.06, 0), (0.06, 3))[:-1] + lathe(GOLD, 5, (0, 2.9), (0.16, 3.05), (0, 3.2)) + cloth


def cloud() -> Shape:
    puff = lathe("white", 6, (1.4, 0), (2, 0.7), (1.2, 1.5), floor=True)
    return puff + moved(puff, (2.2, 0, 0.4), 0.7) + moved(puff, (-2, 0, -0.3), 0.6)


MODELS = {
    "island": island(5, 10),
    "islet": island(1.7, 7),
    "tree": tree(),
    "flowers": flowers(),
    "raft": raft(),
    "stairs": stairs(),
    "coin": coin(),
    "flag": flag(),
    "cloud": cloud(),
}
