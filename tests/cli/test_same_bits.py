"""This build gives the bits of the program that CAPSYNC_REFERENCE names.

scripts/test names a build with every fast path off. To check that a change alters no result, name
a build from before it.
"""
import os
import subprocess

import pytest
from conftest import ROOT, capsync, load, refusal
from random_scenarios import write_random_scenario

REFERENCE = os.environ.get("CAPSYNC_REFERENCE")
SEEDS = range(int(os.environ.get("CAPSYNC_SEEDS", 150)))

pytestmark = pytest.mark.skipif(not REFERENCE, reason="CAPSYNC_REFERENCE names no program")


def assert_same_bits(*arguments):
    reference = subprocess.run([REFERENCE, "run", *arguments, "-o", "theirs.h5", "--quiet"],
                               capture_output=True, text=True)
    if "does not apply" in reference.stderr:
        assert refusal("run", *arguments, "-o", "ours.h5") == reference.stderr
        return
    assert reference.returncode == 0, reference.stderr
    capsync("run", *arguments, "-o", "ours.h5")
    ours, theirs = load("ours.h5"), load("theirs.h5")
    assert ours.keys() == theirs.keys() and (ours["status"] == 1).all()
    assert not [name for name, values in ours.items()
                if values.dtype.kind != "O" and values.tobytes() != theirs[name].tobytes()]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_scenario(seed):
    assert_same_bits(write_random_scenario(seed))


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_random_scenario_with_stages_and_rests(seed):
    assert_same_bits(write_random_scenario(seed, real_jobs=True))


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "configs").glob("*.yaml")))
def test_an_example(name):
    fewer_points = ["--sweep=throttle.gain=0.5,2"] if name == "demo.yaml" else []
    assert_same_bits(ROOT / "configs" / name, *fewer_points)


STAGES = "waveform.shares=[0.3,0.1,0.4,0.2] waveform.levels=[1,0.2,0.7,0] waveform.susceptibility="


@pytest.mark.parametrize("settings", [
    "throttle.delay=0", "throttle.delay=0 throttle.gain=3 kick.at=7T", "throttle.delay=1ms",
    "throttle.delay=0 throttle.cap=75% throttle.power_exponent=0 start.phases=aligned",
    "throttle.gain=2 throttle.delay=0.6T", "fleet.jobs=4096 start.phases=aligned fleet.spread=0",
    "fleet.jitter=0.2 throttle.gain=2", f"{STAGES}[1,0,1,0] throttle.gain=2",
    f"{STAGES}[1,0.5,0,1] fleet.jitter=0.05 fleet.jobs=3000 kick.at=7.1T"])
def test_a_fast_path(settings):
    keys = f"run.method=grid run.duration=30T record.phases=true {settings}".split()
    assert_same_bits(*(f"--set={key}" for key in keys))
