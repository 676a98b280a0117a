"""Tells objects when their bodies begin and cease to touch. With no physics engine, that is all the physics."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyengine.base import checks
from pyengine.core.collision.triggers import Detector, Primitive
from pyengine.device.footprint import BODY_BYTES
from pyengine.errors import StateError
from pyengine.scene.objects import Contact, GameObject
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene, entry_of
from pyengine.scene.systems import Call

if TYPE_CHECKING:
    from pyengine.physics.body import Body

_BODIES_A_BLOCK = 64
_UNHEARD = (GameObject.on_collision, GameObject.on_collision_end)


class Triggers:
    """The last system of a tick. A physics engine, if there is one, gives the detector its bodies and steps it."""

    __slots__ = ("_blocks", "advance", "detector")

    def __init__(self, scene: Scene) -> None:
        self.detector = Detector()
        self.advance = self.detector.step
        self._blocks = BlockCharge(scene.cache, "bodies", BODY_BYTES, _BODIES_A_BLOCK)

    def add(self, owner: GameObject, body: "Body") -> None:
        from pyengine.physics.body import Body

        if checks.instance("body", body, Body).shape not in ("box", "sphere") or body.chassis is not None:
            kind = body.shape if body.chassis is None else "car"
            raise StateError(f'a {kind} body needs a physics engine; open the game with physics="bullet"')
        cleanup, primitive = entry_of(owner).cleanup, Primitive(owner, body)
        self._blocks.add(cleanup)
        self.detector.add(primitive)
        cleanup.add(self.detector.remove, primitive)

    @staticmethod
    def dispatch(events: Sequence[Any], call: Call) -> None:
        for begins, first, second, point, normal, impulse in events:
            if not begins:
                for told, other, way in ((first, second, normal), (second, first, -normal)):
                    if told.exists:
                        _tell(call, told.on_collision_end, other, point, way)
            elif first.exists and second.exists:  # both hear of it, even if the first to be told destroys itself
                _tell(call, first.on_collision, second, point, normal, impulse)
                if second.exists:
                    _tell(call, second.on_collision, first, point, -normal, impulse)


def _tell(call: Call, hook: Callable[[Contact], object], *contact: Any) -> None:
    if getattr(hook, "__func__", None) not in _UNHEARD:
        checks.finished(call(hook, Contact(*contact)))
