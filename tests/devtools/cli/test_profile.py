"""`pyengine profile`, as a user runs it."""

import html
import json
import os
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from helpers import PYENGINE, ROOT, command
from rich.cells import cell_len

ODD = '<b>&"x'
GAME = f"""\
import numpy as np, pyengine as pe
def setup(game):
    print("setting up")
    odd = pe.Texture(np.full((100, 100, 3), (255, 0, 0)), name={ODD!r})
    game.spawn(pe.Mesh.cube(), position=(0, 0, -3), material=pe.Material(texture=odd), name={ODD!r})
    for number in range(10):
        sky = pe.Texture(np.full((1024, 1024), number), name=f"sky {{number}} 空\\n[b]", format="rgba8")
        game.spawn(pe.Mesh.quad(), position=(0, 0, -9), material=pe.Material(texture=sky), name="sky")
    @game.on_update
    def think(dt):
        game.background = "blue" if game.tick == 7 else "black"
        with game.zone({ODD!r}):
            sum(range(300_000 if game.tick == 7 else 10))
"""
PROBE = """<script>onload = () => {
    const shot = document.querySelector(".shot img"), pen = document.createElement("canvas").getContext("2d");
    pen.drawImage(shot, 0, 0);
    const all = (selector) => [...document.querySelectorAll(selector)];
    document.body.textContent = JSON.stringify({
        bold: all("b").length, broken: all("img").filter((each) => !each.naturalWidth).length,
        corner: [...pen.getImageData(1, 1, 1, 1).data], captions: all("figcaption strong").map((e) => e.textContent),
        blocks: all(".block").map((each) => [each.title, each.getBoundingClientRect().width]),
        rooms: all(".room").map((each) => each.getBoundingClientRect().width), charts: all("svg").length,
        spills: document.documentElement.scrollWidth > innerWidth});
}</script>"""


def profile(folder, script, *options, frames=10, **environment):
    if script is not None:
        (folder / "game.py").write_text(script, "utf-8")
    arguments = "game.py", "--platform", "handheld", "--frames", frames, "--json", "r.json", *options
    done = command("profile", *arguments, cwd=folder, DISPLAY=None, **environment)
    assert done.stderr == ""
    return done, json.loads((folder / "r.json").read_text())


def on_one_screen(output):
    lines = output.splitlines()
    return len(lines) <= 40 and max(map(cell_len, lines)) <= 80


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    return folder, *profile(folder, GAME, "--html", "r.html", "--trace", "trace.json")


def test_one_screen_names_what_is_over_and_the_lines_to_blame(heavy):
    _, done, report = heavy
    assert (done.returncode, report["fits"], done.stdout.count("setting up")) == (1, False, 1)
    assert on_one_screen(done.stdout.removeprefix("setting up\n")), done.stdout
    for words in ("OVER BUDGET", "without Python", "tick 7,", "Over (3): sky 7", "Spilled to linear (7)", "game.py:9"):
        assert words in done.stdout
    assert f"Resampled (1): {ODD}" in done.stdout
    assert [each["subject"][:5] for each in report["memory"]["over"]] == ["sky 7", "sky 8", "sky 9"]
    assert report["estimate"]["low"] < report["estimate"]["fps"] < report["estimate"]["without_python"]["fps"]
    named = [(each["name"], each["origin"]) for key in ("objects", "callbacks", "zones") for each in report[key]]
    assert named == [("sky", "game.py:8"), (ODD, "game.py:5"), ("think", "game.py:9"), (ODD, "game.py:12")]
    for name, pool in report["memory"]["pools"].items():
        assert sum(each["bytes"] for each in report["memory"]["assets"] if each["pool"] == name) == pool["peak"]


def test_the_traces_slices_nest_and_add_up(heavy):
    folder, _, report = heavy
    slices = [each for each in json.loads((folder / "trace.json").read_text())["traceEvents"] if each["ph"] == "X"]
    host = [each for each in slices if each["pid"] == 1]
    frames = [each for each in host if each["cat"] == "frame"]
    assert sum(each["dur"] for each in frames) / 10_000 == pytest.approx(report["host"]["frame_ms"]["mean"], rel=1e-3)
    assert all(first["ts"] + first["dur"] < second["ts"] for first, second in pairwise(frames))
    for each in host:
        assert any(f["ts"] <= each["ts"] and each["ts"] + each["dur"] <= f["ts"] + f["dur"] + 0.003 for f in frames)
    assert [sum(each["name"] == name for each in slices) for name in ("think", ODD, "python")] == [10, 10, 10]


def test_the_page_in_chromium(heavy):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    folder = heavy[0]
    page = (folder / "r.html").read_text("utf-8")
    assert not re.search(r'<script|url\(|@import|(src|href)="(?!data:)', page)
    (folder / "probed.html").write_text(page + PROBE, "utf-8")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'browser'}"]
    done = subprocess.run([chromium, *options, (folder / "probed.html").as_uri()], capture_output=True, timeout=120)
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", done.stdout.decode(), re.S)[1]))
    assert [seen[key] for key in ("bold", "broken", "charts", "spills")] == [0, 0, 2, False]
    assert seen["corner"] == [0, 0, 255, 255]  # only the worst frame is blue
    assert (len(seen["captions"]), seen["captions"][-1]) == (11, ODD)
    assert any(title.startswith(f"{ODD}: 32.0 KiB") for title, _ in seen["blocks"])
    sky = next(width for title, width in seen["blocks"] if title.startswith("sky 0"))
    assert sky / seen["rooms"][1] == pytest.approx(4 / 32, rel=0.01)


def test_a_baseline_shows_what_changed(heavy, tmp_path):
    script = GAME.replace('"rgba8"', '"l4"').replace("range(10):", "range(2):")
    done, report = profile(tmp_path, script, "--baseline", heavy[0] / "r.json", frames=2, PYTHONIOENCODING="ascii")
    assert (done.returncode, "which was over budget" in done.stdout, on_one_screen(done.stdout)) == (0, True, True)
    changes = {each["name"][:5]: (each["old"], each["new"]) for each in report["baseline"]["assets"]}
    assert (changes["sky 0"], changes["sky 9"]) == ((2**22, 2**19), (2**22, 0))
    assert re.search(r"triangles +32 -> 16 \(-50%\)", done.stdout)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "is not a profile report"),
        ('{"format": 2, "fits": true}', "has format 2"),
        ('{"format": 1, "fits": true, "platform": "p", "estimate": {"fps": "x"}}', "is damaged"),
    ],
)
def test_a_bad_baseline_is_bad_input(tmp_path, content, message):
    (tmp_path / "old.json").write_text(content)
    done = command("profile", "cube", "--baseline", "old.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


def test_the_scripts_heap_counts_and_the_engines_copies_do_not(tmp_path):
    (tmp_path / "level.py").write_text("import numpy as np\nTABLE = np.ones(20 * 2**20, np.uint8)")
    script = """\
import level, numpy as np, pyengine as pe
log = []
def setup(game):
    game.hud.sprite(pe.Texture(np.zeros((1024, 1024), np.uint8)))
    game.on_update(lambda dt: log.append(bytes(2**20)) if game.tick < 7 else log.clear())
"""
    done, report = profile(tmp_path, script)
    heap = report["memory"]["python_heap"]
    assert heap["bytes"] / 2**20 == pytest.approx(26, rel=0.05)
    assert [line["origin"] for line in heap["lines"][:2]] == ["level.py:2", "game.py:5"]
    assert (done.returncode, [each["subject"] for each in report["memory"]["over"]]) == (1, ["Python heap"])


def test_a_game_that_cannot_be_played_twice_is_still_reported(tmp_path):
    done, report = profile(tmp_path, "def setup(game):\n    open('lock', 'x').close()\n    game.after(0.05, game.quit)")
    assert (done.returncode, report["frames"], report["memory"]["python_heap"]["bytes"] > 0) == (0, 3, True)
    assert "timed less exactly" in done.stdout


def test_a_script_that_exits_still_gets_its_verdict(tmp_path):
    script = "import sys\ndef setup(game):\n    game.emit(capacity=500_000)\n    game.after(0.05, sys.exit)"
    done, report = profile(tmp_path, script)
    assert (done.returncode, report["frames"]) == (1, 2)


def test_a_console_reports_packets_and_saturation(tmp_path):
    (tmp_path / "tight.toml").write_text("extends = 'ps1'\n[memory]\ncommand_buffer = 2048")
    script = """\
import pyengine as pe
def setup(game):
    game.spawn(pe.Mesh.sphere(), position=(0, 0, -2), name="ball")
    game.spawn(pe.Mesh.cube(), position=(140, 0, -200), scale=9, name="silo")
"""
    done, report = profile(tmp_path, script, "--platform", "tight.toml", "--html", "r.html", frames=2)
    assert (report["saturated"], on_one_screen(done.stdout), done.returncode) == (["silo"], True, 1)
    for words in (f"{report['counts']['packets']['peak']} packets (", "and have 1.0 KiB", "(1): silo"):
        assert words in done.stdout


def test_min_fps_goes_by_the_estimate(tmp_path):
    (tmp_path / "slow.toml").write_text("extends = 'handheld'\n[costs]\nframe = { value = 1e9 }")
    done, report = profile(tmp_path, "def setup(game): pass", "--platform", "slow.toml", "--min-fps", 2)
    assert (done.returncode, report["fits"], "FPS estimated for slow" in done.stdout) == (1, True, True)


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = os.openpty()
    arguments = [*PYENGINE, "profile", "cube", "--platform", "handheld", "--frames", "2"]
    subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=theirs, check=True, timeout=120)
    shown = os.read(ours, 2**16)
    os.close(ours), os.close(theirs)
    assert re.search(rb"Profiling +\[#*-*\]", shown)


def test_following_the_guide_makes_heavy_fit(tmp_path):
    guide, script = (ROOT / "docs/fitting.md").read_text(), (ROOT / "pyengine/examples/heavy.py").read_text()
    done, before = profile(tmp_path, script, frames=80)
    (tmp_path / "r.json").rename(tmp_path / "before.json")
    steps = re.findall(r"\*\*\d\. `([^`]+)`.*?```diff\n(.*?)```", guide, re.S)
    assert (done.returncode, len(steps), on_one_screen(done.stdout)) == (1, 5, True)
    for (quoted, diff), advice in zip(steps, before["advice"], strict=False):
        assert advice["text"].startswith(quoted)
        old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
        assert old in script
        script = script.replace(old, new)
    done, after = profile(tmp_path, script, "--baseline", "before.json")
    assert (done.returncode, on_one_screen(done.stdout)) == (0, True)
    assert before["estimate"]["without_python"]["fps"] < 60 < after["estimate"]["without_python"]["fps"]
    assert after["estimate"]["fps"] > 3 * before["estimate"]["fps"]
    assert (after["counts"]["triangles"]["peak"] < 20_000, after["counts"]["draw_calls"]["peak"] < 40) == (True, True)
