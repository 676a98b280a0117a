"""baked/format-1.bake was made from the files beside it, and is never made again."""

from bakes import SAMPLE, outcome

from pyengine.assets.pack_file import Bake

STEPS = {"heights 1": 1, "image 1": 1, "light 1": 6, "obj 1": 1, "road 1": 1, "svg 1": 1, "texture 1": 4}


def test_format_1_opens_whole():
    bake = Bake.load(SAMPLE / "format-1.bake")
    assert bake.counts() == STEPS
    assert all(len(bake.read(key)) for key in bake)


def test_format_1_gives_what_its_sources_give():
    """If this fails because a step was corrected, raise the number in that step's name."""
    bake = Bake.load(SAMPLE / "format-1.bake")
    assert outcome(SAMPLE, bake) == outcome(SAMPLE)
    assert not bake.lacked.keys() & STEPS.keys()
