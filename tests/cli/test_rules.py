import json

import numpy as np
import pytest
from conftest import ROOT, capsync, load, refusal
from scipy import signal

MEASURES = ["swing", "change", "line", "line_sum", "rms"]


def rules(window, band, measures=MEASURES, most="1e9"):
    return [f"--set=limits.rule{i + 1}={{measure: {measure}, max: {most}, window: {window}, "
            f"band: {band}}}" for i, measure in enumerate(measures)]


def of_run(*arguments):
    capsync("run", "--quiet", "--force", "-o", "out.h5", "--set=fleet.jobs=1",
            "--set=throttle.gain=0", *arguments)
    found = load("out.h5")
    return [float(found[f"dde_rule{i}"]) for i in range(1, 7) if f"dde_rule{i}" in found]


def of_log(path, *arguments):
    fleet = json.loads(capsync("analyze", path, "--json", *arguments).stdout)["fleet"]
    return [fleet[f"rule{i}"] for i in range(1, 7) if f"rule{i}" in fleet]


def write_log(time, watts):
    np.savetxt("log.csv", np.c_[time, watts], delimiter=",", header="time (s),power (W)",
               comments="")
    return "log.csv"


def response(frequency, low, high):
    """Of the analogue filter."""
    s, t = 1j * frequency / low, 1j * frequency / high
    return s * s / (s * s + 2 ** 0.5 * s + 1) / (t * t + 2 ** 0.5 * t + 1)


@pytest.mark.parametrize("frequency", [0.25, 0.75, 1.75])
def test_a_sine(frequency):
    time = np.arange(0, 200.001, 0.005)
    write_log(time, 5e6 + 1e6 * np.sin(2 * np.pi * frequency * time))
    found = of_run("--set=background.file=log.csv", "--set=run.duration=200",
                   "--set=fleet={compute_power: 1, comm_power: 0}",
                   "--set=record.power_interval=0.005", *rules(20, [0.15, 2]),
                   "--set=limits.rule2.window=0.4")
    swing = 2e6 * abs(response(frequency, 0.15, 2))
    assert found == pytest.approx(
        [swing, swing * abs(np.sin(np.pi * frequency * 0.4)), 1e6, 1e6, 1e6 / 2 ** 0.5], rel=0.003)


def test_a_line_between_bins_never_reads_low():
    time = np.arange(0, 100, 0.05)
    for frequency in np.linspace(0.5, 0.55, 5):
        log = write_log(time, 500 + 100 * np.sin(2 * np.pi * frequency * time))
        line, total = of_log(log, *rules(20, [0.1, 2], ["line", "line_sum"]))
        assert 99.9 < line < 113.3 and 99.9 < total < 106.2


def test_a_square_wave():
    found = of_run("--set=fleet.duty=0.5", "--set=run.duration=200", "--set=run.method=exact",
                   "--set=record.power_interval=0.002", *rules(20, [0.1, 3]),
                   "--set=limits.rule2.window=1", "--set=limits.rule6={max: 1 MW, window: 3}")
    odd = np.arange(1, 400, 2)
    lines = 2 * 70e3 / (np.pi * odd)
    wave = np.imag(lines * response(odd / 2, 0.1, 3)
                   @ np.exp(1j * np.pi * np.outer(odd, np.linspace(0, 2, 4000))))
    assert found == pytest.approx([np.ptp(wave), np.ptp(wave), lines[0], lines[:3].sum(),
                                   np.sqrt((lines[:3] ** 2).sum() / 2), 70e3], rel=0.003)


def test_scipy_agrees_on_a_real_log():
    watts = np.array([float(row.split(",")[2].split()[0]) for row in
                      (ROOT / "tests/data/h100-stages.csv").read_text().splitlines()[1:]])
    found = of_log(write_log(0.05 * np.arange(len(watts)), watts), *rules(20, [0.1, 5]))
    sections = np.vstack([signal.butter(2, 0.1, "highpass", fs=20, output="sos"),
                          signal.butter(2, 5, "lowpass", fs=20, output="sos")])
    filtered = signal.sosfilt(sections, watts - watts[0])
    bins = 2 * signal.spectrogram(watts, 20, "hann", 400, 300, scaling="spectrum",
                                  mode="magnitude")[2]
    assert found == pytest.approx([
        np.ptp(np.lib.stride_tricks.sliding_window_view(filtered, 401), axis=1).max(),
        np.abs(filtered[400:] - filtered[:-400]).max(),
        (bins[1:101] + bins[2:102]).max() / 1.5,
        bins[2:101].sum(axis=0).max() / 2,
        np.sqrt((bins[2:101] ** 2).sum(axis=0).max() / 3)], rel=1e-6)


def test_any_one_rule_breaks_the_limits():
    for most, met in (("40 kW", 0), ("50 kW", 1)):
        of_run("--set=fleet.duty=0.5", *rules(20, [0.1, 3], ["rms", "rms"]),
               f"--set=limits.rule6={{measure: line, max: {most}, window: 20, band: [0.1, 3]}}")
        assert load("out.h5")["dde_limits_met"] == met


def test_gaps_that_hide_most_windows_leave_a_rule_unknown():
    time = np.arange(0, 200, 0.1)
    time = time[(time < 30) | (time % 10 < 9)]
    log = write_log(time, 500 + np.where(time < 30, 1, 100) * np.sin(np.pi * time))
    found = capsync("analyze", log, "--json", *rules(20, [0.1, 2], ["line"], 50))
    assert json.loads(found.stdout)["limits_met"] is None


@pytest.mark.parametrize("name", ["ercot", "lipa", "atc", "ieso"])
def test_the_examples_run_and_say_that_they_are_second_hand(name):
    path = ROOT / f"configs/rules/{name}.yaml"
    assert "Second-hand" in path.read_text()
    assert "dde_rule1" in capsync("run", path, "--set=fleet.jobs=10",
                                  "--set=run.duration=150").stdout


def test_rules_that_cannot_be_measured_are_refused():
    assert "limits.rule1.band must be two" in refusal("run", *rules(20, [], ["line"]))
    assert "resolves no line below 0.4 Hz" in refusal("run", *rules(5, [0.1, 2], ["line"]))
    assert "does not fit" in refusal("run", *rules(500, [], ["swing"]))
    assert "too coarse" in refusal("analyze", ROOT / "tests/data/h100-stages.csv",
                                   *rules(5, [0.1, 55], ["swing"]))
