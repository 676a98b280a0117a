import dataclasses

import pytest
from helpers import ROOT

from pyengine.base.pacing import Pacer
from pyengine.device.costs import Cost
from pyengine.device.profile import load_profile
from pyengine.devtools.profiling import fit
from pyengine.devtools.profiling.cost_model import CostModel, Work

COSTS = load_profile("handheld").costs
MODEL = CostModel(COSTS, 1 / 60)


def squared_errors(costs):
    return sum((fit.predicted_milliseconds(each, costs) / each.milliseconds - 1) ** 2 for each in fit.MEASUREMENTS)


def test_the_profile_holds_the_fit_and_no_nearby_cost_fits_better():
    fitted = fit.fit(COSTS)
    assert set(fitted) == {name for name, cost in vars(COSTS).items() if getattr(cost, "basis", "") == "fitted"}
    for name, value in fitted.items():
        assert getattr(COSTS, name).value == pytest.approx(value, rel=0.005)
        for factor in (0.95, 1.05):
            assert squared_errors(dataclasses.replace(COSTS, **{name: Cost(value * factor)})) > squared_errors(COSTS)


def test_the_manual_shows_each_error_and_the_range_covers_them():
    assert fit.error_table(COSTS) in (ROOT / "docs" / "cost-model.md").read_text()
    for each in fit.MEASUREMENTS:
        assert 1 / COSTS.work_spread < fit.predicted_milliseconds(each, COSTS) / each.milliseconds < COSTS.work_spread


def test_the_new_model_has_a_faster_cpu_and_the_same_gpu():
    new = load_profile("handheld-new").costs
    for name in ("tick", "body", "particle", "frame", "object", "moved", "draw"):
        assert getattr(COSTS, name).value / getattr(new, name).value == pytest.approx(113 / 37, rel=0.005)
    assert (new.vertex, new.gpu_draw, new.pixel) == (COSTS.vertex, COSTS.gpu_draw, COSTS.pixel)


@pytest.mark.parametrize("microseconds", [40, 60, 75, 90, 400])
def test_the_estimate_is_the_rate_that_the_real_pacer_settles_at(microseconds):
    tick = microseconds * 180e-6 + COSTS.tick.value / 1e9
    frame = (COSTS.frame.value + 200 * (COSTS.draw.value + COSTS.gpu_draw.value)) / 1e9
    pacer, now = Pacer(1 / 60), 0
    for _ in range(3000):
        now += pacer.ticks_due(now) * tick + frame
    estimate = MODEL.estimate(Work(tick_python=microseconds / 1e6, draws=200))
    assert estimate.fps == pytest.approx(3000 / now, rel=0.02)
    assert estimate.low < estimate.fps < estimate.high
    assert sum(estimate.stage_ms.values()) == pytest.approx(1000 / estimate.fps)


@pytest.mark.parametrize(
    ("field", "amount", "stage"),
    [
        ("tick_python", 5e-5, "python"), ("frame_python", 5e-5, "python"), ("bodies", 300, "physics"),
        ("particles", 9000, "particles"), ("objects", 9000, "objects"), ("moved", 3000, "objects"),
        ("draws", 300, "draws"), ("vertices", 1e5, "vertices"), ("triangles", 1e5, "vertices"),
        ("pixels", 5e6, "pixels"), ("blended_pixels", 1e6, "pixels"), ("spilled_pixels", 1e6, "pixels"),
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
    usual = Work(tick_python=20e-6, vertices=200_000)
    steady, spike = MODEL.estimate(usual), usual._replace(tick_python=220e-6)
    assert steady.ticks > 1
    assert MODEL.estimate(usual, usual=usual).frame_ms == pytest.approx(steady.frame_ms)
    extra_ms = 0.2 * COSTS.python_slowdown.value
    assert MODEL.estimate(spike, usual=usual).frame_ms == pytest.approx(steady.frame_ms + extra_ms)
