"""Python's values, as the text and the files that the library reads."""
from __future__ import annotations

import contextlib
import datetime
import json
import math
import os
import tempfile
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping, Union

import numpy as np
import pandas
import xarray

from ._errors import InputError
from ._frames import write_csv
from ._library import AnyPath, c_text, check_pointer, check_status, library

Keys = Mapping[str, Any]
Scenario = Union[AnyPath, Keys, None]
Table = Union[AnyPath, pandas.DataFrame]
SWEEP_SECTIONS = ("sweep", "continuation", "points")


def with_unit(value: Any, unit: str) -> Any:
    if isinstance(value, list):
        return [with_unit(item, unit) for item in value]
    return value if isinstance(value, str) else f"{value} {unit}"


class Inputs(contextlib.ExitStack):
    """The inputs of one call. What it makes lasts until it is closed."""

    def file(self, table: Table, name: str, unnamed_index: str = "time") -> str:
        """The library reads a DataFrame from a file of that name."""
        if not isinstance(table, (pandas.DataFrame, pandas.Series)):
            return os.fspath(table)
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="capsync-"))
        path = Path(folder, name.replace("/", "_") + ".csv")
        write_csv(pandas.DataFrame(table), path, unnamed_index)
        return str(path)

    def plain(self, value: Any, key: str) -> Any:
        """The value, made only of texts, numbers, lists and dicts."""
        if isinstance(value, (pandas.DataFrame, pandas.Series)) and key == "background.file":
            return self.file(value, key)
        if isinstance(value, (pandas.DataFrame, os.PathLike)):
            return self.file(value, key, unnamed_index="name")
        if isinstance(value, xarray.DataArray) and value.attrs.get("units", "1") != "1":
            return with_unit(self.plain(value.values, key), value.attrs["units"])
        if isinstance(value, (datetime.timedelta, np.timedelta64)):
            return f"{pandas.Timedelta(value) / pandas.Timedelta(seconds=1)} s"
        if value is None or (isinstance(value, float) and value == math.inf):
            return "none"
        if isinstance(value, (str, int, float)):
            return value
        if isinstance(value, Mapping):
            return {str(name): self.plain(item, f"{key}.{name}") for name, item in value.items()}
        if isinstance(value, np.generic):
            return self.plain(float(value) if isinstance(value, np.floating) else value.item(), key)
        if hasattr(value, "__array__") and np.ndim(value) == 0:
            return self.plain(np.asarray(value)[()], key)
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return [self.plain(item, key) for item in value]
        raise InputError(f"{key}: {value!r} cannot be the value of a key")

    def text(self, value: Any, key: str) -> str:
        """What --set would take. JSON is a kind of YAML."""
        if isinstance(value, str):
            return value
        return json.dumps(self.plain(value, key), ensure_ascii=False)

    def words(self, value: Any, option: str) -> str:
        """What any other option would take: one word, or several with commas between."""
        plain = self.plain(value, option)
        return ",".join(map(str, plain)) if isinstance(plain, list) else str(plain)

    def options(self, given: Mapping[str, Any]) -> list[str]:
        """Those that are None or False are left out."""
        listed = []
        for name, value in given.items():
            if isinstance(value, (bool, np.bool_)):
                listed += [name.replace("_", "-")] if value else []
            elif value is not None:
                listed.append(f"{name.replace('_', '-')}={self.words(value, name)}")
        return listed

    def scenario(self, source: Scenario, *changes: Keys | None) -> int:
        """A capsync_scenario."""
        if isinstance(source, xarray.Dataset):
            raise InputError("to run a result's scenario again, give the path of its file")
        if source is None or isinstance(source, Mapping):
            scenario = check_pointer(library.capsync_scenario_new())
            changes = (source, *changes)
        else:
            scenario = check_pointer(library.capsync_scenario_load(c_text(source)))
        self.callback(library.capsync_scenario_free, scenario)
        for keys in changes:
            for key, value in in_reading_order(keys):
                text = c_text(self.text(value, key))
                check_status(library.capsync_scenario_set(scenario, c_text(key), text))
        return scenario


def in_reading_order(keys: Keys | None) -> Iterator[tuple[str, Any]]:
    """Other keys may name the domains, and setting a key would end its sweep."""
    def rank(key: str) -> int:
        return -1 if key.lower() == "domains" else key.lower().split(".")[0] in SWEEP_SECTIONS
    return iter(() if keys is None else sorted(keys.items(), key=lambda item: rank(item[0])))


def dotted(keys: Keys, section: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in keys.items():
        if isinstance(value, Mapping) and "from" in value:
            raise InputError(f'{section}{name}: write the range as "FROM:TO" or "FROM:TO:COUNT"')
        if isinstance(value, Mapping):
            yield from dotted(value, f"{section}{name}.")
        else:
            yield section + name, value
