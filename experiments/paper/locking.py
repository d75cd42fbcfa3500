"""Figures on when a fleet locks, and how far it then swings."""
from __future__ import annotations

import numpy as np
from capsync_plots import style, sweeps, theory
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .canvas import column, dots, key, line
from .measures import GAIN, SEED, Results, simulated_threshold

TICKS = [3, 10, 30]
SCALING_CASES = [("no throttle", 0.25, 0.0), ("repelled", 0.25, 0.5), ("locked", 0.75, 0.8)]


def phase_diagram(results: Results) -> Figure:
    result = results["phase-diagram"]
    order = result["dde_r"].mean(SEED)
    figure, stack = column(2, 2.2)
    for axes, shown, label in [(stack[0], order.pick("harmonic", 0), "$r_1$"),
                               (stack[1], order.greatest("harmonic"), "strongest $r_m$")]:
        figure.colorbar(sweeps.draw_map(axes, shown, Normalize(0, 1)), ax=axes, label=label)
        theory.draw_boundary(axes, result["onset_gain_critical"].mean(SEED), label="onset theory",
                             **theory.ON_MAP)
    key(stack[0])
    return figure


def critical_gain(results: Results) -> Figure:
    result = results["critical-gain"]
    figure, (axes,) = column()
    line(axes, result["onset_gain_critical"].pick(GAIN, 0), None, "onset theory")
    dots(axes, simulated_threshold(result), 1, "simulation")
    axes.set(ylabel="critical gain", xlim=(0, None), ylim=(0, None))
    key(axes)
    return figure


def scaling(results: Results) -> Figure:
    result = results["scaling"]
    figure, (swing, law) = column(2)
    jobs = result.axis("fleet_jobs").values
    for shade, (label, delay, gain) in enumerate(SCALING_CASES):
        dots(swing, result["dde_power_std"].at(throttle_delay=delay, throttle_gain=gain), shade,
             label, factor=1e6)
    one_job = 0.07 * np.sqrt(0.7 * 0.3)  # MW
    swing.plot(jobs, one_job * jobs, "k-", linewidth=1, label="$N$")
    swing.plot(jobs, one_job * np.sqrt(jobs), "k--", linewidth=1, label=r"$\sqrt{N}$")
    swing.set(yscale="log", ylabel="power swing, s.d. (MW)")
    key(swing, 3)

    for shade, gain in enumerate([0.3, 0.5, 0.8], 3):
        order = result["dde_r"].at(throttle_delay=0.75, throttle_gain=gain, harmonic=1).mean(SEED)
        swings = result["dde_amplification"].at(throttle_delay=0.75, throttle_gain=gain).mean(SEED)
        law.errorbar(order.values * np.sqrt(jobs), swings.values, swings.error, linestyle="",
                     color=style.COLOURS[shade], marker=style.MARKERS[shade], label=f"$K$ = {gain}")
    law.plot([3, 70], [3, 70], "k-", linewidth=1)
    law.set(xscale="log", yscale="log", xlabel=r"$r_1\sqrt{N}$", ylabel="amplification",
            xticks=TICKS, xticklabels=TICKS, yticks=TICKS, yticklabels=TICKS)
    key(law, 3)
    return figure


def strong_gain(results: Results) -> Figure:
    theories = results["strong-gain"]
    figure, (axes,) = column(1, 2.6)
    for shade, closure, dashes in [(0, "mean", ":"), (2, "delayed", "--")]:
        line(axes, theories["oa_gain_critical"].at(averaged_closure=closure, harmonic=1), shade,
             f"averaged, {closure}", linestyle=dashes)
    line(axes, theories["onset_gain_critical"].pick("averaged_closure", 0), None, "onset theory")
    dots(axes, simulated_threshold(results["strong-gain-simulated"]), 1, "simulation")
    axes.set(ylabel="critical gain", ylim=(0, 2.6))
    key(axes)
    return figure


def scattering(results: Results) -> Figure:
    figure, (gains, cost) = column(2, 2.2)
    simulated = simulated_threshold(results["detuning-simulated"])
    for shade, detune in enumerate([0, 0.05, 0.1]):
        line(gains, results["detuning"]["onset_gain_critical"].at(scatter_detune=detune), shade,
             f"detune {detune}")
        dots(gains, simulated.at(scatter_detune=detune), shade, markeredgecolor="black",
             markeredgewidth=0.5, markersize=4.5)
    gains.set(ylabel="critical gain", ylim=(0, 2.6), xscale="linear")
    key(gains, 3)
    for shade, name in [(3, "detuning"), (4, "timetable")]:
        result = results[f"{name}-cost"]
        swings, kept = result["dde_amplification"].mean(SEED), result["dde_throughput"].mean(SEED)
        order = np.argsort(swings.axes[0].values)
        cost.errorbar(100 * (1 - kept.values[order]), swings.values[order], swings.error,
                      color=style.COLOURS[shade], marker=style.MARKERS[shade], label=name,
                      linestyle="-" if name == "detuning" else "", linewidth=1)
    cost.set(xlabel="throughput lost (%)", ylabel="amplification", yscale="log")
    key(cost)
    return figure
