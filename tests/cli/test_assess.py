import json
import shlex

import pytest
from conftest import ROOT, capsync, refusal, write

CAP = "throttle.cap=82.5% throttle.power_exponent=0 throttle.delay=0.75T throttle.gain=1"
LATE = "throttle.delay=1.15T throttle.gain=1.2"
THIRD = "fleet.duty=0.5 throttle.gain=0.3 throttle.delay=0.25T fleet.spread=0.002"
PAIR = "fleet.jobs=2 fleet.spread=0 fleet.duty=0.5 throttle.gain=0.1"
SMALL = "fleet.jobs=200 run.duration=200T"


def sets(settings):
    return [f"--set={setting}" for setting in settings.split()]


def assess(*arguments):
    return json.loads(capsync("assess", "--json", *arguments).stdout)


@pytest.mark.optimised
@pytest.mark.parametrize("settings, verdict, harmonic, frequency", [
    (CAP, "bistable", 1, 0.463), (LATE, "bistable", 1, 0.405), (THIRD, "locks", 3, 1.5)])
def test_published_cases_and_their_remedies(settings, verdict, harmonic, frequency):
    found = assess(*sets(settings))
    assert (found["verdict"], found["harmonic"]) == (verdict, harmonic)
    assert found["frequency"] == pytest.approx(frequency, rel=0.01)
    printed = [shlex.split(line) for line in capsync("assess", *sets(settings)).stdout.splitlines()
               if line.lstrip().startswith("--set")]
    assert len(printed) == len(found["remedies"]) >= 1
    for arguments, remedy in zip(printed, found["remedies"]):
        after = assess(*sets(settings), *arguments)
        assert after["verdict"] == "scattered"
        assert after["random_start"] == remedy["random_start"]


@pytest.mark.optimised
def test_a_scattered_fleet_gets_margins_that_agree():
    found = assess("--set=throttle.delay=0.25T")
    margins = found["margins"]
    assert (found["verdict"], found["harmonic"], found["remedies"]) == ("scattered", None, [])
    assert margins["critical_gain"] == pytest.approx(1.616, abs=1e-3)
    assert margins["gain"] <= margins["simulated_gain"] <= 1.5 * margins["gain"]
    assert margins["delay"] <= margins["simulated_delay"] <= 1.5 * margins["delay"]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("delay, verdict", [("0.25T", "scattered"), ("0.75T", "locks")])
def test_two_jobs(delay, verdict, seed):
    found = assess(*sets(f"{PAIR} throttle.delay={delay} run.seed={seed}"))
    assert found["verdict"] == verdict
    assert found["amplification_threshold"] == pytest.approx((1 + 2 ** 0.5) / 2)


@pytest.mark.optimised
def test_the_uneven_hall_is_scattered_but_breaks_its_limit():
    found = assess(ROOT / "configs/hall.yaml")
    assert (found["verdict"], found["limits_met"]) == ("scattered", False)
    assert [remedy["name"] for remedy in found["remedies"]] == ["gap filling"]
    assert found["remedies"][0]["random_start"]["swing"] <= found["limits"]["swing"] == 10e6
    assert found["remedies"][0]["energy_cost"] > 0.05


@pytest.mark.parametrize("settings, verdict", [
    ("throttle.cap=60% throttle.power_exponent=2 throttle.gain=4 throttle.delay=5T "
     "sensor.window=1T", "oscillates"),
    ("throttle.cap=60% throttle.power_exponent=2 throttle.gain=2 throttle.delay=0.05T",
     "oscillates"),
    pytest.param("throttle.gain=6 throttle.delay=0.03T", "saturates", marks=pytest.mark.optimised),
    ("throttle.cap=20% throttle.power_exponent=1 throttle.delay=0.2", "saturates")])
def test_controllers_at_fault(settings, verdict):
    assert assess(*sets(f"{SMALL} {settings} run.step=T/64"))["verdict"] == verdict


@pytest.mark.optimised
def test_a_domain_that_locks_alone_is_named():
    write("jobs.csv", "count,period,jitter,domain\n900,2,0.05,calm\n30,2.5,0.01,late one\n")
    write("s.yaml", "fleet: {file: jobs.csv}\nrun: {duration: 200 T, step: T/32}\ndomains:\n"
                    "  - {name: calm, gain: 0}\n  - {name: late one, delay: 1.9 s, gain: 0.3}\n")
    found = assess("s.yaml", "--set=fleet.compute_power=50kW")
    assert (found["verdict"], found["domain"]) == ("locks", "late one")
    assert "--set 'domains.late one.throttle.delay=" in capsync("assess", "s.yaml").stdout


def test_a_gain_in_critical_gains_is_fixed_in_each_remedy():
    found = assess(*sets(f"{SMALL} throttle.gain=2Kc"))
    assert found["remedies"] and all("throttle.gain" in r["set"] for r in found["remedies"])


def test_only_the_cap_at_fault_is_raised():
    found = assess(*sets("fleet.jobs=20 run.duration=100T throttle.delay=0.2 run.step=T/32 "
                         "throttle.power_exponent=1"),
                   "--set=domains=[{name: a, cap: 20%}, {name: b, cap: 95%}]")
    assert (found["verdict"], found["domain"]) == ("saturates", "a")
    assert [list(remedy["set"]) for remedy in found["remedies"]] == [["domains.a.cap"]]


def test_no_remedy_is_said_so():
    said = capsync("assess", *sets(f"{PAIR} run.duration=100T limits.swing=1W")).stdout
    assert "Limits: not met" in said and "none found" in said


def test_a_sweep_is_refused():
    assert "one point" in refusal("assess", ROOT / "configs/demo.yaml")
