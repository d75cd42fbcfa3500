"""The one way in which thresholds are estimated from simulation; see docs/theory.md."""
from __future__ import annotations

from dataclasses import replace

import numpy as np

from .result import Floats, Variable


def ordered_level(jobs: float) -> float:
    """The order parameter that divides scattered from ordered. At onset r scales as N^(-1/4): the
    geometric mean of chance, N^(-1/2), and of full order."""
    return float(jobs ** -0.25)


def first_rise(x: Floats, y: Floats, level: float) -> float:
    """The least x at which y rises through the level, interpolated in log y; NaN if y starts above
    it or never gets there."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    above = np.flatnonzero(y >= level)
    if above.size == 0 or above[0] == 0:
        return float("nan")
    pair = slice(above[0] - 1, above[0] + 1)
    return float(np.interp(np.log(level), np.log(y[pair]), x[pair]))


def threshold(order: Variable, jobs: float, axis: str = "throttle_gain") -> Variable:
    """From `dde_r` or `averaged_r`: where along an axis the strongest harmonic becomes ordered."""
    strongest = order.greatest("harmonic").with_last(axis)
    along = strongest.axes[-1]
    values = np.apply_along_axis(lambda r: first_rise(along.values, r, ordered_level(jobs)), -1,
                                 strongest.values)
    return replace(strongest, name=along.name, unit=along.unit, long_name=along.long_name,
                   axes=strongest.axes[:-1], values=np.asarray(values))
