"""Fuzzes the file readers: python tools/fuzz.py [READER...] [--seconds S] [--first SEED]. Needs a POSIX system.

Trials run in a child process, so that a crash, a hang or a flood of memory is reported with its seed like any other
fault. `--seconds 0` repeats the first seed in this process, for a debugger.
"""

import argparse
import mmap
import os
import resource
import signal
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from fuzzing import trial
from samples import samples

LONGEST_TRIAL = 10  # seconds of CPU time
MOST_MEMORY = 4 << 30
SEED, LOADED, FAULTS = range(3)


def run_trials(kind: str, counts: memoryview, seconds: float, folder: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    told = set()
    while time.process_time() < seconds:
        signal.setitimer(signal.ITIMER_PROF, LONGEST_TRIAL)
        try:
            counts[LOADED] += trial(kind, counts[SEED], folder)
        except Exception as error:
            counts[FAULTS] += 1
            frames = traceback.extract_tb(error.__traceback__)[:-5:-1]
            place = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
            if place not in told:
                told.add(place)
                print(f"{kind} {counts[SEED]}: {error!r:.200} at {place}", flush=True)
        counts[SEED] += 1


def fuzz(kind: str, first: int, seconds: float, folder: Path) -> int:
    counts = memoryview(mmap.mmap(-1, 24)).cast("q")  # shared with the child
    counts[SEED] = first
    while seconds > 0:
        if not (child := os.fork()):
            run_trials(kind, counts, seconds, folder)
            os._exit(0)
        _, status, usage = os.wait4(child, 0)
        seconds -= usage.ru_utime + usage.ru_stime
        if not status:
            break
        code = os.waitstatus_to_exitcode(status)
        print(f"{kind} {counts[SEED]}: {'too slow' if code == -signal.SIGPROF else f'died with {code}'}", flush=True)
        counts[SEED] += 1
        counts[FAULTS] += 1
    print(f"{kind}: {counts[SEED] - first:,} trials, {counts[LOADED]:,} loaded, {counts[FAULTS]:,} faults", flush=True)
    return counts[FAULTS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", help=f"of {', '.join(samples())}; all by default")
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time for each reader")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, faults = parser.parse_args(), 0
    for kind in options.readers or samples():
        with TemporaryDirectory() as folder:
            if options.seconds:
                faults += fuzz(kind, options.first, options.seconds, Path(folder))
            else:
                print("loaded" if trial(kind, options.first, Path(folder)) else "refused")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
