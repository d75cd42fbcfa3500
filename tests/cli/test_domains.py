import numpy as np
import pytest
import xarray
from conftest import ROOT, TINY, capsync, load, refusal, same_data, write

TREE = """
sweep: {domains.Panel.cap: [70%, 80%]}
throttle: {delay: 0.5 s, power_exponent: 2}
domains:
  - {name: panel, parent: hall, count: 2, sensor: {lags: [0.1 T]}}
  - {name: hall, cap: 1.5 MW, throttle.gain: 1}
"""


def test_a_domain_key_is_swept_stored_and_reused():
    write("s.yaml", TREE)
    capsync("run", "s.yaml", *TINY, "-o", "a.h5")
    with xarray.open_dataset("a.h5") as data:
        assert list(data.domain.values) == ["hall", "panel-1", "panel-2"]
        limits = (data.dde_domain_headroom + data.dde_domain_power_mean).sel(domains_panel_cap=70)
        assert np.allclose(limits, [1.5e6, 0.7e6, 0.7e6])
    capsync("run", "a.h5", "-o", "b.h5")
    assert same_data("a.h5", "b.h5")
    wider = capsync("run", "a.h5", "--sweep=domains.panel.cap=70%,75%", "--reuse=a.h5",
                    "-o", "c.h5")
    assert "Reused 1 point" in wider.stdout
    for change in ("domains.hall.delay=0.4", "domains.hall.gain=2", "domains.panel.count=3"):
        assert "another scenario" in refusal("run", "s.yaml", *TINY, "--set", change, "-o", "a.h5")
    assert "panel-2" in capsync("show", "a.h5", "dde_domain_headroom", "--csv").stdout
    capsync("plot", "a.h5", "dde_domain_power_mean")


def test_a_continuation_carries_every_domain_on():
    write("s.yaml", TREE.replace("sweep: {domains.Panel.cap: [70%, 80%]}", ""))
    common = ["s.yaml", "--set=fleet.jobs=20", "--set=record.phases=true", "--set=run.method=grid",
              "--set=domains.panel.cap=75%", "--set=domains.panel.law=dimmer"]
    capsync("run", *common, "--set=run.duration=60", "-o", "whole.h5")
    capsync("run", *common, "--set=run.duration=30", "--set=continuation.domains.hall.gain=[1]",
            "-o", "halves.h5")
    assert np.allclose(load("halves.h5")["dde_phase"][1, 0], load("whole.h5")["dde_phase"],
                       atol=1e-5, rtol=0)


def test_threads_do_not_change_a_tree():
    for threads in "12":
        capsync("run", "--set=fleet.jobs=70000", "--set=run.duration=3T", "-j", threads,
                "--set=domains=[{name: a}, {name: b, parent: a, count: 3, delay: 0.3}]",
                "-o", f"{threads}.h5")
    assert same_data("1.h5", "2.h5")


@pytest.mark.parametrize("settings, message", [
    (["domains=[{name: a, parent: b}, {name: b, parent: a}, {name: c, parent: a}]"], "cycle"),
    (["domains=[{name: a, parent: a}]"], "a -> a"),
    (["domains=[{name: hall}, {name: b, parent: hal}]"], "unknown domain 'hal'; did you mean"),
    (["domains.hall.cap=1MW"], "unknown domain 'hall'"),
    (["domains=[{name: a, cpa: 1}]"], "did you mean 'cap'"),
    (["domains=[{name: a}, {name: A}]"], "two domains named"),
    (["domains=[{cap: 1 MW}]"], "needs a name"),
    (["domains=[{name: =cmd}]"], "cannot name a domain"),
    (["domains=[{name: a, count: 99}, {name: b, parent: a, count: 99}]"], "the limit is 4096"),
    (["domains=[{name: a, count: 2}, {name: a-1}]"], "also the name of a copy"),
    (["domains=[{name: a, cap: 1 MW}]"], "state throttle.delay"),
    (["domains=[{name: a, count: 2}]", "background.power=1MW"], "give them one parent"),
    (["domains=[{name: a, count: 2}]", "models=onset"], "several domains"),
    (["domains=[{name: a, count: 2}]", "run.method=exact"], "use auto"),
    (["domains=[{name: a, coverage: 0.5}, {name: b, parent: a}]"], "set it in a leaf"),
    (["domains=[{name: a}]", "fleet.file=jobs.csv"], "jobs.csv:3: unknown domain 'b'"),
    (["domains=[{name: a}, {name: b, parent: a}]", "fleet.file=jobs.csv"], "sits in a leaf"),
    (["throttle.law=dimmer"], "set a throttle.cap"),
    (["smoother.floor=0.5", "models=averaged"], "gap filling"),
    (["background.file=load.csv"], "spans 60 s"),
    (["background.file=load.csv", "run.duration=9", "models=oa"], "constant background"),
    (["background.file=jobs.csv"], "no rows with two numbers"),
    (["limits.band_rms=1MW"], "limits.band must be two"),
    (["limits.band=[0.1, 55]", "record.power_interval=T/32"], "lower record.power_interval"),
    (["limits.band=[0.01, 1]", "record.segment=16T"], "record.segment must be at least 200 s"),
    (["limits.window=1h"], "does not fit"),
])
def test_refusals(settings, message):
    write("jobs.csv", "period,domain\n1,a\n2,b\n")
    write("load.csv", "time,power\n0,1\n60,2\n")
    assert message in refusal("run", *(f"--set={setting}" for setting in settings))


@pytest.mark.parametrize("text, mean", [
    ("Hour,Power (MW)\n0,1\n1,1\n", 1e6), ("minutes;kW\n0;2,5\n10;2,5\n", 2.5e3),
    ("1772323200000,5e5\n1772323800000,5e5\n", 5e5),
    ("Site load\nDate,Time,Load [kW]\n2026-03-01,23:55:00,7\n2026-03-02,00:05:00,7\n", 7e3)])
def test_background_files_as_people_save_them(text, mean):
    capsync("run", *TINY, "--set=throttle.gain=0", "-o", "none.h5")
    capsync("run", *TINY, "--set=throttle.gain=0", "--set=background.start=500",
            f"--set=background.file={write('load.csv', text)}", "-o", "with.h5")
    added = load("with.h5")["dde_power_mean"] - load("none.h5")["dde_power_mean"]
    assert added == pytest.approx(mean, abs=20)


@pytest.mark.parametrize("cell", ["#N/A", "", "Bad"])
def test_a_bad_first_row_is_no_header(cell):
    write("load.csv", f"Time,Power (MW)\n0,{cell}\n60,18\n3600,18\n")
    assert "load.csv:2" in refusal("run", "--set=background.file=load.csv")


@pytest.mark.parametrize("settings, warning", [
    (["domains=[{name: a, gain: 1}]", "throttle.gain=2"], "throttle.gain is ignored: every domain"),
    (["domains=[{name: a, count: 21}]"], "no job sits in 1 of the domains: a-21"),
    (["background.power=18"], "only 18 W"),
    (["throttle={law: dimmer, cap: 90%, delay: 1, power_exponent: 5}", "dimmer.outage_at=3"],
     "which is not measured")])
def test_warnings(settings, warning):
    assert warning in capsync("run", *TINY, *(f"--set={setting}" for setting in settings)).stderr


def test_a_cap_that_cannot_be_met_is_named():
    write("s.yaml", TREE)
    done = capsync("run", "s.yaml", *TINY, "--set=domains.panel.cap=20%")
    assert "the cap of 200 kW on 'panel-1' cannot be met" in done.stderr
    assert "cap cannot be met" in done.stdout


@pytest.mark.parametrize("name", ["fast-capping", "hall", "thermal", "site"])
def test_the_example_scenarios_need_no_warning(name):
    assert not capsync("run", ROOT / f"configs/{name}.yaml", "--dry-run").stderr
