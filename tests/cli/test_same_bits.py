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
    assert_same_bits(ROOT / "configs" / name)
