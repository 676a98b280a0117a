def setup(game: pe.Game) -> None:
    ball, gems, started = build_lawn(game), scatter_gems(game, 10), game.time
    steer(game, ball)
    score = game.hud.text("", (4, 4))

    @game.on_update
    def count(dt: float) -> None:
        gems[:] = [gem for gem in gems if gem.exists]
        score.text = f"{len(gems)} left  {game.time - started:.1f} s"
        if not gems:
            score.text += "\nPress A to play again"
            game.paused = True

    @game.on_press(pe.Key.A)
    def again() -> None:
        if not gems:
            game.change_scene(setup)

    @game.on_autopilot
    def chase() -> None:
        if gems and gems[0].exists:
            way = gems[0].position - ball.position
            game.input.stick = pe.math.limit_length((way.x, -way.z), 1)
