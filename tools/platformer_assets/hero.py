"""The hero: a small fox with one skinned mesh, three clips and a shape key, written as GLB. It faces +Z."""

import json
import struct
from math import cos, radians, sin, tau
from typing import Any

import numpy as np

from ..racer_assets.shapes import Shape, box, lathe, moved, paired, shaded, turned

FUR, CREAM, DARK, SCARF = "#ff8c3a", "#fff1dc", "#33263a", "#35b8ff"

_EYES = paired(box(DARK, (0.14, 1.02, 0.31), (0.08, 0.14, 0.06)))
_HEAD = lathe(FUR, 8, (0.2, 0.74), (0.36, 0.9), (0.35, 1.1), (0.2, 1.24), floor=True)
_HEAD += moved(turned(lathe(CREAM, 5, (0.16, 0), (0.06, 0.2)), "x", 90), (0, 0.9, 0.28)) + box(
    DARK, (0, 0.91, 0.49), (0.08,) * 3
)
_HEAD += paired(
    moved(lathe(FUR, 4, (0.14, 0), (0.06, 0.2))[:-1] + lathe(DARK, 4, (0.06, 0.2), (0, 0.32)), (0.2, 1.17, 0))
)
_TAIL = lathe(FUR, 5, (0.04, 0), (0.17, 0.35))[:-1] + lathe(CREAM, 5, (0.17, 0.35), (0, 0.62))
_TRUNK = lathe(FUR, 7, (0.2, 0.28), (0.27, 0.45), (0.18, 0.7), floor=True) + lathe(SCARF, 7, (0.26, 0.66), (0.22, 0.78))


def _limb(x: float, top: float, length: float) -> Shape:
    return moved(
        lathe(DARK, 5, (0.1, -length), (0.08, 0.12 - length), floor=True)[:-1]
        + lathe(FUR, 5, (0.08, 0.12 - length), (0.08, 0)),
        (x, top, 0),
    )


BONES = {  # where each turns, and what it carries. All hang on the first
    "body": ((0, 0, 0), _TRUNK),
    "head": ((0, 0.76, 0), _HEAD + _EYES),
    "tail": ((0, 0.38, -0.2), moved(turned(_TAIL, "x", -60), (0, 0.38, -0.2))),
    "left arm": ((0.29, 0.66, 0), _limb(0.29, 0.66, 0.32)),
    "right arm": ((-0.29, 0.66, 0), _limb(-0.29, 0.66, 0.32)),
    "left leg": ((0.12, 0.34, 0), _limb(0.12, 0.34, 0.34)),
    "right leg": ((-0.12, 0.34, 0), _limb(-0.12, 0.34, 0.34)),
}
CLIPS = {  # its seconds, and for each bone an axis, a mean angle and a swing
    "idle": (2.4, {"tail": ("y", 0, 25), "head": ("z", 0, 5)}),
    "run": (0.44, {"left leg": ("x", 0, 55), "right leg": ("x", 0, -55), "left arm": ("x", 0, -60),
                   "right arm": ("x", 0, 60), "tail": ("y", 0, 20), "body": ("x", 9, 0)}),
    "jump": (0.5, {"left leg": ("x", -40, 5), "right leg": ("x", 30, 5), "left arm": ("z", 130, 10),
                   "right arm": ("z", -130, -10), "tail": ("x", -25, 8)}),
}  # fmt: skip


def _turn(axis: str, degrees: float) -> list[float]:
    return [*(sin(radians(degrees / 2)) * (each == axis) for each in "xyz"), cos(radians(degrees / 2))]


def glb() -> bytes:
    blob, accessors = bytearray(), list[dict[str, Any]]()

    def store(values: Any, kind: str, number: str = "f4") -> int:
        array = np.array(values, number)
        limits = {"min": np.atleast_1d(array.min(0)).tolist(), "max": np.atleast_1d(array.max(0)).tolist()}
        place = {"bufferView": 0, "byteOffset": len(blob), "componentType": {"f4": 5126, "u2": 5123}[number]}
        accessors.append(place | limits | {"count": len(array), "type": kind})
        blob.extend(array.tobytes() + bytes(-array.nbytes % 4))
        return len(accessors) - 1

    points, colors, joints, corners, blinks = [], [], [], [], []
    for bone, (_, shape) in enumerate(BONES.values()):
        for face, color in shaded(shape):
            corners += [len(points) + k for n in range(1, len(face) - 1) for k in (0, n, n + 1)]
            is_eye = any(face is eye for eye, _ in _EYES)
            blinks += [(0, 0.85 * (1.02 - y) * is_eye, 0) for _, y, _ in face]
            points, joints = [*points, *face], joints + [(bone, 0, 0, 0)] * len(face)
            colors += [np.array(color) ** 2.2] * len(face)
    attributes = {"POSITION": store(points, "VEC3"), "COLOR_0": store(colors, "VEC3")}
    attributes |= {"JOINTS_0": store(joints, "VEC4", "u2"), "WEIGHTS_0": store([(1, 0, 0, 0)] * len(points), "VEC4")}
    primitive = {"attributes": attributes, "indices": store(corners, "SCALAR", "u2"), "material": 0}
    primitive["targets"] = [{"POSITION": store(blinks, "VEC3")}]
    nodes: list[dict[str, Any]] = [{"name": name, "translation": at} for name, (at, _) in BONES.items()]
    nodes[0]["children"] = list(range(1, len(BONES)))
    binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for (x, y, z), _ in BONES.values()]

    animations = []
    for name, (seconds, swings) in CLIPS.items():
        shares = np.linspace(0, 1, 9)
        times = store(shares * seconds, "SCALAR")
        tracks = [
            (
                [*BONES].index(bone),
                "rotation",
                times,
                store([_turn(axis, mean + swing * sin(tau * t)) for t in shares], "VEC4"),
            )
            for bone, (axis, mean, swing) in swings.items()
        ]
        if name == "idle":
            tracks.append((len(BONES), "weights", store([0, 2.1, 2.2, 2.3], "SCALAR"), store([0, 0, 1, 0], "SCALAR")))
        channels = [{"sampler": n, "target": {"node": each[0], "path": each[1]}} for n, each in enumerate(tracks)]
        animations.append(
            {"name": name, "channels": channels, "samplers": [{"input": each[2], "output": each[3]} for each in tracks]}
        )

    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0, len(BONES)]}],
        "nodes": [*nodes, {"name": "fox", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["blink"]}}],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": store(binds, "MAT4")}],
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(blob)}],
        "buffers": [{"byteLength": len(blob)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN\0") + blob
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
