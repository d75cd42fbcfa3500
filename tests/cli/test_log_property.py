"""Simulated logs, spoiled at random in the ways of real ones, keep their readings."""
import numpy as np
import pytest
from conftest import SANITIZED, write
from logs import analyze, square_wave, warns

STEP = 0.1
EPOCH = np.datetime64("2026-03-01T10:00:00.000")
SHARE = 8 if SANITIZED else 1  # the statistics need no sanitizer


def spoiled_log(rng, times, power):
    """As nvidia-smi writes it. `power` has a row for each GPU."""
    kept = np.ones(len(times), bool)
    for start in rng.uniform(0, times[-1], rng.integers(3)):  # gaps
        kept &= (times < start) | (times > start + rng.uniform(2, 8))
    for first in rng.integers(len(times), size=rng.integers(6)):  # stalls
        kept[first:first + rng.integers(1, 9)] = False
    stamps = times + rng.uniform(-1, 1, len(times)) * rng.choice([0, 0.1, 0.3]) * STEP
    if rng.random() < 0.5:  # the logger is restarted, much later and off its old beat
        stamps += (times > rng.uniform(0.3, 0.7) * times[-1]) * 10 ** rng.uniform(2, 7)
    lag = rng.choice([0, 0.002])
    limit = rng.choice(["", "power.limit", "enforced.power.limit",
                        "power_smoothing.primary_power_floor"])
    texts = [np.datetime_as_string(EPOCH + np.round(1000 * (stamps + lag * gpu)).astype(int))
             for gpu in range(len(power))]
    rows = [[texts[gpu][i], str(gpu), *["650.00 W"] * bool(limit), f"{power[gpu][i]:.2f} W"]
            for i in np.flatnonzero(kept) for gpu in range(len(power))]
    for i in rng.integers(len(rows), size=rng.integers(4)):
        rows[i][-1] = rng.choice(["65535.00 W", "4294967.29 W", "-1.00 W", "[Unknown Error]"])
    for i in rng.integers(len(rows), size=rng.integers(3)):
        rows[i][0] = rng.choice(["1970-01-01T00:00:00.000", "2038-01-19T03:14:07.000",
                                 rng.choice(texts[0])])
    for i in rng.integers(len(rows), size=rng.integers(3)):
        rows.insert(i, [rng.choice(["Unable to determine the device handle", rows[i][0][:13]])])
    header = ["timestamp", "index", *[f"{limit} [W]"] * bool(limit), "power.draw.instant [W]"]
    return write("log.csv", "".join(", ".join(row) + "\n" for row in [header, *rows]))


@pytest.mark.statistical
@pytest.mark.parametrize("seed", range(64 // SHARE))
def test_measures_survive_the_faults_of_a_logger(seed):
    rng = np.random.default_rng(seed)
    times = np.arange(0, 240, STEP)
    periods = rng.uniform(1, 2) * 1.45 ** np.arange(rng.integers(1, 4))
    waves = [square_wave(rng, times, period, rng.uniform(0.4, 0.75), noise=0) for period in periods]
    job_of = np.repeat(np.arange(len(periods)), rng.integers(1, 3, len(periods)))
    power = np.array([waves[job] + rng.normal(0, 3, len(times)) for job in job_of])
    found = analyze(spoiled_log(rng, times, power))
    total = power.sum(0)
    swing = np.ptp(np.lib.stride_tricks.sliding_window_view(total, 51), 1).max()
    measures = [found["fleet"][name] for name in ("power_mean", "power_peak", "power_std", "swing")]
    assert measures == pytest.approx([total.mean(), total.max(), total.std(), swing], rel=0.03)
    assert [d["mean_power"] for d in found["devices"]] == pytest.approx(power.mean(1), rel=0.03)
    assert [job["period"] for job in found["jobs"]] == pytest.approx(periods, rel=0.03)
    assert not warns(found, "set back")


@pytest.mark.statistical
@pytest.mark.parametrize("seed", range(200 // SHARE))
def test_one_job_is_never_a_coupled_pair(seed):
    """Its GPUs swing by anything from 3% to 75%, and some are weak for a while, or lag."""
    rng = np.random.default_rng(seed)
    period = np.exp(rng.uniform(np.log(0.45), np.log(4)))
    times = np.arange(0, max(60 * period, 90), STEP)
    wave = square_wave(rng, times, period, rng.uniform(0.4, 0.8), rng.uniform(0, 0.03), -1, 0, 0)
    lags = rng.integers(period / STEP, size=rng.integers(2, 5)) * (rng.random() < 0.25)
    power = []
    for lag in lags:
        swing = np.full(len(times), 400 * np.exp(rng.uniform(np.log(0.03), np.log(0.75))))
        if rng.random() < 0.3:
            swing[abs(times / times[-1] - rng.random()) > 0.2] /= 5
        power.append(400 + swing * np.roll(wave, lag) + rng.normal(0, 3, len(times)))
    found = analyze(spoiled_log(rng, times, power))
    assert all(pair["coupling"] == "no evidence" for pair in found["pairs"])
    if not lags.any():
        assert [job["devices"] for job in found["jobs"]] == [len(lags)]
        assert found["jobs"][0]["period"] == pytest.approx(period, rel=0.03)
