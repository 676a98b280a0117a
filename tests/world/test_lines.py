import numpy as np
import pytest

import pyengine as pe


@pytest.mark.parametrize("width", [0.4, 1, 7])
def test_a_pixel_is_covered_by_its_distance_from_the_line(width):
    points = np.random.default_rng(3).uniform(-10, 50, (9, 2))
    points[3], points[5, 1], points[7, 0] = points[2], points[4, 1], points[6, 0]  # a dot, a level and an upright
    pixels = pe.line_texture(points, (40, 30), width=width).pixels
    apart, steps = np.indices((40, 30)).T[:, :, None] + 0.5 - points[:-1], np.diff(points, axis=0)
    along = ((apart * steps).sum(-1) / np.maximum((steps**2).sum(-1), 1e-30)).clip(0, 1)
    distance = np.linalg.norm(apart - along[..., None] * steps, axis=-1).min(-1)
    assert pixels[..., 3] == pytest.approx(255 * (width / 2 + 0.5 - distance).clip(0, min(width, 1)), abs=0.51)
    assert (pixels[..., :3] == 255).all()


@pytest.mark.parametrize(
    ("points", "width"), [([(0, 0)], 1), ([(0, 0)] * 10_001, 1), ([(0, 0)] * 2, 0), ([(0, 0)] * 2, 65)]
)
def test_bad_lines(points, width):
    with pytest.raises(pe.BadValueError, match=r"points|width"):
        pe.line_texture(points, (4, 4), width=width)
