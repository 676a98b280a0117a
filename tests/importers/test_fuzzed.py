import pytest
from fuzzing import trial
from samples import samples

OWN = ("obj", "gltf", "glb", "svg", "map", "cub", "settings", "profile", "fnt")  # the rest are libraries' decoders


@pytest.mark.parametrize("kind", samples())
def test_a_damaged_file_loads_and_draws_or_is_an_asset_error(tmp_path, kind):
    loaded = [trial(kind, seed, tmp_path) for seed in range(40 if kind in OWN else 10)]
    assert not all(loaded), "the damage is too slight to show anything"
    assert any(loaded) or kind not in OWN, "the damage never gets past the first checks"
