"""Each claim's criterion. They were fixed before the experiments ran, and hold at either size."""
from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from capsync_plots.threshold import ordered_level
from paper import measures
from paper.hysteresis import twist_effect
from paper.locking import SCALING_CASES
from paper.measures import DELAY, SEED, SPREAD, Results

HOLDS, IN_PART, FAILS = "holds", "holds in part", "does not hold"


@dataclass(frozen=True)
class Row:
    claim: str
    predicted: str
    measured: str
    verdict: str


def judged(everywhere: object, somewhere: object = False) -> str:
    return HOLDS if everywhere else IN_PART if somewhere else FAILS


def listed(values: object) -> str:
    return ", ".join(f"{value:g}" for value in np.ravel(np.asarray(values))) or "none"


def mechanism(results: Results) -> list[Row]:
    power, slowdown = (results["mechanism"][name].at(fleet_jobs=1, throttle_delay=0.25).values
                       for name in ("dde_power_series", "dde_throttle_series"))
    match = [np.corrcoef(power[:-100], slowdown[lag:lag - 100])[0, 1] for lag in range(100)]
    lag = np.argmax(match) / 100
    return [Row("The slowdown is the power, one delay late", "lag 0.25 T",
                f"lag {lag:.2f} T, correlation {max(match):.3f}",
                judged(abs(lag - 0.25) < 0.011 and max(match) > 0.99))]


def two_jobs(results: Results) -> list[Row]:
    correlation = measures.correlation(results["two-jobs"]).mean(SEED)
    delays = correlation.axes[0].values
    short, long = (correlation.values[abs(delays - middle) < 0.21] for middle in (0.25, 0.75))
    return [Row("Two jobs repel at a short delay, and attract past T/2", "correlation −1, then +1",
                f"at most {short.max():.2f}, then at least {long.min():.2f}".replace("-", "−"),
                judged(short.max() < -0.9 and long.min() > 0.9))]


def sign_law(results: Results) -> list[Row]:
    ratio = measures.enhancement(results["sign-law"]).mean(SEED)
    sign = -np.sin(2 * np.pi * np.outer(ratio.axis(DELAY).values, ratio.axis("harmonic").values))
    agree = (np.sign(ratio.values - 1) == np.sign(sign))[abs(sign) > 0.45]
    return [Row("Harmonic m attracts when −sin mω̄τ is positive", "every delay and m = 1, 2, 3",
                f"{agree.sum()} of {agree.size} clear cases",
                judged(agree.all(), agree.mean() > 0.8))]


def phase_diagram(results: Results) -> list[Row]:
    result = results["phase-diagram"]
    order, level = result["dde_r"].mean(SEED), ordered_level(result.jobs)
    margin = result["onset_gain_margin"].mean(SEED).values
    locked = order.greatest("harmonic").values > level
    agree = (locked == (margin < 1))[abs(np.log(margin)) > 0.15]
    fundamental = order.at(harmonic=1, throttle_gain=1)
    first = fundamental.axes[0].values[fundamental.values > 0.5].min()
    return [Row("The fleet's coupling flips sign at T/2", "r₁ locks from 0.5 T",
                f"from {first:g} T, at gain 1", judged(abs(first - 0.5) < 0.051)),
            Row("A fleet locks above a critical gain", "the onset curve",
                f"{agree.mean():.1%} of points over 15% from it agree",
                judged(agree.mean() > 0.97))]


def critical_gain(results: Results) -> list[Row]:
    slope = measures.exponent(measures.simulated_threshold(results["critical-gain"]).mean(SEED))
    return [Row("The critical gain grows linearly with the spread", "exponent 1", f"{slope:.2f}",
                judged(abs(slope - 1) < 0.1))]


def scaling(results: Results) -> list[Row]:
    result = results["scaling"]
    free, repelled, locked = (
        measures.exponent(result["dde_power_std"].at(throttle_delay=delay, throttle_gain=gain)
                          .mean(SEED)) for _, delay, gain in SCALING_CASES)
    swing = result["dde_amplification"].mean(SEED)
    calm = swing.at(throttle_delay=0.25, throttle_gain=0.5).values
    order = result["dde_r"].at(throttle_delay=0.75, harmonic=1).mean(SEED).values[1:]
    root_n = np.sqrt(swing.axis("fleet_jobs").values)
    ratio = swing.at(throttle_delay=0.75).values[1:] / (order * root_n)
    return [Row("The swing grows as N when locked, and else as √N", "exponents 1, 0.5, 0.5",
                f"{locked:.2f} locked, {free:.2f} free, {repelled:.2f} repelled",
                judged(np.allclose([locked, free, repelled], [1, 0.5, 0.5], atol=0.07))),
            Row("Repulsion holds the swing below that of independent jobs", "amplification under 1",
                f"{calm.min():.2f} to {calm.max():.2f}", judged(calm.max() < 1)),
            Row("A locked fleet's amplification is about r√N", "ratio 1, within 25%",
                f"{ratio.min():.2f} to {ratio.max():.2f}",
                judged(np.allclose(ratio, 1, atol=0.25)))]


def third_harmonic(results: Results) -> list[Row]:
    order = results["third-harmonic"]["dde_r"].mean(SEED)
    even, diverse = order.at(fleet_spread=0.002).values, order.at(fleet_spread=0.01).values
    return [Row("A delay that protects the fundamental locks the third harmonic of a uniform fleet",
                "r₃ high and r₁ low; gone with spread",
                f"r₃ {even[2]:.2f}, r₁ {even[0]:.2f} at spread 0.002; r₃ {diverse[2]:.2f} at 0.01",
                judged(even[2] > 0.8 and even[0] < 0.1 and diverse[2] < 0.2))]


def hysteresis(results: Results) -> list[Row]:
    order = results["hysteresis"]["dde_r"]
    widths = measures.loop_width(order).mean(SEED).values
    up, down = (measures.locking_gain(branch).at(throttle_delay=1.15).mean(SEED).values
                for branch in measures.branches(order))
    gap = abs(np.diff(order.at(throttle_delay=0.75, harmonic=1).mean(SEED).values, axis=0)).max()
    after = results["kick"]["dde_r"].at(harmonic=1).mean(SEED)
    tipping = after.axes[0].values[after.values > 0.8]
    return [Row("Onset is first-order and hysteretic", "a loop",
                f"at 1.15 T it locks at {up:.2f} and lets go at {down:.2f}; at 0.75 T the "
                f"branches agree within {gap:.2f}", judged(all(widths > 0.1), any(widths > 0.1))),
            Row("One transient can tip a fleet for good", "locked long after a restart",
                f"r₁ {after.values[0]:.2f} with none; "
                f"locked if {listed(100 * tipping[:1])}% restart",
                judged(after.values[0] < 0.2 and tipping.size))]


def bistable(results: Results) -> list[Row]:
    onset, fold = (results["bistable"][f"locked_gain_{name}"] for name in ("onset", "fold"))
    drop = measures.with_values(onset, 1 - fold.values / onset.values)
    jumps = drop.values > 0.03
    examples = ", ".join(f"{drop.at(throttle_delay=delay).values:.0%} at {delay} T"
                         for delay in (0.75, 0.9, 1.15))
    return [Row("The full model's locked states fold back below onset",
                "by over 3%, at every delay", f"at {jumps.mean():.0%} of delays; by {examples}",
                judged(jumps.all(), jumps.any()))]


def harmonic_loop(results: Results) -> list[Row]:
    result = results["harmonic-loop"]
    simulated, theory = (measures.branches(result[name].at(averaged_harmonics=1))[1].values
                         for name in ("dde_r", "locked_r"))
    error = abs(simulated - theory).max()
    one, eight = measures.loop_width(result["averaged_r"]).values
    return [Row("Beyond the paper: the locked states give the loop with no simulation",
                "r₁ on the way down within 0.1", f"within {error:.2f}, at 0.9 T",
                judged(error < 0.1)),
            Row("Beyond the paper: higher harmonics make a loop by themselves",
                "under `mean`, a loop with eight and none with one",
                f"at 0.9 T its width is {eight:.2f} with eight, and {one:.2f} with one",
                judged(eight > 0.015 and one == 0))]


def loop_width(results: Results) -> list[Row]:
    widths = measures.loop_width(results["loop-width"]["dde_r"]).mean(SEED)
    # A loop widens if the fleets of spread 0.04 have over one step of gain more than those of 0.01.
    change = widths.at(**{SPREAD: 0.04}).values - widths.at(**{SPREAD: 0.01}).values
    wider, narrower = np.sum(change > 0.06), np.sum(change < -0.06)
    # The locked model resolves loops that are narrower than a step.
    folds = measures.bistable_width(results["fold-width"])
    growth = folds.at(**{SPREAD: 0.04}).values - folds.at(**{SPREAD: 0.01}).values
    grows = folds.axis(DELAY).values[growth > 0.005]
    return [Row("More diverse fleets have wider loops", "wider at spread 0.04 than at 0.01",
                f"of {change.size} shapes and delays, wider in {wider} and narrower in {narrower}; "
                f"by the locked model, wider by up to {growth.max():.2f} at {listed(grows)} T",
                judged(wider and not narrower, wider or grows.size))]


def twist(results: Results) -> list[Row]:
    widths = measures.loop_width(results["closure-width"]["averaged_r"]).at(fleet_spread=0.02)
    twisted, delayed = (float(widths.at(averaged_closure=closure).mean(SEED).values)
                        for closure in ("twisted", "delayed"))
    effect = twist_effect(results).values
    widest = np.exp(np.nanmax(effect))
    return [Row("The twisted frustration causes the hysteresis",
                "`twisted` has the full model's loop",
                f"its width there is {twisted:.2f}, and {delayed:.2f} under `delayed`; in "
                f"{effect.size} other settings its own loops span at most {widest - 1:.0%} in gain",
                judged(twisted > 0.1, widest > 1.25))]


def scattering(results: Results) -> list[Row]:
    critical = results["detuning"]["onset_gain_critical"]
    helps = critical.at(scatter_detune=0.1).values > critical.at(scatter_detune=0).values
    simulated = measures.simulated_threshold(results["detuning-simulated"]).mean(SEED).values
    cost = results["detuning-cost"]
    swing, kept = (float(cost[name].at(scatter_detune=0.1).mean(SEED).values)
                   for name in ("dde_amplification", "dde_throughput"))
    unprotected = float(cost["dde_amplification"].at(scatter_detune=0).mean(SEED).values)
    return [Row("Detuning raises every threshold", "at every delay",
                f"at {helps.mean():.0%} of delays; simulated, {simulated[0, 0]:.2f} to "
                f"{simulated[-1, 0]:.2f} at 0.75 T, but {simulated[0, 1]:.2f} to "
                f"{simulated[-1, 1]:.2f} at 1.15 T", judged(helps.all(), helps.any())),
            Row("Scattering costs little throughput", "half the detuning: 5% at 0.1",
                f"{1 - kept:.1%}, for an amplification of {swing:.1f} "
                f"in place of {unprotected:.0f}",
                judged(abs(kept - 0.95) < 0.01 and swing < 3 < unprotected))]


def strong_gain(results: Results) -> list[Row]:
    simulated = measures.simulated_threshold(results["strong-gain-simulated"]).mean(SEED)
    theories = results["strong-gain"]

    def worst_error(name: str) -> float:
        gains = theories[name].pick("harmonic", 0).at(averaged_closure="delayed")
        return float(np.max([abs(gains.at(throttle_delay=delay).values / gain - 1)
                             for delay, gain in zip(simulated.axes[0].values, simulated.values)]))

    exact, averaged = worst_error("onset_gain_critical"), worst_error("oa_gain_critical")
    return [Row("Beyond the paper: the exact onset holds where averaging fails",
                "within 15%, where averaging is not",
                f"at worst {exact:.0%} off, against {averaged:.0%}",
                judged(exact < 0.15 < averaged))]
