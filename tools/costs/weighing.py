"""Runs under qemu, with PYTHONMALLOC=malloc, and prints what the runtime and then each library take, as JSON."""

import ctypes
import gc
import sys
from importlib import import_module

# All that a built game can load to play: racing brings in most of the rest.
RUNTIME = "Body Crowd Font GridMap Physics Race Resources Scenery Sky Sound Terrain Animation run"
LIBRARIES = {"numpy": "numpy", "PIL": "PIL.Image"}


class Mallinfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def weigh() -> tuple[int, int]:
    """The bytes of the programs that are loaded, whole, since a handheld cannot page; and those of the heap."""
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Mallinfo
    with open("/proc/self/maps") as maps:  # noqa: PTH123 - pathlib is to be weighed
        rows = [line.split() for line in maps]
    programs = {row[5] for row in rows if len(row) > 5 and "x" in row[1]}
    spans = [row[0].split("-") for row in rows if len(row) > 5 and row[5] in programs and "r" in row[1]]
    counts = mallinfo().counts
    return sum(int(end, 16) - int(start, 16) for start, end in spans), counts[4] + counts[7]


def play() -> None:
    pe = import_module("pyengine")
    import_module("pyengine.player.launcher")
    for name in RUNTIME.split():
        getattr(pe, name)
    with pe.Game("handheld", headless=True, size=(8, 8)) as game:
        game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
        game.hud.text("A")
        game.step()


if __name__ == "__main__":
    play()
    if loaded := LIBRARIES.keys() & sys.modules.keys():
        sys.exit(f"The runtime imported {loaded}.")
    before = weigh()
    sizes = {"runtime": before}
    for name, module in LIBRARIES.items():
        import_module(module)
        after = weigh()
        sizes[name], before = (after[0] - before[0], after[1] - before[1]), after
    print(import_module("json").dumps({name: {"code": code, "data": data} for name, (code, data) in sizes.items()}))
