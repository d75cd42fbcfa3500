"""Files of every released format still open whole, and their scenarios still give their values."""
import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from conftest import ROOT, capsync, load

RELEASED = ROOT / "tests/data/format-1"
SCENARIOS = ["sweep", "site", "facility"]


@pytest.fixture(autouse=True)
def released_files(in_scratch_folder):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def assert_same_values(old, new):
    """To what another CPU or compiler keeps. A model that was since corrected may differ."""
    with h5py.File(old) as then, h5py.File(new) as now:
        corrected = tuple(name[:-len("revision")] for name in then.attrs
                          if name.endswith("_revision") and then.attrs[name] != now.attrs[name])
        for name, dataset in then.items():
            assert now[name].shape == dataset.shape, name
            assert now[name].attrs.get("units") == dataset.attrs.get("units"), name
            values = dataset[()]
            if dataset.dtype.kind != "f":
                assert name.startswith(corrected) or np.array_equal(now[name][()], values), name
            elif not name.startswith(corrected):
                scale = np.abs(values[np.isfinite(values)]).max(initial=0)
                np.testing.assert_allclose(now[name][()], values, rtol=0, atol=1e-4 * scale,
                                           err_msg=name)


@pytest.mark.parametrize("name", [*SCENARIOS, "analysis"])
def test_a_result_opens_whole(name):
    stored = {key: values for key, values in load(f"{name}.h5").items() if values.dtype.kind == "f"}
    with xarray.open_dataset(f"{name}.h5") as data:
        assert data.attrs["format_version"] == 1 and set(stored) <= set(data.variables)
        variables = set(stored) & set(data.data_vars)
    shown = json.loads(capsync("show", f"{name}.h5", *variables, "--json").stdout)
    entries = {**shown["axes"], **shown["variables"]}
    assert len(stored) > 10
    for key, values in stored.items():
        np.testing.assert_allclose(np.array(entries[key]["values"], dtype=float), values, 1e-12)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_reruns(name):
    capsync("run", f"{name}.yaml", "-o", "again.h5")
    assert_same_values(f"{name}.h5", "again.h5")


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_result_reruns_alone(name):
    for path in [*Path().glob("*.csv"), *Path().glob("*.yaml")]:
        path.unlink()
    capsync("run", f"{name}.h5", "-o", "again.h5")
    assert_same_values(f"{name}.h5", "again.h5")


def test_a_shard_is_merged_and_finished():
    assert "missing shard 1" in capsync("merge", "-o", "whole.h5", "sweep-0.h5").stderr
    capsync("run", "whole.h5")
    assert_same_values("sweep.h5", "whole.h5")


def test_every_released_key_keeps_its_default():
    def defaults(text):
        return {line for line in text.splitlines() if not line.startswith(" ")}
    released = defaults(Path("keys.txt").read_text())
    assert len(released) > 100 and released <= defaults(capsync("keys").stdout)
