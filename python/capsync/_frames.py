"""A DataFrame as the CSV file that the library reads."""
from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas

from ._errors import InputError


def with_index(frame: pandas.DataFrame, unnamed: str) -> pandas.DataFrame:
    """The index as columns. One with no name is called `unnamed`, unless it numbers the rows."""
    index = frame.index
    if index.nlevels > 1 and None in index.names:
        raise InputError("give each level of the DataFrame's index a name, or use reset_index()")
    if isinstance(index, pandas.PeriodIndex):
        frame = frame.to_timestamp()
    if index.names == [None]:
        if index.dtype.kind in "iu":
            return frame
        frame = frame.rename_axis(unnamed)
    levels = [name for name in frame.index.names if name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def write_csv(frame: pandas.DataFrame, path: Path, unnamed_index: str) -> None:
    if any(isinstance(label, tuple) for label in frame.columns):
        raise InputError(f"give each column of the DataFrame one heading, not {frame.columns[0]}")
    frame = with_index(frame, unnamed_index)
    for name in frame.select_dtypes("timedelta"):
        frame = frame.rename(columns={name: f"{name} [s]"}).assign(
            **{f"{name} [s]": frame[name].dt.total_seconds()})
    frame.to_csv(path, index=False)


def by_label(columns: Any, frame: pandas.DataFrame) -> Any:
    """The command takes a bare number for a column's place, so a label becomes a pattern."""
    if pandas.api.types.is_list_like(columns):
        return [by_label(column, frame) for column in columns]
    text = str(columns)
    is_label = text.isdigit() and text in map(str, frame.columns)
    return f"[{text[0]}]{text[1:]}" if is_label else columns
