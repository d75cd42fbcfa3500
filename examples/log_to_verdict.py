#!/usr/bin/env python3
"""From logs of power to a verdict on a hall of jobs like the largest that was logged.

Usage: log_to_verdict.py LOG...
"""
from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import capsync

# Put in your own hall and your own cap: they decide the verdict.
HALL_POWER, HALL_JOBS = "100 MW", 40
THROTTLE = {"cap": "60%", "band": "30%", "delay": "1.5 s", "power_exponent": 1}

with tempfile.TemporaryDirectory() as folder:
    hall = Path(folder, "hall.yaml")
    found = capsync.analyze(sys.argv[1:], stages="auto", write_hall=hall, hall_power=HALL_POWER,
                            hall_jobs=HALL_JOBS)
    answer = capsync.assess(hall, set={"throttle": THROTTLE})

for job in found["jobs"]:
    if job["period"]:
        print(f"{job['name']} iterates every {job['period']:.2f} s")
print(f"Verdict on {HALL_JOBS} such jobs: {answer['verdict']}"
      + (", but a small change would alter it" if answer["marginal"] else ""))
for label, run in (("With no throttle", "independent"), ("From a random start", "random_start"),
                   ("After a common restart", "aligned_start")):
    print(f"{label}, power swings by {answer[run]['power_std'] / 1e6:.1f} MW RMS")
for remedy in answer["remedies"][:3]:
    print(f"Remedy: {remedy['name']}, with {remedy['set']}")
