"""Plays a model's clips on an object, and puts its nodes in the scene."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Generic

from pyengine.assets.rig import PosedMesh, Rig
from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.core.scene.animators import Animator
from pyengine.errors import BadValueError, StateError
from pyengine.scene.callbacks import tied
from pyengine.scene.scene import AnEntity, Scene, entry_of
from pyengine.scene.systems import Call

_FASTEST = 1e6
_NODE_BYTES = 4 * (3 * 10 + 12)  # three poses and a matrix, in float32


class Animation(Handle):
    """An object's `animation`. A clip is given by its name or its index."""

    __slots__ = ("_armature", "_clip", "_rig")

    def __init__(self, armature: "Armature[Any]", rig: Rig) -> None:
        self._armature, self._rig = armature, rig
        self._clip: int | None = None

    def play(
        self,
        clip: str | int,
        *,
        loop: bool = True,
        fade: float = 0.0,
        speed: float = 1.0,
        on_end: Callable[[], object] | None = None,
    ) -> None:
        """Starts a clip, cross-fading for `fade` seconds. One that is already playing in this way just goes on.

        A clip that does not loop holds its last pose, and calls `on_end`.
        """
        animator, index = self._armature.animator(), self._rig.find_clip(clip)
        fade, speed = checks.number("fade", fade, 0), checks.number("speed", speed, -_FASTEST, _FASTEST)
        if on_end is not None and loop:
            raise BadValueError("a clip that loops never ends; give loop=False with on_end")
        on_end = None if on_end is None else tied(checks.callback("on_end", on_end))
        if index != self._clip or bool(loop) != animator.loop or not animator.running:
            self._armature.set_free(self._rig.clips[index].nodes)
            animator.play(self._rig.clips[index].keys, loop, speed, fade)
        self._clip, animator.speed, animator.on_end = index, speed, on_end

    def stop(self, *, fade: float = 0.0) -> None:
        """Returns it to its pose at rest."""
        animator, fade = self._armature.animator(), checks.number("fade", fade, 0)
        if self._clip is not None or not fade:
            animator.play(None, False, 1.0, fade)
        self._clip = animator.on_end = None

    def shape(self, name: str) -> float:
        """The weight that one of its model's `shapes` has now."""
        return self._armature.animator().weight(self._rig.find_shape(name)[0])

    def set_shape(self, name: str, weight: float | None) -> None:
        """Holds a shape key at a weight, usually from 0 to 1, whatever the clips say. None gives it back to them."""
        animator, nodes = self._armature.animator(), self._rig.find_shape(name)
        weight = None if weight is None else checks.number("weight", weight, -100, 100)
        self._armature.set_free(nodes)
        for node in nodes:
            animator.hold_weight(node, weight)

    @property
    def clip(self) -> str | int | None:
        """The name of the clip that it shows, or its index if it has none."""
        return None if self._clip is None else self._rig.clips[self._clip].name or self._clip

    @property
    def playing(self) -> bool:
        return self._armature.animator().running

    @property
    def time(self) -> float:
        """Seconds into the clip. Setting it jumps there, and plays on."""
        return self._armature.animator().time

    @time.setter
    def time(self, seconds: float) -> None:
        duration = 0 if self._clip is None else self._rig.clips[self._clip].keys.duration
        self._armature.animator().time = min(checks.number("time", seconds, 0), duration)

    @property
    def speed(self) -> float:
        """0 holds the pose, and less plays backwards."""
        return self._armature.animator().speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._armature.animator().speed = checks.number("speed", value, -_FASTEST, _FASTEST)


class Armature(Generic[AnEntity]):
    """One object's own pose of its model's rig."""

    def __init__(self, owner: AnEntity, rig: Rig, spawn_under: Callable[[AnEntity, str], AnEntity]) -> None:
        scene = self._scene = entry_of(owner).scene
        self._owner: AnEntity | None = owner
        self._rig, self._spawn_under, self._animator = rig, spawn_under, Animator(rig.skeleton, owner, scene.dt)
        self._moved: set[int] = set()  # the nodes that may have left their rest
        self._handles: dict[int, AnEntity] = {}
        self._sockets: dict[int, AnEntity] = {}
        self.animation = Animation(self, rig)
        with Cleanup() as self._cleanup:
            scene.cache.rig(self._cleanup, rig, owner.name)
            detail = f"{len(rig.nodes):,} nodes"
            scene.cache.charge(self._cleanup, f"{owner.name} pose", "data", _NODE_BYTES * len(rig.nodes), detail)
            scene.system(_Playback, scene.systems).join(self._cleanup, self._animator)

    def animator(self) -> Animator:
        self._wearer()
        return self._animator

    def _wearer(self) -> AnEntity:
        if self._owner is None:
            raise StateError("the object of this animation has been destroyed, or shows another model")
        return self._owner

    def set_free(self, nodes: Collection[int]) -> None:
        """Gives the object its own copy of each part that these nodes move. Other parts stay shared."""
        owner = self._wearer()
        if self._moved.issuperset(nodes) or (appearance := entry_of(owner).appearance) is None:
            return
        parts, copies = list(appearance.levels[0].parts), []
        for index in self._rig.parts_moved_by(nodes):
            mesh, material = parts[index]
            if not isinstance(mesh, PosedMesh):
                self._scene.cache.keep_mesh(self._cleanup, mesh, mesh.name or owner.name)
                copies.append(PosedMesh(mesh, self._rig.bindings[index]))
                parts[index] = copies[-1], material
        if copies:
            self._scene.show(owner, appearance.with_parts(tuple(parts)))
        for copy in copies:
            self._animator.add_deformer(copy.deformer)
        self._moved.update(nodes)

    def node(self, name: str) -> AnEntity:
        """Its ancestors are put in the scene too, so that it follows them at once and exactly."""
        nodes, parent = self._rig.nodes, self._wearer()
        line = [self._rig.find_node(name)]
        self.set_free(line)
        while nodes[line[-1]].parent >= 0:
            line.append(nodes[line[-1]].parent)
        for index in reversed(line):
            if index not in self._handles or not self._handles[index].exists:
                label = nodes[index].name or "node"
                if index not in self._sockets or not self._sockets[index].exists:
                    self._sockets[index] = self._spawn_under(parent, f"{label} socket")
                self._handles[index] = self._spawn_under(self._sockets[index], label)
                self._animator.add_joint(index, self._sockets[index], self._handles[index])
            parent = self._handles[index]
        return parent

    def end(self) -> None:
        self._owner = self._animator.on_end = None
        self._cleanup.release()
        for socket in self._sockets.values():
            socket.destroy()
        del self.animation  # which refers back to this, and would keep the model until a collection


class _Playback:
    """The one system that steps all of a scene's animations, for as long as it has any."""

    def __init__(self, scene: Scene) -> None:
        self._systems, self._animators = scene.systems, scene.world.animators
        self.advance, self.state = self._animators.advance, self._animators.state

    @property
    def work(self) -> dict[str, int]:
        return {"animators": len(self._animators), "joints": self._animators.joints}

    def dispatch(self, events: Sequence[Animator], call: Call) -> None:
        for animator in events:
            if animator.on_end is not None and not animator.running:  # an earlier callback may have changed it
                call(animator.on_end)

    def join(self, cleanup: Cleanup, animator: Animator) -> None:
        self._animators.add(animator)
        cleanup.add(self._leave, animator)

    def _leave(self, animator: Animator) -> None:
        self._animators.remove(animator)
        if not self._animators:
            del self._systems[self]
