"""The jobs of one point over time: a raster of their phases, their rates, and an animation."""
from __future__ import annotations

from typing import BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from . import point, style
from .result import Floats, Result

MAX_ROWS = 2000  # of jobs that are drawn; more are thinned evenly by rate
MAX_FRAMES = 100
FRAME_MILLISECONDS = 100
PHASE_LABEL = "phase from the fleet's mean (cycles)"


def relative_phases(result: Result) -> tuple[Floats, Floats]:
    """Natural rates in rising order, and over time those jobs' phases from -1/2 to 1/2. The phase
    of the harmonic that ends up strongest is taken off, so a locked job stands still."""
    rates, phases = result["dde_job_natural_rate"].values, result["dde_phase_series"].values
    jobs = np.argsort(rates, kind="stable")[:np.count_nonzero(~np.isnan(rates))]
    jobs = jobs[::-(-len(jobs) // MAX_ROWS)]
    phases = phases[:, jobs]
    late = phases[-max(len(phases) // 10, 1):]
    harmonic = 1 + int(np.argmax([np.abs(np.exp(2j * np.pi * m * late).mean(axis=1)).mean()
                                  for m in range(1, 5)]))
    # Taking off the median first leaves a slow angle, which can be unwrapped.
    phases = phases - np.median(phases - phases[0], axis=1, keepdims=True)
    angle = np.unwrap(np.angle(np.exp(2j * np.pi * harmonic * phases).mean(axis=1)))
    return rates[jobs], (phases - angle[:, None] / (2 * np.pi * harmonic) + 0.5) % 1 - 0.5


def draw_raster(axes: Axes, result: Result) -> None:
    time = result["dde_phase_series"].axes[0].values
    phases = relative_phases(result)[1]
    half = (time[1] - time[0]) / 2 if len(time) > 1 else 0.5
    jobs = np.count_nonzero(~np.isnan(result["dde_job_natural_rate"].values))
    # Blending the two ends of a cycle would give its middle, so no pixel is interpolated.
    image = axes.imshow(phases.T, cmap="twilight_shifted", vmin=-0.5, vmax=0.5, origin="lower",
                        aspect="auto", interpolation="nearest",
                        extent=(time[0] - half, time[-1] + half, 0, jobs))
    axes.set(xlabel="time (s)", ylabel="jobs, by rising natural rate")
    axes.figure.colorbar(image, ax=axes, label=PHASE_LABEL, pad=0.02)


def draw_rates(axes: Axes, result: Result) -> None:
    natural, achieved = result["dde_job_natural_rate"].values, result["dde_job_rate"].values
    ends = [np.nanmin(natural), np.nanmax(natural)]
    axes.plot(ends, ends, ":", color=style.GREY, linewidth=1, label="no throttle")
    axes.plot(natural, achieved, ".", markersize=2 if len(natural) > 50 else 6, rasterized=True)
    axes.set(xlabel="natural rate (Hz)", ylabel="achieved rate (Hz)")
    point.key_above(axes)


def overview(result: Result) -> Figure:
    has_series = "dde_r_series" in result
    figure = style.new_figure(8, 5.6)
    grid = figure.add_gridspec(2, 2, width_ratios=[3, 2], height_ratios=[3, 2])
    draw_raster(figure.add_subplot(grid[0, :]), result)
    draw_rates(figure.add_subplot(grid[1, 1] if has_series else grid[1, :]), result)
    if has_series:
        order = figure.add_subplot(grid[1, 0])
        point.draw_order_series(order, result["dde_r_series"])
        if np.isfinite(result.number("dde_lock_time")):
            order.axvline(result.number("dde_lock_time"), color="black", linewidth=0.8,
                          linestyle="--", label="locks")
        point.key_above(order)
    return figure


def animate(result: Result, stream: BinaryIO) -> None:
    """Each job on a circle, the faster further out, beside the power."""
    rates, phases = relative_phases(result)
    time = result["dde_phase_series"].axes[0].values
    figure = style.new_figure(8, 3.4)
    figure.set_dpi(90)
    canvas = FigureCanvasAgg(figure)
    grid = figure.add_gridspec(1, 2, width_ratios=[2, 3])
    circle = figure.add_subplot(grid[0], projection="polar")
    circle.set(ylim=(0, 1.05), yticks=[], xticks=np.arange(4) * np.pi / 2,
               xticklabels=["0", "¼", "½", "−¼"], title="phase; faster jobs are further out")
    dots, = circle.plot(np.zeros(len(rates)), np.linspace(0.4, 1, len(rates)), ".",
                        markersize=3 if len(rates) > 50 else 8, animated=True)
    power = figure.add_subplot(grid[1])
    point.draw_power(power, result["dde_power_series"])
    cursor = power.axvline(time[0], color=style.COLOURS[1], animated=True)

    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    frames = []
    for row in np.unique(np.linspace(0, len(time) - 1, MAX_FRAMES).round().astype(int)):
        canvas.restore_region(background)
        dots.set_xdata(2 * np.pi * phases[row])
        cursor.set_xdata([time[row]] * 2)
        figure.draw_artist(dots)
        figure.draw_artist(cursor)
        frame = Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB")
        frames.append(frame.convert("P", dither=0))
    frames[0].save(stream, format="GIF", save_all=True, append_images=frames[1:], loop=0,
                   duration=FRAME_MILLISECONDS)
