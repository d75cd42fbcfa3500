"""The locked model, against an independent solution, the onset model and simulation."""
import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from conftest import SANITIZED, capsync, load, refusal, same_data, write

SEEDS = range(int(os.environ.get("CAPSYNC_SEEDS", 2 if SANITIZED else 10)))
SHAPES = ["normal", "normal", "lorentzian", "uniform", "bimodal"]


def locked(*settings):
    capsync("run", "--set=models=[locked,onset]", *(f"--set={key}" for key in settings),
            "-o", "locked.h5", "--force")
    return load("locked.h5")


def first_curve(data, name):
    """The curve that leaves the scattered state, as far as its amplitude rises."""
    rises = np.diff(data["locked_branch_amplitude"]) > 0
    return data[f"locked_branch_{name}"][:np.argmin(rises) + 1]


# From another program, which averages 2,000 quantiles of rate over up to 1,000 iterations each.
@pytest.mark.parametrize("delay, gains, fold", [
    (0.75, [0.252, 0.260, 0.287, 0.345, 0.407], 0.2407),
    (0.9, [0.269, 0.266, 0.270, 0.291, 0.3165], 0.266),
    (1.15, [1.474, 1.378, 1.138, 0.960, 0.909], 0.909),
])
def test_the_branch_has_the_reference_gains_and_starts_at_onset(delay, gains, fold):
    data = locked(f"throttle.delay={delay}T")
    amplitude, gain = first_curve(data, "amplitude"), first_curve(data, "gain")
    assert np.interp([0.2, 0.3, 0.5, 0.7, 0.8], amplitude, gain) == pytest.approx(gains, rel=0.01)
    assert data["locked_gain_fold"] == pytest.approx(fold, rel=0.01) and data["locked_status"] == 0
    # The first point is the onset model's own, so the second is the one that is checked.
    assert 0 < amplitude[1] < 0.02
    assert gain[1] == pytest.approx(data["onset_gain_critical"], rel=0.02)
    assert first_curve(data, "frequency")[1] == pytest.approx(data["onset_frequency"], rel=0.005)


def test_an_aligned_fleet_is_followed_on_a_branch_of_its_own():
    keys = ["throttle.delay=1.3T", "throttle.gain=2", "start.phases=aligned"]
    data = locked(*keys, "models=[locked,dde]", "record.locking=true")
    assert first_curve(data, "r")[:, 0].max() < 0.2 < 0.99 < data["locked_r"][0]
    assert data["locked_r"] == pytest.approx(data["dde_r"], abs=0.01)
    assert data["locked_frequency"] == pytest.approx(data["dde_locked_frequency"], rel=0.002)


def random_fleet(seed):
    dice = random.Random(seed)
    keys = {"fleet.jobs": 4000, "fleet.spread": dice.uniform(0.01, 0.04),
            "fleet.distribution": dice.choice(SHAPES),
            "throttle.delay": f"{dice.uniform(0.5, 2.2)} T", "record.harmonics": 6}
    if dice.random() < 0.25:
        keys["waveform"] = {"shares": [0.35, 0.35, 0.3], "levels": [1, dice.uniform(0.5, 1), 0],
                            "susceptibility": [1, 1, 0]}
    else:
        keys["fleet.duty"] = dice.uniform(0.5, 0.8)
    if dice.random() < 0.3:
        keys["sensor.lags"] = [dice.uniform(0.05, 0.3)]
    if dice.random() < 0.3:
        keys.update({"throttle.cap": "55%", "throttle.power_exponent": dice.choice([0, 1])})
    return write("fleet.yaml", json.dumps(keys))


def strongest_order(scenario, gains):
    capsync("run", scenario, "--set=start.phases=aligned", "--set=record.spectrum=false",
            "--set=run={duration: 3000T, transient: 80%, method: grid}",
            "--sweep=throttle.gain=" + ",".join(map(str, gains)), "-o", "dde.h5", "--force")
    return load("dde.h5")["dde_r"].max(axis=-1)


@pytest.mark.statistical
def test_an_aligned_start_keeps_its_order_above_the_fold_and_loses_it_below():
    cautioned, wrong = [], []
    for seed in SEEDS:
        scenario = random_fleet(seed)
        capsync("run", scenario, "--set=models=locked", "-o", "fold.h5", "--force")
        fold = float(load("fold.h5")["locked_gain_fold"])
        if np.isfinite(fold):
            capsync("run", scenario, "--set=models=locked", f"--set=throttle.gain={1.03 * fold}",
                    "-o", "fold.h5", "--force")
        state = load("fold.h5")
        if state["locked_status"]:
            cautioned.append(seed)
            continue
        below, above = strongest_order(scenario, [0.97 * fold, 1.03 * fold])
        scattered = 4000 ** -0.25
        if below > scattered or above < 0.7 * state["locked_r"].max():
            wrong.append((seed, below, above, state["locked_r"].max()))
    assert not wrong
    # Of 100 fleets, 18 have a caution; docs/theory.md says why.
    assert len(cautioned) <= np.ceil(len(SEEDS) / 4)


def test_below_the_fold_there_is_no_order():
    data = locked("throttle.delay=1.15T", "throttle.gain=0.85")
    assert not data["locked_r"].any() and data["locked_share"] == 0


@pytest.mark.parametrize("key, why", [
    ("fleet.jitter=1%", "jitter"), ("fleet.spread=0", "distribution of rates"),
    ("scatter.detune=0.1", "detune"), ("scatter.timetable=0.1", "timetable")])
def test_it_says_where_it_does_not_apply(key, why):
    assert why in refusal("run", "--set=models=locked", f"--set={key}")


def test_a_map_shares_its_branches_and_is_shaded_where_bistable():
    arguments = ["--set=models=[dde,locked]", "--set=fleet.jobs=100", "--set=run.duration=20T",
                 "--sweep=throttle.delay=0.9T,1.15T", "--sweep=throttle.gain=0.5,1.2,2"]
    capsync("run", *arguments, "-j1", "-o", "one.h5")
    capsync("run", *arguments, "-j3", "-o", "three.h5")
    assert same_data("one.h5", "three.h5")
    capsync("plot", "one.h5", "-o", "map.svg")
    capsync("plot", "one.h5", "--at=throttle.delay=1.15", "--at=harmonic=1", "-o", "curve.svg")
    assert "bistable" in Path("map.svg").read_text()
    assert "locked state, unstable" in Path("curve.svg").read_text()


def test_oa_has_the_states_of_yeung_and_strogatz():
    """Phys. Rev. Lett. 82, 648 (1999). Scattered Lorentzian jobs are unstable at a root of
    lambda + gamma + i omega0 = (K / 2) exp(-lambda tau), where omega0 = omega + pi / (2 tau)."""
    capsync("run", "--set=models=oa", "--set=fleet.distribution=lorentzian",
            "--set=averaged.closure=delayed", "--sweep=throttle.delay=1.2,1.5,1.8,2.3,3.5")
    data, omega, duty = load("sweep.h5"), np.pi, 0.7
    gamma, per_gain = 0.02 * omega, 2 * (np.sin(np.pi * duty) / np.pi) ** 2 * omega
    for tau, gain in zip(data["throttle_delay"], data["oa_gain_critical"][:, 0]):
        # With lambda = -i beta, the right side is real and positive at each root.
        def coupling(beta):
            return 2 * (gamma + 1j * (omega + np.pi / (2 * tau) - beta)) * np.exp(-1j * beta * tau)
        beta = np.linspace(0, 3 * omega, 3001)
        changes = np.flatnonzero(np.diff(np.sign(coupling(beta).imag)))
        low, high = beta[changes], beta[changes + 1]
        for _ in range(60):
            middle = (low + high) / 2
            is_before = coupling(middle).imag * coupling(low).imag > 0
            low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
        roots = coupling(low).real
        assert gain * per_gain == pytest.approx(roots[roots > 0].min(), rel=1e-9)
