"""Every command writes its files in the same safe way."""
import fcntl
import os
import resource
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import PROGRAM, TINY, capsync, refusal, wait_for, write

WRITERS = {
    "run": ["run", *TINY, "--force", "-o", "out.h5"],
    "merge": ["merge", "--force", "shard.h5", "-o", "out.h5"],
    "analysis": ["analyze", "log.csv", "--force", "-o", "out.h5"],
    "fleet": ["analyze", "log.csv", "--force", "--write-fleet", "out.csv"],
    "log": ["run", *TINY, "--force", "--write-log", "out.csv"],
    "plot": ["plot", "shard.h5", "-o", "out.svg"],
}


@pytest.fixture(autouse=True)
def inputs(in_scratch_folder):
    times = np.arange(0, 60, 0.1)
    np.savetxt("log.csv", np.c_[times, np.where(times % 4 < 3, 600, 100)], delimiter=",",
               header="time (s),power (W)", comments="")
    capsync("run", *TINY, "--sweep", "throttle.gain=0,1", "--shard", "0/1", "-o", "shard.h5")


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("writer", WRITERS)
def test_a_running_sweep_is_never_replaced(writer):
    name = WRITERS[writer][-1]
    process = subprocess.Popen([PROGRAM, "run", "--sweep", "run.seed=1:9999:9999", "-j", "1",
                                "--set", "record.spectrum=off", "--quiet", "-o", name])
    try:
        wait_for(Path(name).exists, process)
        inode = os.stat(name).st_ino
        assert "locked" in capsync(*WRITERS[writer], status=2).stderr
        assert os.stat(name).st_ino == inode
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_followed_and_permissions_stay(writer, exists):
    name, target = WRITERS[writer][-1], Path("kept/real")
    target.parent.mkdir()
    if exists:
        target.write_text("old")
        target.chmod(0o640)
    os.symlink("real", "kept/next")
    os.symlink("kept/next", name)
    capsync(*WRITERS[writer])
    assert Path(name).is_symlink() and target.stat().st_size > 50
    assert sorted(os.listdir("kept")) == ["next", "real"]
    assert not exists or target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("writer", ["fleet", "log", "plot"])
def test_a_pipe_gets_what_a_file_would(writer):
    name = WRITERS[writer][-1]
    os.mkfifo(name)
    with open("copy", "wb") as copy:
        reader = subprocess.Popen(["timeout", "100", "cat", name], stdout=copy)
        capsync(*(word for word in WRITERS[writer] if word != "--force"))
        assert reader.wait() == 0 and Path(name).is_fifo()
    os.unlink(name)
    capsync(*WRITERS[writer])
    assert Path("copy").read_text().count("\n") == Path(name).read_text().count("\n") > 1


def test_redirected_standard_output_keeps_both_texts():
    with open("all.txt", "w") as stream:
        subprocess.run([PROGRAM, "analyze", "log.csv", "--write-fleet", "/dev/stdout"],
                       stdout=stream, check=True)
    text = Path("all.txt").read_text()
    assert text.startswith("period,duty") and text.endswith(capsync("analyze", "log.csv").stdout)


@pytest.mark.parametrize("writer", ["run", "merge", "analysis"])
def test_a_result_cannot_go_down_a_pipe(writer):
    os.mkfifo("out.h5")
    assert "not a regular file" in refusal(*WRITERS[writer]) and Path("out.h5").is_fifo()


@pytest.mark.parametrize("writer", WRITERS)
def test_a_failed_write_keeps_the_old_file(writer):
    name = write(WRITERS[writer][-1], "precious")
    before = names()
    done = subprocess.run([PROGRAM, *WRITERS[writer]], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)))
    assert done.returncode in (1, 2) and name in done.stderr
    assert Path(name).read_text() == "precious" and names() == before


def test_plot_takes_no_lock():
    with open("shard.h5", "rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        capsync(*WRITERS["plot"])
    with h5py.File("shard.h5", "r+"):
        capsync(*WRITERS["plot"])


@pytest.mark.optimised
@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_last_write_is_flushed_and_closing_is_checked():
    command = [PROGRAM, "run", "--sweep", "run.seed=1:100:100",
               "--quiet", "--force", "-o", "out.h5"]
    trace = ["strace", "-o", "calls", "-y", "-e", "trace=pwrite64,fsync,fdatasync,close"]
    capsync(*command[1:])
    subprocess.run([*trace, *command], check=True)
    lines = Path("calls").read_text().splitlines()
    ours = [line for line in lines if "/out.h5>" in line]
    assert [line.split("(")[0] for line in ours[-3:]] == ["pwrite64", "fdatasync", "close"]

    closes = [line for line in lines if line.startswith("close")]
    fault = f"inject=close:error=EIO:when={closes.index(ours[-1]) + 1}"
    done = subprocess.run([*trace, "-e", fault, *command], capture_output=True, text=True)
    assert done.returncode == 1 and "cannot write 'out.h5'" in done.stderr
