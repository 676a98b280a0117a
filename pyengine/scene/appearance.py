"""Brings everything that can be shown to one form."""

import math
from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

from pyengine.assets.lod import Backdrop, Level, Lod, Sides
from pyengine.assets.material import DEFAULT_MATERIAL, Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model, rig_of
from pyengine.assets.rig import Rig
from pyengine.base import checks
from pyengine.base.frozen import replace


@runtime_checkable
class Spawnable(Protocol):
    """Anything can be shown if it says what it looks like."""

    def to_model(self) -> Model: ...


Visual: TypeAlias = Mesh | Model | Sides | Lod | Backdrop | Spawnable
Parts: TypeAlias = tuple[tuple[Mesh, Material], ...]


class Detail(NamedTuple):
    parts: Parts
    limit: float  # of distance
    sides: bool


class Appearance(NamedTuple):
    levels: tuple[Detail, ...]
    parallax: float | None  # None unless it is a backdrop
    rig: Rig | None = None  # of a lone model

    def painted(self, material: Material) -> "Appearance":
        checks.instance("material", material, Material)
        levels = (replace(level, parts=tuple((mesh, material) for mesh, _ in level.parts)) for level in self.levels)
        return replace(self, levels=tuple(levels))

    def with_parts(self, parts: Parts) -> "Appearance":
        """For a lone model."""
        return replace(self, levels=(replace(self.levels[0], parts=parts),))


def _detail(visual: Level, limit: float | None) -> tuple[Detail, str | None]:
    model = visual.model if isinstance(visual, Sides) else visual
    parts = ((model, DEFAULT_MATERIAL),) if isinstance(model, Mesh) else model.parts
    return Detail(parts, limit or math.inf, isinstance(visual, Sides)), model.name


def appearance_of(visual: Visual, material: Material | None) -> tuple[Appearance, str | None]:
    """Also returns its name. `material` replaces all of its own."""
    levels: tuple[tuple[Level, float | None], ...]
    if isinstance(visual, (Mesh, Model, Sides)):
        levels = ((visual, None),)
    elif isinstance(visual, Lod):
        levels = visual.levels
    elif isinstance(visual, Backdrop):
        levels = ((visual.visual, None),)
    elif isinstance(visual, Spawnable) and not isinstance(visual, type):
        levels = ((visual.to_model(), None),)
    elif callable(visual) and not isinstance(visual, type):
        raise TypeError(f"this cannot be shown: {getattr(visual, '__name__', visual)} is a function; call it")
    else:
        raise TypeError(f"this cannot be shown: {visual!r}. Give a Mesh, a Model, a Lod or a Track.")
    details, names = zip(*(_detail(*level) for level in levels), strict=True)
    first = levels[0][0]
    rig = rig_of(first) if len(levels) == 1 and isinstance(first, Model) else None
    appearance = Appearance(details, visual.parallax if isinstance(visual, Backdrop) else None, rig)
    return appearance if material is None else appearance.painted(material), names[0]
