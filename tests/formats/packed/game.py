"""Bakes some light, so that the pack has results of a trial too."""

import pyengine as pe


def setup(game):
    scenery = pe.Scenery()
    scenery.add(pe.load_model("car.obj"))
    game.spawn(scenery)
