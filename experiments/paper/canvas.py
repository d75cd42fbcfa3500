"""What the paper's figures share: one column wide, panels stacked and lettered."""
from __future__ import annotations

from typing import Any

from capsync_plots import style, sweeps
from capsync_plots.result import Variable
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .measures import SEED

COLUMN_WIDTH = 3.5  # inches


def column(panels: int = 1, height: float = 2.1) -> tuple[Figure, list[Axes]]:
    figure = style.new_figure(COLUMN_WIDTH, panels * height + 0.3)
    stack = list(figure.subplots(panels, 1, squeeze=False)[:, 0])
    for letter, axes in zip("abcd", stack if panels > 1 else []):
        axes.annotate(letter, (0, 1), xycoords="axes fraction", xytext=(-38, 3),
                      textcoords="offset points", fontweight="bold")
    return figure, stack


JOINED: dict[str, Any] = {"linestyle": "-", "linewidth": 0.8}


def dots(axes: Axes, variable: Variable, shade: int, label: str = "", **look: Any) -> None:
    """Simulation: the mean over seeds, with its standard error."""
    curve = variable.mean(SEED)
    look = {"linestyle": "", "markersize": 3, **look}
    sweeps.draw_curve(axes, curve, color=style.COLOURS[shade], marker=style.MARKERS[shade],
                      label=label, **look)
    style.dress(axes, "x", curve.axes[0])


def line(axes: Axes, variable: Variable, shade: int | None, label: str = "", **look: Any) -> None:
    """Theory."""
    curve = variable.mean(SEED)
    axes.plot(style.positions(curve.axes[0]), curve.values, label=label, linewidth=1.1,
              color="black" if shade is None else style.COLOURS[shade], **look)
    style.dress(axes, "x", curve.axes[0])


def key(axes: Axes, columns: int = 2) -> None:
    """A legend above the panel, where it can cover nothing."""
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncol=columns, borderaxespad=0,
                borderpad=0, columnspacing=0.9, handlelength=1.4, handletextpad=0.4,
                labelspacing=0.2, fontsize=7.5)


def rule(axes: Axes, level: float) -> None:
    axes.axhline(level, color=style.GREY, linewidth=0.6, zorder=0)
