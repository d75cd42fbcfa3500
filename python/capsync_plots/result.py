"""Result files as labelled arrays."""
from __future__ import annotations

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO, Callable, Iterable, Mapping, Sequence

import h5py
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Axis:
    name: str
    unit: str
    long_name: str
    values: NDArray[Any]

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "O"

    def nearest(self, value: float | str) -> int:
        if isinstance(value, str):
            return list(self.values).index(value)
        return int(np.argmin(np.abs(self.values - value)))


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str
    long_name: str
    axes: tuple[Axis, ...]
    values: Floats
    error: Floats | None = None  # the standard error, once averaged

    @property
    def axis_names(self) -> list[str]:
        return [axis.name for axis in self.axes]

    def axis(self, name: str) -> Axis:
        return self.axes[self.axis_names.index(name)]

    def pick(self, name: str, index: int) -> Variable:
        """The part at one index of an axis; the whole, if it has no such axis."""
        if name not in self.axis_names:
            return self
        place = self.axis_names.index(name)
        return replace(
            self,
            axes=self.axes[:place] + self.axes[place + 1:],
            values=np.asarray(np.take(self.values, index, place)),
            error=None if self.error is None else np.asarray(np.take(self.error, index, place)),
        )

    def at(self, **coordinates: float | str) -> Variable:
        """The part nearest to some coordinates."""
        variable = self
        for name, value in coordinates.items():
            variable = variable.pick(name, self.axis(name).nearest(value))
        return variable

    def greatest(self, name: str) -> Variable:
        return self._reduced(name, np.fmax.reduce)

    def least(self, name: str) -> Variable:
        return self._reduced(name, np.fmin.reduce)

    def _reduced(self, name: str, reduce: Callable[..., Any]) -> Variable:
        if name not in self.axis_names:
            return self
        values = np.asarray(reduce(self.values, axis=self.axis_names.index(name)))
        error = None
        if self.error is not None:  # that of the value which is chosen
            place = self.axis_names.index(name)
            chosen = np.argmax(self.values == np.expand_dims(values, place), place)
            error = np.take_along_axis(self.error, np.expand_dims(chosen, place), place)
            error = error.squeeze(place)
        return replace(self.pick(name, 0), values=values, error=error)

    def with_last(self, name: str) -> Variable:
        """The same values, with that axis moved to the end."""
        place = self.axis_names.index(name)
        return replace(self, axes=self.axes[:place] + self.axes[place + 1:] + (self.axes[place],),
                       values=np.moveaxis(self.values, place, -1), error=None)

    def mean(self, *names: str) -> Variable:
        """The mean over some axes, leaving out NaN."""
        places = tuple(i for i, name in enumerate(self.axis_names) if name in names)
        if not places:
            return self
        counts = np.sum(~np.isnan(self.values), axis=places)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # a mean of nothing is NaN, rightly
            values = np.nanmean(self.values, axis=places)
            error = np.nanstd(self.values, axis=places, ddof=1) / np.sqrt(counts)
        axes = tuple(axis for axis in self.axes if axis.name not in names)
        return replace(self, axes=axes, values=np.asarray(values), error=np.asarray(error))


def _text(dataset: h5py.Dataset, attribute: str) -> str:
    return str(dataset.attrs.get(attribute, ""))


def _axis(scale: h5py.Dataset) -> Axis:
    values = scale.asstr()[()] if h5py.check_string_dtype(scale.dtype) else scale[()]
    return Axis(scale.name.lstrip("/"), _text(scale, "units"), _text(scale, "long_name"), values)


@dataclass
class Result:
    """A result file, seen through a selection: indices picked or kept, and axes averaged."""

    path: Path | BinaryIO
    picks: Mapping[str, int] = field(default_factory=dict)
    averaged: Iterable[str] = ()
    kept: Mapping[str, Sequence[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._file = h5py.File(self.path, "r")

    def __contains__(self, name: str) -> bool:
        return name in self._file

    def __getitem__(self, name: str) -> Variable:
        dataset = self._file[name]
        axes = [_axis(dimension[0]) for dimension in dataset.dims]
        where = tuple(self.picks.get(axis.name, slice(None)) for axis in axes)
        left = [axis.name for axis in axes if axis.name not in self.picks]
        values = np.asarray(dataset[where], dtype=np.float64)
        for place, axis in enumerate(left):
            if axis in self.kept:
                values = np.take(values, self.kept[axis], place)
        whole = Variable(name, _text(dataset, "units"), _text(dataset, "long_name"),
                         tuple(map(self.axis, left)), values)
        return whole.mean(*self.averaged)

    def axis(self, name: str) -> Axis:
        """With only the coordinates that are kept; all of them if one is picked."""
        axis = _axis(self._file[name])
        if name in self.kept and name not in self.picks:
            return replace(axis, values=axis.values[list(self.kept[name])])
        return axis

    def number(self, name: str) -> float:
        return float(self[name].values)

    @property
    def jobs(self) -> float:
        """How many equal jobs the fleet is like, at the first point."""
        return float(self["dde_r_floor"].values.flat[0] ** -2)

    @property
    def sweep_axes(self) -> list[str]:
        return [dimension[0].name.lstrip("/") for dimension in self._file["status"].dims]

    @property
    def variable_names(self) -> list[str]:
        return [name for name, dataset in self._file.items()
                if dataset.dtype.kind == "f" and not h5py.h5ds.is_scale(dataset.id)]

    def narrowed(self, name: str, index: int) -> Result:
        """At that index among the coordinates that are kept, unless one is picked already."""
        if name in self.picks:
            return self
        place = self.kept[name][index] if name in self.kept else index
        return Result(self.path, {**self.picks, name: place}, self.averaged, self.kept)
