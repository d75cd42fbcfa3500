"""The figures of `capsync plot`, from a Dataset."""
from __future__ import annotations

import io
import math
from typing import TYPE_CHECKING, Any, BinaryIO, Iterable, Mapping

import numpy as np
import xarray

from . import _commands
from ._errors import InputError
from ._library import AnyPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIDES = {"x": "x", "y": "y", "colour": "colour", "color": "colour"}


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def find(name: str, known: Iterable[Any], kind: str) -> str:
    """An axis may also go by the name of its key."""
    if name.replace(".", "_") not in known:
        raise InputError(f"there is no {kind} '{name}'; there are {', '.join(known)}")
    return name.replace(".", "_")


def select(dataset: xarray.Dataset, axis: str, wanted: Any) -> xarray.Dataset:
    coordinates = dataset[axis].values
    if isinstance(wanted, slice):
        low, high = (math.nan if end is None else end for end in (wanted.start, wanted.stop))
        margin = 1e-6 * np.abs(coordinates)
        is_outside = (coordinates + margin < low) | (coordinates - margin > high)
        if is_outside.all():
            raise InputError(f"{axis} has no value from {wanted.start} to {wanted.stop}")
        return dataset.isel({axis: ~is_outside})
    places = []
    for value in np.ravel(wanted).tolist():
        matches = [place for place, own in enumerate(coordinates.tolist())
                   if own == value or (not isinstance(own, str) and not isinstance(value, str)
                                       and math.isclose(own, value, rel_tol=1e-6))]
        if not matches:
            raise InputError(f"{axis} has no value {value!r}; it has "
                             f"{np.array2string(coordinates, threshold=10)}")
        places.append(matches[0])
    return dataset.isel({axis: places if np.ndim(wanted) else places[0]})


def as_result_file(dataset: xarray.Dataset) -> BinaryIO:
    """The drawing code reads HDF5, so that the command needs no xarray."""
    import h5py
    memory = io.BytesIO()
    with h5py.File(memory, "w", track_order=True) as file:
        for name, variable in dataset.variables.items():
            values = np.atleast_1d(variable.values) if name in dataset.coords else variable.values
            if values.dtype.kind in "OU":
                values = values.astype(h5py.string_dtype())
            file.create_dataset(name, data=values).attrs.update(variable.attrs)
        for axis in dataset.coords:
            file[axis].make_scale()
        for name, variable in dataset.data_vars.items():
            for place, axis in enumerate(variable.dims):
                file[name].dims[place].attach_scale(file[axis])
    return memory


def plot(result: xarray.Dataset | AnyPath, *variables: str, at: Mapping[str, Any] | None = None,
         mean: str | Iterable[str] = (), curves: str = "", log: str | Iterable[str] = (),
         linear: str | Iterable[str] = (),
         range: Mapping[str, tuple[float | None, float | None]] | None = None) -> Figure:
    """Draw a result, or a result file, as the command does.

    variables    by default, the order parameter
    at           for each axis a coordinate in the axis's unit, a list of them, or a slice
    mean         axes to average over
    curves       an axis that gets a curve for each coordinate, in place of a map
    log, linear  any of "x", "y" and "colour"
    range        for any of those, its two ends in the unit that is shown
    """
    # matplotlib takes most of a second to import, which those who never plot are spared.
    import matplotlib
    from capsync_plots.pictures import draw
    from capsync_plots.request import Refusal, Request

    dataset = result if isinstance(result, (xarray.Dataset, xarray.DataArray)) \
        else _commands.open(result)
    if not isinstance(dataset, xarray.Dataset) or "status" not in dataset:
        raise InputError("plot takes a whole result, and then the names of the variables to draw")
    for low, high in (range or {}).values():
        if low is not None and high is not None and low >= high:
            raise InputError("a range needs its low end below its high end")
    for axis, wanted in (at or {}).items():
        dataset = select(dataset, find(axis, dataset.indexes, "axis"), wanted)
    request = Request(
        [find(name, dataset.data_vars, "variable") for each in variables
         for name in as_list(each)],
        picks={str(name): 0 for name, axis in dataset.coords.items() if axis.ndim == 0},
        averaged=[find(axis, dataset.indexes, "axis") for axis in as_list(mean)],
        curves=curves and find(curves, dataset.indexes, "axis"),
        scales={SIDES[find(side, SIDES, "side")]: scale
                for scale, sides in (("linear", linear), ("log", log)) for side in as_list(sides)},
        ranges={SIDES[find(side, SIDES, "side")]: list(ends)
                for side, ends in (range or {}).items()})
    try:
        with matplotlib.rc_context():
            return draw(request.open(as_result_file(dataset)), request)
    except Refusal as refusal:
        raise InputError(str(refusal)) from None
