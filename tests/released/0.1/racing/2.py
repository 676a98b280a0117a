race.spin(coin, 180, bob=0.2)  # it rests while beyond its draw_distance
race.patrol(mine, t=0.30, to=0.35, speed=8, sway=4)  # with no `to`, along the whole road
