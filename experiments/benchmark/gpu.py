"""Maps on the OpenCL device that CAPSYNC_GPU names, beside all the cores and an Euler kernel."""
from __future__ import annotations

import os
import subprocess
from pathlib import Path

import numpy as np
from baseline import Point, Values, euler, phase_error, write_fleet
from sweeps import ERROR_PERIODS, EULER_STEPS, default_jobs
from timing import CAPSYNC, EULER_DEVICE, Command, capsync, final_phases, measure_once

DEVICE = os.environ.get("CAPSYNC_GPU", "any")
GPU = f"--gpu={DEVICE}"
PERIOD, PERIODS = 2, 400
DEMO_DELAYS = np.linspace(0.025, 1.5, 60)  # in periods
LEAST_SECONDS = 8  # a map grows until it takes this long, so that opening the device counts little


def our_map(delays: Values, gains: int, *options: str, spectrum: bool = False) -> Command:
    axes = ["--sweep=throttle.delay=" + ",".join(f"{delay}T" for delay in delays),
            f"--sweep=throttle.gain=0.02:2:{gains}"]
    return capsync("run.method=grid", f"record.spectrum={str(spectrum).lower()}",
                   options=[*axes, *options, "-o", "out.h5"])


def euler_map(delays: Values, gains: Values, periods: int = PERIODS) -> Command:
    points = [Point(PERIOD * delay, gain) for delay in delays for gain in gains]
    _, *arguments = euler("device", default_jobs(), points, PERIOD * periods, PERIOD / EULER_STEPS)
    return [EULER_DEVICE, *arguments, DEVICE]


def print_errors() -> None:
    """This also has both kernels compiled before they are timed."""
    jobs = default_jobs()
    write_fleet(Path("error.csv"), {"period": jobs.period, "phase": jobs.phase})
    keys = ["fleet.file=error.csv", f"run.duration={PERIOD * ERROR_PERIODS}", "throttle.delay=1.5"]
    exact = final_phases(*keys, "run.method=exact")
    subprocess.run(euler_map(np.array([0.75]), np.array([0.5]), ERROR_PERIODS), check=True)
    theirs = phase_error(np.fromfile("phases.bin", np.float32), exact)
    ours = phase_error(final_phases(*keys, "run.method=grid", options=[GPU]), exact)
    print(f"- Errors at a delay of 0.75 T: {ours:.0e} cycles, and Euler's {theirs:.0e}")


def compare(name: str, delays: Values) -> float:
    """Returns the device's seconds for a point."""
    gains = 2
    while (device := measure_once(our_map(delays, gains, GPU)).seconds) < LEAST_SECONDS:
        gains *= 2
    cores, baseline, spectrum = (measure_once(command).seconds for command in [
        our_map(delays, gains), euler_map(delays, np.linspace(0.02, 2, gains)),
        our_map(delays, gains, GPU, spectrum=True)])
    points = len(delays) * gains
    print(f"- {name}, {points:,} points: {1e6 * device / points:,.0f} µs a point; "
          f"{cores / device:.2g} times as fast as all the cores, and {baseline / device:.2g} times "
          f"as fast as Euler; {spectrum / device:.2g} times as long with the spectrum")
    return device / points


def gpu_maps() -> None:
    said = subprocess.check_output([CAPSYNC, "run", "--set=run.method=grid", GPU], text=True)
    print("- Device:", said.partition(" point on ")[2].splitlines()[0])
    print_errors()
    seconds = compare("The demo's delays", DEMO_DELAYS)
    compare("A delay of 0.02 T", np.array([0.02]))
    if 1e6 * seconds > 300:
        print(f"- A million points would take {1e6 * seconds / 60:,.0f} minutes, and are left out")
        return
    cost = measure_once(our_map(np.linspace(0.025, 1.5, 1000), 1000, GPU))
    print(f"- A million points: {cost.seconds:.1f} s, in {cost.megabytes:.0f} MB")
