"""Every public callable and property, with arguments that are right for it."""

import inspect
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from gltf_builder import TRIANGLE
from hostile.stage import MAZE

import pyengine as pe
from pyengine.math import fixed
from pyengine.physics.body import BodyOptions
from pyengine.scene.emitter import ParticleOptions

# How a script comes by an instance of each class that has methods or properties.
SUBJECTS = {
    "Game": lambda s: s.game,
    "GameObject": lambda s: s.thing,
    "Actor": lambda s: s.actor,
    "Camera": lambda s: (s.thing, s.emitter, s.game.camera)[-1],
    "Emitter": lambda s: s.emitter,
    "Crowd": lambda s: s.crowd,
    "Animation": lambda s: s.actor.animation,
    "Timer": lambda s: s.game.every(0.01, int),
    "Tween": lambda s: s.game.spin(s.thing),
    "Orbit": lambda s: s.game.orbit(s.thing),
    "Input": lambda s: s.game.player(0),
    "Mouse": lambda s: s.game.input.mouse,
    "View": lambda s: (s.thing, s.game.add_view(rect=(0, 0, 0.5, 1)))[-1],
    "Light": lambda s: (s.thing, s.game.add_light())[-1],
    "Hud": lambda s: s.game.hud,
    "Text": lambda s: s.game.hud.text("a"),
    "Sprite": lambda s: s.sprite,
    "Button": lambda s: s.game.hud.button("a", int),
    "MapMarker": lambda s: s.game.hud.marker(s.thing, s.sprite, area=((0, 0), (1, 1))),
    "Audio": lambda s: s.game.audio,
    "Voice": lambda s: s.game.audio.play(s.sound),
    "Retro": lambda s: (s.thing, s.game.retro)[-1],
    "Debug": lambda s: (s.thing, s.game.debug)[-1],
    "Overlay": lambda s: s.game.overlay,
    "Stats": lambda s: s.game.stats,
    "SaveFile": lambda s: s.game.save_file("a"),
    "Physics": lambda s: (s.thing, s.game.physics)[-1],
    "RigidBody": lambda s: (s.vehicle if s.game.physics.engine == "bullet" else s.thing).body,
    "Race": lambda s: s.vehicle.race,
    "Vehicle": lambda s: s.vehicle,
    "Track": lambda s: s.track,
    "Ghost": lambda s: pe.Ghost.load("a.ghost"),
    "GridMap": lambda s: s.grid,
    "Mesh": lambda s: s.mesh,
    "Model": lambda s: s.model,
    "Texture": lambda s: s.texture,
    "Sound": lambda s: s.sound,
    "Font": lambda s: pe.Font(s.texture, cell=(4, 4)),
    "Resources": lambda s: pe.Resources("."),
    "Heightmap": lambda s: s.heightmap,
    "Terrain": lambda s: s.terrain,
    "Scenery": lambda s: pe.Scenery(),
    "Places": lambda s: pe.Places(TRIANGLE),
    "Sky": lambda s: pe.Sky,
    "Body": lambda s: pe.Body.box(1),
    "Vec2": lambda s: pe.Vec2(1, 2),
    "Vec3": lambda s: pe.Vec3(1, 2, 3),
    "Quat": lambda s: pe.Quat.from_angles(10, 20),
    "Mat3": lambda s: pe.Mat3.rotate(10),
    "Mat4": lambda s: pe.Mat4.scale(2),
    "Fixed": lambda s: fixed.Fixed(2),
    "FixedVec3": lambda s: fixed.FixedVec3(1, 2, 3),
    "FixedMat4": lambda s: fixed.FixedMat4(pe.Mat4()),
}
_OF_A_CHARACTER = {f"RigidBody.{each}" for each in ("walk", "jump", "grounded", "ground")}
NEED_PHYSICS = ("Physics", "RigidBody")

# Classes that scripts do not call, and methods that only the engine does.
_MADE_BY_THE_ENGINE = """Animation Camera Contact Crowd Emitter GameObject RayHit Hud Input Key TrackMarker Physics
    Light Mouse View Orbit RaceEvent RigidBody Sky Sprite Text Timer Track Tween Vehicle Widget""".split()  # noqa: SIM905
_HOOKS = ("assemble", "on_collision", "on_collision_end", "update")
_OPERATORS = ("__add__", "__sub__", "__rsub__", "__mul__", "__truediv__", "__matmul__", "__getitem__", "__lt__")
_OPEN_KEYWORDS = {
    "Game.emit": ParticleOptions.__annotations__,
    "Body.sphere": BodyOptions.__annotations__,
    "Game.tween": ("position", "yaw"),
    "run": ("headless", "renderer"),
}

# By "Owner.callable.parameter", else by "Owner.parameter", else by "parameter". A function is given the Stage.
_EXAMPLES = {
    """t dt angle degrees half_angle height time seconds radius other_radius distance length rate top_speed
    low high x y z speed current smooth_follow.target smooth_follow_angle.target angle_difference.angle
    angle_difference.target clamp.value Body.box.size Game.emit.size Fog.start __mul__ __truediv__
    Fixed.other Fixed.__add__ Fixed.__sub__ Fixed.__rsub__ __lt__ factors yaws scales Race.to Race.offset
    draw_distance limit share Terrain.repeat Terrain.detail""": 0.5,
    """count keys raw h __getitem__ ticks seed tick_rate Track.lane Track.lanes Track.from_svg.banking
    impostor.sides Body.capsule.height Sky.distance""": 1,
    "Fog.end impostor.size Heightmap.size Track.from_svg.width Terrain.cell": 8,
    """point target position direction axis offset origin other normal velocity acceleration center other_center corner
    opposite facing to_target value force impulse torque at step __add__ __sub__ __rsub__ __matmul__ Quat.__mul__
    translation gravity""": (1.25, 1.0, 1.5),
    """size Vec2.other Vec2.__add__ Vec2.__sub__ Vec2.__rsub__ Mat3.offset Hud.position touch gte_project.offset""": (
        2,
        1,
    ),
    "gte_project.translation": (0, 0, 9),
    "cell GridMap.cell": (2, 1),
    "Font.cell Game.size": (4, 4),
    "Font.size Sound.rate Body.step Body.triangles Game.record Game.replay": None,
    "color end_color zenith horizon haze cliff Sky.ground": (10, 20, 30),
    "positions points vertices values profile Mesh.normals Mesh.colors from_raw.raw heights Texture.source": TRIANGLE,
    "gte_project.rotation Mat3.rows": np.eye(3, dtype=int),
    "Mat4.rows": np.eye(4),
    "Crowd.positions": np.ones((2, 3)),
    "Crowd.yaws Crowd.scales Sound.source": (0.5, 1.0),
    "triangles": [(0, 1, 2)],
    "uvs line_texture.points": np.eye(3, 2),
    "poses": [(0, 0, 0, 0, 0, 0, 0, 1)],
    "cells": MAZE,
    "area": ((0, 0), (1, 1)),
    "layers hits": (0,),
    "name text control": "a",
    "kind": "lap",
    "Game.spin.axis": "y",
    "Game.follow_path.repeat Game.tween.repeat": "once",
    "weight strength notches": 0.5,
    "number": 1,
    "rect": (0, 0, 0.5, 0.5),
    "Game.add_view.size Game.add_view.rect Pad.player Game.add_light.cone": None,
    "View.ray.point View.from_screen.point Hud.point Mouse.offset Mouse.position": (2, 1),
    "Orbit.stick": (0, 1),
    "Body.shape": "box",
    "front": (0, 0, 1),
    "Body.size": (1, 1, 1),
    "Body.character.step": 0.3,
    "clip": "wave",
    "engine": "box2d",
    "folder": ".",
    "Game.headless run.headless": True,
    "Game.renderer run.renderer": "software",
    "Actor.node.name": "arm",
    "load_model.path Resources.model.name": "a.glb",
    "Heightmap.path Resources.name": "a.png",
    "Track.path": "a.svg",
    "Track.from_curve.path": "curve.obj",
    "Track.from_curve.curve": "road",
    "Track.from_points.points": [(0, 0, 0), (90, 0, 0), (150, 9, 90)],
    "Track.from_points.width Track.from_curve.width Track.steps": 8,
    "Track.from_points.banking": 0.5,
    "GridMap.path": "a.txt",
    "Ghost.load.path": "a.ghost",
    "Ghost.save.path": "b.ghost",
    "kinds SaveFile.data": {},
    "Ghost.data": lambda s: pe.Ghost.load("a.ghost").to_data(),
    "action update drive setup on_click reader": lambda s: lambda *_: None,
    "game": lambda s: s.game,
    "visual mesh": lambda s: s.mesh,
    "meshes": lambda s: [s.mesh],
    "model": lambda s: s.model,
    "parts": lambda s: [(s.mesh, pe.Material())],
    "levels": lambda s: [(s.mesh, 5)],
    "material": lambda s: pe.Material(),
    "texture Font.source": lambda s: s.texture,
    "faces": lambda s: [s.texture] * 6,
    "sound sounds": lambda s: s.sound,
    "owner thing node viewer players ignore Hud.target Game.target parent": lambda s: s.thing,
    "GameObject.parent Vehicle.parent": lambda s: s.actor,
    "on": lambda s: s.sprite,
    "shape Game.body": lambda s: pe.Body.sphere(1),
    "track road": lambda s: s.track,
    "vehicle against": lambda s: s.vehicle,
    "ghost": lambda s: pe.Ghost.load("a.ghost"),
    "heightmap": lambda s: s.heightmap,
    "rotation Quat.other": lambda s: pe.Quat(),
    "matrix": lambda s: pe.Mat4(),
    "transform.matrix FixedMat4.__matmul__": lambda s: fixed.FixedMat4(pe.Mat4()),
    "FixedVec3.other FixedVec3.__add__ FixedVec3.__sub__": lambda s: fixed.FixedVec3(),
}
_EXAMPLE_OF = {key: value for keys, value in _EXAMPLES.items() for key in keys.split()}
_UNSIGNED = {  # compiled for speed, which leaves them without a signature
    "atan2": ("y", "x"),
    "lerp": ("other", "t"),
    "normalized": (),
    "Vec2": ("x", "y"),
    "Vec3": ("x", "y", "z"),
    "Quat": ("x", "y", "z"),
    "Mat3": ("rows",),
    "Mat4": ("rows",),
    "Fixed": ("x",),
    "FixedVec3": ("x", "y", "z"),
    "FixedMat4": ("matrix",),
    **dict.fromkeys(("sin", "cos", "exp"), ("x",)),
    **dict.fromkeys(("angle_between", "cross", "distance", "dot"), ("other",)),
    **{operator: (operator,) for operator in _OPERATORS},
}
OMITTED = object()


class Parameter(NamedTuple):
    name: str
    by_name: bool
    default: object = OMITTED


class Entry(NamedTuple):
    """`call(subject, arguments)` calls a function, or reads a property, or sets it."""

    name: str
    subject: Callable
    parameters: list[Parameter]
    call: Callable

    def examples(self, stage, subject):
        parts, found = self.name.removesuffix("=").split("."), {}
        for name, _, default in self.parameters:
            keys = [".".join([*parts, name]), f"{parts[0]}.{name}"]
            if self.name.endswith("="):
                default = getattr(subject, name)
            if default is None or default is OMITTED:
                keys.append(name)
            example = next((_EXAMPLE_OF[key] for key in keys if key in _EXAMPLE_OF), default)
            found[name] = example(stage) if getattr(example, "__name__", "") == "<lambda>" else example
        return found


def _parameters(name, function):
    try:
        found = [] if name.endswith("__") else list(inspect.signature(function).parameters.values())
    except ValueError:
        found = None
    if found is None or name.endswith("__"):
        return [Parameter(each, False) for each in _UNSIGNED[name.split(".")[-1]]]
    parameters = [
        Parameter(p.name, p.kind == p.KEYWORD_ONLY, OMITTED if p.default is p.empty else p.default)
        for p in found
        if p.kind != p.VAR_KEYWORD
    ]
    return parameters + [Parameter(each, True) for each in _OPEN_KEYWORDS.get(name, ())]


def _callable(name, subject, find, example):
    parameters = _parameters(name, example)

    def call(owner, arguments):
        given = [(each, arguments[each.name]) for each in parameters if arguments[each.name] is not OMITTED]
        keywords = {each.name: value for each, value in given if each.by_name}
        return find(owner)(*(value for each, value in given if not each.by_name), **keywords)

    return Entry(name, subject, parameters, call)


def _is_settable(example, member):
    try:
        setattr(example, member, getattr(example, member))
    except AttributeError:
        return False
    except (pe.EngineError, TypeError):
        return getattr(getattr(type(example), member), "fset", True) is not None
    return True


def _a_character(stage):
    return stage.game.spawn(body=pe.Body.character()).body


def _members(owner, example):
    kind = example if isinstance(example, type) else type(example)
    for member in dir(kind):
        name = f"{owner}.{member}"
        subject = _a_character if name in _OF_A_CHARACTER else SUBJECTS[owner]
        if (member.startswith("_") and member not in _OPERATORS) or member in _HOOKS:
            continue
        if member in _OPERATORS and not any(member in vars(base) for base in kind.__mro__[:-1]):
            continue
        if callable(getattr(kind, member)):
            yield _callable(name, subject, lambda it, member=member: getattr(it, member), getattr(example, member))
            continue
        yield Entry(name, subject, [], lambda it, _, member=member: getattr(it, member))
        if _is_settable(example, member):
            setter = lambda it, given, member=member: setattr(it, member, given[member])  # noqa: E731
            yield Entry(f"{name}=", subject, [Parameter(member, False)], setter)


def entries(stage):
    for module in (pe, pe.math, fixed, pe.effects):
        for name in module.__all__:
            public = getattr(module, name)
            if (module is not pe and hasattr(pe, name)) or not callable(public) or name in _MADE_BY_THE_ENGINE:
                continue
            if not (isinstance(public, type) and issubclass(public, Exception)):
                yield _callable(name, lambda s: None, lambda _, public=public: public, public)
    for owner, subject in SUBJECTS.items():
        if stage.game.has_physics or owner not in NEED_PHYSICS:
            yield from _members(owner, subject(stage))
