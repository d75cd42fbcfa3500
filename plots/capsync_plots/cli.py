"""The drawing half of `capsync plot`, which has already checked the file and the selection.

Arguments: FILE FIGURE VARIABLE, the last of which may be empty, then AXIS=INDEX for each axis to
pick from and AXIS for each to average over. FIGURE only names the picture: it goes to descriptor 3.
"""
from __future__ import annotations

import io
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from . import logs, point, style, sweeps, theory
from .result import Axis, Result, Variable

PICTURE_DESCRIPTOR = 3
FAMILIES = ("direction", "harmonic")  # axes that make several curves, not a map
MAX_NAMED_CURVES = 14  # so does an axis of up to this many names
DEFAULTS = ("dde_r", "averaged_r", "oa_r", "onset_gain_critical", "device_mean_power")


class Refusal(Exception):
    """The request cannot be drawn; the message says what to ask for."""


def is_family(result: Result, axis: Axis) -> bool:
    is_list = axis.is_text and axis.name not in result.sweep_axes
    return axis.name in FAMILIES or (is_list and len(axis.values) <= MAX_NAMED_CURVES)


def draw_curves(result: Result, variable: Variable) -> Figure:
    families = [axis for axis in variable.axes if is_family(result, axis)]
    families.sort(key=lambda axis: axis.name not in FAMILIES)
    figure = sweeps.curves(variable, families[:len(variable.axes) - 1])
    axes = figure.axes[0]
    along = set(variable.axis_names) - set(FAMILIES)
    if theory.can_overlay(result, variable) and along & set(result.sweep_axes):
        # The theories do not depend on the direction, and the averaged model is shown going up.
        theory.over_curves(axes, result.narrowed("direction", 0), variable.pick("direction", 0))
    labels = axes.get_legend_handles_labels()[1]
    if labels and not families:
        axes.lines[0].set_label(variable.name.split("_")[0] + " model")
    if labels:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncol=1 + len(labels) // 17)
    return figure


def fit_for_maps(variable: Variable) -> Variable:
    if "direction" in variable.axis_names:
        variable = variable.with_last("direction")
    if len(variable.axes) > 3:
        raise Refusal(f"{variable.name} has {len(variable.axes)} axes "
                      f"({', '.join(variable.axis_names)}); leave three with --at or --mean")
    if len(variable.axes) == 3 and len(variable.axes[2].values) > sweeps.MAX_PANELS:
        variable = variable.with_last(min(variable.axes, key=lambda axis: len(axis.values)).name)
        if len(variable.axes[2].values) > sweeps.MAX_PANELS:
            raise Refusal(f"that would be {len(variable.axes[2].values)} maps; choose a value of "
                          f"{variable.axes[2].name} with --at, or average it with --mean")
    return variable


def draw_maps(result: Result, variable: Variable) -> Figure:
    name = ""
    if "harmonic" in variable.axis_names and sweeps.is_order(variable):
        variable, name = variable.greatest("harmonic"), "order parameter, strongest harmonic"
    elif "harmonic" in variable.axis_names:
        variable, name = variable.pick("harmonic", 0), f"{style.name_of(variable)}, harmonic 1"
    variable = fit_for_maps(variable)
    figure, panels = sweeps.maps(variable, name)
    for index, axes in enumerate(panels if theory.can_overlay(result, variable) else []):
        third = variable.axis_names[2] if len(panels) > 1 else ""
        theory.over_map(axes, result.narrowed(third, index), variable.pick(third, index))
    if panels[-1].get_legend_handles_labels()[1]:
        panels[-1].legend(loc="lower left", frameon=True, framealpha=0.9, edgecolor="none")
    return figure


def default_variable(result: Result) -> str:
    """An order parameter, or else the first variable that is more than one number."""
    names = [name for name in DEFAULTS if name in result] or result.variable_names
    return next((name for name in names if result[name].axes), names[0])


def draw(result: Result, name: str) -> Figure:
    captions = [style.coordinate(result.axis(axis), index) for axis, index in result.picks.items()]
    captions += [f"mean over {style.name_of(result.axis(axis))}" for axis in result.averaged]
    for axis in result.sweep_axes:
        if len(result.axis(axis).values) == 1:
            result = result.narrowed(axis, 0)

    if not name and "fleet_power_series" in result:
        return logs.overview(result)
    variable = result[name or default_variable(result)]
    if np.all(np.isnan(variable.values)):
        raise Refusal(f"{variable.name} has no values there yet; 'capsync show' says why")
    if not np.any(np.isfinite(variable.values)):
        raise Refusal(f"{variable.name} is infinite at every finished point there")
    if "point" in result.sweep_axes:
        captions.append("one shard; merge the shards to see the sweep's axes")
    if np.any(np.isinf(variable.values)):
        captions.append("blank where infinite")
    others = [axis for axis in variable.axes if not is_family(result, axis)]
    if not name and variable.name == "dde_r" and variable.axis_names == ["harmonic"]:
        figure = point.overview(result)
    elif not name and not others and "averaged_r_series" in result:
        figure = draw_curves(result, result["averaged_r_series"])
    elif not variable.axes:
        raise Refusal(f"{variable.name} is one number there, {float(variable.values):.6g}")
    elif len(others) <= 1:
        figure = draw_curves(result, variable)
    else:
        figure = draw_maps(result, variable)
    if captions:
        figure.suptitle(", ".join(captions), fontsize="medium")
    return figure


def refuse(message: str) -> int:
    print(f"capsync: {message}", file=sys.stderr)
    return 2


def main() -> int:
    path, output, name, *selection = sys.argv[1:]
    picks = {axis: int(index) for axis, _, index in (s.partition("=") for s in selection) if index}
    averaged = [axis for axis in selection if "=" not in axis]
    picture = io.BytesIO()
    try:
        style.save(draw(Result(Path(path), picks, averaged), name), Path(output), picture)
    except Refusal as refusal:
        return refuse(str(refusal))
    except OSError as error:
        return refuse(f"cannot read '{path}': {error.strerror or error}")
    try:
        with open(PICTURE_DESCRIPTOR, "wb") as stream:
            stream.write(picture.getvalue())
    except OSError as error:
        return refuse(f"cannot write '{output}': {error.strerror}")
    return 0
