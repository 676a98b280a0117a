"""The exceptions that the engine raises."""

import os


class EngineError(Exception):
    """The base of every error that the engine defines."""


class BadValueError(EngineError, ValueError):
    """An argument has the right type and an impossible value."""


class StateError(EngineError, RuntimeError):
    """The call is wrong at this moment: the object is destroyed, the game closed, or the thread not the game's."""


class PlatformError(EngineError):
    """This machine lacks what was asked for, such as a display, OpenGL or one of the package's extras."""


class NoWindowError(PlatformError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"no window can open: {self.cause}. Run headless instead."


class BudgetError(EngineError):
    """Something does not fit the platform's memory."""


class AssetError(EngineError):
    """A file is missing, broken or cannot be written: it has the `path`, the `cause`, and the `line` or None."""

    def __init__(self, path: str | os.PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = os.fspath(path), cause, line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class AssetWarning(UserWarning):
    """A file was loaded, but part of it is missing or had to be guessed."""


class BudgetWarning(UserWarning):
    """Something does not fit the platform's memory, in a game that was told to go on."""


class RangeWarning(UserWarning):
    """Something is too large or too far for the console's fixed-point numbers."""


class TrackWarning(UserWarning):
    """A road could not be built quite as it was drawn. `Track.notes` has each place."""
