"""Figures on how the throttle couples jobs."""
from __future__ import annotations

import numpy as np
from capsync_plots import point, style
from capsync_plots.theory import shade_unstable
from matplotlib.figure import Figure

from .canvas import column, dots, key, line, rule
from .measures import SEED, Results, correlation, enhancement


def mechanism(results: Results) -> Figure:
    result = results["mechanism"]
    figure, (power, slowdown, fleet) = column(3, 1.45)
    for axes, name, factor, label in [(power, "dde_power_series", 1e3, "one job (kW)"),
                                      (slowdown, "dde_throttle_series", 1, "slowdown $h$")]:
        series = result[name].at(fleet_jobs=1, throttle_delay=0.25)
        axes.plot(series.axes[0].values[:400], series.values[:400] / factor, color="black")
        axes.set(ylabel=label, xlabel="time (s)")
    rule(slowdown, 0)
    slowdown.set_title(r"the power, $\tau$ = 0.25 s later", loc="left")
    for shade, delay in enumerate([0.25, 0.75]):
        series = result["dde_power_series"].at(fleet_jobs=500, throttle_delay=delay)
        fleet.plot(series.axes[0].values[-400:], series.values[-400:] / 1e6,
                   color=style.COLOURS[shade], label=rf"$\tau$ = {delay} $T$")
    fleet.set(xlabel="time (s)", ylabel="500 jobs (MW)")
    key(fleet)
    return figure


def two_jobs(results: Results) -> Figure:
    figure, (axes,) = column()
    delays = np.linspace(0.001, 1.499, 600)
    axes.plot(delays, -np.sign(np.sin(2 * np.pi * delays)), color="black", linewidth=1,
              label=r"sign of $-\sin\bar\omega\tau$")
    dots(axes, correlation(results["two-jobs"]), 1, "simulation")
    axes.set_ylabel("correlation of the two powers")
    key(axes)
    return figure


def sign_law(results: Results) -> Figure:
    result = results["sign-law"]
    figure, stack = column(3, 1.45)
    for m, axes in enumerate(stack):
        dots(axes, enhancement(result).pick("harmonic", m), m, "simulation")
        line(axes, enhancement(result, "averaged_r").pick("harmonic", m), None, "averaged",
             zorder=3)
        delays = np.linspace(0, 1, 601)
        axes.fill_between(delays, 0, 1, where=np.sin(2 * np.pi * (m + 1) * delays) < 0, zorder=0,
                          color="#E8E8E8", linewidth=0, transform=axes.get_xaxis_transform(),
                          label=r"$\sin m\bar\omega\tau < 0$")
        rule(axes, 1)
        axes.set(ylabel=f"$r_{m + 1}$ / uncoupled", ylim=(0.75, 1.3))
    key(stack[0], 3)
    return figure


def third_harmonic(results: Results) -> Figure:
    result = results["third-harmonic"]
    figure, (order, spectrum, histogram) = column(3, 1.7)
    for shade, harmonic in [(0, 1), (2, 3)]:
        dots(order, result["dde_r"].at(harmonic=harmonic), shade, f"$r_{harmonic}$")
    shade_unstable(order, result["onset_gain_margin"].mean(SEED))
    order.set(ylabel="order parameter", ylim=(-0.03, 1.03), xscale="linear")
    key(order, 3)
    for shade, spread in [(4, 0.01), (2, 0.002)]:
        look = {"color": style.COLOURS[shade], "label": f"spread {spread}"}
        point.draw_spectrum(spectrum, result["dde_psd"].at(fleet_spread=spread).mean(SEED), **look)
        phases = result["dde_phase"].at(fleet_spread=spread).pick(SEED, 0).values
        histogram.hist(phases % 1, bins=40, range=(0, 1), histtype="step", **look)
    spectrum.set(xlim=(0, 7), ylabel="density (W$^2$/Hz)")
    key(spectrum)
    histogram.set(xlabel="final phase (cycles)", ylabel="jobs")
    return figure
