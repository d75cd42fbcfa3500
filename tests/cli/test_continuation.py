import subprocess
from pathlib import Path

import numpy as np
import pytest
import xarray
from conftest import (PROGRAM, SANITIZED, capsync, load, points_done, refusal, same_data, wait_for,
                      write)

LOOP = """
run: {duration: 1000 T, method: grid}
record: {spectrum: false}
sweep: {throttle.delay: [0.75 T, 1.15 T]}
continuation:
  throttle.gain: {from: 0.1, to: 2, step: 0.05}
"""


def test_a_fleet_locks_late_and_lets_go_later():
    capsync("run", write("loop.yaml", LOOP))
    with xarray.open_dataset("loop.h5") as data:
        assert data.dde_r.dims == ("throttle_delay", "direction", "throttle_gain", "harmonic")
        r = data.dde_r.sel(harmonic=1).load()
    locked = r.throttle_gain.where(r.sel(throttle_delay=1.15) > 0.5).min("throttle_gain")
    assert float(locked.sel(direction="up")) == pytest.approx(1.6, abs=0.051)
    assert float(locked.sel(direction="down")) == pytest.approx(0.95, abs=0.051)
    assert abs(r.sel(throttle_delay=0.75).diff("direction")).max() < 0.1
    capsync("plot", "loop.h5", "--at", "throttle.delay=1.15", "-o", "loop.svg")
    assert "direction = down" in Path("loop.svg").read_text()


@pytest.mark.parametrize("settings, tolerance", [
    ("run.method=exact fleet.jitter=2%", 1e-9),
    ("run.method=grid fleet.jitter=2%", 1e-5),
    ("run.method=exact throttle.delay=7.3T", 1e-9),
    ("run.method=grid throttle.delay=7.25T", 1e-5),
    ("run.method=exact throttle.delay=0", 1e-9),
    ("run.method=grid sensor.lags=[0.1,0.3T] sensor.window=0.7 sensor.poll=0.3T", 1e-5),
    ("run.method=exact scatter.timetable=0.3", 1e-9),
    ("run.method=exact waveform.shares=[0.3,0.4,0.3] waveform.levels=[1,0.6,0.1]", 1e-9),
    ("run.method=exact pause.every=3 pause.length=2.3T pause.power=5kW", 1e-9),
    ("run.method=grid pause.every=9s pause.length=1.1T", 1e-5),
])
def test_a_run_in_pieces_is_the_unbroken_run(settings, tolerance):
    """The limit of slowdown is never reached, so walking it changes nothing."""
    common = [word for setting in [*settings.split(), "fleet.jobs=200", "record.phases=on"]
              for word in ("--set", setting)]
    capsync("run", *common, "--set", "run.duration=20T", "-o", "whole.h5")
    capsync("run", *common, "--set", "run.duration=5T", "-o", "pieces.h5",
            "--set", "continuation.throttle.max_slowdown=0.8,0.9")
    last = load("pieces.h5")["dde_phase"][1, 0]
    assert np.abs(last - load("whole.h5")["dde_phase"]).max() < tolerance


def test_a_longer_delay_senses_the_real_past():
    walk = ["--set", "run.duration=3T", "--set", "record.series=on", "--set", "run.method=exact",
            "--set", "throttle.gain=0.1", "--set", "continuation.throttle.delay=0.5T,2T"]
    capsync("run", *walk)
    data = load("sweep.h5")
    sensed = data["dde_power_series"][0, 0, -64:]
    assert np.allclose(data["dde_throttle_series"][0, 1, :64], 0.1 * (sensed - 79e6) / 70e6)


def test_the_averaged_model_lets_go_at_the_fold():
    capsync("run", write("fold.yaml", """
        models: [averaged, oa]
        fleet: {distribution: lorentzian, cutoff: none, spread: 0.01, jobs: 500}
        throttle: {delay: 1.1 T}
        averaged: {harmonics: 1}
        run: {duration: 150 T}
        continuation: {throttle.gain: {from: 0.8, to: 1.8, count: 21}}"""))
    data = load("fold.h5")
    up, down = (data["throttle_gain"][r > 0.5].min() for r in data["averaged_r"][..., 0])
    assert down == pytest.approx(data["oa_gain_fold"][0, 0], abs=0.06)
    assert up == pytest.approx(data["oa_gain_critical"][0, 0, 0], rel=0.15) and up > 1.1 * down


def test_a_continuation_resumes_shards_and_is_reused():
    seeds = 40 if SANITIZED else 200
    write("c.yaml", "{models: [dde, averaged], fleet: {jobs: 50}, run: {duration: 60T},"
          f"sweep.run.seed: '1:{seeds}:{seeds}', continuation.throttle.gain: [0.2, 0.5, 0.9]}}")
    capsync("run", "c.yaml", "-o", "whole.h5")
    process = subprocess.Popen([PROGRAM, "run", "c.yaml", "-j", "1"])
    wait_for(lambda: points_done("c.h5"), process)
    process.kill()
    process.wait()
    capsync("run", "c.h5")
    for index in range(3):
        capsync("run", "c.yaml", "--shard", f"{index}/3")
    capsync("merge", "-o", "merged.h5", *Path().glob("c-*.h5"))
    assert same_data("whole.h5", "c.h5") and same_data("whole.h5", "merged.h5")
    again = ["run", "c.yaml", "-o", "more.h5", "--reuse", "c.h5"]
    assert "continuation differs" in refusal(*again, "--set", "continuation.throttle.gain=0.2,0.5")
    assert "Reused 6 points" in capsync(*again, "--sweep", "run.seed=7,300").stdout


@pytest.mark.parametrize("text, words", [
    ("continuation: {fleet.jobs: [1, 2]}", "cannot walk fleet.jobs"),
    ("continuation: {throttle.gain: [2, 1, 3]}", "only rise or only fall"),
    ("continuation: {throttle.gain: [1, 2], fleet.duty: [0.1, 0.2]}", "walks one key"),
    ("{continuation: {throttle.gain: [1, 2]}, sweep: {throttle.gain: [1]}}", "repeated key"),
    ("direction: up", "unknown key"),
    ("kick: {at: 500 T}", "after the end"),
    ("{kick: {at: 5 T}, models: [averaged]}", "use the dde model"),
    ("scatter: {detune: 0.1, timetable: 0.1}", "excludes"),
])
def test_what_cannot_be_done_is_refused(text, words):
    assert words in refusal("run", write("s.yaml", text))


@pytest.mark.parametrize("closure", ["mean", "delayed"])
def test_an_averaged_run_in_pieces_is_the_unbroken_run(closure):
    common = ["--set", "models=averaged", "--set", f"averaged.closure={closure}",
              "--set", "record.series=on", "--set", "start={phases: aligned, fraction: 0.1}"]
    capsync("run", *common, "--set", "run.duration=12T", "-o", "whole.h5")
    capsync("run", *common, "--set", "run.duration=3T", "-o", "pieces.h5",
            "--set", "continuation.throttle.max_slowdown=0.8,0.9")
    pieces = load("pieces.h5")["averaged_r_series"][..., 0]
    assert pieces[0, 0, -1] == pytest.approx(pieces[0, 1, 0], abs=1e-12)
    assert pieces[1, 0, -1] == pytest.approx(load("whole.h5")["averaged_r_series"][-1, 0], abs=0.01)
