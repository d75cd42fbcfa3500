"""A capsync_result as an xarray Dataset."""
from __future__ import annotations

import ctypes
from typing import Any, Iterable, Mapping

import numpy as np
import xarray
from numpy.typing import NDArray

from ._library import c_text, call_for_json, check_pointer, library


def read_values(result: int, name: str) -> NDArray[np.float64]:
    """A view of the values, which lasts only as long as the result."""
    count = ctypes.c_size_t()
    values = check_pointer(library.capsync_result_values(result, c_text(name), count))
    return np.asarray((ctypes.c_double * count.value).from_address(values), np.float64)


def attributes(about: Mapping[str, Any]) -> dict[str, Any]:
    found = {"units": about["units"], "long_name": about["long_name"]}
    if "bits" in about:
        found["flag_masks"] = 1 << np.arange(len(about["bits"]), dtype=np.int32)
        found["flag_descriptions"] = "\n".join(about["bits"])
    return found


def read_axis(result: int, name: str, about: Mapping[str, Any]) -> NDArray[Any]:
    if about["type"] == "text":
        return np.array(about["values"], dtype=object)
    return read_values(result, name).astype(np.int64 if about["type"] == "integer" else float)


def take_dataset(result: int, names: Iterable[str] | None) -> tuple[xarray.Dataset, list[str]]:
    """Reads those variables, or all, and the warnings. It frees the result."""
    try:
        contents = call_for_json(library.capsync_result_contents, result)
        axes = {name: read_axis(result, name, about) for name, about in contents["axes"].items()}
        variables = {}
        for name in contents["variables"] if names is None else ["status", *names]:
            values = read_values(result, name)
            if name in axes:
                continue
            about = contents["variables"][name]
            values = values.astype(np.int32 if about["type"] == "integer" else float)
            shape = [axes[axis].size for axis in about["axes"]]
            variables[name] = (about["axes"], values.reshape(shape), attributes(about))
    finally:
        library.capsync_result_free(result)
    coordinates = {name: (name, axes[name], attributes(about))
                   for name, about in contents["axes"].items()}
    made_from = {name: contents[name] for name in ("capsync_version", "scenario")}
    return xarray.Dataset(variables, coordinates, made_from), contents["warnings"]
