"""Turns whatever happens into an exit status."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import NoReturn

from pyengine.base.script_code import is_script, place
from pyengine.errors import (
    AssetError,
    AssetWarning,
    BadValueError,
    BudgetError,
    BudgetWarning,
    PlatformError,
    TrackWarning,
)


class Status(IntEnum):
    FINE = 0
    CHECK_FAILED = 1  # over budget, too slow, or a replay that differs
    BAD_INPUT = 2
    SCRIPT_FAILED = 3
    INTERRUPTED = 130


class CommandError(Exception):
    """The command line asks for something impossible."""


@contextmanager
def as_bad_input() -> Iterator[None]:
    """For where a bad value can only have come from the command line."""
    try:
        yield
    except BadValueError as error:
        raise CommandError(str(error)) from None


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _print_from_the_script(error: BaseException) -> None:
    """Leaves out the frames that led to the game's own code. If there is none, the fault is ours: all are shown."""
    import traceback

    frames = error.__traceback__
    while frames and not is_script(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames or error.__traceback__)


def _script_line(error: BaseException) -> str:
    """The innermost one, as the end of a message."""
    line, frames = "", error.__traceback__
    while frames:
        if is_script(file := frames.tb_frame.f_code.co_filename):
            line = f" [{place(file, frames.tb_lineno)}]"
        frames = frames.tb_next
    return line


def status_of(command: Callable[[], int]) -> int:
    try:
        return command()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except SystemExit as request:
        if not isinstance(request.code, str):
            raise
        say(request.code)  # Python would exit with 1, which here means a failed check
        return Status.SCRIPT_FAILED
    except (BudgetError, AssetError, PlatformError, CommandError) as error:
        say(f"Error: {error}{_script_line(error)}")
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


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    _fix_the_hash_of_text()
    if isinstance(sys.stdout, io.TextIOWrapper):  # as on stderr, a letter that the console lacks is then no error
        sys.stdout.reconfigure(errors="backslashreplace")
    usual_format = warnings.formatwarning

    def plain_format(
        message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        if issubclass(category, (AssetWarning, BudgetWarning, TrackWarning)):
            return f"Warning: {message}\n"
        return usual_format(message, category, filename, lineno, line)

    warnings.formatwarning = plain_format
    sys.exit(int(status_of(command)))
