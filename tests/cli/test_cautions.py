"""A model says where it does not hold, and says it only where that matters."""
import json

import numpy as np
import pytest
from conftest import capsync, write

LORENTZIAN = "fleet.distribution=lorentzian fleet.spread=0.01"


def notes(settings):
    told = capsync("run", *(f"--set={setting}" for setting in settings.split())).stdout
    return {line.split(": ")[1] for line in told.splitlines() if line.startswith("Note")}


@pytest.mark.parametrize("note, where, where_not", [
    ("strong gain", f"models=oa {LORENTZIAN} throttle.delay=1.15T throttle.gain=1.2",
     "throttle.gain=0.4"),
    ("higher harmonic", f"models=oa {LORENTZIAN} fleet.spread=0.002 throttle.delay=0.4T",
     "throttle.gain=0.01"),
    ("clipped", f"models=oa {LORENTZIAN} throttle.max_slowdown=0.1", "throttle.max_slowdown=0.9"),
    ("wide spread", f"models=oa {LORENTZIAN} fleet.spread=0.05", "fleet.spread=0.02"),
    ("wide spread", "models=averaged fleet.jobs=100 fleet.spread=0.15", "fleet.spread=0.08"),
    ("clipped", "throttle.gain=1 throttle.max_slowdown=0.3", "throttle.max_slowdown=0.9"),
    ("clipped", "throttle.gain=1 throttle.max_slowdown=0.3 fleet.jobs=10 run.method=exact",
     "throttle.gain=0.3"),
])
def test_a_caution_comes_where_it_holds(note, where, where_not):
    assert note in notes(where) and note not in notes(f"{where} {where_not}")


def test_a_bounded_decay_is_told_with_the_growth_rate_alone():
    told = capsync("run", "--set", "models=onset", "--sweep", "throttle.delay=0:1.5T:7")
    assert "decay bounded" not in told.stdout + capsync("show", "sweep.h5").stdout
    assert "decay bounded" in capsync("show", "sweep.h5", "onset_growth_rate").stderr
    assert not capsync("show", "sweep.h5", "onset_gain_critical").stderr


def test_analyze_averages_a_beat_that_matches_its_interval():
    times = np.arange(0, 840, 0.05)
    power = [np.where(times % period < 0.7 * period, 600, 100) for period in (2, 2.1)]
    np.savetxt("log.csv", np.c_[(times, *power)], delimiter=",", header="time,a (W),b (W)",
               comments="")
    write("jobs.csv", "a,first\nb,second\n")
    found = capsync("analyze", "log.csv", "--jobs=jobs.csv", "--set=record.interval=42", "--json")
    assert json.loads(found.stdout)["fleet"]["r"][0] == pytest.approx(2 / np.pi, abs=0.01)
