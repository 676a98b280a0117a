"""Keeps each mesh and texture loaded, and charged to the ledger, for as long as anything uses it."""

from _thread import get_ident
from collections.abc import Callable, Hashable
from itertools import count
from typing import Any, TypeVar

from pyengine.assets.color import packed
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh, geometry_of
from pyengine.assets.packing.pack import release_pages
from pyengine.assets.rig import PosedMesh, Rig
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base.cleanup import Cleanup
from pyengine.base.loading import loading
from pyengine.core.render.draw_state import Drawable, DrawState
from pyengine.device.backends import Renderer
from pyengine.device.footprint import mesh_bytes, mesh_detail, store_texture, target_charges
from pyengine.device.ledger import Ledger
from pyengine.device.profile import Profile
from pyengine.errors import StateError
from pyengine.scene.appearance import Appearance
from pyengine.scene.material_layers import Layer, layers_of, plain_layer, shows_solid_texels

T = TypeVar("T")

NO_TEXTURE = -1
_RIG_NODE_BYTES = 4 * (1 + 10 + 12)  # its parent, pose at rest and bind matrix


class _Resident:
    __slots__ = ("cleanup", "users", "value")

    def __init__(self, value: Any, cleanup: Cleanup) -> None:
        self.value, self.cleanup, self.users = value, cleanup, 0


class ResourceCache:
    """Each method adds to `cleanup` what lets the thing go again, so a failure half way unwinds cleanly."""

    def __init__(self, renderer: Renderer, profile: Profile, ledger: Ledger | None) -> None:
        """With no ledger nothing is charged: the overlay is not part of the game."""
        self._renderer, self._profile, self._ledger = renderer, profile, ledger
        self._residents: dict[Hashable, _Resident] = {}
        self.sampling: dict[int, tuple[int, int, bool]] = {}  # for the cost model: texels, levels and bilinear
        self._serials, self.thread = count(), get_ident()

    def check_thread(self) -> None:
        """An OpenGL context belongs to one thread, and a frame must not lose what it is drawing."""
        if get_ident() != self.thread:
            raise StateError("only the thread that opened a game may do this; another may call game.quit()")

    def charge(
        self, cleanup: Cleanup, name: str, kind: str, size: int, detail: str = "", source: object = None
    ) -> None:
        if self._ledger is not None:
            cleanup.add(self._ledger.free, self._ledger.charge(name, kind, size, detail, source))

    def texture(self, cleanup: Cleanup, texture: Texture | None, user: str) -> int:
        if texture is None:
            return NO_TEXTURE

        def load(own: Cleanup) -> int:
            with loading("asset", name := texture.name or f"{user} texture"):
                stored = store_texture(texture, self._profile)
                self.charge(own, name, "texture", stored.bytes, stored.detail, texture)
                handle = self._renderer.load_texture(stored.levels, stored.bilinear, texture.wrap)
            own.add(self._renderer.unload_texture, handle)
            height, width = stored.levels[0].shape[:2]
            self.sampling[handle] = height * width, len(stored.levels), stored.bilinear
            return handle

        return self.share(cleanup, texture, load)

    def target(self, cleanup: Cleanup, texture: Texture) -> int:
        """Loads a new texture that a view draws into. It keeps its size and all its colours."""

        def load(own: Cleanup) -> int:
            for charge in target_charges(self._profile, texture.name or "view", texture.size):
                self.charge(own, *charge)
            handle = self._renderer.load_texture([texels_of(texture)], False, texture.wrap)
            own.add(self._renderer.unload_texture, handle)
            self.sampling[handle] = texture.size[0] * texture.size[1], 1, False
            return handle

        return self.share(cleanup, texture, load)

    def draw_state(
        self, cleanup: Cleanup, mesh: Mesh | None, material: Material, label: str, parallax: float | None = None
    ) -> DrawState:
        """With no mesh, for billboards."""

        def load(own: Cleanup) -> DrawState:
            handle = 0 if mesh is None else self._mesh(own, mesh, label)
            layers = [plain_layer(material)] if mesh is None else self._layers(own, mesh, material, parallax)
            state = None
            for layer in reversed(layers):
                state = DrawState(
                    None if mesh is None else geometry_of(mesh),
                    serial=next(self._serials),
                    mesh=handle,
                    texture=self.texture(own, layer.texture, label),
                    color=packed(layer.color),
                    blend=layer.blend,
                    lit=layer.lit is True,
                    baked=layer.lit == "baked",
                    scroll=(material.scroll[0], material.scroll[1]),
                    fog=material.fog,
                    two_sided=layer.two_sided,
                    cutout=layer.cutoff > 0,
                    billboard=material.billboard,
                    parallax=parallax,
                    cutoff=layer.cutoff,
                    flip_normals=material.flip_normals,
                    layer=layer.role,
                    then=state,
                )
            assert state is not None
            return state

        return self.share(cleanup, (mesh, material, parallax), load)

    def drawable(self, cleanup: Cleanup, appearance: Appearance, name: str) -> Drawable:
        """A lone mesh is charged under its object's name; a model's parts under their own."""

        def load(own: Cleanup) -> Drawable:
            def state(mesh: Mesh, material: Material, *, alone: bool) -> DrawState:
                return self.draw_state(own, mesh, material, name if alone else mesh.name or name, appearance.parallax)

            return Drawable(
                [
                    (tuple(state(*part, alone=len(parts) == 1) for part in parts), limit, sides)
                    for parts, limit, sides in appearance.levels
                ]
            )

        return self.share(cleanup, appearance, load)

    def rig(self, cleanup: Cleanup, rig: Rig, name: str) -> None:
        """Keys are float32, and joints and weights a byte each."""

        def load(own: Cleanup) -> None:
            size = sum(4 * clip.numbers for clip in rig.clips) + sum(binding.numbers for binding in rig.bindings)
            self.charge(own, f"{name} rig", "data", size + _RIG_NODE_BYTES * len(rig.nodes), f"{len(rig.clips)} clips")

        self.share(cleanup, rig, load)

    def keep_mesh(self, cleanup: Cleanup, mesh: Mesh, label: str) -> None:
        """For a mesh that is not drawn, but that skinning reads."""
        self._mesh(cleanup, mesh, label)

    def _layers(self, cleanup: Cleanup, mesh: Mesh, material: Material, parallax: float | None) -> list[Layer]:
        def is_solid_on(texture: Texture) -> bool:
            return not any(material.scroll) and self.share(
                cleanup, (mesh, texture), lambda _: shows_solid_texels(mesh, texture)
            )

        return layers_of(mesh, material, self._profile, is_solid_on, backdrop=parallax is not None)

    def _mesh(self, cleanup: Cleanup, mesh: Mesh, label: str) -> int:
        def load(own: Cleanup) -> int:
            self.charge(own, label, "mesh", mesh_bytes(mesh, self._profile), mesh_detail(mesh, self._profile), mesh)
            with loading("asset", label):
                handle = self._renderer.load_mesh(geometry_of(mesh))
            own.add(self._renderer.unload_mesh, handle)
            if isinstance(mesh, PosedMesh):
                self._renderer.follow(handle, mesh.deformer)
            return handle

        return self.share(cleanup, mesh, load)

    def share(self, cleanup: Cleanup, key: Hashable, load: Callable[[Cleanup], T]) -> T:
        resident = self._residents.get(key)
        if resident is None:
            with Cleanup() as own:
                resident = self._residents[key] = _Resident(load(own), own)
            _release_source(key)
        resident.users += 1
        cleanup.add(self._let_go, key)
        value: T = resident.value
        return value

    def _let_go(self, key: Hashable) -> None:
        resident = self._residents[key]
        resident.users -= 1
        if not resident.users:
            del self._residents[key]
            resident.cleanup.release()
            _release_source(key)


def _release_source(key: Hashable) -> None:
    """Once it is converted or unloaded, a built game gives back the pages of its pack."""
    if isinstance(key, (Mesh, Texture)):
        release_pages()


class BlockCharge:
    """Charges for things of one size a block at a time, as a device's allocator would hold them."""

    __slots__ = ("_blocks", "_cache", "_item_bytes", "_name", "_per_block", "count")

    def __init__(self, cache: ResourceCache, name: str, item_bytes: int, per_block: int) -> None:
        self._cache, self._name, self._item_bytes, self._per_block = cache, name, item_bytes, per_block
        self._blocks: list[Cleanup] = []
        self.count = 0

    def add(self, cleanup: Cleanup) -> None:
        """One more, until `cleanup` runs."""
        if self.count == len(self._blocks) * self._per_block:
            block, size = Cleanup(), self._per_block * self._item_bytes
            self._cache.charge(block, self._name, "data", size, f"room for {self._per_block}")
            self._blocks.append(block)
        self.count += 1
        cleanup.add(BlockCharge._remove, self)

    def _remove(self) -> None:
        self.count -= 1
        if self.count == (len(self._blocks) - 1) * self._per_block:
            self._blocks.pop().release()
