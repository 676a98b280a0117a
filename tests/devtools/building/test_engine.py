"""What surrounds the compiler. `make cross-test` builds and runs the wheels themselves."""

import shutil
import subprocess
import sys
import tarfile

import pytest
from helpers import ROOT

import pyengine as pe
from pyengine.devtools.building import tools
from pyengine.devtools.building.engine import compiling
from pyengine.devtools.building.engine.pythons import python_headers
from pyengine.devtools.building.targets import TARGETS
from pyengine.devtools.building.tools import drafted


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_each_target_has_a_toolchain_and_takes_its_own_wheel(target):
    assert (ROOT / "platforms/toolchains" / f"{target.wheel_tag}.cmake").is_file()
    assert target.wheel_tag in target.pip_platforms


@pytest.mark.parametrize(("name", "advice"), [("macos-arm64", "Check the network"), ("linux-armv7l", "on Debian")])
def test_a_missing_source_of_headers_is_named_and_nothing_is_cached(name, advice, tmp_path, monkeypatch):
    monkeypatch.setenv("PYENGINE_CONDA_CHANNEL", (tmp_path / "gone").as_uri())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(pe.PlatformError, match=advice):
        python_headers(TARGETS[name])
    assert list((tmp_path / "pyengine/headers").iterdir()) == []


def test_a_missing_build_tool_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(pe.PlatformError, match=r"needs .*ziglang.*`build` extra"):
        compiling.check_tools(TARGETS["linux-aarch64"])


def test_a_failing_program_is_quoted():
    with pytest.raises(pe.PlatformError, match="Counting failed:\nno fingers"):
        tools.run("Counting", sys.executable, "-c", "raise SystemExit('no fingers')")


def test_the_first_of_two_fetches_to_finish_is_kept(tmp_path):
    with drafted(tmp_path / "headers") as slow, drafted(tmp_path / "headers") as quick:
        (slow / "slow").mkdir(parents=True)
        (quick / "quick").mkdir(parents=True)
    assert [path.name for path in tmp_path.rglob("*")] == ["headers", "quick"]


def test_what_is_not_the_engines_sdist_is_refused(tmp_path):
    (tmp_path / "text.tar.gz").write_text("not an archive")
    with tarfile.open(tmp_path / "other.tar.gz", "w:gz") as archive:
        archive.add(ROOT / "LICENSE", "other-1.0/LICENSE")
    for name, cause in [("text", "damaged"), ("other", "no CMakeLists.txt"), ("absent", "No such file")]:
        with pytest.raises(pe.AssetError, match=cause):
            compiling._read_sdist(tmp_path / f"{name}.tar.gz")


def test_the_cached_source_follows_the_sdist_and_keeps_what_was_compiled(tmp_path):
    compiling._mirror({"same": b"1", "core/edited": b"2", "core/deleted": b"3", "build/object": b"4"}, tmp_path)
    date = (tmp_path / "same").stat().st_mtime_ns
    compiling._mirror({"same": b"1", "core/edited": b"5"}, tmp_path)
    files = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {"same": b"1", "edited": b"5", "object": b"4"}
    assert (tmp_path / "same").stat().st_mtime_ns == date


def test_a_module_is_translated_again_only_when_what_it_cimports_changes(tmp_path):
    script = shutil.copy(ROOT / "core/translate.py", tmp_path)
    (tmp_path / "user.pyx").write_text("from pyengine.core.base.used cimport answer\nvalue = answer()\n")
    (tmp_path / "loner.pyx").write_text("value = 1\n")
    modules = [f"{name}={tmp_path / name}.pyx" for name in ("user", "loner")]

    def translate(answer):
        (tmp_path / "base").mkdir(exist_ok=True)
        (tmp_path / "base/used.pxd").write_text(f"cdef inline int answer():\n    return {answer}\n")
        subprocess.run([sys.executable, script, tmp_path / "c", *modules], check=True)
        return (tmp_path / "c/loner.c").stat().st_mtime_ns

    assert translate(123456) == translate(654321)
    assert "654321" in (tmp_path / "c/user.c").read_text()
