"""Times capsync beside the Euler baseline, and checks how its cost scales. Start it with `run`."""
from __future__ import annotations

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

import h5py
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
CAPSYNC, EULER, OVERHEAD = (str(ROOT / "build" / name) for name in ("capsync", "euler", "overhead"))
Command = Sequence[str]


@dataclass
class Cost:
    seconds: float
    megabytes: float


def peak_megabytes(command: Command) -> float:
    # A child of Python would inherit Python's own peak, so GNU time starts the command.
    subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command], check=True)
    return int(Path("peak").read_text()) * 1024 / 1e6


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


def reference(jobs: int, periods: int = 200) -> list[str]:
    """The settings of the reference workload, whose fleet file this writes."""
    path = Path(f"fleet-{jobs}.csv")
    if not path.exists():
        quantile = statistics.NormalDist().inv_cdf
        path.write_text("period,phase\n" + "".join(
            f"{1 / (1 + 0.01 * quantile((i + 0.5) / jobs))!r},"
            f"{0.9 * (0.6180339887498949 * i % 1)!r}\n" for i in range(jobs)))
    return [f"fleet.file={path}", "throttle.delay=0.75 s", f"run.duration={periods} s"]


def euler(jobs: int, periods: int = 200) -> Command:
    return [EULER, str(jobs), str(periods), "0.75", "phases.bin"]


def final_phases(*settings: str) -> NDArray[np.float64]:
    subprocess.run(capsync(*settings, "record.phases=true", options=["-o", "out.h5"]), check=True)
    with h5py.File("out.h5") as file:
        return np.asarray(file["dde_phase"])


def phase_errors(jobs: int, periods: int) -> list[float]:
    """Of the baseline and of capsync: cycles RMS from the exact method."""
    exact = final_phases(*reference(jobs, periods), "run.method=exact")
    subprocess.run(euler(jobs, periods), check=True)
    return [float(np.sqrt(np.mean((phases - exact) ** 2)))
            for phases in (np.fromfile("phases.bin"), final_phases(*reference(jobs, periods)))]


def against_euler() -> None:
    print("| Jobs | Program | Time | Speed-up | Memory | Phase error at 20 T | at 200 T |")
    print("|---|---|---|---|---|---|---|")
    for jobs in (100, 10_000, 1_000_000):
        costs = measure([euler(jobs), capsync(*reference(jobs)),
                         capsync(*reference(jobs), "record.phases=true", options=["-o", "out.h5"])])
        early = [f"{error:.1e}" for error in phase_errors(jobs, 20)]
        # The exact method would take minutes on the largest fleet.
        late = [f"{e:.1e}" for e in phase_errors(jobs, 200)] if jobs < 1e6 else ["not run"] * 2
        for row, name in enumerate(["Euler, T/200", "`capsync run`", "`capsync run -o`"]):
            print(f"| {jobs:,} | {name} | {1000 * costs[row].seconds:,.1f} ms "
                  f"| {costs[0].seconds / costs[row].seconds:.1f} | {costs[row].megabytes:.0f} MB "
                  f"| {early[row > 0]} | {late[row > 0]} |")


def scaling() -> None:
    def grid(jobs: int, periods: int) -> Command:
        return capsync(f"fleet.jobs={jobs}", f"run.duration={periods}T", "run.method=grid",
                       "record.series=false")

    sizes = [10 ** power for power in range(3, 8)]
    costs = measure([grid(jobs, 50) for jobs in sizes])
    for jobs, small, large in zip(sizes, costs, costs[1:]):
        print(f"- {jobs:,} to {10 * jobs:,} jobs: {large.seconds / small.seconds:.1f} times the "
              f"time, {1e6 * (large.megabytes - small.megabytes) / (9 * jobs):.0f} bytes a job")
    short, long = measure([grid(10_000, 2_000), grid(10_000, 20_000)])
    print(f"- 2,000 to 20,000 periods: {long.seconds / short.seconds:.1f} times the time, "
          f"{long.megabytes / short.megabytes:.2f} times the memory")


def threads() -> None:
    sweep = ["--sweep", "throttle.delay=0:1.5T:31", "--sweep", "run.seed=1:16:16"]
    for name, options in [("A sweep of 496 default points", sweep),
                          ("One run of 1,000,000 jobs", ["--set", "fleet.jobs=1e6"])]:
        def command(count: int, output: str = "out.h5") -> Command:
            return capsync(options=[*options, "-j", str(count), "-o", output])
        # Two unrelated processes show what the machine itself makes of two cores.
        pair = f"{shlex.join(command(1))} & {shlex.join(command(1, 'other.h5'))}; wait"
        one, two, both = measure([command(1), command(2), ["sh", "-c", pair]], cores=2, budget=60)
        print(f"- {name}: {one.seconds / two.seconds:.2f} times as fast on two threads; "
              f"two separate runs reach {2 * one.seconds / both.seconds:.2f}")


def onset() -> None:
    def points(*settings: str) -> Command:
        return capsync(*settings, options=["--sweep", "fleet.duty=0.69:0.71:8", "-o", "out.h5"])

    cases = {f"{shape} rates, delay {delay} T": [f"fleet.distribution={shape}",
                                                 f"throttle.delay={delay}T"]
             for shape, delays in [("normal", (0, 0.75, 2, 40)), ("lorentzian", (2,)),
                                   ("uniform", (2,)), ("bimodal", (2,))] for delay in delays}
    cases["normal rates, under a cap"] = ["throttle.cap=70%", "throttle.delay=0.25T",
                                          "throttle.power_exponent=0"]
    for delay in (0.05, 0.75):
        cases[f"a file of 1,000 jobs, delay {delay} T"] = [reference(1000)[0],
                                                           f"throttle.delay={delay}T"]
    dde, *costs = measure([points(), *(points("models=onset", *case) for case in cases.values())])
    for name, cost in zip(cases, costs):
        print(f"- {name}: {cost.seconds / dde.seconds:.2f} default dde points")


def overhead() -> None:
    for spectrum in ("false", "true"):
        def sweep(points: int) -> Command:
            return [OVERHEAD, str(points), spectrum, "out.h5", "share"]
        small, large = measure([sweep(100_000), sweep(300_000)])
        share = statistics.median(map(float, Path("share").read_text().split()[::2]))
        Path("share").unlink()
        print(f"- 100,000 points of {1e6 * small.seconds / 100_000:.0f} µs, record.spectrum "
              f"{spectrum}: {share:.1%} outside the models, "
              f"{1e6 * (large.megabytes - small.megabytes) / 200_000:.1f} bytes of memory a point")


def write_log(rows: int) -> Path:
    """As nvidia-smi writes it: four jobs of two GPUs each, read ten times a second."""
    path, rng = Path(f"log-{rows}.csv"), np.random.default_rng(1)
    with path.open("w") as file:
        file.write("timestamp, index, power.draw.instant [W], utilization.gpu [%]\n")
        for ticks in np.array_split(np.arange(rows // 8), 100):
            phases = np.outer(ticks, np.repeat([0.051, 0.05, 0.031, 0.11], 2)) % 1
            watts = np.where(phases < 0.7, 400, 100) + rng.normal(0, 5, phases.shape)
            stamps = np.datetime_as_string(np.datetime64("2026-01-01", "ms") + 100 * ticks)
            file.writelines(f"{stamp}, {gpu}, {power:.2f} W, 99 %\n"
                            for text, powers in zip(stamps, watts.tolist())
                            for stamp in [text.replace("-", "/").replace("T", " ")]
                            for gpu, power in enumerate(powers))
    return path


def logs() -> None:
    paths = [write_log(rows) for rows in (10 ** 6, 10 ** 7)]
    costs = measure([["sh", "-c", f"exec {shlex.quote(CAPSYNC)} analyze {path} >out.txt 2>&1"]
                     for path in paths])
    for path, cost in zip(paths, costs):
        size = path.stat().st_size / 1e6
        print(f"- {path}, {size:.0f} MB: {cost.seconds:.2f} s, {size / cost.seconds:.0f} MB/s, "
              f"{cost.megabytes:.0f} MB of memory")


def mix() -> None:
    shares = (0, 0.3, 0.75)
    costs = measure([capsync("models=mix", f"mix.share={share}") for share in shares], budget=2)
    for share, cost in zip(shares, costs):
        print(f"- 120 days at a share of {share}: {1000 * cost.seconds:.0f} ms")


PARTS: dict[str, Callable[[], None]] = {
    "euler": against_euler, "scaling": scaling, "threads": threads, "onset": onset,
    "overhead": overhead, "logs": logs, "mix": mix,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("part", nargs="?", choices=list(PARTS), help="only this part")
    part = parser.parse_args().part
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in [part] if part else PARTS:
            print(f"\n## {name}\n", flush=True)
            PARTS[name]()


if __name__ == "__main__":
    main()
