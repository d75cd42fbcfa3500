"""What a call through the Python module adds to the time of solving a point."""
from __future__ import annotations

import ctypes
import statistics
import time
import warnings
from typing import Any, Callable

import capsync
from capsync._inputs import Inputs
from capsync._library import library

POINTS: dict[str, dict[str, Any]] = {
    "10 jobs for 10 periods": {"fleet.jobs": 10, "run.duration": "10 T"},
    "100 jobs": {"fleet.jobs": 100},
    "The default": {},
    "The onset model": {"models": "onset"},
}


def seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def module_overhead() -> None:
    warnings.simplefilter("ignore", capsync.Caution)
    solve = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(("capsync_solve", library))
    print("| Point | `capsync_solve` | `capsync.run` adds |\n|---|---|---|")
    for name, keys in POINTS.items():
        with Inputs() as inputs:
            scenario = inputs.scenario(keys)
            times = [(seconds(lambda: library.capsync_result_free(solve(scenario))),
                      seconds(lambda: capsync.run(keys))) for _ in range(300)]
        alone, whole = (1000 * statistics.median(each) for each in zip(*times))
        print(f"| {name} | {alone:.1f} ms | {whole - alone:.1f} ms |")
