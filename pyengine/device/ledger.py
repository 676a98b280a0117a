"""Counts the memory that the device would hold, block by block."""

from bisect import bisect
from collections import Counter
from typing import Any

from pyengine.base.frozen import frozen
from pyengine.base.script_code import script_line, warn
from pyengine.device import profile as profiles
from pyengine.errors import BudgetError, BudgetWarning

DEPTH = "depth"  # the detail of a depth buffer

_WAYS_OUT = {
    "texture": "Make it smaller, give it a smaller format, or destroy what uses other textures.",
    "mesh": "Use fewer vertices, or for an emitter a lower capacity, or destroy what uses other meshes.",
    "sound": "Load it with a lower rate= or mono=True, or shorten it.",
    "target": "Use a smaller screen.",
    "display": "Use a smaller screen.",
}


def format_bytes(count: int) -> str:
    for unit, size in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if abs(count) >= size:
            return f"{count / size:.1f} {unit}"
    return f"{count} B"


@frozen(eq=False)
class Asset:
    """One allocation in the device's memory."""

    name: str
    pool: str
    bytes: int
    kind: str  # a field of the profile's Placement
    detail: str
    address: int | None  # None for one that did not fit, under `budget="warn"`
    origin: str  # the script's line that caused it
    source: object  # the Texture or the Mesh, if it is one
    spilled: bool = False  # the first pool for its kind had no room, and a later one had


def _without_source(asset: Asset) -> Asset:
    fields: dict[str, Any] = vars(asset) | {"source": None}
    return Asset(**fields)


class Pool:
    """One kind of the device's memory. It has a `name` and, in bytes, a `limit`, what is `used`, and the `peak`.

    An allocation takes the first hole that fits in the emptiest bank that has one, and never spans two banks.
    """

    __slots__ = ("_alignment", "_bank", "_holes", "limit", "name", "peak", "used")

    def __init__(self, name: str, shape: profiles.PoolSpec) -> None:
        self.name, self.limit, self.used, self.peak = name, shape.size, 0, 0
        self._alignment, self._bank = shape.alignment, shape.size // shape.banks
        self._holes = [(bank * self._bank, self._bank) for bank in range(shape.banks)]  # (address, size), in order

    @property
    def bank_size(self) -> int:
        return self._bank

    @property
    def holes(self) -> tuple[tuple[int, int], ...]:
        """(address, bytes) of each free stretch, in order."""
        return tuple(self._holes)

    @property
    def largest_free(self) -> int:
        return max((size for _, size in self._holes), default=0)

    def _rounded(self, size: int) -> int:
        return -(-size // self._alignment) * self._alignment

    def _take(self, size: int, apart_from: int | None = None) -> int | None:
        """As libctru's vramAlloc does. The bank of the address `apart_from` is tried last."""
        for bank in self._banks_to_try(apart_from):
            for index, (address, room) in enumerate(self._holes):
                if size <= room and address // self._bank == bank:
                    self._holes[index : index + 1] = [(address + size, room - size)] if room > size else []
                    return address
        return None

    def _banks_to_try(self, apart_from: int | None) -> list[int]:
        if self._bank in (0, self.limit):
            return [0]
        free, shunned = Counter[int](), None if apart_from is None else apart_from // self._bank
        for address, room in self._holes:
            free[address // self._bank] += room
        return sorted(free, key=lambda bank: (bank == shunned, -free[bank]))

    def _give_back(self, address: int, size: int) -> None:
        first = end = bisect(self._holes, (address, 0))
        if end < len(self._holes) and self._holes[end][0] == address + size and (address + size) % self._bank:
            size += self._holes[end][1]
            end += 1
        if first and sum(self._holes[first - 1]) == address and address % self._bank:
            first -= 1
            address, size = self._holes[first][0], size + self._holes[first][1]
        self._holes[first:end] = [(address, size)]


class Ledger:
    __slots__ = (
        "_charges",
        "_gone",
        "_held",
        "_live",
        "_loan",
        "_peak",
        "_peak_at",
        "_profile",
        "_strict",
        "overflows",
        "pools",
    )

    def __init__(self, profile: profiles.Profile, *, strict: bool) -> None:
        self.pools = {name: Pool(name, shape) for name, shape in profile.memory.pools.items()}
        self.overflows: dict[str, str] = {}  # a message for each asset that ever failed to fit
        self._profile, self._strict = profile, strict
        self._live: dict[Asset, int] = {}  # with the number of its charge
        self._held: Counter[tuple[str, str]] = Counter()
        self._charges = self._peak = self._peak_at = 0
        self._gone: dict[int, Asset] = {}  # what was there at the peak, and has been freed since
        self._loan: Asset | None = None

    @property
    def assets(self) -> tuple[Asset, ...]:
        return tuple(self._live)

    @property
    def assets_at_peak(self) -> tuple[Asset, ...]:
        kept = {number: asset for asset, number in self._live.items() if number <= self._peak_at} | self._gone
        return tuple(kept[number] for number in sorted(kept))

    @property
    def fits(self) -> bool:
        """Whether everything has fitted so far."""
        return not self.overflows

    def spilled_share(self, kind: str) -> float:
        """Of the bytes of a kind, the part that lies outside the first pool for it."""
        total = self._held["all", kind]
        return self._held["spilled", kind] / total if total else 0.0

    def charge(self, name: str, kind: str, size: int, detail: str = "", source: object = None) -> Asset:
        """Raises BudgetError, and changes nothing, if the ledger is strict and it does not fit."""
        pools = [self.pools[pool] for pool in getattr(self._profile.memory.placement, kind)]
        self._recall(*pools)
        # citro3d puts a depth buffer opposite its colour buffer, which is the block before it.
        color = next(reversed(self._live)).address if detail == DEPTH and self._live else None
        for pool in pools:
            block = pool._rounded(max(size, 1))
            if (address := pool._take(block, color)) is not None:
                break
        else:
            self._overflow(name, kind, size, pools)
        spilled = address is not None and pool is not pools[0]
        asset = Asset(name, pool.name, block, kind, detail, address, script_line(), source, spilled)
        self._live[asset] = self._charges = self._charges + 1
        self._count(asset, block)
        pool.peak = max(pool.peak, pool.used)
        if (total := sum(each.used for each in self.pools.values())) >= self._peak:
            self._peak, self._peak_at, self._gone = total, self._charges, {}
        return asset

    @property
    def lent(self) -> int:
        return 0 if self._loan is None else self._loan.bytes

    def lend(self, name: str, kind: str, size: int, detail: str) -> None:
        """Charges as much of `size` as is free, in place of the last loan, until its pool next changes.

        So whatever would fit without it still does, at the same address.
        """
        pool = self.pools[getattr(self._profile.memory.placement, kind)[0]]
        if self._loan is None or pool.largest_free >= pool._alignment:
            self._recall(pool)
            if size := min(size, pool.largest_free - pool.largest_free % pool._alignment):
                self._loan = self.charge(name, kind, size, detail)

    def _recall(self, *pools: Pool) -> None:
        if (loan := self._loan) is not None and self.pools[loan.pool] in pools:
            self._loan = None
            self.free(loan)

    def free(self, asset: Asset) -> None:
        self._recall(self.pools[asset.pool])
        if (number := self._live.pop(asset)) <= self._peak_at:
            # Sources would keep an old scene in memory. Only the profiler wants them, and it is never strict.
            self._gone[number] = _without_source(asset) if self._strict else asset
        pool = self.pools[asset.pool]
        self._count(asset, -asset.bytes)
        if asset.address is not None:
            pool._give_back(asset.address, asset.bytes)

    def _count(self, asset: Asset, change: int) -> None:
        self.pools[asset.pool].used += change
        self._held["all", asset.kind] += change
        self._held["spilled", asset.kind] += change * asset.spilled

    def _overflow(self, name: str, kind: str, size: int, pools: list[Pool]) -> None:
        free = " and ".join(
            f"{format_bytes(max(pool.limit - pool.used, 0))} free in {pool.name} "
            f"(largest block {format_bytes(pool.largest_free)})"
            for pool in pools
        )
        way_out = _WAYS_OUT.get(kind, "Ask for less, or destroy what is no longer needed.")
        message = f"{name!r} needs {size:,} bytes ({format_bytes(size)}); {self._profile.name} has {free}. {way_out}"
        if self._strict:
            raise BudgetError(f"{message} `pyengine profile` says what to cut.")
        if not self.overflows:
            warn(message, BudgetWarning)
        self.overflows.setdefault(name, message)


class Memory:
    """`game.memory`: the allocations that the game would make on the device, and the pools that they come from."""

    __slots__ = ("_ledger",)

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    @property
    def assets(self) -> tuple[Asset, ...]:
        return self._ledger.assets

    @property
    def pools(self) -> dict[str, Pool]:
        return dict(self._ledger.pools)

    @property
    def fits(self) -> bool:
        """Whether everything has fitted so far."""
        return self._ledger.fits
