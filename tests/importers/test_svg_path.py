import re

import numpy as np
import pytest
import svgelements
from hypothesis import given
from hypothesis import strategies as st

from pyengine.core.road.lines import flattened
from pyengine.importers.svg.path_data import subpaths

# A smooth curve follows its own kind here: after the other kind svgelements reflects a handle, and SVG does not.
RUNS = st.sampled_from(["L", "H", "V", "C", "CS", "LSS", "Q", "QTT", "LT", "Z", "M", "ZL"])
TAKEN = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "Z": 0}


@given(st.lists(RUNS, min_size=1, max_size=8), st.randoms(use_true_random=False).map(lambda r: r.getrandbits(32)))
def test_lines_and_curves_agree_with_another_parser(runs, seed):
    chance, data = np.random.default_rng(seed), ""
    for letter in re.sub("Z+", "Z", "ML" + "".join(runs)):  # a second Z may leave a curve of rounding errors
        data += chance.choice([letter, letter.lower()]) + ",".join(
            f"{n:.3g}" for n in chance.normal(0, 50, TAKEN[letter])
        )
    drawn = [each for each in svgelements.Path(data) if not isinstance(each, svgelements.Move)]
    want = [tuple(each.point(t)) for each in drawn if each.point(0) != each.point(0.3) for t in (0, 0.25, 0.5, 0.75)]
    got = np.concatenate([flattened(piece, 4).numpy()[:-1] for piece in subpaths(data)])
    assert got == pytest.approx(np.array(want), abs=1e-9)


@pytest.mark.parametrize(
    ("arc", "middle"),
    [
        ("A 5 5 0 0 1 10 0", (5, -5)),
        ("a1 1 0 0010 0", (5, 5)),
        ("A -13 13 0 1 0 10 0", (5, 25)),
        ("A 0 5 0 0 1 10 0", (5, 0)),
    ],
    ids=["half a circle", "too small a radius", "the long way", "no radius"],
)
def test_arcs(arc, middle):
    points = flattened(next(subpaths(f"M 0 0 {arc}")), 2).numpy()
    assert points[len(points) // 2] == pytest.approx(middle, abs=1e-5)
