"""Fetching the browser's Python. `make web-test` plays the page itself."""

import hashlib
import threading

import pytest

import pyengine as pe
from pyengine.devtools.building.web import runtime
from pyengine.devtools.building.web.server import open_server


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    files = {"good.js": b"good", "changed.js": b"other"}
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(runtime, "FILES", dict.fromkeys([*files, "gone.js"], hashlib.sha256(b"good").hexdigest()))
    with open_server(files) as server:
        monkeypatch.setattr(runtime, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield files
        server.shutdown()


def test_a_file_is_downloaded_once(mirror):
    runtime.fetch(["good.js"], None)
    mirror.clear()
    assert runtime.fetch(["good.js"], None)["good.js"].read_bytes() == b"good"


@pytest.mark.parametrize(("name", "cause"), [("changed.js", "not the file that was expected"), ("gone.js", "404")])
def test_a_wrong_or_missing_file_is_refused(mirror, tmp_path, name, cause):
    with pytest.raises(pe.PlatformError, match=f"{cause}.*--pyodide"):
        runtime.fetch([name], None)
    assert not list(tmp_path.rglob(name))


def test_a_folder_of_another_version_is_refused(tmp_path):
    (tmp_path / "pyodide.js").write_text('version = "0.26.0"')
    with pytest.raises(pe.AssetError, match="another version"):
        runtime.fetch(["pyodide.js"], tmp_path)
