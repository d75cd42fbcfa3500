"""Logs as their tools write them. Each holds two GPUs of one job: 2 s, duty 0.7, 400 and 100 W."""
import datetime

import pytest
from conftest import refusal, write
from logs import analyze, warns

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
    "smi with an instant reading of one GPU": long(
        lambda t, g: f"{g}, {stamp(t, g)}, {watts(t, g)}, {'[N/A]' if g else watts(t, g)}",
        "index, timestamp, power.draw [W], power.draw.instant [W]\n"),
    "long, with rows of the total": wide(
        lambda t: f"{t / 10},a,{watts(t, 0)}\n{t / 10},b,{watts(t, 1)}\n"
                  f"{t / 10},Total,{watts(t, 0) + watts(t, 1)}", "time,device,power\n"),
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
    "long, with racks and hosts": long(
        lambda t, g: f"{t / 10 + g / 20},r1,n{g},0,{watts(t, g)}", "time,rack,host,gpu,power\n"),
    "long, with an index at each site": long(
        lambda t, g: f"{t / 10 + g / 20},s{g},0,{watts(t, g)}", "time,site,gpu,power\n"),
    "long, in milliwatts by their size": long(
        lambda t, g: f"{t / 10},{g},{1000 * watts(t, g)}", "time,gpu,power_mw\n"),
    "long, with reactive power": long(
        lambda t, g: f"{t / 10},{g},90,{watts(t, g)}", "time,meter,reactive_power,active_power\n"),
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
    "smi among floors and reasons": long(
        lambda t, g: f"{stamp(t)}, {g}, {watts(t, g):.2f} W, {250 + t % 2}.00 W, Not Active, 0 us",
        "timestamp, index, power.draw.average [W], power_smoothing.primary_power_floor [W], "
        "clocks_event_reasons.sw_power_cap, clocks_event_reasons_counters.sw_power_cap [us]\n"),
    "smi with a module": long(
        lambda t, g: f"{stamp(t)}, {g}, {watts(t, g) + 90:.2f} W, {watts(t, g):.2f} W",
        "timestamp, index, module.power.draw.instant [W], power.draw [W]\n"),
    "smi restarted in other units": long(
        lambda t, g: "timestamp, index, power.draw [mW]\n" * ((t, g) == (200, 0))
        + f"{stamp(t)}, {g}, {watts(t, g) * (1000 if t >= 200 else 1):.2f}",
        "timestamp, index, power.draw [W]\n"),
    "with a later line of other units": wide(
        lambda t: "time,a,b\nms,kW,kW\n" * (t == 200) + (
            f"{t * 100},{watts(t, 0) / 1e3},{watts(t, 1) / 1e3}" if t >= 200
            else f"{t / 10},{watts(t, 0)},{watts(t, 1)}"), "time,a,b\ns,W,W\n"),
    "two files with marks, joined": long(
        lambda t, g: "\ufefftime;gpu;power (kW)\n" * ((t, g) == (200, 0))
        + f"{t / 10};{g};{watts(t, g) / (1000 if t >= 200 else 1):.5f}",
        "\ufefftime;gpu;power (W)\n"),
    "smi with a header only later": SMI.replace(
        f"{stamp(200)}, 0", f"{SMI[:71]}{stamp(200)}, 0").split("\n", 1)[1],
    "dcgmi with times on its rows alone": long(
        lambda t, g: f"{stamp(t)} GPU {g}   700.000   {watts(t, g):.3f}", "#Entity EPLMT POWER\n"),
    "dcgmi under lines of the date": wide(
        lambda t: f"{stamp(t, 0, '%a %b %e %H:%M:%S CET %Y')}\n{DCGMI}"
                  f"GPU 0  {watts(t, 0):.3f}  0.9\nGPU 1  {watts(t, 1):.3f}  0.9", ""),
    "amd-smi monitor": long(
        lambda t, g: f"{1775009097 + t // 10}  {g}  0  {watts(t, g):.0f} W  750 W  45 °C  "
                     "1505 MHz  99 %  2.9/ 15.9 GB",
        "'CTRL' + 'C' to stop watching output:\n"
        " TIMESTAMP  GPU  XCP  POWER  PWR_CAP  GPU_T  GFX_CLK  GFX%  VRAM_USAGE\n"),
    "amd-smi monitor with partitions": "timestamp,gpu,xcp,power_usage,max_power\n" + "".join(
        f"{1775009097 + t // 10},{2 * g + xcp},{xcp},{watts(t, g)},750\n"
        for t in range(400) for g in (0, 1) for xcp in (0, 1)),
    "amd-smi metric": long(
        lambda t, g: f'{1775009097 + t // 10},{g},"[0, 0]",{watts(t, g)},850,ENABLED',
        "timestamp,gpu,vcn_activity,socket_power,gfx_voltage,power_management\n"),
    "rocm-smi in a loop": wide(
        lambda t: f"{1775009097 + t / 10:.3f}\ndevice,Max Graphics Package Power (W),"
                  "Current Socket Graphics Package Power (W)\n"
                  f"card0,750.0,{watts(t, 0)}\ncard1,750.0,{watts(t, 1)}\n", ""),
    "dcgm-exporter in a loop": wide(
        lambda t: f"{stamp(t, 0, '%Y-%m-%dT%H:%M:%S.%f')}\n# HELP DCGM_FI_DEV_POWER_USAGE In W.\n"
        + "\n".join(f'DCGM_FI_DEV_{name}{{gpu="{g}",GPU_I_ID="{part}",Hostname="n1"}} {value}'
                    for g in (0, 1) for part in (1, 2) for name, value in [
                        ("POWER_USAGE", watts(t, g)), ("POWER_MGMT_LIMIT", 700)]), ""),
    "dcgm-exporter as a long table": "time,gpu,GPU_I_ID,DCGM_FI_DEV_POWER_USAGE\n" + "".join(
        f"{t / 10},{g},{part},{watts(t, g) + part / 10}\n"
        for t in range(400) for g in (0, 1) for part in (1, 2)),
    "wide, with partitions": wide(
        lambda t: f"{stamp(t)}" + 3 * f",{watts(t, 0)} W" + f",{watts(t, 1)} W",
        '"Time","GPU 0","GPU 0","GPU 0","GPU 1"\n'),
    "a spreadsheet's days": long(
        lambda t, g: f"{45720.9999 + t / 864000:.10f},{g},{watts(t, g)}", "date,gpu,power\n"),
    "a spreadsheet's days, in groups": long(
        lambda t, g: f"{45720.9999 + t / 864000:,.10f};{g};{watts(t, g)}", "date;gpu;power\n"),
    "with a spreadsheet's error for its first time": long(
        lambda t, g: f"{t / 10 if t + g else '#N/A'},r{g},{watts(t, g) / 1e3}", "t,gpu,p (kW)\n"),
    "with decimals in its index": long(
        lambda t, g: f"{t / 10},{g}.0,{watts(t, g)}", "time,gpu,power\n"),
    "with a GPU whose cells are empty": wide(
        lambda t: f"{t / 10},0,{watts(t, 0)}\n{t / 10},1,{watts(t, 1)}\n{t / 10},2,",
        "time,gpu,power\n"),
    "with spaces and a zone": long(
        lambda t, g: f"{stamp(t, 0, '%Y-%m-%d %H:%M:%S.%f')} +0100 {g} {watts(t, g)}",
        "time gpu power\n"),
    "with seconds cut off": long(
        lambda t, g: f"05.03.2026 10:0{t // 600},{g},{watts(t, g)}", "time,gpu,power\n", 1800),
}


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


@pytest.mark.parametrize("form", ["%b %d %H:%M:%S ", "[%Y-%m-%d %H:%M:%S.%f] ", "%H:%M:%S,%f\t",
                                  "%a %b %e %H:%M:%S PST %Y: ", "%s.%f,"])
@pytest.mark.parametrize("header, row", [
    (DCGMI, "GPU {}   {:.3f}   0.9"), ("index, power.draw [W]\n", "{}, {:.2f} W"),
    ("# gpu   pwr  sm\n# Idx     W   %\n", "    {}   {:.0f}  99")], ids=["dcgmi", "smi", "dmon"])
def test_a_time_before_every_line(form, header, row):
    lines = [(t, line) for t in range(400) for line in [
        *header.splitlines() * (t % 25 == 0), *(row.format(g, watts(t, g)) for g in (0, 1))]]
    found = analyze(input="".join(f"{stamp(t, 0, form)}{line}\n" for t, line in lines))
    assert_is_the_job(found)
    assert found["logs"][0]["rows_skipped"] == 0


def test_limits_and_partitions_of_dcgmi_are_not_power():
    header = "#Entity  EPLMT  PMLMT  PMMIN  PMMAX  PMDEF  POWER\nID  W  W  W  W  W  W\n"
    found = analyze("--interval=0.1", input=long(lambda t, g: "\n".join(
        f"{entity}  700  700  200  700  700  {watts(t, g):.3f}"
        for entity in (f"GPU {g}", f"GPU-I {g}", f"GPU-CI {g}")), header))
    assert_is_the_job(found)
    assert warns(found, "partitions")


def test_labels_give_short_names():
    def heading(gpu, part):
        return (f'"DCGM_FI_DEV_POWER_USAGE{{DCGM_FI_DRIVER_VERSION=""{"5" * 400}"", gpu=""{gpu}"", '
                f'Hostname=""n1.hall-b.region-2.example"", pod=""job-{part}-mw""}}"')
    found = analyze(input=wide(
        lambda t: f"{t / 10},{watts(t, 0) if t < 99 else ''},{watts(t, 0) if t > 90 else ''},"
                  f"{watts(t, 1)}", f"Time,{heading(0, 1)},{heading(0, 2)},{heading(1, 1)}\n"))
    assert_is_the_job(found)
    assert [device["name"] for device in found["devices"]] == ["stdin:n1:0", "stdin:n1:1"]


def test_devices_with_one_heading_get_different_names():
    found = analyze(input=wide(lambda t: f"{t / 10},{watts(t, 0)} W,{watts(t, 1)} W",
                               "Time,GPU 0,GPU 0\n"))
    assert [device["name"] for device in found["devices"]] == ["stdin:GPU 0", "stdin:GPU 0#2"]


def test_a_total_is_taken_before_its_unlike_parts():
    found = analyze(input=wide(lambda t: f"{t / 10},{watts(t, 0) + 90},{watts(t, 0)},50,40",
                               "TIME,TOTAL,GPU,SOC,DDR\n"))
    assert found["logs"][0]["power_column"] == "'TOTAL'" and warns(found, "has no unit")


@pytest.mark.parametrize("time, start", [
    ("Thu, 05 Mar 2026 10:00:{:02} -0800", 1772733600), ("{:.9f}", 1741132680),
    ("Thu Mar  5 10:00:{:02} CST 2026", 1772704800)])
def test_when_a_log_starts(time, start):
    counts = [45720 + (86280 + t) / 86400 if "f" in time else t for t in range(60)]
    found = analyze(input="time;power\n" + "".join(f"{time.format(c)};300\n" for c in counts))
    assert found["minutes"]["start"] == start and warns(found, "time zone") == ("CST" in time)


def test_a_log_with_no_times_asks_for_the_interval():
    text = "".join(long(lambda t, g: f"GPU {g}   {watts(t, g):.3f}   N/A", DCGMI, 200)
                   for _ in "ab")
    found = analyze(input=text)
    assert [(d["name"], d["period"]) for d in found["devices"]] == [("stdin:0", None),
                                                                    ("stdin:1", None)]
    assert "--interval" in found["warnings"][0] and found["logs"][0]["rows_skipped"] == 0
    assert_is_the_job(analyze("-", "--interval=100ms", input=text))


def test_stray_quotes_move_no_added_time():
    lines = FORMATS["rocm-smi in a loop"].splitlines(True)
    for first in range(402, 1500, 200):
        lines[first] = '"' + lines[first]
        lines[first + 40] = lines[first + 40].replace(",", '"x,', 1)
    found = analyze(input="".join(lines))
    assert [job["period"] for job in found["jobs"]] == pytest.approx([2], rel=3e-3)
    assert found["logs"][0]["gaps"] == 0


def test_a_last_line_of_the_exporter_may_be_cut_short():
    found = analyze(input=FORMATS["dcgm-exporter in a loop"] + 'DCGM_FI_DEV_POWER_USAGE{gpu="0"} 4')
    assert_is_the_job(found)
    assert warns(found, "cut short")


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


def test_rows_under_one_time_need_an_index_or_a_count():
    write("log", wide(lambda t: f"{stamp(t)}\npower.draw [W]\n{watts(t, 0)}\n{watts(t, 1)}", ""))
    assert "--devices" in refusal("analyze", "log")
    assert_is_the_job(analyze("log", "--devices=2"))


def test_a_spreadsheets_time_of_day():
    found = analyze(input=wide(lambda t: f"{0.4 + t / 86400:.9f},{watts(t, 0)}", "time,power\n"))
    assert found["devices"][0]["period"] == pytest.approx(20, rel=1e-3)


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
    ("#Entity POWER\n" + "GPU-I 0 300.5\nGPU-I 1 300.5\n" * 9, "only partitions"),
    ("#Entity EPLMT\nID W\n" + "GPU 0 700.0\n" * 9, "no column looks like power"),
    (DCGMI + "GPU 0 300.5 0.9\n" * 9 + "#Entity SMACT POWER\nGPU 0 0.9 300.5\n", "other columns"),
    ("t,power (W)\n0,40\n1,41\nt,power (kVA)\n2,4\n", "unit of"),
    ("t,power (kW)\n0,4\n1,5\nt,power\n2,4000\n", "had a unit before"),
    ("t,power\n0,40\n1,41\nt,power (kW)\n2,4\nt,power\n3,40\n", "had a unit before"),
    ("t (ms),power\n0,40\n1000,41\nt,power\n2,40\n", "had a unit before"),
    ("t_s,a_w\n0,40\n1,41\nt_ms,a_kw\n2000,0.04\n", "other columns"),
    ("".join(f"{t},4{t % 3}.5\n" for t in range(9)) + "t,power [mW]\n9,40500\n", "read as watts"),
    ("time,V,I,P\n0,230.5,1.5,345.1\n1,230.1,1.6,368.1\n", "could be any of"),
    ("t,node (W),a (W),b (W)\n0,700,300,400\n1,710,300,410\n", "could be any of"),
    ("t,node (W),a (W),b (W)\n0,990,300,400\n1,999,300,410\n", "could be any of"),
    ("t,psu,in (W),out (W)\n" + "0,a,300,280\n0,b,310,290\n" * 9, "could be any of"),
    (wide(lambda t: f"{1775009097 + t},0, 300.5\n1, 310.5", "time,index,power\n"), "2 cells"),
    ("time,gpu,metric,value\n" + "0,0,power,300\n0,0,temp,40\n" * 9, "several quantities"),
    ("\n==============NVSMI LOG==============\n", "nvidia-smi -q, which is not read; log"),
    ("Mon Mar 15 09:00:00 2027\n| Fan  Temp  Pwr:Usage/Cap |\n", "--query-gpu"),
    ("03-15-2027 09:00:00 RAM 9/80MB EMC_FREQ 5%@800 VDD_IN 9000mW/6500mW\n", "tegrastats"),
    ("GPU[0] : Average Graphics Package Power (W): 35.0\n", "amd-smi monitor"),
    ('{"time": 1, "power_w": 250.5}\n' * 3, "JSON lines"),
    (b"\xef\xbb\xbftime,power,\xb0C\n0,40,7\n1,41,7\n", "marked as UTF-8"),
    (b"\x1f\x8b\x08\x00", "compressed"),
])
def test_refusals(text, message):
    assert message in refusal("analyze", write("log", text), "-o", "out.h5")


def test_a_poll_that_is_held_up_halfway_is_kept():
    found = analyze(input=long(
        lambda t, g: f"{t / 10 + g * (0.08 if t == 99 else 0.002):.3f}, {watts(t, g):.2f} W"))
    assert_is_the_job(found)
    assert found["logs"][0]["readings_missing"] == 0
