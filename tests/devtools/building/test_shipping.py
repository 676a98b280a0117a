import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import PathDistribution, distribution, version
from pathlib import Path

import pytest
from bakes import SAMPLE, outcome
from helpers import ROOT, command
from packaging.requirements import Requirement
from PIL import Image

import pyengine as pe
from pyengine.base.libraries import TOOLS
from pyengine.devtools.building.engine import source
from pyengine.devtools.building.engine.source import ENGINE, engine_wheel, is_checkout, origin
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.targets import TARGETS, host_target
from pyengine.devtools.building.wheel_file import Wheel

ARM, VERSION = TARGETS["linux-aarch64"], version(ENGINE)
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
SMALL = "import pyengine as pe\n\ndef setup(game):\n    game.spawn(pe.Mesh.cube())\n"


def small_wheel(folder, name, *requirements, version="1.0", tag="py3-none-any"):
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"Requires-Dist: {each}" for each in requirements]
    info = {"METADATA": "\n".join(lines), "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}"}
    return Wheel(name, version, tag, {}, {key: text.encode() for key, text in info.items()}).write(folder)


def small_engine(folder, target, *requirements, version=VERSION):
    return small_wheel(folder, ENGINE, *requirements, version=version, tag=f"cp311-abi3-{target.wheel_tag}")


def repack_dependencies(name, folder):
    """The real ones, from this environment."""
    for need in map(Requirement, distribution(name).requires or ()):
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            found = distribution(need.name)
            paths = [path for path in found.files if path.parts[0] != ".." and "tests" not in path.parts]
            files = {str(p): p.read_binary() for p in paths if p.suffix != ".pyc" and "dist-info" not in p.parts[0]}
            info = {each: found.read_text(each).encode() for each in ("METADATA", "WHEEL")}
            Wheel(need.name, found.version, "py3-none-any", files, info).write(folder, zipfile.ZIP_STORED)
            repack_dependencies(need.name, folder)


def project_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text)
    return tmp_path / "project"


def wheels_in(folder):
    return sorted(path.name.split("+")[0].removesuffix("-py3-none-any.whl") for path in folder.glob("*.whl"))


def test_a_game_is_built_tried_and_plays_the_same_with_no_parser(tmp_path, wheelhouse):
    project = shutil.copytree(SAMPLE, tmp_path / "Hill Climb é!")
    shutil.copy(project / "circuit.svg", project / "second level.svg")
    with (project / "second level.svg").open("a") as level:
        level.write("\n")
    repack_dependencies(ENGINE, wheelhouse)
    result = command("build", project, "--target", host_target().name, "--platform", "handheld", "--frames", 2)
    assert result.returncode == 0 and "it installs and plays" in result.stderr, result.stderr

    (wheel,) = (project / "dist" / host_target().name).glob("hill_climb_e-1.0+*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    expected = outcome(project)[1]
    shutil.rmtree(project)

    def play():
        launch = [sys.executable, "-X", "importtime", "-m", "hill_climb_e_game", "--headless", "--frames=20"]
        played = subprocess.run([*launch, "--screenshot=shot.png"], cwd=site, capture_output=True, text=True)
        assert played.returncode == 0, played.stderr
        assert Image.open(site / "shot.png").tobytes() == expected
        return played.stderr

    assert "svgelements" not in play()


def test_dependencies_are_those_of_the_target_and_one_with_no_wheel_is_named(tmp_path, wheelhouse):
    table = '[project]\nname = "Kart"\nversion = "2.1"\ndependencies = ["mine"]'
    project = project_of(tmp_path, {"game.py": SMALL + "    lambda: game.screenshot()", "pyproject.toml": table})
    needs = "both", "linux; sys_platform == 'linux'", "numpy", "pillow>=11", "box; extra == 'box2d'"
    engine = small_engine(tmp_path, TARGETS["windows-amd64"], *needs, "windows; sys_platform == 'win32'")
    for name in ("linux", "windows", "box", "both", "numpy"):
        small_wheel(wheelhouse, name)
    small_wheel(wheelhouse, "both", version="2.0")
    small_wheel(wheelhouse, "mine", "both<2", tag="cp312-cp312-win_amd64")
    small_wheel(wheelhouse, "pillow", version="11.0", tag="cp312-cp312-manylinux_2_17_x86_64")
    (out := tmp_path / "out").mkdir()
    small_wheel(out, "theirs"), small_wheel(out, "earlier")
    (out / "requirements.txt").write_text("# Written by `pyengine build`\nearlier==1.0\n")

    options = "--target", "windows-amd64", "--python", "3.12", "--engine", engine, "--frames", 1, "-o", out
    result = command("build", project, *options, "--platform", "handheld")
    assert result.returncode == 0, result.stderr
    mine = "mine-1.0-cp312-cp312-win_amd64.whl"
    assert wheels_in(out) == ["both-1.0", "kart-2.1", mine, f"pyengine_handheld-{VERSION}", "theirs-1.0", "windows-1.0"]
    for text in (result.stderr, (out / "INSTALL.txt").read_text()):
        assert "no wheel for windows-amd64 with Python 3.12, and are not in the folder: pillow>=11." in text
    assert "pillow>=11" in (out / "requirements.txt").read_text().splitlines()


def build_for_armv7(tmp_path, wheelhouse, files):
    """With the engine's real requirements. As on PyPI, cffi and pysdl2-dll have no wheel."""
    target, project = TARGETS["linux-armv7l"], project_of(tmp_path, files)
    for name in ("pyglet", *TOOLS.values()):
        small_wheel(wheelhouse, name, version=version(name))
    small_wheel(wheelhouse, "miniaudio", "cffi", version=version("miniaudio"))
    engine = small_engine(tmp_path, target, *DEPENDENCIES, "pysdl2-dll; extra == 'sdl'")
    done = command("build", project, "--target", target.name, "--engine", engine, "--frames", 1, "--platform", "ps1")
    assert done.returncode == 0, done.stderr
    wheels = [Wheel.read(path) for path in project.glob("dist/*/*.whl")]
    asked = {need.name for wheel in wheels for need in wheel.requirements if not need.marker}
    assert asked == {wheel.name for wheel in wheels} - {"project"}  # as `pip check` would
    return asked - {ENGINE, "pyglet"}, done.stderr


def test_a_target_with_no_sound_library_gets_a_whole_game_that_is_silent(tmp_path, wheelhouse):
    libraries, said = build_for_armv7(tmp_path, wheelhouse, {"game.py": SMALL})
    assert libraries == set() and "Warning: The game plays silent: miniaudio" in said
    assert "--system-site-packages" not in next(tmp_path.glob("project/dist/*/INSTALL.txt")).read_text()


def test_a_library_that_is_used_ships_with_its_line_and_its_weight(tmp_path, wheelhouse):
    script = SMALL + "    getattr(pe.Mesh.cube(), 'slamron'[::-1])\ndef late():\n    import rich"
    libraries, said = build_for_armv7(tmp_path, wheelhouse, {"game.py": script})
    assert libraries == {"numpy", "rich"}
    assert re.search(r"ships numpy \(\d.*B\), because game.py:5 loaded it", said) and "game.py:7 imports it" in said


def test_a_game_may_keep_the_importers(tmp_path, wheelhouse):
    files = {"game.py": SMALL, "pyproject.toml": "[tool.pyengine]\nimporters = true"}
    libraries, said = build_for_armv7(tmp_path, wheelhouse, files)
    assert libraries >= {"charset-normalizer", "numpy", "pillow", "svgelements"} and "click" not in libraries
    assert "because pyproject.toml keeps the importers" in said


def test_the_tools_are_all_that_play_does_not_need():
    assert {Requirement(need).name for need in DEPENDENCIES} == {*TOOLS.values(), "miniaudio", "pyglet"}


@pytest.mark.parametrize(
    ("files", "options", "status", "cause"),
    [
        ({"game.py": SMALL + "    game.emit(capacity=2_000_000)"}, (), 1, "does not fit handheld"),
        ({"game.py": SMALL + "    pe.load_model('gone.obj')"}, (), 2, "gone.obj: there is no such file"),
        ({"game.py": SMALL, "requirements.txt": "mine"}, ("-o", "."), 2, "will not be replaced"),
    ],
)
def test_a_build_that_fails_leaves_nothing(tmp_path, files, options, status, cause):
    project = project_of(tmp_path, files)
    result = command("build", "--target", ARM.name, "--platform", "handheld", "--frames", 1, *options, cwd=project)
    assert (result.returncode, {path.name: path.read_text() for path in project.iterdir()}) == (status, files)
    assert cause in result.stderr and "Traceback" not in result.stderr


def test_only_the_game_is_shipped(tmp_path):
    shipped = ["data/build/test_1.py", "game.py", "levels/a.svg"]
    others = [".env", ".git/HEAD", "env/pyvenv.cfg", "dist/a.txt", "out/a.txt", "test_game.py", "__pycache__/a.pyc"]
    folder = project_of(tmp_path, dict.fromkeys(shipped + others, ""))
    (folder / "levels" / "round").symlink_to(folder)
    assert Project.read(folder, folder / "out").files == list(map(Path, shipped))
    with pytest.raises(pe.AssetError, match=r"levels: has no game\.py"):
        Project.read(folder / "levels", folder / "out")


@pytest.mark.parametrize("table", ["version = 'one'", "name = 3", "dependencies = 'numpy'", "dependencies = ['a b']"])
def test_a_bad_project_table_is_named(tmp_path, table):
    folder = project_of(tmp_path, {"game.py": SMALL, "pyproject.toml": f"[project]\n{table}"})
    with pytest.raises(pe.AssetError, match=r"pyproject\.toml: has a bad \[project\] table"):
        Project.read(folder, tmp_path / "out")


def installed_from(tmp_path, record):
    (info := tmp_path / "a.dist-info").mkdir(exist_ok=True)
    if record:
        (info / "direct_url.json").write_text(json.dumps(record))
    return origin(PathDistribution(info), ARM, tmp_path)


def test_an_engine_that_runs_from_its_checkout_is_compiled_from_there(tmp_path, monkeypatch):
    assert is_checkout(ROOT) and not is_checkout(tmp_path)
    sources, other = [], next(target for target in TARGETS.values() if target != host_target())
    monkeypatch.setattr(source, "build_engine", lambda tree, *_: sources.append(tree) or small_engine(tmp_path, other))
    assert engine_wheel(other, None, tmp_path).tag.endswith(other.wheel_tag)
    assert sources == [ROOT]


def test_an_engine_from_git_is_fetched_at_its_commit(tmp_path):
    repository = project_of(tmp_path, {"engine/file": "installed"})

    def git(*words):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        return subprocess.check_output(["git", *identity, *words], cwd=repository, text=True).strip()

    git("init", "-q"), git("add", "."), git("commit", "-qm", "First")
    vcs = {"vcs": "git", "commit_id": git("rev-parse", "HEAD")}
    (repository / "engine" / "file").write_text("later")
    git("commit", "-qam", "Second")
    source = installed_from(tmp_path, {"url": repository.as_uri(), "vcs_info": vcs, "subdirectory": "engine"})
    assert (source / "file").read_text() == "installed"


def test_an_engine_from_a_wheel_is_looked_for_beside_it(tmp_path):
    (folder := tmp_path / "my wheels").mkdir()
    installed = small_engine(folder, TARGETS["linux-x86_64"])
    small_engine(folder, ARM, version="0.0.1")
    assert installed_from(tmp_path, {"url": installed.as_uri(), "archive_info": {}}) == folder
    with pytest.raises(pe.AssetError, match=r"has no wheel .* for linux-aarch64.*--engine"):
        engine_wheel(ARM, folder, tmp_path)
    with pytest.raises(pe.AssetError, match=r"is not a wheel .* for linux-aarch64"):
        engine_wheel(ARM, installed, tmp_path)
    small_engine(folder, ARM)
    found = engine_wheel(ARM, folder, tmp_path)
    assert found.tag.endswith("aarch64") and f"\nVersion: {VERSION}+".encode() in found.info["METADATA"]


@pytest.mark.parametrize(("gone", "cause"), [(False, "its source is not on this machine"), (True, "is gone")])
def test_an_engine_of_unknown_origin_must_be_named(tmp_path, gone, cause):
    with pytest.raises(pe.PlatformError, match=f"{cause}.*--engine"):
        installed_from(tmp_path, {"url": (tmp_path / "moved").as_uri(), "dir_info": {}} if gone else None)
