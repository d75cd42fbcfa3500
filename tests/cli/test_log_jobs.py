"""Jobs are found from all their devices together."""
import numpy as np
import pytest
from logs import analyze, each_its_own_job, sample_times, square_wave, warns, wide_table


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def job_of(rng, times, period, swings, noise, duty=0.7):
    wave = square_wave(rng, times, period, duty, low=-1, high=0, noise=0)
    return [600 + swing * wave + rng.normal(0, noise, len(times)) for swing in swings]


def sizes_and_periods(found):
    return [(job["devices"], pytest.approx(job["period"], rel=0.01)) for job in found["jobs"]]


@pytest.mark.parametrize("swings, noise", [
    ([42, 35, 12, 14], 2), ([15, 15, 12, 14], 2), ([300, 12, 300, 280], 12), ([25] * 16, 20)],
    ids=["shallow", "all shallow", "one weak", "all noisy"])
def test_shallow_dips_and_weak_gpus_are_in_their_job(rng, swings, noise):
    times = sample_times(rng, 300)
    others = [*job_of(rng, times, 3.3, [300, 300], 3), rng.normal(70, 2, len(times))]
    power = job_of(rng, times, 4.6, swings, noise) + others
    found = analyze(wide_table("log.csv", times, power))
    assert sizes_and_periods(found) == [(len(swings), 4.6), (2, 3.3)]
    assert found["devices"][-1]["job"] is None


def test_a_ripple_of_one_device_is_no_job(rng):
    times = sample_times(rng, 200)
    found = analyze(wide_table("log.csv", times, job_of(rng, times, 2, [15], 1)))
    assert not found["jobs"] and "ripple" in found["devices"][0]["reason"]


def test_jobs_with_close_periods_stay_apart(rng):
    times = sample_times(rng, 300)
    periods = [2, 2.03, 2.06, 4.1]
    power = [gpu for period in periods for gpu in job_of(rng, times, period, [300, 20], 3)]
    found = analyze(wide_table("log.csv", times, power))
    assert sizes_and_periods(found) == [(2, period) for period in periods]


def test_jobs_in_step_are_a_pair_only_if_named(rng):
    times = sample_times(rng, 600)
    wave = square_wave(rng, times, 2, 0.5, jitter=0.02)
    path = wide_table("log.csv", times, [wave, np.roll(wave, 10)])
    found = analyze(path)
    pair, = found["pairs"]
    assert (pair["coupling"], pair["may_be_one_job"]) == ("no evidence", True)
    assert warns(found, "--jobs")
    pair, = analyze(path, "--jobs", each_its_own_job("jobs.csv", ["gpu0", "gpu1"]))["pairs"]
    assert (pair["coupling"], pair["may_be_one_job"]) == ("repelling", False)


@pytest.mark.parametrize("step, period, pause", [(20, 1200, 60), (5, 100, 30), (0.5, 200, 10)])
def test_pauses_are_not_iterations(rng, step, period, pause):
    times = np.arange(0, 12 * period, step)
    power = np.where(times % period < period - pause, 480, 130) + rng.normal(0, 4, len(times))
    found = analyze(wide_table("log.csv", times, [power, power + 3]))
    assert not found["jobs"] and f"pauses every {period} s" in found["devices"][0]["reason"]
    assert found["devices"][0]["pause_period"] == pytest.approx(period, rel=0.01)
    assert sizes_and_periods(analyze("log.csv", "--min-period=50")) == [(2, period)]


def test_a_long_cycle_in_a_slow_log_may_be_pauses(rng):
    times = np.arange(0, 2000, 5)
    found = analyze(wide_table("log.csv", times, [square_wave(rng, times, 50, 0.85)]))
    assert warns(found, "may be pauses")


def test_brief_stalls_hide_no_iteration(rng):
    times = np.arange(0, 200, 0.2)
    times = times[(times % 20 < 13) | (times % 20 > 13.7)]
    device, = analyze(wide_table("log.csv", times, [square_wave(rng, times, 20, 0.4)]))["devices"]
    assert (device["period"], device["duty"]) == pytest.approx((20, 0.4), rel=0.02)
