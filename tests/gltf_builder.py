"""Writes small glTF files for the tests."""

import base64
import json
import struct

import numpy as np

import pyengine as pe

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def about(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.eye(3)["xyz".index(axis)]), np.cos(half)]


class Gltf(dict):
    def __init__(self):
        super().__init__(asset={"version": "2.0"})
        self.data = b""

    def add(self, table, **entry):
        self.setdefault(table, []).append(entry)
        return len(self[table]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, dtype="float32", **more):
        rows = np.array(values, dtype).reshape(len(values), -1)
        entry = {"componentType": COMPONENTS[dtype], "count": len(rows), "type": TYPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **entry, **more)

    def mesh(self, positions=TRIANGLE, attributes=None, **primitive):
        attributes = {"POSITION": self.accessor(positions)} | (attributes or {})
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def clip(self, name, node, path, times, values, interpolation="LINEAR"):
        sampler = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", name=name, samplers=[sampler], channels=[channel])

    def save(self, path, uri=None):
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            buffer["uri"] = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps({"buffers": [buffer]} | self).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
            text = struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks + self.data)) + chunks + self.data
        path.write_bytes(text)
        return path

    def load(self, folder):
        return pe.load_model(self.save(folder / "a.glb"))
