"""capsync beside the Euler baseline and deSolve, on the reference workload."""
from __future__ import annotations

import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

import numpy as np
from baseline import phase_error, reference, reference_euler
from capsync_plots import style
from numpy.typing import NDArray
from timing import ROOT, Command, capsync, final_phases, measure

JOBS = 10_000
Curve = list[tuple[float, float]]  # seconds for 200 periods, and the error after 20


@cache
def exact_phases(jobs: int, delay: float) -> NDArray[np.float64]:
    return final_phases(*reference(jobs, 20, delay), "run.method=exact")


def error_of(phases: NDArray[np.float64], delay: float = 0.75) -> float:
    return phase_error(phases, exact_phases(len(phases), delay))


def peer_error(command: Command, delay: float = 0.75, cell: str = "float32") -> float:
    subprocess.run(command, check=True)
    return error_of(np.fromfile("phases.bin", cell), delay)


def against_euler() -> None:
    print("| Jobs | Delay | Euler | capsync | Speed-up | with `-o` | Euler's error | capsync's |")
    print("|---|---|---|---|---|---|---|---|")
    for jobs, delay in [(100, 0.75), (JOBS, 0.75), (1_000_000, 0.75), (JOBS, 0.25), (JOBS, 0.001)]:
        settings = reference(jobs, 200, delay)
        theirs, ours, stored = (cost.seconds for cost in measure([
            reference_euler(jobs, 200, delay), capsync(*settings),
            capsync(*settings, "record.phases=true", options=["-o", "out.h5"])], budget=5))
        print(f"| {jobs:,} | {delay} s | {1000 * theirs:,.1f} ms | {1000 * ours:,.1f} ms "
              f"| {theirs / ours:.1f} | {theirs / stored:.1f} "
              f"| {peer_error(reference_euler(jobs, 20, delay), delay):.1e} "
              f"| {error_of(final_phases(*reference(jobs, 20, delay)), delay):.1e} |")


def desolve_curve() -> Curve:
    """Ever tighter tolerances, for as long as the run takes under a minute."""
    def command(periods: int, tolerance: float) -> Command:
        return ["Rscript", str(Path(__file__).with_name("desolve.R")),
                str(ROOT / "build/desolve.so"), f"fleet-{JOBS}.csv", str(periods), str(tolerance),
                "phases.bin"]

    probe = ["Rscript", "-e", "library(deSolve)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode != 0:
        print("- deSolve is left out; to include it, install r-cran-desolve")
        return []
    curve = []
    for tolerance in (1e-3, 1e-4, 1e-5, 3e-6, 1e-6, 5e-7):
        began = time.perf_counter()
        try:
            subprocess.run(command(200, tolerance), check=True, timeout=60, capture_output=True)
        except subprocess.SubprocessError:
            break
        seconds = time.perf_counter() - began
        curve.append((seconds, peer_error(command(20, tolerance), cell="float64")))
    return curve


def capsync_curve(choices: list[list[str]]) -> Curve:
    costs = measure([capsync(*reference(JOBS), *choice) for choice in choices], budget=3)
    return [(cost.seconds, error_of(final_phases(*reference(JOBS, 20), *choice)))
            for cost, choice in zip(costs, choices)]


def time_against_error(path: Path) -> None:
    steps = [50, 200, 800, 3200]
    costs = measure([reference_euler(JOBS, steps=count) for count in steps], budget=3)
    curves = {
        "capsync, grid": capsync_curve([["run.method=grid", f"run.step=T/{count}"]
                                        for count in (16, 64, 256, 1024, 4096)]),
        "Euler": [(cost.seconds, peer_error(reference_euler(JOBS, 20, steps=count)))
                  for cost, count in zip(costs, steps)],
        "deSolve dede": desolve_curve(),
    }
    exact, default = (seconds for seconds, _ in capsync_curve([["run.method=exact"], []]))
    figure = style.new_figure(5.2, 3.3)
    axes = figure.subplots()
    for (name, curve), marker in zip(curves.items(), style.MARKERS):
        if curve:
            print(f"- {name}: " + "; ".join(f"{e:.1e} in {seconds:.3g} s" for seconds, e in curve))
            times, errors = zip(*curve)
            axes.loglog(errors, times, marker=marker, label=name)
    axes.axhline(exact, color=style.COLOURS[3], linestyle="--",
                 label="capsync, exact (to $10^{-11}$)")
    print(f"- capsync, exact: {exact:.3g} s")
    if curves["deSolve dede"]:
        seconds, error = min(curves["deSolve dede"], key=lambda point: point[1])
        print(f"- The default is {seconds / default:,.0f} times as fast as deSolve at {error:.1e}")
    axes.set(xlabel="phase error after 20 periods (cycles RMS)", ylabel="time for 200 periods (s)")
    axes.legend()
    style.save(figure, path)
    print(f"- Drew {path}")
