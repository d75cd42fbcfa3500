"""Seeded random scenarios that between them reach every method, law, sensor and input file."""
import json
import random
from pathlib import Path


def fleet_file(dice, name, domains):
    columns = {"period": lambda: dice.uniform(1.8, 2.2), "count": lambda: dice.randint(1, 30)}
    optional = {"duty": lambda: dice.uniform(0.4, 0.8), "jitter": lambda: dice.uniform(0, 0.05),
                "compute_power": lambda: dice.uniform(6e4, 2e5), "phase": dice.random,
                "comm_power": lambda: dice.uniform(1e4, 5e4),
                "priority": lambda: dice.randint(0, 2)}
    if domains:
        optional["domain"] = lambda: dice.choice(domains)
    columns.update({key: draw for key, draw in optional.items() if dice.random() < 0.4})
    rows = [",".join(str(draw()) for draw in columns.values()) for _ in range(dice.randint(2, 30))]
    Path(name).write_text("\n".join([",".join(columns), *rows]) + "\n")
    return name


def background_file(dice, name):
    Path(name).write_text("time,power\n" + "".join(
        f"{time},{dice.uniform(0, 2e6)}\n" for time in range(0, 400, 7)))
    return name


def random_loop(dice, law):
    keys = {"throttle.delay": dice.choice([0, "1 ms", f"{dice.uniform(0.005, 0.1)} T",
                                           *[f"{dice.uniform(0.1, 1.5)} T"] * 3, "0.75 T"])}
    if law != "linear":
        keys["throttle.cap"] = f"{dice.uniform(60, 95)}%"
    if law == "cap" and dice.random() < 0.3:
        keys["throttle.band"] = "20%"
    if law == "dimmer":
        keys.update({"sensor.poll": dice.uniform(0.3, 2), "sensor.window": dice.choice([0, 3]),
                     "dimmer.step": dice.choice([0.01, 0.07])})
        if dice.random() < 0.4:
            keys.update({"dimmer.outage_at": "13.3 T", "dimmer.outage_length": "4 T"})
    elif dice.random() < 0.3:
        sensor = {"sensor.lags": [0.1, 0.3], "sensor.window": 0.7, "sensor.poll": 0.37}
        keys.update(dice.sample(sorted(sensor.items()), dice.randint(1, 3)))
    return keys


def random_extras(dice, name):
    return [
        (0.3, {"fleet.jitter": dice.choice([0.01, 0.3])}),
        (0.3, {"start.phases": dice.choice(["even", "aligned", "aligned"])}),
        (0.15, {"kick.at": f"{dice.uniform(0, 19)} T", "kick.fraction": 0.6}),
        (0.2, dice.choice([{"scatter.detune": 0.1}, {"scatter.timetable": 0.2}])),
        (0.15, {"smoother.floor": 0.6, "smoother.overhead": dice.choice([0, 0.03])}),
        (0.15, {"background.file": background_file(dice, f"{name}-load.csv")}),
        (0.15, {"background.power": "1 MW"}),
        (0.2, {"limits.swing": "10 MW", "limits.ramp": "9 MW/s"}),
        (0.2, {"record.harmonics": 7}),
        (0.1, {"record.job_power": True}),
        (0.2, {"throttle.coverage": 0.6}),
        (0.15, {"models": ["dde", "averaged", "onset"]}),
        (0.25, {"continuation": dice.choice([{"throttle.max_slowdown": [0.3, 0.6, 0.9]},
                                             {"throttle.delay": ["0.3 T", "0.9 T"]},
                                             {"fleet.comm_power": ["20 kW", "40 kW"]}])}),
    ]


def random_waveform(dice):
    lengths = [dice.choice([0.02, 1, 1, 2]) for _ in range(dice.randint(2, 7))]
    return {"shares": [length / sum(lengths) for length in lengths],
            "levels": [1, *(dice.choice([0, 0.3, 0.8]) for _ in lengths[1:])],
            "susceptibility": [dice.choice([0, 0.4, 0.7, 1]) for _ in lengths]}


def make_jobs_real(dice, keys):
    """Adds stages and pauses, and to a fleet file starts and stops."""
    if "fleet.file" not in keys:
        keys["waveform"] = random_waveform(dice)
        if "models" not in keys and dice.random() < 0.5:
            keys["pause"] = {"every": dice.choice([3, "17 s"]), "length": dice.choice([0.01, 3])}
        return
    keys.pop("models", None)
    path = Path(keys["fleet.file"])
    header, *rows = path.read_text().splitlines()
    lines = [f"{header},shares,levels,susceptibility,pause_every,pause_length,start,stop"]
    for row in rows:
        lists = [" ".join(map(str, items)) for items in random_waveform(dice).values()]
        times = [dice.choice(["", str(dice.uniform(low, low + 20))]) for low in (0, 21)]
        if "continuation" in keys or len(lines) == 1:
            times = ["", ""]
        lines.append(",".join([row, *dice.choice([lists, lists, ["", "", ""]]),
                               dice.choice([",", "4,1.5", "9 s,0.2"]), *times]))
    path.write_text("\n".join(lines) + "\n")


def write_random_scenario(seed, real_jobs=False):
    """Writes a scenario and its input files into the current folder, and returns its name."""
    dice, name = random.Random(seed), f"random-{seed}"
    law = dice.choice(["linear", "linear", "cap", "cap", "dimmer"])
    keys = {"run.seed": seed, "run.duration": f"{dice.uniform(20, 60)} T", "throttle.law": law,
            "run.method": dice.choice(["auto", "grid"]), "throttle.gain": dice.uniform(0.1, 2),
            "throttle.power_exponent": dice.choice([0, 0, 1, 3]),
            "record.phases": True, "record.series": True, **random_loop(dice, law)}
    has_domains = dice.random() < 0.25
    if has_domains:
        keys["domains"] = [{"name": "hall"}, *(
            {"name": leaf, "parent": "hall", "count": count, **random_loop(dice, law)}
            for leaf, count in [("east", 2), ("west", 1)])]
    if dice.random() < 0.35:
        keys["fleet.file"] = fleet_file(dice, f"{name}.csv", ["east", "west"] * has_domains)
    else:
        keys.update({"fleet.jobs": dice.choice([1, 7, 40, 300, 1000, 5000, 20000]),
                     "fleet.spread": dice.choice([0, 0.002, 0.02, 0.08])})
    for chance, extra in random_extras(dice, name):
        if dice.random() < chance:
            keys.update(extra)
    if has_domains or law == "dimmer" or any(
            key in keys for key in ["kick.at", "scatter.timetable", "smoother.floor",
                                    "background.file"]):
        keys.pop("models", None)
    if keys.get("fleet.jobs", 0) > 1000:
        keys.pop("models", None)
        keys.pop("record.job_power", None)
    if real_jobs:
        make_jobs_real(dice, keys)
    Path(f"{name}.yaml").write_text(json.dumps(keys))
    return f"{name}.yaml"
