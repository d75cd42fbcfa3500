"""--gpu, on the device that CAPSYNC_GPU names. By default that is a GPU if any, and else PoCL."""
import json
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import (BUILD, HAS_OPENCL, MPI_ENVIRONMENT, MPIRUN, PROGRAM, TINY, capsync, load,
                      points_done, refusal, same_data, wait_for, write)
from random_scenarios import fleet_file, random_loop, random_waveform, write_random_scenario

GPU = "--gpu=" + os.environ.get("CAPSYNC_GPU", "any")
SEEDS = range(int(os.environ.get("CAPSYNC_SEEDS", 12)))
GRID = ["--set", "run.method=grid", "--set", "record.phases=true"]
MAP = [*GRID, "--set", "fleet.jobs=150", "--set", "run.duration=20T",
       "--sweep", "throttle.delay=0:1.5T:6", "--sweep", "throttle.gain=0.2:2:5"]

pytestmark = pytest.mark.skipif(not HAS_OPENCL, reason="built without OpenCL")


@pytest.fixture(autouse=True)
def drivers_may_leak(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def placed(output):
    """The points on the device, and those on the CPU by their reason."""
    lines = re.findall(r"(\d+) points? on the CPU: (.*)", output)
    on_cpu = {why: int(count) for count, why in lines}
    return int(re.search(r"(\d+) points? on ", output)[1]), on_cpu


def assert_agree(path, reference):
    """Phases have the same bits, and the rest is within 1e-6 of each variable's size."""
    ours, theirs = load(path), load(reference)
    assert ours.keys() == theirs.keys() and (ours["status"] == 1).all()
    for name, values in theirs.items():
        if values.dtype.kind != "f" or name in ("dde_phase", "dde_job_rate"):
            assert np.array_equal(ours[name], values, equal_nan=values.dtype.kind == "f"), name
        else:
            size = np.abs(values[np.isfinite(values)]).max(initial=1)
            np.testing.assert_allclose(ours[name], values, rtol=0, atol=1e-6 * size, err_msg=name)


def compare(*arguments):
    capsync("run", *arguments, "-o", "cpu.h5")
    output = capsync("run", *arguments, GPU, "-o", "gpu.h5").stdout
    assert_agree("gpu.h5", "cpu.h5")
    return placed(output)


def give_rows_stages(dice, path):
    header, *rows = Path(path).read_text().splitlines()
    lists = [",".join(" ".join(map(str, items)) for items in random_waveform(dice).values())
             for _ in rows]
    rows = [f"{row},{dice.choice([own, ',,'])}" for row, own in zip(rows, lists)]
    write(path, "\n".join([f"{header},shares,levels,susceptibility", *rows]))


def write_covered_scenario(seed):
    """Any mixture of all that the kernel covers."""
    dice = random.Random(seed)
    law = dice.choice(["linear", "cap"])
    keys = {"run.seed": seed, "run.duration": f"{dice.uniform(10, 40)} T", "run.method": "grid",
            "throttle.law": law, "throttle.gain": dice.uniform(0.1, 2), "record.phases": True,
            "throttle.power_exponent": dice.choice([0, 1, 3, 2.4]), **random_loop(dice, law),
            "throttle.delay": dice.choice([f"{dice.uniform(0.005, 0.1)} T", "0.75 T",
                                           f"{dice.uniform(0.1, 1.5)} T"]),
            "record.series": dice.random() < 0.5}
    has_file = dice.random() < 0.35
    while has_file and "priority" in Path(fleet_file(dice, "jobs.csv", [])).read_text():
        pass
    if has_file:
        keys["fleet.file"] = "jobs.csv"
    else:
        keys.update({"fleet.jobs": dice.choice([1, 7, 129, 1000, 5000]),
                     "fleet.spread": dice.choice([0, 0.002, 0.02, 0.08])})
    if dice.random() < 0.4 and has_file:
        give_rows_stages(dice, "jobs.csv")
    for chance, extra in [
        (0.4 * (not has_file), {"waveform": random_waveform(dice)}),
        (0.4, {"fleet.jitter": dice.choice([0.01, 0.3])}),
        (0.3, {"sensor.lags": [0.2], "sensor.window": 0.31, "sensor.poll": dice.uniform(0.1, 2)}),
        (0.3, {"start.phases": dice.choice(["even", "aligned"])}),
        (0.15, {"scatter.detune": 0.1}),
        (0.15, {"smoother.floor": 0.6, "smoother.overhead": dice.choice([0, 0.03])}),
        (0.15, {"background.power": "1 MW"}),
        (0.15, {"domains": [{"name": "hall"}]}),
        (0.2, {"limits.swing": "10 MW", "limits.ramp": "9 MW/s"}),
        (0.2, {"record.harmonics": dice.choice([1, 7])}),
        (0.2, {"record.interval": "0.13 T", "record.power_interval": dice.choice([0.003, 0.11])}),
        (0.2, {"run.transient": dice.choice([0, "13%"])}),
        (0.2, {"run.step": dice.choice(["T/20", "T/700"])}),
        (0.2, {"throttle.coverage": 0.6}),
        (0.3, {"continuation": dice.choice([{"throttle.max_slowdown": [0.3, 0.6, 0.9]},
                                            {"throttle.delay": ["0.3 T", "0.9 T"]}])}),
    ]:
        if dice.random() < chance:
            keys.update(extra)
    if keys.get("run.step") == "T/20" and "continuation" not in keys:
        keys["throttle.delay"] = "0.33 T"
    elif keys.get("run.step") == "T/20":
        del keys["run.step"]
    return write("covered.yaml", json.dumps(keys))


@pytest.mark.parametrize("seed", [*SEEDS, *(len(SEEDS) + seed for seed in SEEDS)])
def test_a_covered_scenario_has_the_cpus_phases(seed):
    on_device, on_cpu = compare(write_covered_scenario(seed))
    assert on_device > 0 and not on_cpu


@pytest.mark.parametrize("seed", SEEDS)
def test_any_scenario_has_the_cpus_phases(seed):
    scenario = write_random_scenario(seed, real_jobs=seed % 3 == 0)
    checked = subprocess.run([PROGRAM, "run", scenario, "--dry-run"], capture_output=True)
    if b"does not apply" not in checked.stderr:
        compare(scenario)


def test_a_large_fleet():
    assert compare(*GRID, "--set", "fleet.jobs=20000", "--set", "fleet.jitter=2%",
                   "--set", "run.duration=8T") == (1, {})


def test_other_models_and_a_gain_in_kc():
    assert compare(*GRID, *TINY, "--set", "models=[dde,onset]",
                   "--sweep", "throttle.gain=0.5Kc,2Kc") == (2, {})


@pytest.mark.parametrize("keys, why", [
    (["kick.at=3T"], "kick.at"),
    (["scatter.timetable=0.1"], "scatter.timetable"),
    (["pause.every=4", "pause.length=1"], "pause.every"),
    (["record.job_power=true"], "record.job_power"),
    (["throttle.law=dimmer", "throttle.cap=80%", "throttle.delay=1", "throttle.power_exponent=2"],
     "dimmer"),
    (["run.method=exact"], "run.method"),
    (["throttle.delay=0"], "throttle.delay"),
    (["models=onset"], "only the dde model"),
    (["fleet.jobs=1000000"], "too large"),
])
def test_what_the_kernel_does_not_know_is_left_to_the_cpu(keys, why):
    done = capsync("run", *GRID, *TINY, *(f"--set={key}" for key in keys), GPU, "--dry-run")
    on_device, on_cpu = placed(done.stdout)
    assert on_device == 0 and why in "".join(on_cpu)


def test_threads_shards_and_ranks_change_no_bit():
    assert compare(*MAP, "-j1") == (25, {"throttle.delay is under one step": 5})
    for shard in "01":
        capsync("run", *MAP, GPU, "-j3", "--shard", f"{shard}/2", "-o", "part-%s.h5")
    capsync("merge", "-o", "merged.h5", "part-0.h5", "part-1.h5")
    assert same_data("gpu.h5", "merged.h5")
    if (BUILD / "capsync-mpi").exists():
        done = subprocess.run([*MPIRUN, "run", *MAP, GPU, "-o", "ranks.h5"], capture_output=True,
                              text=True, timeout=300, env=MPI_ENVIRONMENT)
        assert placed(done.stdout)[0] == 25 and same_data("gpu.h5", "ranks.h5")


def test_reuse_takes_the_cpus_points():
    capsync("run", *MAP, "-o", "cpu.h5")
    capsync("run", *MAP, "--sweep", "throttle.gain=0.2,2", "-o", "narrow.h5")
    assert placed(capsync("run", *MAP, GPU, "--reuse", "narrow.h5").stdout)[0] == 15
    assert_agree("sweep.h5", "cpu.h5")


@pytest.mark.parametrize("first, second", [([GPU], []), ([], [GPU])])
def test_a_continuation_stops_on_one_device_and_ends_on_the_other(first, second):
    write("walk.yaml", json.dumps({"fleet.jobs": 300, "fleet.jitter": 0.02, "run.duration": "60 T",
                                   "continuation": {"throttle.gain": "0.1:1.5:80"}}))
    process = subprocess.Popen([PROGRAM, "run", "walk.yaml", *GRID, *first])
    wait_for(lambda: points_done("walk.h5"), process)
    process.send_signal(signal.SIGUSR1)
    assert process.wait(timeout=60) in (0, 75)
    capsync("run", "walk.yaml", *GRID, *second)
    capsync("run", "walk.yaml", *GRID, "-o", "cpu.h5")
    assert_agree("walk.h5", "cpu.h5")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGUSR1])
def test_a_signal_stops_a_point_that_would_take_hours(stop):
    process = subprocess.Popen([PROGRAM, "run", *GRID, GPU, "--set", "run.duration=1e7T",
                                "--set", "record.series=false", "--set", "run.transient=99.99%",
                                "--set", "record.power_interval=4T", "-o", "long.h5"],
                               stderr=subprocess.PIPE, text=True)
    wait_for(Path("long.h5").exists, process)
    time.sleep(0.3)
    process.send_signal(stop)
    # This message comes from an orderly stop, and not from the timer that ends a slow one.
    assert "stopped with 0 of 1" in process.communicate(timeout=60)[1] and process.returncode == 75


def test_no_device_is_refused_with_what_to_install(tmp_path_factory):
    nothing = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path_factory.mktemp("vendors"))}
    assert "install" in refusal("run", *MAP, "--gpu", env=nothing)
    assert re.search(r"matches 'no such card'.*\n  0  \w",
                     refusal("run", *MAP, "--gpu=no such card"))
    capsync("run", *MAP, "--gpu", "--dry-run", env=nothing)


def test_the_program_starts_without_the_opencl_library():
    assert "OpenCL" not in subprocess.check_output(["ldd", PROGRAM], text=True)
