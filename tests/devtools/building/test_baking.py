import contextlib
import random
import shutil
import warnings
import zlib

import numpy as np
import pytest
from bakes import SAMPLE, baked, outcome
from hypothesis import settings
from PIL import Image

import pyengine as pe
from pyengine.assets.pack_file import Bake


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "project")


@pytest.mark.parametrize(("source", "platform"), [("racer", "handheld"), ("starter", "ps1"), ("maze", "handheld")])
def test_an_example_is_the_same_baked(tmp_path, source, platform):
    (tmp_path / "game.py").write_text(f"from pyengine.examples.{source} import setup")
    bake = baked(tmp_path, tmp_path / "a.bake", platform)
    assert outcome(tmp_path, bake, platform) == outcome(tmp_path, None, platform)
    assert bake.counts() and not bake.lacked


def replace_text(name, old, new):
    return lambda folder: (folder / name).write_text((folder / name).read_text().replace(old, new))


def turn_image(name):
    return lambda folder: Image.open(folder / name).rotate(180).save(folder / name)


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        (replace_text("circuit.svg", "30,-50", "-30,-50"), "svg road light"),
        (replace_text("tent.obj", "v 0 1 0", "v 0 2 0"), "obj light"),
        (replace_text("tent.mtl", "-s 2 2", "-s 3 1"), ""),
        (turn_image("cloth.png"), "image texture"),
        (turn_image("hills.png"), "heights light"),
        (replace_text("game.py", "height=9", "height=30"), "heights light"),
        (replace_text("game.py", '"etc1"', '"l4"'), "texture"),
        (replace_text("game.py", "verge=None", "verge=None, barrier_height=2"), "road light"),
        (
            replace_text("game.py", "    scenery.add(track)", "    scenery.add(track); game.sun = pe.Sun((1, -1, 0))"),
            "light",
        ),
    ],
)
def test_what_has_changed_since_the_bake_is_made_again(project, change, steps):
    bake = baked(project, project / "a.bake")
    before = outcome(project, bake)
    change(project)
    assert outcome(project, bake) == outcome(project) != before
    assert {step.split()[0] for step in bake.lacked} == set(steps.split())


def with_checksum(body):
    return b"pyengine bake 1 %08x\n" % zlib.crc32(body) + body


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is not a file of baked assets"),
        (lambda data: data.replace(b"bake 1", b"bake 2", 1), "has format 2; this pyengine reads up to 1"),
        (lambda data: data[:-1], "checksum"),
        (lambda data: data[:20], "checksum"),
        (lambda data: data.replace(b"\n", b"\r\n"), "checksum"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: with_checksum(b'{"svg 1/0":9}\n'), "list of entries"),
        (lambda data: with_checksum(b"[]\n"), "list of entries"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path, spoil, cause):
    (path := tmp_path / "a.bake").write_bytes(data := spoil((SAMPLE / "format-1.bake").read_bytes()))
    with pytest.raises(pe.AssetError, match=rf"a\.bake: .*{cause}"):
        Bake.load(path)
    assert path.read_bytes() == data


def rewritten(bake, change):
    """With a right checksum, whatever it holds."""
    copy = Bake()
    for key in bake:
        copy.add(key, change(key, bake.read(key)))
    return copy


def test_an_entry_that_makes_no_sense_is_reported_and_made_again(project):
    bake = baked(project, project / "a.bake")
    with pytest.warns(pe.AssetWarning, match="is damaged") as caught:
        assert outcome(project, rewritten(bake, lambda key, value: [np.zeros(0)])) == outcome(project)
    assert {step for step in bake.counts() if any(step in str(each.message) for each in caught)} == set(bake.counts())


def spoilt(value, chance):
    if isinstance(value, list) and value and chance.random() < 0.95:
        at = chance.randrange(len(value))
        return [*value[:at], spoilt(value[at], chance), *value[at + 1 :]]
    if not isinstance(value, np.ndarray):
        return chance.choice([None, -1, 10**30, float("nan"), 1e308, "x", [], np.zeros(2)])
    wrong = value.astype(float)
    wrong.flat[chance.randrange(value.size)] = chance.choice([np.nan, -1, 2**31 - 1, 1e14, 1e38, 1e300])
    with np.errstate(all="ignore"):
        return chance.choice([wrong, wrong.astype(value.dtype), value[:-1], value[:0], value.T, value * 0])


def test_no_entry_can_crash_a_game(project):
    """PYENGINE_EXAMPLES makes it try more."""
    bake, chance = baked(project, project / "a.bake"), random.Random(0)
    for _ in range(settings().max_examples // 3):
        victim = chance.choice(list(bake))
        wrong = rewritten(bake, lambda key, value, victim=victim: spoilt(value, chance) if key == victim else value)
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(pe.EngineError):
            outcome(project, wrong)
    assert outcome(project, bake) == outcome(project)
