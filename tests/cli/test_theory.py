from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal

from capsync_plots.result import Result
from capsync_plots.threshold import threshold


def test_oa_points_to_onset_for_other_fleets():
    assert "use the onset model" in refusal("run", "--set", "models=[dde,oa]")


def test_a_model_that_applies_to_some_points_marks_the_others():
    capsync("run", "--set", "models=oa", "--sweep", "fleet.distribution=normal,lorentzian")
    data = load("sweep.h5")
    assert np.isnan(data["oa_r"]).tolist() == [True, False] and data["oa_status"][0] == 1
    assert "oa at 1 of 2 points: does not apply" in capsync("show", "sweep.h5").stdout


def test_a_gain_in_kc_needs_a_critical_gain():
    assert "no gain makes this fleet unstable" in refusal(
        "run", "--set", "throttle={cap: 99%, delay: 1, power_exponent: 0, gain: 2 Kc}")


def test_every_nan_is_explained():
    capsync("run", *TINY, "--set", "models=[dde,averaged,oa,onset]",
            "--set", "fleet.distribution=lorentzian", "--set", "throttle.power_exponent=0",
            "--set", "throttle.cap=100%", "--sweep", "throttle.law=linear,cap",
            "--sweep", "fleet.spread=0,0.02", "--sweep", "fleet.duty=0.5,0.7",
            "--sweep", "throttle.delay=0,0.5T,0.75T", "--sweep", "throttle.gain=0,0.5")
    data = load("sweep.h5")
    explained = {"oa_frequency": data["oa_status"] & 3,
                 "onset_frequency": data["onset_status"] & 16}
    for name, values in data.items():
        if name.startswith(("dde", "averaged", "oa", "onset")) and "status" not in name:
            has_nan = np.isnan(values).reshape(*data["status"].shape, -1).any(axis=-1)
            excuse = explained.get(name, data["oa_status"] & 1 if name[:2] == "oa" else 0)
            assert np.all(has_nan == (excuse != 0)), name


def test_the_simulated_threshold_is_the_critical_gain():
    capsync("run", "--set", "fleet.jobs=8000", "--set", "run={duration: 600T, method: grid}",
            "--sweep", "throttle.delay=0.4T,0.75T", "--sweep", "throttle.gain=0.9Kc:1.2Kc:7")
    assert threshold(Result(Path("sweep.h5"))["dde_r"], 8000).values == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("sweeps, words", [
    (["throttle.delay=0:1T:6", "throttle.gain=0:1:4"], ["onset theory", "Antonsen onset"]),
    (["throttle.delay=0:1T:6", "fleet.spread=0.01,0.1"], ["onset theory"]),
    (["throttle.gain=0:1:4"], ["unstable (onset theory)", "averaged model", "Antonsen"]),
])
def test_theory_is_drawn_over_the_simulation(sweeps, words):
    capsync("run", *TINY, "--set", "models=[dde,averaged,oa,onset]", "--set",
            "fleet.distribution=lorentzian", *(f"--sweep={sweep}" for sweep in sweeps))
    capsync("plot", "sweep.h5", "-o", "x.svg")
    assert all(word in Path("x.svg").read_text() for word in words)


def test_odd_selections_are_drawn_or_explained():
    capsync("run", *TINY, "--set", "models=[dde,averaged,onset]", "--set", "throttle.delay=1",
            "--set", "throttle.power_exponent=0", "--sweep", "throttle.cap=70%,100%",
            "--set", "continuation.throttle.gain=0.1,1")
    capsync("plot", "sweep.h5", "--at", "throttle.gain=1", "--at", "throttle.cap=70")
    capsync("plot", "sweep.h5")
    assert "infinite at every" in refusal("plot", "sweep.h5", "onset_gain_critical",
                                          "--at", "throttle.cap=100")
    capsync("run", "sweep.h5", "--shard", "0/2")
    capsync("plot", "sweep-0.h5", "-o", "shard.svg")
    assert "merge the shards" in Path("shard.svg").read_text()
