import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import command, small_game

import pyengine as pe
from pyengine.base.storage import write_atomically
from pyengine.runtime.recording import Recording

HERE = Path(__file__).parent
WRITERS = {  # each replaces the file NAME-1.json in the current folder
    "save": "pe.Game(**GAME).save_file('save-1', version=3).write('x' * 200)",
    "ghost": "pe.Ghost(1, [(0, 0, 0, 0, 0, 0, 0, 1)] * 9).save('ghost-1.json')",
    "recording": "with pe.Game(**GAME, record='recording-1.json') as game: game.step()",
    "report": "commands('profile cube --frames 1 --platform ps1 --json report-1.json'.split(), standalone_mode=False)",
}
PRELUDE = """
import pyengine as pe
from pyengine.devtools.cli.main import commands
GAME = dict(headless=True, platform='ps1')
"""
# The kernel kills a process as it writes past this limit, with no chance to tidy up.
DIE_IN_MID_WRITE = """
import resource, signal, sys
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""


@pytest.fixture(params=WRITERS)
def kind(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))
    shutil.copy(HERE / f"{request.param}-1.json", tmp_path)
    return request.param


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_kill_in_mid_write_leaves_the_old_file(kind, tmp_path):
    script = DIE_IN_MID_WRITE + PRELUDE + WRITERS[kind]
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == -signal.SIGXFSZ, done.stderr
    (draft,) = tmp_path.glob(".*.tmp")
    path = tmp_path / f"{kind}-1.json"
    assert (draft.stat().st_size, path.read_bytes()) == (100, (HERE / path.name).read_bytes())
    write_atomically(path, b"")
    assert draft.exists()  # it might be another process's
    os.utime(draft, (0, 0))
    write_atomically(path, b"")
    assert not draft.exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: json.dumps(json.loads(text) | {"format": 9}), "has format 9.*upgrade"),
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "\0" * len(text), "damaged"),
        (lambda text: text.replace('"data"', '"d"').replace('"time"', '"t"').replace('"platform"', '"p"'), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_not_overwritten(kind, spoil, cause):
    path = Path(f"{kind}-1.json")
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.raises(pe.AssetError, match=rf"{kind}-1\.json.*{cause}.*left as it is"):
        exec(PRELUDE + WRITERS[kind], {})
    assert path.read_text() == spoilt


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"changes": [[3, 0, 0, 0, [0, 0], None], [2, 0, 0, 0, [0, 0], None]]}, "the tick of change 2"),
        ({"changes": [[0, 1 << 12, 0, 0, [0, 0], None]]}, "not a Key"),
        ({"changes": [[0, 0, 0, 0, [2, 0], None]]}, "stick must be from -1 to 1"),
        ({"saves": {"laps": {"data": 1}}}, "'version' is missing"),
        ({"physics": "magic", "plane": None}, "damaged.*magic"),
        ({"platform": "mine.toml"}, "recorded on 'mine.toml', which is not built in"),
    ],
)
def test_a_recording_that_cannot_be_played_says_why(tmp_path, change, cause):
    (path := tmp_path / "run.json").write_text(json.dumps(json.loads((HERE / "recording-1.json").read_text()) | change))
    with pytest.raises(pe.AssetError, match=cause):
        pe.Game(headless=True, replay=path)


def test_a_game_that_fails_to_start_keeps_the_last_recording(tmp_path):
    path = shutil.copy(HERE / "recording-1.json", tmp_path)
    with pytest.raises(ZeroDivisionError):
        pe.run(lambda game: 1 / 0, headless=True, renderer="software", record=path)
    assert Recording.load(path).ticks == 7


def test_a_replay_starts_from_the_saves_as_they_were_and_changes_none(tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_SAVES", str(tmp_path))

    def visit(**options):
        with small_game(**options) as game:
            visits = game.save_file("visits").read([])
            visits.append(len(visits))
            game.save_file("visits").write(visits)
            game.step()
        return visits

    run = tmp_path / "run.json"
    assert [visit(), visit(record=run), visit(), visit(replay=run), visit()] == [
        [*range(count)] for count in (1, 2, 3, 2, 4)
    ]


def test_a_replay_names_what_differs(tmp_path):
    (tmp_path / "game.py").write_text("def setup(game): game.spawn(position=(game.size[0], 0, 0))")
    with pe.Game("ps1", headless=True, record=tmp_path / "run.json") as game:
        game.spawn(position=(320, 0, 0))
        game.step()
    arguments = ("run", "game.py", "--headless", "--replay", "run.json")
    assert "matches" in command(*arguments, cwd=tmp_path).stdout
    assert "recorded on ps1" in command(*arguments, "--platform", "handheld", cwd=tmp_path).stderr


def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    (real := tmp_path / ("n" * 250)).touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)
