def steer(game: pe.Game, ball: pe.GameObject) -> None:
    @game.on_update
    def roll(dt: float) -> None:
        stick = game.input.stick
        ball.x = pe.math.clamp(ball.x + 8 * stick.x * dt, -HALF, HALF)
        ball.z = pe.math.clamp(ball.z - 8 * stick.y * dt, -HALF, HALF)
        game.camera.position = ball.position + (0, 5, 8)
        game.camera.look_at(ball)
