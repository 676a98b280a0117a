"""The screen on which up to four players take their places."""

from collections.abc import Callable

import pyengine as pe

from .style import BLUE, GOLD, INK, Style

HELP = "Press a button on a pad, W A S D, or the arrows.\nStart, Tab or P: go on.   B, X or right Shift: leave."


def wait_for_players(game: pe.Game, style: Style, begin: Callable[[tuple[int, ...]], None]) -> None:
    hud, game.background, players = game.hud, INK, [game.player(number) for number in range(4)]
    style.large(hud, "JOIN IN", (0, -84), "center", color=GOLD)
    hud.text(HELP, (0, -12), anchor="bottom", align="center")
    cards = []
    for number, player in enumerate(players):
        player.leave()
        x = 76 * number - 114
        panel = hud.sprite(None, (x, 0), size=(70, 90), anchor="center")
        style.large(hud, f"P{number + 1}", (x, -16), "center")
        cards.append((panel, style.small(hud, "", (x, 22), "center")))

    @game.on_update
    def refresh(dt: float) -> None:
        for player, (panel, label) in zip(players, cards, strict=True):
            if player.pressed & pe.Key.B and label.text == "READY":
                player.leave()
            panel.color, label.text = (BLUE, "READY") if player.joined else ("#2a2650", "PRESS")
        if any(each.pressed & pe.Key.START for each in players):
            begin(tuple(number for number, player in enumerate(players) if player.joined))
