"""The memory of a device's batches, which is only ever what the game leaves free."""

from pyengine.core.render.passes import Pass
from pyengine.core.scene.batching import Batcher
from pyengine.core.scene.nodes import Nodes
from pyengine.device.ledger import Ledger

_BLOCK = 16 << 10


class BatchBuffer:
    def __init__(self, nodes: Nodes, ledger: Ledger, most: int) -> None:
        self._batcher, self._ledger, self._most = Batcher(nodes), ledger, most

    def fill(self, passes: list[Pass]) -> None:
        ledger = self._ledger
        if (wanted := self._batcher.gather(passes, self._most)) > ledger.lent:
            ledger.lend("batches", "mesh", min(wanted + -wanted % _BLOCK, self._most), "of still and small meshes")
            if wanted > ledger.lent:
                self._batcher.gather(passes, ledger.lent, again=True)
