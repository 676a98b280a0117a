"""The functions given to `game.on_close`."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from pyengine.base import checks
from pyengine.core.scene.nodes import Node
from pyengine.scene.callbacks import reaches_scene, tied, when_its_owner_goes
from pyengine.scene.schedule import Action


class _Hook(NamedTuple):
    action: Action
    run: Action
    scene: int  # how many had ended before its own


class CloseHooks:
    """Each runs once, when its scene ends, while that still stands.

    A hook of the first scene that uses nothing in it is the whole game's, such as one that saves progress, and
    waits for the close, or for a restart to register it anew.
    """

    def __init__(self, camera: Node) -> None:
        self._hooks: list[_Hook] = []
        self._camera, self._scene = camera, 0

    def add(self, action: Action) -> None:
        code = getattr(checks.callback("the callback", action), "__code__", action)
        self._run(lambda old: old.scene < self._scene and getattr(old.action, "__code__", old.action) == code)
        self._hooks.append(_Hook(action, tied(action), self._scene))
        when_its_owner_goes(action, self._forget, action)

    def _forget(self, action: Action) -> None:
        self._hooks = [hook for hook in self._hooks if hook.action is not action]

    def end_scene(self) -> None:
        ending, self._scene = self._scene, self._scene + 1
        self._run(lambda hook: hook.scene == ending and (ending > 0 or reaches_scene(hook.action, self._camera)))

    def end_game(self) -> None:
        self._run(lambda hook: True)

    def _run(self, is_due: Callable[[_Hook], bool]) -> None:
        """In order, and each even if another fails."""
        hooks, self._hooks = self._hooks, []
        with ExitStack() as due:
            for hook in reversed(hooks):
                if is_due(hook):
                    due.callback(hook.run)
                else:
                    self._hooks.insert(0, hook)
