import os

import pytest


@pytest.fixture
def wheelhouse(tmp_path, monkeypatch):
    """The only place where pip looks."""
    (folder := tmp_path / "wheelhouse").mkdir()
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": folder.as_uri(), "CONFIG_FILE": os.devnull}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    return folder
