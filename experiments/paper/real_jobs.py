"""Figures on jobs with stages and checkpoints."""
from __future__ import annotations

from capsync_plots import sweeps
from capsync_plots.result import Variable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from .canvas import JOINED, column, dots, key, rule
from .measures import Results

# The levels of the two throttled stages.
SHAPES = {"even": (1, 1), "early": (1, 0.6), "late": (0.6, 1)}


def capped_swing(results: Results, shape: str) -> Variable:
    """The amplification over delay, from the worse start."""
    first, second = SHAPES[shape]
    swing = results["waveform-capped"]["dde_amplification"].greatest("start_phases")
    return swing.at(waveform_levels_1=first, waveform_levels_2=second)


def waveforms(results: Results) -> Figure:
    figure, (theory, simulated) = column(2, 1.8)
    mesh = sweeps.draw_map(theory, results["waveform-onset"]["onset_gain_critical"],
                           LogNorm(0.2, 5, clip=True))
    theory.set_ylabel("later level")
    figure.colorbar(mesh, ax=theory, label="critical gain", pad=0.02, format="%g",
                    ticks=[0.2, 0.5, 1, 2, 5])
    for shade, shape in enumerate(SHAPES):
        dots(simulated, capped_swing(results, shape), shade, shape, **JOINED)
    simulated.set(ylabel="amplification", yscale="log")
    rule(simulated, 1)
    key(simulated, 3)
    return figure


def order(results: Results, scenario: str) -> Variable:
    return results[scenario]["dde_r"].pick("harmonic", 0)


def checkpoints(results: Results) -> Figure:
    figure, (breaking, causing) = column(2, 1.7)
    for shade, gain in enumerate((0.3, 1)):
        dots(breaking, order(results, "checkpoints-break").at(throttle_gain=gain), shade,
             f"gain {gain}", **JOINED)
    for shade, how in enumerate(("apart", "together")):
        dots(causing, order(results, f"checkpoints-{how}"), shade + 2, how, **JOINED)
    for axes, unit in ((breaking, "iterations"), (causing, "$T$")):
        axes.set(xlabel=f"between pauses ({unit})", ylabel="$r_1$", xscale="log", ylim=(0, 1.03))
        key(axes)
    return figure
