"""Particle presets: `game.emit(**effects.smoke(), parent=car)`.

Each gives options for `game.emit`, and any of those can be changed by keyword. `scale` multiplies every length.
"""

from typing import Any

from pyengine.base import checks
from pyengine.world import sprites

__all__ = ["explosion", "fire", "smoke", "sparks", "water"]

Options = dict[str, Any]


def smoke(*, scale: float = 1.0, **changes: Any) -> Options:
    """A grey column that rises, spreads and thins."""
    return _preset(
        scale, changes, name="smoke", capacity=32, rate=12, life=2.0, speed=1.6, cone=18, radius=0.15, gravity=0.5,
        drag=0.5, size=0.6, end_size=2.4, color=(96, 96, 100, 200), end_color=(170, 170, 176, 0), spin=25,
        texture=sprites.puff(),
    )  # fmt: skip


def fire(*, scale: float = 1.0, **changes: Any) -> Options:
    """Flames about two metres tall."""
    return _preset(
        scale, changes, name="fire", capacity=40, rate=40, life=0.7, speed=1.4, cone=14, radius=0.3, gravity=3.5,
        size=1.2, end_size=0.35, color=(255, 205, 60, 240), end_color=(235, 30, 0, 70), spin=90, texture=sprites.puff(),
    )  # fmt: skip


def water(*, scale: float = 1.0, **changes: Any) -> Options:
    """A fountain; with another `direction`, spray."""
    return _preset(
        scale, changes, name="water", capacity=128, rate=80, life=1.25, speed=6.5, cone=13, radius=0.05, gravity=-9.81,
        size=0.2, end_size=0.42, color=(225, 244, 255, 230), end_color=(80, 160, 235, 60), texture=sprites.drop(),
    )  # fmt: skip


def sparks(*, scale: float = 1.0, **changes: Any) -> Options:
    """Emits nothing until `.burst(n)`, or until it is given a `rate`."""
    return _preset(
        scale, changes, name="sparks", capacity=64, life=0.5, speed=7.0, cone=80, gravity=-9.81, drag=1.0, inherit=0.6,
        size=0.4, end_size=0.1, color=(255, 240, 170), end_color=(255, 90, 10, 160), spin=200, speed_spread=0.6,
        texture=sprites.star(), blend="add",
    )  # fmt: skip


def explosion(*, scale: float = 1.0, **changes: Any) -> Options:
    """A fireball that reddens as it fades. Move the emitter and call `.burst(24)`."""
    return _preset(
        scale, changes, name="explosion", capacity=72, life=0.65, speed=11.0, cone=80, radius=0.4, gravity=6.0,
        drag=4.5, size=1.0, end_size=2.6, color=(255, 225, 90), end_color=(170, 0, 0, 0), spin=70, speed_spread=0.8,
        life_spread=0.7, color_spread=0.3, texture=sprites.puff(),
    )  # fmt: skip


def _preset(scale: float, changes: Options, /, **options: Any) -> Options:
    scale = checks.positive("scale", scale)
    lengths = {name: options.get(name, 0) * scale for name in ("speed", "radius", "size", "end_size")}
    variety = {"life_spread": 0.25, "speed_spread": 0.2, "size_spread": 0.3, "spin_spread": 1.0, "color_spread": 0.08}
    return variety | options | lengths | {"gravity": (0, options["gravity"] * scale, 0)} | changes
