import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from conftest import PROGRAM, ROOT, TINY, capsync, load, refusal, same_data, write

MAP = """
fleet: {jobs: 50, jitter: 1%}
run: {duration: 40 T}
sweep:
  throttle.delay: {from: 0, to: 1.5 T, step: 0.1 T}
  throttle.gain: {from: 0.1, to: 1, count: 2, scale: log}
  fleet.distribution: [uniform, normal]
"""


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_opens_the_file_with_named_coordinates(engine):
    capsync("run", write("map.yaml", MAP))
    with xarray.open_dataset("map.h5", engine=engine) as data:
        assert data.dde_r.dims == ("throttle_delay", "throttle_gain", "fleet_distribution",
                                   "harmonic")
        assert data.throttle_delay.units == "T" and data.dde_power_std.units == "W"
        assert data.attrs["format_version"] == 1 and data.attrs["kind"] == "sweep"
        assert all({"units", "long_name"} <= set(v.attrs) for v in data.variables.values())
        assert (data.status == 1).all()
        point = data.sel(throttle_delay=0.3, throttle_gain=1, fleet_distribution="normal").load()
    capsync("run", "map.yaml", "-o", "one.h5", "--set", "throttle.delay=0.3T",
            "--set", "throttle.gain=1", "--set", "fleet.distribution=normal")
    assert np.array_equal(point.dde_psd, load("one.h5")["dde_psd"])
    subprocess.run(["ncdump", "map.h5"], check=True, stdout=subprocess.DEVNULL)


def test_threads_change_no_byte_of_a_sweep():
    for threads in (1, 2, 5):
        capsync("run", write("map.yaml", MAP), "-j", threads, "-o", f"{threads}.h5")
    assert Path("1.h5").read_bytes() == Path("2.h5").read_bytes() == Path("5.h5").read_bytes()


@pytest.mark.parametrize("delay", ["0.01T", "0.75T"])
def test_threads_change_no_bit_of_one_large_run(delay):
    for threads in (1, 3):
        capsync("run", "--set", "fleet.jobs=110000", "--set", "run.duration=3T", "--set",
                "record.phases=on", "--set", f"throttle.delay={delay}", "-j", threads,
                "-o", f"{threads}.h5")
    assert same_data("1.h5", "3.h5")


def test_one_point_writes_no_file():
    assert "dde_amplification" in capsync("run").stdout
    assert not list(Path().iterdir())


def test_the_same_scenario_in_other_words_is_complete():
    capsync("run", *TINY, "--set", "throttle.delay=250ms", "--sweep", "fleet.duty=0.2:0.4:3")
    before = Path("sweep.h5").read_bytes()
    scenario = "THROTTLE: {delay: 0.25, gain: .5}\nsweep: {fleet: {duty: [0.2, 0.3, 0.4]}}"
    assert "already complete" in capsync("run", write("sweep.yaml", scenario), *TINY).stdout
    assert Path("sweep.h5").read_bytes() == before


def test_another_scenario_is_replaced_only_by_force():
    fleet = ["--set", "fleet.file=" + write("f.csv", "period\n1\n")]
    capsync("run", *fleet, "-o", "out.h5")
    assert "its run.seed differs" in refusal("run", *fleet, "--set", "run.seed=2", "-o", "out.h5")
    write("f.csv", "period\n2\n")
    assert "its fleet.file differs" in refusal("run", *fleet, "-o", "out.h5")
    capsync("run", *fleet, "-o", "out.h5", "--force")
    with h5py.File("out.h5", "r+") as file:
        assert file["time"][1] == 2
        file.attrs["dde_revision"] = 99
    assert "revision 99" in refusal("run", *fleet, "-o", "out.h5")


def test_the_job_axis_is_padded():
    capsync("run", *TINY, "--set", "record.phases=true", "--sweep", "fleet.jobs=2,5,3")
    assert np.isfinite(load("sweep.h5")["dde_phase"]).sum(axis=1).tolist() == [2, 5, 3]


def test_run_and_record_keys_keep_the_unswept_period():
    capsync("run", *TINY, "--set", "record.series=true", "--set", "record.phases=true",
            "--set", "throttle.gain=0", "--sweep", "fleet.period=1,4")
    data = load("sweep.h5")
    assert data["time"][-1] == 40
    assert data["dde_job_rate"].mean(axis=1) == pytest.approx([1, 0.25], rel=1e-6)


def test_a_dry_run_writes_nothing_and_knows_the_size():
    lines = capsync("run", write("map.yaml", MAP), "--dry-run").stdout.splitlines()
    assert lines[0].startswith("points  64") and not Path("map.h5").exists()
    capsync("run", "map.yaml")
    assert float(lines[1].split()[-2]) * 1e3 == pytest.approx(Path("map.h5").stat().st_size, 0.15)


@pytest.mark.optimised  # the address sanitizer holds on to freed memory
@pytest.mark.parametrize("method", ["grid", "exact"])
def test_a_long_run_fits_in_the_memory_of_a_short_one(method):
    """An invariant, not a benchmark: keeping the history would take over 100 MB."""
    subprocess.run(["prlimit", "--data=48000000", PROGRAM, "run", "--set", "fleet.jobs=50",
                    "--set", "run.duration=100000T", "--set", "record.series=false",
                    "--set", f"run.method={method}"], check=True)


@pytest.mark.parametrize("scenario", sorted((ROOT / "configs").glob("*.yaml")), ids=str)
def test_the_example_scenarios_are_valid(scenario):
    assert capsync("run", scenario, "--dry-run").stderr == ""


def test_the_page_of_keys_is_the_table_of_keys():
    assert capsync("keys", "--markdown").stdout in (ROOT / "docs" / "keys.md").read_text()


def test_defaults_follow_their_keys_in_a_rerun():
    capsync("run", *TINY, "-o", "one.h5")
    capsync("run", "one.h5", "--sweep", "throttle.cap=none,60%", "-o", "caps.h5")
    data = load("caps.h5")
    assert data["dde_throttle_mean"][0] == 0 and data["dde_throttle_mean"][1] > 0.1
    assert "dde_r_series" not in data


def test_a_list_is_stored_and_compared():
    capsync("run", *TINY, "--set", "sensor.lags=[100 ms, T/4]", "-o", "out.h5")
    assert "lags: [0.1 s, 0.25 T]" in capsync("show", "out.h5", "--scenario").stdout
    assert "already complete" in capsync("run", "out.h5", "-o", "out.h5").stdout
    assert "sensor.lags differs" in refusal("run", "out.h5", "--set", "sensor.lags=[0.1, 0.2]",
                                            "-o", "out.h5")
