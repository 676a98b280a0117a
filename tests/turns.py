"""Times jobs against each other."""

import time

import numpy as np


def quickest(*jobs, rounds):
    """They take turns."""
    times = np.empty((rounds, len(jobs)))
    for turn, which in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[which]()
        times[turn, which] = time.perf_counter() - start
    return times.min(axis=0)
