"""The title, the race with its pause menu, and the results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pyengine as pe

from .cars import fill_grid
from .contest import Contest
from .dashboard import clock, ordinal
from .joining import wait_for_players
from .objects import spawn_objects
from .player import Player
from .records import saved_ghost
from .session import Session
from .style import BLUE, GOLD, INK, Style
from .world import build_world

CONTROLS = {"drive": "A - SPACE", "brake": "B - X", "drift": "L/R - Q/E", "boost": "X - C", "pause": "START - ENTER"}
HINT = "Space: drive  Arrows: steer  Q/E: drift  C: boost"
SHADE = (12, 10, 32, 170)


def title_screen(game: pe.Game, session: Session) -> None:
    """A race runs behind the menu."""
    worlds = {name: session.enter(name)[1] for name in session.data.worlds}
    (assets, backdrop), hud = session.enter(session.data.worlds[:2][-1]), game.hud
    track = build_world(game, session, assets, backdrop)
    race = pe.Race(game, track, laps=999, countdown=0)
    race.watch(fill_grid(game, race, track, session, human=False)[-1], distance=9, height=3)
    game.audio.music(session.sound(assets, "music.ogg"), volume=0.5)

    style = Style(assets, hud)
    hud.sprite(assets.texture("fade.png", format="a8"), size=(210, hud.size.y), color=SHADE)
    logo = pe.Texture(assets.path("logo.png"), format="rgba8", filter="bilinear")  # not kept for the race
    hud.sprite(logo, (6, -62), size=(180, 90), anchor="left")
    choices = {world.title: _go(game, race_screen, session, name) for name, world in worlds.items()}
    choices[f"Players: {len(session.players) or 1}"] = _go(game, join_screen, session)
    style.menu(hud, choices | {"Quit": game.quit}, 20, -2, "left")
    for row, name in enumerate(worlds):
        if ghost := saved_ghost(game, name):
            style.small(hud, clock(ghost.time), (166, 23 * row - 2), "left")
    if game.lower is None:
        hud.text(HINT, (0, -4), anchor="bottom")
    else:
        game.lower.sprite(None, color=INK)
        style.small(game.lower, "CONTROLS", (-10, 14), "top-right", color=GOLD)
        for row, (action, keys) in enumerate(CONTROLS.items()):
            style.small(game.lower, action, (44, 92 + 22 * row), "top-left", color=BLUE)
            style.small(game.lower, keys, (134, 92 + 22 * row), "top-left")
    game.on_autopilot(partial(_tap_a, game))


def join_screen(game: pe.Game, session: Session) -> None:
    def begin(players: tuple[int, ...]) -> None:
        _go(game, title_screen, replace(session, players=players if players[1:] else ()))()

    wait_for_players(game, Style(session.data, game.hud), begin)


def race_screen(game: pe.Game, session: Session, world: str) -> None:
    contest, hud = Contest(game, session, world), game.hud
    spawn_objects(contest)
    contest.start(session)
    again, title = _go(game, race_screen, session, world), _go(game, title_screen, session)
    pause_menu: list[pe.Widget] = []
    ended: list[pe.Timer] = []  # two may finish in one tick

    @game.on_press(pe.Key.START if game.lower is None else pe.Key.START | pe.Key.TOUCH)
    def pause() -> None:
        while pause_menu:
            pause_menu.pop().destroy()
        game.paused = not game.paused and not _all_home(contest)
        if game.paused:
            choices = {"Resume": pause, "Restart": again, "Title": title, "Quit": game.quit}
            pause_menu.extend([hud.sprite(None, color=SHADE), contest.style.large(hud, "PAUSED", (0, -62), "center")])
            pause_menu.extend([*contest.style.menu(hud, choices, 0, -24), hud.text(HINT, (0, 72), anchor="center")])

    def finish(player: Player, event: pe.RaceEvent) -> None:
        player.dashboard.announce(f"FINISH\n{ordinal(player.car.place)}", GOLD)
        player.watch("trackside", mirror=False)
        if _all_home(contest) and not ended:
            worlds = session.data.worlds
            onward = _go(game, race_screen, session, worlds[(worlds.index(world) + 1) % len(worlds)])
            choices: dict[str, Callable[[], object]] = {"Next world": onward, "Race again": again, "Title": title}
            ended.append(game.after(2.5, partial(_show_results, contest, choices)))

    for player in contest.players.values():
        contest.race.on("finish", player.car)(partial(finish, player))


def _all_home(contest: Contest) -> bool:
    return all(player.car.finish_time is not None for player in contest.players.values())


def _show_results(contest: Contest, choices: dict[str, Callable[[], object]]) -> None:
    game, hud, style = contest.game, contest.game.hud, contest.style
    player = min((each.car for each in contest.players.values()), key=lambda car: car.place)
    for each in contest.players.values():
        each.dashboard.hide()
    hud.sprite(None, color=SHADE)
    won = "YOU WIN!" if len(contest.players) == 1 else f"{player.name} WINS!"
    heading, left = won if player.place == 1 else f"{ordinal(player.place)} PLACE", hud.size.x / 2 - 158
    style.large(hud, heading, (0, -94), "center", color=GOLD)
    standings = contest.race.standings
    rows = [[style.small(hud, "", (left + x, 20 * each.place - 76), "left") for x in (2, 90)] for each in standings]
    figures = f"{clock(player.best_lap)}\n{clock(contest.records.best)}\n{player.coins}"
    style.small(hud, "LAP\nBEST\nCOINS", (left + 178, -40), "left", color=BLUE)
    style.small(hud, figures, (left + 242, -40), "left")
    style.menu(hud, choices, left + 176, 38, "left")

    def refresh() -> None:
        """Rivals are still coming home."""
        for (name, time), racer in zip(rows, contest.race.standings, strict=True):
            name.text, time.text = f"{racer.place} {racer.name}", clock(racer.finish_time)
            name.color = time.color = GOLD if racer in contest.players else "white"

    refresh()
    game.every(0.5, refresh)
    game.on_autopilot(partial(_tap_a, game))


def _go(game: pe.Game, screen: Callable[..., None], *arguments: object) -> Callable[[], None]:
    return lambda: game.change_scene(lambda game: screen(game, *arguments))


def _tap_a(game: pe.Game) -> None:
    (game.input.release if pe.Key.A in game.input.hold else game.input.press)(pe.Key.A)
