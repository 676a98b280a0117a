"""Places where a game puts its objects."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pyengine.assets.drawing_names import folded, stem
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
    branch: int = 0  # from 1 if it is on one


Kind: TypeAlias = type[GameObject] | Callable[[Game, TrackMarker], object]


def spawn_markers(
    game: Game, path: FilePath, markers: Sequence[TrackMarker], kinds: Mapping[str, Kind | None]
) -> list[Any]:
    known = {
        checks.instance("a label", label, str).casefold(): kind
        and checks.eager(checks.function(f"the kind of {label!r}", kind))
        for label, kind in checks.instance("kinds", kinds, Mapping).items()
    }
    alike = {folded(label): label for label in known}
    meant = {
        label: label if label in known else alike.get(folded(label)) or alike.get(folded(stem(label)), label)
        for label in (marker.label for marker in markers)
    }
    if unknown := [label for label in meant.values() if label not in known]:
        cause = f"its objects layer has the unknown label{'s' * (len(unknown) > 1)} {', '.join(map(repr, unknown))}"
        raise AssetError(path, f"{cause}; the game knows {', '.join(map(repr, sorted(known))) or 'none'}")
    renamed = (replace(marker, label=meant[marker.label]) for marker in markers)
    return [_spawn(game, marker, kind) for marker in renamed if (kind := known[marker.label]) is not None]


def _spawn(game: Game, marker: TrackMarker, kind: Kind) -> object:
    if not (isinstance(kind, type) and issubclass(kind, GameObject)):
        return kind(game, marker)  # type: ignore[call-arg]
    spawned = game.spawn(cls=kind, position=marker.position, yaw=marker.yaw, name=marker.label)
    if hasattr(spawned, "on_placed"):
        spawned.on_placed(marker)
    return spawned
