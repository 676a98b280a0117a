"""What a build ships, and what stops it."""

import os
import random
import re
import shutil
import subprocess
import zipfile
from contextlib import nullcontext
from importlib.metadata import requires, version
from pathlib import Path

import pytest
from helpers import ROOT, command
from packaging.requirements import Requirement
from PIL import Image

import pyengine as pe
from pyengine.devtools.building.contents.files import Contents
from pyengine.devtools.building.delivery import MARK, deliver
from pyengine.devtools.building.engine.source import ENGINE
from pyengine.devtools.building.needs.borrowing import LIBRARY_BEHIND
from pyengine.devtools.building.needs.files import Needs
from pyengine.devtools.building.needs.libraries import Libraries
from pyengine.devtools.building.needs.trial import Trial
from pyengine.devtools.building.wheel_file import Wheel

KEY = "-----BEGIN {}PRIVATE KEY-----\nmade-up\n"
TRIANGLE = "mtllib car.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    return put(tmp_path.resolve() / "repository" / "game", {"game.py": ""})


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def git(folder, *words):
    return subprocess.check_output(["git", *words], cwd=folder, text=True)


def shipped(project):
    return {file.as_posix() for file in Contents(project / "game.py", project / "dist").files}


def needs_of(project, late, files=()):
    script = f"import glob, os, sys, pyengine as pe\nfrom pathlib import Path\nHERE = Path(__file__).parent\n{late}"
    put(project, {"game.py": script, **dict(files)})
    needs = Needs(Contents(project / "game.py", project / "dist"), Path("game.py"), Trial())
    needs.check(())
    return needs


def test_ignoring_agrees_with_git(project):
    chance, names = random.Random(0), ["a", "b", "a.x", "b.y", "c d.x"]
    files = [f"{folder}{name}" for folder in ("", "a/", "b/", "a/b/", "a/b/a/") for name in names[2:]]
    put(project, dict.fromkeys(files, ""))
    git(project.parent, "init", "-q")
    steps = [*names, "*", "**", "*.x", "?", "[ab]*", "game"]
    for _ in range(25):
        for place in ("../.gitignore", "../.git/info/exclude", ".gitignore", "a/.gitignore", "../../config/git/ignore"):
            paths = ("/".join(chance.choices(steps, k=chance.choice([1, 1, 2, 3]))) for _ in range(chance.randrange(3)))
            lines = [
                chance.choice(["", "", "!", "/", "!/"]) + path + chance.choice(["", "", "/", " "]) for path in paths
            ]
            put(project, {place: "\n".join(lines)})
        kept = set(git(project, "ls-files", "-zo", "--exclude-standard").split("\0"))
        if "game.py" in kept:
            assert shipped(project) == kept & {*files, "game.py"}


def test_ignoring_needs_neither_a_repository_nor_git(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    put(project, {".gitignore": "\ufeff*.log\r\n[\r\n!\r\n", "a.log": "", "b/.gitignore": "!c.log", "b/c.log": ""})
    assert shipped(project) == {"game.py", "b/c.log"}


def test_a_tracked_file_ships_and_a_repository_may_disown_the_project(project, tmp_path):
    put(project, {"../.gitignore": "*.obj\n", "car.obj": "", "old.obj": "", "a.mine": "", "../../mine": "*.mine"})
    git(project.parent, "init", "-q"), git(project, "add", "-f", "car.obj")
    git(project, "config", "--global", "core.excludesFile", str(tmp_path / "mine"))
    assert shipped(project) == {"game.py", "car.obj"}
    put(project, {"../.gitignore": "*\n*.obj\n"})
    assert shipped(project) == {"game.py", "car.obj"}


def test_keys_environments_and_links_stay_behind(project):
    named = "id_ed25519 a.p12 release.jks prod.env credentials.json api_token.txt server.key.bak secrets.py signing.pem"
    inside = {"notes.txt": KEY.format("OPENSSH "), "wide": KEY.format("").encode("utf-16"), "up.sh": "ghp_" + "a" * 36}
    inside |= {"store.bin": b"\xfe\xed\xfe\xed\0", "der.bin": bytes.fromhex("30820a1b020103308209")}
    folders = "e/conda-meta/history e/x v/pyvenv.cfg v/x web/node_modules/x/a.js js/.package-lock.json js/x"
    fine = {"token.png": "", "secrets/1.svg": "", "secret_level.json": "", "keys.toml": "", "a/b.txt": ""}
    fine |= {"roots.pem": "-----BEGIN CERTIFICATE-----", "m.gltf": "AAAAKIA" + "A" * 16 + "+"}
    put(project, dict.fromkeys(f"{named} {folders} ../far/x".split(), "") | inside | fine)
    links = {"far": "../far", "x": "../far/x", "config": "prod.env", "env": "v", "near": "a", "gone": "?", "o": "o"}
    for name, target in links.items():
        (project / name).symlink_to(target)
    assert shipped(project) == {"game.py", "near/b.txt", *fine}


@pytest.mark.parametrize(
    ("late", "files", "named"),
    [
        ("def late(): pe.Sound('art/boss.wav')", {}, "art/boss.wav: ignored"),
        ("def late(): pe.Sound(HERE / 'art' / 'boss.wav')", {}, "art/boss.wav: ignored"),
        ("def late(n): pe.Sound(f'art/{n}.wav')", {"art/shipped.wav": ""}, "art/boss.wav: ignored"),
        ("def late(n): pe.Sound('art/%s.wav' % n)", {}, "art/boss.wav: ignored"),
        ("def late(data): data.sound('Boss.wav')", {}, "art/boss.wav: ignored"),
        ("def late(): return os.listdir('art')", {}, "art/boss.wav: ignored"),
        ("def late(): return (HERE / 'art').glob('*.wav')", {}, "art/boss.wav: ignored"),
        ("def late(): open('../far/a.txt')", {}, "far/a.txt: outside"),
        ("def late(): open(os.path.join(os.path.dirname(__file__), '..', 'far', 'a.txt'))", {}, "far/a.txt: outside"),
        (
            "FAR = HERE.parent / 'far'\nimport b",
            {"b.py": "from game import FAR\nopen(FAR / 'a.txt')"},
            "a.txt: outside",
        ),
        ("def top(): return HERE.parent\ndef late(): open(top() / 'far' / 'a.txt')", {}, "far/a.txt: outside"),
        ("def f(name, at='../x'): open(f'{at}/{name}')\nf('b.txt')", {"../x/b.txt": ""}, "x/b.txt: outside"),
        ("def late(): pe.Sound('started_here.wav')", {"../started_here.wav": ""}, "started_here.wav: outside"),
        ("data = pe.Resources('../far')", {}, "far/a.txt: outside"),
        ("def late(): open('PROJECT/a.txt')", {"a.txt": ""}, "a.txt: named by a path of this machine"),
        ("def late(): open('link/a.txt')", {}, "link/a.txt: a link"),
        ("def late(): open('.env')", {".env": ""}, ".env: looks like a key"),
        ("def late(): from art import boss", {"art/boss.py": ""}, "art/boss.py: ignored"),
        ("def late(): __import__('art.boss')", {"art/boss.py": ""}, "art/boss.py: ignored"),
        ("def late():\n sys.path.append('../far')\n import tools", {"../far/tools.py": ""}, "tools.py: outside"),
        ("", {"car.obj": TRIANGLE, "car.mtl": "map_Kd -s 1 1 art\\boss.png", "art/boss.png": ""}, "car.mtl names"),
        ("", {"car.obj": "mtllib ../far/b.mtl", "../far/b.mtl": ""}, "b.mtl: outside"),
        ("", {".gitignore": "*.mtl", "car.obj": "mtllib renamed.mtl", "car.mtl": ""}, "car.mtl: ignored"),
        ("", {"a.gltf": '{"buffers": [{"uri": "art/boss%2Ewav"}]}'}, "a.gltf names"),
        ("", {"a.toml": "[boss]\nmusic = 'art/boss.wav'"}, "a.toml names"),
        ("", {"a.svg": '<svg data-music="art/boss.wav"/>'}, "a.svg names"),
        ("open('a.json')", {"a.json": '["../far/a.txt"]'}, "a.json names"),
    ],
)
def test_a_needed_file_that_cannot_ship_is_named(project, late, files, named):
    put(project, {".gitignore": "boss.*", "art/boss.wav": "", "../far/a.txt": ""})
    (project / "link").symlink_to("../far")
    with pytest.raises(pe.AssetError, match=named):
        needs_of(project, late.replace("PROJECT", project.as_posix()), files)


def test_what_the_game_does_not_need_stops_nothing(project):
    late = """
open("log.txt", "a"), Path("best.txt").write_text(Path("best.txt").read_text()), f"/{3}", "token", "build"
open("settings.json"), open(f"{sys.argv[0]}.json")
data, level = pe.Resources(HERE / "data"), open(".levels/one.txt")
try:
    import local
except ImportError:
    pass
"""
    files = dict.fromkeys(["log.txt", "best.txt", "token", "local.py", "data/a.blend", "data/a.png"], "")
    files |= {".vscode/settings.json": "", "tests/a.json": ""}
    files |= {
        ".gitignore": "/*.txt\nlocal.py\n*.blend\n",
        ".levels/one.txt": "",
        "upload.py": "import x; open('token')",
    }
    files |= {"a.svg": '<svg><image href="../photo.jpg"/></svg>', "../photo.jpg": ""}
    files |= {"car.mtl": f"map_Kd {project.parent}/t.png\nmap_Bump ../photo.jpg", "../t.png": "t", "t.png": "t"}
    needs = needs_of(project, late, files)
    assert needs.files == set(map(Path, ["game.py", "data/a.png", ".levels/one.txt", "t.png"]))
    assert needs.imports.keys() == {"pyengine"}


@pytest.mark.parametrize(
    ("late", "files", "extras"),
    [
        ("def late(game): game.spawn(name='bullet'), pe.Resources('data')", {"data/source.fbx": ""}, ""),
        ("def late(game): game.use_physics(engine='box2d'), 'bullet'", {}, "box2d"),
        ("def late(): import b", {"b.py": "NAME = 'bullet'\ndef go(game): game.use_physics(NAME)"}, "bullet"),
        ("def late(game): game.after(9, game.use_physics, 'box2d')", {}, "box2d"),
        ("def late(game, name): game.use_physics(name)", {}, "box2d bullet"),
        ("def late(game, t): game.use_physics(t('a.toml'))", {"a.toml": "engine = 'box2d'"}, "box2d"),
        ("if __name__ == '__main__': pe.run(print, physics='box2d')", {}, "box2d"),
        ("def late(n): __import__(f'levels.l{n}')", {"levels/l2.py": "game.use_physics('box2d')"}, "box2d"),
        ("def late(data): data.model('ship.FBX')", {"data/ship.FBX": ""}, "assimp"),
        ("def late(name): pe.load_model(name)", {"ship.stl": ""}, "assimp"),
    ],
)
def test_an_extra_is_found_however_late_it_is_used(project, late, files, extras):
    assert needs_of(project, late, files).extras() == set(extras.split())


@pytest.mark.parametrize(
    "late",
    [
        "try:\n import ujson\nexcept Exception:\n pass",
        "try:\n import ujson\nexcept:\n pass",
        "with contextlib.suppress(ImportError):\n import ujson",
        "if importlib.util.find_spec('ujson'):\n import ujson",
        "if __name__ == '__main__':\n pe.run(print)\n import matplotlib",
        "logging.basicConfig(filename='own/1.log')",
        "def shoot(game):\n name = f'own/{game.tick}.png'\n game.screenshot().save(name)",
        "def save(): os.replace('new', 'own/1.log')",
        "open('settings.json')",
    ],
)
def test_an_ordinary_habit_stops_nothing(project, late):
    files = {".gitignore": "own", "own/1.log": "", "own/1.png": "", "../settings.json": ""}
    assert needs_of(project, late, files).imports.keys() == {"pyengine"}


def test_a_catch_all_excuses_only_the_imports_that_it_starts_with(project):
    assert "ujson" in needs_of(project, "try:\n print()\n import ujson\nexcept Exception:\n pass").imports


@pytest.mark.parametrize("looks", [True, False])
def test_scores_that_the_trial_only_reads_stay_behind_if_the_game_can_do_without(project, looks):
    script = f"if {'os.path.exists' * looks}('best.txt'): open('best.txt')\ndef late(): open('best.txt', 'w')"
    put(project, {"game.py": script, "best.txt": "3", ".gitignore": "best.txt"})
    trial = Trial(read={str(project / "best.txt")})
    needs = Needs(Contents(project / "game.py", project / "dist"), Path("game.py"), trial)
    with nullcontext() if looks else pytest.raises(pe.AssetError, match=r"best\.txt: ignored"):
        needs.check(())
    assert needs.files == {Path("game.py")}


def test_a_key_in_an_upload_script_stays_behind(project):
    files = {"upload.sh": "export BUTLER_API_KEY=made0up0made0up0made", "env.production": "A=1"}
    assert shipped(put(project, files | {"safe.sh": "API_KEY=$KEY_FROM_THE_VAULT_1"})) == {"game.py", "safe.sh"}


def test_a_project_that_is_itself_an_environment_ships_only_the_game(project):
    put(project, dict.fromkeys(["pyvenv.cfg", "bin/activate", "lib/python3.11/site-packages/a.py", "art/a.png"], ""))
    assert shipped(project) == {"game.py", "art/a.png"}


@pytest.mark.parametrize(
    ("late", "modules"),
    [
        ("def late(crowd): crowd.positions[0] = 1, 2, 3", "numpy"),
        ("def late(crowd): crowd.yaws += 1", "numpy"),
        ("def late(game): game.after(9, game.screenshot)", "PIL"),
        ("def late(mesh): getattr(mesh, 'uvs')", "numpy"),
        ("from pyengine.math.fixed import to_raw", "numpy"),
        ("class Ship(pe.Mesh):\n def size(self): return self.positions", "numpy"),
        ("class A:\n def late(self, crowd): self.yaws = crowd.yaws", "numpy"),
        ("class A: yaws = 0\nit = A()\ndef late(it): it.yaws[0]", "numpy"),
        ("class A: yaws = 0\nit = A()\nfor it in []: it.yaws[0]", "numpy"),
        ("class A:\n def late(self):\n  self.points = 0\n  self.points += 1", ""),
        ("class A: colors: list\nclass B: land: A\ndef late(b): print(b.land.colors)", ""),
        ("class A: points = 0\nhero = A()\nhero.points += 1", ""),
        ("def late(mesh): mesh.points()", ""),
        ("def late(crowd): crowd.yaws = [1, 2]", ""),
    ],
)
def test_a_library_that_the_engine_would_import_is_found_however_late(project, late, modules):
    assert needs_of(project, late).borrowed().keys() == set(modules.split())


def test_each_public_name_that_gives_an_array_or_an_image_is_known():
    entries = re.findall(
        r"`(?:pe\.)?(\w+)(?:: |\([^`]*\) -> )(NDArray|Image)", (ROOT / "docs/reference.md").read_text()
    )
    assert {name: "PIL" if kind == "Image" else "numpy" for name, kind in entries} == LIBRARY_BEHIND


def test_a_library_must_be_a_dependency(project):
    imports = needs_of(project, "def late():\n import numpy.linalg, json, pybullet\n from pytest import raises").imports
    assert Libraries.find(imports, [Requirement("pytest")]).extras == {"bullet"}
    with pytest.raises(pe.PlatformError, match=r'pytest \(game.py:6\): add "pytest"'):
        Libraries.find(imports, [])


def wheel_of(folder, name, *requirements, version="1.0", tag="py3-none-any", files=()):
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {each}" for each in requirements]
    info = {"METADATA": "\n".join(lines).encode(), "WHEEL": f"Wheel-Version: 1.0\nTag: {tag}".encode()}
    folder.mkdir(exist_ok=True)
    return Wheel(name, version, tag, dict(files), info).write(folder)


def build(project, *options):
    return command("build", project, "--target", "linux-armv7l", "--platform", "ps1", "--frames", 1, *options)


def test_a_build_lists_what_it_ships_and_holds_no_path_of_this_machine(project, wheelhouse, tmp_path):
    script = "import pyengine as pe\ndef setup(game):\n game.spawn(pe.load_model('.' + 'art/car.obj'[::1]))\n"
    script += " game.after(99, lambda: game.use_physics('box2d'))"
    put(project, {"game.py": script, ".art/car.obj": TRIANGLE, ".art/car.mtl": "newmtl a\nmap_Kd a.png", "a.pem": ""})
    Image.new("RGB", (8, 8)).save(project / ".art/a.png")
    tag = "cp311-abi3-manylinux_2_17_armv7l"
    engine = wheel_of(tmp_path, ENGINE, "box; extra == 'box2d'", version=version(ENGINE), tag=tag)
    wheel_of(wheelhouse, "box")
    done = build(project, "--engine", engine)
    assert done.returncode == 0, done.stderr
    assert all(words in done.stderr for words in ("  .art/a.png\n", "  a.pem (looks like a key", "box-1.0"))
    with zipfile.ZipFile(next(project.glob("dist/*/game-*.whl"))) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    names = {name.partition("/project/")[2] for name in files}
    assert names == {"", "game.py", ".art/car.obj", ".art/car.mtl", ".art/a.png"}
    assert not any(os.fsencode(tmp_path.name) in content for content in files.values())


def test_a_file_or_a_module_that_only_play_reveals_is_named(project):
    script = "import sys\ndef setup(game):\n open('txt.a/raf/..'[::-1]).close()\n sys.path.append('raf/..'[::-1])\n"
    put(project, {"game.py": script + " __import__('sloot'[::-1].lower())", "../far/a.txt": "", "../far/tools.py": ""})
    done = build(project)
    assert done.returncode == 2 and "far/a.txt: outside" in done.stderr and "far/tools.py: outside" in done.stderr


def test_physics_with_no_wheel_stops_the_build_before_the_engine_is_compiled(project, wheelhouse, tmp_path):
    put(project, {"game.py": "def setup(game): game.after(99, lambda: game.use_physics('bullet'))"})
    for need in map(Requirement, requires(ENGINE)):
        if need.marker is None:
            wheel_of(wheelhouse, need.name, version=version(need.name))
    (sdist := tmp_path / "engine.tar.gz").write_text("Compiling this would fail in another way.")
    done = build(project, "--engine", sdist)
    assert done.returncode == 2 and "needs pybullet<4,>=3.2.5 (for bullet), of which there is no wheel" in done.stderr
    assert not (project / "dist").exists()


def test_a_build_replaces_only_what_a_build_left(tmp_path):
    out = tmp_path / "out"

    def deliver_with(*names, files=()):
        shutil.rmtree(stage := tmp_path / "stage", ignore_errors=True)
        for name in names:
            wheel_of(stage, name, files=files)
        deliver(put(stage, {"requirements.txt": f"# {MARK}\n", "INSTALL.txt": f"{MARK}.\n"}), out)
        return {path.name.partition("-")[0] for path in out.glob("*.whl")}

    wheel_of(out, "theirs")
    assert deliver_with("theirs", "old", "edited") == {"theirs", "old", "edited"}
    wheel_of(out, "edited", files={"patch.py": b""})
    assert deliver_with("new") == deliver_with("new", files={"a.py": b""}) == {"theirs", "new", "edited"}
    with pytest.raises(pe.AssetError, match=r"edited-.*will not overwrite"):
        deliver_with("edited")
    for name in ("INSTALL.txt", "requirements.txt"):
        (out / name).write_bytes((before := (out / name).read_bytes()) + b"mine==1.0\n")
        with pytest.raises(pe.AssetError, match="has been edited"):
            deliver_with("new")
        (out / name).write_bytes(before)
