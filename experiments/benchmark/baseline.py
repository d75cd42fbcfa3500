"""Commands for euler.c, and the fleet files that give capsync the same jobs."""
from __future__ import annotations

import statistics
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from typing import Sequence

import numpy as np
from numpy.typing import NDArray
from timing import EULER, Command

Values = NDArray[np.float64]


@dataclass
class Jobs:
    period: Values
    duty: Values
    swing: Values
    jitter: Values
    phase: Values


@dataclass
class Point:
    """The fields of euler.c's Point."""
    delay: float
    gain: float = 0.5
    setpoint: float = 0.7
    least: float = -0.9
    most: float = 0.9
    exponent: float = 0
    late_from: float = 1
    late_level: float = 1


def like_jobs(phase: Values, period: float, spread: float, jitter: float = 0) -> Jobs:
    """Normal rates by quantile, as in capsync's own fleet."""
    count, quantile = len(phase), statistics.NormalDist().inv_cdf
    rates = np.array([1 + spread * quantile((i + 0.5) / count) for i in range(count)])
    return Jobs(period / rates, np.full(count, 0.7), np.ones(count), np.full(count, jitter), phase)


def euler(name: str, jobs: Jobs, points: Sequence[Point], duration: float, step: float) -> Command:
    """It writes the final phases to phases.bin."""
    columns = [jobs.period, jobs.duty, jobs.swing / jobs.swing.sum(), jobs.jitter, jobs.phase]
    np.array(columns, np.float32).tofile(f"{name}.jobs")
    np.array([astuple(point) for point in points], np.float32).tofile(f"{name}.points")
    return [EULER, f"{name}.jobs", f"{name}.points", str(duration), str(step), "phases.bin"]


def write_fleet(path: Path, columns: dict[str, Values]) -> None:
    np.savetxt(path, np.transpose(list(columns.values())), fmt="%.17g", delimiter=",",
               header=",".join(columns), comments="")


def phase_error(phases: Values, exact: Values) -> float:
    """In cycles RMS. Whole cycles do not count, because Euler keeps none."""
    return float(np.sqrt(np.mean(((phases - exact + 0.5) % 1 - 0.5) ** 2)))


@cache
def reference_jobs(count: int) -> Jobs:
    return like_jobs(0.9 * (0.6180339887498949 * np.arange(count) % 1), 1, 0.01)


def reference(count: int, periods: int = 200, delay: float = 0.75) -> list[str]:
    """The settings of the reference workload, whose fleet file this writes."""
    path, jobs = Path(f"fleet-{count}.csv"), reference_jobs(count)
    if not path.exists():
        write_fleet(path, {"period": jobs.period, "phase": jobs.phase})
    return [f"fleet.file={path}", f"throttle.delay={delay} s", f"run.duration={periods} s"]


def reference_euler(count: int, periods: int = 200, delay: float = 0.75,
                    steps: int = 200) -> Command:
    return euler(f"{count}-{delay}", reference_jobs(count), [Point(delay)], periods, 1 / steps)
