"""assess on jobs with stages, pauses, starts and stops."""
import json
import math

import numpy as np
import pytest
from conftest import capsync, refusal, write

SMALL = ["fleet.jobs=200", "run.duration=300T"]
EARLY = ["waveform.shares=[0.35,0.35,0.3]", "waveform.levels=[1,0.6,0]"]


def verdict(*settings):
    return json.loads(capsync("assess", "--json", "--vary=run.seed=1",
                              *(f"--set={setting}" for setting in settings)).stdout)


def test_early_power_is_unsafe_behind_a_fast_throttle():
    fast = [*SMALL, "throttle.delay=T/128", "throttle.gain=0.9"]
    assert verdict(*fast)["verdict"] == "scattered"
    found = verdict(*fast, *EARLY)
    # The coupling is mostly a shift in frequency, so many jobs slip through the swing.
    assert found["verdict"] in ("locks", "oscillates")
    assert found["random_start"]["amplification"] > 5


def test_a_lock_between_pauses_has_the_frequency_of_the_iterations():
    locking = [*SMALL, "throttle.gain=1"]
    found = verdict(*locking, "pause.every=40", "pause.length=5T")
    assert found["verdict"] == "locks" and "without their pauses" not in str(found["warnings"])
    assert found["frequency"] == pytest.approx(verdict(*locking)["frequency"], rel=0.02)


def test_deep_pauses_do_not_hide_a_lock():
    """The pauses of each job swing ten times as far as its iterations."""
    rows = "period,compute_power,comm_power,pause_every,pause_length,pause_power\n" + "".join(
        f"{period},100 kW,90 kW,30,25,0\n" for period in (2, 2.01, 2.02))
    found = verdict("fleet.file=" + write("fleet.csv", rows), "throttle.gain=0.3",
                    "throttle.delay=0.75T", "run.duration=600T")
    assert found["verdict"] == "locks"
    assert found["random_start"]["power_mean"] < 0.8 * 3 * 97e3


def test_pauses_alone_are_no_lock():
    assert verdict(*SMALL, "throttle.delay=0.2T", "pause.every=20",
                   "pause.length=5s")["verdict"] == "scattered"


def test_pauses_that_the_run_may_miss_get_a_warning():
    found = verdict("fleet.jobs=5", "run.duration=100T", "pause.every=1h", "pause.length=9s")
    assert "may miss its pauses" in str(found["warnings"])


def test_blame_follows_the_levels_and_the_pauses():
    rows = ("name,period,compute_power,comm_power,shares,levels,pause_every,pause_length,"
            "pause_power\nbumps,2,100,0,0.25 0.25 0.25 0.25,1 0 1 0,,,\n"
            "shallow,1.9,100,0,0.5 0.5,0.7 0.4,,,\n"
            "pausing,0.1,60,58,0.5 0.5,1 0,10,1,0\n")
    blame = verdict("fleet.file=" + write("fleet.csv", rows), "throttle.gain=0", "throttle.delay=1",
                    "limits={swing: 1, band: [0.4, 0.7], band_rms: 1}", "run.duration=400")["blame"]
    steps, band = ({part["jobs"][0]: part["swing"] for part in blame[kind]}
                   for kind in ("steps", "band"))
    assert steps == pytest.approx({"bumps": 100, "pausing": 60, "shallow": 30})
    # Only the fundamental of an even square wave lies in the band, and "bumps" has none.
    rms = np.array([59, 30]) * math.sqrt(2) / math.pi
    assert band == pytest.approx(dict(zip(["pausing", "shallow"], rms)), rel=0.01)


def test_starts_and_stops_are_refused():
    assert "steady set of jobs" in refusal(
        "assess", "--set=fleet.file=" + write("fleet.csv", "period,start\n2,\n2.1,60\n"))
