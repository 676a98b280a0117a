"""What a build works out in its trial, and what becomes of a pack that is out of date or damaged."""

import contextlib
import json
import random
import shutil
import warnings
import zlib

import pytest
from bakes import SAMPLE, baked, installed, outcome
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import pyengine as pe
from pyengine.assets.packing.pack import using
from pyengine.assets.packing.pack_file import FIRST_LINE, PackFile
from pyengine.assets.packing.packed_project import Pack


def copy_of_sample(folder):
    return shutil.copytree(SAMPLE, folder / "project", ignore=shutil.ignore_patterns("format-*"))


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The folder without its sources, the pack's bytes, and what the unbuilt game gives."""
    project = copy_of_sample(tmp_path_factory.mktemp("sample"))
    result = baked(project, "handheld")
    return installed(project, result)[0], result.data, outcome(project)


def pack_of(data, folder, root):
    (path := folder / "assets.pack").unlink(missing_ok=True)  # an earlier one may still be mapped
    path.write_bytes(data)
    return Pack(path, root)


@pytest.mark.parametrize(("name", "platform"), [("racer", "handheld"), ("starter", "ps1"), ("maze", "handheld")])
def test_an_example_is_the_same_from_its_pack_alone(tmp_path, name, platform):
    (project := tmp_path / "project").mkdir()
    script, data = f"from pyengine.examples.{name} import setup\n", ROOT / "pyengine" / "examples" / name / "data"
    if data.is_dir():
        shutil.copytree(data, project / "data")
        place = {"racer": "'data'", "starter": "pe.Resources('data')"}[name]
        script = f"""import pyengine as pe, pyengine.examples.{name} as example
from unittest.mock import patch
def setup(game):
    game.on_close((redirected := patch.object(example, "DATA", {place})).stop)
    redirected.start()
    example.setup(game)
"""
    (project / "game.py").write_text(script)
    folder, pack = installed(project, result := baked(project, platform))
    assert [file.name for file in folder.iterdir()] == ["game.py"] and not result.outside and not result.warnings
    assert outcome(folder, pack, platform) == outcome(project, None, platform)
    assert pack.counts() and not pack.lacked


def replace_text(name, old, new):
    return lambda folder: (folder / name).write_text((folder / name).read_text().replace(old, new))


def turn_image(name):
    return lambda folder: Image.open(folder / name).rotate(180).save(folder / name)


@pytest.mark.parametrize(
    ("change", "steps"),
    [
        (replace_text("circuit.svg", "30,-50", "-30,-50"), "drawing light"),
        (replace_text("tent.obj", "v 0 1 0", "v 0 2 0"), "model light"),
        (replace_text("tent.mtl", "-s 2 2", "-s 3 1"), "model"),
        (turn_image("cloth.png"), "image model"),
        (turn_image("hills.png"), "heightmap light"),
        (replace_text("game.py", "height=9", "height=30"), "light"),
        (replace_text("game.py", '"etc1"', '"l4"'), ""),
        (replace_text("game.py", "verge=None", "verge=None, barrier_height=2"), "light"),
        (
            replace_text("game.py", "    scenery.add(track)", "    scenery.add(track); game.sun = pe.Sun((1, -1, 0))"),
            "light",
        ),
    ],
)
def test_what_has_changed_since_the_build_is_made_again(tmp_path, sample, change, steps):
    project, (_, data, before) = copy_of_sample(tmp_path), sample
    change(project)
    assert outcome(project, pack := pack_of(data, tmp_path, project)) == outcome(project) != before
    assert {step.split()[0] for step in pack.lacked} == set(steps.split())


def with_index(data, index):
    """With a right checksum, whatever it holds."""
    body = data[64 : int(data.split()[3], 16)]
    return (FIRST_LINE % (2, 64 + len(body), len(index), zlib.crc32(index))).ljust(63) + b"\n" + body + index


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is not a pack of assets"),
        (lambda data: (SAMPLE / "format-1.bake").read_bytes(), "is not a pack of assets"),
        (lambda data: data.replace(b"pack 2", b"pack 3", 1), "has format 3; this pyengine reads up to 2, so upgrade"),
        (lambda data: data[:-1], r"is damaged: it has [\d,]+ bytes, and should have .*install the game again"),
        (lambda data: data[:20], "its first line is wrong"),
        (lambda data: data.replace(b"\n", b"\r\n"), "its first line is wrong"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "its index cannot be read .its checksum is wrong"),
        (lambda data: with_index(data, b'{"entries":9}'), "its index cannot be read"),
        (lambda data: with_index(data, b"[]"), "its index cannot be read"),
    ],
)
def test_a_newer_or_damaged_pack_is_refused_and_left_alone(tmp_path, sample, spoil, cause):
    with pytest.raises(pe.AssetError, match=rf"assets\.pack: .*{cause}"):
        pack_of(data := spoil(sample[1]), tmp_path, tmp_path)
    assert (tmp_path / "assets.pack").read_bytes() == data


def test_a_pack_that_is_cut_while_it_is_open_is_reported(tmp_path, sample):
    folder, data, _ = sample
    pack = pack_of(data, tmp_path, folder)
    with (tmp_path / "assets.pack").open("r+b") as file:
        file.truncate(64)
    with using(pack), pytest.raises(pe.AssetError, match=r"its copy of tent\.obj cannot be read .*beyond the end"):
        pe.load_model(folder / "tent.obj")


@settings(max_examples=max(settings().max_examples // 5, 10), deadline=None)
@given(st.randoms(use_true_random=True))
def test_a_changed_byte_is_reported_or_changes_nothing(sample, chance):
    folder, data, expected = sample
    spoilt = bytearray(data)
    spoilt[chance.randrange(len(data))] ^= chance.randrange(1, 256)
    try:
        with warnings.catch_warnings(action="ignore", category=pe.AssetWarning):
            assert outcome(folder, pack_of(spoilt, folder.parent, folder)) == expected
    except pe.AssetError as error:
        assert error.path.endswith("assets.pack")


def test_a_damaged_result_of_the_trial_is_reported_and_made_again(tmp_path, sample):
    folder, data, expected = sample
    pack_of(data, tmp_path, folder)
    spoilt = bytearray(data)
    for key, (offset, _, _) in PackFile(tmp_path / "assets.pack").index["entries"].items():
        spoilt[offset] ^= key.startswith(("light", "profile"))
    with pytest.warns(pe.AssetWarning, match="is damaged.*worked out again"):
        assert outcome(folder, pack_of(spoilt, tmp_path, folder)) == expected


def spoilt(value, chance):
    if isinstance(value, (list, dict)) and value and chance.random() < 0.9:
        at = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[at] = spoilt(value[at], chance)
        return value
    return chance.choice([None, -1, 3, 10**30, float("nan"), 1e308, "x", "int32", "Rig", [], {}, {"is": "os.system"}])


def test_no_entry_with_a_right_checksum_can_crash_a_game(tmp_path, sample):
    """PYENGINE_EXAMPLES makes it try more."""
    (folder, data, _), chance = sample, random.Random(0)
    end = int(data.split()[3], 16)
    for _ in range(settings().max_examples // 4):
        index, body = json.loads(data[end:]), data[:end]

        def rewritten(place, change):
            nonlocal body
            block = json.dumps(change(json.loads(data[place[0] :][: place[1]]))).encode()
            body += block
            return [len(body) - len(block), len(block), zlib.crc32(block)]

        def spoil(value):
            return spoilt(value, chance)

        def spoil_result(versions):
            return [[*version[:2], rewritten(version[2], spoil)] for version in versions]

        key = chance.choice(list(index["entries"]))
        is_file = key.partition("/")[2] in index["files"]
        index["entries"][key] = rewritten(index["entries"][key], spoil_result if is_file else spoil)
        wrong = with_index((FIRST_LINE % (2, len(body), 0, 0)).ljust(64) + body[64:], json.dumps(index).encode())
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(pe.EngineError, TypeError, ValueError):
            outcome(folder, pack_of(wrong, tmp_path, folder))
    assert outcome(folder, pack_of(data, tmp_path, folder)) == sample[2]
