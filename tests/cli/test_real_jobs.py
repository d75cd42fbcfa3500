"""Stages, pauses, starts and stops as users give them, and single items of lists."""
import pytest
import xarray
from conftest import TINY, capsync, load, refusal, same_data, write

CLEAN = ("name,period,duty,shares,levels,pause_every,pause_length,start,stop\n"
         "a,1.5,,0.35 0.35 0.3,1 0.6 0,4,2.5,,\n"
         "b,2.25,0.6,,,,,3,18\n")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
EARLY = ["--set=waveform.shares=[0.35,0.35,0.3]", "--set=waveform.levels=[1,0.6,0]"]


def fleet(text):
    return "--set=fleet.file=" + write("fleet.csv", text)


def phases(*arguments):
    capsync("run", *arguments, "--set=record.phases=on", "--set=run.duration=20", "-o", "out.h5",
            "--force")
    return load("out.h5")["dde_phase"].tolist()


@pytest.mark.parametrize("text", [
    GERMAN,
    "\ufeff" + GERMAN.replace("\n", "\r\n"),
    CLEAN.replace(",", "\t").encode("utf-16"),
    CLEAN.replace("0.35 0.35 0.3", '"[0.35, 0.35, 0.3]"').replace("1 0.6 0", '"1,0.6,0"'),
    CLEAN.replace("0.35 0.35 0.3", "35% 35 % 30%"),
    CLEAN.replace("0.35 0.35 0.3", "0.35;0.35;0.3"),
    GERMAN.replace("0,35 0,35 0,3", '"0,35; 0,35; 0,3"'),
    GERMAN.replace("0,35 0,35 0,3", "0,35\u00a00,35  0,3"),
    CLEAN.replace("shares", "Shares (%)").replace("0.35 0.35 0.3", "35 35 30"),
    CLEAN.replace("pause_every", "Pause every (iterations)").replace("stop\n", "stop (ms)\n")
    .replace("18", "18000"),
    CLEAN.replace(",,,3", ",never,-,3"),
])
def test_lists_as_people_save_them_read_like_clean_ones(text):
    assert phases(fleet(text)) == phases(fleet(CLEAN))


@pytest.mark.parametrize("text, words", [
    (CLEAN.replace("1 0.6 0", "1 0"), "fleet.csv:2: shares has 3 items, but levels has 2"),
    (CLEAN.replace("1 0.6 0", ""), "fleet.csv:2: shares has 3 items, but levels has 0"),
    (CLEAN.replace("0.35 0.3,", "0.35 0.2,"), "fleet.csv:2: shares sum to 0.9, and must sum to 1"),
    (CLEAN.replace("1 0.6 0", "1 600 0"), "fleet.csv:2: levels: 600 is out of range"),
    (CLEAN.replace("1 0.6 0", "1 high 0"), "fleet.csv:2: levels: 'high' is not"),
    (CLEAN.replace("1 0.6 0", "1 1 1"), "fleet.csv:2: levels are all 1"),
    (CLEAN.replace("0.35 0.35 0.3", "0.01 " * 100), "fleet.csv:2: shares: the list is over"),
    (CLEAN.replace("0.35 0.35 0.3", "0.35,0.35,0.3"), "fleet.csv:2: shares has one number"),
    (GERMAN.replace("0,35 0,35 0,3", "0,35;0,35;0,3"), "fleet.csv:2: shares has one number"),
    (CLEAN.replace("0.6,,", ",,"), "fleet.csv:3: duty: the cell is empty"),
    (CLEAN.replace("3,18", "18,3"), "fleet.csv:3: stop (3 s) is not after start (18 s)"),
    (CLEAN.replace("3,18", "09:30,18"), "fleet.csv:3: start: '09:30' is a date or a time of day"),
    (CLEAN.replace("4,2.5", "4,"), "fleet.csv:2: there is a pause_every, but no pause_length"),
    (CLEAN.replace("4,2.5", ",2.5"), "fleet.csv:2: there is a pause_length, but no pause_every"),
    (CLEAN.replace("4,2.5", "4.5,2.5"), "fleet.csv:2: pause_every (4.5) must be a whole number"),
    (CLEAN.replace("4,2.5", "2 s,2.5"), "fleet.csv:2: pause_length (2.5 s) must be shorter"),
    ("period,shares,levels,susceptibility\n" + "".join(
        f"1,0.5 0.5,1 0,0.{digit} 0\n" for digit in range(1, 10)), "fleet.csv:10: susceptibility"),
    ("period,pause_length\n1,5\n", "give it a pause_every column"),
    ("period,start\n1,1 h\n", "no job of fleet.file starts before the end of the run"),
    ("period,stop\n1,1\n", "every job of fleet.file stops within run.transient"),
])
def test_a_bad_row_is_refused_with_its_cause(text, words):
    assert words in refusal("run", fleet(text))


@pytest.mark.parametrize("arguments, words", [
    (EARLY[:1], "waveform.shares has 3 items, but waveform.levels has 0"),
    ([*EARLY, "--set=waveform.shares.3=0.5"], "waveform.shares sum to 1.2"),
    ([*EARLY, "--sweep=waveform.shares.1=0.3,0.7"], "waveform.shares leave nothing for stage 3"),
    ([*EARLY, "--set=waveform.levels.4=1"], "there is no waveform.levels.4: the list has 3 items"),
    ([*EARLY, "--set=waveform.levels.0=1"], "counted from 1"),
    ([*EARLY, "--set=waveform.levels.2=7"], "waveform.levels.2: 7 is out of range"),
    (["--sweep=sensor.lags.1=1,2"], "set the whole of sensor.lags first"),
    (["--set=fleet.duty.1=0.5"], "fleet.duty is not a list"),
    (["--set=pause.every=20"], "set pause.length too"),
    (["--set=pause.every=3s", "--set=pause.length=5"], "must be shorter than pause.every"),
    (["--set=continuation.pause.every=5,10", "--set=pause.length=1"], "cannot walk pause.every"),
])
def test_bad_keys_are_refused_with_their_cause(arguments, words):
    assert words in refusal("run", *arguments)


@pytest.mark.parametrize("model", ["onset", "averaged", "oa"])
def test_a_theory_says_what_it_cannot_represent(model):
    arguments = ["run", f"--set=models={model}"]
    assert "not cover pauses" in refusal(*arguments, "--set=pause={every: 9, length: 1}")
    assert "start or stop" in refusal(*arguments, fleet("period,stop\n1,50\n"))


def test_empty_columns_for_rests_change_nothing():
    assert phases(fleet("period,pause_every,pause_length,start,stop\n1,,,,\n1.1,,,,\n"),
                  "--set=models=[dde,onset]") == phases(fleet("period\n1\n1.1\n"))


def test_pauses_can_be_switched_off():
    assert phases(fleet("period,pause_every,pause_length\n1,3,1\n1.1,,\n"),
                  "--set=pause.enabled=false",
                  "--set=models=[dde,onset]") == phases(fleet("period\n1\n1.1\n"))


def test_jobs_that_never_run_measure_zero():
    capsync("run", fleet("period,start,priority,domain\n1,,1,a\n1,1 h,2,b\n"), "-o", "out.h5",
            "--set=domains=[{name: a}, {name: b}]")
    data = load("out.h5")
    assert data["dde_priority_throughput"][1] == data["dde_domain_amplification"][1] == 0


def test_a_continuation_has_no_starts_or_stops():
    assert "a start or a stop" in refusal("run", fleet(CLEAN),
                                          "--set=continuation.throttle.gain=0.1,0.2")


@pytest.mark.parametrize("given, item, value, whole", [
    (EARLY, "waveform.levels.2", "0.9", "waveform.levels=[1,0.9,0]"),
    (EARLY, "waveform.shares.1", "0.5", "waveform.shares=[0.5,0.35,0.15]"),
    (["--set=sensor.lags=[0.1,0.2]"], "sensor.lags.1", "0.3T", "sensor.lags=[0.3T,0.2]"),
    (["--set=domains=[{name: hall}, {name: row, parent: hall, lags: [0.1, 0.2], gain: 2}]"],
     "domains.row.sensor.lags.2", "0.5", "domains.row.lags=[0.1,0.5]"),
])
def test_an_item_is_set_and_swept_as_its_list_would_be(given, item, value, whole):
    given = [*given, "--set=fleet.jobs=20"]
    expected = pytest.approx(phases(*given, f"--set={whole}"), abs=1e-9)
    assert phases(*given) != expected
    assert phases(*given, f"--set={item}={value}") == expected
    assert phases(*given, f"--sweep={item}={value}")[0] == expected
    capsync("run", "out.h5", "-o", "again.h5")
    assert same_data("out.h5", "again.h5")
    with xarray.open_dataset("out.h5") as data:
        assert data.dde_phase.dims[0] == item.replace(".", "_")


def test_a_sweep_of_an_item_reuses_earlier_points():
    capsync("run", *TINY, *EARLY, "--sweep=waveform.levels.2=0.2,0.6", "-o", "few.h5")
    more = ["run", *TINY, *EARLY, "--sweep=waveform.levels.2=0.2,0.4,0.6"]
    capsync(*more, "-o", "fresh.h5")
    capsync(*more, "--reuse", "few.h5", "-o", "reused.h5")
    assert same_data("fresh.h5", "reused.h5")


def test_threads_change_no_bit():
    rows = ("count,period,shares,levels,susceptibility,pause_every,pause_length,start,stop\n"
            "40000,2,0.3 0.4 0.3,1 0.6 0.1,1 0.5 0,3,0.7,,15\n30000,2.1,,,,5 s,1,4,\n")
    for threads in (1, 2):
        capsync("run", fleet(rows), "--set=run.duration=20", "-j", threads, "-o", f"{threads}.h5")
    assert same_data("1.h5", "2.h5")


def test_grouping_keeps_each_job_its_own_stages_and_rests():
    rows = CLEAN.replace("stop\n", "stop,priority\n").replace(",,\n", ",,,2\n")
    rows = rows.replace("18", "18,1")
    unthrottled = ["--set=throttle.gain=0", "--set=run.method=grid"]
    assert phases(fleet(rows), *unthrottled) == phases(fleet(CLEAN), *unthrottled)
