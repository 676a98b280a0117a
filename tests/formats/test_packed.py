"""packed/format-2.pack was made from the files beside it, and is never made again."""

import shutil

import pytest
from bakes import outcome
from helpers import ROOT
from samples import samples

import pyengine as pe
from pyengine.assets.packing.pack import using
from pyengine.assets.packing.pack_file import PackFile
from pyengine.assets.packing.pack_values import read_value
from pyengine.assets.packing.packed_project import Pack

SOURCES = ROOT / "tests" / "formats" / "packed"
PACK = SOURCES / "format-2.pack"


@pytest.mark.parametrize("kind", ["obj", "glb", "svg", "cub", "fnt", "wav", "settings"])
def test_format_2_gives_what_its_sources_give(tmp_path, kind):
    sample = samples()[kind]
    name = next(iter(sample.files))
    with using(Pack(PACK, tmp_path)):
        found = sample.facts(sample.load(tmp_path / name))
    assert found == sample.facts(sample.load(SOURCES / name))


def test_format_2_keeps_its_errors(tmp_path):
    with using(Pack(PACK, tmp_path)), pytest.raises(pe.AssetError, match=r"broken\.obj, line 2: there is no vertex"):
        pe.load_model(tmp_path / "broken.obj")


def test_format_2_keeps_the_results_of_its_trial(tmp_path):
    """If the outcomes differ because a step was corrected, raise the number in that step's name."""
    file = PackFile(PACK)
    results = [place for key, place in file.index["entries"].items() if key.startswith(("light", "profile"))]
    assert results and all(len(read_value(file, place)) for place in results)
    shutil.copy(SOURCES / "game.py", tmp_path)
    assert outcome(tmp_path, Pack(PACK, tmp_path)) == outcome(SOURCES)


def test_format_2_keeps_a_fonts_outlines(tmp_path):
    with using(Pack(PACK, tmp_path)):
        found = pe.Font(tmp_path / "a.otf", letters="ABCDEFG").measure("ABG")
    assert found == pe.Font(SOURCES / "a.otf", letters="ABCDEFG").measure("ABG")
