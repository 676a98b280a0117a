"""The scenes that a machine is timed on. Together they vary every kind of work, so that a fit can tell them apart.

They need no file, NumPy or other library. Each has the camera at the origin, looking along -Z.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import isqrt, radians, tan
from typing import Any, NamedTuple

import pyengine as pe
from pyengine.assets.drawing import Drawing, Shape, Tag
from pyengine.assets.mesh import arrays_of
from pyengine.assets.model import rigged
from pyengine.assets.rig import NO_MOVE, Binding, Rig, RigClip, RigNode
from pyengine.core.base.arrays import array_of
from pyengine.core.scene.skeletons import Clip
from pyengine.core.scene.skinning import Skin
from pyengine.racing.circuit.design import design_road
from pyengine.racing.circuit.reader import read_circuit

_BEHIND = 30.0  # a place out of sight
_OVAL = [  # cubic Béziers
    [(0, 0), (50, 0), (100, 0), (150, 0)],
    [(150, 0), (260, 0), (260, 140), (150, 140)],
    [(150, 140), (100, 140), (50, 140), (0, 140)],
    [(0, 140), (-110, 140), (-110, 0), (0, 0)],
]


class Trial(NamedTuple):
    setup: Callable[[pe.Game], object]
    needs: str | None = None  # a module
    software_only: bool = False


@cache
def _texture(side: int = 64, number: int = 0, **options: Any) -> pe.Texture:
    row = [(x * 37 % 256, (x * 91 + number) % 256, 128, 255) for x in range(side)]
    return pe.Texture([row[y:] + row[:y] for y in range(side)], **options)


def _places(game: pe.Game, count: int, depth: float = 10) -> list[tuple[float, float, float]]:
    """A grid over the view."""
    side, high = isqrt(count - 1) + 1, 2 * depth * tan(radians(game.camera.fov / 2))
    cells = (((i % side + 0.5) / side - 0.5, (i // side + 0.5) / side - 0.5) for i in range(count))
    return [(x * high * game.size[0] / game.size[1], y * high, -depth) for x, y in cells]


def _turning(game: pe.Game) -> pe.GameObject:
    root = game.spawn()
    game.on_update(lambda dt: setattr(root, "roll", 0.01 * (game.tick % 2)))
    return root


def _walls(
    game: pe.Game,
    layers: float,
    *,
    cells: int = 2,
    foggy: bool = False,
    back: bool = False,
    lit: bool = False,
    hidden: bool = False,
    **look: Any,
) -> None:
    """Covers the screen so many times, with planes that lean away: from far to near or, if `hidden`, the other way."""
    planes = []
    for layer in range(max(round(layers), 1)):
        depth = 14 - 2 * layer
        size = (1.5 * depth * game.size[0] / game.size[1] * min(layers, 1), 1, 1.5 * depth)
        turn = pe.Mat4.rotate(pe.Quat.from_axis_angle((1, 0, 0), -100 if back else 80))
        planes.append(
            pe.Mesh.plane(cells, 3).transformed(pe.Mat4.translate((0, 0, -depth)) @ turn @ pe.Mat4.scale(size))
        )
    game.fog = pe.Fog("gray", 1, 40) if foggy else None
    game.spawn(pe.Mesh.merge(planes[::-1] if hidden else planes), material=pe.Material(lit=lit, **look))


def _textured(game: pe.Game, layers: float, side: int = 256, look: Any = None, **options: Any) -> None:
    _walls(game, layers, texture=_texture(side, **options), **look or {})


def _balls(game: pe.Game, count: int, segments: int, size: float, *, faceted: bool = False, **look: Any) -> None:
    mesh = pe.Mesh.sphere(segments)
    game.spawn_many(
        mesh.faceted() if faceted else mesh,
        _places(game, count),
        scales=size,
        static=True,
        material=pe.Material(**look),
    )


def _cubes(game: pe.Game, count: int, way: str, *, moving: bool = False, depth: float = 10) -> None:
    """They are "alike", or each has its own "colour" or "texture"."""
    root, places = _turning(game) if moving else None, _places(game, count, depth)
    for index, place in enumerate(places):
        texture = _texture(8, index) if way == "texture" else None
        material = pe.Material(color=(index % 256, index // 256, 99) if way == "colour" else "white", texture=texture)
        game.spawn(pe.Mesh.cube(), position=place, yaw=index, scale=0.1, material=material, parent=root)


def _crowd(game: pe.Game, count: int, depth: float, *, static: bool) -> None:
    game.spawn_many(pe.Mesh.quad(), _places(game, count, depth), yaws=10, scales=0.05, static=static)


def _land(game: pe.Game, cells: int, size: float) -> None:
    """Much of it is culled, cluster by cluster."""
    game.fog, material = pe.Fog("gray", 1, size), pe.Material(texture=_texture(mipmaps=True), lit=False)
    game.spawn(pe.Mesh.plane(cells, size / 4).tinted("green"), position=(0, -2, 0), scale=size, material=material)


def _valley(game: pe.Game, *, textured: bool) -> None:
    """Under a sky that the ground half hides, with a HUD."""
    game.spawn(pe.Sky.gradient("blue", "white"))
    material = pe.Material(texture=_texture(filter="bilinear") if textured else None)
    game.spawn(pe.Mesh.plane(4, 20), position=(0, -2, 0), scale=100, material=material)
    _cubes(game, 20, "colour")
    _text(game, 2, changing=False)


def _views(game: pe.Game, count: int, side: float) -> None:
    for index in range(count):
        game.add_view(rect=(index % 2 * side, index // 2 * side, side, side))


def _lights(game: pe.Game, count: int, depth: float, setup: Callable[[pe.Game], object] = id) -> None:
    setup(game)
    for place in _places(game, count, depth):
        game.add_light(position=place, range=12, brightness=0.2)


def _particles(game: pe.Game, count: int, depth: float, size: float) -> None:
    options: Any = {"life": 600, "speed": 0.01, "radius": 4, "size": size, "drag": 0.5, "color": (255, 200, 99, 128)}
    game.emit(capacity=count, position=(0, 0, -depth), **options).burst(count)


def _text(game: pe.Game, lines: int, *, changing: bool) -> None:
    texts = [game.hud.text("abcdefghijklmnopqrst", (line % 2 * 120, line * 5)) for line in range(lines)]
    if changing:
        game.on_update(lambda dt: setattr(texts[0], "position", (game.tick % 2, 0)))


def _panels(game: pe.Game) -> None:
    game.hud.sprite(None, color=(0, 0, 0, 128))
    game.hud.sprite(_texture(), size=game.hud.size * 0.7)


def _rooms(game: pe.Game, *, foggy: bool = False) -> None:
    game.fog = pe.Fog("gray", 1, 40) if foggy else None
    rows = ["1" * 12, *["100010000001", "100000001001"] * 5, "1" * 12]
    game.spawn(pe.GridMap(rows, walls={1: _texture()}, floor=_texture(64, 1), ceiling=_texture(64, 2)))
    game.camera.position, game.camera.yaw = (2.5, 0.5, 9.5), -30


def _retro(setup: Callable[[pe.Game], object], *more: str) -> Trial:
    def switched(game: pe.Game) -> None:
        for switch in ("affine", "snap", "ordering_table", "dither", *more):
            setattr(game.retro, switch, True)
        setup(game)

    return Trial(switched, software_only=True)


def _skinned(game: pe.Game, count: int, joints: int, segments: int, shapes: int = 0) -> None:
    mesh = pe.Mesh.sphere(segments)
    arrays, bones = arrays_of(mesh), range(1, joints + 1)
    pairs = [(i % joints, (i + 1) % joints) for i in range(len(arrays.positions))]
    assert arrays.normals is not None
    keys: Any = ([1] * shapes, [0.5] * shapes, [[0.01] * 6 * shapes] * len(pairs)) if shapes else ()
    skin = Skin(arrays.positions, arrays.normals, list(bones), None, pairs, [(0.6, 0.4)] * len(pairs), False, *keys)
    times, turns = array_of([0.0, 9.0]), array_of([(0.0, 0.0, 0.0, 1.0), (0.0, 0.0, 0.6, 0.8)])
    clip = RigClip("bend", Clip([(bone, "rotation", "LINEAR", times, turns) for bone in bones]), frozenset(bones), 0)
    nodes = [RigNode(None, -1, NO_MOVE), *(RigNode(None, 0, NO_MOVE) for _ in bones)]
    model = rigged(pe.Model([(mesh, pe.Material())]), Rig(nodes, [Binding(skin, arrays.triangles, clip.nodes)], [clip]))
    for place in _places(game, count):
        game.spawn(model, position=place, scale=0.4).animation.play("bend")


def _triggers(game: pe.Game) -> None:
    """One in eight moves."""
    root = _turning(game)
    for index, place in enumerate(_places(game, 200, _BEHIND)):
        game.spawn(position=place, body=pe.Body.sphere(0.5, static=index % 8 > 0), parent=None if index % 8 else root)


def _characters(game: pe.Game) -> None:
    """They walk up a slope of triangles, out of sight."""
    slope = pe.Mesh.plane(30).transformed(pe.Mat4.scale(60))
    game.spawn(position=(0, 0, 2 * _BEHIND), roll=10, body=pe.Body.mesh(slope))
    for z in range(20):
        game.spawn(position=(0, 0.01, 1.5 * _BEHIND + z), body=pe.Body.character()).body.walk((4, 0, 0.5))


def _shadows(game: pe.Game) -> None:
    for x in range(60):
        pe.blob_shadow(game.spawn(position=(x, 1, _BEHIND)), (1, 1))


def _shadows_on_solids(game: pe.Game) -> None:
    game.spawn(position=(0, 0, _BEHIND), body=pe.Body.mesh(pe.Mesh.plane(30).transformed(pe.Mat4.scale(60))))
    for x in range(60):
        pe.blob_shadow(game.spawn(position=(x / 2 - 15, 1, _BEHIND)), (1, 1), ground=game.physics)


def _tweens(game: pe.Game) -> None:
    for x in range(60):
        game.spin(thing := game.spawn(position=(x, 0, _BEHIND)))
        game.bob(thing)


def _sounds(game: pe.Game) -> None:
    hum = pe.Sound([0.0] * 99)
    for x in range(20):
        game.audio.play(hum, loop=True, at=(x, 0, 9))


def _race(game: pe.Game, vehicles: int, props: int) -> None:
    tag = Tag("road", None, None, False, False, {}, (0, -1), False)
    drawing = Drawing("oval", [Shape((tag,), True, True, 16, None, (0, 0, 0), (array_of(_OVAL, "float64"),))], {})
    track = pe.Track(read_circuit(drawing, design_road(drawing, None, None, None, None, None, None)), None)
    race = pe.Race(game, track, countdown=0, laps=99)
    game.camera.z = -400
    for index in range(vehicles):
        race.add(pe.Mesh.cube(), t=index / vehicles)
    for _ in range(props):
        race.spin(game.spawn(pe.Mesh.cube()), bob=0.2)


def _solids(game: pe.Game, engine: Any, sliding: int, fixed: int = 0, cars: int = 0) -> None:
    """Stacks of four boxes, side by side, that never come to rest."""
    game.use_physics(engine)
    game.camera.z = -400
    game.spawn(position=(0, -1, 0), body=pe.Body.box((900, 2, 90), static=True, friction=0))
    box, post = pe.Body.box(1, friction=0, damping=0), pe.Body.box(1, static=True)
    for index in range(sliding):
        game.spawn(pe.Mesh.cube(), position=(index // 4, 0.5 + index % 4, 0), body=box).body.velocity = (2, 0, 0)
    for index in range(fixed):
        game.spawn(position=(2 * index, 9, 0), body=post)
    for index in range(cars):
        game.spawn(position=(5 * index, 0, 9), body=pe.Body.car()).body.velocity = (0, 0, 5)


def _script(game: pe.Game, count: int, setup: Callable[[pe.Game], object]) -> None:
    class Walker(pe.GameObject):
        def update(self, dt: float) -> None:
            self.position += pe.Vec3(min(self.x, 0.0), 0, 1) * dt
            self.yaw += 1 if game.tick % 2 else -1

    setup(game)
    for _ in range(count):
        game.spawn(pe.Mesh.cube(), position=(0, 0, _BEHIND), cls=Walker)


def _plain_scenes() -> Iterator[Callable[[pe.Game], object]]:
    yield lambda game: None
    for layers in (0.2, 1, 3):
        yield partial(_walls, layers=layers, color="red")
        yield partial(_textured, layers=layers)
    yield partial(_walls, layers=1, lit=True, foggy=True)
    yield partial(_walls, layers=2, color=(255, 0, 0, 99))
    yield partial(_walls, layers=1, cells=24, lit=True)
    yield partial(_walls, layers=1, cells=70, back=True)
    yield partial(_textured, layers=1, look={"foggy": True})
    yield partial(_textured, layers=2, look={"cutout": True})
    yield partial(_textured, layers=2, look={"blend": "alpha"})
    yield partial(_textured, layers=1, look={"cells": 60})
    yield partial(_textured, layers=2, side=16)
    yield partial(_textured, layers=1, filter="bilinear")
    yield partial(_textured, layers=2, mipmaps=True)
    yield partial(_textured, layers=1, mipmaps=True, filter="bilinear")
    yield partial(_textured, layers=4, look={"hidden": True})
    yield partial(_textured, layers=3, look={"hidden": True, "foggy": True}, filter="bilinear")
    yield partial(_textured, layers=2, look={"cells": 30, "foggy": True}, mipmaps=True, filter="bilinear")
    yield partial(_balls, count=100, segments=10, size=1.5, texture=_texture(256, mipmaps=True, filter="bilinear"))
    for textured in (False, True):
        yield partial(_valley, textured=textured)
    yield partial(_balls, count=1, segments=12, size=5)
    yield partial(_balls, count=4, segments=24, size=6, texture=_texture())
    yield partial(_balls, count=36, segments=16, size=1.5)
    yield partial(_balls, count=36, segments=24, size=0.1)
    yield partial(_balls, count=36, segments=24, size=0.6, lit=False)
    yield partial(_balls, count=36, segments=12, size=0.6, faceted=True)
    yield from (partial(_views, count=4, side=0.5), partial(_views, count=24, side=0.02))
    yield partial(_lights, count=200, depth=-_BEHIND)
    yield partial(_lights, count=3, depth=8, setup=partial(_balls, count=36, segments=24, size=0.2))
    yield partial(_lights, count=3, depth=9, setup=partial(_walls, layers=1, lit=True))
    for way in ("alike", "colour", "texture"):
        yield partial(_cubes, count=100 if way == "texture" else 300, way=way)
    yield partial(_cubes, count=300, way="alike", moving=True)
    for moving in (False, True):
        yield partial(_cubes, count=600, way="alike", moving=moving, depth=-_BEHIND)
    yield partial(_crowd, count=1500, depth=10, static=True)
    yield partial(_crowd, count=3000, depth=-_BEHIND, static=False)
    yield partial(_land, cells=16, size=200)
    yield partial(_land, cells=120, size=400)
    for count, depth, size in ((4000, -_BEHIND, 1), (1500, 10, 0.05), (100, 10, 1.5)):
        yield partial(_particles, count=count, depth=depth, size=size)
    for changing in (False, True):
        yield partial(_text, lines=20, changing=changing)
    yield from (_panels, _rooms, partial(_rooms, foggy=True), _triggers, _characters, _shadows)
    yield from (_shadows_on_solids, _tweens, _sounds, partial(_skinned, count=4, joints=4, segments=24, shapes=8))
    for count, joints, segments in ((4, 4, 24), (10, 40, 4), (40, 2, 4)):
        yield partial(_skinned, count=count, joints=joints, segments=segments)
    for vehicles, props in ((12, 0), (1, 0), (1, 100)):
        yield partial(_race, vehicles=vehicles, props=props)
    yield partial(_script, count=100, setup=lambda game: None)
    yield partial(_script, count=10, setup=partial(_walls, layers=1))


def trials() -> list[Trial]:
    return [
        *map(Trial, _plain_scenes()),
        _retro(partial(_textured, layers=2, look={"cells": 6})),
        _retro(partial(_balls, count=25, segments=16, size=0.6)),
        *(_retro(partial(_valley, textured=True), switch) for switch in ("measure", "compare")),
        *(Trial(partial(_solids, engine="box2d", sliding=n, fixed=fixed), "pyb2d3") for n, fixed in ((40, 0), (2, 99))),
        Trial(partial(_solids, engine="bullet", sliding=30), "pybullet"),
        Trial(partial(_solids, engine="bullet", sliding=0, cars=6), "pybullet"),
    ]
