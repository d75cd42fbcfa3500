"""Times capsync beside its peers, and checks how its cost scales. Start it with `run`."""
from __future__ import annotations

import argparse
import os
import re
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np
from baseline import reference
from estimates import estimates
from gpu import gpu_maps
from module import module_overhead
from peers import against_euler, time_against_error
from sweeps import sweeps
from timing import CAPSYNC, OVERHEAD, ROOT, Command, capsync, measure, measure_once

STARTED_IN = Path.cwd()


def events() -> None:
    """From the difference of two durations, with next to nothing measured."""
    hertz = 1e6 * float(re.findall(r"cpu MHz\s*: ([\d.]+)", Path("/proc/cpuinfo").read_text()
                                   + "cpu MHz: 0")[0])
    for name, delay in [("locked", 0.75), ("scattered", 1.25), ("1 ms delay", 0.001)]:
        short, long = measure([capsync(*reference(10_000, periods, delay), "record.interval=100T",
                                       "record.power_interval=1T")
                               for periods in (200, 1200)], budget=4)
        seconds = (long.seconds - short.seconds) / (2 * 10_000 * 1000)
        print(f"- {name}: {1e9 * seconds:.2f} ns an event, or {seconds * hertz:.1f} cycles "
              f"at {hertz / 1e9:.2f} GHz")


def scaling() -> None:
    def grid(jobs: int, periods: int) -> Command:
        return capsync(f"fleet.jobs={jobs}", f"run.duration={periods}T", "run.method=grid",
                       "record.series=false")

    sizes = [10 ** power for power in range(3, 8)]
    costs = measure([grid(jobs, 50) for jobs in sizes])
    for jobs, small, large in zip(sizes, costs, costs[1:]):
        print(f"- {jobs:,} to {10 * jobs:,} jobs: {large.seconds / small.seconds:.1f} times the "
              f"time, {1e6 * (large.megabytes - small.megabytes) / (9 * jobs):.0f} bytes a job")
    print(f"- {sizes[-1]:,} jobs take {costs[-1].megabytes:.0f} MB")
    short, long = measure([grid(10_000, 2_000), grid(10_000, 20_000)])
    print(f"- 2,000 to 20,000 periods: {long.seconds / short.seconds:.1f} times the time, "
          f"{long.megabytes / short.megabytes:.2f} times the memory")


def stages() -> None:
    """Equal stages at falling levels. The last is not slowed."""
    def staged(count: int, partial: bool) -> list[str]:
        levels = [1 - stage / (count - 1) for stage in range(count)]
        susceptibility = [round(8 * level) / 8 if partial else int(level > 0) for level in levels]
        return [f"waveform.shares={[1 / count] * count}", f"waveform.levels={levels}",
                f"waveform.susceptibility={susceptibility}"]

    counts = (2, 4, 8, 16, 32, 64)
    for name, settings, partial in [
            ("grid, delay 0.25 T", ["fleet.jobs=1e4", "throttle.delay=0.25T"], False),
            ("grid, delay 1 ms", ["fleet.jobs=1e4", "throttle.delay=1ms"], False),
            ("grid, 9 susceptibilities", ["fleet.jobs=1e4", "throttle.delay=0.25T"], True),
            ("exact", ["fleet.jobs=500", "throttle.delay=0.25T", "run.method=exact"], False)]:
        costs = measure([capsync("run.method=grid", "run.duration=200T", "throttle.gain=0.1",
                                 *settings, *staged(count, partial)) for count in counts])
        print(f"- {name}: " + ", ".join(
            f"×{large.seconds / small.seconds:.2f} to {count} stages"
            for count, small, large in zip(counts[1:], costs, costs[1:])))


def threads() -> None:
    sweep = ["--sweep", "throttle.delay=0:1.5T:31", "--sweep", "run.seed=1:16:16"]
    for name, options in [("A sweep of 496 default points", sweep),
                          ("One run of 1,000,000 jobs", ["--set", "fleet.jobs=1e6"])]:
        def command(count: int, output: str = "out.h5") -> Command:
            return capsync(options=[*options, "-j", str(count), "-o", output])
        # Two unrelated processes show what the machine itself makes of two cores.
        pair = f"{shlex.join(command(1))} & {shlex.join(command(1, 'other.h5'))}; wait"
        one, two, both = measure([command(1), command(2), ["sh", "-c", pair]], cores=2, budget=30)
        print(f"- {name}: {one.seconds / two.seconds:.2f} times as fast on two threads; "
              f"two separate runs reach {2 * one.seconds / both.seconds:.2f}")
        subprocess.run(command(2), check=True)
        same = Path("out.h5").read_bytes() == Path("other.h5").read_bytes()
        print(f"  The files are the same: {same}")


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


def locked() -> None:
    cases = {f"delay {delay} T": [f"throttle.delay={delay}T"] for delay in (0.75, 0.9, 1.15, 1.3)}
    cases["Lorentzian rates"] = ["fleet.distribution=lorentzian"]
    cases["under a cap"] = ["throttle.cap=55%", "throttle.power_exponent=1", "throttle.delay=0.75T"]
    cases["three stages"] = ["waveform.shares=[0.35,0.35,0.3]", "waveform.levels=[1,0.6,0]",
                             "waveform.susceptibility=[1,1,0]"]
    costs = measure([capsync("models=locked", *case) for case in cases.values()])
    for name, cost in zip(cases, costs):
        print(f"- {name}: {cost.seconds:.2f} s")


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


def write_many_devices(name: str, delay: float) -> Path:
    """A thousand devices of a thousand readings each. Each starts `delay` after the one before."""
    path, rng, ticks = Path(f"{name}.csv"), np.random.default_rng(1), np.arange(1000)
    with path.open("w") as file:
        file.write("time,gpu,power [W]\n")
        for gpu in range(1000):
            watts = np.where(ticks * 0.051 % 1 < 0.7, 400, 100) + rng.normal(0, 5, len(ticks))
            file.writelines(f"{1.8e9 + gpu * delay + tick / 10:.3f},{gpu},{power:.2f}\n"
                            for tick, power in enumerate(watts.tolist()))
    return path


def logs() -> None:
    paths = [write_log(rows) for rows in (10 ** 6, 10 ** 7)]
    paths += [write_many_devices(name, delay)
              for name, delay in [("together", 0), ("overlapping", 30.013), ("apart", 86400)]]
    costs = measure([["sh", "-c", f"exec {shlex.quote(CAPSYNC)} analyze {path} >out.txt 2>&1"]
                     for path in paths])
    for path, cost in zip(paths, costs):
        size = path.stat().st_size / 1e6
        print(f"- {path}, {size:.0f} MB: {cost.seconds:.2f} s, {size / cost.seconds:.0f} MB/s, "
              f"{cost.megabytes:.0f} MB of memory")


def assess() -> None:
    def command(*arguments: object) -> Command:
        words = shlex.join([CAPSYNC, "assess", *map(str, arguments)])
        return ["sh", "-c", f"exec {words} >out.txt 2>&1"]

    halls = [*sorted((ROOT / "tests/data/halls").glob("*.yaml")), ROOT / "configs/site.yaml"]
    for hall, cost in zip(halls, measure([command(hall) for hall in halls], cores=2)):
        print(f"- {hall.stem}: {cost.seconds:.1f} s")
    for name, delay in [("locked", 0.75), ("scattered", 0.25)]:
        for jobs in (10_000, 100_000):
            cost = measure_once(command("-j2", f"--set=fleet.jobs={jobs}",
                                        f"--set=throttle.delay={delay}T"))
            print(f"- {jobs:,} jobs, {name}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


def mix() -> None:
    shares = (0, 0.3, 0.75)
    costs = measure([capsync("models=mix", f"mix.share={share}") for share in shares], budget=2)
    for share, cost in zip(shares, costs):
        print(f"- 120 days at a share of {share}: {1000 * cost.seconds:.0f} ms")


PARTS: dict[str, Callable[[], None]] = {
    "sweeps": sweeps, "euler": against_euler,
    "accuracy": lambda: time_against_error(STARTED_IN / "accuracy.png"),
    "events": events, "scaling": scaling, "stages": stages, "threads": threads,
    "onset": onset, "locked": locked, "overhead": overhead, "logs": logs, "assess": assess,
    "mix": mix, "module": module_overhead,
    "estimates": estimates, "gpu": gpu_maps,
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
