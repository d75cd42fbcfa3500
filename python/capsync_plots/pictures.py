"""Chooses the picture that suits a request, and puts its panels together."""
from __future__ import annotations

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import jobs, locked, logs, point, style, sweeps, theory
from .request import Refusal, Request
from .result import Axis, Result, Variable

FAMILIES = ("direction", "harmonic")  # axes that make several curves, not a map
MAX_NAMED_CURVES = 14  # so does an axis of up to this many names
MAX_CURVES = 32
OVERVIEW_AXES = {"time", "power_time", "frequency", "limit"}  # an overview needs these whole
DEFAULTS = ("dde_r", "averaged_r", "locked_r", "oa_r", "onset_gain_critical", "device_mean_power")


def is_family(result: Result, axis: Axis, request: Request) -> bool:
    is_list = axis.is_text and axis.name not in result.sweep_axes
    return (axis.name in (*FAMILIES, request.curves)
            or (is_list and len(axis.values) <= MAX_NAMED_CURVES))


def plain_axes(result: Result, variable: Variable, request: Request) -> list[str]:
    return [axis.name for axis in variable.axes if not is_family(result, axis, request)]


def one_harmonic(variable: Variable) -> Variable:
    """The strongest of an order parameter, and otherwise the first that is kept."""
    if "harmonic" not in variable.axis_names:
        return variable
    if sweeps.is_order(variable):
        return replace(variable.greatest("harmonic"),
                       long_name="order parameter, strongest harmonic")
    name = f"{style.name_of(variable)}, harmonic {variable.axis('harmonic').values[0]}"
    return replace(variable.pick("harmonic", 0), name=f"{variable.name}_m", long_name=name)


def draw_curves(axes: Axes, result: Result, variable: Variable, request: Request) -> None:
    family = request.curves if request.curves in variable.axis_names else ""
    if family and family not in FAMILIES and len(plain_axes(result, variable, request)) == 1:
        variable = one_harmonic(variable)
    families = [axis for axis in variable.axes if is_family(result, axis, request)]
    families.sort(key=lambda axis: (axis.name not in FAMILIES, axis.name == family))
    has_branches = theory.has_branches(result, variable) and family != theory.GAIN
    sweeps.draw_curves(axes, variable, families[:len(variable.axes) - 1], joined=not has_branches)
    has_families = bool(axes.get_legend_handles_labels()[1])
    if has_branches:
        theory.branches_over_curves(axes, result, variable, "" if family in FAMILIES else family)
    along = set(variable.axis_names) - set(FAMILIES)
    if theory.can_overlay(result, variable) and len(along) == 1 and along & set(result.sweep_axes):
        # The theories do not depend on the direction, and the averaged model is shown going out.
        theory.over_curves(axes, result.narrowed("direction", 0), variable.pick("direction", 0))
    if axes.get_legend_handles_labels()[1] and not has_families:
        axes.lines[0].set_label(variable.name.split("_")[0] + " model")
    style.key_beside(axes)


def stacked_curves(result: Result, variables: list[Variable], request: Request) -> Figure:
    count = len(variables)
    figure = style.new_figure(6.2, 3.3 if count == 1 else 2 * count + 0.5)
    is_shared = len({tuple(plain_axes(result, each, request)) for each in variables}) == 1
    for axes, variable in zip(figure.subplots(count, sharex=is_shared, squeeze=False)[:, 0],
                              variables):
        draw_curves(axes, result, variable, request)
        if is_shared:
            axes.label_outer()
        request.adjust(axes)
    return figure


def fit_for_maps(variable: Variable) -> Variable:
    variable = one_harmonic(variable)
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


def stacked_maps(result: Result, variables: list[Variable], request: Request) -> Figure:
    variables = [fit_for_maps(variable) for variable in variables]
    widths, heights = zip(*map(sweeps.maps_size, variables))
    figure = style.new_figure(max(widths), sum(heights))
    parts = [figure] if len(variables) == 1 else figure.subfigures(len(variables), 1,
                                                                   height_ratios=heights)
    for part, variable in zip(parts, variables):
        panels = sweeps.draw_maps(part, variable, request)
        for index, axes in enumerate(panels):
            third = variable.axis_names[2] if len(variable.axes) > 2 else ""
            if theory.can_overlay(result, variable):
                theory.over_map(axes, result.narrowed(third, index), variable.pick(third, index))
            request.adjust(axes)
        if panels[0].get_legend_handles_labels()[1]:
            panels[0].legend(loc="lower left", bbox_to_anchor=(0, 1.1 if third else 1), ncol=3,
                             borderaxespad=0.2, columnspacing=1)
    return figure


def against_columns(result: Result, variables: list[Variable], request: Request) -> Figure:
    """Over a table of points, a panel for each variable against each of the table's keys."""
    columns = [result[name] for name in result.variable_names if name.startswith("row_")]
    rows, across = sweeps.panel_grid(len(columns))
    figure = style.new_figure(2.6 * across + 1, 2.7 * rows * len(variables))
    for k, variable in enumerate(variables):
        for i, column in enumerate(columns):
            axes = figure.add_subplot(rows * len(variables), across, k * rows * across + i + 1)
            sweeps.draw_against(axes, one_harmonic(variable), column)
            if i % across:
                axes.set_ylabel("")
            request.adjust(axes)
    return figure


def locked_alone(result: Result) -> Figure | None:
    """With no simulation, the branches of one fleet, or the onset and the fold along one axis."""
    fold = result["locked_gain_fold"].least(theory.GAIN).least("direction")
    if len(fold.axes) > 1 or not np.any(np.isfinite(fold.values)) or "point" in result.sweep_axes:
        return None
    figure = style.new_figure(6.2, 3.3)
    axes = figure.subplots()
    if fold.axes:
        locked.draw_phase_diagram(axes, result)
    else:
        locked.draw_branches(axes, result, True, color="black")
        order = result["locked_branch_r"]
        harmonics = list(order.axis("harmonic").values) if "harmonic" in order.axis_names else []
        for i, m in enumerate(harmonics):
            axes.plot([], [], color=style.COLOURS[i % len(style.COLOURS)], label=f"harmonic = {m}")
        locked.label_branches(axes)
        axes.set(xlabel=style.NAMES[theory.GAIN], ylabel="order parameter", ylim=(-0.02, 1.02))
    style.key_beside(axes)
    return figure


def has_one_series(result: Result) -> bool:
    return ("dde_phase_series" in result and not result["dde_lock_time"].axes
            and not {"time", "job", "power_time", "harmonic"} & set(result.picks)
            and not result.averaged and not np.isnan(result.number("dde_lock_time")))


def overview(result: Result, request: Request) -> Figure | None:
    """The picture of several panels that some results get, if no variable is named."""
    names = request.variables
    if names in ([], ["dde_phase_series"]) and has_one_series(result):
        return jobs.overview(result)
    if names == ["dde_job_rate"] and "dde_job_natural_rate" in result:
        if result["dde_job_rate"].axis_names == ["job"]:
            figure = style.new_figure(4.5, 3.5)
            jobs.draw_rates(figure.subplots(), result)
            return figure
    reduced = {*result.picks, *result.averaged}
    if names or request.curves or reduced & OVERVIEW_AXES:
        return None
    if "fleet_power_series" in result:
        return logs.overview(result) if reduced <= {"device"} else None
    variable = result[default_variable(result)]
    if variable.name == "locked_r":
        return locked_alone(result)
    if np.all(np.isnan(variable.values)):
        return None
    if variable.name == "dde_r" and variable.axis_names == ["harmonic"]:
        return point.overview(result)
    if not plain_axes(result, variable, request) and "averaged_r_series" in result:
        return stacked_curves(result, [result["averaged_r_series"]], request)
    return None


def default_variable(result: Result) -> str:
    """An order parameter, or else the first variable that is more than one number."""
    names = [name for name in DEFAULTS if name in result] or result.variable_names
    return next((name for name in names if result[name].axes), names[0])


def check_drawable(variable: Variable) -> None:
    if np.all(np.isnan(variable.values)):
        raise Refusal(f"{variable.name} has no values there yet; 'capsync show' says why")
    if not np.any(np.isfinite(variable.values)):
        raise Refusal(f"{variable.name} is infinite at every finished point there")
    if not variable.axes:
        raise Refusal(f"{variable.name} is one number there, {float(variable.values):.6g}")


def check_family(result: Result, variable: Variable, request: Request) -> None:
    if request.curves not in variable.axis_names:
        raise Refusal(f"--curves needs an axis that {variable.name} has left: "
                      f"{', '.join(variable.axis_names)}")
    others = plain_axes(result, variable, request)
    if len(others) > 1:
        raise Refusal(f"--curves leaves {', '.join(others)}; choose values of all but one with "
                      f"--at, or average with --mean")
    if len(variable.axis(request.curves).values) > MAX_CURVES:
        raise Refusal(f"that would be over {MAX_CURVES} curves; keep fewer values of "
                      f"{request.curves} with --at")


def draw_variables(result: Result, variables: list[Variable], request: Request) -> Figure:
    for variable in variables:
        check_drawable(variable)
        if request.curves:
            check_family(result, variable, request)
    if all(one_harmonic(variable).axis_names == ["row"] for variable in variables):
        return against_columns(result, variables, request)
    are_maps = {len(plain_axes(result, variable, request)) > 1 for variable in variables}
    if len(are_maps) > 1:
        raise Refusal("some of those variables make maps and some make curves; "
                      "draw them apart, or choose more with --at")
    return (stacked_maps if True in are_maps else stacked_curves)(result, variables, request)


def narrow(result: Result, request: Request) -> tuple[Result, list[str]]:
    """The result without its axes of one coordinate, and captions for all that is left out."""
    captions = [style.coordinate(result.axis(axis), index) for axis, index in result.picks.items()]
    captions += [f"mean over {style.name_of(result.axis(axis))}" for axis in result.averaged]
    for axis in [*result.sweep_axes, *result.kept]:
        if len(result.axis(axis).values) == 1 and axis != request.curves:
            if axis in result.kept and axis not in [*result.picks, *result.averaged]:
                captions.append(style.coordinate(result.axis(axis), 0))
            result = result.narrowed(axis, 0)
    return result, captions


def draw(result: Result, request: Request) -> Figure:
    result, captions = narrow(result, request)
    figure = overview(result, request)
    if figure:
        for axes in figure.axes[:1]:
            request.adjust(axes)
    else:
        variables = [result[name] for name in request.variables or [default_variable(result)]]
        figure = draw_variables(result, variables, request)
        if any(np.any(np.isinf(variable.values)) for variable in variables):
            captions.append("blank where infinite")
    if "point" in result.sweep_axes:
        captions.append("one shard; merge the shards to see the sweep's axes")
    if captions:
        figure.suptitle(", ".join(captions), fontsize="medium")
    return figure
