import numpy as np
import pytest
import xarray
from conftest import ROOT, capsync, load, refusal, same_data, write

SWEEPS = {"stagger": "stagger.group=2,4,8", "clock": "clock.nodes=8,16,32",
          "mix": "mix.share=0,0.5,1", "provision": "provision.host_power=200,400,600"}


@pytest.mark.parametrize("model", SWEEPS)
def test_each_stands_alone_in_shards_and_plots(model):
    command = ["run", ROOT / f"configs/{model}.yaml", "--sweep", SWEEPS[model]]
    assert not capsync(*command, "-o", "whole.h5").stderr.count("warning")
    for shard in "01":
        capsync(*command, "--shard", f"{shard}/2", "-o", "part-%s.h5")
    capsync("merge", "-o", "merged.h5", "part-0.h5", "part-1.h5")
    assert same_data("whole.h5", "merged.h5")
    with xarray.open_dataset("whole.h5") as data:
        assert all(name == "status" or name.startswith(model) for name in data.data_vars)
        assert "fleet" not in data.attrs["scenario"] and "throttle" not in data.attrs["scenario"]
    capsync("plot", "whole.h5")
    capsync("run", f"--set=models={model}", "--set=mix.duration=1d", "-o", "one.h5")
    capsync("plot", "one.h5")


def test_the_mix_serves_as_a_background():
    capsync("run", ROOT / "configs/mix.yaml", "-o", "mix.h5")
    write("load.csv", capsync("show", "mix.h5", "mix_power_series", "--csv").stdout)
    common = ["run", "--set=fleet.jobs=10", "--set=throttle.gain=0", "--set=run.duration=20min"]
    capsync(*common, "-o", "alone.h5")
    capsync(*common, "--set=background={file: load.csv, scale: 400, start: 2 d}", "-o", "with.h5")
    added = load("with.h5")["dde_power_mean"] - load("alone.h5")["dde_power_mean"]
    minutes = load("mix.h5")["mix_power_series"][2890:2901]
    assert added == pytest.approx(400 * np.mean(minutes[1:] + minutes[:-1]) / 2, rel=1e-5)


def test_a_falling_curve_is_solved_with_a_caution():
    write("curve.csv", "Limit (W);Speed (%)\n1200;90,5\n800;70\n1000;100\n")
    done = capsync("run", "--set=models=provision", "--set=provision.file=curve.csv", "-o", "a.h5")
    assert "curve falls" in done.stdout and 900 < load("a.h5")["provision_limit"] <= 1000


@pytest.mark.parametrize("settings, message", [
    ("provision={limits: [], speeds: []}", "at least two points"),
    ("provision={limits: [900], speeds: [1, 2]}", "has 1 items, but"),
    ("provision={limits: [900, 900], speeds: [1, 2]}", "comes twice"),
    ("provision={file: empty.csv}", "no rows with two numbers"),
    ("provision={file: negative.csv}", "must be above 0"),
    ("provision={budget: 1 kW}", "fits no GPU"),
    ("provision={gpus: 200000}", "not provision.gpus"),
    ("stagger={counts: [1, 2, 3]}", "one item each"),
    ("stagger={step: 25 W}", "wrong unit"),
])
def test_refusals(settings, message):
    write("empty.csv", "limit,speed\n")
    write("negative.csv", "limit,speed\n900,-1\n1000,1\n")
    assert message in refusal("run", "--set=models=[stagger,provision]", "--set", settings)
