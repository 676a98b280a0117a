"""Writes the platformer's art and sound: `python -m tools.platformer_assets`. It needs `soundfile`."""

from pathlib import Path

import numpy as np
import soundfile

from ..racer_assets import shapes, sounds
from . import hero, scenery

DATA = Path(__file__).parents[2] / "pyengine/examples/platformer/data"

for name, shape in scenery.MODELS.items():
    shapes.save(DATA / f"{name}.obj", shapes.shaded(shape))
(DATA / "hero.glb").write_bytes(hero.glb())
for name, wave in sounds.platformer_effects().items():
    soundfile.write(DATA / f"{name}.wav", 0.8 * wave / np.abs(wave).max(), sounds.RATE)
soundfile.write(DATA / "music.ogg", 0.85 * sounds.platformer_music(), sounds.RATE, compression_level=0.7)
