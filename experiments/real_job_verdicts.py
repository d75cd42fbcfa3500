"""The criteria for jobs with stages and checkpoints."""
from __future__ import annotations

import numpy as np
from operating_verdicts import SWINGS
from paper import real_jobs
from paper.measures import DELAY, SEED, Results
from verdicts import Row, judged

LOCKED, SCATTERED = 0.5, 0.2  # values of r₁


def waveforms(results: Results) -> list[Row]:
    critical = results["waveform-onset"]["onset_gain_critical"].at(throttle_delay=0)
    even, early = (float(critical.at(waveform_levels_2=level).values) for level in (1, 0.6))
    swings = {}
    for shape in real_jobs.SHAPES:
        swing = real_jobs.capped_swing(results, shape)
        swings[shape] = float(swing.values[swing.axis(DELAY).values < 0.1].max())
    return [Row("Early power lets a fleet lock with no delay", "a critical gain under 1",
                f"{early:.2f}, against {even:.2f} for two levels", judged(early < 1 < even)),
            Row("A fast cap is safe for any waveform", "no swing under a tenth of the period",
                "amplification at most " + ", ".join(f"{most:.1f} if {shape}"
                                                     for shape, most in swings.items()),
                judged(max(swings.values()) < SWINGS))]


def checkpoints(results: Results) -> list[Row]:
    broken = real_jobs.order(results, "checkpoints-break").mean(SEED)
    weak, strong = (broken.at(throttle_gain=gain).values for gain in (0.3, 1))
    apart, together = (real_jobs.order(results, f"checkpoints-{how}").mean(SEED).values
                       for how in ("apart", "together"))
    return [Row("Checkpoints break a lock", "r₁ under 0.2 at every interval and gain",
                f"r₁ from {weak.min():.2f} to {weak.max():.2f} at gain 0.3, and from "
                f"{strong.min():.2f} to {strong.max():.2f} at gain 1",
                judged(broken.values.max() < SCATTERED, broken.values.min() < SCATTERED)),
            Row("Checkpoints taken together can cause a lock", "r₁ over 0.5, and not when apart",
                f"r₁ up to {together.max():.2f} together, and {apart.max():.2f} apart",
                judged(np.any(together > LOCKED) and np.all(apart < SCATTERED)))]
