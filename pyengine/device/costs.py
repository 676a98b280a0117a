"""A profile's [costs] table: what the estimate multiplies a frame's work by. docs/cost-model.md lists the counts."""

from typing import Annotated, Any, Literal

from pyengine.base.frozen import frozen

Spread = Annotated[float, 1, 100]

# Format 1 had one cost for all that a tick steps, and counted each of these as so many bodies.
_BODIES_IN_FORMAT_1 = {
    "vehicle": 1, "prop": 1 / 8, "shadow": 1, "animator": 1, "solid_body": 1 / 4, "awake_body": 4, "car": 20
}  # fmt: skip


@frozen
class Cost:
    value: Annotated[float, 0, 1e9]
    basis: Literal["fitted", "counted", "measured", "assumed"] = "assumed"


FREE = Cost(0)


@frozen
class Costs:
    """Times are in nanoseconds. A new cost is free by default, so that older profiles keep their meaning."""

    python_slowdown: Cost  # against the reference desktop
    tick: Cost
    body: Cost
    particle: Cost
    frame: Cost
    object: Cost
    moved: Cost
    draw: Cost
    gpu_draw: Cost
    vertex: Cost
    triangle: Cost
    pixel: Cost
    blended_pixel: Cost
    spilled_pixel: Cost
    work_spread: Spread  # the factor by which the counted work may be faster than estimated
    python_spread: Spread  # and the Python, either way
    refresh_rate: Annotated[float, 1, 1000]
    slow_spread: Spread | None = None  # by which the counted work may be slower; by default `work_spread`
    gpu: Literal["in turn", "alongside", "none"] = "in turn"  # how it works with the CPU
    cpu_transforms: bool = False  # the GPU only fills what the CPU has projected
    note: str = ""  # for every report
    system: Cost = FREE
    character: Cost = FREE
    vehicle: Cost = FREE
    prop: Cost = FREE
    shadow: Cost = FREE
    cast: Cost = FREE
    tween: Cost = FREE
    placed_sound: Cost = FREE
    animator: Cost = FREE
    joint: Cost = FREE
    solid_body: Cost = FREE
    awake_body: Cost = FREE
    bullet_body: Cost = FREE
    car: Cost = FREE
    culled_particle: Cost = FREE
    billboard: Cost = FREE
    view: Cost = FREE
    light: Cost = FREE
    moving_member: Cost = FREE
    mesh: Cost = FREE
    cluster: Cost = FREE
    posed_joint: Cost = FREE
    skinned_vertex: Cost = FREE
    morphed_vertex: Cost = FREE
    repainted_sprite: Cost = FREE
    lit_draw: Cost = FREE
    texture_change: Cost = FREE
    material_change: Cost = FREE
    sprite: Cost = FREE
    batched_vertex: Cost = FREE
    batched_mesh: Cost = FREE
    batched_triangle: Cost = FREE
    instance: Cost = FREE
    lit_vertex: Cost = FREE
    lamplit_vertex: Cost = FREE
    filled_triangle: Cost = FREE
    packet: Cost = FREE
    screen: Cost = FREE
    screen_pixel: Cost = FREE
    view_pixel: Cost = FREE
    block: Cost = FREE
    textured_block: Cost = FREE
    shown_pixel: Cost = FREE
    shaded_pixel: Cost = FREE
    textured_pixel: Cost = FREE
    uncached_pixel: Cost = FREE
    sampled_pixel: Cost = FREE
    bilinear_pixel: Cost = FREE
    mipmapped_pixel: Cost = FREE
    cutout_pixel: Cost = FREE
    fogged_pixel: Cost = FREE
    lamplit_pixel: Cost = FREE
    packet_pixel: Cost = FREE
    measured_pixel: Cost = FREE
    compared_pixel: Cost = FREE
    raycast_pixel: Cost = FREE


def upgrade_costs(table: dict[str, Any]) -> None:
    """From format 1. A value of the wrong type is left for the reader to name."""
    body = table.get("body")
    if isinstance(body, dict) and type(body.get("value")) in (int, float) and 0 <= body["value"] <= 1e9:
        for name, bodies in _BODIES_IN_FORMAT_1.items():
            table.setdefault(name, {"value": min(body["value"] * bodies, 1e9)})
    if "work_spread" in table:
        table.setdefault("slow_spread", table["work_spread"])
