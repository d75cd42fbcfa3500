"""What there is no need to refuse."""
import os

import h5py
import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal, same_data, write


@pytest.mark.parametrize("setting", ["record.power_interval=5T", "record.segment=1e12"])
def test_the_segment_is_free_with_the_spectrum_off(setting):
    assert "record.segment" in refusal("run", "--set", setting)
    capsync("run", "--set", setting, "--set", "record.spectrum=off", "-o", "out.h5")
    capsync("run", "-o", "plain.h5")
    assert np.array_equal(load("out.h5")["dde_r"], load("plain.h5")["dde_r"])


@pytest.mark.parametrize("limit, stated, name", [
    ("limits.band=[0.1,55]", "record.power_interval=0.001", "dde_band_rms"),
    ("limits.band=[0.02,1]", "record.segment=400", "dde_band_rms"),
    ("limits.ramp_time=0.02", "record.power_interval=0.001", "dde_ramp"),
    ("limits.window=0.05", "record.power_interval=0.001", "dde_swing"),
])
def test_an_unset_record_key_follows_the_limits(limit, stated, name):
    assert not capsync("run", "--set", limit, "-o", "unset.h5").stderr
    capsync("run", "--set", limit, "--set", stated, "-o", "stated.h5")
    assert load("unset.h5")[name] == pytest.approx(load("stated.h5")[name], rel=0.2)
    capsync("run", "unset.h5", "-o", "again.h5")
    assert same_data("unset.h5", "again.h5")
    capsync("run", "-o", "plain.h5")
    capsync("run", "plain.h5", "--set", limit, "-o", "added.h5")
    assert same_data("unset.h5", "added.h5")


def test_yaml_merge_keys():
    head = "throttle: {delay: 1, power_exponent: 1}\nfleet: {jobs: 30}\nrun: {duration: 40T}\n"
    capsync("run", "-o", "merged.h5", write("a.yaml", head + """domains:
      - &rack {name: a, throttle.cap: 70%, throttle.gain: 2}
      - {<<: *rack, name: b}
      - {name: c, <<: [{throttle.gain: 3}, *rack]}
    """))
    capsync("run", "-o", "plain.h5", write("b.yaml", head + """domains:
      - {name: a, throttle.cap: 70%, throttle.gain: 2}
      - {name: b, throttle.cap: 70%, throttle.gain: 2}
      - {name: c, throttle.cap: 70%, throttle.gain: 3}
    """))
    assert same_data("merged.h5", "plain.h5")
    capsync("run", write("c.yaml", "fleet: &self {<<: *self, jobs: 3}"))
    assert "takes a mapping" in refusal("run", write("d.yaml", "fleet: {<<: 3}"))
    assert "twice" in refusal("run", write("e.yaml", "fleet: {<<: {jobs: 3}, <<: {duty: 0.5}}"))


@pytest.mark.parametrize("name", [b"caf\xe9.csv", "a\u0085\u0099.csv".encode()])
def test_a_file_with_any_name_can_be_rerun(name):
    path = write(os.fsdecode(name), "period\n1\n2\n")
    capsync("run", "--set", f"fleet.file={path}", "-o", "first.h5")
    assert "complete" in capsync("run", "--set", f"fleet.file={path}", "-o", "first.h5").stdout
    os.unlink(path)
    capsync("run", "first.h5", "-o", "again.h5")
    assert np.array_equal(load("first.h5")["dde_r"], load("again.h5")["dde_r"])


def test_so_can_one_that_was_stored_with_stray_bytes():
    capsync("run", "--set", "fleet.file=" + write("cafe.csv", "period\n1\n2\n"), "-o", "first.h5")
    with h5py.File("first.h5", "r+") as file:
        stored = file.attrs["scenario"]
        text = stored if isinstance(stored, bytes) else stored.encode()
        file.attrs["scenario"] = np.bytes_(text.replace(b"cafe", b"caf\xe9"))
    capsync("run", "first.h5", "-o", "again.h5")
    assert np.array_equal(load("first.h5")["dde_r"], load("again.h5")["dde_r"])


def test_a_scenario_may_have_a_percent_sign_in_its_name():
    capsync("run", write("a%s.yaml", "sweep: {run.seed: [1, 2]}"), *TINY, "--shard", "1/2")
    assert os.path.exists("a%s-1.h5")


def test_a_dry_run_can_plan_for_another_node():
    huge = ["run", "--dry-run", "--set", "fleet.jobs=1e9"]
    assert "all valid" in capsync(*huge, "--memory", "none").stdout
    assert "1 GB is available" in refusal(*huge, "--memory", "1GB")
    assert "--dry-run" in refusal("run", "--memory", "none")
