"""Builds a world from its folder: the road, the land around it, what stands there, and the sky."""

import pyengine as pe

from . import simulation
from .session import Session
from .settings import Air, Prop, World

ROAD_WIDTH, RUN_OFF = 14.0, 2.0  # metres
SHADOWS = 130.0  # metres; real ones are for a fine screen
UNLIT = pe.Material(lit=False)


def build_world(game: pe.Game, session: Session, assets: pe.Resources, world: World) -> pe.Track:
    track = pe.Track.from_svg(
        session.track or assets.path("circuit.svg"),
        length=session.length,
        width=ROAD_WIDTH,
        run_off=RUN_OFF,
        style=pe.RoadStyle(**world.road),
    )
    detail = session.detail
    game.sun = pe.Sun(**world.sun, shadows=SHADOWS if game.size[1] >= 720 and not world.headlights else 0)
    game.background, game.fog = world.air.horizon, pe.Fog(world.air.horizon, detail.sight / 4, detail.sight)
    game.camera.near, game.camera.far = 0.5, detail.sight

    terrain = pe.Terrain(
        pe.Heightmap.load(assets.path("hills.png"), height=world.land.height),
        road=track,
        base=world.land.base,
        colors=world.land.colors,
        cliff=world.land.cliff,
        texture=assets.texture("ground.png", mipmaps=True),
        repeat=20,
        cell=detail.cell * max(track.length / 3000, 1),
        margin=0.75 * detail.sight,
        detail=110,
    )
    scenery = pe.Scenery(terrain)
    scenery.add(track)
    for name, t in [("gantry", 0 if track.closed else 1), *(("arch", t) for t in world.arches)]:
        scenery.add(assets.model(f"{name}.obj"), position=track.point(t), yaw=track.yaw(t), material=UNLIT)
    for seed, (name, prop) in enumerate(world.props.items()):
        model, places = assets.model(f"{name}.obj"), _scatter(prop, detail.props, track, terrain, seed)
        blobs = prop.blobs and not game.retro.ordering_table
        if not prop.impostor:
            scenery.add(model, places, material=None if prop.lit else UNLIT, blobs=blobs)
        else:
            picture = pe.impostor(model, sides=1, sun=game.sun)
            scenery.add(pe.Lod([(model, detail.near), (picture, detail.sight)]), places, blobs=blobs)
    game.spawn(scenery)
    if simulation.is_on(game):
        simulation.furnish(game, track, terrain)
    _spawn_sky(game, assets, world.air, terrain)
    return track


def _scatter(prop: Prop, share: float, track: pe.Track, terrain: pe.Terrain, seed: int) -> pe.Places:
    start, end = prop.stretch or (0, track.length)
    return pe.scatter(
        track,
        max(round(share * (end - start) / prop.every), 1),
        terrain=terrain,
        between=(start / track.length, end / track.length),
        distance=prop.distance,
        scale=prop.scale,
        side=prop.side,
        facing=prop.facing,
        even=prop.even,
        seed=seed,
    )


def _spawn_sky(game: pe.Game, assets: pe.Resources, air: Air, terrain: pe.Terrain) -> None:
    sky, center, far = pe.Sky, terrain.center, 3 * max(terrain.size)
    game.spawn(sky.gradient(air.zenith, air.horizon))
    if air.sun_disc:
        disc = pe.Mesh.quad().transformed(pe.Mat4.translate((-14, 15, -100)) @ pe.Mat4.scale(44))
        glow = pe.Material(
            texture=assets.texture(air.sun_disc, format="rgba8", filter="bilinear"), blend="alpha", lit=False, fog=False
        )
        game.spawn(pe.Backdrop(disc, parallax=1e-4), material=glow, name="sun")
    if air.clouds:
        clouds = assets.texture(air.clouds, filter="bilinear")
        game.spawn(sky.layer(clouds, distance=3 * far, base=0.3 * far, height=0.78 * far, repeat=3, center=center))
    for row, color in enumerate(air.ridges):
        distance, height = far * (2 - row), far * (0.32 - 0.22 * row)
        game.spawn(sky.ridge(color, air.horizon, distance=distance, height=height, seed=row, center=center))
