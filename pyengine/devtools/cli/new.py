"""`pyengine new`: starts a project from a copy of an example."""

import contextlib
from importlib.resources import files
from pathlib import Path

import click

from pyengine.base import checks
from pyengine.devtools.cli.examples import example_names
from pyengine.errors import AssetError
from pyengine.player.status import as_bad_input
from pyengine.runtime.project_file import SCRIPT

_STARTER = "starter"

_LAUNCHER = '''"""The game itself is in {example}/."""

import pyengine as pe
from {example} import setup

if __name__ == "__main__":
    pe.run(setup)
'''

_README = """# {project}

A game for pyengine, begun as a copy of its `{example}` example.

    pyengine run game.py                            # play it
    pyengine run game.py --platform handheld        # under a 3DS's limits; F3 shows the figures
    pyengine profile game.py --platform handheld    # does it fit, and how fast would it be?
    pyengine build --target windows-amd64 --app     # a zip for a friend, in dist/
    pytest                                          # needs `pip install pytest`
"""

_TEST = '''"""`headless_game` is a fixture that comes with pyengine: an empty game on the handheld profile."""

from game import setup


def test_it_plays_and_draws(headless_game):
    setup(headless_game)
    headless_game.autopilot = True
    headless_game.step(60)
    assert headless_game.stats.draw_calls > 0
'''

_STARTER_TEST = '''"""`headless_game` is a fixture that comes with pyengine: an empty game on the handheld profile."""

from game import setup

from pyengine.testing import assert_fits


def test_the_autopilot_drives_a_lap_within_the_budget(headless_game):
    game = headless_game
    setup(game)
    game.autopilot = True
    for _ in range(60):
        game.step(59, draw=False)
        game.step()
        assert_fits(game, triangles=20_000, draw_calls=100)
    assert 5 < game.save_file("{save}").read()["meadow"] < 60
'''


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "example", default=_STARTER, metavar="NAME", help="Copy this example, not the small racer.")
def new(folder: Path, example: str) -> None:
    """Start a project in FOLDER: a working game, its data, a README and a test. Nothing is overwritten."""
    with as_bad_input():
        checks.choice("example", example, example_names())
    _write_all(folder, _project(example, folder.resolve().name))
    click.echo(f"Made {folder}. To play it:\n  pyengine run {folder / SCRIPT}")


def _project(example: str, project: str) -> dict[str, bytes]:
    """Each file's content, by its path."""
    source = Path(str(files("pyengine.examples"))) / example
    if source.is_dir():
        paths = (path for path in sorted(source.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
        made = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    else:
        made = {"__init__.py": source.with_suffix(".py").read_bytes()}
    readme = _README.format(project=project, example=example).encode() + made.pop("README.md", b"")
    scripts = [name for name in made if name.endswith(".py")]
    if len(scripts) == 1:
        made[SCRIPT] = made.pop("__init__.py")
    else:
        for name in scripts:
            made[name] = made[name].replace(f"pyengine.examples.{example}".encode(), example.encode())
        made = {f"{example}/{name}": content for name, content in made.items()}
        made[SCRIPT] = _LAUNCHER.format(example=example).encode()
    made |= {"README.md": readme, "test_game.py": _TEST.encode()}
    if example == _STARTER:  # so that two projects do not share their best laps
        save = "-".join("".join(letter if letter.isalnum() else " " for letter in project[:80]).split()) or "game"
        made[SCRIPT] = made[SCRIPT].replace(b'"starter/best-laps"', f'"{save}/best-laps"'.encode())
        made["test_game.py"] = _STARTER_TEST.format(save=f"{save}/best-laps").encode()
    return made


def _write_all(folder: Path, contents: dict[str, bytes]) -> None:
    """All of them or none."""
    with contextlib.ExitStack() as undo:
        for name, content in contents.items():
            path = folder / name
            try:
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(parent.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            except FileExistsError as error:
                raise AssetError(error.filename, "already exists, so nothing was made; choose another folder") from None
            except OSError as error:
                raise AssetError(path, f"cannot be written: {error.strerror}") from None
        undo.pop_all()
