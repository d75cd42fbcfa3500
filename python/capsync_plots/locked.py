"""The locked model's branches against the gain, and the bistable region that they bound."""
from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from . import style
from .result import Floats, Result, Variable

GAIN = "throttle_gain"
BISTABLE = "#E69F00"
BEYOND_BRANCH = 4  # the one bit of locked_status that says nothing of the fold


def first_finished(result: Result, axis: str) -> Result:
    """The result at one place on an axis that the branches do not depend on."""
    fold = result["locked_gain_fold"]
    if axis not in fold.axis_names:
        return result
    finished = ~np.isnan(fold.with_last(axis).values.reshape(-1, len(fold.axis(axis).values)))
    return result.narrowed(axis, int(np.argmax(finished.sum(axis=0))))


def draw_branch(axes: Axes, gain: Floats, order: Floats, rises: Floats, **look: Any) -> None:
    """Solid where the gain rises, and dashed where it falls, since such states are unstable."""
    for is_rising, dashes in ((1, "-"), (0, "--")):
        ends = np.flatnonzero((rises[1:] == is_rising) & ~np.isnan(gain[:-1])) + 1
        for run in np.split(ends, np.flatnonzero(np.diff(ends) > 1) + 1) if ends.size else []:
            part = slice(run[0] - 1, run[-1] + 1)
            axes.plot(gain[part], order[part], linestyle=dashes, linewidth=1.1, **look)


def draw_branches(axes: Axes, result: Result, by_harmonic: bool, **look: Any) -> None:
    """Each harmonic in its own colour, or else the strongest in the colour that `look` gives."""
    for axis in ("direction", GAIN):
        result = first_finished(result, axis)
    gain, rises, order = (result[f"locked_branch_{name}"] for name in ("gain", "rises", "r"))
    if gain.axis_names != ["branch"]:
        return
    if by_harmonic and "harmonic" in order.axis_names:
        for i in range(len(order.axis("harmonic").values)):
            draw_branch(axes, gain.values, order.pick("harmonic", i).values, rises.values,
                        color=style.COLOURS[i % len(style.COLOURS)], zorder=1)
    else:
        draw_branch(axes, gain.values, order.greatest("harmonic").values, rises.values, zorder=1,
                    **look)


def label_branches(axes: Axes) -> None:
    axes.plot([], [], "-", color="black", linewidth=1.1, label="locked state")
    axes.plot([], [], "--", color="black", linewidth=1.1, label="locked state, unstable")


def shade_bistable(axes: Axes, fold: Variable, onset: Variable, gain_is_across: bool = False,
                   **look: Any) -> None:
    """Between two gains along one axis. With no onset, the region runs to the panel's edge."""
    places = style.positions(fold.axes[0])
    order = np.argsort(places)
    edge = max(axes.get_xlim() if gain_is_across else axes.get_ylim())
    beyond = 100 * edge
    fill = axes.fill_betweenx if gain_is_across else axes.fill_between
    fill(places[order], np.minimum(fold.values, beyond)[order],
         np.minimum(onset.values, beyond)[order], linewidth=0, label="bistable", **look)


def draw_phase_diagram(axes: Axes, result: Result) -> None:
    """The onset and the fold along the one axis that they have."""
    fold, onset = (result[f"locked_gain_{name}"].least(GAIN).least("direction")
                   for name in ("fold", "onset"))
    places = style.positions(fold.axes[0])
    order = np.argsort(places)
    gains = np.concatenate([fold.values, onset.values])
    top = min(1.1 * gains[np.isfinite(gains)].max(),
              2 * fold.values[np.isfinite(fold.values)].max())
    axes.set(ylim=(0, top), ylabel=style.NAMES[GAIN])
    axes.fill_between(places[order], np.minimum(onset.values, 100 * top)[order], 100 * top,
                      color="#C9DDEE", linewidth=0, label="only locked")
    shade_bistable(axes, fold, onset, color=BISTABLE, alpha=0.6)
    axes.plot(places[order], onset.values[order], color="black", linewidth=1, label="onset")
    axes.plot(places[order], fold.values[order], color=style.COLOURS[1], linewidth=1,
              linestyle="--", label="fold")
    doubtful = result["locked_status"].greatest(GAIN).greatest("direction").values
    has_caution = np.nan_to_num(doubtful).astype(int) & ~BEYOND_BRANCH != 0
    if np.any(has_caution & np.isfinite(fold.values)):
        axes.plot(places[has_caution], fold.values[has_caution], "x", color=style.COLOURS[1],
                  label="fold, with a caution")
    style.dress(axes, "x", fold.axes[0])
    axes.margins(x=0)
