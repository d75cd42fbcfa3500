"""The measures of a log are those of its readings, whatever its clock and its sensor did."""
import numpy as np
import pytest
from conftest import capsync, load, refusal, write
from logs import analyze, long_table, square_wave, warns, wide_table

TIMES = np.arange(600) / 10
MEASURES = ("power_mean", "power_peak", "power_std", "swing", "ramp", "band_rms")
LIMITS = ("--set=limits.swing=400", "--set=limits.band=[0.3,2]")


@pytest.fixture
def power():
    rng = np.random.default_rng(1)
    return np.round([square_wave(rng, TIMES, period, noise=3) for period in (2, 2.7)], 2)


def rows_of(power, start=1.8e9):
    return [(start + time, gpu, power[gpu][i]) for i, time in enumerate(TIMES) for gpu in (0, 1)]


def measures(found):
    return [found["fleet"][name] for name in MEASURES]


@pytest.mark.parametrize("later", [100.05, 86400 * 30, 1e9 + 0.033])
def test_a_gap_changes_no_measure(power, later):
    once = analyze(long_table("once.csv", rows_of(power)), *LIMITS)
    path = long_table("twice.csv", rows_of(power) + rows_of(power, 1.8e9 + later))
    twice = analyze(path, *LIMITS, "-o", "out.h5")
    assert measures(twice) == pytest.approx(measures(once), rel=1e-3)
    assert twice["limits_met"] is False and twice["jobs"][0]["active"] > 0.9
    stored = load("out.h5")
    assert len(stored["power_time"]) == 1201 and np.isnan(stored["fleet_power_series"][600])
    assert len(stored["time"]) < 60


def test_gaps_and_devices_apart_can_be_plotted(power):
    analyze(long_table("a.csv", rows_of(power) + rows_of(power, 1.9e9)), "-o", "gap.h5")
    analyze(long_table("b.csv", [(t + 1e3 * g, g, p) for t, g, p in rows_of(power)]), "-oapart.h5")
    capsync("plot", "gap.h5")
    capsync("plot", "apart.h5")


@pytest.mark.parametrize("row", [0, 1, 501, 1199])
@pytest.mark.parametrize("time", [0, 1.8e9 + 40, 2.1e9])
def test_a_stray_time_changes_no_measure(power, row, time):
    rows = rows_of(power)
    clean = analyze(long_table("clean.csv", rows), *LIMITS)
    rows[row] = (time, *rows[row][1:])
    found = analyze(long_table("stray.csv", rows), *LIMITS)
    assert measures(found) == pytest.approx(measures(clean), rel=0.01)
    assert warns(found, "stray") and found["logs"][0]["duration"] < 60


@pytest.mark.parametrize("slip, words", [(3600, "summer time"), (7.25, "set back")])
def test_a_clock_that_is_set_back_changes_no_measure(power, slip, words):
    clean = analyze(long_table("clean.csv", rows_of(power)), *LIMITS)
    rows = [(time - slip * (i > 700), gpu, p) for i, (time, gpu, p) in enumerate(rows_of(power))]
    found = analyze(long_table("slipped.csv", rows), *LIMITS)
    assert measures(found) == pytest.approx(measures(clean), rel=1e-3) and warns(found, words)


def test_parts_out_of_order_or_repeated_are_one_log(power):
    rows = rows_of(power)
    clean = measures(analyze(long_table("clean.csv", rows), *LIMITS))
    for parts in (rows[800:] + rows[:400] + rows[400:800], rows[:700] + rows[500:], rows + rows):
        assert measures(analyze(long_table("parts.csv", parts), *LIMITS)) == pytest.approx(clean)


def test_two_hosts_in_one_file_are_not_taken_for_one(power):
    rows = rows_of(power)
    assert "start again" in refusal("analyze", long_table("a.csv", rows + rows_of(power + 1)))
    both = sorted(rows + rows_of(power + 1), key=lambda row: row[0])
    assert "--device" in refusal("analyze", long_table("b.csv", both))


@pytest.mark.parametrize("steps", ["at random", "in pairs"])
def test_very_uneven_steps_are_no_gaps(steps):
    rng = np.random.default_rng(1)
    times = np.cumsum(rng.exponential(0.1, 6000) if steps == "at random" else [0.02, 0.18] * 3000)
    power = square_wave(rng, times, 4)
    found = analyze(long_table("log.csv", zip(times, [0] * 6000, power)), *LIMITS)
    assert (found["jobs"][0]["period"], found["fleet"]["power_mean"]) == pytest.approx(
        (4, 310), rel=0.02)
    assert found["fleet"]["band_rms"] > 0


def test_a_logger_that_is_slower_under_load_keeps_the_mean():
    rows = [(t / 10, 0, 400 if t % 200 < 100 else 100) for t in range(2000)
            if t % 200 >= 100 or t % 2]
    found = analyze(long_table("log.csv", rows))
    assert found["fleet"]["power_mean"] == pytest.approx(250, rel=0.01)
    assert warns(found, "its mean over time")


def test_intervals_average(power):
    found = analyze(long_table("log.csv", rows_of(power)), "--set=record.power_interval=2s")
    means = power.sum(0).reshape(-1, 20).mean(1)
    assert measures(found)[:3] == pytest.approx([means.mean(), means.max(), means.std()])


@pytest.mark.parametrize("offset", [0, 0.3, 0.5, 0.8])
def test_no_peak_is_lost_between_two_clocks(offset):
    rows = [(t + offset * (t > 50), 0, 900 if t == 101 else 300) for t in range(200)]
    found = analyze(long_table("log.csv", [(t, 1, 100) for t in range(200)] + rows))
    assert (found["fleet"]["power_peak"], found["fleet"]["swing"]) == pytest.approx((1000, 600))
    assert warns(found, "lone reading")


def test_jobs_in_turn_make_no_peak_though_polled_one_after_the_other():
    rows = [(t / 10 + gpu / 300, gpu, 400 if (t // 10 + gpu) % 2 else 100)
            for t in range(600) for gpu in (0, 1)]
    found = analyze(long_table("log.csv", rows[1:]))
    assert found["fleet"]["power_peak"] == pytest.approx(500)


def test_a_limit_is_not_called_kept_from_a_small_part_of_the_logs():
    rows = [(t, 0, 300 + 200 * (t > 100 and t % 2)) for t in range(200)]
    path = long_table("log.csv", rows + [(t, 1, 300) for t in range(100)])
    found = analyze(path, "--set=limits.swing=100")
    assert found["limits_met"] is None and warns(found, "cannot show that a limit is kept")
    assert found["fleet"]["coverage"] == pytest.approx(2 / 3, abs=0.04)


@pytest.mark.parametrize("missing", [(0, 12), (6, 14)])
@pytest.mark.parametrize("limit", ["limits.swing=250", "limits.ramp=250"])
def test_one_devices_gap_hides_no_burst_of_another(missing, limit):
    rows = [(t, 0, 700 if 8 <= t < 11 else 300) for t in np.arange(0, 300, 0.5)]
    rows += [(t, 1, 300) for t in np.arange(0, 300, 0.5) if not missing[0] <= t < missing[1]]
    found = analyze(long_table("log.csv", rows), "--set", limit)
    assert found["limits_met"] is None and warns(found, "peaks at 1 kW and breaks a limit")


def test_a_step_within_a_gap_is_a_swing():
    rows = [(t / 10, 0, 100 if t < 500 else 900) for t in range(1000) if not 500 <= t < 599]
    found = analyze(long_table("log.csv", rows), "--set=limits.swing=250")
    assert (found["fleet"]["swing"], found["fleet"]["ramp"]) == pytest.approx((400, 80), rel=0.01)
    assert found["limits_met"] is False


@pytest.mark.parametrize("places", [[50, 60], [0, 119], [7, 8, 9]])
@pytest.mark.parametrize("fault", [2.5e12, 65535, -1, -9999])
def test_faults_of_the_sensor_are_missing(places, fault):
    power = 60.0 + np.arange(120) % 3
    power[places] = fault
    found = analyze(wide_table("log.csv", 30.0 * np.arange(120), [power]))
    assert found["logs"][0]["readings_missing"] == len(places)
    assert found["fleet"]["power_peak"] == 62


@pytest.mark.parametrize("spike, is_met", [(5000, None), (65535, True)])
def test_a_spike_that_may_be_real_lets_no_limit_pass(spike, is_met):
    log = wide_table("log.csv", TIMES, [np.where(TIMES == TIMES[200], spike, 300)])
    found = analyze(log, "--set=limits.swing=250")
    assert found["limits_met"] is is_met and warns(found, "may be real") == (not is_met)


@pytest.mark.parametrize("code", [65535, 2**31 - 1, 0x7ffffff2, 2**32 - 1, (2**32 - 1) / 1000])
def test_a_long_run_of_a_code_is_missing(code):
    is_code = abs(TIMES - 30) < 10
    found = analyze(wide_table("log.csv", TIMES, [np.where(is_code, code, 300)]))
    assert found["logs"][0]["readings_missing"] == is_code.sum() and warns(found, "code")
    assert found["fleet"]["power_peak"] == 300


def test_what_may_be_no_code_is_kept():
    found = analyze(wide_table("log.csv", TIMES, [np.where(abs(TIMES - 30) < 10, 9999, 300)]))
    assert found["fleet"]["power_peak"] == 9999 and warns(found, "exactly 9999 W")
    found = analyze(wide_table("log.csv", TIMES, [np.where(TIMES % 2 < 1, 65535, 40000)]))
    assert found["fleet"]["power_peak"] == 65535 and not warns(found, "code")


@pytest.mark.parametrize("nothing", [np.nan, 65535])
def test_a_device_with_no_readings_lets_no_limit_pass(nothing):
    log = wide_table("log.csv", TIMES, [300 + TIMES % 2, np.full(len(TIMES), nothing)])
    found = analyze(log, "--set=limits.swing=250")
    assert found["limits_met"] is None and warns(found, "has no readings")


def test_real_bursts_and_real_negatives_stay():
    burst = np.where(abs(TIMES - 30) < 1, 1e6, 0)
    assert analyze(wide_table("log.csv", TIMES, [burst]))["fleet"]["power_peak"] == 1e6
    device, = analyze(wide_table("log.csv", TIMES, [np.where(TIMES % 8 < 4, 2, -2)]))["devices"]
    assert (device["period"], device["compute_power"], device["comm_power"]) == pytest.approx(
        (8, 2, -2))


def test_devices_logged_at_different_times_have_no_total():
    rows = [(1e5 * gpu + t, gpu, 400 if t % 10 < 7 else 100)
            for gpu in range(100) for t in range(100)]
    found = analyze(long_table("log.csv", rows), "--set=limits.swing=1MW")
    assert [job["period"] for job in found["jobs"]] == pytest.approx([10] * 100)
    assert found["limits_met"] is None and warns(found, "never all logged at once")


@pytest.mark.parametrize("header, name", [
    ("time,gpu,power\n", "{}"), ("time,index,power\n", "{}"), ("time,unit,power\n", "n{}"),
    ("", "{}")])
def test_too_many_devices_are_refused(header, name):
    rows = (f"2026-03-01 10:00:00,{name.format(gpu)},300.5 W\n" for gpu in range(100_001))
    assert "over 100000 devices" in refusal("analyze", write("log.csv", header + "".join(rows)))
