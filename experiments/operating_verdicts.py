"""The criteria for real control loops, which the paper leaves open."""
from __future__ import annotations

import numpy as np
from paper import operating
from paper.measures import DELAY, SEED, Results
from verdicts import Row, judged

SWINGS = 3  # the amplification above which `capsync assess` says that a large fleet swings


def safe_loops(results: Results) -> list[Row]:
    swing = results["safe-loops"]["dde_amplification"].greatest("start_phases")
    delays = swing.axis(DELAY).values
    instant, averaged = swing.at(sensor_window=0).values, swing.at(sensor_window=7).values
    fast, slow = instant[delays < 0.2], instant[delays > 2] > SWINGS
    return [Row("A loop under a tenth of the period is safe", "no swing from either start",
                f"amplification at most {fast.max():.1f}", judged(fast.max() < SWINGS)),
            Row("A loop slower than the period is safe", "no swing from either start",
                f"with an instant meter it swings at {slow.mean():.0%} of delays from 2 s to 40 s",
                judged(not slow.any())),
            Row("A 7 s average is safe at any delay", "no swing from either start",
                f"amplification at most {averaged.max():.1f}",
                judged(averaged.max() < SWINGS, np.mean(averaged > SWINGS) < 0.1))]


def blocks(results: Results) -> list[Row]:
    strongest = [results[f"blocks-{count}"].narrowed("throttle_gain", -1)
                 for count in operating.BLOCKS]
    order = [float(result["dde_domain_r"].values.mean()) for result in strongest]
    swing = np.array([float(result["dde_amplification"].mean(SEED).values) for result in strongest])
    scaled = swing * np.sqrt(operating.BLOCKS) / swing[0]
    return [Row("Block-local caps lock each block, but divide the fleet's swing by √blocks",
                "within 30%",
                f"r₁ at least {min(order):.2f}; amplification {swing[0]:.0f} shared, "
                f"{swing[1]:.1f} in 8 blocks and {swing[2]:.1f} in 64",
                judged(min(order) > 0.8 and np.all(abs(scaled - 1) < 0.3)))]


def dimmer(results: Results) -> list[Row]:
    capped = results["dimmer"]
    even, partial = 1 - capped["dde_throughput"].at(throttle_cap=72).mean(SEED).values
    kept = capped["dde_priority_throughput"].at(throttle_cap=72, throttle_coverage=1).mean(SEED)
    filled = results["gap-filling"].narrowed("throttle_cap", -1)
    swing = filled["dde_swing"].values.mean() / capped["dde_swing"].values[-1, 0].mean()
    energy = operating.energy_per_iteration(filled, operating.unthrottled_power(results))
    return [Row("Lowering all of a job's GPUs costs less than capping some", "less lost throughput",
                f"{even:.1%} against {partial:.1%}, at a cap of 72%", judged(even < partial)),
            Row("Dimmer spares the highest priority", "it keeps 99%",
                f"low {kept.values[0]:.1%}, middle {kept.values[1]:.1%}, high {kept.values[2]:.1%}",
                judged(kept.values[2] > 0.99 > kept.values[0])),
            Row("Gap filling buys a smaller swing with energy", "swing × 22/70",
                f"swing × {swing:.2f}, for {energy.values.mean() - 1:.0%} more energy an iteration",
                judged(abs(swing / (22 / 70) - 1) < 0.15))]
