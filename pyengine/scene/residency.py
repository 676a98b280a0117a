"""Keeps each mesh and texture loaded, and charged to the ledger, for as long as anything uses it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol, TypeAlias, TypeVar, runtime_checkable

from pyengine import checks
from pyengine.assets.color import packed, rgba
from pyengine.assets.material import DEFAULT_MATERIAL, Material
from pyengine.assets.mesh import Mesh, geometry_of
from pyengine.assets.model import Model
from pyengine.assets.texture import Texture
from pyengine.core.looks import Look, Shape
from pyengine.device.backends import Renderer
from pyengine.device.footprint import mesh_bytes, mesh_detail, store_texture
from pyengine.device.ledger import Ledger
from pyengine.device.profile import Profile
from pyengine.scene.holdings import Holdings

T = TypeVar("T")
Parts: TypeAlias = tuple[tuple[Mesh, Material], ...]

NO_TEXTURE = -1


@runtime_checkable
class Spawnable(Protocol):
    """Anything can be spawned if it says what it looks like."""

    def to_model(self) -> Model: ...


Visual: TypeAlias = Mesh | Model | Spawnable


def parts_of(visual: Visual, material: Material | None) -> tuple[Parts, str | None]:
    """Its meshes with their materials, which `material` replaces if given; and its name."""
    if material is not None:
        checks.instance("material", material, Material)
    if isinstance(visual, Mesh):
        return ((visual, material or DEFAULT_MATERIAL),), visual.name
    if not isinstance(visual, (Model, Spawnable)) or isinstance(visual, type):
        raise TypeError(f"only a Mesh, a Model or a Track can be shown, got {visual!r}")
    model = visual if isinstance(visual, Model) else visual.to_model()
    return tuple((mesh, material or own) for mesh, own in model.parts), model.name


@dataclass(slots=True)
class _Resident:
    value: Any
    holdings: Holdings
    users: int = 0


class Residency:
    """Each method adds to `holdings` what lets the thing go again, so a failure half way unwinds cleanly."""

    def __init__(self, renderer: Renderer, profile: Profile, ledger: Ledger | None) -> None:
        """With no ledger nothing is charged: the overlay is not part of the game."""
        self._renderer, self._profile, self._ledger = renderer, profile, ledger
        self._residents: dict[Hashable, _Resident] = {}
        self._serials = count()

    def charge(
        self, holdings: Holdings, name: str, kind: str, size: int, detail: str = "", source: object = None
    ) -> None:
        if self._ledger is not None:
            holdings.add(self._ledger.free, self._ledger.charge(name, kind, size, detail, source))

    def texture(self, holdings: Holdings, texture: Texture | None, user: str) -> int:
        if texture is None:
            return NO_TEXTURE

        def load(own: Holdings) -> int:
            stored = store_texture(texture, self._profile)
            self.charge(own, texture.name or f"{user} texture", "texture", stored.bytes, stored.detail, texture)
            handle = self._renderer.load_texture(stored.levels, texture.filter == "bilinear")
            own.add(self._renderer.unload_texture, handle)
            return handle

        return self._share(holdings, texture, load)

    def look(self, holdings: Holdings, mesh: Mesh | None, material: Material, label: str) -> Look:
        """With no mesh, for billboards."""

        def load(own: Holdings) -> Look:
            color = rgba(material.color)
            return Look(
                None if mesh is None else geometry_of(mesh),
                serial=next(self._serials),
                mesh=0 if mesh is None else self._mesh(own, mesh, label),
                texture=self.texture(own, material.texture, label),
                color=packed(color),
                blend=material.blend or ("alpha" if color[3] < 255 else "opaque"),
                lit=material.lit,
                fog=material.fog,
                two_sided=material.two_sided,
                cutout=material.cutout,
            )

        return self._share(holdings, (mesh, material), load)

    def shape(self, holdings: Holdings, parts: Parts, name: str) -> Shape:
        """A lone mesh is charged under its object's name; a model's parts under their own."""

        def load(own: Holdings) -> Shape:
            labels = [name] if len(parts) == 1 else [mesh.name or name for mesh, _ in parts]
            return Shape(tuple(self.look(own, *part, label) for part, label in zip(parts, labels, strict=True)))

        return self._share(holdings, parts, load)

    def _mesh(self, holdings: Holdings, mesh: Mesh, label: str) -> int:
        def load(own: Holdings) -> int:
            self.charge(own, label, "mesh", mesh_bytes(mesh, self._profile), mesh_detail(mesh, self._profile), mesh)
            handle = self._renderer.load_mesh(geometry_of(mesh))
            own.add(self._renderer.unload_mesh, handle)
            return handle

        return self._share(holdings, mesh, load)

    def _share(self, holdings: Holdings, key: Hashable, load: Callable[[Holdings], T]) -> T:
        resident = self._residents.get(key)
        if resident is None:
            with Holdings() as own:
                resident = self._residents[key] = _Resident(load(own), own)
        resident.users += 1
        holdings.add(self._let_go, key)
        value: T = resident.value
        return value

    def _let_go(self, key: Hashable) -> None:
        resident = self._residents[key]
        resident.users -= 1
        if not resident.users:
            del self._residents[key]
            resident.holdings.release()
