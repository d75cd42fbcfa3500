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

from ._errors import InputError
from ._library import AnyPath, c_text, check_pointer, check_status, library

Keys = Mapping[str, Any]
Scenario = Union[AnyPath, Keys, None]
Table = Union[AnyPath, pandas.DataFrame]
SWEEP_SECTIONS = ("sweep", "continuation", "points")


def write_csv(frame: pandas.DataFrame, path: Path) -> None:
    """An index is a column if it has a name or holds times; otherwise it only numbers the rows."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    elif frame.index.dtype.kind in "mMf":
        frame = frame.rename_axis("time").reset_index()
    for name in frame.select_dtypes("timedelta"):
        frame = frame.rename(columns={name: f"{name} [s]"}).assign(
            **{f"{name} [s]": frame[name].dt.total_seconds()})
    frame.to_csv(path, index=False)


class Inputs(contextlib.ExitStack):
    """The inputs of one call. What it makes lasts until it is closed."""

    def file(self, table: Table, name: str) -> str:
        """The library reads a DataFrame from a file of that name."""
        if not isinstance(table, (pandas.DataFrame, pandas.Series)):
            return os.fspath(table)
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="capsync-"))
        path = Path(folder, name.replace("/", "_") + ".csv")
        write_csv(pandas.DataFrame(table), path)
        return str(path)

    def plain(self, value: Any, key: str) -> Any:
        """The value, made only of texts, numbers, lists and dicts."""
        if isinstance(value, pandas.DataFrame) and key.lower() == "points":
            value = dict(value.items())
        if isinstance(value, (pandas.DataFrame, os.PathLike)):
            return self.file(value, key)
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
        return [name.replace("_", "-") + ("" if value is True else f"={self.words(value, name)}")
                for name, value in given.items() if value is not None and value is not False]

    def scenario(self, source: Scenario, *changes: Keys | None) -> int:
        """A capsync_scenario."""
        if source is None or isinstance(source, Mapping):
            scenario = check_pointer(library.capsync_scenario_new())
            changes = (source, *changes)
        else:
            scenario = check_pointer(library.capsync_scenario_load(c_text(source)))
        self.callback(library.capsync_scenario_free, scenario)
        for keys in changes:
            for key, value in in_reading_order(keys or {}):
                text = c_text(self.text(value, key))
                check_status(library.capsync_scenario_set(scenario, c_text(key), text))
        return scenario


def in_reading_order(keys: Keys) -> Iterator[tuple[str, Any]]:
    """Other keys may name the domains, and setting a key would end its sweep."""
    def rank(key: str) -> int:
        return -1 if key.lower() == "domains" else key.lower().split(".")[0] in SWEEP_SECTIONS
    return ((key, keys[key]) for key in sorted(keys, key=rank))


def dotted(keys: Keys, section: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in keys.items():
        if isinstance(value, Mapping):
            yield from dotted(value, f"{section}{name}.")
        else:
            yield section + name, value
