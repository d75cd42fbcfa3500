import os
import subprocess
import sys
import time
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAPSYNC_BUILD", ROOT / "build")).resolve()
PROGRAM = str(BUILD / "capsync")
SANITIZED = b"__asan_init" in Path(PROGRAM).read_bytes()
HAS_OPENCL = b"this build has no OpenCL" not in Path(PROGRAM).read_bytes()
TINY = ["--set", "fleet.jobs=20", "--set", "run.duration=20T"]
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo", "-np", "3",
          str(BUILD / "capsync-mpi")]
sys.path.insert(0, str(BUILD / "python"))
# If hwloc loads PoCL, mpirun drops SIGUSR1.
os.environ["HWLOC_COMPONENTS"] = "-opencl"
# Open MPI leaks, and that is not ours to check.
MPI_ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}


def capsync(*arguments, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                          timeout=300, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(*arguments, **options):
    """The message of a command that must exit 2 and leave the folder as it was."""
    def contents():
        return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    before = contents()
    done = capsync(*arguments, status=2, **options)
    assert contents() == before and not done.stdout
    return done.stderr


def load(path):
    with h5py.File(path, "r") as file:
        return {name: dataset[()] for name, dataset in file.items()}


def same_data(a, b):
    return subprocess.run(["h5diff", str(a), str(b)]).returncode == 0 and all(
        x.tobytes() == y.tobytes() for x, y in zip(load(a).values(), load(b).values())
        if x.dtype.kind != "O")


def wait_for(condition, process, seconds=120):
    """Waits while the process runs, and fails rather than wait for ever."""
    deadline = time.monotonic() + seconds
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            assert condition(), f"it never happened; the exit status is {process.wait()}"
        time.sleep(0.005)


def points_done(path):
    return int((load(path)["status"] == 1).sum()) if Path(path).exists() else 0


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("optimised"):
        pytest.skip("needs an optimised build")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
