"""The time that --dry-run estimates, over the time that a sweep takes."""
from __future__ import annotations

import re
import subprocess

from sweeps import HALL
from timing import ROOT, capsync, measure

STAGES = "waveform.shares=[0.3,0.4,0.3] waveform.levels=[1,0.7,0] waveform.susceptibility=[1,0.5,0]"
CAP = "throttle.cap=75% throttle.power_exponent=2"
CASES = {
    "default": "", "scattered": "throttle.delay=0.25T", "short delay": "throttle.delay=0.02T",
    "no delay": "throttle.delay=0", "no delay, capped": f"throttle.delay=0 {CAP}",
    "no delay, jitter": "throttle.delay=0 fleet.jitter=1%", "jitter": "fleet.jitter=1%",
    "capped": f"throttle.delay=0.3T {CAP}", "sensor": "sensor.lags=[1,2] sensor.window=1",
    "dimmer": f"throttle.law=dimmer throttle.delay=1 {CAP}",
    "100 jobs": "fleet.jobs=100", "10 jobs": "fleet.jobs=10", "100,000 jobs": "fleet.jobs=1e5",
    "exact": "run.method=exact", "stages": STAGES, "pauses": "pause.every=20 pause.length=5",
    "hall": f"fleet.file={HALL} throttle.delay=1 run.duration=100T {CAP}",
    "averaged": "models=averaged", "averaged, jitter": "models=averaged fleet.jitter=1%",
    "onset": "models=onset", "oa": "models=oa fleet.distribution=lorentzian fleet.cutoff=none",
}
FILES = ["site", "thermal", "fast-capping"]
UNITS = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600}


def estimate(settings: list[str], options: list[str]) -> float:
    command = [word for word in capsync(*settings, options=[*options, "--dry-run"])
               if word != "--quiet"]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    parts = re.findall(r"([\d.]+) (ms|s|min|h)\b", said[said.index("time "):])
    return sum(float(number) * UNITS[unit] for number, unit in parts)


def estimates() -> None:
    cases: dict[str, tuple[list[str], list[str]]] = {
        **{name: (settings.split(), []) for name, settings in CASES.items()},
        **{name: ([], [str(ROOT / f"configs/{name}.yaml")]) for name in FILES}}
    for name, (settings, files) in cases.items():
        def options(points: int) -> list[str]:
            axis = "throttle.gain=0.499:0.5" if name in ("onset", "oa") else f"run.seed=1:{points}"
            return [*files, f"--sweep={axis}:{points}", "-j1", "-o", "out.h5"]

        each = estimate(settings, options(10_000)) / 10_000
        points = max(round(0.5 / each), 2)
        cost, = measure([capsync(*settings, options=options(points))], budget=0)
        print(f"- {name}: {each * points / cost.seconds:.2f}")
