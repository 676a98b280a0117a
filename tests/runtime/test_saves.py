import sys

import pytest

import pyengine as pe
from pyengine.runtime.save_file import SaveFile
from pyengine.runtime.saves import Saves


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    return tmp_path


def test_data_outlasts_the_game_and_is_upgraded(new_game, folder):
    first = new_game().save_file("my game/laps")
    assert first.read({}) == {}
    first.write({"Monza é": 81.25})
    assert [path.name for path in (folder / "my game").iterdir()] == ["laps.json"]
    assert new_game().save_file("my game/laps").read() == {"Monza é": 81.25}
    with pytest.raises(pe.AssetError, match=r"has version 1.*upgrade="):
        new_game().save_file("my game/laps", version=2).read()
    second = new_game().save_file("my game/laps", version=2, upgrade=lambda data, version: [version, *data])
    assert second.read() == [1, "Monza é"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"kind": "pyengine save", "format": 1, "version": 2, "data": 0}', "saved by a newer game"),
        ('{"kind": "pyengine save", "format": 9, "version": 1, "data": 0}', "has format 9"),
        ('{"kind": "pyengine save", "format": 1, "version": 1}', "damaged"),
        ('{"kind": "pyengine save", "form', "damaged"),
        ('{"kind": "pyengine save", "format": 1, "version": 1, "data": NaN}', "not finite"),
        ("", "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_left_as_it_is(game, folder, content, cause):
    (folder / "laps.json").write_text(content)
    for use in (game.save_file("laps").read, game.save_file("laps").write):
        with pytest.raises(pe.AssetError, match=rf"laps\.json.*{cause}.*left as it is"):
            use({})
    assert (folder / "laps.json").read_text() == content


@pytest.mark.parametrize("data", [{"a": [{1: 2}]}, float("inf"), {"set": {1}}])
def test_what_would_not_come_back_the_same_is_refused(game, folder, data):
    game.save_file("laps").write("kept")
    with pytest.raises(pe.BadValueError):
        game.save_file("laps").write(data)
    assert game.save_file("laps").read() == "kept"


@pytest.mark.parametrize("name", ["", "../up", "/root", "a\\b", "a//b"])
def test_a_name_stays_in_the_folder(game, name):
    with pytest.raises(pe.BadValueError, match="plain words"):
        game.save_file(name)


def test_only_a_game_with_a_window_uses_the_users_folder(new_game, tmp_path, monkeypatch):
    monkeypatch.delenv("PYENGINE_SAVES", raising=False)
    for variable in ("HOME", "APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    game = new_game()
    game.save_file("laps").write([1])
    assert (game.save_file("laps").read(), new_game().save_file("laps").read()) == ([1], None)
    assert not list(tmp_path.iterdir())
    SaveFile("laps", 1, None, Saves(on_disk=True, replayed=None)).write([2])
    within = "Library/Application Support" if sys.platform == "darwin" else ""
    assert len(list((tmp_path / within).glob("pyengine-games/*/laps.json"))) == 1
