engine = game.audio.play(pe.Sound("engine.wav"), loop=True, volume=0.5)
engine.pitch, engine.pan = 1.5, -0.3  # while it plays; engine.stop() ends it
game.audio.music(pe.Sound("theme.ogg", rate=22050, mono=True))
