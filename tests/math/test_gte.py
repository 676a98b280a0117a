import importlib.util
import json

import numpy as np
import pytest
from helpers import seeds
from hypothesis import given
from hypothesis import strategies as st

import pyengine as pe
from pyengine.math.fixed import gte_project

IDENTITY = np.eye(3, dtype=int) * 4096


@pytest.fixture
def model(shared):
    spec = importlib.util.spec_from_file_location("gte_model", shared.parent / "reference" / "gte_model.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_consoles_own_example():
    assert gte_project([(100, 50, 500)], IDENTITY, (0, 0, 0), 200, (160, 120)).tolist() == [[199, 139, 500]]


@given(seeds, st.sampled_from([300, 4096, 32768]), st.sampled_from([2000, 60_000, 2**31]))
def test_random_inputs_match_the_model(model, seed, reach, distance):
    rng = np.random.default_rng(seed)
    vertices, rotation = rng.integers(-reach, reach, (30, 3)), rng.integers(-reach, reach, (3, 3))
    translation, h, offset = (
        rng.integers(-distance, distance, 3),
        int(rng.integers(0, 2 * reach)),
        rng.integers(-300, 300, 2),
    )

    def words(halves):
        halves = [int(half) & 0xFFFF for half in (*halves, 0)]
        return [low | high << 16 for low, high in zip(halves[::2], halves[1::2], strict=True)]

    registers = [0] * 64
    registers[32:40] = words(rotation.ravel()) + [int(value) & 0xFFFFFFFF for value in translation]
    registers[56:59] = [int(value) << 16 & 0xFFFFFFFF for value in offset] + [h]
    for vertex, got in zip(vertices, gte_project(vertices, rotation, translation, h, offset), strict=True):
        registers[:2] = words(vertex)
        out = model.execute(1 << 19 | 1, registers)
        assert got.tolist() == [*model.halves(out[14]), out[19]]


def test_the_vectors_that_were_checked_on_a_console(model, shared):
    checked = 0
    for case in json.loads((shared.parent / "reference" / "gte_vectors.json").read_text()):
        given_, want, mask = case["input"], case["output"], case["mask"]
        count = {1: 1, 0x30: 3}.get(case["opcode"] & 63)
        if not count or case["opcode"] & (1 << 19 | 1 << 10) != 1 << 19 or (given_[56] | given_[57]) & 0xFFFF:
            continue
        vertices = [(*model.halves(given_[2 * k]), model.signed(given_[2 * k + 1], 16)) for k in range(count)]
        rotation = np.reshape([half for word in given_[32:37] for half in model.halves(word)][:9], (3, 3))
        translation, offset = ([model.signed(word, 32) for word in part] for part in (given_[37:40], given_[56:58]))
        got = gte_project(vertices, rotation, translation, given_[58] & 0xFFFF, np.array(offset) >> 16).tolist()
        for k, (x, y, z) in enumerate(got, 3 - count):
            for register, value in ((12 + k, x & 0xFFFF | (y & 0xFFFF) << 16), (17 + k, z)):
                assert (value ^ want[register]) & mask[register] == 0, case["name"]
                checked += bool(mask[register])
    assert checked >= 10


def test_values_that_the_unit_cannot_hold_are_refused():
    with pytest.raises(pe.BadValueError, match="vertices"):
        gte_project([(40_000, 0, 0)], IDENTITY, (0, 0, 0), 200, (0, 0))
