"""Apex Eight: eight cars race through three worlds, or round any circuit drawn as SVG."""

from pathlib import Path

import pyengine as pe

from .cars import fitted_model
from .screens import race_screen, title_screen
from .session import Session
from .settings import Detail

DATA = Path(__file__).with_name("data")
FOREIGN_LAP = 4000.0  # metres; drawings come at any scale


def setup(game: pe.Game, track: Path | None = None, car: Path | None = None, length: float | None = None) -> None:
    """With any option, the race starts at once."""
    if length is not None and not 200 <= length <= 100_000:
        raise pe.BadValueError(f"the lap's length must be from 200 to 100,000 metres, got {length:g}")
    if track and length is None:
        length = FOREIGN_LAP
    data = pe.Resources(DATA)
    detail = data.settings("detail.toml", dict[str, Detail])["light" if game.retro.ordering_table else "full"]
    session = Session(data, detail, track, length, fitted_model(pe.load_model(car)) if car else None)
    if track or car or length:
        race_screen(game, session, session.data.worlds[0])
    else:
        title_screen(game, session)
