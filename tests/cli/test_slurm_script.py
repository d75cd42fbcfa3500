"""configs/slurm-array.sh, with a mock of sbatch. tests/cluster/slurm tries it on a real Slurm."""
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import HAS_OPENCL, PROGRAM, ROOT, points_done

SCENARIO = '{fleet: {jobs: 20}, run: {duration: 20T}, sweep: {run.seed: "1:6:6"}}'

RECORD = f"""#!{sys.executable}
import getopt, json, os, re, subprocess, sys
arguments = sys.argv[1:]
"""

# The sweep is too small for --memory to matter, so it is only recorded.
CAPSYNC = RECORD + f"""
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(arguments), file=calls)
if "--memory" in arguments:
    del arguments[arguments.index("--memory"):arguments.index("--memory") + 2]
os.execv({PROGRAM!r}, ["capsync", *arguments])
"""

# As in sbatch, options may be shortened or bundled, and the last one overrides the others and the
# environment. The tasks run at once, one after another.
SBATCH = RECORD + """
given, command = getopt.getopt(arguments, "a:o:v", [
    "array=", "chdir=", "cpus-per-task=", "dependency=", "job-name=", "open-mode=", "output=",
    "gpus=", "parsable"])
options = {"--array": os.environ.get("SBATCH_ARRAY_INX", "0")}
options.update(({"-a": "--array", "-o": "--output"}.get(key, key), value) for key, value in given)
for span in options["--array"].partition("%")[0].split(","):
    for task in range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1):
        log = re.sub("%([%a-zA-Z])", lambda match: {"%": "%", "a": str(task)}.get(match[1], "7"),
                     options["--output"])
        with open(log, "a" if options.get("--open-mode") == "append" else "w") as output:
            subprocess.run(command, stdout=output, stderr=output, cwd=options.get("--chdir"),
                           env={**os.environ, "SLURM_ARRAY_TASK_ID": str(task)})
print("7;cluster")
"""


@pytest.fixture(autouse=True)
def mocks(tmp_path, monkeypatch):
    (tmp_path / "mock bin").mkdir()
    for name, text in (("capsync", CAPSYNC), ("sbatch", SBATCH)):
        (tmp_path / "mock bin" / name).write_text(text)
        (tmp_path / "mock bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "mock bin"), prepend=os.pathsep)
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    monkeypatch.delenv("CAPSYNC", raising=False)


def submit(*options, scenario="map.yaml", text=SCENARIO, status=0):
    Path(scenario).write_text(text)
    done = subprocess.run([ROOT / "configs/slurm-array.sh", scenario, "3", *options],
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def calls(word):
    """The arguments of each call of capsync that has this among them."""
    lines = Path(os.environ["CALLS"]).read_text().splitlines()
    return [call for call in map(json.loads, lines) if word in call]


def test_memory_is_checked_by_the_shards_and_not_on_the_login_node():
    submit()
    assert "--memory none" in " ".join(calls("--dry-run")[0])
    assert calls("--memory") == calls("--dry-run")


@pytest.mark.parametrize("folder, scenario, name", [
    ("my runs", "my map.yaml", "my map"),
    ("100%s", "map.yaml", "map"),
    ("%j %a %% 5%", "map.yaml", "map"),
    ("runs", "50%spread.yaml", "50%spread"),
    ("runs", "5%jitter.yaml", "5%jitter"),
    ("runs.old", "map", "map"),
])
def test_names_are_taken_as_they_are(folder, scenario, name, monkeypatch):
    Path(folder).mkdir()
    monkeypatch.chdir(folder)
    submit(scenario=scenario)
    assert points_done(f"{name}.h5") == 6
    assert set(os.listdir(f"{name}-shards")) == {
        "merge.log", *(f"shard-{i}.{kind}" for i in range(3) for kind in ("h5", "log"))}


@pytest.mark.skipif(not HAS_OPENCL, reason="built without OpenCL")
def test_the_gpu_option_goes_to_the_shards_and_not_to_sbatch(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    submit("--gpus=1", "--gpu=any", text=SCENARIO.replace("20T", "20T, method: grid"))
    assert [call[-1] for call in calls("--shard")] == 3 * ["--gpu=any"]
    assert points_done("map.h5") == 6 and "CPU:" not in Path("map-shards/shard-0.log").read_text()


def test_a_backslash_is_refused_as_slurm_could_open_no_log():
    assert "backslash" in submit(scenario="a\\b.yaml", status=2).stderr


@pytest.mark.parametrize("option", ["--array=0-2%2", "--array 0-2", "--arr=0-2", "-a 0-2", "-a0-2",
                                    "-va 0-2"])
def test_one_merge_follows_any_array_option(option):
    submit(*option.split())
    assert len(calls("merge")) == 1 and points_done("map.h5") == 6


def test_one_merge_follows_an_array_from_the_environment(monkeypatch):
    monkeypatch.setenv("SBATCH_ARRAY_INX", "0-1")
    submit()
    assert len(calls("merge")) == 1 and points_done("map.h5") == 6


def test_an_array_option_chooses_the_shards():
    submit("--array=0,2")
    assert len(calls("merge")) == 1 and points_done("map.h5") == 4


def test_the_merge_keeps_a_log_that_it_shares_with_the_shards():
    Path("all.log").write_text("earlier\n")
    submit("--output=all.log")
    assert Path("all.log").read_text().startswith("earlier\n")


def test_a_relative_capsync_is_found_from_the_folder_of_the_job(monkeypatch):
    monkeypatch.setenv("CAPSYNC", "mock bin/capsync")
    Path("elsewhere").mkdir()
    submit("--chdir=elsewhere")
    assert points_done("map.h5") == 6


def test_a_result_of_another_scenario_is_refused_before_the_queue():
    submit()
    edited = SCENARIO.replace("jobs: 20", "jobs: 30")
    assert "another scenario" in submit(text=edited, status=2).stderr
    assert len(calls("--shard")) == 3
