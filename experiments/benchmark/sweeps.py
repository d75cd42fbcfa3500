"""Whole sweeps, beside release 1.0.0 and beside Euler's method."""
from __future__ import annotations

import csv
import shlex
import statistics
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from baseline import Jobs, Point, Values, euler, like_jobs, phase_error, write_fleet
from timing import RELEASE, ROOT, Command, capsync, final_phases, measure

EULER_STEPS = 200  # in a period
ERROR_PERIODS = 20
HALL = ROOT / "tests/data/halls/four.csv"


@dataclass
class Sweep:
    name: str
    settings: list[str]
    options: list[str]
    fleets: list[Jobs]  # Euler runs every point with each; none if it has no such model
    points: list[Point]
    period: float = 2
    periods: int = 400
    is_in_release: bool = True
    columns: dict[str, Values] = field(default_factory=dict)  # of a fleet file, for the error


def default_jobs(count: int = 1000, spread: float = 0.02, jitter: float = 0) -> Jobs:
    return like_jobs(np.random.default_rng(1).random(count), 2, spread, jitter)


def over_delay(name: str, settings: list[str], fleets: list[Jobs], point: Point = Point(0),
               seeds: int = 2) -> Sweep:
    options = ["--sweep=throttle.delay=0.025T:1.5T:60", f"--sweep=run.seed=1:{seeds}:{seeds}"]
    delays = np.tile(np.linspace(0.05, 3, 60), seeds)
    return Sweep(name, settings, options, fleets, [replace(point, delay=d) for d in delays])


def hall(name: str, *settings: str) -> Sweep:
    with HALL.open() as file:
        rows = [[float(cell.rstrip("%")) for cell in row[1:]] for row in list(csv.reader(file))[1:]]
    period, duty, high, low, jitter = np.transpose(rows)
    jobs = Jobs(period, duty, high - low, jitter / 100, np.random.default_rng(1).random(len(rows)))
    swing = jobs.swing.sum()
    cap = Point(0, gain=0.3 * swing / 20, setpoint=(78 - low.sum()) / swing, least=0, most=0.3,
                exponent=2)
    keys = [f"fleet.file={HALL}", "throttle.cap=78MW", "throttle.band=20MW",
            "throttle.max_slowdown=0.3", "throttle.power_exponent=2", "run.duration=1600s"]
    return Sweep(name, [*keys, *settings], ["--sweep=throttle.delay=0.2:4:20"], [jobs],
                 [replace(cap, delay=delay) for delay in np.linspace(0.2, 4, 20)], period=4,
                 columns={"compute_power": 1e6 * high, "comm_power": 1e6 * low})


def all_sweeps() -> list[Sweep]:
    stages = over_delay("Three stages", ["waveform.shares=[0.3,0.4,0.3]",
                                         "waveform.levels=[1,0.7,0]",
                                         "waveform.susceptibility=[1,1,0]"], [default_jobs()],
                        Point(0, setpoint=0.58, late_from=0.3, late_level=0.7))
    demo = [Point(delay, gain) for delay in np.linspace(0, 3, 61) for gain in np.linspace(0, 2, 5)]
    return [
        over_delay("Default", [], [default_jobs()]),
        over_delay("1% jitter", ["fleet.jitter=1%"], [default_jobs(jitter=0.01)]),
        Sweep("No delay", ["throttle.delay=0"], ["--sweep=run.seed=1:40:40"], [default_jobs()],
              40 * [Point(0)]),
        over_delay("100 jobs", ["fleet.jobs=100"], [default_jobs(100)], seeds=4),
        Sweep("`averaged`", ["models=averaged"], ["--sweep=throttle.delay=0.025T:1.5T:20"], [],
              20 * [Point(0)]),
        Sweep("The demo, at 5 gains", [], [str(ROOT / "configs/demo.yaml"),
                                           "--sweep=throttle.gain=0:2:5"],
              [default_jobs(spread=spread) for spread in (0.01, 0.02, 0.04)], demo, periods=300),
        hall("A capped hall, `grid`", "run.method=grid"),
        hall("A capped hall"),
        replace(stages, is_in_release=False),
    ]


def errors(sweep: Sweep) -> tuple[float, float]:
    """Euler's and capsync's median errors over some points, without jitter, whose draws differ."""
    jobs = replace(sweep.fleets[0], jitter=0 * sweep.fleets[0].jitter)
    duty = {} if sweep.points[0].late_level != 1 else {"duty": jobs.duty}
    write_fleet(Path("error.csv"),
                {"period": jobs.period, "phase": jobs.phase, **duty, **sweep.columns})
    duration, found = ERROR_PERIODS * sweep.period, []
    is_grid = "run.method=grid" in sweep.settings or "demo" in sweep.name
    coupled = [point for point in sweep.points if point.gain > 0]
    for point in coupled[::len(coupled) // 7]:
        keys = [*(key for key in sweep.settings if not key.startswith("fleet.")),
                "fleet.file=error.csv", f"run.duration={duration}", f"throttle.delay={point.delay}",
                *([] if point.exponent else [f"throttle.gain={point.gain}"])]
        fine = ["run.method=grid", "run.step=1e-5"] if point.exponent else ["run.method=exact"]
        exact = final_phases(*keys, *fine)
        subprocess.run(euler("error", jobs, [point], duration, sweep.period / EULER_STEPS),
                       check=True)
        ours = final_phases(*keys, *(["run.method=grid"] if is_grid else []))
        found.append((phase_error(np.fromfile("phases.bin", np.float32), exact),
                      phase_error(ours, exact)))
    theirs, own = zip(*found)
    return statistics.median(theirs), statistics.median(own)


def commands(sweep: Sweep) -> dict[str, Command]:
    ours = capsync(*sweep.settings, options=[*sweep.options, "-j1", "-o", "out.h5"])
    found = {"ours": ours}
    if sweep.is_in_release:
        found["release"] = [RELEASE, *ours[1:]]
    runs = [euler(f"fleet{i}", jobs, sweep.points, sweep.periods * sweep.period,
                  sweep.period / EULER_STEPS) for i, jobs in enumerate(sweep.fleets)]
    if runs:
        found["euler"] = ["sh", "-c", " && ".join(map(shlex.join, runs))]
    return found


def sweeps() -> None:
    print("| Sweep | ms a point | Against 1.0.0 | Against Euler | Euler's error | capsync's "
          "| At equal error |\n|---|---|---|---|---|---|---|")
    for sweep in all_sweeps():
        timed = commands(sweep)
        seconds = {name: cost.seconds for name, cost in zip(timed, measure(list(timed.values())))}
        points = len(sweep.points) * max(len(sweep.fleets), 1)
        cells = [sweep.name, f"{1000 * seconds['ours'] / points:.3g}"]
        cells += [f"{seconds[peer] / seconds['ours']:.2g}" if peer in seconds else ""
                  for peer in ("release", "euler")]
        if sweep.fleets:
            theirs, own = errors(sweep)
            # Euler's error falls in proportion to its step, at best.
            equal = seconds["euler"] / seconds["ours"] * theirs / own
            cells += [f"{theirs:.0e}", f"{own:.0e}", f"{float(f'{equal:.2g}'):,g}"]
        print("| " + " | ".join(cells + [""] * (7 - len(cells))) + " |")
