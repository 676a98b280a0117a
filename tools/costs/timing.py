"""Runs under qemu, whose clock counts instructions, and prints those of each kind of work as JSON."""

import json
import sys
import time

from pyengine.devtools.profiling.calibrating.host_costs import fit_compiled, possible_trials, time_suite

SIZE = 256, 192

if __name__ == "__main__":
    started = time.perf_counter_ns()
    time.sleep(0.1)
    if time.perf_counter_ns() - started > 1e6:
        sys.exit("The clock does not count instructions.")
    counts = fit_compiled(time_suite(possible_trials("software"), "software", SIZE, 0, 1), besides=0)
    print(json.dumps({name: float(f"{count:.3g}") for name, count in counts.items()}))
