"""Turns whatever happens into an exit status."""

import os
import sys
import traceback
import warnings
from enum import IntEnum
from typing import NoReturn

import click

from pyengine.base.script_code import is_script, place
from pyengine.errors import AssetError, AssetWarning, BudgetError, BudgetWarning, PlatformError, TrackWarning


class Status(IntEnum):
    FINE = 0
    CHECK_FAILED = 1  # over budget, too slow, or a replay that differs
    BAD_INPUT = 2
    SCRIPT_FAILED = 3
    INTERRUPTED = 130


def _print_from_the_script(error: BaseException) -> None:
    """Leaves out the frames that led to the game's own code. If there is none, the fault is ours: all are shown."""
    frames = error.__traceback__
    while frames and not is_script(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames or error.__traceback__)


def _script_line(error: BaseException) -> str:
    """The innermost one, as the end of a message."""
    for frame, number in reversed([*traceback.walk_tb(error.__traceback__)]):
        if is_script(file := frame.f_code.co_filename):
            return f" [{place(file, number)}]"
    return ""


def _status(command: click.Command, name: str | None) -> int:
    try:
        return command.main(prog_name=name, standalone_mode=False) or Status.FINE
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # click takes a script's EOFError for a wish to stop
            return Status.INTERRUPTED
        _print_from_the_script(abort.__context__)
        return Status.SCRIPT_FAILED
    except SystemExit as request:
        if not isinstance(request.code, str):
            raise
        click.echo(request.code, err=True)  # Python would exit with 1, which here means a failed check
        return Status.SCRIPT_FAILED
    except (BudgetError, AssetError, PlatformError) as error:
        click.echo(f"Error: {error}{_script_line(error)}", err=True)
        return Status.CHECK_FAILED if isinstance(error, BudgetError) else Status.BAD_INPUT
    except Exception as error:
        _print_from_the_script(error)
        return Status.SCRIPT_FAILED


def _fix_the_hash_of_text() -> None:
    """A set of strings has another order in each process, unless Python starts with a seed. So it starts again."""
    arguments = sys.argv[1:]
    wanted = any(each.partition("=")[0] in ("--record", "--replay") for each in arguments)
    if wanted and os.environ.get("PYTHONHASHSEED") != "0" and sys.orig_argv[-len(arguments) :] == arguments:
        again, os.environ["PYTHONHASHSEED"] = [sys.executable, *sys.orig_argv[1:]], "0"
        if sys.platform == "win32":  # where exec does not wait
            import subprocess

            sys.exit(subprocess.call(again))
        os.execv(sys.executable, again)


def run_and_exit(command: click.Command, name: str | None = None) -> NoReturn:
    _fix_the_hash_of_text()
    usual_format = warnings.formatwarning

    def plain_format(
        message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        if issubclass(category, (AssetWarning, BudgetWarning, TrackWarning)):
            return f"Warning: {message}\n"
        return usual_format(message, category, filename, lineno, line)

    warnings.formatwarning = plain_format
    sys.exit(int(_status(command, name)))
