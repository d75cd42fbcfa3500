"""The commands that the benchmark runs, and how it times them."""
from __future__ import annotations

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

import h5py
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
CAPSYNC, EULER, EULER_DEVICE, OVERHEAD = (
    str(ROOT / "build" / name) for name in ("capsync", "euler", "euler_device", "overhead"))
RELEASE = str(ROOT / "build/release-1.0.0/build/capsync")
Command = Sequence[str]


@dataclass
class Cost:
    seconds: float
    megabytes: float


def peak_megabytes(command: Command) -> float:
    # A child of Python would inherit Python's own peak, so GNU time starts the command.
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command], check=True)
    return int(Path("peak").read_text()) * 1024 / 1e6


def measure_once(command: Command) -> Cost:
    """For a command that takes minutes, on all the cores."""
    began = time.perf_counter()
    megabytes = peak_megabytes(command)
    return Cost(time.perf_counter() - began, megabytes)


def measure(commands: Sequence[Command], cores: int = 1, budget: float = 8) -> list[Cost]:
    """Median wall times of whole commands. They take turns, so a slow spell hits all alike."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    megabytes = [peak_megabytes(command) for command in commands]
    times: list[list[float]] = [[] for _ in commands]
    while len(times[0]) < 3 or np.sum(times) < budget:
        for command, record in zip(commands, times):
            Path("out.h5").unlink(missing_ok=True)
            began = time.perf_counter()
            subprocess.run(command, check=True)
            record.append(time.perf_counter() - began)
    os.sched_setaffinity(0, allowed)
    return [Cost(statistics.median(record), peak) for record, peak in zip(times, megabytes)]


def capsync(*settings: str, options: Command = ()) -> Command:
    return [CAPSYNC, "run", "--quiet", "--force", *options,
            *(word for setting in settings for word in ("--set", setting))]


def final_phases(*settings: str, options: Command = ()) -> NDArray[np.float64]:
    subprocess.run(capsync(*settings, "record.phases=true", options=[*options, "-o", "out.h5"]),
                   check=True)
    with h5py.File("out.h5") as file:
        return np.asarray(file["dde_phase"])
