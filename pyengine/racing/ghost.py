"""A lap that can be raced against."""

from __future__ import annotations

from base64 import b64decode, b64encode
from typing import TYPE_CHECKING, Any

from pyengine.base import checks
from pyengine.base.documents import load_document, save_document
from pyengine.base.home import locate
from pyengine.base.storage import FilePath, as_damage, check_replaceable
from pyengine.core.base.arrays import Array, over
from pyengine.core.race.simulation import check_poses
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

KIND, FORMAT = "pyengine ghost", 1

_POSE_BYTES = 32


class Ghost:
    """A recorded lap to race against. It holds poses, not inputs, so it plays the same if the handling changes."""

    __slots__ = ("_poses", "_time")

    def __init__(self, time: float, poses: ArrayLike) -> None:
        """`poses` has rows of seconds into the lap, x, y, z, and a rotation's x, y, z, w."""
        self._time = checks.number("time", time, 0)
        self._poses = checks.array("poses", poses, "float32", None, 8)
        check_poses(self._poses)

    @property
    def time(self) -> float:
        return self._time

    @property
    def poses(self) -> NDArray[np.float32]:
        return self._poses.numpy()

    def to_data(self) -> dict[str, Any]:
        """For a game's own save file. The poses are one string, which is exact and quick to write."""
        return {"format": FORMAT, "time": self._time, "poses": b64encode(self._poses).decode()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Ghost:
        if missing := {"format", "time", "poses"} - checks.instance("a ghost's data", data, dict).keys():
            raise BadValueError(f"a ghost's data lacks {min(missing)!r}")
        if (version := checks.integer("a ghost's format", data["format"], 1)) > FORMAT:
            raise BadValueError(f"this ghost has format {version}; this pyengine reads up to {FORMAT}, so upgrade it")
        try:
            packed = b64decode(checks.instance("poses", data["poses"], str), validate=True)
            poses = over(packed, "float32", -(-len(packed) // _POSE_BYTES), 8)
        except ValueError:
            raise BadValueError("a ghost's poses are not whole rows in base64") from None
        return cls(data["time"], poses)

    def save(self, path: FilePath) -> None:
        """Writes it to a file. It refuses to replace any file but a readable ghost."""
        check_replaceable(path, Ghost.load)
        save_document(path, KIND, FORMAT, self.to_data())

    @classmethod
    def load(cls, path: FilePath) -> Ghost:
        document = load_document(locate(path), KIND, FORMAT)
        with as_damage(path):
            return cls.from_data(document)

    def __repr__(self) -> str:
        return f"<Ghost {self._time:.3f} s>"


def recorded_ghost(time: float, poses: bytes) -> Ghost:
    """From the core, in the tick that ends a lap, where checking it would cost a handheld several frames."""
    ghost = Ghost.__new__(Ghost)
    ghost._time, ghost._poses = time, over(poses, "float32", len(poses) // _POSE_BYTES, 8)
    return ghost


def poses_of(ghost: Ghost) -> Array:
    return ghost._poses
