"""The jobs over time, how far they lock, and continuations that go down first."""
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal, write
from PIL import Image

SERIES = ["--set=record.phase_series=true", "--set=fleet.jobs=300", "--set=run.duration=100T"]


@pytest.mark.parametrize("method", ["exact", "grid"])
def test_free_jobs_advance_at_their_natural_rates_in_the_order_of_their_file(method):
    write("jobs.csv", "period,phase\n3,0.5\n1,0.25\n2,0\n")
    capsync("run", "--set=fleet.file=jobs.csv", "--set=throttle.gain=0",
            f"--set=run={{method: {method}, duration: 60}}", SERIES[0], "-o", "x.h5")
    data, rates = load("x.h5"), np.array([1 / 3, 1, 1 / 2])
    assert data["dde_job_natural_rate"] == pytest.approx(rates)
    assert data["dde_phase_series"] == pytest.approx(np.outer(data["time"], rates) + [0.5, 0.25, 0],
                                                     abs=1e-5)
    assert data["dde_frequency"] == pytest.approx(rates.mean())
    assert data["dde_locked_share"] == pytest.approx(1 / 3)


def test_the_lock_time_and_share_follow_from_the_series():
    capsync("run", *SERIES, "-o", "x.h5")
    data = load("x.h5")
    order = np.abs(np.exp(2j * np.pi * data["dde_phase_series"]).mean(axis=1))
    first = np.argmax(order >= 0.5)
    assert data["time"][first - 1] < data["dde_lock_time"] <= data["time"][first]
    slips = np.abs(data["dde_job_rate"] - data["dde_locked_frequency"]) * 100
    assert data["dde_locked_share"] == pytest.approx((slips < 0.25).mean(), abs=0.02)


def test_a_scattered_fleet_never_locks_and_an_aligned_one_does_at_once():
    capsync("run", *SERIES, "--set=throttle.delay=0.25T", "--sweep=start.phases=random,aligned")
    assert load("sweep.h5")["dde_lock_time"].tolist() == [np.inf, 0]


def test_recording_changes_no_phase():
    capsync("run", *SERIES, "-o", "with.h5")
    capsync("run", *SERIES[1:], "--set=record.phases=true", "-o", "without.h5")
    assert np.array_equal(load("with.h5")["dde_phase"], load("without.h5")["dde_phase"])


def test_the_jobs_are_drawn_and_animated():
    capsync("run", *SERIES, "-o", "x.h5")
    capsync("plot", "x.h5", "-o", "x.svg")
    assert all(words in Path("x.svg").read_text() for words in ("rising natural", "achieved rate"))
    capsync("plot", "x.h5", "-o", "x.gif")
    assert Image.open("x.gif").n_frames > 50
    capsync("run", *TINY, "-o", "plain.h5")
    assert "record.phase_series" in refusal("plot", "plain.h5", "-o", "plain.gif")


def test_a_falling_continuation_follows_an_aligned_start_down_first():
    capsync("run", "--set=throttle.delay=1.15T", "--set=start.phases=aligned",
            "--set=continuation.throttle.gain=1.2,1,0.7", "-o", "x.h5")
    data = load("x.h5")
    assert data["direction"].tolist() == [b"down", b"up"]
    assert (data["dde_r"][..., 0] > 0.8).tolist() == [[True, True, False], [False] * 3]
    assert "only rise or only fall" in refusal("run", "--set=continuation.throttle.gain=1,0.5,0.7")
