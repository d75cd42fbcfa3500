"""`assess` on halls of few, uneven jobs."""
import functools
import json
import os

import pytest
import random_halls
from conftest import ROOT, capsync, refusal, write

HALLS = ROOT / "tests/data/halls"
UNSAFE = ["hidden", "five", "five-edge", "four", "many", "many-filled", "hunting", "uneven",
          "uneven-dimmer"]
# Raise this to compare more halls; docs/assess.md gives the result for 400.
RANDOM_HALLS = int(os.environ.get("CAPSYNC_RANDOM_HALLS", 24))


def assess(*arguments):
    return json.loads(capsync("assess", "--json", *arguments).stdout)


@functools.cache
def assessed(hall):
    return assess(HALLS / f"{hall}.yaml")


def verdict_only(scenario, seed=1, **keys):
    """A key that is varied over one value skips the margins and remedies."""
    return assess(scenario, f"--vary=run.seed={seed}", *(f"--set={k}={v}" for k, v in keys.items()))


def names(prefix, count):
    return [f"{prefix}{i}" for i in range(count)]


@pytest.mark.optimised
@pytest.mark.parametrize("hall, jobs, frequency", [
    ("hidden", names("j", 20), None), ("five", names("q", 5), 0.3089),
    ("five-edge", names("q", 5), 0.3201), ("four", names("q", 4), 0.2367),
    ("many", names("q", 24), None), ("many-filled", names("q", 24), None)])
def test_a_lock_is_found_with_its_jobs(hall, jobs, frequency):
    found = assessed(hall)
    group, = [group for group in found["groups"] if group["harmful"]]
    assert (found["verdict"], group["jobs"]) == ("locks", jobs)
    assert group["order"] > 0.7 and group["swing"] > 1.3 * group["independent_swing"]
    assert frequency is None or group["frequency"] == pytest.approx(frequency, rel=0.003)


@pytest.mark.parametrize("hall, groups", [
    ("twins", [(["a", "b"], [1, 1])]), ("double", [(["a", "b"], [1, 2])]), ("twins-slow", [])])
def test_a_harmless_pair_is_listed_and_is_no_lock(hall, groups):
    found = verdict_only(HALLS / f"{hall}.yaml")
    assert found["verdict"] == "scattered"
    assert [(group["jobs"], group["iterations"]) for group in found["groups"]] == groups


@pytest.mark.optimised
def test_hunting_is_no_lock_and_is_not_cured_by_detuning():
    found = assessed("hunting")
    assert found["verdict"] == "oscillates"
    assert {remedy["name"] for remedy in found["remedies"]}.isdisjoint({"detuning", "timetable"})
    for remedy in found["remedies"]:
        assert remedy["random_start"]["power_std"] < 1.2 * found["independent"]["power_std"]


@pytest.mark.optimised
@pytest.mark.parametrize("hall", UNSAFE)
def test_every_remedy_holds_under_new_seeds(hall):
    remedies = assessed(hall)["remedies"]
    assert remedies and remedies == sorted(remedies, key=lambda remedy: remedy["cost"])
    for remedy in remedies:
        after = verdict_only(HALLS / f"{hall}.yaml", seed=1001, **remedy["set"])
        assert (after["verdict"], after["limits_met"]) == ("scattered", True), remedy["set"]
        assert not any(group["harmful"] for group in after["groups"])


@pytest.mark.optimised
def test_a_throttle_that_is_all_but_switched_off_is_not_the_cheapest_remedy():
    remedies = assessed("four")["remedies"]
    weaker, = [remedy for remedy in remedies if remedy["name"] == "lower gain"]
    assert weaker["capacity_cost"] > -weaker["throughput_cost"] > 0 and weaker != remedies[0]


@pytest.mark.optimised
@pytest.mark.parametrize("hall", ["uneven", "uneven-dimmer"])
def test_two_kinds_are_combined_where_one_is_not_enough(hall):
    found = assessed(hall)
    assert not found["limits_met"] and found["blame"]["steps"][0]["jobs"] == ["front"]
    assert {"smoother.floor", "throttle.cap"} <= set(found["remedies"][0]["set"])


@pytest.mark.optimised
@pytest.mark.parametrize("hall, opening", [("uneven", "Limits: not met"),
                                           ("hidden", "Verdict: locks")])
def test_the_text_opens_with_the_worst_and_fits_a_screen(hall, opening):
    lines = capsync("assess", HALLS / f"{hall}.yaml").stdout.splitlines()
    assert lines[0] == opening and len(lines) <= 40 and max(map(len, lines)) <= 80


@pytest.mark.optimised
def test_the_edge_of_a_lock_is_marginal_and_its_middle_is_not():
    edge = [verdict_only(HALLS / "five-edge.yaml", **{"throttle.delay": delay / 100})
            for delay in range(90, 120, 6)]
    for one, other in zip(edge, edge[1:]):
        assert one["verdict"] == other["verdict"] or one["marginal"] or other["marginal"]
    assert len({found["verdict"] for found in edge}) > 1
    assert not verdict_only(HALLS / "five-edge.yaml", **{"throttle.delay": 2})["marginal"]


@pytest.mark.optimised
def test_the_ends_of_the_margins_are_safe():
    present = {"throttle.delay": 0.6}
    margins = assess(HALLS / "five-edge.yaml", "--set=throttle.delay=0.6")["margins"]
    delays = margins["safe_delay"]
    assert delays["from"] < 0 < delays["to"] < margins["simulated_delay"]
    assert margins["safe_gain"]["from"] < 1 <= margins["safe_gain"]["to"]
    for interval in ("safe_delay", "safe_gain"):
        for end in ("set_from", "set_to"):
            keys = present | margins[interval][end]
            assert verdict_only(HALLS / "five-edge.yaml", **keys)["verdict"] == "scattered"


def test_a_lock_is_not_hidden_by_a_cap_that_is_beyond_reach():
    keys = {"cap": "72MW", "band": "60MW", "max_slowdown": 0.1, "power_exponent": 1, "delay": 2.6}
    found = verdict_only(HALLS / "five.yaml", **{f"throttle.{k}": v for k, v in keys.items()})
    assert found["verdict"] == "locks" and found["groups"][0]["harmful"]
    assert any("cannot be met" in warning for warning in found["warnings"])


def test_the_default_throttle_on_a_real_fleet_is_warned_of():
    found = assess(f"--set=fleet.file={HALLS / 'five.csv'}", "--set=run.duration=500T",
                   "--vary=run.seed=1")
    assert any("paper's default throttle" in warning for warning in found["warnings"])
    assert not verdict_only(HALLS / "five.yaml", **{"run.duration": "500T"})["warnings"]


def test_names_stay_text():
    jobs = ['a "b", \\n %s', "=1+1", "né\tq", "x" * 150, "$(true)"]
    write("five.csv", "name,period,duty,compute_power,comm_power\n" + "".join(
        '"{}",{},0.7,20e6,6e6\n'.format(job.replace('"', '""'), 3 + i / 100)
        for i, job in enumerate(jobs)))
    write("five.yaml", (HALLS / "five.yaml").read_text())
    assert verdict_only("five.yaml", **{"run.duration": "500T"})["groups"][0]["jobs"] == jobs


def test_varied_keys_give_the_worst_case_and_the_safe_ranges():
    short = [HALLS / "five.yaml", "--set=run.duration=500T"]
    found = assess(*short, "--vary=throttle.delay=0.8s:2.8s:6", "--vary=throttle.band=20MW:40MW:2")
    points, worst = found["vary"]["points"], found["vary"]["worst"]
    assert len(points) == 12 and found["verdict"] == worst["verdict"] == "locks"
    assert worst["power_std"] == max(p["power_std"] for p in points if p["verdict"] == "locks")
    for point in points:
        value = {key: float(text.split()[0]) * (1e6 if "MW" in text else 1)
                 for key, text in point["set"].items()}
        is_listed = any(all(ends["from"] <= value[key] <= ends["to"] for key, ends in box.items())
                        for box in found["vary"]["safe"])
        assert is_listed == (point["verdict"] == "scattered")
    assert found["vary"]["safe"]


@pytest.mark.parametrize("arguments, cause", [
    (["throttle.delay"], "KEY=FROM:TO"), (["throttle.dilay=1:2"], "throttle.delay"),
    (["throttle.delay=1:2"] * 2, "twice"), (["throttle.delay=1:2:20000"], "limit"),
    (["throttle.delay=1:2", "run.seed=1,2", "throttle.cap=70MW:80MW"], "one or two keys")])
def test_a_bad_range_is_refused(arguments, cause):
    assert cause in refusal("assess", HALLS / "five.yaml", *(f"--vary={a}" for a in arguments))


@pytest.mark.optimised
def test_random_halls_agree_with_a_count_of_slips():
    disagree = []
    for seed in range(RANDOM_HALLS):
        hall = random_halls.write_hall(seed)
        found = verdict_only("hall.yaml", seed=seed + 1)
        locks, clearly = random_halls.judge(hall)
        assert not (clearly and found["verdict"] == "scattered"), seed
        assert not (hall.cap > hall.high.sum() and found["verdict"] == "locks"), seed
        if locks != (found["verdict"] == "locks"):
            disagree.append(seed)
    assert len(disagree) <= 0.05 * RANDOM_HALLS, disagree
