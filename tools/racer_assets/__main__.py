"""Writes the racer's art and sound into its data folder: `python -m tools.racer_assets`. It needs `soundfile`."""

from pathlib import Path

import numpy as np
import soundfile

from . import circuits, lettering, models, pictures, shapes, sounds

DATA = Path(__file__).parents[2] / "pyengine/examples/racer/data"


def target(name: str) -> Path:
    (DATA / name).parent.mkdir(parents=True, exist_ok=True)
    return DATA / name


for name, shape in models.MODELS.items():
    shapes.save(target(f"{name}.obj"), shape)
for name, picture in pictures.pictures().items():
    picture.save(target(f"{name}.png"), optimize=True)
for density in (1, 2, 3):
    lettering.sheet(16, (1.5, 4 / 3), 2, True, density).save(target(f"font/small{density}.png"), optimize=True)
    lettering.sheet(16, (1.5, 4 / 3), 2, False, density).save(target(f"font/plain{density}.png"), optimize=True)
    lettering.sheet(32, (3.6, 10 / 3), 5, True, density).save(target(f"font/large{density}.png"), optimize=True)
lettering.logo().save(target("gui/logo.png"), optimize=True)
for world, circuit in circuits.CIRCUITS.items():
    target(f"{world}/circuit.svg").write_text(circuit.svg())
for name, wave in sounds.effects().items():
    soundfile.write(target(f"common/{name}.wav"), 0.8 * wave / np.abs(wave).max(), sounds.RATE)
for world, wave in sounds.music().items():
    soundfile.write(target(f"{world}/music.ogg"), 0.85 * wave, sounds.RATE, compression_level=0.7)
