"""Calls the whole public interface wrongly. It runs as a program, so that a crash or a hang is a finding.

    python -m hostile.sweep '{"physics": "bullet"}' 'Body|Physics'

The arguments are the game's options, a pattern for the names to try, n to try only one case in n, and which of the n
slices that is. It writes files in the working folder; the last line of trail.txt is the call that crashed.
"""

import faulthandler
import json
import re
import reprlib
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from hostile.interface import entries
from hostile.stage import Stage, open_game, restart, write_files
from hostile.values import as_numbers, bad_values, layouts

import pyengine as pe

_PATIENCE = 120  # seconds for one entry, under a sanitiser on a busy machine
# Python's own words, where they do name the cause.
_PLAIN_ERRORS = re.compile(
    "truth value of an|too large to convert|divided by zero|division by zero|tuple index out of range"
    "|index-sized integer|Unable to allocate|surrogates not allowed"
)
# These are right to refuse the examples, or take a file that the stage lacks.
_MAY_REFUSE = re.compile(
    r"\.(animation|node|body|physics|errors|control|gear|rpm|wheels_down|add_scenery|use_physics)$|^Resources\.|^Retro\."
)


def is_clear(error):
    return isinstance(error, pe.EngineError | TypeError) or bool(_PLAIN_ERRORS.search(str(error)))


class Trial:
    """Of the entries of one class, in one game that is emptied between calls."""

    def __init__(self, options, stride, first, trail):
        self.options, self.stride, self.first, self.trail = options, stride, first, trail
        self.game, self.faults, self.calls = open_game(**options), [], 0

    def set_up(self):
        if self.game.has_physics != ("physics" in self.options):
            self.game.close()
        if self.game.state == "close":
            self.game = open_game(**self.options)
        restart(self.game)
        self.stage = Stage(self.game)
        self.subject = self.entry.subject(self.stage)
        self.good = self.entry.examples(self.stage, self.subject)

    @contextmanager
    def case(self, what):
        self.calls += 1
        print(self.entry.name, what, file=self.trail, flush=True)
        try:
            yield
        except Exception as error:
            self.faults.append(f"{self.entry.name} {what}: {type(error).__name__}: {ascii(str(error))[:150]}")
            self.set_up()

    def attempt(self, action, *arguments):
        """Whether it was accepted, and its result."""
        try:
            return True, action(*arguments)
        except Exception as error:
            if not is_clear(error):
                raise
            return False, None

    def call(self, **changes):
        return self.entry.call(self.subject, self.good | changes)

    def play(self, made):
        self.attempt(self.stage.use, self.subject if isinstance(self.subject, pe.Scenery) else made)
        if self.game.state != "close" and self.game.camera.near < self.game.camera.far:
            self.game.step(2)

    def standing(self):
        return self.game.state_hash(), [(asset.name, asset.bytes) for asset in self.game.memory.assets]

    def is_due(self):
        """True of one case in `stride`, and of other cases in each entry."""
        return next(self.counter) % self.stride == 0

    def run(self, entry):
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        self.entry, self.counter = entry, count(zlib.crc32(entry.name.encode()) + self.first)
        self.set_up()
        with self.case("as it should be"):
            try:
                made = self.call()
            except pe.EngineError:
                if not _MAY_REFUSE.search(self.entry.name):
                    raise
                return
            self.play(made)
            if isinstance(made, np.ndarray) and self.subject is not None:
                self.try_spoiling(made)
        self.set_up()
        for name in self.good:
            self.try_bad_values(name)
        for name in self.good:
            self.try_layouts(name)
        self.try_at_the_wrong_time()

    def try_bad_values(self, name):
        for find in bad_values(self.good[name]):
            if not self.is_due():
                continue
            value = find(self.stage) if isinstance(find, attrgetter) else find
            if name == "ticks" and (value is None or (isinstance(value, int) and value > 1)):
                continue  # as long as it was asked to be
            with self.case(f"{name}={reprlib.repr(value)!a}"):
                before = self.standing()
                accepted, made = self.attempt(partial(self.call, **{name: value}))
                if not accepted:
                    assert self.standing() == before, "it was refused, yet it changed the game"
                    continue
                assert self.entry.name == "Track.place" or not self.is_foreign(value), "it took another game's object"
                self.play(made)
                self.set_up()

    def is_foreign(self, value):
        return isinstance(value, pe.GameObject) and value.game is not self.game and "." in self.entry.name

    def try_layouts(self, name):
        """Each gives what the plain array does, though the script then overwrites and frees it."""
        if (numbers := as_numbers(self.good[name])) is None or self.game.has_physics:  # an engine remembers its past
            return
        plain = cache(lambda: self.outcome(name, numbers.copy(), id))
        for layout, given in layouts(numbers).items():
            if self.is_due():
                with self.case(f"{name} {layout}"):
                    assert self.outcome(name, given, _spoil) == plain(), "it differs from the plain array's result"

    def outcome(self, name, given, afterwards):
        self.set_up()
        accepted, made = self.attempt(partial(self.call, **{name: given}))
        afterwards(given)
        self.play(made)
        return accepted, [each.position for each in self.game._runtime.scene.entities], self.game.screenshot().tobytes()

    def try_spoiling(self, array):
        """Only a crowd's arrays may be written, and none freed."""
        before = array.copy()
        _spoil(array)
        assert array.shape == before.shape, "it was resized"
        assert np.array_equal(array, before) != isinstance(self.subject, pe.Crowd), "it was made writable"
        self.play(self.subject)

    def try_at_the_wrong_time(self):
        for time in (self.destroyed, self.scene_changed, self.closed, self.in_a_tick, self.in_a_thread, self.unmade):
            if self.is_due():
                with self.case(time.__name__):
                    self.set_up()
                    made = time()
                    if self.game.state != "close":
                        self.play(made)

    def destroyed(self):
        for each in (self.subject, *vars(self.stage).values(), *self.good.values()):
            if hasattr(each, "destroy") and not isinstance(each, type):
                each.destroy()
        return self.attempt(self.call)[1]

    def scene_changed(self):
        restart(self.game)
        return self.attempt(self.call)[1]

    def closed(self):
        self.game.close()
        self.attempt(self.call)

    def in_a_tick(self):
        self.game.after(0, lambda: self.attempt(self.call))

    def in_a_thread(self):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(self.attempt, self.call).result()[1]

    def unmade(self):
        """As a subclass that skips `__init__` would be. Python's own error names the attribute that is missing."""
        with suppress(AttributeError):
            self.attempt(lambda: self.entry.call(type(self.subject).__new__(type(self.subject)), self.good))


def _spoil(array):
    with suppress(ValueError):
        array.flags.writeable = True
        array[...] = 77
    with suppress(ValueError):
        array.resize(0, refcheck=False)


def run(group, options, stride, first, trail):
    trial = Trial(options, stride, first, trail)
    for entry in group:
        trial.run(entry)
    trial.game.close()
    return trial


def chosen(options, pattern):
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)
    write_files()
    with open_game(**options) as game:
        return [entry for entry in entries(Stage(game)) if re.match(pattern, entry.name)]


def main(options="{}", pattern="", stride=1, first=0):
    faulthandler.enable()
    options = json.loads(options)
    with Path("trail.txt").open("w") as trail:
        groups = groupby(found := chosen(options, pattern), lambda entry: entry.name.rpartition(".")[0])
        trials = [run(group, options, int(stride), int(first), trail) for _, group in groups]
    print(*(fault for trial in trials for fault in trial.faults), sep="\n", file=sys.stderr)
    print(f"{sum(trial.calls for trial in trials):,} calls of {len(found)} entries")
    return any(trial.faults for trial in trials) or not trials


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
