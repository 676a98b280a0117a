"""Keeps an object or a crowd out of some passes. Each pass has bits, and so has what is hidden from it."""

from pyengine.scene.crowd import Crowd, instances_of
from pyengine.scene.scene import Entity, living


def hide(thing: Entity | Crowd, bits: int, hidden: bool) -> None:
    if isinstance(thing, Crowd):
        instances = instances_of(thing)
        instances.hidden = instances.hidden & ~bits | bits * hidden
    else:
        living(thing).scene.world.nodes.hide(thing, bits, hidden)
