"""Figures on real control loops."""
from __future__ import annotations

from dataclasses import replace

from capsync_plots import style, sweeps
from capsync_plots.result import Result, Variable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from .canvas import JOINED, column, dots, key, rule
from .measures import Results

BLOCKS = (1, 8, 64)


def safe_loops(results: Results) -> Figure:
    swing = results["safe-loops"]["dde_amplification"]
    delays, windows, starts = swing.axes
    labels = windows.values.astype(str).astype(object)
    swing = replace(swing, axes=(delays, replace(windows, values=labels, unit="1"), starts))
    figure, stack = column(2, 1.7)
    for axes, start in zip(stack, ("random", "aligned")):
        mesh = sweeps.draw_map(axes, swing.at(start_phases=start), LogNorm(0.3, 30, clip=True))
        axes.set(ylabel="window (s)", title=f"{start} start; $T$ = 2 s")
    figure.colorbar(mesh, ax=stack, label="amplification", pad=0.02)
    return figure


def blocks(results: Results) -> Figure:
    figure, (within, whole) = column(2, 1.7)
    for shade, count in enumerate(BLOCKS):
        result = results[f"blocks-{count}"]
        label = "shared" if count == 1 else f"{count} blocks"
        order = result["dde_domain_r"].pick("harmonic", 0).mean("domain")
        dots(within, order, shade, label, linestyle="-", linewidth=0.8)
        dots(whole, result["dde_amplification"], shade, linestyle="-", linewidth=0.8)
    within.set(ylabel="$r_1$ within a block", ylim=(0, 1.03))
    whole.set(ylabel="amplification", yscale="log")
    key(within, 3)
    return figure


def energy_per_iteration(result: Result, baseline: float) -> Variable:
    power = result["dde_power_mean"]
    return replace(power, values=power.values / result["dde_throughput"].values / baseline)


def unthrottled_power(results: Results) -> float:
    loosest = results["dimmer"]["dde_power_mean"].pick("throttle_cap", -1)
    return float(loosest.values.mean())


def dimmer(results: Results) -> Figure:
    figure, (throughput, priorities, swing, energy) = column(4, 1.4)
    even, partial = (results["dimmer"].narrowed("throttle_coverage", i) for i in (0, 1))
    cases = [(even, "Dimmer"), (partial, "half the GPUs"), (results["gap-filling"], "gap filling")]
    for shade, (result, label) in enumerate(cases):
        dots(throughput, result["dde_throughput"], shade, label, **JOINED)
        watts = result["dde_swing"]
        dots(swing, replace(watts, values=watts.values / 1e6), shade, **JOINED)
        dots(energy, energy_per_iteration(result, unthrottled_power(results)), shade, **JOINED)
    for shade, name in enumerate(("low", "middle", "high")):
        dots(priorities, even["dde_priority_throughput"].pick("priority", shade), shade + 3, name,
             **JOINED)
    throughput.set_ylabel("throughput")
    priorities.set_ylabel("by priority")
    swing.set(ylabel="swing (MW)", ylim=(0, None))
    energy.set_ylabel("energy")
    rule(energy, 1)
    for axes in figure.axes:
        axes.set(xlim=(65, 101), xlabel=f"{style.NAMES['throttle_cap']} (% of all computing)")
    key(throughput, 3)
    key(priorities, 3)
    return figure
