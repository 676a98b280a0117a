"""The kinds of work that the cost model knows.

To add one: count it in a field of `Work` (a system gives its own counts; others are in workload.py), give it a cost in
device/costs.py and a row in `KINDS`, and add a scene that does it to calibrating/suite.py. `make costs` then prices it.
"""

from collections.abc import Sequence
from math import fsum
from typing import Literal, NamedTuple

from pyengine.base.timing import CULL, DRAW, PARTICLES, PHYSICS


class Work(NamedTuple):
    """One tick and one frame. Python is in seconds on the reference desktop; the rest is counted."""

    tick_python: float = 0
    frame_python: float = 0
    systems: float = 0
    bodies: float = 0  # that the trigger detector tests
    characters: float = 0
    vehicles: float = 0
    props: float = 0
    shadows: float = 0
    casts: float = 0  # for shadows and cameras
    tweens: float = 0
    placed_sounds: float = 0
    animators: float = 0
    joints: float = 0
    solid_bodies: float = 0  # in a physics engine; the next three are parts of it
    awake_bodies: float = 0
    bullet_bodies: float = 0  # awake in three dimensions
    cars: float = 0
    particles: float = 0
    billboards: float = 0  # particles in view
    views: float = 0  # beyond the first, and for each eye
    lights: float = 0  # once for each view
    objects: float = 0  # visible or culled, members of crowds included
    moved: float = 0
    moving_members: float = 0
    meshes: float = 0  # placed before the camera
    clusters: float = 0
    skinned_vertices: float = 0
    morphed_vertices: float = 0  # once for each shape key in use
    sprites: float = 0  # the HUD's quads
    repainted_sprites: float = 0
    draws: float = 0
    lit_draws: float = 0
    texture_changes: float = 0
    material_changes: float = 0  # of anything else
    vertices: float = 0
    lit_vertices: float = 0
    lamplit_vertices: float = 0  # once for each light that reaches them
    batched_vertices: float = 0  # that the CPU transforms, for want of instancing
    batched_meshes: float = 0
    batched_triangles: float = 0  # whose indices it copies
    triangles: float = 0
    filled_triangles: float = 0  # that cover a pixel
    packets: float = 0
    screens: float = 0  # cleared and sent to the display
    screen_pixels: float = 0
    view_pixels: float = 0  # of views that are not a whole screen
    blocks: float = 0  # of 8 x 8 pixels, once for each triangle that touches one
    textured_blocks: float = 0
    pixels: float = 0  # the rest are parts of these
    textured_pixels: float = 0
    uncached_pixels: float = 0  # from a texture too large for a cache
    spilled_pixels: float = 0  # textured from a slower pool
    blended_pixels: float = 0
    shown_pixels: float = 0  # that nothing drawn before them hides; the next seven are parts of these
    shaded_pixels: float = 0  # whose colour changes across the triangle
    sampled_pixels: float = 0  # textured
    bilinear_pixels: float = 0
    mipmapped_pixels: float = 0
    cutout_pixels: float = 0
    fogged_pixels: float = 0
    lamplit_pixels: float = 0
    packet_pixels: float = 0
    measured_pixels: float = 0  # for `retro.measure`
    compared_pixels: float = 0  # and `retro.compare`
    raycast_pixels: float = 0

    def with_python(self, tick: float, frame: float) -> "Work":
        return self._replace(tick_python=tick, frame_python=frame)

    def less(self, amounts: dict[str, float]) -> "Work":
        return self._replace(**{field: max(getattr(self, field) - amount, 0) for field, amount in amounts.items()})


class Kind(NamedTuple):
    counted: str | None  # a field of `Work`; with None it is paid once
    stage: str  # of an estimate
    payer: Literal["tick", "cpu", "gpu"]  # the last two, in each frame
    timer: int | None  # the stopwatch's stage in which our own code does it, if it does


KINDS = {  # by the name of the cost
    "tick": Kind(None, "physics", "tick", PHYSICS),
    "system": Kind("systems", "physics", "tick", PHYSICS),
    "body": Kind("bodies", "physics", "tick", PHYSICS),
    "character": Kind("characters", "physics", "tick", PHYSICS),
    "vehicle": Kind("vehicles", "physics", "tick", PHYSICS),
    "prop": Kind("props", "physics", "tick", PHYSICS),
    "shadow": Kind("shadows", "physics", "tick", PHYSICS),
    "cast": Kind("casts", "physics", "tick", PHYSICS),
    "tween": Kind("tweens", "physics", "tick", PHYSICS),
    "placed_sound": Kind("placed_sounds", "physics", "tick", PHYSICS),
    "animator": Kind("animators", "physics", "tick", PHYSICS),
    "joint": Kind("joints", "physics", "tick", PHYSICS),
    "solid_body": Kind("solid_bodies", "physics", "tick", PHYSICS),
    "awake_body": Kind("awake_bodies", "physics", "tick", PHYSICS),
    "bullet_body": Kind("bullet_bodies", "physics", "tick", PHYSICS),
    "car": Kind("cars", "physics", "tick", PHYSICS),
    "particle": Kind("particles", "particles", "tick", PARTICLES),
    "culled_particle": Kind("particles", "particles", "cpu", CULL),
    "billboard": Kind("billboards", "particles", "cpu", CULL),
    "frame": Kind(None, "frame", "cpu", CULL),
    "view": Kind("views", "frame", "cpu", CULL),
    "light": Kind("lights", "objects", "cpu", CULL),
    "object": Kind("objects", "objects", "cpu", CULL),
    "moved": Kind("moved", "objects", "cpu", CULL),
    "moving_member": Kind("moving_members", "objects", "cpu", CULL),
    "mesh": Kind("meshes", "objects", "cpu", CULL),
    "cluster": Kind("clusters", "objects", "cpu", CULL),
    "posed_joint": Kind("joints", "objects", "cpu", CULL),
    "skinned_vertex": Kind("skinned_vertices", "vertices", "cpu", CULL),
    "morphed_vertex": Kind("morphed_vertices", "vertices", "cpu", CULL),
    "repainted_sprite": Kind("repainted_sprites", "draws", "cpu", CULL),
    "sprite": Kind("sprites", "draws", "cpu", DRAW),
    "draw": Kind("draws", "draws", "cpu", DRAW),
    "lit_draw": Kind("lit_draws", "draws", "cpu", None),
    "texture_change": Kind("texture_changes", "draws", "cpu", DRAW),
    "material_change": Kind("material_changes", "draws", "cpu", DRAW),
    "gpu_draw": Kind("draws", "draws", "gpu", None),
    "instance": Kind("meshes", "draws", "gpu", DRAW),
    "batched_vertex": Kind("batched_vertices", "vertices", "cpu", None),
    "batched_mesh": Kind("batched_meshes", "draws", "cpu", None),
    "batched_triangle": Kind("batched_triangles", "vertices", "cpu", None),
    "vertex": Kind("vertices", "vertices", "gpu", DRAW),
    "lit_vertex": Kind("lit_vertices", "vertices", "gpu", DRAW),
    "lamplit_vertex": Kind("lamplit_vertices", "vertices", "gpu", DRAW),
    "triangle": Kind("triangles", "vertices", "gpu", DRAW),
    "filled_triangle": Kind("filled_triangles", "vertices", "gpu", DRAW),
    "packet": Kind("packets", "vertices", "gpu", DRAW),
    "screen": Kind("screens", "frame", "gpu", DRAW),
    "screen_pixel": Kind("screen_pixels", "frame", "gpu", DRAW),
    "view_pixel": Kind("view_pixels", "frame", "gpu", DRAW),
    "block": Kind("blocks", "pixels", "gpu", DRAW),
    "textured_block": Kind("textured_blocks", "pixels", "gpu", DRAW),
    "pixel": Kind("pixels", "pixels", "gpu", DRAW),
    "shown_pixel": Kind("shown_pixels", "pixels", "gpu", DRAW),
    "shaded_pixel": Kind("shaded_pixels", "pixels", "gpu", DRAW),
    "textured_pixel": Kind("textured_pixels", "pixels", "gpu", DRAW),
    "uncached_pixel": Kind("uncached_pixels", "pixels", "gpu", DRAW),
    "sampled_pixel": Kind("sampled_pixels", "pixels", "gpu", DRAW),
    "bilinear_pixel": Kind("bilinear_pixels", "pixels", "gpu", DRAW),
    "mipmapped_pixel": Kind("mipmapped_pixels", "pixels", "gpu", DRAW),
    "spilled_pixel": Kind("spilled_pixels", "pixels", "gpu", None),
    "cutout_pixel": Kind("cutout_pixels", "pixels", "gpu", DRAW),
    "blended_pixel": Kind("blended_pixels", "pixels", "gpu", DRAW),
    "fogged_pixel": Kind("fogged_pixels", "pixels", "gpu", DRAW),
    "lamplit_pixel": Kind("lamplit_pixels", "pixels", "gpu", DRAW),
    "packet_pixel": Kind("packet_pixels", "pixels", "gpu", DRAW),
    "measured_pixel": Kind("measured_pixels", "pixels", "gpu", DRAW),
    "compared_pixel": Kind("compared_pixels", "pixels", "gpu", DRAW),
    "raycast_pixel": Kind("raycast_pixels", "pixels", "cpu", DRAW),
}

# What shrinks with fewer triangles, and with fewer pixels.
TRIANGLE_COUNTS = (
    "triangles",
    "filled_triangles",
    "vertices",
    "lit_vertices",
    "lamplit_vertices",
    "clusters",
    "packets",
)
PIXEL_COUNTS = Work._fields[Work._fields.index("blocks") :]


def times_paid(work: Work) -> dict[str, float]:
    """By the name of the cost."""
    return {name: 1 if kind.counted is None else getattr(work, kind.counted) for name, kind in KINDS.items()}


def mean_work(frames: Sequence[Work]) -> Work:
    return Work(*(fsum(column) / len(frames) for column in zip(*frames, strict=True)))
