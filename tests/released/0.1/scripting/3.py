import pyengine as pe


def setup(game: pe.Game) -> None:
    @game.on_autopilot
    def drive() -> None:  # it must only set the input
        game.input.press(pe.Key.A)
        game.input.stick = (pe.math.sin(game.time), 0)
