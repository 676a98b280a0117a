"""Bodies that a game has removed and is likely to add again."""

from collections.abc import Hashable

_MOST = 2048


class SpareBodies:
    """Only a kind that has been removed before is kept, so a game whose every body differs keeps none."""

    def __init__(self) -> None:
        self._by_kind: dict[Hashable, dict[int, None]] = {}
        self._kinds: dict[int, Hashable] = {}  # by handle, the oldest first

    def keep(self, kind: Hashable, handle: int) -> int | None:
        """Returns a handle that is not kept: this one, or the oldest."""
        if kind not in self._by_kind:
            self._by_kind[kind] = {}
            return handle
        self._by_kind[kind][handle], self._kinds[handle] = None, kind
        if len(self._kinds) <= _MOST:
            return None
        oldest = next(iter(self._kinds))
        del self._by_kind[self._kinds.pop(oldest)][oldest]
        return oldest

    def take(self, kind: Hashable) -> int | None:
        if not self._by_kind.get(kind):
            return None
        handle, _ = self._by_kind[kind].popitem()
        del self._kinds[handle]
        return handle
