"""Places where a game puts its objects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyengine.base import checks
from pyengine.base.storage import FilePath
from pyengine.core.base.vectors import Vec3
from pyengine.errors import AssetError
from pyengine.game import Game
from pyengine.scene.objects import GameObject


@dataclass(frozen=True)
class TrackMarker:
    """A shape on a drawing's objects layer."""

    label: str  # in lower case
    position: Vec3  # level with the road
    yaw: float
    t: float
    offset: float
    attributes: Mapping[str, Any]  # its data-* attributes: numbers, true and false as such, and the rest as text


Kind: TypeAlias = type[GameObject] | Callable[[Game, TrackMarker], object]


def spawn_markers(
    game: Game, path: FilePath, markers: Sequence[TrackMarker], kinds: Mapping[str, Kind | None]
) -> list[Any]:
    known = {
        checks.instance("a label", label, str).casefold(): kind
        and checks.eager(checks.function(f"the kind of {label!r}", kind))
        for label, kind in checks.instance("kinds", kinds, Mapping).items()
    }
    # Illustrator writes a space as "_" in some of its formats, and not in others.
    either = {label.replace(*swap): kind for swap in (" _", "_ ") for label, kind in known.items()} | known
    if unknown := [label for label in dict.fromkeys(marker.label for marker in markers) if label not in either]:
        cause = f"its objects layer has the unknown label{'s' * (len(unknown) > 1)} {', '.join(map(repr, unknown))}"
        raise AssetError(path, f"{cause}; the game knows {', '.join(map(repr, sorted(known))) or 'none'}")
    return [_spawn(game, marker, kind) for marker in markers if (kind := either[marker.label]) is not None]


def _spawn(game: Game, marker: TrackMarker, kind: Kind) -> object:
    if not (isinstance(kind, type) and issubclass(kind, GameObject)):
        return kind(game, marker)  # type: ignore[call-arg]
    spawned = game.spawn(cls=kind, position=marker.position, yaw=marker.yaw, name=marker.label)
    if hasattr(spawned, "on_placed"):
        spawned.on_placed(marker)
    return spawned
