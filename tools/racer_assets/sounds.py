"""The racer's effects and music, from a small synthesiser."""

import numpy as np

RATE = 16000
_MAJOR, _MINOR = (0, 4, 7, 12), (0, 3, 7, 12)


def _times(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE


def _noise(seconds: float, low: float, high: float) -> np.ndarray:
    """Between two frequencies. It loops."""
    white = np.random.default_rng(1).normal(size=len(_times(seconds)))
    hertz = np.fft.rfftfreq(len(white), 1 / RATE) + 1e-9
    band = np.fft.irfft(np.fft.rfft(white) / (1 + (hertz / high) ** 2) / (1 + (low / hertz) ** 2), len(white))
    return band / np.abs(band).max()


def _note(key: float, seconds: float, *, harmonics: int = 8, odd: bool = False, decay: float = 4) -> np.ndarray:
    """A saw, or with `odd` a square. `key` is MIDI's: 69 is A at 440 Hz."""
    t, hertz = _times(seconds), 440 * 2 ** ((key - 69) / 12)
    partials = [n for n in range(1, harmonics + 1, 1 + odd) if n * hertz < RATE / 2]
    wave = sum(np.sin(2 * np.pi * n * hertz * t) / n for n in partials)
    return wave * np.exp(-decay * t) * np.clip(t / 0.004, 0, 1) * np.clip((seconds - t) / 0.02, 0, 1)


def _thump(seconds: float, start: float, end: float) -> np.ndarray:
    t = _times(seconds)
    hertz = end + (start - end) * np.exp(-t * 9 / seconds)
    return np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * (1 - t / seconds) ** 2


def _run(*keys: int, step: float, last: float) -> np.ndarray:
    return np.concatenate(
        [*(_note(key, step, odd=True) for key in keys[:-1]), _note(keys[-1], last, odd=True, decay=7)]
    )


def _engine() -> np.ndarray:
    phase = 2 * np.pi * 40 * _times(0.5)  # whole cycles, so it loops
    growl = sum(np.sin(n * phase + n * n) / n**0.9 * (0.45 if n % 2 else 1) for n in range(1, 26))
    return np.tanh(growl * 1.4) + 0.25 * _noise(0.5, 100, 900)


def _song(tempo: int, chords: list[tuple[int, tuple[int, ...]]], tune: str, *, pulsing: bool) -> np.ndarray:
    """A bar for each chord, played twice. `tune` has a word for each eighth: a key, "-" to hold, or "." to rest."""
    eighth, bars = 30 / tempo, 2 * len(chords)
    mix = np.zeros(len(_times(8 * bars * eighth)))

    def add(sound: np.ndarray, at: float, volume: float) -> None:
        mix[(np.arange(len(sound)) + round(at * eighth * RATE)) % len(mix)] += sound * volume  # tails wrap round

    snare, hat = (
        _noise(0.16, 900, 6000) * np.exp(-_times(0.16) * 22),
        _noise(0.04, 5000, 8000) * (1 - _times(0.04) * 25),
    )
    for at in range(8 * bars):
        root, chord = chords[at // 8 % len(chords)]
        add(hat, at, 0.22 if at % 2 else 0.1)
        if at % 2 == 0 if pulsing else at % 8 in (0, 3, 4):
            add(_thump(0.2, 170, 48), at, 0.9)
        if at % 4 == 2:
            add(snare, at, 0.6)
        add(_note(root - (24 if at % 2 == 0 or pulsing else 12), eighth * 0.9, harmonics=14, decay=6), at, 0.3)
        for half in (0, 1):
            key = root + chord[(2 * at + half) % 4] + 12 * (at >= 4 * bars)
            add(_note(key, eighth / 2, harmonics=5, odd=True, decay=14), at + half / 2, 0.11)
    words = tune.split() * 2
    for at, word in enumerate(words):
        if word.isdigit():
            held = next(n for n, later in enumerate([*words[at + 1 :], "."], 1) if later != "-")
            voice = sum(_note(int(word) + off, held * eighth, odd=not pulsing, decay=1.8) for off in (-0.06, 0.06))
            add(voice, at, 0.15)
            add(voice, at + 1.5, 0.045)
    return np.tanh(mix)


def effects() -> dict[str, np.ndarray]:
    squeal = np.sin(2 * np.pi * 900 * _times(0.4) + 3 * np.sin(50 * np.pi * _times(0.4)))
    return {
        "engine": _engine(),
        "skid": _noise(0.4, 1200, 1800) + 0.2 * squeal,
        "coin": _run(83, 88, step=0.06, last=0.25),
        "pickup": _run(72, 76, 79, 84, step=0.055, last=0.2),
        "lap": _run(72, 79, 76, 84, 88, step=0.09, last=0.4),
        "beep": _note(69, 0.22, odd=True),
        "boost": _noise(0.8, 500, 2500) * np.sin(np.pi * np.sqrt(_times(0.8) / 0.8)) + 0.4 * _thump(0.8, 90, 420),
        "bump": _thump(0.18, 160, 60) + _noise(0.18, 300, 2500) * np.exp(-_times(0.18) * 25),
        "explosion": np.tanh(3 * _noise(1, 30, 500) * np.exp(-_times(1) * 4.5) + _thump(1, 120, 30)),
    }  # fmt: skip


def music() -> dict[str, np.ndarray]:
    d, a, b, g = (62, _MAJOR), (57, _MAJOR), (59, _MINOR), (55, _MAJOR)
    meadow = """74 - 78 81 - 78 81 83  81 - - 76 - 73 76 -  78 - 74 71 - 74 78 81  79 - - - 78 - 76 -
                74 - 78 81 - 78 81 86  85 - - 81 - 76 81 -  83 - 79 74 79 - 83 -  81 - - - 76 - . ."""
    e, c, f, m = (64, _MINOR), (60, _MAJOR), (62, _MAJOR), (59, _MINOR)
    neon = """76 - - 71 - - 79 -  76 - - - . 72 74 76  78 - - 74 - - 81 -  78 - - - 74 - 71 -
              76 - - 79 - - 83 -  84 - - 83 - - 79 -  81 - - 78 - - 74 -  71 - 74 - 78 - - ."""
    return {
        "meadow": _song(152, [d, a, b, g, d, a, g, a], meadow, pulsing=False),
        "neon": _song(136, [e, c, f, m] * 2, neon, pulsing=True),
    }


def platformer_effects() -> dict[str, np.ndarray]:
    return {
        "coin": _run(86, 91, step=0.05, last=0.22),
        "jump": _thump(0.2, 200, 620),
        "fall": _run(67, 63, 60, 55, step=0.08, last=0.25),
        "win": _run(72, 76, 79, 84, 79, 84, step=0.1, last=0.6),
        "hum": np.sin(2 * np.pi * 440 * _times(0.5)) * (1.2 + np.sin(2 * np.pi * 6 * _times(0.5))),
    }


def platformer_music() -> np.ndarray:
    c, f, g, a = (60, _MAJOR), (53, _MAJOR), (55, _MAJOR), (57, _MINOR)
    tune = "76 - 79 - 84 - 79 76  77 - 81 - 77 - 72 -  76 - 72 76 81 - 79 -  74 - 79 - 83 - . ."
    return _song(118, [c, f, a, g], tune, pulsing=False)
