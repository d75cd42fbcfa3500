import html
import json
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, capsync, load, refusal, write

NAME = "<script>alert(1)</script>&amp;"


def test_a_report_keeps_names_as_text_and_reproduces_itself():
    write("jobs.csv", f"name,period\n{NAME},2\nb,2.01\nc,1.99\n")
    write("<i>.yaml", "fleet: {file: jobs.csv}\nrun: {duration: 100 T}\nlimits:\n"
          "  rule1: {measure: line, max: 100 kW, window: 20, band: [0.1, 2]}\n")
    first = capsync("assess", "<i>.yaml", "--json", "--report", "page.html").stdout
    page = Path("page.html").read_text()
    assert json.loads(first)["verdict"] == "locks" and json.loads(first)["storage"]
    assert not re.search(r"<script|<i>|src=|href=|url\(|\bnan\b|\binf\b", page)
    assert f"{NAME} to c" in html.unescape(page) and page.count("<svg") == 4
    write("again.yaml", html.unescape(re.search(r'id="scenario">(.*?)</pre>', page, re.S)[1]))
    assert capsync("assess", "again.yaml", "--json").stdout == first


def test_a_report_replaces_nothing_unasked():
    write("page.html", "mine")
    write("site.yaml", "fleet: {jobs: 3}")
    assert "--force" in refusal("assess", "--report", "page.html")
    assert "is an input" in refusal("assess", "site.yaml", "--report", "site.yaml", "--force")


def test_a_hall_from_a_log_has_its_power_and_its_stages():
    capsync("analyze", ROOT / "tests/data/h100-stages.csv", "--stages=auto",
            "--write-hall=hall.yaml", "--hall-power=100MW", "--hall-jobs=40")
    capsync("run", "hall.yaml", "--set=start.phases=aligned", "--set=fleet.spread=0",
            "--set=throttle.gain=0", "--set=pause.together=true", "-o", "hall.h5")
    found = load("hall.h5")
    assert found["dde_power_peak"] == pytest.approx(100e6)
    # The program's own stages, and 5 s near the copy's power after 20 iterations.
    mean = (20 * (1.12 * 720 + 0.474 * 132 + 0.4 * 458) + 5 * 125) / (20 * 1.994 + 5) / 720
    assert found["dde_power_mean"] == pytest.approx(mean * 100e6, rel=0.02)
    assert "go together" in refusal("analyze", "log.csv", "--write-hall=other.yaml")


@pytest.mark.parametrize("step", [0.01, 0.3])
def test_a_profile_has_the_energy_of_the_run_in_each_format(step):
    tables = {}
    for kind, options in (("csv", {"delimiter": ",", "skiprows": 1}), ("pscad", {"comments": "!"}),
                          ("opendss", {"delimiter": ","})):
        said = capsync("run", "--set=fleet.jobs=20", "--set=run.duration=60", "--force", "-o",
                       "out.h5", f"--write-profile={kind}.txt", f"--profile-format={kind}",
                       f"--profile-step={step}", "--power-factor=0.8").stdout
        tables[kind] = np.loadtxt(f"{kind}.txt", **options)
    time, active, reactive = tables["csv"].T
    assert time == pytest.approx(step * np.arange(round(30 / step)))
    assert active.mean() == pytest.approx(load("out.h5")["dde_power_mean"] / 1e6, rel=1e-7)
    assert reactive == pytest.approx(0.75 * active)
    assert (tables["pscad"] == tables["csv"]).all()
    assert (tables["opendss"] == tables["csv"][:, 1:]).all()
    assert Path("pscad.txt").read_text()[0] == "!" and f"npts={len(time)} sinterval={step}" in said


@pytest.mark.parametrize("options, message", [
    ("--power-factor=0.9", "go with --write-profile"),
    ("--write-profile=p --power-factor=1.1", "from 0.01 to 1"),
    ("--write-profile=p --profile-format=psse", "csv, pscad or opendss"),
    ("--write-profile=p --profile-step=1h", "under two steps"),
    ("--write-profile=p --profile-step=0.15 --set=record.power_interval=0.1", "whole multiple"),
    ("--write-profile=p --sweep=run.seed=1,2", "one point")])
def test_a_bad_profile_is_refused(options, message):
    assert message in refusal("run", *options.split())


def test_a_point_records_and_draws_its_cap_and_limits():
    capsync("run", "--set=fleet.jobs=20", "--set=limits.swing=50%", "-o", "out.h5",
            "--set=throttle={cap: 80%, delay: 1, power_exponent: 1}")
    found = load("out.h5")
    assert (found["dde_cap"], found["dde_swing_limit"]) == (1.6e6, 1e6)
    assert found["dde_limit_share"][0] == found["dde_swing"] / 1e6
    capsync("plot", "out.h5", "-o", "out.svg")
    assert all(words in Path("out.svg").read_text() for words in ("swing allowed", "each limit"))
