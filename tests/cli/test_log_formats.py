"""Logs as their tools write them. Each holds two GPUs of one job: 2 s, duty 0.7, 400 and 100 W."""
import datetime
import json

import pytest
from conftest import capsync, refusal, write

START = datetime.datetime(2025, 12, 31, 23, 59, 45, 50000)


def watts(tick, gpu):
    return (400 if tick % 20 < 14 else 100) + 3 * gpu + (tick * 7 + gpu) % 5 * 0.25


def stamp(tick, gpu=0, form="%Y/%m/%d %H:%M:%S.%f"):
    text = (START + datetime.timedelta(seconds=tick / 10 + gpu / 500)).strftime(form)
    return text[:-3] if form.endswith("%f") else text


def long(row, header="", ticks=400):
    return header + "".join(row(t, g) + "\n" for t in range(ticks) for g in (0, 1))


def wide(row, header):
    return header + "".join(row(t) + "\n" for t in range(400))


def comma(number):
    return f"{number:.2f}".replace(".", ",")


SMI = long(lambda t, g: f"{stamp(t, g)}, {g}, {watts(t, g):.2f} W, 700.00 W, 45 %",
           "timestamp, index, power.draw [W], power.limit [W], utilization.gpu [%]\n")
DCGMI = "#Entity   POWER   SMACT\nID         W\n"
FORMATS = {
    "smi": SMI,
    "smi without a header": SMI.split("\n", 1)[1],
    "smi without a header or units": SMI.split("\n", 1)[1].replace(" W", "").replace(" %", ""),
    "smi without an index": long(
        lambda t, g: f"{stamp(t, g)}, NVIDIA A100, [N/A], {watts(t, g):.2f} W",
        "timestamp, name, fan.speed [%], power.draw [W]\n"),
    "smi with nothing but time and power": long(lambda t, g: f"{stamp(t, g)}, {watts(t, g):.2f}"),
    "smi with an average too": long(
        lambda t, g: f"{g}, {stamp(t, g)}, 310.00, {watts(t, g)}",
        "index, timestamp, power.draw [W], power.draw.instant [W]\n"),
    "smi with no instant reading": long(
        lambda t, g: f"{g}, {stamp(t, g)}, {watts(t, g)}, [Not Supported]",
        "index, timestamp, power.draw [W], power.draw.instant [W]\n"),
    "smi by uuid": long(lambda t, g: f"{stamp(t, g)}, GPU-{g}f3a-77, {watts(t, g):.2f}"),
    "smi killed in a number": SMI[:SMI.rindex(", 1, ") + 6],
    "smi killed and restarted": SMI[:9000] + "\0" * 700 + SMI[SMI.index("\n", 9000) + 1:],
    "smi joined end to end": SMI.replace(f"{stamp(200)}, 0", f"{SMI[:71]}{stamp(200)}, 0"),
    "dmon": long(
        lambda t, g: f" {stamp(t, 0, '%Y%m%d   %H:%M:%S')}   {g}   {watts(t, g):.0f}   33   -",
        "#Date       Time        gpu   pwr gtemp mtemp\n"
        "#YYYYMMDD   HH:MM:SS    Idx     W     C     C\n").split("\n", 2)[0] + "\n" + long(
        lambda t, g: f" {stamp(t, 0, '%Y%m%d   %H:%M:%S')}   {g}   {watts(t, g):.0f}   33   -",
        "#YYYYMMDD   HH:MM:SS    Idx     W     C     C\n"),
    "wide, in milliwatts, under a comment": wide(
        lambda t: f"  {stamp(t, 0, '%Y-%m-%d_%H:%M:%S.%f')} {t * 37 % 91} "
                  f"{watts(t, 0) * 1000:.0f} {watts(t, 1) * 1000:.0f} 41",
        "# started\n# timestamp  reading-time[ns] gpu-0[mW] gpu-1[mW] gpu-0[C]\n"),
    "wide, from a spreadsheet": "\ufeffRack 7;;;\n;;;\n" + wide(
        lambda t: f"{comma(t / 10)};{comma(watts(t, 0))};{comma(watts(t, 1))};9",
        "Time (s);GPU0 POWER (W);GPU1 POWER (W);Total power (W)\n").replace("\n", "\r\n"),
    "wide, with a line of units": wide(
        lambda t: f"{t * 100}\t{watts(t, 0) / 1e3:.5f}\t{watts(t, 1) / 1e3:.5f}",
        "time\ta\tb\nms\tkW\tkW\n"),
    "long, with hosts and a count of rows": long(
        lambda t, g: f"{2 * t + g},{1775009097000 + 100 * t},n{g},0,{watts(t, g)},5",
        "index,timestamp,hostname,gpu_id,power_w,energy_mj\n"),
    "long, newest first": "Date,Time,Device,Value\n" + "".join(reversed(long(
        lambda t, g: f"{stamp(t, 0, '%d.%m.%Y,%H:%M:%S.%f')},psu{g},{watts(t, g)}"
    ).splitlines(True))),
    "wide, among limits and percentages": wide(
        lambda t: f"{t / 10},{watts(t, 0)},{watts(t, 0) / 7:.1f},700,{watts(t, 0)},{watts(t, 1)}",
        "time,gpu.0.powerWatts,gpu.0.powerPercent,gpu.0.enforcedPowerLimitWatts,"
        "gpu.process.0.powerWatts,gpu.1.powerWatts\n"),
    "with a bad first reading": long(
        lambda t, g: f"{t / 10},{g},{watts(t, g) if t + g else '#DIV/0!'}", "time,gpu,power\n"),
    "with the output of date": long(
        lambda t, g: f"{stamp(t, 0, '%a %b %e %H:%M:%S UTC %Y')},{g},{watts(t, g)}",
        "t,gpu,power\n"),
    "time of day, over midnight": long(
        lambda t, g: f"{stamp(t, 0, '%I:%M:%S.%f %p')},{g},{watts(t, g)}", "time,gpu,power\n"),
}


def analyze(*arguments, **options):
    return json.loads(capsync("analyze", "--json", *arguments, **options).stdout)


def assert_is_the_job(found):
    assert len(found["devices"]) == 2 and len(found["jobs"]) == 1
    for device in found["devices"]:
        assert device["period"] == pytest.approx(2, rel=3e-3)
        assert device["duty"] == pytest.approx(0.7, abs=0.01)
        assert device["mean_power"] == pytest.approx(312, rel=0.01)
        assert (device["compute_power"], device["comm_power"]) == pytest.approx((402, 102), abs=3)


@pytest.mark.parametrize("form", FORMATS)
def test_forms(form):
    assert_is_the_job(analyze(write("log", FORMATS[form])))


def test_a_log_with_no_times_asks_for_the_interval():
    text = "".join(long(lambda t, g: f"GPU {g}   {watts(t, g):.3f}   N/A", DCGMI, 200)
                   for _ in "ab")
    found = analyze(input=text)
    assert [(d["name"], d["period"]) for d in found["devices"]] == [("stdin:0", None),
                                                                    ("stdin:1", None)]
    assert "--interval" in found["warnings"][0] and found["logs"][0]["rows_skipped"] == 0
    assert_is_the_job(analyze("-", "--interval=100ms", input=text))


def test_what_was_understood_is_said():
    lines = SMI.splitlines(True)
    lines[50] = lines[50][:15] + "\n"
    lines[61] = lines[61].replace(f"{watts(30, 0):.2f} W", "[Unknown Error]")
    log = analyze(write("a.csv", "".join(lines[:300] + lines[400:])))["logs"][0]
    assert (log["time_column"], log["device_column"], log["power_column"], log["unit"]) == (
        "'timestamp'", "'index'", "'power.draw [W]'", "W")
    assert (log["gaps"], log["rows_skipped"], log["readings_missing"]) == (1, 1, 1)
    assert log["interval"] == pytest.approx(0.1, rel=1e-4)


def test_devices_that_may_take_turns_are_pointed_out():
    text = long(lambda t, g: f"{watts(t, g)} W", "power.draw [W]\n")
    assert "--devices" in analyze("--interval=0.1", input=text)["warnings"][0]
    assert_is_the_job(analyze("--interval=0.1", "--devices=2", input=text))


def test_every_guess_can_be_overridden():
    write("log", long(lambda t, g: f"{t * 100};{watts(t, g) / 1e3:.4f};0.7{t % 2}0", "a;b;c\n"))
    assert "--power" in refusal("analyze", "log")
    options = ["log", "--time=a", "--time-unit=ms", "--power=2", "--unit=kW", "--device=none"]
    assert_is_the_job(analyze(*options, "--devices=2"))
    write("log", "time;power\n1;1,250\n2;1,500\n")
    assert "ambiguous" in refusal("analyze", "log")
    assert analyze("log", "--decimal-mark=,")["devices"][0]["mean_power"] == 1.375


@pytest.mark.parametrize("text, message", [
    ("", "no readings"),
    ("time,temperature\n0,40\n1,41\n", "no column looks like power"),
    ("time,power\nnoon,40\nteatime,41\n", "holds no times"),
    ("time,power_mw\n0,4000\n1,4100\n", "milliwatts or in megawatts"),
    ("time,power\n0,1,40,5\n0,2,41,5\n", "decimal commas"),
    ("time,power [W]\n0,[N/A]\n1,[N/A]\n", "every reading"),
    (SMI + "timestamp, power.draw [W], index\n", "other columns"),
    (b"\xef\xbb\xbftime,power,\xb0C\n0,40,7\n1,41,7\n", "marked as UTF-8"),
    (b"\x1f\x8b\x08\x00", "compressed"),
])
def test_refusals(text, message):
    assert message in refusal("analyze", write("log", text), "-o", "out.h5")
