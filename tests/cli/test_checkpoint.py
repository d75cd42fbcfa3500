"""A stopped continuation goes on from its latest stored point."""
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import (BUILD, MPIRUN, PROGRAM, SANITIZED, capsync, points_done, same_data, wait_for,
                      write)

JOBS = 300 if SANITIZED else 2000
JITTER = f"""
models: [dde, averaged]
fleet: {{jobs: {JOBS}, jitter: 1%}}
sensor: {{lags: [0.1], poll: 0.2}}
averaged: {{closure: delayed, harmonics: 2}}
run: {{duration: 60 T}}
record: {{phases: true}}
sweep: {{run.seed: [1, 2]}}
continuation: {{throttle.delay: {{from: 0.2 T, to: 1.4 T, count: 16}}}}
"""
DIMMER = f"""
fleet: {{jobs: {JOBS}, jitter: 1%}}
throttle: {{law: dimmer, delay: 1, power_exponent: 1}}
run: {{duration: 150 T}}
continuation: {{throttle.cap: {{from: 70%, to: 90%, count: 32}}}}
"""
CHECKPOINT = Path("c.h5.checkpoint")


def start(*launcher):
    return subprocess.Popen([*(launcher or [PROGRAM]), "run", "c.yaml", "-j", "1", "--quiet"])


def stop_after(points, number=signal.SIGKILL, pause=0.0):
    process = start()
    wait_for(lambda: points_done("c.h5") >= points and CHECKPOINT.exists(), process)
    time.sleep(pause)
    process.send_signal(number)
    process.wait()


def points_kept():
    found = re.search(r"(\d+) are done", capsync("run", "c.yaml", "--dry-run").stdout)
    return int(found[1]) if found else 0


@pytest.mark.parametrize("scenario", [JITTER, DIMMER], ids=["jitter", "dimmer"])
def test_killed_at_random_it_gives_the_unbroken_bits(scenario):
    capsync("run", write("c.yaml", scenario), "-o", "whole.h5")
    draws, kept = random.Random(1), [0]
    while kept[-1] < 36:
        stored = points_done("c.h5")
        stop_after(stored + 1, pause=draws.uniform(0, 0.05))
        kept.append(points_kept())
        assert kept[-1] >= kept[-2] and len(kept) < 64
    assert any(count % 32 for count in kept)
    finish = capsync("run", "c.yaml").stdout
    assert f"Solved {64 - kept[-1]} point" in finish or kept[-1] == 64
    assert same_data("whole.h5", "c.h5")
    assert sorted(path.name for path in Path().iterdir()) == ["c.h5", "c.yaml", "whole.h5"]


def test_a_signal_loses_no_finished_point():
    write("c.yaml", DIMMER)
    stop_after(3, signal.SIGTERM)
    assert 3 <= points_kept() == points_done("c.h5") < 64


@pytest.mark.parametrize("mishap", ["lost", "cut", "flipped", "foreign", "newer"])
def test_a_wrong_checkpoint_is_not_used(mishap):
    capsync("run", write("c.yaml", DIMMER), "-o", "whole.h5")
    stop_after(1, signal.SIGTERM)
    assert points_kept() > 0
    saved = CHECKPOINT.read_bytes()
    shutil.copy("c.h5", "early.h5")
    if mishap == "foreign":
        write("c.yaml", DIMMER.replace("jitter: 1%", "jitter: 2%"))
        Path("c.h5").unlink()
        CHECKPOINT.unlink()
        stop_after(1, signal.SIGTERM)
        write("c.yaml", DIMMER)
    elif mishap == "newer":
        stop_after(points_done("c.h5") + 1, signal.SIGTERM)
    elif mishap == "lost":
        CHECKPOINT.unlink()
    else:
        flipped = saved[:1000] + bytes([saved[1000] ^ 1]) + saved[1001:]
        CHECKPOINT.write_bytes(saved[:-9] if mishap == "cut" else flipped)
    shutil.copy("early.h5", "c.h5")
    assert points_kept() == 0
    capsync("run", "c.yaml")
    assert same_data("whole.h5", "c.h5") and not CHECKPOINT.exists()


@pytest.mark.optimised
@pytest.mark.skipif(not (BUILD / "capsync-mpi").exists(), reason="needs MPI")
def test_other_ranks_take_up_checkpoints():
    write("c.yaml", JITTER.replace("[1, 2]", "[1, 2, 3]"))
    capsync("run", "c.yaml", "-o", "whole.h5")
    process = start(*MPIRUN)
    wait_for(lambda: points_done("c.h5") >= 9, process)
    process.send_signal(signal.SIGUSR1)
    process.wait(timeout=60)
    assert 9 <= points_kept() == points_done("c.h5") < 96
    assert start(*MPIRUN).wait(timeout=300) == 0
    assert same_data("whole.h5", "c.h5")
