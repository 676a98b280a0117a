"""Turns whatever happens into an exit status."""

import sys
import traceback
import warnings
from enum import IntEnum
from typing import NoReturn

import click

from pyengine.errors import AssetError, AssetWarning, BudgetError, BudgetWarning, PlatformError
from pyengine.racing.track import TrackWarning


class Status(IntEnum):
    FINE = 0
    OVER_BUDGET = 1
    BAD_INPUT = 2
    SCRIPT_FAILED = 3
    INTERRUPTED = 130


def _status(command: click.Command, name: str | None) -> int:
    try:
        return command.main(prog_name=name, standalone_mode=False) or Status.FINE
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except click.Abort as abort:
        if not isinstance(abort.__context__, EOFError):  # click takes a script's EOFError for a wish to stop
            return Status.INTERRUPTED
        traceback.print_exception(abort.__context__)
        return Status.SCRIPT_FAILED
    except SystemExit as request:
        if not isinstance(request.code, str):
            raise
        click.echo(request.code, err=True)  # Python would exit with 1, which here means over budget
        return Status.SCRIPT_FAILED
    except (BudgetError, AssetError, PlatformError) as error:
        click.echo(f"Error: {error}", err=True)
        return Status.OVER_BUDGET if isinstance(error, BudgetError) else Status.BAD_INPUT
    except Exception:
        traceback.print_exc()
        return Status.SCRIPT_FAILED


def run_and_exit(command: click.Command, name: str | None = None) -> NoReturn:
    usual_format = warnings.formatwarning

    def plain_format(
        message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        if issubclass(category, (AssetWarning, BudgetWarning, TrackWarning)):
            return f"Warning: {message}\n"
        return usual_format(message, category, filename, lineno, line)

    warnings.formatwarning = plain_format
    sys.exit(int(_status(command, name)))
