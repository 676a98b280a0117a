"""Loads one of everything that can be baked."""

import pyengine as pe


def setup(game):
    style = pe.RoadStyle(surface=pe.Texture("cloth.png", format="etc1"), lines=None, kerb=None, verge=None)
    track = pe.Track.from_svg("circuit.svg", style=style)
    scenery = pe.Scenery(pe.Terrain(pe.Heightmap.load("hills.png", height=9), road=track, margin=10, cell=16))
    scenery.add(track)
    for marker in track.markers:
        scenery.add(pe.load_model("tent.obj"), position=marker.position, scale=marker.attributes["size"])
    game.spawn(scenery)
    race = pe.Race(game, track, countdown=0)
    race.watch(race.add(pe.Mesh.cube(), driver=pe.Driver()))
