"""Find the five gems. The arrows walk and turn, Q and E sidestep, Space opens a door, and C shows the rays."""

from functools import cache

import pyengine as pe

MAP = """
111111111111222222222
100000100000200000002
100000100000202020202
10E000D00000D00000002
100000100000202020202
111D111113D3222222D22
  101    3003    202
111011111300333333033
100000001300000000003
101110101303330333003
100010000D00030D00003
111111111333333333333
"""
GEMS = ((9, 1), (19, 1), (2, 10), (14, 10), (11, 6))
WALK, TURN = 2.6, 140  # cells and degrees a second


def bricks(color: tuple[int, int, int], name: str, *, width: int = 32, height: int = 16) -> pe.Texture:
    def shade(x: int, y: int) -> float:
        x = (x + y // height % 2 * width // 2) % 64  # every other course is set off by half a brick
        if x % width == 0 or y % height == 0:
            return 0.45
        tone, grain = (x // width * 5 + y // height * 3) % 4, (x * 7 + y * y * 3) % 5
        return 1 + 0.07 * tone - 0.03 * grain + 0.2 * (y % height == 1)

    @cache
    def shaded(share: float) -> list[int]:
        return [min(int(share * part), 255) for part in color]

    return pe.Texture([[shaded(shade(x, y)) for x in range(64)] for y in range(64)], name=name)


def jewel() -> pe.Texture:
    def texel(out: float) -> tuple[int, ...]:
        return int(255 - out * 12), int(240 - out * 15), 250, 255 * (out < 8)

    return pe.Texture([[texel(abs(x - 7.5) + abs(y - 7.5)) for x in range(16)] for y in range(16)], name="gem")


def walk(game: pe.Game, grid: pe.GridMap) -> None:
    """Puts a player in any grid. `pyengine run MAP.cub` calls this."""
    game.spawn(grid)
    game.fog = pe.Fog("black", 2, 22)
    camera, controls, (column, row) = game.camera, game.input, grid.spawn or (0, 0)
    camera.position, camera.yaw = (column + 0.5, 0.5, row + 0.5), -90 * "NESW".index(grid.facing)
    camera.horizontal_fov, camera.near, camera.far = 75, 0.05, 24

    @game.on_update
    def steer(dt: float) -> None:
        hold, stick = controls.hold, controls.stick
        camera.yaw -= (stick.x + (pe.Key.RIGHT in hold) - (pe.Key.LEFT in hold)) * TURN * dt
        step = camera.forward * (stick.y + (pe.Key.UP in hold) - (pe.Key.DOWN in hold))
        step += camera.right * ((pe.Key.R in hold) - (pe.Key.L in hold))
        camera.position = grid.move(camera.position, pe.math.limit_length(step, 1) * WALK * dt)

    @game.on_press(pe.Key.A)
    def use() -> None:
        cell = grid.cast(camera.position, camera.forward, limit=1.6).cell
        if cell is not None and grid.is_door(cell):
            grid.slide_door(cell)

    @game.on_press(pe.Key.X)
    def show_rays() -> None:
        grid.top_down = not grid.top_down

    @game.on_autopilot
    def wander() -> None:
        blocked = grid.cast(camera.position, camera.forward).distance < 0.9
        controls.stick = (1, 0) if blocked and game.tick % 60 > 20 else (0, 1)
        controls.release()
        controls.press(pe.Key.A if blocked and game.tick % 2 else 0)


def setup(game: pe.Game) -> None:
    walls = {
        1: bricks((150, 70, 55), "brick"),
        2: bricks((70, 90, 150), "blue stone", height=32),
        3: bricks((90, 125, 80), "mossy stone", width=16, height=8),
        pe.GridMap.DOOR: bricks((170, 120, 55), "door", width=8, height=64),
    }
    floor, ceiling = bricks((110, 105, 100), "flags", height=32), bricks((70, 55, 45), "beams", width=64, height=8)
    walk(game, pe.GridMap(MAP, walls=walls, floor=floor, ceiling=ceiling))
    score, gems = game.hud.text(f"{len(GEMS)} gems to find", (4, -4), anchor="bottom-left"), list[pe.GameObject]()

    sprite = pe.Material(texture=jewel(), cutout=True, lit=False, billboard="upright")
    for column, row in GEMS:
        gems.append(game.spawn(pe.Mesh.quad(), position=(column + 0.5, 0.3, row + 0.5), scale=0.35, material=sprite))

    def collect() -> None:
        for gem in [gem for gem in gems if gem.position.distance(game.camera.position) < 0.6]:
            game.emit(position=gem.position, life=0.7, speed=1.2, size=0.03, color="violet", blend="add").burst(90)
            gems.remove(gem)
            gem.destroy()
            score.text = f"{len(gems)} gems to find" if gems else f"All found in {game.time:.0f} seconds!"

    game.every(0.1, collect)
