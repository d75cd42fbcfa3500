"""A result that another program has rearranged keeps its scenario, and must not be trusted."""
import pytest
import xarray
from conftest import TINY, capsync, refusal, same_data

SWEEP = [*TINY, "--sweep", "throttle.delay=0.2T,0.8T,1.1T", "--sweep", "throttle.gain=0:2:3"]
CHANGES = {
    "sorted": lambda data: data.sortby("throttle_gain", ascending=False),
    "transposed": lambda data: data.transpose("throttle_gain", "throttle_delay", ...),
    "reversed": lambda data: data.transpose(),
    "cut": lambda data: data.isel(throttle_delay=[0, 2]),
    "picked": lambda data: data.isel(throttle_delay=1),
    "harmonics": lambda data: data.sortby("harmonic", ascending=False),
    "relabelled": lambda data: data.assign_coords(throttle_gain=[0, 0.5, 1]),
}


def save(change, source, target):
    with xarray.open_dataset(source) as data:
        change(data).to_netcdf(target, engine="h5netcdf")


@pytest.mark.parametrize("change", CHANGES)
def test_its_points_are_refused(change):
    capsync("run", *SWEEP, "-o", "a.h5")
    save(CHANGES[change], "a.h5", "b.h5")
    assert "sorted, cut or transposed" in refusal("run", *SWEEP, "-o", "c.h5", "--reuse", "b.h5")
    assert "sorted, cut or transposed" in refusal("run", *SWEEP, "-o", "b.h5")
    capsync("run", "b.h5", "-o", "c.h5")
    assert same_data("a.h5", "c.h5")


def test_a_plain_copy_is_reused():
    capsync("run", *SWEEP, "-o", "a.h5")
    save(lambda data: data, "a.h5", "b.h5")
    assert "Reused 9 points" in capsync("run", *SWEEP, "-o", "c.h5", "--reuse", "b.h5").stdout
    assert same_data("a.h5", "c.h5")


def test_a_sorted_shard_is_not_merged():
    capsync("run", *TINY, "--set", "continuation.throttle.gain=0.5,1", "--shard", "0/1",
            "-o", "a.h5")
    save(lambda data: data.sortby("point", ascending=False), "a.h5", "b.h5")
    assert "axis point" in refusal("merge", "-o", "c.h5", "b.h5")
