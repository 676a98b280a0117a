"""Names the data-* attributes that would otherwise be ignored."""

from collections.abc import Collection, Iterable

from pyengine.assets.drawing import Drawing, Tag
from pyengine.base import checks
from pyengine.base.files import warn

_MOST_NAMED = 5


def check_attributes(drawing: Drawing, what: str, tags: Iterable[Tag], known: Collection[str]) -> None:
    keys = dict.fromkeys(key for tag in tags for key in tag.data)
    for key in [key for key in keys if key not in known and key != "name"][:_MOST_NAMED]:
        hint = checks.suggestion(key[:60], known)
        warn(drawing.path, f"{what} has the unknown attribute data-{key[:60]}, which is ignored; {hint}")


def check_spelling(drawing: Drawing, what: str, tags: Iterable[Tag], word: str) -> None:
    """Where any attribute may be the game's own, only `word` with a letter dropped, doubled or moved is a slip."""
    dropped = {word[:n] + word[n + 1 :] for n in range(len(word))}
    doubled = {word[: n + 1] + word[n:] for n in range(len(word))}
    for key in dict.fromkeys(key for tag in tags for key in tag.data):
        if key != word and (key in dropped or key in doubled or sorted(key) == sorted(word)):
            warn(drawing.path, f"{what} has the attribute data-{key}; did you mean {word!r}?")
