game.emit(**pe.effects.smoke(rate=20), parent=car)
boom = game.emit(**pe.effects.explosion(scale=2))
boom.position = car.position
boom.burst(24)
