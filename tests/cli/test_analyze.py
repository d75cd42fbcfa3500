import csv

import numpy as np
import pytest
import xarray
from conftest import capsync, load, refusal, write
from logs import analyze, each_its_own_job, sample_times, square_wave, wide_table


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def column(items, name):
    return np.array([item[name] for item in items], float)


def simulated_log(rng, settings):
    """Runs capsync, and spoils its log with noise and gaps."""
    capsync("run", "--write-log=clean.csv", "-o", "run.h5", "--force",
            *(f"--set={s}" for s in f"record.power_interval=0.1 {settings}".split()))
    rows = np.loadtxt("clean.csv", delimiter=",", skiprows=1)
    jobs = int(rows[:, 1].max()) + 1
    times, power = rows[::jobs, 0], rows[:, 2].reshape(-1, jobs)
    kept = np.isin(np.round(times - 0.05, 1), np.round(sample_times(rng, times[-1], 8), 1))
    wide_table("log.csv", times[kept], (power + rng.normal(0, 4e3, power.shape))[kept].T)
    return "log.csv", "--jobs", each_its_own_job("jobs.csv", [f"gpu{i}" for i in range(jobs)])


def test_cycles_come_back_through_noise_and_gaps(rng):
    times = sample_times(rng, 400, gaps=6)
    periods, duties = np.exp(rng.uniform(np.log(0.7), np.log(10), 40)), rng.uniform(0.25, 0.8, 40)
    waves = [square_wave(rng, times, *job, jitter=0.02, noise=20) for job in zip(periods, duties)]
    devices = analyze(wide_table("log.csv", times, waves))["devices"]
    assert np.allclose(column(devices, "period"), periods, rtol=0.01)
    assert np.allclose(column(devices, "duty"), duties, atol=0.03)
    assert np.allclose(column(devices, "compute_power"), 400, rtol=0.02)
    assert np.allclose(column(devices, "comm_power"), 100, rtol=0.05)
    assert np.median(column(devices, "jitter")) == pytest.approx(0.02, rel=0.15)


def test_idle_stretches_and_pauses_are_left_out(rng):
    times = sample_times(rng, 1500)
    power = square_wave(rng, times, 1.3, noise=3)
    power[(times < 500) | (times > 1200) | (times % 60 < 15)] = 40
    device, = analyze(wide_table("log.csv", times, [power]))["devices"]
    assert device["period"] == pytest.approx(1.3, rel=0.005)
    assert device["comm_power"] == pytest.approx(100, rel=0.02)
    assert device["active"] == pytest.approx(0.35, abs=0.03)


def test_deep_pauses_a_wild_reading_and_even_dips_hide_no_cycle(rng):
    times = sample_times(rng, 600)
    shallow = square_wave(rng, times, 2, low=560, high=650, noise=4)
    paused, idle, wild = (np.where(mask, watts, shallow) for mask, watts in [
        (times % 58 > 48, 90), (abs(times - 300) > 250, 70), (times == times[777], 65535)])
    dipping = np.where((times % 2 % 1.2 > 0.95) | (times % 2 > 1.75), 100, 400)
    found = analyze(wide_table("log.csv", times, [paused, idle, wild, dipping]))
    assert np.allclose(column(found["devices"], "period"), 2, rtol=0.005)
    assert np.allclose(column(found["devices"], "comm_power"), [560, 560, 560, 100], rtol=0.01)


def test_a_change_of_period_is_said(rng):
    times = sample_times(rng, 600)
    power = np.where(times < 300, square_wave(rng, times, 2), square_wave(rng, times, 2.9))
    found = analyze(wide_table("log.csv", times, [power]))
    assert min(abs(found["devices"][0]["period"] / np.array([2, 2.9]) - 1)) < 0.01
    assert found["devices"][0]["active"] < 0.6


def test_no_cycle_is_claimed_in_noise(rng):
    times = sample_times(rng, 30)
    walks = 500 + 10 * rng.standard_normal((50, len(times))).cumsum(1) / np.sqrt(len(times)) * 9
    switches = 100 + 300 * (np.cumsum(rng.random((50, len(times))) < 0.08, 1) % 2)
    white = rng.normal(300, 40, (50, len(times)))
    devices = analyze(wide_table("log.csv", times, [*walks, *switches, *white]))["devices"]
    assert all(device["period"] is None and device["reason"] for device in devices)


@pytest.mark.parametrize("period, duration, words", [
    (0.25, 60, "too fast"), (4, 15, "too few cycles"), (4, 50, "too short"), (0.6, 60, "alias")])
def test_doubts_are_voiced(rng, period, duration, words):
    times = sample_times(rng, duration)
    done = capsync("analyze", wide_table("log.csv", times, [square_wave(rng, times, period, 0.5)]))
    assert words in done.stdout + done.stderr


@pytest.mark.parametrize("delay, gain", [("0.75T", 0.3), ("0.75T", 0.8), ("0.25T", 0.5)])
def test_a_simulated_fleet_reads_back(rng, delay, gain):
    found = analyze(*simulated_log(
        rng, f"fleet.jobs=20 fleet.jitter=0.01 run.transient=0 record.phases=true "
             f"throttle.delay={delay} throttle.gain={gain} run.duration=200T"))
    truth = load("run.h5")
    assert np.allclose(column(found["jobs"], "period"), 1 / truth["dde_job_rate"], rtol=0.003)
    assert found["fleet"]["r"][0] == pytest.approx(truth["dde_r"][0], abs=0.03)
    assert found["fleet"]["amplification"] == pytest.approx(truth["dde_amplification"], rel=0.1)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("spread", [0, 0.005, 0.03, 0.06])
@pytest.mark.parametrize("delay, coupling", [("0.25T", "repelling"), ("0.75T", "attracting")])
def test_two_jobs(rng, delay, coupling, spread, seed):
    found = analyze(*simulated_log(
        rng, f"fleet.jobs=2 fleet.duty=0.5 fleet.jitter=0.01 throttle.gain=0.2 run.duration=600T "
             f"fleet.spread={spread} throttle.delay={delay} run.seed={seed}"))
    is_at_edge_of_locking = spread == 0.03  # where neither test has much power, as the docs say
    assert found["pairs"][0]["coupling"] in [coupling] + ["no evidence"] * is_at_edge_of_locking


@pytest.mark.optimised
@pytest.mark.parametrize("spread, jitter", [(0, 0), (0, 0.01), (0.002, 0), (0.02, 0.01)])
def test_uncoupled_pairs_are_seldom_called_coupled(rng, spread, jitter):
    times = sample_times(rng, 500, gaps=4)
    waves = [square_wave(rng, times, rng.normal(2, 2 * spread), jitter=jitter) for _ in range(46)]
    pairs = analyze(wide_table("log.csv", times, waves), "--jobs",
                    each_its_own_job("jobs.csv", [f"gpu{i}" for i in range(46)]))["pairs"]
    assert len(pairs) > 1000 and np.mean(column(pairs, "p_value") < 0.05) <= 0.08


@pytest.fixture
def nodes(rng):
    """Job a runs on both nodes, and job b on one. The second node's clock is 0.9 s fast."""
    times = sample_times(rng, 200)
    a, b = square_wave(rng, times, 2, noise=0), square_wave(rng, times, 3.1, 0.4, noise=0)
    wide_table("n1.csv", times + 1e9, [a, a + 5, b, np.full(len(times), 60)])
    wide_table("n2.csv", times + 1e9 + 0.9, [a, a])
    write("jobs.csv", "Device;Job;GPUs;Clock offset (ms)\nn1:gpu[01];=a;400;\nn2:*;=a;;-900,0\n")
    return times, a, b


def test_devices_are_grouped_by_cycle_or_by_the_map(nodes):
    found = analyze("n1.csv", "n2.csv")
    assert [d["job"] for d in found["devices"]] == [
        "n1:gpu0", "n1:gpu0", "n1:gpu2", None, "n2:gpu0", "n2:gpu0"]
    assert any("cannot be told from one job" in warning for warning in found["warnings"])
    a, b = analyze("n1.csv", "n2.csv", "--jobs=jobs.csv")["jobs"]
    assert (a["name"], a["devices"], b["name"]) == ("=a", 4, "n1:gpu2")
    assert (a["compute_power"], a["comm_power"]) == pytest.approx((160500, 40500), rel=1e-3)


def test_the_fleet_measures_are_those_of_the_total(nodes):
    times, a, b = nodes
    total = 2 * a + 5 + b + 60
    found = analyze("n1.csv", "--set=limits.swing=800", "--set=limits.band=[0,5]",
                    "--percentile=90")
    windows = np.lib.stride_tricks.sliding_window_view(total, 51)
    assert found["fleet"]["swing"] == pytest.approx(np.ptp(windows, 1).max(), rel=0.01)
    assert found["fleet"]["ramp"] == pytest.approx(abs(total[10:] - total[:-10]).max(), rel=0.01)
    assert found["fleet"]["band_rms"] == pytest.approx(total.std(), rel=0.03)
    assert found["limits_met"] is False
    minute = (times + 1e9) // 60 == 1e9 // 60 + 1
    assert found["minutes"]["power"][1] == pytest.approx(
        sum(np.percentile(power[minute], 90) for power in (a, a + 5, b)) + 60)


def test_its_files_are_taken_as_they_are(nodes):
    command = ["analyze", "n1.csv", "n2.csv", "--jobs=jobs.csv", "--write-fleet=f.csv",
               "-o", "a.h5"]
    capsync(*command)
    capsync(*command)
    with open("f.csv") as file:
        assert [row[-1] for row in csv.reader(file)][2:] == ["'=a", "n1:gpu2"]
    done = capsync("run", "--set=fleet.file=f.csv", "--set=throttle.gain=0", "-o", "r.h5")
    assert not done.stderr
    assert "Verdict" in capsync("assess", "--set=fleet.file=f.csv").stdout
    with xarray.open_dataset("a.h5") as data:
        assert data.attrs["kind"] == "analysis"
        assert load("r.h5")["dde_power_mean"] + 60 == pytest.approx(data.fleet_power_mean, rel=0.01)
        assert np.nanmedian(np.diff(data.device_phase.sel(device="n1:gpu2"))) == pytest.approx(
            float(data.time[1]) / 3.1, rel=0.05)
    assert "n2:gpu1" in capsync("show", "a.h5", "device_period").stdout
    for variable in ([], ["device_period"], ["job_phase"], ["fleet_r_series"]):
        capsync("plot", "a.h5", *variable)
    assert "--write-fleet" in refusal("run", "a.h5")
    assert "--force" in refusal("analyze", "n1.csv", "--write-fleet=f.csv", "-o", "new.h5")
    assert "--force" in refusal("analyze", "n1.csv", "-o", "r.h5")
    assert "is an input" in refusal("analyze", "n1.csv", "--write-fleet=n1.csv", "--force")


@pytest.mark.parametrize("rows, message", [
    ("n3:*,a", "matches no device"), ("n1:*,a,2", "but 4 devices match"),
    ("n1:gpu0,a,8\nn1:gpu1,a,9", "9 GPUs here"), ("n1:*", "needs a device and a job")])
def test_bad_maps(nodes, rows, message):
    assert message in refusal("analyze", "n1.csv", "--jobs", write("jobs.csv", rows))


def test_a_run_logs_each_jobs_power():
    capsync("run", "--set=fleet.jobs=7", "--set=run.duration=20T", "--write-log=log.csv",
            "-o", "a.h5", "--set=record.power_interval=T/512", "--set=throttle.power_exponent=2",
            "--set=domains=[{name: a, count: 2}]", "--set=smoother.floor=0.5")
    power = np.loadtxt("log.csv", delimiter=",", skiprows=1)[:, 2].reshape(-1, 7)
    halves = load("a.h5")["dde_domain_power_series"]
    assert np.median(abs(power[:, ::2].sum(1) - halves[0])) < 0.05
    assert np.median(abs(power[:, 1::2].sum(1) - halves[1])) < 0.05
    assert "--force" in refusal("run", "--write-log=log.csv")
    assert "one point" in refusal("run", "--write-log=new.csv", "--sweep=run.seed=1,2")
