"""The criteria for what other sources report about a facility."""
from __future__ import annotations

import numpy as np
from capsync_plots.result import Variable
from paper.facility import FILTERED
from paper.measures import SEED, Results
from verdicts import Row, judged


def stagger(results: Results) -> list[Row]:
    result = results["stagger"]
    removed = result["stagger_reduction"].at(stagger_policy="fixed", stagger_min_bytes=FILTERED)
    usual = removed.values[removed.axes[0].values <= 10.1e-6]
    added = result["stagger_added_share"].at(stagger_policy="fixed", stagger_group=8,
                                             stagger_jitter=5e-6).values
    four = results["stagger-four"]["stagger_reduction"].values.max()
    return [Row("Staggering removes 70.7 to 85.1% of the peak ramp",
                "1 − 1/group, less with jitter",
                f"{usual.min():.0%} to {usual.max():.0%} for groups of 4 and 8, with jitter up to "
                "10 µs", judged(usual.min() < 0.707 and usual.max() > 0.851)),
            Row("It removes 97.52% on four GPUs", "at most 75%", f"at most {four:.0%}",
                judged(four > 0.97)),
            Row("A size filter removes most of its cost", "over 7.6% of a step without one",
                f"{added[0]:.1%} without and {added[1]:.1%} with, for our step",
                judged(added[1] < added[0] / 2))]


def clock(results: Results) -> list[Row]:
    wide, local, ptp, boundary = results["clock"]["clock_spread"].at(clock_nodes=1024).values
    worst = results["clock"]["clock_extreme"].at(clock_nodes=1024).values
    return [Row("The clock presets have the published errors (a calibration)",
                "1 to 10 ms, a few hundred µs, under 1 µs, under 100 ns",
                f"{1e3 * wide:.1f} ms, {1e6 * local:.0f} µs, {1e9 * ptp:.0f} ns and "
                f"{1e9 * boundary:.0f} ns RMS",
                judged(1e-3 < wide < 1e-2 and 1e-4 < local < 5e-4 and worst[2] < 1e-6
                       and worst[3] < 1e-7))]


def tolerated(curve: Variable, is_fine: object) -> float:
    """The greatest error up to which all is fine."""
    return float(curve.axes[0].values[np.logical_and.accumulate(np.asarray(is_fine))].max())


def clock_needs(results: Results) -> list[Row]:
    removed = results["clock-for-stagger"]["stagger_reduction"].at(stagger_policy="adaptive")
    swing = results["clock-for-timetable"]["dde_amplification"].mean(SEED)
    staggering = tolerated(removed, removed.values > 0.9 * removed.values[0])
    timetable = tolerated(swing, swing.values < 0.5)
    _, local, ptp, _ = results["clock"]["clock_spread"].at(clock_nodes=1024).values
    return [Row("Adaptive staggering needs PTP", "local NTP is too coarse",
                f"it keeps 90% of its effect up to an error of {1e6 * staggering:.0f} µs",
                judged(ptp < staggering < local)),
            Row("NTP is enough for a timetable", "10 ms does no harm",
                "the swing stays under half that of independent jobs up to "
                f"{1e3 * timetable:.0f} ms",
                judged(timetable >= 0.01))]


def mix(results: Results) -> list[Row]:
    variability, ramp = (results["mix"][name].mean(SEED).values
                         for name in ("mix_variability", "mix_ramp"))
    large = results["mix-large"]["mix_variability"].mean(SEED).values
    has_u = [curve.min() < 0.9 * min(curve[0], curve[-1]) for curve in (variability[0], large)]
    has_hump = [curve.max() > 1.1 * max(curve[0], curve[-1]) for curve in ramp]
    return [Row("Variability is U-shaped in the share of inference", "a dip of a tenth or more",
                f"{variability[0, 0]:.0%}, {variability[0].min():.0%}, {variability[0, -1]:.0%} "
                f"with 250 GPUs; with 2,500 it starts at {large[0]:.0%} and its least is "
                f"{large.min():.0%}", judged(all(has_u), any(has_u))),
            Row("Ramping is hump-shaped, above all at high load", "a hump at load 0.81",
                f"{ramp[0, 0]:.1%}, {ramp[0].max():.1%}, {ramp[0, -1]:.1%}; at load 0.5 it rises "
                f"to {ramp[1, -1]:.1%}", judged(has_hump[0] and not has_hump[1]))]


def provision(results: Results) -> list[Row]:
    limit, gain = (float(results["provision"][name].at(provision_host_power=357).values)
                   for name in ("provision_limit", "provision_gain"))
    limits = results["provision-measured"]["provision_limit"]
    draw = np.interp(1020, limits.values[::-1], limits.axes[0].values[::-1])
    return [Row("A limit of 960 W gives about 10% more throughput (a calibration)", "960 W, 10%",
                f"{limit:.0f} W, {gain:.1%}", judged(abs(limit - 960) < 10 and 0.09 < gain < 0.11)),
            Row("Measured power lets the limit rise to 1,020 W (a calibration)",
                "with racks a few percent under plan",
                f"at {100 - draw:.1f}% under", judged(1 < 100 - draw < 10))]
