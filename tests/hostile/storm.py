"""Plays games in which every number is finite and absurd. It runs as a program: `python -m hostile.storm FIRST END`.

The sweep spoils one argument at a time. Here they pile up, and the game must go on, and then draw another scene
as a new game would.
"""

import faulthandler
import os
import random
import sys
import warnings

import numpy as np
from hostile.stage import Stage, open_game, restart, write_files

import pyengine as pe
from pyengine.core.base import simd
from pyengine.render.retro import SWITCHES

_PATIENCE = 120  # seconds for one game
_SWITCHES = (*SWITCHES, "measure", "compare", "table_length", "depth_ratio")
_GAMES = [
    {},
    {"platform": "ps1"},
    {"physics": "bullet"},
    {"transform": "fixed", "size": (133, 7), "tick_rate": 1000},
    {"physics": "box2d"},
    {"platform": "handheld", "stereo": "side-by-side", "budget": "warn"},
    {"size": (1, 1), "tick_rate": 1},
    {"physics": "box2d", "plane": "xz", "tick_rate": 7},
]


class Storm:
    def __init__(self, game, chance):
        self.game, self.stage, self.chance, self.pick = game, Stage(game), chance, chance.choice
        self.nodes, self.wildness = [game.camera], chance.choice([0.05, 0.2, 0.5])

    def size(self):
        if self.chance.random() > self.wildness:
            return self.chance.uniform(0.1, 3)
        power = self.pick([self.chance.uniform(-most, most) for most in (3, 6, 12, 40, 308)])
        return self.pick([0.0, 1e-320, 1.7e308, 3.4e38, 2.0**31, *[10**power] * 12])

    def number(self):
        return self.size() * self.pick([-1, 1])

    def rows(self, count, columns=3):
        return [[self.number() for _ in range(columns)] for _ in range(count)]

    def point(self):
        return self.rows(1)[0]

    def flag(self):
        return self.chance.random() < 0.5

    def node(self):
        return self.pick([node for node in self.nodes if node.exists])

    def texture(self):
        pixels = np.full((self.pick([1, 2, 3, 8, 64]), self.pick([1, 5, 16, 256]), 4), self.pick([0, 128, 255]))
        return pe.Texture(pixels, filter=self.pick(["nearest", "bilinear"]), mipmaps=self.flag())

    def material(self):
        return pe.Material(
            texture=self.texture() if self.flag() else None,
            blend=self.pick([None, None, "alpha", "add", "subtract"]),
            billboard=self.pick([None, None, None, "upright", "screen"]),
            **{name: self.flag() for name in ("lit", "cutout", "two_sided", "fog")},
        )

    def mesh(self):
        if self.flag():
            return self.pick([pe.Mesh.cube(), pe.Mesh.plane(12, min(self.size(), 1e38)), pe.Mesh.sphere(8)])
        return pe.Mesh(self.rows(4), [(0, 1, 2), (2, 1, 3), (0, 3, 1), (0, 0, 1)], self.rows(4, 2), self.rows(4))

    def visual(self):
        mesh = self.mesh()
        sides = pe.Sides(pe.Model([(mesh, self.material())] * 3))
        return self.pick([mesh, mesh, mesh, pe.Backdrop(mesh, 0.5), pe.Lod([(mesh, self.size() or 1), (sides, None)])])

    def body(self):
        options = self.pick([{}, {}, {"static": True}, {"kinematic": True}, {"trigger": True}, {"upright": True}])
        options |= {"mass": self.pick([1e-6, 1, 1, 1e9]), "restitution": self.pick([0, 1])}
        return self.pick(
            [
                lambda: pe.Body.box([self.size() for _ in range(3)], **options),
                lambda: pe.Body.sphere(self.size(), **options),
                lambda: pe.Body.capsule(radius := self.size(), 2 * radius + self.size(), **options),
                lambda: pe.Body.hull(self.rows(self.pick([3, 4, 9])), **options),
                lambda: pe.Body.mesh(self.mesh()),
                lambda: pe.Body.car(),
            ]
        )()

    # What it does at random

    def do_spawn(self):
        place = {"position": self.point(), "scale": self.point(), "parent": self.pick([None, None, self.node()])}
        self.nodes.append(self.game.spawn(self.visual(), material=self.material(), **place))

    def do_spawn_a_body(self):
        place = {
            "position": self.point(),
            "scale": self.pick([1, 1, self.point()]),
            "parent": self.pick([None, None, self.node()]),
        }
        self.nodes.append(self.game.spawn(body=self.body(), cls=Listener, **place))

    def do_spawn_many(self):
        yaws, scales = self.rows(2, 5)
        options = {"yaws": yaws, "scales": scales, "static": self.flag(), "material": self.material()}
        self.game.spawn_many(self.visual(), self.rows(5), **options).draw_distance = self.size()

    def do_spawn_a_horde(self):
        """Enough for culling to build its tree."""
        if len(self.nodes) < 600:
            self.nodes += [self.game.spawn(pe.Mesh.quad(), position=self.point()) for _ in range(600)]

    def do_draw_between_ticks(self):
        self.game._runtime.tick(live=True)
        self.game._runtime.draw(self.chance.random(), live=True)

    def do_emit(self):
        numbers = {
            name: min(self.size(), 1e9) for name in ("life", "speed", "size", "radius", "drag", "spin", "inherit")
        }
        options = {"gravity": self.point(), "rate": self.size() * 60, "parent": self.node(), "texture": self.texture()}
        self.nodes.append(self.game.emit(capacity=9, **numbers, **options))

    def do_move(self):
        setattr(self.node(), self.pick(["position", "scale", "world_position"]), self.point())

    def do_set(self):
        setattr(self.node(), self.pick(["x", "y", "z", "yaw", "pitch", "roll", "order_bias", "scale"]), self.number())

    def do_link(self):
        self.node().parent = self.pick([None, self.node()])

    def do_look(self):
        self.game.camera.look_at(self.node(), self.point())

    def do_destroy(self):
        if (node := self.node()) is not self.game.camera:
            node.destroy()

    def do_set_the_lens(self):
        camera = self.game.camera
        camera.near, camera.far = sorted([self.pick([1e-6, 0.1, 0.1, 5]), self.pick([2e-6, 1, 1000, 1e12])])
        camera.fov, camera.eye_distance = self.pick([0.1, 60, 60, 179]), self.pick([0, 0.2, 1e6])
        camera.convergence = self.pick([1e-3, 8, 1e12])

    def do_set_the_air(self):
        self.game.sun, self.game.fog = pe.Sun(self.point()), pe.Fog("red", *sorted(self.rows(1, 2)[0]))

    def do_set_a_switch(self):
        retro = self.game.retro
        retro.table_length, retro.depth_ratio = self.pick([1, 4096, 65536]), 1.05 + self.size()
        setattr(retro, self.pick(_SWITCHES[:-2]), self.flag())

    def do_debug(self):
        self.game.debug.frozen = self.flag()
        self.game.debug.view = self.pick([None, "wireframe", "bounds", "overdraw", "physics"])

    def do_show_widgets(self):
        hud, (position, size, *area) = self.game.hud, self.rows(4, 2)
        hud.marker(self.node(), hud.sprite(self.texture(), position, size=size), area=area)
        hud.text("a\nb", size, scale=self.size())

    def do_push(self):
        if isinstance(node := self.node(), pe.GameObject):
            node.body.apply_impulse(self.point(), self.point())
            node.body.spin = self.point()

    def do_ask(self):
        physics = self.game.physics
        physics.keep_near(self.node(), distance=self.size())
        physics.raycast(self.point(), self.point(), self.size(), ignore=self.pick([None, *self.nodes[-1:]]))
        physics.overlapping(self.body(), self.point())
        physics.gravity = self.point()

    def do_race(self):
        self.nodes.append(vehicle := self.stage.vehicle)
        if vehicle.exists:
            self.stage.race.watch(vehicle, self.pick(["chase", "cockpit", "trackside"]), glide=self.flag())
            self.pick([vehicle.push, vehicle.teleport, lambda at: vehicle.put(0.5, at[0])])(self.point())
            self.stage.race.patrol(self.node(), t=0.5, speed=self.number(), sway=self.number(), radius=self.size())

    def do_animate(self):
        self.nodes += [self.stage.actor, self.stage.actor.node("arm")]
        self.stage.actor.animation.play("wave", speed=self.number(), fade=self.size())

    def do_enter_a_grid(self):
        grid = self.stage.grid
        grid.even_angles, grid.top_down = self.flag(), self.flag()
        grid.slide_door((2, 1), self.chance.random(), self.size())
        grid.cast(self.point(), self.point())

    def do_cast_a_shadow(self):
        ground = self.pick([None, self.stage.track, self.stage.terrain])
        self.nodes.append(pe.blob_shadow(self.node(), (self.size(), self.size()), ground=ground))

    def blow(self, rounds):
        deeds = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        deeds = [*self.chance.sample(deeds, 8), self.do_spawn, self.do_move]
        deeds += [self.do_spawn_a_body] * (3 * self.game.has_physics)
        for _ in range(rounds):
            try:
                self.pick(deeds)()
            except (pe.EngineError, TypeError) as error:
                if isinstance(error, TypeError) and "must be a GameObject" not in str(error):
                    raise  # the deed itself is out of date
                continue
            self.game.step()
        self.game.state_hash(), self.game.stats.by_object()


class Listener(pe.GameObject):
    def on_collision(self, contact):
        pass


def play(seed, **options):
    chance = random.Random(seed)
    simd.select(chance.choice(simd.available()))
    os.environ["PYENGINE_THREADS"] = chance.choice("1113")
    options = options or _GAMES[seed % len(_GAMES)]
    with open_game(**options) as game, open_game(**options | {"physics": None, "plane": None}) as unharmed:
        Storm(game, chance).blow(40)
        restart(game)
        game.debug.view, game.debug.frozen = None, False
        for name in _SWITCHES:
            setattr(unharmed.retro, name, getattr(game.retro, name))
        for each in (game, unharmed):
            Stage(each).use(pe.Mesh.cube())
        assert game.screenshot() == unharmed.screenshot(), "the storm left a mark on the next scene"


def main(first, end, renderer=None):
    faulthandler.enable()
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)
    write_files()
    for seed in range(int(first), int(end)):
        print("seed", seed, flush=True)
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        play(seed, **{"renderer": renderer} if renderer else {})


if __name__ == "__main__":
    main(*sys.argv[1:])
