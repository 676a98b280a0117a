"""Each kind of advice is applied, and must bring the saving that it promised."""

import re

import numpy as np
import pytest

import pyengine as pe
from pyengine.devtools.profiling.measuring import measure
from pyengine.devtools.profiling.reports.report import build_report
from pyengine.player.settings import Settings


def report_of(setup, frames=3, platform="handheld", wanted_fps=10**6):
    settings = Settings(platform, "software", frames, None, None)
    with settings.open("", "warn") as game:
        return build_report(measure(game, setup, settings), wanted_fps)


def advice_of(report, kind):
    (advice,) = [each for each in report["advice"] if each["kind"] == kind]
    return advice


def held(report, heap=False):
    """Without the arrays that these games make their assets from, unless the heap is the point."""
    assets = report["memory"]["assets"]
    return sum(each["bytes"] for each in assets if (heap or each["kind"] != "python") and each["name"] != "batches")


def noise(side, channels=3):
    return np.random.default_rng(side).integers(0, 256, (side, side, channels))


def wear(game, texture, **more):
    game.spawn(pe.Mesh.quad(), position=(0, 0, -3), material=pe.Material(texture=texture, **more))


def said(pattern, text):
    return re.search(pattern, text)[1]


# Each takes the advice's text, or None for the game as it was.


def opaque_texture(game, text):
    wear(game, pe.Texture(noise(256), format=said(r'format="(\w+)"', text) if text else "rgba8", mipmaps=True))


def translucent_texture(game, text):
    wear(game, pe.Texture(noise(256, 4), format=text and said(r'format="(etc1a4)"', text)), blend="alpha")


def large_texture(game, text):
    wear(game, pe.Texture(np.zeros((int(said(r"; (\d+)x", text)) if text else 300,) * 2), format="l4"))


def repeated_texture(game, text):
    shared = pe.Texture(noise(128))
    for _ in range(5):
        wear(game, shared if text else pe.Texture(noise(128)))


def repeated_mesh(game, text):
    ball = pe.Mesh.sphere(32)
    for _ in range(5):
        game.spawn(ball if text else pe.Mesh(ball.positions, ball.triangles, ball.uvs, ball.normals))


def large_mesh(game, text):
    game.spawn(pe.Mesh.plane(200).simplified(0.5) if text else pe.Mesh.plane(200), position=(0, 0, 9))


def long_sound(game, text):
    rate = int(said(r"rate=(\d+)", text)) if text else 44100
    game.audio.load(pe.Sound(np.zeros(10 * rate, np.int16), rate=rate))


def stereo_sound(game, text):
    game.audio.play(pe.Sound(np.zeros((400_000, 2)), mono="mono=True" in (text or "")))


def roomy_emitters(game, text):
    for _ in range(2):
        game.emit(capacity=int(said(r"capacity=(\d+)", text)) if text else 5000).burst(100)


def kept_table(game, text):
    if not text:
        table = bytearray(5_000_000)
        game.on_update(lambda dt: table[0])


def huge_crowd(game, text):
    if not text:
        game.spawn_many(pe.Mesh.quad(), np.broadcast_to(np.float32(9), (2_200_000, 3))).visible = False


def spare_sounds(game, text):
    kept = [] if text else [pe.Sound(np.zeros(2**20, np.int16), name=f"song {n}") for n in range(17)]
    game.on_update(lambda dt: kept)


def heavy_import(game, text):
    table = bytearray(22 << 20)
    game.on_update(lambda dt: table)
    if not text:
        import PIL.Image  # noqa: F401


def leak(game, text):
    kept = []
    game.on_update(lambda dt: None if text else kept.append(bytes(50_000)))


@pytest.mark.parametrize(
    ("kind", "setup"),
    [
        ("texture-format", opaque_texture),
        ("texture-format", translucent_texture),
        ("texture-size", large_texture),
        ("duplicate", repeated_texture),
        ("duplicate", repeated_mesh),
        ("mesh-size", large_mesh),
        ("sound-rate", long_sound),
        ("sound-mono", stereo_sound),
        ("capacity", roomy_emitters),
        ("python-heap", kept_table),
        ("remove", huge_crowd),
        ("idle", spare_sounds),
        ("library", heavy_import),
        ("growth", leak),
    ],
)
def test_advice_on_memory(kind, setup):
    frames = 200 if kind == "growth" else 1
    before = report_of(lambda game: setup(game, None), frames)
    advice = advice_of(before, kind)
    after = report_of(lambda game: setup(game, advice["text"]), frames)
    heap = kind in ("python-heap", "library", "growth")
    assert held(before, heap) - held(after, heap) == pytest.approx(
        advice["saves"]["bytes"], rel=0.15 if kind == "growth" else 0.03
    )
    assert advice["origin"].startswith("test_advice.py:")


def test_a_console_is_advised_its_own_formats_and_holds_no_python():
    def setup(game, format):
        kept_table(game, None)
        wear(game, pe.Texture(noise(256), format=format))

    before = report_of(lambda game: setup(game, None), 1, "ps1")
    (advice,) = before["advice"]
    after = report_of(lambda game: setup(game, said(r'format="(clut4)"', advice["text"])), 1, "ps1")
    assert (before["fits"], held(before) - held(after)) == (True, advice["saves"]["bytes"])


def round_trees(game, applied):
    crown = pe.Mesh.sphere(48).simplified(0.25) if applied else pe.Mesh.sphere(48)
    game.spawn_many(crown, [(x / 4, 0, -9) for x in range(-15, 15)], name="trees")


def posts(game, applied):
    colors, places = [(x, 0, 0) for x in range(60)], [(x / 10 - 3, 0, -9) for x in range(60)]
    if applied:
        parts = zip(colors, places, strict=True)
        game.spawn(pe.Mesh.merge(pe.Mesh.cube().tinted(c).transformed(pe.Mat4.translate(p)) for c, p in parts))
        return
    for color, place in zip(colors, places, strict=True):
        game.spawn(pe.Mesh.cube(), position=place, material=pe.Material(color=color))


def coins(game, applied):
    if applied:
        game.spawn_many(pe.Mesh.cube(), [(0, 0, -9)] * 60)
        return
    materials = [pe.Material(color=(255, x, 0)) for x in range(60)]
    spawned = [game.spawn(pe.Mesh.cube(), position=(0, 0, -9), material=material) for material in materials]
    game.after(0, lambda: setattr(spawned[0], "yaw", 10))


def panes(game, applied):
    for _ in range(40 if applied else 80):
        game.spawn(pe.Mesh.quad(), position=(0, 0, -90), material=pe.Material(color=(9, 9, 9, 99)))


def smoke(game, applied):
    game.emit(capacity=50, position=(0, 0, -5), size=1 if applied else 2, life=9, speed=0).burst(50)


@pytest.mark.parametrize(
    ("kind", "unit", "setup"),
    [
        ("triangles", "triangles", round_trees),
        ("merge", "draw_calls", posts),
        ("share", "draw_calls", coins),
        ("fewer", "draw_calls", panes),
        ("overdraw", "pixels", smoke),
    ],
)
def test_advice_on_drawing(tmp_path, kind, unit, setup):
    (unbatched := tmp_path / "unbatched.toml").write_text('extends = "handheld"\n[drawing]\nbatch_buffer = 0')
    platform = str(unbatched) if kind in ("merge", "fewer") else "arm-linux" if kind == "share" else "handheld"
    before, after = (report_of(lambda game, done=done: setup(game, done), 3, platform) for done in (False, True))
    saves = advice_of(before, kind)["saves"]
    was, now = (sum(each[unit] for each in report["objects"]) for report in (before, after))
    assert was - now == pytest.approx(saves[unit], rel=0.05)
    was, now = (report["estimate"]["without_python"]["frame_ms"] for report in (before, after))
    assert was - now == pytest.approx(saves["ms"], rel=0.15)


@pytest.mark.parametrize(("kind", "setup", "meshes"), [("merge", posts, 59), ("fewer", panes, 40)])
def test_what_is_batched_still_costs_its_meshes(kind, setup, meshes):
    before, after = report_of(lambda game: setup(game, False)), report_of(lambda game: setup(game, True))
    was, now = (report["estimate"]["without_python"]["frame_ms"] for report in (before, after))
    assert advice_of(before, kind)["saves"] == {"meshes": meshes, "ms": pytest.approx(was - now, rel=0.15)}


def test_advice_on_a_callback():
    def thinking(steps):
        def think(dt):
            for step in range(steps):
                dt += step * 0.5

        return report_of(lambda game: game.on_update(think), frames=8)

    before, after = thinking(20_000), thinking(5_000)
    advice = advice_of(before, "callback")
    assert advice["subject"] == "think"
    saved = before["estimate"]["frame_ms"] - after["estimate"]["frame_ms"]
    assert saved == pytest.approx(advice["saves"]["ms"], rel=0.5)  # both runs are timed


def test_the_order_is_by_saving_with_memory_first_unless_the_game_is_slow():
    def setup(game, trees):
        wear(game, pe.Texture(noise(256), name="small"))
        wear(game, pe.Texture(noise(512), name="large"))
        game.spawn_many(pe.Mesh.sphere(48), [(0, 0, -30)] * trees, name="trees")

    for trees, order in ((4, ["large", "small"]), (100, ["trees", "large", "small"])):
        report = report_of(lambda game, trees=trees: setup(game, trees), frames=10, wanted_fps=None)
        assert list(dict.fromkeys(each["subject"] for each in report["advice"])) == order


def test_like_assets_and_objects_get_one_piece_of_advice():
    def setup(game):
        for n in range(30):
            skin = pe.Material(texture=pe.Texture(noise(64) // (n + 1), name=f"skin {n}"))
            game.spawn(pe.Mesh.sphere(), position=(0, 0, -9), material=skin, name=f"ball {n}")

    report = report_of(setup)
    assert advice_of(report, "texture-format")["text"].startswith("skin 0 (and 29 like it) is 240.0 KiB")
    assert advice_of(report, "triangles")["text"].startswith("ball 0 (and 29 like it): 100%")


def test_a_texture_that_the_engine_made_gets_no_advice():
    report = report_of(lambda game: game.spawn(pe.impostor(pe.Mesh.cube(), size=256), position=(0, 0, -4)))
    assert max(each["bytes"] for each in report["memory"]["assets"] if each["kind"] == "texture") > 2**17
    assert [each for each in report["advice"] if each["kind"].startswith("texture")] == []


def test_a_load_in_mid_play_is_named_and_its_callback_is_not_blamed(tmp_path):
    from PIL import Image

    Image.fromarray(noise(256).astype(np.uint8)).save(tmp_path / "sign.png")

    def setup(game, early):
        data = pe.Resources(tmp_path)
        if early:
            data.texture("sign.png")
        game.after(2 / 60, lambda: data.texture("sign.png"))

    before, after = report_of(lambda game: setup(game, False), 5), report_of(lambda game: setup(game, True), 5)
    (advice,) = before["advice"]
    assert (advice["kind"], advice["subject"], after["advice"]) == ("load", "sign.png", [])
    assert before["host"]["python_ms"] >= advice["saves"]["host_ms"] > after["host"]["python_ms"]


def test_without_an_estimate_advice_promises_only_counts():
    report = report_of(lambda game: posts(game, False), frames=1, platform="desktop")
    assert (report["estimate"], advice_of(report, "merge")["saves"]) == (None, {"draw_calls": 59})


def test_what_stands_still_in_a_later_scene_is_to_be_merged():
    report = report_of(lambda game: game.after(0, lambda: game.change_scene(lambda game: posts(game, False))), 6)
    assert [each["kind"] for each in report["advice"] if "meshes" in each["text"]] == ["merge"]


@pytest.mark.parametrize(
    ("asks", "autopilot", "noted"),
    [
        (lambda game: game.hud.button("Play", game.quit), False, True),
        (lambda game: game.on_press(pe.Key.A)(game.quit), False, True),
        (lambda game: game.hud.button("Play", game.quit), True, False),
        (lambda game: game.hud.text("Look"), False, False),
    ],
)
def test_a_game_that_waits_for_a_player_is_noted(asks, autopilot, noted):
    report = report_of(lambda game: (asks(game), autopilot and game.on_autopilot(lambda: None)), 2)
    assert any("Nobody played" in note for note in report["notes"]) == noted
