"""Fits costs to timings. It is plain Python, as it must run on a device with no NumPy."""

from collections.abc import Mapping, Sequence
from math import fsum, log
from operator import mul
from typing import NamedTuple

_ROUNDS = 12
_RIDGE = 1e-9  # settles costs that the timings cannot tell apart
_USUAL_ERROR = 0.1  # a larger one weighs in proportion, and not by its square (Huber's loss)


class Timing(NamedTuple):
    time: float
    paid: Mapping[str, float]  # how many times each cost is
    besides: float = 0  # a known time that comes on top of both the timing and the model, in judging the error

    def modelled(self, costs: Mapping[str, float]) -> float:
        return fsum(count * costs[name] for name, count in self.paid.items() if count)


def fit_costs(timings: Sequence[Timing], held: Mapping[str, float] | None = None) -> dict[str, float]:
    """Those that are paid and not `held`, none negative, that bring the ratios of model to timing nearest to 1."""
    costs = dict(held or {})
    names = sorted({name for each in timings for name, count in each.paid.items() if count} - costs.keys())
    known = [each.modelled(costs | dict.fromkeys(names, 0.0)) for each in timings]
    guesses = [each.time + each.besides for each in timings]
    for _ in range(_ROUNDS):  # Gauss-Newton, on the logarithms
        rows, targets = [], []
        for each, fixed, guess in zip(timings, known, guesses, strict=True):
            error = log((each.time + each.besides) / guess)
            weight = (_USUAL_ERROR / max(abs(error), _USUAL_ERROR)) ** 0.5 / guess
            rows.append([weight * each.paid.get(name, 0) for name in names])
            targets.append(weight * (guess * (1 + error) - fixed - each.besides))
        costs.update(zip(names, non_negative_least_squares(rows, targets), strict=True))
        guesses = [
            (guess + each.modelled(costs) + each.besides) / 2 for each, guess in zip(timings, guesses, strict=True)
        ]
    return {name: costs[name] for name in names}


def non_negative_least_squares(rows: Sequence[Sequence[float]], targets: Sequence[float]) -> list[float]:
    """By Lawson and Hanson's active set, on the normal equations."""
    sizes = [_dot(column, column) ** 0.5 or 1 for column in zip(*rows, strict=True)]
    columns = [[value / size for value in column] for column, size in zip(zip(*rows, strict=True), sizes, strict=True)]
    gram = [[_dot(a, b) + _RIDGE * (a is b) for b in columns] for a in columns]
    pull, x, free = [_dot(column, targets) for column in columns], [0.0] * len(columns), list[int]()
    for _ in range(3 * len(x)):
        slope, best = max((-1.0 if i in free else pull[i] - _dot(gram[i], x), i) for i in range(len(x)))
        if slope < 1e-10:
            break
        free.append(best)
        while free:
            goal = _solved([[gram[i][k] for k in free] + [pull[i]] for i in free])
            stops = [(x[i] / (x[i] - at or 1), i) for i, at in zip(free, goal, strict=True) if at <= 0]
            step, stopped = min(stops, default=(1.0, -1))
            for i, at in zip(free, goal, strict=True):
                x[i] = 0.0 if i == stopped else max(x[i] + step * (at - x[i]), 0.0)
            if not stops:
                break
            free.remove(stopped)
    return [value / size for value, size in zip(x, sizes, strict=True)]


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return fsum(map(mul, a, b))


def _solved(system: list[list[float]]) -> list[float]:
    """Each row ends with its right side. It is positive definite, so it needs no pivoting."""
    for i in range(len(system)):
        pivot = [value / system[i][i] for value in system[i]]
        system = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in system]
        system[i] = pivot
    return [row[-1] for row in system]
