"""Stages and pauses fitted to logs, and how well the fitted jobs reproduce them."""
import csv

import numpy as np
import pytest
import xarray
from conftest import ROOT, SANITIZED, capsync, refusal
from logs import analyze, warns, wide_table

# Measured for this project: nvidia-smi every 50 ms, on an H100 that trains a small transformer.
H100 = ROOT / "tests/data/h100-stages.csv"
SHARE = 8 if SANITIZED else 1  # the statistics need no sanitizer
TIMES = np.arange(0, 900, 0.1)


def staged_job(rng, period, shares, powers, jitter=0.0, every=np.inf, due=np.inf, pause=(0, 0)):
    """Its power as a function of time. It pauses after `every` iterations, or `due` seconds."""
    edges, levels, count, last = [-rng.uniform(0, period)], [], 0, 0
    while edges[-1] < 1.1 * TIMES[-1]:
        edges.extend(edges[-1] + np.cumsum(shares) * period * (1 + jitter * rng.normal()))
        levels.extend(powers)
        count += 1
        if count >= every or edges[-1] >= last + due:
            edges.append(edges[-1] + pause[0])
            levels.append(pause[1])
            count, last = 0, last + due
    return lambda times: np.array(levels)[np.searchsorted(edges, np.maximum(times, 0)) - 1]


def meter(rng, power, kind="instant", noise=5):
    """Times and readings, a tenth of a second apart."""
    values = power(TIMES)
    if kind == "averaging":
        values = np.mean([power(TIMES - lag) for lag in np.arange(0, 0.1, 0.01)], 0)
    values = values + rng.normal(0, noise, len(TIMES))
    if kind != "held":
        return TIMES, values
    polls = np.arange(0.01, TIMES[-1], 0.0503)
    return polls, values[np.searchsorted(TIMES, polls) - 1]


def fitted(times, values, *options):
    np.savetxt("log.csv", np.column_stack([times, values]), "%.4f", ",", header="time,power [W]",
               comments="")
    found = analyze("log.csv", *options)
    job, = found["jobs"]
    return found, job


def random_stages(rng):
    """Each lasts over a seventh of the cycle, and differs from its neighbours by a third of the
    swing or more. One alone is highest, and one lowest, or the cycle could be two shorter ones."""
    count = rng.integers(2, 5)
    while True:
        levels = rng.permutation([0, 1, *rng.uniform(0.3, 0.7, count - 2)])
        if abs(levels - np.roll(levels, 1)).min() > 1 / 3:
            return 0.15 + (1 - 0.15 * count) * rng.dirichlet(np.ones(count)), 150 + 500 * levels


@pytest.mark.statistical
@pytest.mark.parametrize("seed", range(120 // SHARE))
def test_stages_and_pauses_come_back(seed):
    rng = np.random.default_rng(seed)
    shares, powers = random_stages(rng)
    period, jitter = rng.uniform(2.5, 4), rng.choice([0.003, 0.01, 0.02])
    every = rng.choice([np.inf, rng.integers(10, 30)])
    pause = rng.uniform(0.4, 4) * period, rng.choice([40, 70, 800])
    job = staged_job(rng, period, shares, powers, jitter, every, pause=pause)
    found, job = fitted(*meter(rng, job, rng.choice(["instant", "averaging", "held"])),
                        "--stages=auto")
    fit = job["fit"]
    assert job["period"] == pytest.approx(period, rel=0.001 + 0.4 * jitter)
    assert job["jitter"] == pytest.approx(jitter, rel=0.5, abs=0.005)
    assert len(fit["shares"]) == len(shares)
    # Only a pause shows which stage is the first.
    turn = np.argmax(powers) - np.argmax(fit["powers"]) if np.isinf(every) else 0
    assert np.roll(fit["shares"], turn) == pytest.approx(shares, abs=0.03)
    assert np.roll(fit["powers"], turn) == pytest.approx(powers, rel=0.05)
    if np.isinf(every):
        assert fit["pause"] is None
    else:
        assert fit["pause"]["every_iterations"] == every
        assert fit["pause"]["length"] == pytest.approx(pause[0], abs=0.08 * period)
        assert fit["pause"]["power"] == pytest.approx(pause[1], abs=20)
    assert not warns(found, "does not reproduce") and not warns(found, "left out")


@pytest.mark.parametrize("kind", ["instant", "averaging", "held"])
@pytest.mark.parametrize("period", [1.003, 1.007, 1.05, 1.993, 2.006, 2.02])
def test_a_coarse_meter_is_no_jitter(period, kind):
    rng = np.random.default_rng(0)
    _, job = fitted(*meter(rng, staged_job(rng, period, [0.6, 0.4], [600, 100]), kind))
    assert job["jitter"] * period < 0.005


def test_pauses_by_the_clock():
    rng = np.random.default_rng(0)
    job = staged_job(rng, 2, [0.7, 0.3], [400, 100], 0.01, due=31, pause=(6, 60))
    _, job = fitted(*meter(rng, job), "--stages=auto", "--write-fleet=fleet.csv")
    pause = job["fit"]["pause"]
    assert pause["every_iterations"] is None and pause["every_time"] == pytest.approx(31, rel=0.02)
    capsync("run", "--set=fleet.file=fleet.csv")


def test_stalls_at_random_are_no_regular_pauses():
    rng = np.random.default_rng(0)
    times, values = meter(rng, staged_job(rng, 2, [0.7, 0.3], [400, 100], 0.01))
    for start in (30, 55, 170, 215, 340):
        values[abs(times - start) < 4] = 60
    found, job = fitted(times, values, "--stages=auto")
    assert job["fit"]["pause"] is None and warns(found, "too irregular to fit are left out: 5")


def test_gaps_in_the_log_are_no_pauses():
    rng = np.random.default_rng(0)
    times, values = meter(rng, staged_job(rng, 2, [0.7, 0.3], [400, 100], 0.01))
    found, job = fitted(times[times % 50 < 43], values[times % 50 < 43], "--stages=auto")
    assert job["fit"]["pause"] is None and not found["warnings"]


def test_two_levels_that_miss_the_log_are_pointed_out():
    rng = np.random.default_rng(0)
    log = meter(rng, staged_job(rng, 2, [0.35, 0.35, 0.3], [700, 460, 100], 0.01))
    found, job = fitted(*log)
    assert warns(found, "try --stages auto") and job["fit"]["shares"][0] == job["duty"]
    found, job = fitted(*log, "--stages=3")
    assert not warns(found, "does not reproduce")
    times, values = log
    assert job["fit"]["logged"]["power_std"] == pytest.approx(values.std(), rel=0.01)
    wave = np.repeat([700, 460, 100], [350, 350, 300])
    for side in ("logged", "fitted"):
        assert job["fit"][side]["harmonics"] == pytest.approx(
            abs(np.fft.rfft(wave)[1:4]) / 500, abs=8)


def test_a_start_from_idle_is_a_swing_that_the_fitted_job_lacks():
    rng = np.random.default_rng(0)
    times, values = meter(rng, staged_job(rng, 2, [0.7, 0.3], [700, 500], 0.01), noise=1)
    found, _ = fitted(times, np.where(times < 20, 100, values), "--stages=auto")
    assert warns(found, "% of its swing")


def test_a_swing_that_is_in_no_job_is_pointed_out():
    rng = np.random.default_rng(0)
    _, values = meter(rng, staged_job(rng, 2, [0.7, 0.3], [400, 100], 0.01))
    for noise in (10, 200):
        log = wide_table("log.csv", TIMES, [values, rng.normal(2000, noise, len(TIMES))])
        assert warns(analyze(log), "no fitted job reproduces") == (noise == 200)


def test_long_stages_at_the_middle_hide_no_swing():
    rng = np.random.default_rng(0)
    job = staged_job(rng, 4, [0.2, 0.25, 0.15, 0.4], [650, 400, 150, 400], 0.01)
    _, job = fitted(*meter(rng, job), "--stages=auto")
    assert sorted(job["fit"]["powers"]) == pytest.approx([150, 400, 400, 650], rel=0.02)


def test_no_more_stages_than_the_readings_show():
    found, job = fitted(TIMES, np.where(np.arange(len(TIMES)) % 8 < 5, 400, 100), "--stages=64")
    assert len(job["fit"]["shares"]) < 20 and warns(found, "can show only")


@pytest.mark.parametrize("value", ["1", "65", "2.5", "-3", "many", ""])
def test_bad_counts(value):
    assert "from 2 to 64" in refusal("analyze", H100, f"--stages={value}")


def assert_is_the_h100(job):
    """The figures are from the program's own clock."""
    fit = job["fit"]
    assert job["period"] == pytest.approx(1.993, rel=0.003) and job["jitter"] < 0.01
    assert fit["shares"] == pytest.approx(np.array([1.120, 0.474, 0.400]) / 1.994, abs=0.04)
    assert fit["powers"] == pytest.approx([720, 132, 458], rel=0.05)
    assert fit["pause"]["every_iterations"] == 20
    assert fit["pause"]["length"] == pytest.approx(5, rel=0.03)


def test_a_real_job_is_fitted_and_its_fleet_file_runs():
    found = analyze(H100, "--stages=auto", "--write-fleet=fleet.csv", "-o", "a.h5")
    assert_is_the_h100(found["jobs"][0])
    assert not warns(found, "does not reproduce")
    done = capsync("run", "--set=fleet.file=fleet.csv", "--set=throttle.gain=0",
                   "--set=run.duration=200T", "--set=record.power_interval=0.05",
                   "--write-log=run.csv")
    assert not done.stderr
    assert_is_the_h100(analyze("run.csv", "--stages=auto")["jobs"][0])
    with xarray.open_dataset("a.h5") as data:
        is_copy = abs(data.job_folded_phase - 0.68) < 0.04
        assert float(data.job_folded_power.where(is_copy).mean()) == pytest.approx(132, rel=0.05)
    capsync("plot", "a.h5")


def test_a_fleet_file_holds_jobs_with_and_without_pauses():
    rng = np.random.default_rng(0)
    jobs = [staged_job(rng, 2, [0.5, 0.2, 0.3], [700, 100, 400], 0.002, 15, pause=(5, 60)),
            staged_job(rng, 3.1, [0.6, 0.4], [500, 200], 0.002)]
    wide_table("log.csv", TIMES, [*(meter(rng, job)[1] for job in jobs), np.full(len(TIMES), 50)])
    analyze("log.csv", "--stages=auto", "--write-fleet=fleet.csv", "-o", "a.h5")
    with open("fleet.csv") as file:
        rows = list(csv.DictReader(line for line in file if line[0] != "#"))
    assert [(len(row["shares"].split()), row["pause_every"]) for row in rows] == [
        (3, "15"), (2, "")]
    capsync("run", "--set=fleet.file=fleet.csv", "--set=pause.together=true",
            "--set=throttle.gain=0", "--set=run.transient=0", "--set=run.duration=60",
            "--set=record.power_interval=0.1", "--write-log=run.csv")
    # The run carries on from a time near the end of the log, with each pause where it is due.
    run = np.loadtxt("run.csv", delimiter=",", skiprows=1)[:, 2].reshape(-1, 2)[:400]
    assert min(abs(run - np.column_stack([job(start + TIMES[:400]) for job in jobs])).mean()
               for start in TIMES[-120:]) < 25
    capsync("plot", "a.h5")
