#!/usr/bin/env python3
"""Finds by bisection the gain at which a simulated fleet locks, and sets the theory beside it."""
from __future__ import annotations

import warnings

import capsync

# A fleet at its threshold never settles, so that one caution is expected here.
warnings.filterwarnings("ignore", "dde: did not settle", capsync.Caution)

JOBS = 4000
FLEET = {"fleet.jobs": JOBS, "run.duration": "600 T"}


def locks(delay: str, gain: float) -> bool:
    """Whether some harmonic's order is over halfway, on a log scale, from chance to full order."""
    result = capsync.run(FLEET, set={"throttle.delay": delay, "throttle.gain": gain})
    return bool(result.dde_r.max() > JOBS ** -0.25)


def threshold(delay: str, low: float = 0.05, high: float = 1) -> float:
    if locks(delay, low) or not locks(delay, high):
        raise ValueError(f"at a delay of {delay}, the threshold is not between {low} and {high}")
    while high > 1.01 * low:
        middle = (low * high) ** 0.5
        low, high = (low, middle) if locks(delay, middle) else (middle, high)
    return high


for delay in ("0.65 T", "0.75 T", "0.85 T"):
    theory = capsync.run({"models": "onset", "throttle.delay": delay})
    print(f"delay {delay}: locks from a gain of {threshold(delay):.3f}; "
          f"theory gives {float(theory.onset_gain_critical):.3f}")
