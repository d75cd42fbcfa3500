"""The Python module. The sanitizers' runtime cannot join a running Python, so tests/unit covers
the functions that it calls."""
import contextlib
import datetime
import json
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path

import h5py
import numpy as np
import pandas
import pytest
import xarray
from conftest import (BUILD, HAS_OPENCL, ROOT, SANITIZED, TINY, capsync as command, load, refusal,
                      same_data)

pytestmark = [pytest.mark.optimised, pytest.mark.filterwarnings("ignore::UserWarning")]
if not SANITIZED:
    import capsync

SMALL = {"fleet.jobs": 20, "run.duration": "20T"}
LONG = {"fleet.jobs": 100_000, "run.duration": "1e6 T", "record.series": False}
OWN_FLEET = ROOT / "configs/own-fleet.yaml"
LOG = ROOT / "tests/data/h100-stages.csv"


def assert_is_file(result, path):
    """To the bit, and with the axes, types and units that xarray finds in the file."""
    with xarray.open_dataset(path, decode_times=False, decode_timedelta=False) as stored:
        stored = stored.drop_vars(["fleet_file", "background_file"], errors="ignore")
        assert set(result.variables) == set(stored.variables)
        for name, theirs in stored.variables.items():
            ours = result[name]
            assert ours.dims == theirs.dims, name
            assert [ours.attrs[key] for key in ("units", "long_name")] == [
                theirs.attrs[key] for key in ("units", "long_name")]
            if theirs.dtype.kind in "OU":
                assert list(ours.values) == list(theirs.values)
            else:
                assert ours.dtype == theirs.dtype, name
                assert ours.values.tobytes() == theirs.values.tobytes(), name
        return stored.attrs


@pytest.mark.parametrize("keywords, options", [
    ({}, []),
    ({"set": {"record": {"phases": np.True_}, "models": ("dde", "onset")}},
     ["--set=record.phases=true", "--set=models=[dde,onset]"]),
    ({"sweep": {"throttle": {"delay": "0:1T:3"}, "fleet.distribution": ["normal", "uniform"]}},
     ["--sweep=throttle.delay=0:1T:3", "--sweep=fleet.distribution=normal,uniform"]),
    ({"sweep": {"run.seed": np.arange(1, 3)}, "continuation": {"throttle.gain": np.r_[0.1, 1 / 3]}},
     ["--sweep=run.seed=1,2", f"--set=continuation.throttle.gain=0.1,{1 / 3}"]),
    ({"points": pandas.DataFrame({"throttle.gain": [0.2, 1], "name": ["a", "b"]},
                                 pandas.Index([500, 1500], name="throttle.delay (ms)"))},
     ["--set=points={throttle.delay: [0.5, 1.5], throttle.gain: [0.2, 1]}"]),
    ({"set": pandas.Series({"throttle.gain": 0.25}), "force": np.False_, "gpu": np.False_},
     ["--set=throttle.gain=0.25"]),
])
def test_a_run_has_the_bits_of_the_command(keywords, options):
    command("run", *TINY, *options, "-o", "command.h5")
    result = capsync.run(SMALL, **keywords)
    assert os.listdir() == ["command.h5"]
    assert result.attrs["scenario"] == assert_is_file(result, "command.h5")["scenario"]
    assert_is_file(capsync.run(SMALL, **keywords, out=Path("module.h5"), threads=1), "command.h5")
    assert same_data("module.h5", "command.h5")


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data").rglob("*.h5")), ids=lambda p: p.name)
def test_every_released_file_opens_whole(path):
    assert_is_file(capsync.open(path), path)


def test_open_takes_some_variables_and_tells_of_missing_points():
    command("run", *TINY, "--sweep=run.seed=1:4:4", "--shard=0/2", "-o", "shard.h5")
    command("merge", "shard.h5", "-o", "half.h5")
    with pytest.warns(capsync.Caution, match="2 of 4 points are pending"):
        assert set(capsync.open("half.h5", "dde_r")) == {"status", "dde_r"}
    with pytest.raises(capsync.InputError, match="did you mean 'dde_r'"):
        capsync.open("half.h5", "dde_rr")


def test_run_returns_only_the_variables_that_are_asked_for():
    assert set(capsync.run(SMALL, out="all.h5", variables=())) == {"status"}
    assert set(capsync.run(SMALL, variables="dde_r")) == {"status", "dde_r"}
    assert "dde_psd" in load("all.h5")


def test_a_file_that_xarray_holds_open_is_resumed_and_read_afresh():
    sweep = {"run.seed": range(1, 5)}
    command("run", *TINY, "--sweep=run.seed=1,2,3,4", "--shard=0/2", "-o", "shard.h5")
    command("merge", "shard.h5", "-o", "half.h5")
    with h5py.File("half.h5") as held:
        status = held["status"]
        assert status[()].sum() == 2
        result = capsync.run(SMALL, sweep=sweep, out="half.h5")
    xarray.testing.assert_equal(result, capsync.run(SMALL, sweep=sweep))


def test_the_axis_of_a_result_keeps_its_unit():
    first = capsync.run(SMALL, sweep={"throttle.delay": "0.5T:1T:2"})
    xarray.testing.assert_identical(
        capsync.run(SMALL, sweep={"throttle.delay": first.throttle_delay}).dde_r, first.dde_r)
    last = capsync.run(SMALL, set={"throttle.delay": first.throttle_delay[1]})
    assert np.array_equal(last.dde_r, first.dde_r[1])


def test_the_order_of_a_dict_does_not_matter():
    keys = {"sweep.domains.hall.cap": ["70%", "90%"], "domains.hall.cap": "80%", **SMALL,
            "domains": [{"name": "hall"}], "throttle": {"delay": 1, "power_exponent": 1}}
    result = capsync.run(keys)
    assert list(result.domains_hall_cap) == [70, 90]
    xarray.testing.assert_equal(result, capsync.run(dict(reversed(keys.items()))))


@pytest.mark.parametrize("delay", [
    np.float32(0.5), np.array(0.5), xarray.DataArray(0.5), "500 ms", np.timedelta64(500, "ms"),
    datetime.timedelta(seconds=0.5), pandas.Timedelta("500ms"),
    xarray.DataArray(np.timedelta64(500_000_000, "ns"))])
def test_values_of_many_types(delay):
    xarray.testing.assert_equal(
        capsync.run(SMALL, set={"throttle.delay": delay, "throttle.cap": None, "kick.at": np.inf}),
        capsync.run(SMALL, set={"throttle.delay": 0.5}))


def test_a_fleet_may_be_a_frame_or_an_awkward_path():
    fleet = pandas.DataFrame({"period": [2, 2 + 1 / 30, 0.7], "count": [3, 2, 1]},
                             pandas.Index(['a, "b"', "é", "c: #d"], name="name"))
    path = Path("[a] #1: \"é\".csv")
    fleet.to_csv(path)
    short = {"run.duration": "20T"}
    expected = capsync.run({"fleet": {"file": path}}, set=short)
    for table in (fleet, fleet.reset_index(), fleet.reset_index().iloc[[0, 1, 2]]):
        xarray.testing.assert_equal(capsync.run({"fleet.file": table}, set=short), expected)
    capsync.run({"fleet.file": fleet}, set=short, out="own.h5")
    before = Path("own.h5").read_bytes()
    capsync.run({"fleet.file": fleet}, set=short, out="own.h5")
    assert Path("own.h5").read_bytes() == before
    xarray.testing.assert_equal(capsync.run("own.h5"), expected)
    with pytest.raises(capsync.InputError, match="its fleet.file differs"):
        capsync.run({"fleet.file": fleet[:2]}, set=short, out="own.h5")


def test_assess_gives_the_json_and_the_page_of_the_command():
    printed = command("assess", OWN_FLEET, "--set=throttle.delay=1s", "--json", "--report=a.html")
    assert capsync.assess(OWN_FLEET, set={"throttle.delay": 1}, report="b.html") == json.loads(
        printed.stdout)
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()
    printed = command("assess", OWN_FLEET, "--vary=throttle.delay=0.5,1.5", "--json")
    assert capsync.assess(OWN_FLEET, vary={"throttle": {"delay": np.r_[0.5, 1.5]}}) == json.loads(
        printed.stdout)


def test_analyze_gives_the_json_and_the_files_of_the_command():
    printed = command("analyze", LOG, "--json", "--stages=auto", "--set=limits.swing=300W",
                      "--write-fleet=a.csv", "-o", "a.h5")
    answer = capsync.analyze(LOG, stages="auto", set={"limits": {"swing": 300}},
                             write_fleet="b.csv", out="b.h5")
    assert answer == json.loads(printed.stdout)
    assert Path("a.csv").read_text() == Path("b.csv").read_text() and same_data("a.h5", "b.h5")


@pytest.mark.parametrize("clock", [
    lambda seconds: seconds,
    lambda seconds: pandas.to_timedelta(seconds, unit="s"),
    lambda seconds: pandas.to_datetime(seconds + 1.7e9, unit="s").round("ms"),
    lambda seconds: pandas.to_datetime(seconds + 1.7e9, unit="s", utc=True).round("ms").tz_convert(
        "Asia/Kolkata")])
def test_a_log_may_be_a_frame_with_any_index_of_time(clock):
    seconds = np.arange(3000) / 20

    def log(period):
        watts = np.where(seconds / period % 1 < 0.6, 700.0, 150.0)
        return pandas.DataFrame({"power (W)": watts}, clock(seconds))
    answer = capsync.analyze({"east": log(2.3), "west": log(3.7)})
    assert {job["name"].split(":")[0]: job["period"] for job in answer["jobs"]} == pytest.approx(
        {"east": 2.3, "west": 3.7}, rel=0.002)


def test_columns_go_by_their_labels_and_unclear_frames_are_refused():
    seconds = np.arange(2000) / 20
    wide = pandas.DataFrame({gpu: np.where(seconds / (2 + gpu) % 1 < 0.6, 700.0, 150.0)
                             for gpu in range(4)}, seconds)
    jobs = capsync.analyze(iter([wide]), power=[2, 3], unit="W")["jobs"]
    assert [job["period"] for job in jobs] == pytest.approx([4, 5], rel=0.002)
    with pytest.raises(capsync.InputError, match="each level"):
        capsync.analyze(wide.stack())
    with pytest.raises(capsync.InputError, match="one heading"):
        capsync.analyze(wide.rolling(2).agg(["mean"]))


def test_a_background_may_be_a_series():
    load_in_mw = pandas.Series([1.0, 3, 2], [0.0, 20, 40], name="power (MW)")
    Path("load.csv").write_text("time,power\n0,1e6\n20,3e6\n40,2e6\n")
    xarray.testing.assert_equal(capsync.run(SMALL, set={"background": {"file": load_in_mw}}),
                                capsync.run(SMALL, set={"background.file": "load.csv"}))


def test_a_loop_gets_every_caution_and_any_allocator_will_do():
    script = f"import capsync\nfor _ in range(3): capsync.run({SMALL | {'fleet.idle_power': 1}})"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env={
        **os.environ, "PYTHONPATH": str(BUILD / "python"), "MALLOC_CHECK_": "3",
        "LD_PRELOAD": "libc_malloc_debug.so.0"})
    assert printed.returncode == 0 and printed.stderr.count("idle_power is ignored") == 3


@pytest.mark.parametrize("name", ["stages", "fitted"])
def test_any_axis_may_be_picked_or_averaged(name):
    result = capsync.open(ROOT / f"tests/data/release-1.1.0/{name}.h5")
    drawn = 0
    for axis in result.indexes:
        for keywords in ({"at": {axis: result[axis].values[0]}}, {"mean": axis}):
            with contextlib.suppress(capsync.InputError):
                drawn += len(capsync.plot(result, **keywords).axes) > 0
    assert drawn >= len(result.indexes)


def test_keys_open_with_those_of_the_command():
    opening = command("keys").stdout.split("\n\n")[1].splitlines()
    keys = capsync.keys()
    assert [line.split()[0] for line in opening] == list(keys.index[:12])
    assert keys.common.sum() == 12 and keys.default["throttle.delay"] == "0.75 T"
    assert set(capsync.keys("kick").index) == {key for key in keys.index if "kick." in key}


@pytest.mark.parametrize("call, arguments", [
    (lambda: capsync.run({"fleet.job": 3}), ["run", "--set=fleet.job=3"]),
    (lambda: capsync.run("absent.yaml"), ["run", "absent.yaml"]),
    (lambda: capsync.run(threads=0), ["run", "-j0"]),
    (lambda: capsync.assess(vary={"fleet.duty": "0:2"}), ["assess", "--vary=fleet.duty=0:2"]),
    (lambda: capsync.analyze(LOG, stagez=3), ["analyze", LOG, "--stagez=3"]),
    (lambda: capsync.analyze(LOG, percentile=120), ["analyze", LOG, "--percentile=120"]),
    (lambda: capsync.open(LOG), ["show", LOG]),
    (lambda: capsync.keys("fleat"), ["keys", "fleat"]),
])
def test_an_exception_has_the_message_of_the_command(call, arguments):
    with pytest.raises(capsync.InputError) as raised:
        call()
    assert refusal(*arguments).endswith(f"{raised.value}\n")
    assert isinstance(raised.value, ValueError)


def test_no_input_and_no_other_result_is_overwritten():
    Path("mine.yaml").write_text("fleet: {jobs: 3}")
    with pytest.raises(capsync.InputError, match="is an input"):
        capsync.run("mine.yaml", out="mine.yaml", force=True)
    with pytest.raises(capsync.InputError, match="is an input"):
        capsync.assess("mine.yaml", report="mine.yaml", force=True)
    capsync.run(SMALL, out="out.h5")
    with pytest.raises(capsync.InputError, match="another scenario"):
        capsync.run("mine.yaml", out="out.h5")
    assert_is_file(capsync.run("mine.yaml", out="out.h5", force=True), "out.h5")
    with pytest.raises(capsync.InputError, match="null character"):
        capsync.run(SMALL, out="out.h5\0.new", force=True)


def test_a_sweep_too_large_for_memory_is_refused():
    with pytest.raises(capsync.InputError, match="name an output file"):
        capsync.run(sweep={"run.seed": "1:30000:30000", "throttle.gain": "0:1:30000"})


def test_failed_points_lose_none_of_the_others():
    keys = {**SMALL, "throttle": {"gain": "1 Kc", "delay": 1, "power_exponent": 1}}
    with pytest.warns(capsync.Caution, match="idle_power is ignored"):
        with pytest.raises(capsync.RunError, match="1 points failed.*cap=200%") as raised:
            capsync.run(keys, set={"fleet.idle_power": 1}, sweep={"throttle.cap": ["70%", "200%"]})
    assert list(raised.value.result.status) == [1, 2]


def test_warnings_and_notes_become_cautions_at_the_calling_line():
    printed = command("run", *TINY, "--set=throttle.gain=9", "--set=fleet.idle_power=1W")
    expected = [line.removeprefix("capsync: warning: ") for line in printed.stderr.splitlines()]
    expected += [line[6:] for line in printed.stdout.splitlines() if line.startswith("Note, ")]
    with pytest.warns(capsync.Caution) as caught:
        capsync.run(SMALL, set={"throttle.gain": 9, "fleet.idle_power": 1})
    assert len(expected) > 1 and [str(warning.message) for warning in caught] == expected
    assert {warning.filename for warning in caught} == {__file__}
    with pytest.warns(capsync.Caution, match="default throttle"):
        capsync.assess({"fleet.file": ROOT / "configs/own-fleet.csv"}, vary={"run.seed": 1})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        capsync.run()


@contextlib.contextmanager
def interrupted():
    """The thread that sends the signal can run only if the call has released the GIL."""
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        yield
    timer.join()
    signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("call", [
    lambda: capsync.run(LONG),
    lambda: capsync.run(LONG, sweep={"run.seed": [1, 2, 3]}),
    lambda: capsync.assess(LONG, report="page.html")])
def test_ctrl_c_stops_the_work_of_hours(call):
    threads = threading.active_count()
    with interrupted():
        call()
    assert threading.active_count() == threads and not os.listdir()


def test_a_stopped_sweep_resumes_with_progress():
    sweep, seen = {"run.seed": range(1, 401)}, []

    def stop_early(done, total):
        if done > 0:
            raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        capsync.run(sweep=sweep, out="seeds.h5", threads=1, progress=stop_early)
    done = load("seeds.h5")["status"].sum()
    result = capsync.run(sweep=sweep, out="seeds.h5", progress=lambda *counts: seen.append(counts))
    assert 0 < done < 400 and seen == sorted(seen) and seen[-1] == (400, 400)
    xarray.testing.assert_equal(result, capsync.run(sweep=sweep))


def test_the_progress_line_appears_late_and_is_erased(capsys, monkeypatch):
    line = sys.modules["capsync._waiting"].ProgressLine()
    line(1, 2000)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(time, "monotonic", lambda: line.began + 3)
    line(1500, 2000)
    line.erase()
    shown = "capsync: 3 s, 1,500 of 2,000 points"
    assert capsys.readouterr().err == f"\r{shown}\r{' ' * len(shown)}\r"


@pytest.mark.skipif(not HAS_OPENCL, reason="this build has no OpenCL")
def test_a_device_is_asked_for_by_name():
    with pytest.raises(capsync.InputError, match="no such card"):
        capsync.run(SMALL, gpu="no such card")


@pytest.mark.parametrize("variables, keywords, options", [
    ([], {"mean": "run.seed"}, ["--mean=run.seed"]),
    (["dde_r"], {"at": {"throttle.gain": 0.3, "run_seed": 2, "harmonic": 2}, "log": "y"},
     ["--at=throttle.gain=0.3", "--at=run.seed=2", "--at=harmonic=2", "--log=y"]),
    (["dde_amplification"], {"at": {"throttle.delay": slice(0.5, None)}, "mean": ["run.seed"],
                             "curves": "throttle.gain", "range": {"y": (0, None)}},
     ["--at=throttle.delay=0.5:", "--mean=run.seed", "--curves=throttle.gain", "--range=y=0:"]),
])
def test_a_figure_is_that_of_the_command(variables, keywords, options):
    import matplotlib.image
    result = capsync.run({**SMALL, "models": ["dde", "onset"]}, out="map.h5", sweep={
        "throttle.delay": "1T:0.25T:4", "throttle.gain": "0.1:0.5:3", "run.seed": [1, 2]})
    command("plot", "map.h5", *variables, *options, "-o", "command.png")
    settings = dict(matplotlib.rcParams)
    figure = capsync.plot(result, *variables, **keywords)
    figure.savefig("module.png", dpi=200)
    assert np.array_equal(*map(matplotlib.image.imread, ["module.png", "command.png"]))
    assert dict(matplotlib.rcParams) == settings and figure._repr_png_().startswith(b"\x89PNG")


def test_plot_says_what_it_cannot_draw():
    result = capsync.run(SMALL, sweep={"throttle.gain": [0.1, 0.2]}, out="gain.h5")
    assert capsync.plot("gain.h5").axes[0].get_xlabel() == "gain $K$"
    for arguments, keywords, message in [
            ([result.dde_r], {}, "a whole result"),
            ([result, "r"], {}, "no variable 'r'"),
            ([result], {"at": {"throttle.gain": 0.15}}, "no value 0.15"),
            ([result], {"log": "z"}, "no side 'z'"),
            ([result.sel(throttle_gain=0.1), "dde_throughput"], {}, "is one number there")]:
        with pytest.raises(capsync.InputError, match=message):
            capsync.plot(*arguments, **keywords)
