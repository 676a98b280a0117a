"""The pytest plugin: a headless game, a budget assertion and a screenshot comparison."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pytest

from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.base.stamps import png_chunks, png_output
from pyengine.devtools.profiling.estimate.meter import estimate_running
from pyengine.devtools.profiling.memory.census import running_frames
from pyengine.devtools.profiling.memory.verdict import judge
from pyengine.devtools.profiling.memory.watch import MemoryWatch
from pyengine.errors import BadValueError
from pyengine.game import Game, runtime_of
from pyengine.runtime.runtime import Runtime

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["Screenshots", "assert_fits", "headless_game", "screenshots"]

_UPDATE = "--pyengine-update"
_TICKS_ESTIMATED = 120


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pyengine")
    group.addoption("--pyengine-platform", metavar="P", help="The platform of headless_game, where no marker says.")
    group.addoption(_UPDATE, action="store_true", help="Save screenshots as the new references.")
    parser.addini("pyengine_platform", "The default of --pyengine-platform.", default="handheld")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "pyengine(platform, **options): the arguments of headless_game's Game.")


@pytest.fixture
def headless_game(request: pytest.FixtureRequest) -> Iterator[Game]:
    """An empty game, closed after the test. `@pytest.mark.pyengine("desktop", seed=3)` gives its arguments.

    It draws in software, the same on every machine, and goes on when over budget: see `assert_fits`.
    """
    platform = request.config.getoption("pyengine_platform") or request.config.getini("pyengine_platform")
    options = {"platform": platform, "headless": True, "renderer": "software", "budget": "warn"}
    for marker in reversed(list(request.node.iter_markers("pyengine"))):  # the nearest wins
        options |= dict(zip(["platform"], marker.args, strict=False)) | marker.kwargs
    with Game(**options) as game, MemoryWatch(between_frames=True) as watch:
        watch.attach(runtime_of(game))
        yield game


def assert_fits(
    game: Game, *, triangles: int | None = None, draw_calls: int | None = None, min_fps: float | None = None
) -> None:
    """Fails if the game does not fit, as `pyengine profile` judges it, or the last frame drew more than is given.

    With `min_fps` it first plays 120 more ticks, to estimate the frame rate on the device.
    """
    __tracebackhide__ = True
    runtime = runtime_of(game)
    with _watching(runtime) as watch:
        faults = [] if min_fps is None else _too_slow(game, checks.positive("min_fps", min_fps), watch)
        faults[:0] = judge(runtime, watch.settle(running_frames())).faults.values()
    for name, most in (("triangles", triangles), ("draw_calls", draw_calls)):
        if most is not None and (count := getattr(game.stats, name)) > checks.integer(name, most, 0):
            faults.append(f"The last frame had {count:,} {name.replace('_', ' ')}; the most allowed is {most:,}.")
    if faults:
        raise AssertionError("\n  ".join([f"The game does not fit {game.platform}:", *faults]))


@contextmanager
def _watching(runtime: Runtime) -> Iterator[MemoryWatch]:
    if isinstance(runtime.observer, MemoryWatch):
        yield runtime.observer
        return
    with MemoryWatch() as watch:
        watch.attach(runtime)
        yield watch


def _too_slow(game: Game, min_fps: float, watch: MemoryWatch) -> list[str]:
    with watch.paused():
        estimate = estimate_running(runtime_of(game), _TICKS_ESTIMATED)
    if estimate is None:
        raise BadValueError(f"{game.platform} has no estimate to compare with min_fps")
    fault = f"It would run at an estimated {estimate.fps:.1f} FPS, under {min_fps:g}; the bottleneck is"
    return [f"{fault} {estimate.bottleneck}."] if estimate.fps < min_fps else []


def _save_reference(picture: "Image", path: Path) -> None:
    picture.save(png := io.BytesIO(), "PNG")
    header = png_chunks(png.getvalue())[0]

    def is_plain_reference(data: bytes) -> bool:
        """As pyengine 0.1 wrote them: of this screen's size, and with nothing but pixels."""
        return [chunk for chunk in png_chunks(data) if chunk[0] != b"IDAT"] == [header, (b"IEND", b"")]

    png_output("a test's reference", is_plain_reference).write(path, png.getvalue())


class Screenshots:
    """Compares a game's picture with one kept in `screenshots/` beside the test."""

    __slots__ = ("_folder", "_scratch", "_update")

    def __init__(self, folder: Path, scratch: Path, *, update: bool) -> None:
        self._folder, self._scratch, self._update = folder, scratch, update

    def assert_matches(
        self,
        game: Game,
        name: str,
        *,
        tolerance: int = 2,
        share: float = 0.0,
        screen: Literal["main", "lower", "both"] = "main",
    ) -> None:
        """Up to `share` of the pixels may be more than `tolerance` out, of 255, in any channel."""
        __tracebackhide__ = True
        checks.integer("tolerance", tolerance, 0, 255)
        checks.number("share", share, 0, 1)
        picture = game.screenshot(screen)
        reference = self._folder / f"{name}.png"
        if self._update:
            reference.parent.mkdir(parents=True, exist_ok=True)
            _save_reference(picture, reference)
        elif fault := self._compare(picture, reference, tolerance, share):
            picture.save(actual := self._scratch / reference.name)
            raise AssertionError(f"{fault}\n  Look at {actual}, and if it is right, run pytest {_UPDATE}.")

    def _compare(self, picture: "Image", reference: Path, tolerance: int, share: float) -> str | None:
        from PIL import Image

        if not reference.exists():
            return f"There is no {reference} yet."
        expected = Texture(reference)
        if expected.size != picture.size:
            return f"The picture's size is {picture.size}, but that of {reference} is {expected.size}."
        actual = np.asarray(picture)
        wrong = np.abs(actual.astype(np.int16) - expected.pixels[..., :3]).max(axis=2) > tolerance
        if wrong.mean() <= share:
            return None
        marked = self._scratch / f"{reference.stem}-difference.png"
        Image.fromarray(np.where(wrong[..., None], (255, 0, 255), actual // 3).astype(np.uint8)).save(marked)
        return f"{wrong.sum():,} pixels ({wrong.mean():.2%}) differ from {reference}; {marked} marks them."


@pytest.fixture
def screenshots(request: pytest.FixtureRequest, tmp_path: Path) -> Screenshots:
    """`screenshots.assert_matches(game, "title")` compares with screenshots/title.png beside the test."""
    return Screenshots(request.path.parent / "screenshots", tmp_path, update=request.config.getoption(_UPDATE))
