"""The functions that stand for the commands `run`, `assess`, `analyze` and `keys`."""
from __future__ import annotations

import ctypes
import os
import warnings
from typing import Any, Iterable, Mapping

import pandas
import xarray

from ._dataset import take_dataset
from ._errors import Caution, RunError
from ._frames import by_label
from ._inputs import Inputs, Keys, Scenario, Table, dotted, in_reading_order
from ._library import (AnyPath, c_list, c_text, call_for_json, check_pointer, last_error,
                       library)
from ._waiting import Progress, wait_for


def warn(cautions: Iterable[str]) -> None:
    """Each warning points at the line that called the public function."""
    for caution in cautions:
        warnings.warn(caution, Caution, stacklevel=3)


def run(scenario: Scenario = None, *, set: Keys | None = None, sweep: Keys | None = None,
        continuation: Keys | None = None, points: Table | None = None, out: AnyPath | None = None,
        force: bool = False, variables: Iterable[str] | None = None, threads: int | None = None,
        gpu: bool | int | str = False, progress: Progress = True) -> xarray.Dataset:
    """Solve a scenario, or a sweep of it.

    scenario      the path of a YAML file or a result file, or a dict of nested or dotted keys
    set           keys to change in it
    sweep         for each key its values, or a range such as "0:1.5T:61"
    continuation  the same for one key, which is walked up and down without a restart
    points        a DataFrame or a CSV file with a point in each row, and keys for headings
    out           a result file to write, or to resume; `force` starts it afresh
    variables     the only ones to return besides `status`; `out` still gets them all
    threads       by default, every CPU that the process was given
    gpu           True for the first GPU, or a device's number or name
    progress      False for none, or a function of the points done and their total
    """
    swept = {name: keys for name, keys in [("sweep", sweep), ("continuation", continuation)]
             if keys is not None}
    names = [variables] if isinstance(variables, str) else variables

    def call(inputs: Inputs, callback: object) -> tuple[xarray.Dataset, list[str], RunError | None]:
        options = inputs.options({"output": out, "force": bool(force), "points": points,
                                  "threads": threads, "gpu": gpu})
        result = ctypes.c_void_p()
        status = library.capsync_solve_all(inputs.scenario(scenario, set, swept), c_list(options),
                                           callback, None, result)
        if not result.value:
            raise last_error(status)
        failure = RunError(*last_error(status).args) if status else None
        return (*take_dataset(result.value, names), failure)

    dataset, cautions, failure = wait_for(call, progress)
    warn(cautions)
    if failure:
        failure.result = dataset
        raise failure
    return dataset


def open(path: AnyPath, *variables: str) -> xarray.Dataset:
    """Read a result file into memory: all of it, or the variables that are named."""
    result = check_pointer(library.capsync_result_open(c_text(path)))
    dataset, cautions = take_dataset(result, variables or None)
    warn(cautions)
    return dataset


def assess(scenario: Scenario = None, *, set: Keys | None = None, vary: Keys | None = None,
           report: AnyPath | None = None, force: bool = False, threads: int | None = None,
           progress: Progress = True) -> dict[str, Any]:
    """Say whether a fleet locks, how near it is, and what to change, as `assess --json` does.

    vary    for one or two keys that you do not know, a range such as "0.2s:3s", or the values
    report  an HTML page to write; `force` replaces one that exists

    The other arguments are those of `run`.
    """
    def call(inputs: Inputs, callback: object) -> dict[str, Any]:
        options = inputs.options({"report": report, "force": bool(force), "threads": threads})
        options += [f"vary={key}={inputs.words(values, key)}" for key, values in dotted(vary or {})]
        return call_for_json(library.capsync_assess, inputs.scenario(scenario, set),
                             c_list(options), callback, None)

    answer = wait_for(call, progress)
    warn(answer["warnings"])
    return answer


def analyze(logs: Table | Iterable[Table] | Mapping[str, Table], *, set: Keys | None = None,
            out: AnyPath | None = None, force: bool = False, threads: int | None = None,
            progress: Progress = True, **options: Any) -> dict[str, Any]:
    """Find jobs, their cycles and their coupling in logs of power, as `analyze --json` does.

    logs     a path or a DataFrame, a list of them, or a dict that names the DataFrames
    set      keys of the sections `limits` and `record`
    out      a result file to write, for `open` and `plot`; `force` replaces what is there
    options  any other of the command's, such as jobs=MAP, stages="auto" or write_fleet=PATH
    """
    if "output" in options:
        raise TypeError("analyze() takes the result file as `out`")
    if isinstance(logs, (str, os.PathLike, pandas.DataFrame, pandas.Series)):
        logs = [logs]
    named = logs if isinstance(logs, Mapping) else {
        f"log{number}": table for number, table in enumerate(logs, 1)}
    for table in named.values():
        if isinstance(table, pandas.DataFrame):
            options.update({role: by_label(options[role], table)
                            for role in ("time", "device", "power") if role in options})

    def call(inputs: Inputs, callback: object) -> dict[str, Any]:
        paths = [inputs.file(table, str(name)) for name, table in named.items()]
        given = inputs.options({"output": out, "force": bool(force), "threads": threads, **options})
        given += [f"set={key}={inputs.text(value, key)}" for key, value in in_reading_order(set)]
        return call_for_json(library.capsync_analyze, c_list(paths), c_list(given), callback, None)

    answer = wait_for(call, progress)
    warn(answer["warnings"])
    return answer


def keys(section: str = "") -> pandas.DataFrame:
    """The keys of a scenario, or of one section. Those that most scenarios need come first."""
    table = pandas.DataFrame.from_dict(call_for_json(library.capsync_keys, c_text(section)),
                                       orient="index")
    return table.rename_axis("key").sort_values("common", ascending=False, kind="stable")
