"""Each measurement has a process of its own, so that none inherits another's caches, threads or memory."""

import os
import pickle
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

Result = TypeVar("Result")
Figures = dict[str, float]

ROOT = Path(__file__).parents[2]


class MeasurementError(Exception):
    pass


def apart(measure: Callable[[], Result], **environment: str) -> Result:
    """Calls `measure`, which must pickle, in a new interpreter."""
    with TemporaryDirectory() as folder:
        letter = Path(folder, "letter")
        letter.write_bytes(pickle.dumps(measure))
        command = [sys.executable, "-m", __spec__.name, str(letter)]
        done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
        if done.returncode:
            raise MeasurementError(f"{measure} failed with status {done.returncode}:\n{done.stderr.strip()}")
        return pickle.loads(letter.read_bytes())


def job(measure: Callable[..., Result], *arguments: object, **options: object) -> Callable[..., Result]:
    """Ready to be run apart, any number of times. Keywords of that call are environment variables."""
    return partial(apart, partial(measure, *arguments, **options))


def in_turns(jobs: Iterable[Callable[[], Figures]], rounds: int) -> list[Figures]:
    """The medians of each job's figures. Taking turns spreads the machine's moods over all of them."""
    jobs = list(jobs)
    results = zip(*([each() for each in jobs] for _ in range(rounds)), strict=True)
    return [{name: statistics.median(run[name] for run in runs) for name in runs[0]} for runs in results]


if __name__ == "__main__":
    letter = Path(sys.argv[1])
    letter.write_bytes(pickle.dumps(pickle.loads(letter.read_bytes())()))
    os._exit(0)  # Panda3D can abort while it is torn down
