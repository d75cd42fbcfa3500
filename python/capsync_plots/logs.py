"""What `capsync analyze` found in logs of power."""
from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import point, style
from .result import Result

MAX_JOBS = len(style.COLOURS)
MAX_CYCLES = 3


def largest_jobs(result: Result) -> list[int]:
    """Those that have a cycle, from the greatest swing down."""
    swings = np.nan_to_num(result["job_compute_power"].values - result["job_comm_power"].values)
    return [job for job in np.argsort(-swings, kind="stable") if swings[job] > 0]


def job_names(result: Result) -> list[str]:
    return [str(name).replace("$", r"\$") for name in result["job_period"].axes[0].values]


def draw_cycle(axes: Axes, result: Result, job: int) -> None:
    """A job's fitted stages, over its readings folded onto one iteration."""
    readings = result["job_folded_power"].values[job]
    shares, powers = result["job_stage_share"].values[job], result["job_stage_power"].values[job]
    period = result["job_period"].values[job]
    watts, unit = style.watt_scale(readings)
    axes.plot(result["job_folded_phase"].values[job] * period, readings / watts, ".",
              markersize=2, alpha=0.5, label="readings")
    is_stage = np.isfinite(shares)
    axes.stairs(powers[is_stage] / watts, period * np.append(0, np.cumsum(shares[is_stage])),
                baseline=None, color=style.COLOURS[1], linewidth=1.6, zorder=3, label="fitted")
    axes.set(xlabel=f"time in an iteration of {job_names(result)[job]} (s)",
             ylabel=f"power ({unit})", xlim=(0, period))


def draw_offsets(axes: Axes, result: Result) -> None:
    """The phase of the largest jobs, against that of the very largest."""
    phases = result["job_phase"]
    first, *others = largest_jobs(result)
    names = job_names(result)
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
    cycles = largest_jobs(result)[:MAX_CYCLES] if "job_folded_power" in result else []
    rows = 2 + has_jobs + bool(cycles)
    figure = style.new_figure(8, 0.4 + 2.2 * rows)
    grid = figure.add_gridspec(rows, 2, width_ratios=[3, 2])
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
    panels = grid[-1, :].subgridspec(1, max(len(cycles), 1))
    for place, job in enumerate(cycles):
        axes = figure.add_subplot(panels[place])
        draw_cycle(axes, result, job)
        if place == 0:
            point.key_above(axes)
    return figure
