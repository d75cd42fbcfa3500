"""Draws the theory that a file holds over its simulated curves and maps."""
from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes

from . import locked, style, sweeps
from .result import Result, Variable

GAIN = "throttle_gain"
ON_MAP = {"color": "white", "linewidth": 1.3,
          "path_effects": [patheffects.withStroke(linewidth=2.6, foreground="black")]}


def matching(theory: Variable, shown: Variable) -> Variable | None:
    """The theory on just the axes shown, in their order, or None if it lies on others."""
    if set(theory.axis_names) != set(shown.axis_names):
        return None
    for name in shown.axis_names:
        theory = theory.with_last(name)
    return theory


def critical_gains(result: Result) -> list[tuple[Variable, str, str]]:
    """Each theory's critical gain, with its label and line style."""
    found = []
    if "onset_gain_critical" in result:
        found.append((result["onset_gain_critical"], "onset theory", "-"))
    elif "locked_gain_onset" in result:
        found.append((result["locked_gain_onset"], "onset theory", "-"))
    if "locked_gain_fold" in result:
        found.append((result["locked_gain_fold"], "fold", ":"))
    if "oa_gain_critical" in result:
        found.append((result["oa_gain_critical"].least("harmonic"), "Ott–Antonsen onset", "--"))
    return found


def draw_boundary(axes: Axes, critical: Variable, **look: Any) -> None:
    """Over a map of gain and one other axis, the critical gain as a curve."""
    curve = critical.least(GAIN)  # the same at every gain, but some points may be pending
    places = style.positions(curve.axes[0])
    order = np.argsort(places)
    gains = np.where(np.isfinite(curve.values), curve.values, np.nan)[order]
    if np.any(np.isnan(gains)):
        look["marker"] = "."  # or a value between two gaps would not show
    if critical.axis_names[0] == GAIN:
        axes.plot(gains, places[order], **look)
    else:
        axes.plot(places[order], gains, **look)


def draw_unit_margin(axes: Axes, margin: Variable) -> None:
    """Over a map of any two axes, the line along which the gain is critical."""
    logarithm = np.log(np.clip(margin.values, 1e-2, 1e2))
    if not np.any(logarithm < 0) or not np.any(logarithm > 0):
        return
    across, up = (style.positions(axis) for axis in margin.axes)
    rows, columns = np.argsort(across), np.argsort(up)
    for colour, width in (("black", 2.6), ("white", 1.3)):
        axes.contour(across[rows], up[columns], logarithm[np.ix_(rows, columns)].T, levels=[0],
                     colors=colour, linewidths=width)
    axes.plot([], [], label="onset theory", **ON_MAP)


def can_overlay(result: Result, shown: Variable) -> bool:
    """A threshold averaged over anything but seeds would be true of no point."""
    return (shown.name.startswith(("dde_", "averaged_", "locked_r"))
            and set(result.averaged) <= {"run_seed"} and "point" not in result.sweep_axes)


def over_map(axes: Axes, result: Result, shown: Variable) -> None:
    if GAIN in shown.axis_names and shown.axis(GAIN).unit == "1":
        for critical, label, dashes in critical_gains(result):
            boundary = matching(critical, shown)
            if boundary:
                draw_boundary(axes, boundary, label=label, linestyle=dashes, **ON_MAP)
        if "locked_gain_fold" in result and matching(result["locked_gain_fold"], shown):
            fold, onset = (result[f"locked_gain_{name}"].least(GAIN) for name in ("fold", "onset"))
            locked.shade_bistable(axes, fold, onset, shown.axis_names[0] == GAIN,
                                  color=locked.BISTABLE, alpha=0.55)
    elif "onset_gain_margin" in result:
        margin = matching(result["onset_gain_margin"], shown)
        if margin:
            draw_unit_margin(axes, margin)


def shade_unstable(axes: Axes, margin: Variable) -> None:
    places = style.positions(margin.axes[0])
    order = np.argsort(places)
    # The gain over the critical one is linear in the gain, so along that axis this is exact.
    excess = 1 / np.clip(margin.values[order], 1e-6, None)
    fine = np.interp(np.arange(0, len(places) - 0.99, 0.02), np.arange(len(places)), places[order])
    unstable = np.interp(fine, places[order], excess) > 1
    if np.any(unstable):
        axes.fill_between(fine, 0, 1, where=unstable, color="#E8E8E8", linewidth=0, zorder=0,
                          transform=axes.get_xaxis_transform(), label="unstable (onset theory)")


def has_branches(result: Result, shown: Variable) -> bool:
    """Whether the locked model's branches can be drawn on curves of this variable."""
    return (shown.name in ("dde_r", "locked_r") and "locked_branch_r" in result
            and GAIN in shown.axis_names and shown.axis(GAIN).unit == "1"
            and can_overlay(result, shown))


def branches_over_curves(axes: Axes, result: Result, shown: Variable, family: str) -> None:
    """`family` names any axis of the sweep that has a curve for each of its values."""
    limits = axes.get_xlim()
    if family:
        count = len(shown.axis(family).values)
        for i in range(count):
            locked.draw_branches(axes, result.narrowed(family, i), False,
                                 color=sweeps.shade_of(i, count))
    else:
        locked.draw_branches(axes, result, "harmonic" in shown.axis_names, color="black")
    locked.label_branches(axes)
    axes.set_xlim(limits)


def over_curves(axes: Axes, result: Result, shown: Variable) -> None:
    """`shown` has one axis of the sweep, and perhaps the harmonic."""
    fundamental = shown.pick("harmonic", 0)
    if shown.name == "dde_r" and "averaged_r" in result:
        averaged = replace(result["averaged_r"], error=None)
        for i in range(len(shown.axes[1].values) if len(shown.axes) > 1 else 1):
            sweeps.draw_curve(axes, averaged.pick("harmonic", i), linestyle="-.", linewidth=1,
                              color=style.COLOURS[i % len(style.COLOURS)])
        axes.plot([], [], "-.", color=style.GREY, linewidth=1, label="averaged model")
    shows_r1 = (shown.name in ("dde_r", "averaged_r")
                and result.axis("harmonic").values[result.picks.get("harmonic", 0)] == 1)
    if shows_r1 and "oa_r" in result:
        sweeps.draw_curve(axes, replace(result["oa_r"], error=None), color="black", linestyle=":",
                          label="Ott–Antonsen $r_1$")
    if shows_r1 and "locked_r" in result and GAIN not in shown.axis_names:
        sweeps.draw_curve(axes, replace(result["locked_r"].pick("harmonic", 0), error=None),
                          color="black", linewidth=1, label="locked state, $r_1$")
    if "onset_gain_margin" in result and len(fundamental.axes) == 1:
        shade_unstable(axes, result["onset_gain_margin"])
