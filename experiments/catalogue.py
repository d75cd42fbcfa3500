"""Which scenarios each experiment runs, what it draws, and what it concludes."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

import facility_verdicts
import operating_verdicts
import real_job_verdicts
import verdicts
from matplotlib.figure import Figure
from paper import coupling, facility, hysteresis, locking, operating, real_jobs
from paper.measures import Results


@dataclass(frozen=True)
class Experiment:
    scenarios: list[str]
    draw: Callable[[Results], Figure]
    judge: Callable[[Results], list[verdicts.Row]]


EXPERIMENTS = {
    "mechanism": Experiment(["mechanism"], coupling.mechanism, verdicts.mechanism),
    "two-jobs": Experiment(["two-jobs"], coupling.two_jobs, verdicts.two_jobs),
    "sign-law": Experiment(["sign-law"], coupling.sign_law, verdicts.sign_law),
    "phase-diagram": Experiment(["phase-diagram"], locking.phase_diagram, verdicts.phase_diagram),
    "critical-gain": Experiment(["critical-gain"], locking.critical_gain, verdicts.critical_gain),
    "scaling": Experiment(["scaling"], locking.scaling, verdicts.scaling),
    "third-harmonic": Experiment(["third-harmonic"], coupling.third_harmonic,
                                 verdicts.third_harmonic),
    "hysteresis": Experiment(["hysteresis", "kick"], hysteresis.hysteresis, verdicts.hysteresis),
    "bistable": Experiment(["bistable"], hysteresis.bistable, verdicts.bistable),
    "harmonic-loop": Experiment(["harmonic-loop"], hysteresis.harmonic_loop,
                                verdicts.harmonic_loop),
    "loop-width": Experiment(["loop-width", "fold-width", "closure-width"], hysteresis.loop_widths,
                             verdicts.loop_width),
    "twist": Experiment(["closure-width", "twist-search"], hysteresis.twist, verdicts.twist),
    "scattering": Experiment(["detuning", "detuning-simulated", "detuning-cost", "timetable-cost"],
                             locking.scattering, verdicts.scattering),
    "strong-gain": Experiment(["strong-gain", "strong-gain-simulated"], locking.strong_gain,
                              verdicts.strong_gain),
    "safe-loops": Experiment(["safe-loops"], operating.safe_loops, operating_verdicts.safe_loops),
    "blocks": Experiment([f"blocks-{count}" for count in operating.BLOCKS], operating.blocks,
                         operating_verdicts.blocks),
    "dimmer": Experiment(["dimmer", "gap-filling"], operating.dimmer, operating_verdicts.dimmer),
    "waveforms": Experiment(["waveform-onset", "waveform-capped"], real_jobs.waveforms,
                            real_job_verdicts.waveforms),
    "checkpoints": Experiment([f"checkpoints-{case}" for case in ("break", "apart", "together")],
                              real_jobs.checkpoints, real_job_verdicts.checkpoints),
    "stagger": Experiment(["stagger", "stagger-edge", "stagger-four"], facility.stagger,
                          facility_verdicts.stagger),
    "clock": Experiment(["clock"], facility.clock, facility_verdicts.clock),
    "clock-needs": Experiment(["clock", "clock-for-stagger", "clock-for-timetable"],
                              facility.clock_needs, facility_verdicts.clock_needs),
    "mix": Experiment(["mix", "mix-large"], facility.mix, facility_verdicts.mix),
    "provision": Experiment(["provision", "provision-measured"], facility.provision,
                            facility_verdicts.provision),
}

# The quick size thins these axes. It leaves fleets and durations alone, which the verdicts rest on.
QUICK = {
    "sign-law": ["throttle.delay=0:1T:13", "run.seed=1,2,3"],
    "phase-diagram": ["throttle.delay=0:1.5T:31", "throttle.gain=0.2:2:10", "run.seed=1"],
    "critical-gain": ["fleet.spread=0.01,0.02,0.06", "run.seed=1"],
    "scaling": ["run.seed=1,2"],
    "third-harmonic": ["run.seed=1,2"],
    "hysteresis": ["run.seed=1"],
    "bistable": ["throttle.delay=0.75T,0.9T,1.15T"],
    "fold-width": ["throttle.delay=0.9T,1T,1.15T", "fleet.spread=0.01,0.04"],
    "loop-width": ["fleet.distribution=normal,bimodal", "fleet.spread=0.01,0.04", "run.seed=1"],
    "closure-width": ["fleet.spread=0.02", "run.seed=1"],
    "twist-search": ["fleet.distribution=normal,bimodal", "throttle.delay=0.9T",
                     "fleet.spread=0.02"],
    "detuning": ["throttle.delay=0.2T:2T:19"],
    "detuning-simulated": ["run.seed=1"],
    "strong-gain-simulated": ["throttle.delay=0.5T,0.75T,1.15T", "run.seed=1"],
    "safe-loops": ["throttle.delay=20ms:40s:25:log", "sensor.window=0,2,7"],
    **{f"blocks-{count}": ["throttle.gain=0.4,0.8"] for count in operating.BLOCKS},
    "dimmer": ["throttle.cap=72%,84%", "run.seed=1,2"],
    "gap-filling": ["throttle.cap=90%,100%", "run.seed=1,2"],
    "waveform-onset": ["throttle.delay=0:0.3T:13", "waveform.levels.2=0.2:1:5"],
    "waveform-capped": ["throttle.delay=0:0.3T:7"],
    **{f"checkpoints-{case}": ["run.seed=1,2"] for case in ("break", "apart", "together")},
    "stagger": ["stagger.jitter=0,5us,10us,60us"],
    "mix": ["mix.share=0:1:5", "run.seed=1:8:8"],
    "mix-large": ["mix.share=0:1:5", "run.seed=1,2"],
}
