"""Figures of the four facility models."""
from __future__ import annotations

from dataclasses import replace

import numpy as np
from capsync_plots import style
from capsync_plots.result import Result
from matplotlib.figure import Figure

from .canvas import JOINED, column, dots, key, line, rule
from .measures import Results

FILTERED = 5 * 2 ** 20
PRESETS = {"ntp_wan": "NTP, wide", "ntp_lan": "NTP, local", "ptp": "PTP",
           "ptp_boundary": "PTP, boundary"}


def stagger(results: Results) -> Figure:
    figure, (edge, reduction, cost) = column(3, 1.5)
    for shade, (suffix, label) in enumerate([("", "8 slots"), ("_unstaggered", "none")]):
        power = results["stagger-edge"][f"stagger_power_series{suffix}"]
        line(edge, replace(power, values=power.values / 1e3), shade, label)
    for shade, policy in enumerate(["fixed", "adaptive"], 2):
        removed, added = (
            results["stagger"][name].at(stagger_policy=policy, stagger_group=8,
                                        stagger_min_bytes=FILTERED)
            for name in ("stagger_reduction", "stagger_added_share"))
        dots(reduction, removed, shade, policy, **JOINED)
        dots(cost, replace(added, values=100 * added.values), shade, **JOINED)
    rule(reduction, 1 - 1 / 8)
    edge.set(ylabel="power (kW)", xlabel="time (µs)")
    reduction.set(ylabel="reduction", xlabel="jitter (µs)", ylim=(-0.2, 1))
    cost.set(ylabel="added time (%)", xlabel="jitter (µs)", ylim=(0, 2))
    key(edge)
    key(reduction)
    return figure


def clock(results: Results) -> Figure:
    figure, (axes,) = column(1, 2.4)
    for shade, (preset, label) in enumerate(PRESETS.items()):
        dots(axes, results["clock"]["clock_extreme"].at(clock_preset=preset), shade, label,
             **JOINED)
        line(axes, results["clock"]["clock_spread"].at(clock_preset=preset), shade, linestyle=":")
    axes.set(yscale="log", xlabel="nodes", ylabel="worst error, and RMS (s)")
    key(axes)
    return figure


def mark_presets(figure: Figure, clocks: Result) -> None:
    for axes, factor, height in zip(figure.axes, (1e-3, 1), (0.03, 0.25)):
        for preset, label in PRESETS.items():
            spread = float(clocks["clock_spread"].at(clock_preset=preset, clock_nodes=1024).values)
            axes.axvline(spread / factor, color=style.GREY, linewidth=0.6, linestyle=":")
            axes.annotate(label, (spread / factor, height), xycoords=axes.get_xaxis_transform(),
                          rotation=90, fontsize=6.5, color=style.GREY, xytext=(2, 0),
                          textcoords="offset points")


def clock_needs(results: Results) -> Figure:
    figure, (staggered, timetabled) = column(2, 1.7)
    for shade, policy in enumerate(["fixed", "adaptive"], 2):
        reduction = results["clock-for-stagger"]["stagger_reduction"].at(stagger_policy=policy)
        dots(staggered, reduction, shade, f"{policy} staggering", **JOINED)
    dots(timetabled, results["clock-for-timetable"]["dde_amplification"], 0, "timetable", **JOINED)
    staggered.set(ylabel="reduction", xlabel="clock error (ms)", ylim=(0, 1))
    timetabled.set(ylabel="amplification", xlabel="clock error (s)", ylim=(0, None))
    mark_presets(figure, results["clock"])
    key(staggered)
    key(timetabled)
    return figure


def mix(results: Results) -> Figure:
    figure, stack = column(2, 1.7)
    cases = [(results["mix"].narrowed("mix_load", 0), "load 0.81"),
             (results["mix"].narrowed("mix_load", 1), "0.5"), (results["mix-large"], "2,500 GPUs")]
    for axes, name, label in zip(stack, ["mix_variability", "mix_ramp"], ["variability", "ramp"]):
        for shade, (result, case) in enumerate(cases):
            dots(axes, replace(result[name], values=100 * result[name].values), shade, case,
                 **JOINED)
        axes.set(ylabel=f"{label} (%)", xlabel="share of inference", ylim=(0, None))
    key(stack[0], 3)
    return figure


def provision(results: Results) -> Figure:
    figure, (curves, raised) = column(2, 1.7)
    result = results["provision"]
    for shade, host in enumerate(result.axis("provision_host_power").values):
        line(curves, result["provision_throughput"].at(provision_host_power=host), shade,
             f"host {host:g} W")
    best = result["provision_limit"].values, 1 + result["provision_gain"].values
    curves.scatter(*best, s=12, c=style.COLOURS[:len(np.ravel(best[0]))])
    line(raised, results["provision-measured"]["provision_limit"], 1)
    rule(raised, 1020)
    curves.set(ylabel="throughput")
    raised.set(ylabel="limit (W)", xlabel="measured power over the plan (%)")
    key(curves, 3)
    return figure
