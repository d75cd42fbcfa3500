import csv
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal, same_data, write


@pytest.fixture
def data():
    capsync("run", *TINY, "--sweep", "throttle.delay=0:1T:5", "--sweep", "throttle.gain=0.1,0.5",
            "--sweep", "start.phases=even,random", "--sweep", "run.seed=1:3:3", "-o", "x.h5")
    return load("x.h5")


def test_csv_has_every_digit_of_a_selection(data):
    text = capsync("show", "x.h5", "dde_r", "dde_power_std", "--at", "throttle.delay=0.75T",
                   "--at", "start_phases=even", "--at", "run.seed=2", "--csv").stdout
    rows = list(csv.DictReader(text.splitlines()))
    assert list(rows[0]) == ["throttle_gain", "harmonic", "dde_r", "dde_power_std"]
    assert [float(row["dde_r"]) for row in rows] == data["dde_r"][3, :, 0, 1].ravel().tolist()
    assert float(rows[-1]["dde_power_std"]) == data["dde_power_std"][3, 1, 0, 1]


def test_json_holds_a_mean(data):
    shown = json.loads(capsync("show", "x.h5", "--mean", "run.seed", "--json").stdout)
    assert shown["axes"]["start_phases"]["values"] == ["even", "random"]
    assert np.allclose(shown["variables"]["dde_r"]["values"], data["dde_r"].mean(axis=3), 1e-14)


def test_the_overview_spells_out_cautions():
    capsync("run", "--set", "run.duration=40T", "-o", "x.h5")
    overview = capsync("show", "x.h5").stdout
    assert "1 of 1 points done" in overview and "did not settle" in overview


def test_the_stored_scenario_reproduces_the_file():
    name = write('a "b": #c.csv', "period\n1\n1.1\n")
    capsync("run", "--set", f"fleet.file={name}", "--sweep", "fleet.duty=30%,60%", "-o", "x.h5")
    again = capsync("run", write("again.yaml", capsync("show", "x.h5", "--scenario").stdout))
    assert again.stderr == "" and same_data("x.h5", "again.h5")


def test_a_wrong_selection_says_what_there_is(data):
    assert "the nearest is 0.75" in refusal("show", "x.h5", "--at", "throttle.delay=0.7")
    assert "its unit is T" in refusal("show", "x.h5", "--at", "throttle.delay=1s")
    assert "the file has throttle_delay" in refusal("show", "x.h5", "--mean", "delay")
    assert "did you mean 'dde_r'" in refusal("plot", "x.h5", "r")
    assert "no one table" in refusal("show", "x.h5", "dde_r", "dde_psd")
    assert "leave three" in refusal("plot", "x.h5")
    assert ".png, .pdf, .svg" in refusal("plot", "x.h5", "-o", "x.doc")


@pytest.mark.parametrize("selection, panels, words", [
    ("--mean run.seed", 3, "start.phases = even"),
    ("dde_power_std --mean run.seed --at start.phases=even", 2, "power swing (s.d.) (kW)"),
    ("--mean run.seed --at start.phases=even --at throttle.gain=0.5", 1, "harmonic = 4"),
    ("--at run.seed=1 --at start.phases=even --at throttle.gain=0.5 --at throttle.delay=1", 2,
     "frequency (Hz)"),
])
def test_a_plot_suits_its_axes(data, selection, panels, words):
    capsync("plot", "x.h5", *selection.split(), "-o", "x.svg")
    figure = Path("x.svg").read_text()
    assert figure.count('id="axes_') == panels and words in figure


def test_one_point_is_drawn_beside_its_file():
    capsync("run", *TINY, "-o", "one.h5")
    capsync("plot", "one.h5")
    assert Path("one.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["run", "show", "plot", "keys"])
def test_every_command_has_help_with_an_example(command):
    assert f"Example:\n  capsync {command}" in capsync(command, "--help").stdout


def shown(*arguments):
    return json.loads(capsync("show", "x.h5", *arguments, "--json").stdout)


@pytest.mark.parametrize("choice, kept", [("0.25:0.75", [1, 2, 3]), ("0.5T:", [2, 3, 4]),
                                          ("1,0", [0, 4])])
def test_at_takes_a_range_or_a_list(data, choice, kept):
    found = shown("dde_power_std", f"--at=throttle.delay={choice}")
    assert found["axes"]["throttle_delay"]["values"] == data["throttle_delay"][kept].tolist()
    assert found["variables"]["dde_power_std"]["values"] == data["dde_power_std"][kept].tolist()


def test_a_mean_has_its_standard_error(data):
    found = shown("dde_r", "--mean=run.seed", "--error")["variables"]["dde_r_error"]["values"]
    assert np.allclose(found, data["dde_r"].std(axis=3, ddof=1) / np.sqrt(3), atol=1e-12)
    assert "goes with --mean" in refusal("show", "x.h5", "--error")


def test_run_prints_the_json_that_show_does():
    printed = capsync("run", *TINY, "--sweep=run.seed=1,2", "-o", "x.h5", "--json").stdout
    assert json.loads(printed) == shown()


def test_a_family_of_curves_for_two_variables(data):
    choices = ["--mean=run.seed", "--at=start.phases=even", "--curves=throttle.delay"]
    capsync("plot", "x.h5", "dde_r", "dde_power_std", *choices, "--log=x", "--range=y=0:",
            "-o", "x.svg")
    text = Path("x.svg").read_text()
    assert text.count('id="axes_') == 2 and "= 0.75 $T$" in text and "LineCollection" in text
    assert "above 0" in refusal("plot", "x.h5", *choices, "--log=y", "--range=y=0:1")
    assert "--curves leaves" in refusal("plot", "x.h5", "--curves=throttle.delay")
