"""What `capsync analyze` found in logs of power."""
from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import point, style
from .result import Result

MAX_JOBS = len(style.COLOURS)


def draw_offsets(axes: Axes, result: Result) -> None:
    """The phase of the largest jobs, against that of the very largest."""
    phases = result["job_phase"]
    swings = np.nan_to_num(result["job_compute_power"].values - result["job_comm_power"].values)
    first, *others = [job for job in np.argsort(-swings, kind="stable") if swings[job] > 0]
    names = [str(name).replace("$", r"\$") for name in phases.axes[0].values]
    periods = result["job_period"].values
    others = [job for job in others if abs(periods[job] / periods[first] - 1) < 0.25]
    if not others:
        axes.text(0.5, 0.5, "no other job has a period near this one's", ha="center",
                  color=style.GREY, transform=axes.transAxes)
    for job in others[:MAX_JOBS]:
        with np.errstate(invalid="ignore"):  # a phase is NaN where the job has none
            offset = (phases.values[job] - phases.values[first]) % 1
        axes.plot(np.tile(phases.axes[1].values, 2), np.append(offset, offset - 1), ".",
                  markersize=1.5, label=f" {names[job]}")
    axes.set(xlabel="time (s)", ylabel=f"cycles ahead of {names[first]}", ylim=(-0.65, 0.65),
             yticks=[-0.5, 0, 0.5])
    axes.margins(x=0)
    if others:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=5)


def draw_close_up(axes: Axes, result: Result) -> None:
    """A stretch in which the jobs cycle."""
    power = result["fleet_power_series"]
    middle = len(power.values) // 2
    if "fleet_r_series" in result:
        order = result["fleet_r_series"].pick("harmonic", 0)
        times = order.axes[0].values[np.isfinite(order.values)]
        middle = power.axes[0].nearest(float(times[len(times) // 2])) if len(times) else middle
    first = max(middle - point.CLOSE_UP_SAMPLES // 2, 0)
    point.draw_power(axes, power, first, first + point.CLOSE_UP_SAMPLES)


def overview(result: Result) -> Figure:
    has_jobs = "job_period" in result and np.sum(np.isfinite(result["job_period"].values)) > 1
    figure = style.new_figure(8, 7 if has_jobs else 4.8)
    grid = figure.add_gridspec(2 + has_jobs, 2, width_ratios=[3, 2])
    power = result["fleet_power_series"]
    point.draw_power(figure.add_subplot(grid[0, 0], title="All devices"), power)
    draw_close_up(figure.add_subplot(grid[0, 1], title="A stretch of it"), result)
    left = figure.add_subplot(grid[1, 0])
    if has_jobs:
        point.draw_order_series(left, result["fleet_r_series"], result.number("fleet_r_floor"))
        point.key_above(left)
        draw_offsets(figure.add_subplot(grid[2, :]), result)
    elif "fleet_percentile" in result:
        minutes = result["fleet_percentile"]
        left.stairs(minutes.values / style.scale_of(minutes)[0],
                    np.append(minutes.axes[0].values, minutes.axes[0].values[-1] + 60),
                    baseline=None)
        left.set(xlabel="time (s)", ylabel=style.label(minutes, "each minute's percentile"))
    if "fleet_psd" in result:
        point.draw_spectrum(figure.add_subplot(grid[1, 1]), result["fleet_psd"])
    return figure
