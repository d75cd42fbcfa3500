"""Files of every released format still open whole, and their scenarios still give their values."""
import hashlib
import json
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from conftest import ROOT, capsync, load, refusal

RELEASES = [ROOT / "tests/data/format-1", ROOT / "tests/data/release-1.1.0"]
SCENARIOS = ["sweep", "site", "facility", "stages", "table", "branches"]

# The start of each released result's SHA-256. These files are never made again.
DIGESTS = {
    "analysis.h5": "e15403593d4a9657",
    "branches.h5": "a14b84ed8e259450",
    "facility.h5": "ea59e6c1dba7fe34",
    "fitted.h5": "0a6e46bc2fa03592",
    "site.h5": "c96ac3877dcc9e4c",
    "stages.h5": "a4d7a536b039a06c",
    "sweep-0.h5": "09ed54a70587c901",
    "sweep.h5": "2f9ecf50a5380316",
    "table.h5": "0923102143f1ee60",
}

# The variables that each revision of a model changed, such as ("dde", 2): {"dde_psd"}. Every other
# variable must still match the released files.
CHANGED_BY_REVISION = {
    ("dde", 2): {"dde_r", "dde_r_std", "dde_r_drift", "dde_r_twisted", "dde_domain_r",
                 "dde_status"},
    ("averaged", 2): {"averaged_r", "averaged_r_twisted", "averaged_status"},
    ("oa", 2): {"oa_status"},
}


@pytest.fixture(autouse=True)
def released_files(in_scratch_folder):
    for folder in RELEASES:
        shutil.copytree(folder, ".", dirs_exist_ok=True)


def changed_variables(then, now):
    changed = set()
    for attribute in then.attrs:
        if attribute.endswith("_revision"):
            model = attribute[:-len("_revision")]
            first, last = (int(np.ravel(file.attrs[attribute])[0]) for file in (then, now))
            assert first <= last, model
            for revision in range(first + 1, last + 1):
                assert (model, revision) in CHANGED_BY_REVISION, "list what the revision changed"
                changed |= CHANGED_BY_REVISION[model, revision]
    return changed


def assert_same_values(old, new):
    """To what another CPU or compiler keeps."""
    with h5py.File(old) as then, h5py.File(new) as now:
        changed = changed_variables(then, now)
        for name, dataset in then.items():
            assert now[name].shape == dataset.shape, name
            assert now[name].attrs.get("units") == dataset.attrs.get("units"), name
            if name in changed:
                continue
            values = dataset[()]
            if dataset.dtype.kind != "f":
                assert np.array_equal(now[name][()], values), name
            else:
                scale = np.abs(values[np.isfinite(values)]).max(initial=0)
                np.testing.assert_allclose(now[name][()], values, rtol=0, atol=1e-4 * scale,
                                           err_msg=name)


def test_released_results_keep_their_bytes():
    assert DIGESTS == {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:16]
                       for path in Path().glob("*.h5")}


def test_a_revision_excuses_only_the_variables_that_it_lists(monkeypatch):
    shutil.copy("sweep.h5", "revised.h5")
    with h5py.File("revised.h5", "r+") as file:
        file.attrs["dde_revision"] = 2
        file["dde_power_mean"][...] *= 2
    monkeypatch.delitem(CHANGED_BY_REVISION, ("dde", 2), raising=False)
    with pytest.raises(AssertionError, match="list what"):
        assert_same_values("sweep.h5", "revised.h5")
    monkeypatch.setitem(CHANGED_BY_REVISION, ("dde", 2), {"dde_r"})
    with pytest.raises(AssertionError, match="dde_power_mean"):
        assert_same_values("sweep.h5", "revised.h5")
    monkeypatch.setitem(CHANGED_BY_REVISION, ("dde", 2), {"dde_power_mean"})
    assert_same_values("sweep.h5", "revised.h5")


@pytest.mark.parametrize("name", [*SCENARIOS, "analysis", "fitted"])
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


def test_a_complete_older_file_is_left_alone():
    before = Path("sweep.h5").read_bytes()
    for source in ("sweep.yaml", "sweep.h5"):
        told = capsync("run", source)
        assert "already complete" in told.stdout and "it is older" in told.stderr
    assert Path("sweep.h5").read_bytes() == before
    capsync("plot", "sweep.h5", "--at", "direction=up")


def test_older_shards_merge_with_their_own_kind():
    told = capsync("merge", "-o", "half.h5", "sweep-0.h5").stderr
    assert "missing shard 1" in told and "only the capsync that made them" in told
    half, whole = load("half.h5"), load("sweep.h5")
    done = half["status"] == 1
    assert done.any() and np.array_equal(half["dde_r"][done], whole["dde_r"][done])
    with h5py.File("half.h5") as ours, h5py.File("sweep.h5") as theirs:
        assert dict(ours.attrs) == dict(theirs.attrs) and ours.keys() == theirs.keys()
        assert ours["dde_status"].attrs["flag_meanings"] == theirs["dde_status"].attrs[
            "flag_meanings"]


def test_older_points_are_never_mixed_with_new_ones():
    capsync("merge", "-o", "half.h5", "sweep-0.h5")
    message = refusal("run", "half.h5")
    assert "older" in message and "(1.0.0) can finish it" in message and "--force" in message
    capsync("run", "sweep.yaml", "--shard", "1/2", "-o", "new-1.h5")
    assert "revision" in refusal("merge", "-o", "mixed.h5", "sweep-0.h5", "new-1.h5")
    assert "revision" in refusal("merge", "-o", "mixed.h5", "new-1.h5", "sweep-0.h5")
    assert "revision" in refusal("merge", "-o", "half.h5", "new-1.h5")
    assert "revision" in refusal("merge", "-o", "sweep.h5", "new-1.h5")
    assert "revision" in refusal("run", "sweep.yaml", "-o", "new.h5", "--reuse", "sweep.h5")
    capsync("run", "half.h5", "-o", "new.h5")
    assert_same_values("sweep.h5", "new.h5")


@pytest.mark.parametrize("folder", RELEASES)
def test_every_released_key_keeps_its_default(folder):
    def defaults(text):
        return {line for line in text.splitlines() if not line.startswith(" ")}
    released = defaults((folder / "keys.txt").read_text())
    assert len(released) > 100 and released <= defaults(capsync("keys").stdout)


def fields(value, path=""):
    """The paths to a JSON document's members, with * for any place in a list."""
    if isinstance(value, dict):
        return {path}.union(*(fields(item, f"{path}/{name}") for name, item in value.items()))
    if isinstance(value, list):
        return {path}.union(*(fields(item, f"{path}/*") for item in value))
    return {path}


@pytest.mark.optimised
@pytest.mark.parametrize("name, arguments", [
    ("assess", ["assess", "hall.yaml"]),
    ("vary", ["assess", "hall.yaml", "--vary=throttle.delay=0.2,1.5"]),
    ("analyze", ["analyze", ROOT / "tests/data/h100-stages.csv", "--stages=auto"])])
def test_every_released_json_field_is_still_printed(name, arguments):
    released = fields(json.loads(Path(f"{name}.json").read_text()))
    assert len(released) > 50
    assert released <= fields(json.loads(capsync(*arguments, "--json").stdout))


def test_every_released_function_is_still_declared():
    def declarations(path):
        text = " ".join(path.read_text().split())
        return set(re.findall(r"CAPSYNC_API [^;#]*;", text))
    released = declarations(Path("capsync.h.txt"))
    assert len(released) == 21 and released <= declarations(ROOT / "include/capsync/capsync.h")
