import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import PROGRAM, TINY, capsync, load, refusal, same_data, wait_for, write

SWEEP = ["--set", "fleet.jobs=300", "--set", "run.duration=100T", "--set", "fleet.jitter=1%",
         "--sweep", "throttle.delay=0:1T:5"]
ENDLESS = [*SWEEP, "--sweep", "run.seed=1:4000:4000", "-o", "out.h5"]


def start(*arguments):
    return subprocess.Popen([PROGRAM, "run", *arguments], stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, text=True)


def points_done(path="out.h5"):
    if not Path(path).exists():
        return 0
    with h5py.File(path, "r") as file:
        return int(np.sum(file["status"][()] == 1))


def wait_for_points(process, more_than=0):
    wait_for(lambda: points_done() > more_than, process)


@pytest.mark.optimised
def test_a_run_killed_at_fifty_random_moments_ends_as_an_unbroken_one():
    sweep = [*SWEEP, "--sweep", "run.seed=1:700:700"]
    capsync("run", *sweep, "-o", "whole.h5")
    whole, moments, done, kills = load("whole.h5"), random.Random(1), 0, 0
    while kills < 50:
        process = start(*sweep, "-j", "1", "-o", "out.h5")
        time.sleep(moments.uniform(0, 0.25))
        process.kill()
        process.communicate()
        if process.returncode == 0:  # it got to the end, so begin again
            assert same_data("whole.h5", "out.h5")
            Path("out.h5").unlink()
            done = 0
            continue
        kills += 1
        assert points_done() >= done
        done = points_done()
        if done:
            data = load("out.h5")
            finished = data["status"] == 1
            assert np.array_equal(data["dde_psd"][finished], whole["dde_psd"][finished])
    capsync("run", *sweep, "-o", "out.h5")
    assert same_data("whole.h5", "out.h5")
    assert sorted(path.name for path in Path().iterdir()) == ["out.h5", "whole.h5"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_saves_what_is_finished(number):
    process = start(*ENDLESS)
    wait_for_points(process)
    process.send_signal(number)
    message = process.communicate(timeout=60)[1]
    assert process.returncode == 75
    assert f"stopped with {points_done()} of 20000 points done" in message


@pytest.mark.parametrize("setting", ["run.method=exact", "run.method=grid", "models=averaged"])
def test_a_signal_interrupts_one_long_point(setting):
    process = start("--set", "run.duration=1e8T", "--set", "record.interval=1e7T", "--set", setting,
                    "--set", "record.series=false", "--set", "throttle.gain=0.1", "-o", "out.h5")
    wait_for(Path("out.h5").exists, process)
    process.terminate()
    assert "stopped with 0 of 1" in process.communicate(timeout=60)[1]
    assert process.returncode == 75


def test_a_file_being_written_can_be_read_but_not_written():
    process = start(*ENDLESS)
    try:
        wait_for_points(process)
        process.send_signal(signal.SIGSTOP)
        assert "pending" in capsync("show", "out.h5").stdout
        capsync("plot", "out.h5")
        assert "another capsync is writing" in refusal("run", *ENDLESS, "--force")
    finally:
        process.kill()
        process.communicate()


def test_a_failed_point_is_marked_and_the_rest_go_on():
    sweep = [*TINY, "--set", "throttle.gain=2Kc", "--set", "throttle.delay=0.75T",
             "--set", "throttle.power_exponent=0", "--sweep", "throttle.cap=70%,95%,75%"]
    assert "at throttle.cap=95%" in capsync("run", *sweep, status=1).stderr
    data = load("sweep.h5")
    assert data["status"].tolist() == [1, 2, 1] and np.isnan(data["dde_r"][1]).all()
    assert "1 failed" in capsync("show", "sweep.h5").stdout


def test_a_result_file_alone_reruns():
    fleet = "fleet.file=" + write("f.csv", "period;count\n1,5;3\n1,6;2\n")
    capsync("run", "--set", fleet, "--sweep", "throttle.gain=0.1,0.7", "-o", "old.h5")
    Path("f.csv").unlink()
    assert capsync("run", "old.h5", "-o", "new.h5").stderr == ""
    assert same_data("old.h5", "new.h5")
    assert "already complete" in capsync("run", "old.h5").stdout


def test_a_file_size_limit_is_an_error_and_loses_nothing():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
    assert "file size limit" in refusal("run", *ENDLESS, preexec_fn=limit)
    process = start(*ENDLESS)
    wait_for_points(process)
    process.terminate()
    process.communicate()
    done = points_done()
    assert "File too large" in capsync("run", *ENDLESS, preexec_fn=limit, status=1).stderr
    assert points_done() == done


def test_a_full_disk_is_an_error_and_loses_nothing():
    if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("no mount namespace to make a small disk in")
    Path("disk").mkdir()
    script = """mount -t tmpfs -o size=1m none disk && cd disk
        "$0" run --sweep run.seed=1,2 -o a.h5 --quiet && cp a.h5 ../before.h5
        head -c 2000000 /dev/zero > filler 2> /dev/null
        "$0" run --sweep run.seed=1,2,3 -o a.h5 --force
        echo $? $(ls) && cmp a.h5 ../before.h5"""
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, PROGRAM], capture_output=True,
                          text=True, check=True)
    assert done.stdout == "2 a.h5 filler\n" and "space" in done.stderr


@pytest.mark.parametrize("command", ["run", "show", "merge"])
def test_a_file_that_is_not_ours_to_read_is_refused_and_untouched(command):
    capsync("run", *TINY, "-o", "good.h5")
    write("truncated.h5", Path("good.h5").read_bytes()[:-100])
    write("text.h5", "notes")
    with h5py.File("foreign.h5", "w") as file:
        file["x"] = [1]
    with h5py.File(shutil.copy("good.h5", "newer.h5"), "r+") as file:
        file.attrs["format_version"] = 2
    before = {"run": ["run", *TINY, "-o"], "show": ["show"], "merge": ["merge", "-o", "out.h5"]}
    for name, words in [("truncated", "truncated"), ("text", "not an HDF5 file"),
                        ("foreign", "not a capsync result"), ("newer", "format version 2")]:
        assert words in refusal(*before[command], f"{name}.h5")


def test_a_repacked_file_is_read_and_reused():
    capsync("run", *TINY, "--sweep", "run.seed=1,2", "-o", "old.h5")
    subprocess.run(["h5repack", "-m", "1", "-f", "GZIP=1", "old.h5", "packed.h5"], check=True)
    assert capsync("show", "packed.h5", "dde_r").stdout == capsync("show", "old.h5", "dde_r").stdout
    assert "Reused 2" in capsync("run", "old.h5", "-o", "new.h5", "--reuse", "packed.h5").stdout
