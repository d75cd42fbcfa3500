"""Figures on loops of hysteresis."""
from __future__ import annotations

import numpy as np
from capsync_plots import locked, style, sweeps
from capsync_plots.result import Variable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from .canvas import column, dots, key, line
from .measures import (DELAY, SEED, SPREAD, Results, bistable_width, branches, loop_width,
                       with_values)


def hysteresis(results: Results) -> Figure:
    result, kicked = results["hysteresis"], results["kick"]
    figure, (*loops, series, outcome) = column(4, 1.6)
    for axes, delay in zip(loops, [0.75, 1.15]):
        up, down = branches(result["dde_r"].at(throttle_delay=delay))
        dots(axes, up, 0, "up", linestyle="-", linewidth=0.7)
        dots(axes, down, 1, "down", linestyle="-", linewidth=0.7, markerfacecolor="none")
        critical = result["onset_gain_critical"].at(throttle_delay=delay).values.flat[0]
        axes.axvline(critical, color="black", linewidth=1, label="onset theory")
        axes.set(ylabel=rf"$r_1$ at $\tau$ = {delay} $T$", ylim=(-0.05, 1.05), xscale="linear")
    key(loops[0], 3)
    for shade, fraction in [(2, 0.1), (3, 0.5)]:
        order = kicked["dde_r_series"].at(kick_fraction=fraction, harmonic=1).pick(SEED, 0)
        series.plot(order.axes[0].values, order.values, color=style.COLOURS[shade], linewidth=1,
                    label=f"{fraction:.0%} restart")
    series.set(xlabel="time (s)", ylabel="$r_1$", ylim=(-0.05, 1.05))
    key(series)
    dots(outcome, kicked["dde_r"].at(harmonic=1), 6)
    outcome.set(xlabel="share of jobs that restart", ylabel="$r_1$ long after", ylim=(-0.05, 1.05))
    return figure


def bistable(results: Results) -> Figure:
    figure, (axes,) = column(1, 2.3)
    locked.draw_phase_diagram(axes, results["bistable"])
    key(axes, 3)
    return figure


def harmonic_loop(results: Results) -> Figure:
    figure, (full, averaged) = column(2)
    result = results["harmonic-loop"].narrowed("harmonic", 0)
    up, down = branches(result["dde_r"].at(averaged_harmonics=1))
    dots(full, up, 0, "up")
    dots(full, down, 1, "down", markerfacecolor="none")
    limits = full.get_xlim()
    locked.draw_branches(full, result.narrowed("averaged_harmonics", 0), False, color="black")
    locked.label_branches(full)
    for shade, harmonics in [(6, 1), (2, 8)]:
        up, down = branches(result["averaged_r"].at(averaged_harmonics=harmonics))
        dots(averaged, up, shade, f"m ≤ {harmonics}, up", linestyle="-", linewidth=0.7)
        dots(averaged, down, shade, f"m ≤ {harmonics}, down", linestyle="--", linewidth=0.7,
             markerfacecolor="none")
    for axes, model in [(full, "full model"), (averaged, "mean closure")]:
        axes.set(xlim=limits, ylim=(-0.05, 1.05), ylabel=f"$r_1$, {model}")
        key(axes)
    return figure


def loop_widths(results: Results) -> Figure:
    figure, (full, closures) = column(2, 2.2)
    widths = loop_width(results["loop-width"]["dde_r"].at(fleet_distribution="normal"))
    theory = bistable_width(results["fold-width"])
    for shade, delay in enumerate(theory.axis(DELAY).values):
        line(full, theory.pick(DELAY, shade), shade, rf"$\tau$ = {delay:g} $T$")
        if delay in widths.axis(DELAY).values:
            dots(full, widths.at(throttle_delay=delay), shade)
    dots(closures, widths.at(throttle_delay=1.15), 1, "full model", linestyle="-", linewidth=0.8)
    averaged = loop_width(results["closure-width"]["averaged_r"])
    for shade, closure, dashes in [(5, "delayed", "--"), (6, "mean", "-"), (4, "twisted", ":")]:
        dots(closures, averaged.at(averaged_closure=closure), shade, closure, linestyle=dashes,
             linewidth=0.8)
    for axes, label in [(full, "width of the loop in gain"),
                        (closures, r"width at $\tau$ = 1.15 $T$")]:
        spreads = widths.axis(SPREAD).values
        axes.set(ylabel=label, xscale="log", xticks=spreads, xticklabels=map(str, spreads))
        axes.minorticks_off()
        key(axes, 3 if axes is full else 2)
    return figure


def twist_effect(results: Results) -> Variable:
    """How much wider the loop is under `twisted` than under `mean`, in the log of the gain."""
    widths = loop_width(results["twist-search"]["averaged_r"], relative=True)
    mean, twisted = (widths.at(averaged_closure=closure) for closure in ("mean", "twisted"))
    return with_values(mean, twisted.values - mean.values)


def twist(results: Results) -> Figure:
    effect = twist_effect(results)
    shapes, spreads, delays = (axis.values for axis in effect.axes)
    figure, (loops, axes) = column(2, 2.3)
    order = results["closure-width"]["averaged_r"].at(fleet_spread=0.02)
    for shade, closure in [(5, "delayed"), (4, "twisted")]:
        up, down = branches(order.at(averaged_closure=closure))
        dots(loops, up, shade, f"{closure}, up", linestyle="-", linewidth=0.7)
        dots(loops, down, shade, f"{closure}, down", linestyle="--", linewidth=0.7,
             markerfacecolor="none")
    loops.set(ylabel=r"$r_1$ at $\tau$ = 1.15 $T$", xscale="linear")
    key(loops)
    mesh = axes.pcolormesh(np.exp(effect.values.reshape(-1, len(delays))),
                           norm=Normalize(1, 1.25), cmap=sweeps.colour_map(), edgecolors="white",
                           linewidth=0.5)
    axes.set(xlabel=r"delay $\tau$ ($T$)", xticks=np.arange(len(delays)) + 0.5,
             xticklabels=map(str, delays), ylabel="distribution and spread",
             yticks=np.arange(len(shapes) * len(spreads)) + 0.5,
             yticklabels=[f"{shape} {spread}" for shape in shapes for spread in spreads])
    axes.tick_params(labelsize=7)
    axes.tick_params(axis="x", rotation=90)
    figure.colorbar(mesh, ax=axes, extend="both", label="ratio of gains in the twist's loop")
    return figure
