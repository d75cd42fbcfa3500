"""Quantities derived from the experiments' results."""
from __future__ import annotations

from dataclasses import replace
from typing import Mapping

import numpy as np
from capsync_plots.result import Floats, Result, Variable
from capsync_plots.threshold import first_rise, threshold

Results = Mapping[str, Result]
SEED, GAIN, DELAY, SPREAD = "run_seed", "throttle_gain", "throttle_delay", "fleet_spread"

# A loop is a range of gain in which the way down is this much more ordered than the way up.
LOOP_GAP = 0.3


def with_values(variable: Variable, values: Floats) -> Variable:
    return replace(variable, values=np.asarray(values), error=None)


def correlation(result: Result) -> Variable:
    """Between the powers of two equal jobs."""
    amplification = result["dde_amplification"]
    return with_values(amplification, amplification.values ** 2 - 1)


def enhancement(result: Result, name: str = "dde_r") -> Variable:
    """The order at the last gain over that at the first, which is 0."""
    uncoupled, coupled = result[name].pick(GAIN, 0), result[name].pick(GAIN, -1)
    return with_values(coupled, coupled.values / uncoupled.values)


def simulated_threshold(result: Result) -> Variable:
    """As a plain gain, even if the sweep was in Kc."""
    found = threshold(result["dde_r"], result.jobs)
    if found.unit != "Kc":
        return found
    critical = result["throttle_gain_resolved"].pick(GAIN, 0).values / result.axis(GAIN).values[0]
    return replace(found, values=found.values * critical, unit="1")


def exponent(curve: Variable) -> float:
    """Of the power law that best fits a curve."""
    return float(np.polyfit(np.log(curve.axes[0].values), np.log(curve.values), 1)[0])


def branches(order: Variable) -> tuple[Variable, Variable]:
    fundamental = order.pick("harmonic", 0)
    return fundamental.at(direction="up"), fundamental.at(direction="down")


def loop_width(order: Variable, relative: bool = False) -> Variable:
    """The length of the loop along the gain, or along its logarithm. NaN if the loop is still open
    at the greatest gain but one, as its width is then unknown."""
    up, down = branches(order)
    gains = up.axis(GAIN).values
    inside = down.values - up.values > LOOP_GAP
    width = np.sum(inside * abs(np.gradient(np.log(gains) if relative else gains)), axis=-1)
    is_open = inside[..., np.argsort(gains)[-2]]
    return with_values(up.pick(GAIN, 0), np.where(is_open, np.nan, width))


def bistable_width(result: Result) -> Variable:
    """The range of gain between the locked model's fold and its onset."""
    fold = result["locked_gain_fold"]
    return with_values(fold, result["locked_gain_onset"].values - fold.values)


def locking_gain(branch: Variable) -> Variable:
    """Where one branch passes r = 1/2."""
    gains = branch.axis(GAIN).values
    return with_values(branch.pick(GAIN, 0),
                       np.apply_along_axis(lambda r: first_rise(gains, r, 0.5), -1, branch.values))
