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
from .result import Axis, Floats, Variable

MAX_PANELS = 16
PANELS_IN_A_ROW = 4


def is_order(variable: Variable) -> bool:
    return variable.long_name in ("order parameter", "twisted order parameter")


def draw_curve(axes: Axes, variable: Variable, factor: float = 1, **look: Any) -> None:
    """A variable of one axis, with error bars if it is an average."""
    x = style.positions(variable.axes[0])
    order = np.argsort(x)
    if variable.axes[0].name in ("point", "device", "domain", "pair"):  # neighbours are unrelated
        look["linestyle"] = ""
    elif len(x) > 80:
        look |= {"marker": "", "linewidth": 1.4 if len(x) < 2000 else 0.3}
    if variable.error is None or np.all(np.isnan(variable.error)):  # as from a single seed
        axes.plot(x[order], variable.values[order] / factor, **look)
    else:
        axes.errorbar(x[order], variable.values[order] / factor, variable.error[order] / factor,
                      elinewidth=0.8, **look)


def curves(variable: Variable, families: list[Axis]) -> Figure:
    """One curve for each combination of the axes in `families`."""
    figure = style.new_figure(5.6, 3.3)
    axes = figure.subplots()
    factor = style.scale_of(variable)[0]
    for indices in np.ndindex(*(len(family.values) for family in families)):
        part = variable
        for family, index in zip(families, indices):
            part = part.pick(family.name, index)
        shade = indices[-1] % len(style.COLOURS) if indices else 0
        draw_curve(axes, part, factor, color=style.COLOURS[shade], marker=style.MARKERS[shade],
                   linestyle="--" if len(indices) > 1 and indices[0] else "-",
                   label=", ".join(map(style.coordinate, families, indices)))
    style.dress(axes, "x", next(axis for axis in variable.axes
                                if axis.name not in [family.name for family in families]))
    axes.set_ylabel(style.label(variable))
    if is_order(variable):
        axes.set_ylim(-0.02, 1.02)
    elif spans_decades(variable):
        axes.set_yscale("log")
    return figure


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


def maps(variable: Variable, name: str = "") -> tuple[Figure, list[Axes]]:
    """A map over the first two axes, in one panel for each value of the third."""
    third = variable.axes[2] if len(variable.axes) > 2 else None
    count = len(third.values) if third else 1
    rows = -(-count // PANELS_IN_A_ROW)
    columns = -(-count // rows)
    figure = style.new_figure(2.7 * columns + (0.9 if third else 2.3), 2.7 * rows + 0.5)
    factor = style.scale_of(variable)[0]
    norm = colour_norm(variable, factor)
    panels = [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
    for i, axes in enumerate(panels):
        mesh = draw_map(axes, variable.pick(third.name, i) if third else variable, norm, factor)
        if third:
            axes.set_title(style.coordinate(third, i))
        if i % columns:
            axes.set_ylabel("")
            axes.tick_params(labelleft=False)
    figure.colorbar(mesh, ax=panels, label=style.label(variable, name), pad=0.02)
    return figure, panels
