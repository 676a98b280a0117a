best = game.save_file("my-game/best-laps", version=2, upgrade=lambda data, version: {"meadow": data})
laps = best.read(default={})
best.write(laps | {"meadow": 41.3})
