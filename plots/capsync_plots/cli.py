"""The drawing half of `capsync plot`, which has already checked the file and the selection.

Arguments: FILE FIGURE VARIABLE, the last two of which may be empty, then AXIS=INDEX for each axis
to pick from and AXIS for each to average over.
"""
from __future__ import annotations

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from . import point, style, sweeps
from .result import Result, Variable

FORMATS = (".png", ".pdf", ".svg")
DEFAULTS = ("dde_r",)


class Refusal(Exception):
    """The request cannot be drawn; the message says what to ask for."""


def draw_curves(variable: Variable) -> Figure:
    families = [axis for axis in variable.axes if axis.name == "harmonic"]
    figure = sweeps.curves(variable, families if len(variable.axes) > 1 else [])
    axes = figure.axes[0]
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1),
                    ncol=1 + len(axes.get_legend_handles_labels()[0]) // 17)
    return figure


def draw_maps(variable: Variable) -> Figure:
    name = ""
    if "harmonic" in variable.axis_names:
        variable = variable.pick("harmonic", 0)
        name = f"{style.name_of(variable)}, harmonic 1"
    if len(variable.axes) > 3:
        raise Refusal(f"{variable.name} has {len(variable.axes)} axes "
                      f"({', '.join(variable.axis_names)}); leave three with --at or --mean")
    if len(variable.axes) == 3 and len(variable.axes[2].values) > sweeps.MAX_PANELS:
        variable = variable.with_last(min(variable.axes, key=lambda axis: len(axis.values)).name)
        if len(variable.axes[2].values) > sweeps.MAX_PANELS:
            raise Refusal(f"that would be {len(variable.axes[2].values)} maps; choose a value of "
                          f"{variable.axes[2].name} with --at, or average it with --mean")
    return sweeps.maps(variable, name)[0]


def draw(result: Result, name: str) -> Figure:
    captions = [style.coordinate(result.axis(axis), index) for axis, index in result.picks.items()]
    captions += [f"mean over {style.name_of(result.axis(axis))}" for axis in result.averaged]
    for axis in result.sweep_axes:
        if len(result.axis(axis).values) == 1:
            result = result.narrowed(axis, 0)

    variable = result[name or next(default for default in DEFAULTS if default in result)]
    if np.all(np.isnan(variable.values)):
        raise Refusal(f"{variable.name} has no values there yet; 'capsync show' says why")
    others = [axis for axis in variable.axes if axis.name != "harmonic"]
    if not name and not others and variable.name == "dde_r" and variable.axes:
        figure = point.overview(result)
    elif not variable.axes:
        raise Refusal(f"{variable.name} is one number there, {float(variable.values):.6g}")
    elif len(others) <= 1:
        figure = draw_curves(variable)
    else:
        figure = draw_maps(variable)
    if captions:
        figure.suptitle(", ".join(captions), fontsize="medium")
    return figure


def main() -> int:
    path, output, name, *selection = sys.argv[1:]
    picks = {axis: int(index) for axis, _, index in (s.partition("=") for s in selection) if index}
    averaged = [axis for axis in selection if "=" not in axis]
    target = Path(output) if output else Path(Path(path).name).with_suffix(".png")
    try:
        if target.suffix.lower() not in FORMATS:
            raise Refusal(f"'{target}' must end in one of {', '.join(FORMATS)}")
        if target.exists() and target.samefile(path):
            raise Refusal(f"'{target}' is the result file itself; name the figure with -o")
        style.save(draw(Result(Path(path), picks, averaged), name), target)
    except Refusal as refusal:
        print(f"capsync: {refusal}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"capsync: cannot write '{target}': {error.strerror or error}", file=sys.stderr)
        return 2
    print(f"Wrote {target}")
    return 0
