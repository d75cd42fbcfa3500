"""One point of the dde model: its power, its order parameters and its spectrum."""
from __future__ import annotations

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .result import Result, Variable

CLOSE_UP_SAMPLES = 200
CLOSE_UP_CYCLES = 6
MAX_CURVES = 6


def draw_power(axes: Axes, power: Variable, first: int = 0, end: int | None = None) -> None:
    time = power.axes[0].values[first:end]
    watts = power.values[first:end] / style.scale_of(power)[0]
    if len(watts) <= 10 * CLOSE_UP_SAMPLES:
        axes.plot(time, watts, linewidth=1.2 if len(watts) <= CLOSE_UP_SAMPLES else 0.5)
    else:  # too dense for a line, so draw the band that it would fill
        starts = np.arange(0, len(watts), max(len(watts) // 600, CLOSE_UP_SAMPLES // 4))
        axes.fill_between(time[starts], np.fmin.reduceat(watts, starts),
                          np.fmax.reduceat(watts, starts), color=style.COLOURS[0], linewidth=0.6)
    axes.set(xlabel="time (s)", ylabel=style.label(power))
    axes.margins(x=0)


def close_up_samples(result: Result) -> int:
    """Enough for a few cycles of the jobs, however finely power is sampled."""
    time = result["dde_power_series"].axes[0].values
    cycles = result["dde_r_series"].axes[0].values  # a period apart, unless the user says otherwise
    if len(time) < 2 or len(cycles) < 2:
        return len(time)
    wanted = CLOSE_UP_CYCLES * (cycles[1] - cycles[0]) / (time[1] - time[0])
    return min(int(np.clip(wanted, CLOSE_UP_SAMPLES, 25 * CLOSE_UP_SAMPLES)), len(time))


def recorded(result: Result, name: str) -> float:
    return result.number(name) if name in result else np.nan


def describe_limits(shares: Variable) -> str:
    parts = [f"{name} {share:.0%}" + (" (broken)" if share > 1 else "")
             for name, share in zip(shares.axes[0].values, shares.values) if np.isfinite(share)]
    return textwrap.fill("Share of each limit: " + ", ".join(parts), 65) if parts else ""


def draw_power_with_limits(whole: Axes, end: Axes, result: Result) -> None:
    """The run and its end, with the cap, a band as wide as the swing may be, and each limit."""
    power = result["dde_power_series"]
    scale = style.scale_of(power)[0]
    first = len(power.values) - close_up_samples(result)
    watts = power.values[first:] / scale
    draw_power(whole, power)
    end.plot(power.axes[0].values[first:], watts, linewidth=1)
    end.set(xlabel="time (s), at the end of the run", ylabel=style.label(power))
    end.margins(x=0)
    cap, swing = recorded(result, "dde_cap") / scale, recorded(result, "dde_swing_limit") / scale
    for axes in (whole, end) if np.isfinite(cap) else ():
        axes.axhline(cap, color=style.COLOURS[1], linestyle="--", linewidth=1, label="cap")
    if np.isfinite(swing):
        middle = (watts.min() + watts.max()) / 2
        end.axhspan(middle - swing / 2, middle + swing / 2, color=style.COLOURS[2], alpha=0.2,
                    linewidth=0, label="swing allowed")
    if np.isfinite(cap) or np.isfinite(swing):
        key_above(end)
    if "dde_limit_share" in result:
        whole.set_title(describe_limits(result["dde_limit_share"]), loc="left", fontsize="small")


def draw_order_series(axes: Axes, order: Variable, floor: float | None = None) -> None:
    time, harmonics = order.axes
    for i, harmonic in enumerate(harmonics.values[:MAX_CURVES]):
        axes.plot(time.values, order.values[:, i], label=f"$r_{{{harmonic}}}$", linewidth=1,
                  zorder=MAX_CURVES + 2 - i)
    if floor is not None:
        axes.axhline(floor, color=style.GREY, linestyle=":", linewidth=1, label="chance")
    axes.set(xlabel="time (s)", ylabel="order parameter", ylim=(0, 1.02))
    axes.margins(x=0)


def key_above(axes: Axes) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=MAX_CURVES + 2, borderaxespad=0,
                columnspacing=1, handlelength=1.2, handletextpad=0.4)


def draw_order_means(axes: Axes, order: Variable) -> None:
    axes.bar(order.axes[0].values, order.values)
    style.dress(axes, "x", order.axes[0])
    axes.set(ylabel="mean order parameter", ylim=(0, 1.02))


def draw_spectrum(axes: Axes, density: Variable, **look: Any) -> None:
    axes.plot(density.axes[0].values[1:], density.values[1:], linewidth=1, **look)
    if np.any(density.values[1:] > 0):
        axes.set_yscale("log")
    axes.set(xlabel="frequency (Hz)", ylabel=style.label(density))
    axes.margins(x=0)


def overview(result: Result) -> Figure:
    """As much of the picture as the file has recorded."""
    has_series = "dde_power_series" in result
    has_spectrum = "dde_psd" in result and not np.all(np.isnan(result["dde_psd"].values))
    figure = style.new_figure(8, 5 if has_series else 3)
    grid = figure.add_gridspec(1 + has_series, 2, width_ratios=[3, 2])
    order = figure.add_subplot(grid[-1, 0] if has_spectrum else grid[-1, :])
    if has_series:
        draw_power_with_limits(figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[0, 1]),
                               result)
        draw_order_series(order, result["dde_r_series"], result.number("dde_r_floor"))
        if "averaged_r_series" in result:
            averaged = result["averaged_r_series"].pick("harmonic", 0)
            order.plot(averaged.axes[0].values, averaged.values, "k--", linewidth=1, zorder=10,
                       label="averaged $r_1$")
        key_above(order)
    else:
        draw_order_means(order, result["dde_r"])
    if has_spectrum:
        draw_spectrum(figure.add_subplot(grid[-1, 1]), result["dde_psd"])
    return figure
