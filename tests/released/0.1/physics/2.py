game.physics.add_scenery(track)
car = race.add(model, driver=pe.Pad(), body=pe.Body.car(chassis=pe.Chassis(mass=900, grip=1.6)))
