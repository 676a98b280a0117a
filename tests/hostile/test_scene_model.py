"""Random scripts, played on a game and on a plain model of its scene."""

import numpy as np
import pytest
from helpers import flat, small_game
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import pyengine as pe

numbers = st.integers(0, 999)
LOOKS = [flat(texture=pe.Texture(np.full((8, 8), shade), name=f"paint {shade}")) for shade in range(3)]


class Plain:
    def __init__(self, handle, parent, look):
        self.handle, self.parent, self.look = handle, parent, look
        self.position, self.yaw, self.scale = np.zeros(3), 0, 1
        self.visible = self.exists = True
        self.updates = 0

    def line(self):
        return [self, *(self.parent.line() if self.parent else [])]

    def matrix(self):
        own, cos, sin = np.eye(4), np.cos(np.radians(self.yaw)), np.sin(np.radians(self.yaw))
        own[:3, :3], own[:3, 3] = self.scale * np.array([(cos, 0, sin), (0, 1, 0), (-sin, 0, cos)]), self.position
        return self.parent.matrix() @ own if self.parent else own


class Counting(pe.GameObject):
    updates = farewells = 0

    def update(self, dt):
        self.updates += 1

    def on_destroy(self):
        self.farewells += 1


class Scripts(RuleBasedStateMachine):
    """Each deed is done either at once or inside a tick, before the objects' updates."""

    def __init__(self):
        super().__init__()
        self.game, self.things = small_game((8, 8)), []

    @initialize()
    def start(self):
        self.game.camera.z, self.game.camera.far = 1e5, 1e6  # where it sees all
        self.spawn(None, 0, in_tick=False)

    def teardown(self):
        self.game.close()
        assert not self.game.memory.assets
        assert {thing.handle.farewells for thing in self.things} <= {1}

    def pick(self, number):
        return None if number is None else self.things[-1 - number % len(self.things)]

    def living(self):
        return [thing for thing in self.things if thing.exists]

    def do(self, deed, in_tick, *needs, refusal=None):
        def attempt():
            if error := refusal if all(thing is None or thing.exists for thing in needs) else pe.StateError:
                with pytest.raises(error):
                    deed()
            else:
                deed()

        if not in_tick:
            return attempt()
        older = self.living()
        self.game.after(0, attempt)
        self.game.step()
        for thing in older:
            thing.updates += thing.exists
        shown = [each for each in self.living() if each.look and all(above.visible for above in each.line())]
        assert (self.game.stats.visible, self.game.stats.triangles) == (len(shown), 12 * len(shown))
        return None

    @rule(parent=st.none() | numbers, look=st.integers(0, 2), in_tick=st.booleans())
    def spawn(self, parent, look, in_tick):
        parent = self.pick(parent)

        def deed():
            made = self.game.spawn(pe.Mesh.cube(), material=LOOKS[look], parent=parent and parent.handle, cls=Counting)
            self.things.append(Plain(made, parent, LOOKS[look]))

        self.do(deed, in_tick, parent)

    @rule(number=numbers, in_tick=st.booleans())
    def destroy(self, number, in_tick):
        root = self.pick(number)

        def deed():
            root.handle.destroy()
            for thing in [each for each in self.things if root in each.line()]:
                thing.exists = False

        self.do(deed, in_tick)

    @rule(number=numbers, parent=st.none() | numbers, in_tick=st.booleans())
    def link(self, number, parent, in_tick):
        thing, parent = self.pick(number), self.pick(parent)

        def deed():
            thing.handle.parent = parent and parent.handle
            thing.parent = parent

        self.do(deed, in_tick, thing, parent, refusal=pe.BadValueError if parent and thing in parent.line() else None)

    @rule(
        number=numbers,
        change=st.tuples(st.just("position"), st.tuples(*[st.integers(-9, 9)] * 3))
        | st.tuples(st.just("yaw"), st.integers(-720, 720))
        | st.tuples(st.just("scale"), st.sampled_from([0.5, 1.25, -1]))
        | st.tuples(st.just("visible"), st.booleans()),
        in_tick=st.booleans(),
    )
    def change(self, number, change, in_tick):
        thing = self.pick(number)
        self.do(lambda: [setattr(each, *change) for each in (thing.handle, thing)], in_tick, thing)

    @rule(number=numbers, name=st.sampled_from(["x", "yaw", "scale"]), in_tick=st.booleans())
    def spoil(self, number, name, in_tick):
        thing = self.pick(number)
        self.do(lambda: setattr(thing.handle, name, np.nan), in_tick, refusal=pe.BadValueError)

    @rule(number=numbers, look=st.sampled_from([None, *LOOKS]), in_tick=st.booleans())
    def show(self, number, look, in_tick):
        thing = self.pick(number)

        def deed():
            thing.handle.show(look and pe.Mesh.cube(), look)
            thing.look = look

        self.do(deed, in_tick, thing)

    @rule(number=numbers)
    def ask_where(self, number):
        """Not an invariant, because asking brings the transforms up to date."""
        if (thing := self.pick(number)).exists:
            assert np.array(thing.handle.world_matrix) == pytest.approx(thing.matrix(), abs=1e-9)

    @invariant()
    def they_agree(self):
        for thing in self.things:
            handle = thing.handle
            assert (handle.exists, handle.updates, handle.farewells) == (thing.exists, thing.updates, not thing.exists)
        for thing in self.living():
            assert thing.handle.parent is (thing.parent and thing.parent.handle)
            assert set(thing.handle.children) == {each.handle for each in self.living() if each.parent is thing}
        paints = sorted(asset.name for asset in self.game.memory.assets if asset.name.startswith("paint"))
        assert paints == sorted({thing.look.texture.name for thing in self.living() if thing.look})


TestScripts = Scripts.TestCase
TestScripts.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=40)
