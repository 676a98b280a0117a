"""A packed game's sounds and text, where NumPy, Pillow and the sound library cannot be imported."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from bakes import installed
from samples import image, samples

import pyengine as pe
from pyengine.assets.packing.pack import using
from pyengine.devtools.building.pack.baker import Baker

PLAY = """
import zlib
import pyengine as pe

def play():
    with pe.Game("handheld", headless=True, renderer="software", seed=1) as game:
        sounds = [pe.Sound("a.wav", rate=8000, mono=True), pe.Sound("a.ogg"), pe.Sound("music.ogg"), pe.Sound([0.5])]
        game.audio.music(sounds[2])
        for sound in sounds:
            game.after(sound.seconds / 99, lambda sound=sound: game.audio.play(sound).stop())
        fonts = [None, pe.Font("a.ttf", size=13), pe.Font("a.fnt"), pe.Font("grid.png", cell=(1, 1), letters="A")]
        for row, font in enumerate(fonts):
            game.hud.text("Aé z", (0, 20 * row), font=font)
        game.step(30)
        charges = [[each.name, each.bytes] for each in game.memory.assets]
        seen = zlib.crc32(game._runtime.picture("main").tobytes())
        return [sound.seconds for sound in sounds], charges, game.state_hash(), seen
"""
BUILT = """
import json, sys
sys.modules.update(dict.fromkeys(["numpy", "PIL", "miniaudio", "_miniaudio", "cffi", "pyengine.importers"]))
from pathlib import Path
import pyengine as pe
from pyengine.assets.packing.pack import using
from pyengine.assets.packing.packed_project import Pack
from pyengine.audio.player import Player
exec(sys.argv[1])
with using(Pack(Path("../assets.pack"), Path())):
    unseen = pe.Font("a.ttf", size=31)
    print(json.dumps([play(), list(unseen.measure("Wig 1.m")), pe.Sound("a.ogg")._samples.shape]))
    with pe.Game(headless=True, renderer="software", size=(8, 8)) as game:
        player = Player(game._runtime.ledger, game._runtime.scene, game.camera, audible=True)
        player.audio.music(pe.Sound("music.ogg"))
"""


def test_it_plays_as_the_project_does(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    for kind in ("wav", "ogg", "ttf", "fnt"):
        samples()[kind].write(project)
    (project / "grid.png").write_bytes(image())
    shutil.copy(Path(pe.__file__).parent / "examples/racer/data/neon/music.ogg", project)
    monkeypatch.chdir(project)
    exec(PLAY, script := {})
    with using(baker := Baker(project)):
        played = list(script["play"]())
    result = baker.finish(file.relative_to(project) for file in project.rglob("*") if file.is_file())
    folder, _ = installed(project, result)
    done = subprocess.run([sys.executable, "-c", BUILT, PLAY], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [played, list(pe.Font("a.ttf", size=31).measure("Wig 1.m")), [11025, 2]]
    assert ("runs silent" in done.stderr, list(folder.iterdir())) == (True, [])
    assert len(result.data) < 4 * (project / "music.ogg").stat().st_size  # its samples would take eight times as much
