"""Power logs made up for the tests, with no help from capsync."""
import json

import numpy as np
from conftest import capsync


def square_wave(rng, times, period, duty=0.7, jitter=0.01, low=100, high=400, noise=10):
    count = int(times[-1] / period * 1.5) + 5
    starts = np.cumsum(period * (1 + jitter * rng.standard_normal(count)))
    phase = np.interp(times, starts - starts[0] - rng.uniform(0, period), np.arange(count))
    return np.where(phase % 1 < duty, high, low) + noise * rng.standard_normal(len(times))


def sample_times(rng, duration, gaps=0):
    times = np.arange(0, duration, 0.1)
    keep = np.ones(len(times), bool)
    for start in rng.uniform(0, duration, gaps):
        keep &= (times < start) | (times > start + rng.uniform(1, 5))
    return times[keep]


def wide_table(path, times, columns):
    header = "time," + ",".join(f"gpu{i} [W]" for i in range(len(columns)))
    np.savetxt(path, np.column_stack([times, *columns]), "%.2f", ",", header=header, comments="")
    return path


def each_its_own_job(path, names):
    with open(path, "w") as file:
        file.writelines(f"{name},job {name}\n" for name in names)
    return path


def long_table(path, rows):
    """Rows of a time, a device and a power."""
    with open(path, "w") as file:
        file.write("time,gpu,power [W]\n")
        file.writelines(f"{time:.3f},{gpu},{power:.2f}\n" for time, gpu, power in rows)
    return path


def analyze(*arguments, **options):
    return json.loads(capsync("analyze", "--json", *arguments, **options).stdout)


def warns(found, words):
    return any(words in warning for warning in found["warnings"])
