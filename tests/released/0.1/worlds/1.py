import pyengine as pe

HAZE = (200, 222, 238)


def build(game: pe.Game, track: pe.Track, pine: pe.Model, house: pe.Model) -> None:
    game.sun = pe.Sun((0.6, -0.5, -0.4))  # first: it is baked in when the scenery is spawned
    game.fog, game.camera.far = pe.Fog(HAZE, 100, 500), 500

    hills = pe.Heightmap.noise(height=90, seed=1)
    land = pe.Terrain(hills, road=track, base=-30, colors=[(0, "#5a9a40"), (50, "#b8b070")], cliff="#877a70")
    houses = pe.scatter(track, 40, terrain=land, distance=10, facing="road", even=True)
    trees = pe.scatter(track, 1500, terrain=land, scale=(0.8, 1.4), avoid=[(houses, 12)])

    scenery = pe.Scenery(land)
    scenery.add(track)
    scenery.add(house, houses)
    scenery.add(pe.Lod([(pine, 70), (pe.impostor(pine, sides=1, sun=game.sun), 400)]), trees)
    game.spawn(scenery)

    game.spawn(pe.Sky.gradient("#3a80de", HAZE))
    game.spawn(pe.Sky.ridge("#8ea8d0", HAZE, distance=6000, height=900, center=land.center))
