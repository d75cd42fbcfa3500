import json

import numpy as np
import pytest
from conftest import capsync, load, refusal, write


def run(settings, *more):
    capsync("run", "--quiet", "--force", "-o", "out.h5", *more,
            *[f"--set={setting}" for setting in settings.split()])
    return load("out.h5")


@pytest.mark.parametrize("seed", range(8))
def test_energy_is_conserved_within_the_limits(seed):
    draw = np.random.default_rng(seed)
    power, energy = 10 ** draw.uniform(4.5, 6), 10 ** draw.uniform(4, 7)
    efficiency, step = draw.uniform(0.6, 1), 1 / 64
    site = (f"fleet.jobs=20 run.seed={seed} run.method=grid run.step={step} run.duration=100 "
            f"run.transient=0 record.power_interval={step} throttle.delay={seed % 3} "
            f"throttle.gain=1 start.phases={['random', 'aligned'][seed % 2]}")
    bare = run(site)
    found = run(f"{site} storage.power={power} storage.energy={energy} "
                f"storage.efficiency={efficiency} storage.response={draw.uniform(0, 0.1)}")
    given = bare["dde_power_series"] - found["dde_power_series"]
    drawn = np.where(given > 0, given / efficiency ** 0.5, given * efficiency ** 0.5)
    charge = found["dde_storage_charge_series"]
    assert np.abs(given).max() <= power * (1 + 1e-9)
    assert 0 <= charge.min() and charge.max() <= 1
    assert charge == pytest.approx(0.5 - np.cumsum(drawn) * step / energy, abs=1e-8)
    assert found["dde_storage_loss"] == pytest.approx((drawn - given).mean(), rel=1e-6)
    assert found["dde_storage_cycles"] == pytest.approx(
        np.maximum(drawn, 0).mean() * 86400 / energy, rel=1e-6)
    assert found["dde_amplification"] == pytest.approx(bare["dde_amplification"], rel=1e-9)


def test_a_sine_needs_its_amplitude_and_that_over_pi_f():
    amplitude, frequency = 1e6, 0.5
    time = np.arange(0, 800.01, 0.02)
    np.savetxt("sine.csv", np.c_[time, 5e6 + amplitude * np.sin(2 * np.pi * frequency * time)],
               delimiter=",")
    needed = amplitude / (np.pi * frequency)

    def with_storage(power, energy):
        return run("fleet.jobs=1 fleet.compute_power=1 fleet.comm_power=0 background.file=sine.csv "
                   "run.duration=800 run.transient=600 limits.window=5 storage.efficiency=1 "
                   f"storage.response=0 storage.power={power} storage.energy={energy}")
    ample = with_storage(10 * amplitude, 10 * needed)
    assert ample["dde_storage_power_peak"] == pytest.approx(amplitude, rel=0.002)
    used = ample["dde_storage_charge_max"] - ample["dde_storage_charge_min"]
    assert 10 * used == pytest.approx(1, rel=0.002)
    assert with_storage(amplitude, needed)["dde_swing"] < 0.06 * amplitude
    assert with_storage(0.8 * amplitude, needed)["dde_swing"] > 0.38 * amplitude
    assert with_storage(amplitude, 0.8 * needed)["dde_swing"] > 0.38 * amplitude


def test_a_throttle_that_senses_the_grid_no_longer_couples_the_jobs():
    site = "fleet.jobs=500 throttle.gain=0.6 storage.power=30MW storage.energy=1MWh"
    assert run(site)["dde_r"][0] > 0.7
    assert run(f"{site} storage.throttle_senses=grid")["dde_r"][0] < 0.1


def test_a_continuation_carries_the_charge():
    write("walk.yaml", "fleet: {jobs: 20}\nrun: {duration: 20, transient: 0}\n"
          "record: {series: true}\nstorage: {power: 1 MW, energy: 100 MJ, efficiency: 50%}\n"
          "start: {phases: aligned}\ncontinuation: {throttle.gain: [0.5, 0.6]}\n")
    charge = run("", "walk.yaml")["dde_storage_charge_series"]
    assert abs(charge[0, 0, -1] - 0.5) > 0.01
    assert charge[0, 1, 0] == pytest.approx(charge[0, 0, -1], abs=0.001)


@pytest.mark.optimised
@pytest.mark.parametrize("site", [
    "fleet.jobs=100 throttle.gain=0.6 run.duration=300T limits.swing=2MW",
    "fleet.jobs=10 run.duration=300T limits.rule1.measure=line limits.rule1.max=60kW "
    "limits.rule1.window=30 limits.rule1.band=[0.1,2] storage.throttle_senses=grid"])
def test_the_size_meets_the_limits_and_less_does_not(site):
    def assess(*more):
        return json.loads(capsync("assess", "--json", *more,
                                  *[f"--set={setting}" for setting in site.split()]).stdout)

    def meets(power, energy):
        return assess("--vary=run.seed=1", f"--set=storage.power={power}",
                      f"--set=storage.energy={energy}")["limits_met"]
    size = assess()["storage"]
    assert meets(size["set"]["storage.power"], size["set"]["storage.energy"])
    assert not meets(0.8 * size["power"], size["energy"])
    assert not meets(size["power"], 0.8 * size["energy"])


@pytest.mark.optimised
def test_a_limit_on_fast_changes_gets_faster_storage():
    write("site.yaml", "fleet: {jobs: 2}\nrun: {duration: 60}\nthrottle: {gain: 0}\n"
          "limits.rule1: {max: 20 kW, band: [0.1, 55]}\n")
    size = json.loads(capsync("assess", "site.yaml", "--json").stdout)["storage"]
    assert size["response"] == 1e-3
    assert "a response of 10 ms" in " ".join(
        capsync("assess", "site.yaml", "--set=storage.response=10ms").stdout.split())


@pytest.mark.parametrize("settings, message", [
    ("storage.power=1MW", "needs a storage.energy"),
    ("storage.power=1MW storage.energy=1MW", "MWh"),
    ("storage.power=1MW storage.energy=1MWh storage.throttle_senses=grid throttle.delay=0",
     "must be above 0"),
    ("storage.power=1MW storage.energy=1MWh run.method=exact", "storage"),
    ("storage.power=1MW storage.energy=1MWh storage.throttle_senses=grid models=[dde,onset] "
     "throttle.gain=1Kc", "senses storage")])
def test_bad_storage_is_refused(settings, message):
    assert message in refusal("run", *[f"--set={setting}" for setting in settings.split()])
