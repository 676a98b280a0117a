import os
from contextlib import ExitStack
from functools import cache

import pytest
from helpers import SHARED_DATA, sweep_slice, x_server
from hypothesis import HealthCheck, settings

import pyengine as pe
from pyengine.core.base import simd

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("PYENGINE_EXAMPLES", "60")),
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_report_header():
    return f"hostile sweeps: PYENGINE_SLICE={sweep_slice()}"


def _fail_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI must not skip: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


@pytest.fixture(autouse=True)
def own_saves(tmp_path, monkeypatch):
    """No test touches the player's real saves."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user data"))


@pytest.fixture
def shared():
    if not SHARED_DATA.is_dir():
        pytest.skip("other people's test files are not in ../shared/data")
    return SHARED_DATA


@cache
def _gl_fault():
    try:
        pe.Game(headless=True, renderer="gl", size=(8, 8)).close()
    except pe.PlatformError as error:
        return str(error)
    return None


@pytest.fixture
def gl():
    if fault := _gl_fault():
        pytest.skip(fault)


@pytest.fixture(params=["software", "gl"])
def renderer(request):
    if request.param == "gl":
        request.getfixturevalue("gl")
    return request.param


@pytest.fixture(params=simd.available())
def kernels(request):
    """Runs a test on each build of the wide kernels."""
    usual = simd.active()
    simd.select(request.param)
    yield request.param
    simd.select(usual)


@pytest.fixture
def new_game():
    """Opens small headless games, and closes them after the test."""
    with ExitStack() as games:

        def open_game(platform="desktop", **options):
            defaults = {"headless": True, "renderer": "software", "size": (96, 64) if platform == "desktop" else None}
            return games.enter_context(pe.Game(platform, **defaults | options))

        yield open_game


@pytest.fixture
def game(new_game):
    return new_game()


@pytest.fixture(scope="module")
def server():
    with x_server() as (display, _):
        yield display
