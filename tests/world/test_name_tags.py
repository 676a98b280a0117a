import numpy as np

import pyengine as pe


def test_a_pasted_name_looks_as_if_it_were_typed():
    pasted, plain = pe.name_tag("\ufeffRene\u0301\xa0O\u2019Ne\xadil\u2026"), pe.name_tag("René O'Neil...")
    assert np.array_equal(pasted.materials[0].texture.pixels, plain.materials[0].texture.pixels)
