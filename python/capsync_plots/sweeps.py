"""A variable over the axes of a sweep: curves, a map, or a row of maps."""
from __future__ import annotations

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, LogNorm, Normalize
from matplotlib.figure import Figure

from . import style
from .request import Refusal, Request
from .result import Axis, Floats, Variable

MAX_PANELS = 16
PANELS_IN_A_ROW = 4


def is_order(variable: Variable) -> bool:
    return variable.long_name.split(",")[0] in ("order parameter", "twisted order parameter")


def draw_curve(axes: Axes, variable: Variable, factor: float = 1, **look: Any) -> None:
    """A variable of one axis, with error bars if it is an average."""
    x = style.positions(variable.axes[0])
    order = np.argsort(x)
    if variable.axes[0].name in ("point", "device", "domain", "pair", "row"):  # unrelated
        look["linestyle"] = ""
    elif len(x) > 80 and look.get("linestyle") != "":
        look |= {"marker": "", "linewidth": 1.4 if len(x) < 2000 else 0.3}
    if variable.error is None or np.all(np.isnan(variable.error)):  # as from a single seed
        axes.plot(x[order], variable.values[order] / factor, **look)
    else:
        axes.errorbar(x[order], variable.values[order] / factor, variable.error[order] / factor,
                      elinewidth=0.8, **look)


def shade_of(index: int, count: int) -> Any:
    """The colour of one curve of a family. Beyond the palette, they run along a colour map."""
    if count <= len(style.COLOURS):
        return style.COLOURS[index]
    return colour_map()(0.9 * index / (count - 1))


def draw_curves(axes: Axes, variable: Variable, families: list[Axis], joined: bool = True) -> None:
    """One curve for each combination of the axes in `families`. The last sets the colour."""
    factor = style.scale_of(variable)[0]
    for indices in np.ndindex(*(len(family.values) for family in families)):
        part = variable
        for family, index in zip(families, indices):
            part = part.pick(family.name, index)
        shade, count = (indices[-1], len(families[-1].values)) if indices else (0, 1)
        is_second = len(indices) > 1 and indices[0] > 0
        look = {"markerfacecolor": "none", "markersize": 5.5} if is_second else {}
        draw_curve(axes, part, factor, color=shade_of(shade, count),
                   marker=style.MARKERS[shade % len(style.MARKERS)],
                   linestyle=("--" if is_second else "-") if joined else "",
                   label=", ".join(map(style.coordinate, families, indices)), **look)
    style.dress(axes, "x", next(axis for axis in variable.axes
                                if axis.name not in [family.name for family in families]))
    axes.set_ylabel(style.label(variable))
    if is_order(variable):
        axes.set_ylim(-0.02, 1.02)
    elif spans_decades(variable):
        axes.set_yscale("log")


def draw_against(axes: Axes, variable: Variable, column: Variable) -> None:
    """A variable over the rows of a table of points, against one column of that table."""
    factor = style.scale_of(variable)[0]
    across = Axis(column.name, column.unit, column.long_name, column.values)
    x = column.values / style.scale_of(column)[0]
    error = None if variable.error is None else np.nan_to_num(variable.error) / factor
    axes.errorbar(x, variable.values / factor, error, linestyle="", marker="o", elinewidth=0.8)
    key, *choices = column.long_name.split(", ")
    axes.set(xlabel=style.label(across, key if choices else ""), ylabel=style.label(variable))
    if choices:
        axes.set(xticks=range(len(choices)), xticklabels=[word.split()[1] for word in choices])
        axes.tick_params("x", labelrotation=30)
    if is_order(variable):
        axes.set_ylim(-0.02, 1.02)


def spans_decades(variable: Variable) -> bool:
    finite = variable.values[np.isfinite(variable.values)]
    positive = finite[finite > 0]
    return bool(positive.size and finite.min() >= 0 and positive.max() > 300 * positive.min()
                and (variable.unit == "W^2/Hz" or positive.size == finite.size))


def colour_norm(variable: Variable, factor: float) -> Normalize:
    finite = variable.values[np.isfinite(variable.values)] / factor
    if is_order(variable) or finite.size == 0:
        return Normalize(0, 1)
    if spans_decades(variable):
        return LogNorm(max(finite[finite > 0].min(), 1e-8 * finite.max()), finite.max(), clip=True)
    return Normalize(finite.min(), finite.max())


def requested_norm(variable: Variable, factor: float, request: Request) -> Normalize:
    usual = colour_norm(variable, factor)
    scale = request.scales.get("colour", "log" if isinstance(usual, LogNorm) else "linear")
    request.check_ends("colour", scale)
    low, high = request.ranges.get("colour", [None, None])
    if scale == "log" and low is None and usual.vmin <= 0:
        if not np.any(variable.values > 0):
            raise Refusal(f"{variable.name} is nowhere above 0, so it cannot be logarithmic")
        low = variable.values[variable.values > 0].min() / factor
    low, high = usual.vmin if low is None else low, usual.vmax if high is None else high
    if low > high:
        raise Refusal(f"{variable.name} lies wholly outside that --range")
    return LogNorm(low, high, clip=True) if scale == "log" else Normalize(low, high)


def colour_map() -> Colormap:
    return matplotlib.colormaps["viridis"].with_extremes(bad="#DDDDDD")


def cell_edges(axis: Axis) -> Floats:
    centres = np.sort(style.positions(axis))
    logarithmic = style.is_logarithmic(axis)
    if logarithmic:
        centres = np.log(centres)
    padded = np.array([2 * centres[0] - centres[1], *centres, 2 * centres[-1] - centres[-2]])
    edges: Floats = (padded[1:] + padded[:-1]) / 2
    return np.exp(edges) if logarithmic else edges


def draw_map(axes: Axes, variable: Variable, norm: Normalize, factor: float = 1) -> ScalarMappable:
    """A variable of two axes, the first across. Points with no value are grey."""
    across, up = variable.axes
    rows, columns = np.argsort(style.positions(across)), np.argsort(style.positions(up))
    mesh = axes.pcolormesh(
        cell_edges(across), cell_edges(up),
        variable.values[np.ix_(rows, columns)].T / factor,
        norm=norm, cmap=colour_map(), rasterized=True)
    style.dress(axes, "x", across)
    style.dress(axes, "y", up)
    axes.set(xlim=cell_edges(across)[[0, -1]], ylim=cell_edges(up)[[0, -1]])
    return mesh


def panel_grid(count: int) -> tuple[int, int]:
    rows = -(-count // PANELS_IN_A_ROW)
    return rows, -(-count // rows)


def maps_size(variable: Variable) -> tuple[float, float]:
    has_third = len(variable.axes) > 2
    rows, columns = panel_grid(len(variable.axes[2].values) if has_third else 1)
    return 2.7 * columns + (0.9 if has_third else 2.3), 2.7 * rows + 0.7


def draw_maps(figure: Figure, variable: Variable, request: Request) -> list[Axes]:
    """A map over the first two axes, in one panel for each value of the third."""
    third = variable.axes[2] if len(variable.axes) > 2 else None
    count = len(third.values) if third else 1
    rows, columns = panel_grid(count)
    factor = style.scale_of(variable)[0]
    norm = requested_norm(variable, factor, request)
    panels = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for i, axes in enumerate(panels):
        mesh = draw_map(axes, variable.pick(third.name, i) if third else variable, norm, factor)
        if third:
            axes.set_title(style.coordinate(third, i))
        if i % columns:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    figure.colorbar(mesh, ax=panels, label=style.label(variable), pad=0.02)
    return panels
