import pyengine as pe


def setup(game: pe.Game) -> None:
    grid = pe.GridMap(["1111111", "1E0D002", "1111111"], walls={2: "gold", pe.GridMap.DOOR: "brown"}, floor="grey")
    game.spawn(grid)
    game.fog = pe.Fog("black", 1, 12)  # shading by distance
    game.camera.position, game.camera.yaw, game.camera.horizontal_fov = (1.5, 0.5, 1.5), -90, 75
    grid.slide_door((3, 1))

    @game.on_update
    def walk(dt: float) -> None:
        game.camera.position = grid.move(game.camera.position, game.camera.forward * dt)
