"""A unit in a heading is read rightly or refused, by every reader."""
import json

import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal, write

# What follows the column's name, and any row of units, for a column in kW.
KILOWATTS = [
    (" (kW)", None), (" （kW）", None), ("［ｋＷ］", None), ("【kW】", None), (" (K W)", None),
    (" k W", None), ("_kw", None), ("/kW", None), (" in kW", None), (" (in kilowatts)", None),
    (" (kW) (avg)", None), (" (avg) [kW]", None), (" (avg, kW)", None), (" (㎾)", None),
    ("\u00a0(kW)", None), (" {kW}", None),
    ("", "kW"), ("", "[kW]"), ("", "K W"), (" (kW)", "-"), (" (kW)", "kW"),
]
UNCLEAR = [
    (" (kVA)", None), (" (1000 W)", None), (" (x1000)", None), (" (W x 1000)", None),
    (" (千瓦)", None), (" (кВт)", None), (" (kW) (MW)", None), (" (kW)", "W"), ("", "kVA"),
    (" (thousand W)", None), (" (kWh)", None), ("", "(furlongs)"),
]


def table(first, second, heading, rows):
    suffix, unit = heading
    lines = [f"{first};{second}{suffix}", *([] if unit is None else [f";{unit}"]), *rows]
    return write("table.csv", "\n".join(lines) + "\n")


def background(heading):
    path = table("time", "power", heading, ["0;1000", "1000;1000"])
    return ["run", *TINY, "--set", f"background.file={path}", "--set", "throttle.gain=0"]


def fleet(heading):
    path = table("period", "compute_power", heading, ["2;2000", "3;2000"])
    return ["run", "--set", f"fleet.file={path}", "--set", "fleet.comm_power=0"]


def log(heading):
    rows = [f"{time:.1f};{6.5 if time % 4 < 3 else 1.5}" for time in np.arange(0, 60, 0.1)]
    return ["analyze", "--json", table("time", "power", heading, rows)]


@pytest.mark.parametrize("heading", KILOWATTS, ids=str)
def test_kilowatts_are_read(heading):
    capsync(*background(heading), "-o", "with.h5")
    capsync("run", *TINY, "--set", "throttle.gain=0", "-o", "without.h5")
    added = load("with.h5")["dde_power_mean"] - load("without.h5")["dde_power_mean"]
    assert added == pytest.approx(1e6)
    capsync(*fleet(heading), "-o", "fleet.h5")
    assert load("fleet.h5")["dde_power_peak"] == pytest.approx(4e6)
    assert json.loads(capsync(*log(heading)).stdout)["fleet"]["power_peak"] == pytest.approx(6500)


@pytest.mark.parametrize("heading", UNCLEAR, ids=str)
@pytest.mark.parametrize("reader", [background, fleet, log])
def test_what_is_not_understood_is_refused(reader, heading):
    assert "unit" in refusal(*reader(heading))


@pytest.mark.parametrize("header, seconds", [
    ("time （min）,power", 60), ("time,power\nh,W", 3600), ("time,power\nmin,", 60),
    ("time (UTC),power", 1), ("Site,A\ntime_msec,power", 1e-3)])
def test_units_of_time(header, seconds):
    write("b.csv", f"{header}\n0,5\n7,5\n")
    message = refusal("run", "--set", "background.file=b.csv", "--set", "run.duration=1e6")
    span = {60: "420 s", 3600: "25.2 ks", 1: "7 s", 1e-3: "7 ms"}[seconds]
    assert f"spans {span}" in message or f"spans {7 * seconds:g} s" in message


@pytest.mark.parametrize("name", ["time (weeks)", "time (Wochen)", "time_months"])
def test_an_unknown_unit_of_time_is_refused(name):
    write("b.csv", f"{name},power (W)\n" + "".join(f"{t},{100 + t % 2}\n" for t in range(2000)))
    assert "unit" in refusal("run", "--set", "background.file=b.csv")
    assert "--time-unit" in refusal("analyze", "b.csv")


def test_a_later_row_of_words_does_not_drop_the_unit():
    write("b.csv", "time,power (kW)\nsince noon,whole hall\n0,5\n7000,5\n")
    assert "b.csv:2" in refusal("run", "--set", "background.file=b.csv")


def test_joined_fleet_files_keep_their_own_units():
    write("f.csv", "period (s),duty\n2,0.5\nperiod (ms),duty\n4000,0.5\n")
    capsync("run", "--set", "fleet.file=f.csv", "--set", "throttle.gain=0",
            "--set", "record.phases=on", "-o", "out.h5")
    assert load("out.h5")["dde_job_rate"] == pytest.approx([0.5, 0.25])
    write("f.csv", "period,duty,jitter\n2,0.5,0.1\nperiod,jitter,duty\n2,0.1,0.5\n")
    assert "differs from the first" in refusal("run", "--set", "fleet.file=f.csv")


@pytest.mark.parametrize("command, header", [
    (["run", "--set", "fleet.file=t.csv"], "period,duty"),
    (["run", "--set", "background.file=t.csv"], "time,power"),
    (["analyze", "t.csv"], "time,power")])
def test_a_file_past_a_limit_is_told_the_limit(command, header):
    write("t.csv", header + ",x" * 1100 + "\n" + ("1,0.5" + ",0" * 1100 + "\n") * 5)
    assert "limit of 1024 columns" in refusal(*command)
    write("t.csv", "a title\n" * 500 + header + "\n1,0.5\n2,0.5\n")
    message = refusal(*command)
    assert "first 50 rows" in message or "first 400 rows" in message
