"""Seeded halls of uneven jobs, and a judge of locking that shares no code with `assess`."""
import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from conftest import capsync, load

# Ten times the run that `assess` makes of such a hall.
PERIODS = 30_000
RATIOS = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)]


@dataclass
class Hall:
    period: np.ndarray
    high: np.ndarray
    low: np.ndarray
    cap: float
    band: float


def write_hall(seed):
    """Families of like jobs among unrelated ones, as hall.yaml and hall.csv."""
    rng = np.random.default_rng([15, seed])
    jobs = int(round(np.exp(rng.uniform(np.log(2), np.log(30)))))
    rows = []
    while len(rows) < jobs:
        size = int(rng.integers(1, jobs - len(rows) + 1)) if rng.random() < 0.6 else 1
        period, duty = np.exp(rng.uniform(np.log(1.5), np.log(9))), rng.uniform(0.3, 0.75)
        spread, power = 10 ** rng.uniform(-2.7, -1.4), rng.lognormal(0, 0.7)
        rows += [(period * (1 + spread * rng.normal()), duty + rng.uniform(-0.03, 0.03),
                  power * rng.lognormal(0, 0.3), rng.uniform(0.2, 0.45), rng.uniform(0.003, 0.02))
                 for _ in range(size)]
    period, duty, high, low, jitter = np.array(rows).T
    high *= 100e6 / high.sum()
    low *= high
    mean = (duty * high + (1 - duty) * low).sum()
    cap = 101e6 if rng.random() < 0.1 else mean * rng.uniform(0.9, 1.12)
    band = rng.uniform(12e6, 40e6)
    Path("hall.csv").write_text("name,period,duty,compute_power,comm_power,jitter\n" + "".join(
        f"j{i},{','.join(f'{value:.6g}' for value in row)}\n"
        for i, row in enumerate(zip(period, duty, high, low, jitter))))
    Path("hall.yaml").write_text(
        f"fleet: {{file: hall.csv}}\nrun: {{seed: {seed + 1}}}\n"
        f"throttle: {{cap: {cap:.0f}, band: {band:.0f}, max_slowdown: 0.3,\n"
        f"  delay: {np.median(period) * rng.uniform(0.05, 1.1):.4g},\n"
        f"  power_exponent: {rng.integers(1, 3)}}}\n")
    return Hall(period, high, low, cap, band)


def job_power(hall, *settings):
    """Each job's power in the second half of a long run, often enough to see every iteration."""
    keys = [f"run.duration={PERIODS}T", "run.method=grid", "record.job_power=true",
            f"record.power_interval={hall.period.min() / 5.137}", "record.spectrum=false",
            "record.interval=100T", "record.segment=100T", *settings]
    capsync("run", "hall.yaml", "--force", "-o", "long.h5", "--set=models=dde",
            *(f"--set={key}" for key in keys))
    power = load("long.h5")["dde_job_power"]
    return np.ascontiguousarray(power[len(power) // 2:].T)


def iterations(hall, power):
    """How many iterations each job has begun, every few samples."""
    times = np.arange(0, power.shape[1], 16)
    counts = []
    for own, low in zip(power, hall.low):
        starts = np.flatnonzero(np.diff((own > 1.001 * low).astype(np.int8)) > 0)
        counts.append(np.interp(times, starts, np.arange(len(starts))))
    return np.array(counts)[:, 4:-4]


def slips(difference):
    """How often the difference moves on by a whole cycle, either way."""
    cycle = np.round(difference - np.angle(np.exp(2j * np.pi * difference).mean()) / (2 * np.pi))
    settled = np.abs(difference - cycle - np.median(difference - cycle)) < 0.15
    return np.abs(np.diff(cycle[settled])).sum()


def held_groups(capped, free, share):
    """Jobs joined by pairs that slip less than that share as often as with no throttle."""
    group_of = list(range(len(capped)))
    advance = capped[:, -1] - capped[:, 0]
    for (i, j), (n, m) in itertools.product(itertools.combinations(range(len(capped)), 2), RATIOS):
        if group_of[i] == group_of[j] or abs(n * advance[i] / (m * advance[j]) - 1) > 0.02:
            continue
        if slips(n * capped[i] - m * capped[j]) < share * slips(n * free[i] - m * free[j]):
            group_of = [group_of[i] if group == group_of[j] else group for group in group_of]
    groups = [np.flatnonzero(np.array(group_of) == group) for group in set(group_of)]
    return [group for group in groups if len(group) > 1]


def locks(hall, power, groups, amplification, share):
    swing = hall.high - hall.low
    return any(power[group].sum(axis=0).std() > amplification * power[group].var(axis=1).sum() ** .5
               and swing[group].sum() >= share * swing.sum() for group in groups)


def judge(hall):
    """Whether jobs that matter lock, and whether they do so beyond doubt."""
    free = iterations(hall, job_power(hall, "throttle.max_slowdown=0"))
    power = job_power(hall)
    capped = iterations(hall, power)
    firmly_held = held_groups(capped, free, 1 / 10)
    return (locks(hall, power, firmly_held + held_groups(capped, free, 1 / 3), 1.15, 0.1),
            locks(hall, power, firmly_held, 1.25, 0.15))
