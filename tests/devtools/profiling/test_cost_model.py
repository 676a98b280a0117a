import dataclasses
from importlib import import_module

import numpy as np
import pytest
from helpers import ROOT, command, seeds
from hypothesis import given

from pyengine.base.pacing import Pacer
from pyengine.device.profile import load_profile
from pyengine.devtools.profiling.calibrating.least_squares import Timing, fit_costs, non_negative_least_squares
from pyengine.devtools.profiling.estimate.cost_model import CostModel
from pyengine.devtools.profiling.estimate.work import KINDS, Work

COSTS = load_profile("handheld").costs
MODEL = CostModel(COSTS, 1 / 60)


@pytest.fixture
def profiles(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return import_module("tools.costs.profiles")


def test_the_profiles_and_the_manual_hold_the_fit(profiles):
    assert [path.name for path, text in profiles.texts().items() if path.read_text() != text] == []


def test_the_estimate_of_each_published_scene_is_near_the_consoles_time(profiles):
    errors = []
    for each in profiles.published.TIMINGS:
        model = CostModel(load_profile("handheld-new" if each.new else "handheld").costs, 1)
        whole, empty = (model.estimate(work) for work in (Work(**each.work), Work()))
        cpu = whole.cpu_ms - (empty.cpu_ms if each.alone else whole.stage_ms["physics"])
        ms = {"cpu": cpu, "gpu": whole.gpu_ms, "both": whole.frame_ms, "objects": whole.stage_ms["objects"]}[each.timed]
        assert 1 / COSTS.slow_spread < ms / each.ms < 2, each.scene
        errors.append(max(ms / each.ms, each.ms / ms))
    assert np.median(errors) < 1.1


@given(seeds)
def test_least_squares_meets_the_conditions_of_an_optimum(seed):
    rng = np.random.default_rng(seed)
    rows, targets = rng.normal(size=(12, 5)), rng.normal(size=12)
    x = np.array(non_negative_least_squares(rows.tolist(), targets.tolist()))
    slope = rows.T @ (rows @ x - targets)
    assert x.min() >= 0
    assert slope.min() > -1e-6
    assert x * slope == pytest.approx(0, abs=1e-6)


def test_one_wild_timing_hardly_moves_a_fit():
    timings = [Timing(100 + 7 * n, {"fixed": 1, "each": n}) for n in range(0, 100, 5)]
    assert fit_costs([*timings, Timing(9000, {"fixed": 1, "each": 50})]) == pytest.approx(
        {"fixed": 100, "each": 7}, 0.02
    )


def test_the_new_model_has_a_faster_cpu_and_the_same_gpu():
    new = load_profile("handheld-new").costs
    for name, kind in KINDS.items():
        speed = 1 if kind.payer == "gpu" else 113 / 37
        assert getattr(COSTS, name).value == pytest.approx(speed * getattr(new, name).value, rel=0.01), name


@pytest.mark.parametrize(("gpu", "together"), [("in turn", sum), ("alongside", max), ("none", sum)])
def test_the_two_sides_combine_as_the_profile_says(gpu, together):
    estimate = CostModel(dataclasses.replace(COSTS, gpu=gpu), 1).estimate(Work(meshes=100, pixels=1e6))
    assert estimate.frame_ms == pytest.approx(together((estimate.cpu_ms, estimate.gpu_ms)))
    assert estimate.gpu_ms == pytest.approx(COSTS.pixel.value * (gpu != "none"))


@pytest.mark.parametrize("field", ["skinned_vertices", "lit_vertices", "fogged_pixels", "sprites"])
@pytest.mark.parametrize("platform", ["handheld", "arm-linux"])
def test_no_feature_is_free(platform, field):
    model = CostModel(load_profile(platform).costs, 1)
    work = Work(**{field: 1000}, blocks=1000 * (field == "sprites"))
    busy, idle = model.estimate(work), model.estimate(Work())
    assert busy.cpu_ms + busy.gpu_ms > idle.cpu_ms + idle.gpu_ms


def test_calibrating_writes_a_profile_and_spares_an_edited_one(tmp_path):
    path = tmp_path / "mine.toml"
    calibrate = "calibrate", "-o", path, "--renderer", "software", "--size"
    assert command(*calibrate, "96x64").returncode == 0
    profile = load_profile(path)
    assert (profile.screen.width, profile.drawing.renderer, profile.costs.gpu) == (96, "software", "none")
    assert all(getattr(profile.costs, name).basis == "measured" for name in ("python_slowdown", "mesh", "vehicle"))
    assert min(profile.costs.mesh.value, profile.costs.python_slowdown.value) > 0
    path.write_text(edited := path.read_text().replace("refresh_rate = 60", "refresh_rate = 50"))
    refused = [command(*calibrate, size) for size in ("96x64", "96", "0x0")]
    assert ([each.returncode for each in refused], path.read_text()) == ([2] * 3, edited)
    assert "edited" in refused[0].stderr


@pytest.mark.parametrize("microseconds", [40, 60, 75, 90, 400])
def test_the_estimate_is_the_rate_that_the_real_pacer_settles_at(microseconds):
    tick = microseconds * 180e-6 + COSTS.tick.value / 1e9
    frame = (COSTS.frame.value + 300 * COSTS.lit_draw.value) / 1e9
    pacer, now = Pacer(1 / 60), 0
    for _ in range(3000):
        now += pacer.ticks_due(now) * tick + frame
    estimate = MODEL.estimate(Work(tick_python=microseconds / 1e6, lit_draws=300))
    assert estimate.fps == pytest.approx(3000 / now, rel=0.02)
    assert estimate.low < estimate.fps < estimate.high
    assert sum(estimate.stage_ms.values()) == pytest.approx(1000 / estimate.fps)


@pytest.mark.parametrize(
    ("field", "amount", "stage"),
    [
        ("tick_python", 5e-5, "python"), ("frame_python", 5e-5, "python"), ("characters", 30, "physics"),
        ("particles", 9000, "particles"), ("meshes", 900, "objects"), ("moved", 3000, "objects"),
        ("draws", 300, "draws"), ("lit_vertices", 1e5, "vertices"), ("triangles", 1e5, "vertices"),
        ("pixels", 5e6, "pixels"), ("blocks", 1e6, "pixels"), ("spilled_pixels", 1e6, "pixels"),
    ],
)  # fmt: skip
def test_each_kind_of_work_can_be_the_bottleneck(field, amount, stage):
    assert MODEL.estimate(Work(**{field: amount})).bottleneck == stage


def test_the_ps1_pays_for_packets_and_not_for_python():
    model = CostModel(load_profile("ps1").costs, 1 / 60)
    stages = model.estimate(Work(tick_python=1, frame_python=1, packets=6000)).stage_ms
    assert (stages["python"], stages["vertices"]) == (0, pytest.approx(1000 / 30, rel=0.01))  # the vendor's figure


def test_without_python_only_counted_work_is_left():
    work = Work(tick_python=1e-3, frame_python=1e-3, draws=50)
    assert MODEL.estimate(work, python=False) == MODEL.estimate(Work(draws=50))


def test_one_slow_tick_counts_once_in_its_frame():
    usual = Work(tick_python=20e-6, triangles=300_000)
    steady, spike = MODEL.estimate(usual), usual._replace(tick_python=220e-6)
    assert steady.ticks > 1
    assert MODEL.estimate(usual, usual=usual).frame_ms == pytest.approx(steady.frame_ms)
    extra_ms = 0.2 * COSTS.python_slowdown.value
    assert MODEL.estimate(spike, usual=usual).frame_ms == pytest.approx(steady.frame_ms + extra_ms)
