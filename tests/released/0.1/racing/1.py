def setup(game: pe.Game) -> None:
    track, model = pe.Track.from_svg("circuit.svg"), pe.load_model("car.obj")
    game.spawn(track)
    race = pe.Race(game, track, laps=3, checkpoints=3, countdown=3)
    for rival in range(7):
        race.add(model, driver=pe.Driver(skill=1 - rival / 20))
    player = race.add(model, driver=pe.Pad(), body=pe.Body.sphere(1.2))
    race.watch(player, "chase")
    game.on_autopilot(player.autopilot)

    @race.on("lap", player)
    def show(event: pe.RaceEvent) -> None:
        print(f"lap {player.laps}: {event.value:.3f} s, in place {player.place}")
