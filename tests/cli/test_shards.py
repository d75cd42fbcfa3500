import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import (BUILD, MPI_ENVIRONMENT, MPIRUN, ROOT, SANITIZED, TINY, capsync, load,
                      points_done, refusal, same_data, wait_for, write)

MAP = """
models: [dde, averaged, onset]
fleet: {file: fleet.csv, jitter: 2%}
run: {duration: 30 T}
sweep: {throttle.delay: "0:1T:7", start.phases: [even, random], throttle.gain: [0.1, 0.5, 0.9]}
"""


@pytest.fixture
def whole():
    write("fleet.csv", "period,count\n1,10\n1.02,5\n")
    capsync("run", write("map.yaml", MAP), "-o", "whole.h5")
    return "whole.h5"


def shards(count, *arguments):
    for index in range(count):
        capsync("run", "map.yaml", "--shard", f"{index}/{count}", *arguments)
    return [f"map-{index}.h5" for index in range(count)]


@pytest.mark.parametrize("count", [1, 3, 45])
def test_merged_shards_equal_one_run(whole, count):
    capsync("merge", "-o", "merged.h5", *reversed(shards(count)))
    assert same_data(whole, "merged.h5")


def test_a_shard_has_a_point_axis(whole):
    capsync("run", "map.yaml", "--shard", "1/3", "-o", "part-%s-of-3.h5")
    with h5py.File("part-1-of-3.h5") as file:
        assert [file.attrs[k] for k in ("kind", "shard_index", "shard_count")] == ["shard", 1, 3]
        assert np.array_equal(file["dde_r"], load(whole)["dde_r"].reshape(-1, 4)[file["point"][()]])
    assert "holds shard 1/3" in refusal("run", "map.yaml", "--shard", "2/3", "-o", "part-1-of-3.h5")
    assert "--shard takes I/N" in refusal("run", "map.yaml", "--shard", "3/3")


@pytest.mark.parametrize("shape, count", [((12, 4), 4), ((4, 6, 8), 4), ((30, 6), 3), ((16, 2), 8)])
def test_shards_get_equal_parts_of_every_place_on_every_axis(shape, count):
    keys = ["run.seed", "fleet.jobs", "start.clusters"]
    write("map.yaml", "run: {duration: 2T}\nsweep:\n" + "".join(
        f"  {key}: '1:{length}:{length}'\n" for key, length in zip(keys, shape)))
    names = shards(count)
    for axis, length in enumerate(shape):
        held = [np.bincount(np.unravel_index(load(name)["point"], shape)[axis], minlength=length)
                for name in names]
        assert np.ptp(held, axis=0).max() <= 1


def test_a_shard_file_is_its_share_of_the_whole():
    write("map.yaml", "{fleet: {jobs: 2}, run: {duration: 4T}, sweep: {run.seed: '1:2000:2000'}}")
    capsync("run", "map.yaml")
    assert Path(shards(4)[0]).stat().st_size < 0.26 * Path("map.h5").stat().st_size


def test_gaps_are_named_and_can_be_filled_either_way(whole):
    names = shards(5)
    assert "missing shards 1-2, 4 " in capsync("merge", "-o", "a.h5", names[0], names[3]).stderr
    shutil.copy("a.h5", "b.h5")
    assert "Solved 25 points" in capsync("run", "a.h5").stdout
    capsync("merge", "-o", "b.h5", *names)
    assert same_data(whole, "a.h5") and same_data(whole, "b.h5")


def test_foreign_shards_are_named(whole):
    names = shards(2)
    capsync("run", "map.yaml", "--shard", "1/2", "--set", "run.seed=2", "-o", "seed.h5")
    capsync("run", "map.yaml", "--shard", "1/3", "-o", "third.h5")
    for other, words in [("seed.h5", "'seed.h5' holds another scenario: its run.seed differs"),
                         ("third.h5", "'third.h5' is one of 3"), (whole, "not a shard"),
                         (names[0], "given twice")]:
        assert words in refusal("merge", "-o", "merged.h5", names[0], other)


def test_reuse_solves_only_what_is_new():
    common = [*TINY, "--set", "record.phases=on"]
    capsync("run", *common, "--sweep", "throttle.delay=0:1T:4", "--sweep", "fleet.duty=40%,70%",
            "-o", "old.h5")
    wider = [*common, "--sweep", "fleet.duty=0.7,0.6,0.4", "--sweep", "fleet.jobs=30,20",
             "--sweep", "throttle.delay=0:10T:31"]
    capsync("run", *wider, "-o", "fresh.h5")
    said = capsync("run", *wider, "-o", "old.h5", "--reuse", "old.h5", "--force").stdout
    assert "Reused 8 points\nSolved 178 points" in said and same_data("fresh.h5", "old.h5")
    again = ["run", *wider, "--reuse", "old.h5"]
    assert "its run.seed differs" in refusal(*again, "--set", "run.seed=2")
    assert "dde_r_series" in refusal(*again, "--set", "record.series=on")


@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "OMP_NUM_THREADS", None])
def test_the_default_threads_follow_the_cpus_given(variable):
    options = ({"env": {**os.environ, variable: "1"}} if variable else
               {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])})
    assert "on 1 thread" in capsync("run", "--sweep", "run.seed=1,2", "--dry-run", **options).stdout


def mpi(*arguments):
    return subprocess.run([*MPIRUN, *arguments], capture_output=True, text=True, timeout=300,
                          env=MPI_ENVIRONMENT)


@pytest.mark.parametrize("threads", ["1", "2"])
def test_three_ranks_equal_one_process(whole, threads):
    done = mpi("run", "map.yaml", "-j", threads)
    assert done.returncode == 0 and done.stdout.count("Solved 42 points") == 1
    assert same_data(whole, "map.h5")


def test_ranks_refuse_bad_input_once():
    done = mpi("run", "--set", "fleet.duty=2")
    assert done.returncode == 2 and done.stderr.count("out of range") == 1


def test_ranks_stop_on_a_signal_and_resume():
    sweep = ["--set", "fleet.jobs=100", "--sweep", f"run.seed=1:{300 if SANITIZED else 2000}:"
             f"{300 if SANITIZED else 2000}"]
    process = subprocess.Popen([*MPIRUN, "run", *sweep], stderr=subprocess.PIPE, text=True,
                               env=MPI_ENVIRONMENT)
    wait_for(lambda: points_done("sweep.h5"), process)
    process.send_signal(signal.SIGUSR1)
    assert "stopped with" in process.communicate(timeout=60)[1] and process.returncode == 75
    assert "resuming" in mpi("run", *sweep).stderr
    capsync("run", *sweep, "-o", "whole.h5")
    assert same_data("whole.h5", "sweep.h5")


def test_the_man_page_has_every_option():
    page = (ROOT / "docs" / "capsync.1").read_text().replace("\\-", "-")
    for command in ("run", "show", "plot", "merge", "keys", "assess", "analyze"):
        options = re.findall(r"--[a-z-]+", capsync(command, "--help").stdout)
        assert all(option in page for option in options)


def test_the_library_exports_only_its_header():
    symbols = subprocess.run(["nm", "-D", "--defined-only", "-j", BUILD / "libcapsync.so"],
                             capture_output=True, text=True, check=True).stdout.split()
    header = (ROOT / "include" / "capsync" / "capsync.h").read_text()
    assert len(symbols) == header.count("\nCAPSYNC_API")
    assert all(f"{symbol}(" in header for symbol in symbols)


def test_the_ranks_of_a_node_divide_its_memory():
    def available(message):
        number, prefix = re.search(r"and ([\d.]+) (.)B is available", message).groups()
        return float(number) * 1000 ** "kMGT".index(prefix)
    huge = ["run", "--set", "run.duration=1e8T", "--set", "record.job_power=on"]
    ranks = int(MPIRUN[MPIRUN.index("-np") + 1])
    assert available(mpi(*huge).stderr) == pytest.approx(available(refusal(*huge)) / ranks, 0.02)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_unbound_ranks_do_not_crowd_onto_the_first_cpu():
    process = subprocess.Popen([*MPIRUN, "run", "--sweep", "run.seed=1:9999:9999", "-j", "1"],
                               env={**MPI_ENVIRONMENT, "OMP_PROC_BIND": "true"})
    try:
        wait_for(lambda: points_done("sweep.h5") > 20, process)
        ranks = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
        masks = [os.sched_getaffinity(int(thread)) for rank in ranks
                 for thread in os.listdir(f"/proc/{rank}/task")]
    finally:
        process.send_signal(signal.SIGUSR1)
        process.wait(timeout=60)
    assert len(ranks) > 1 and all(mask == os.sched_getaffinity(0) for mask in masks)
