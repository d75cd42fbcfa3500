"""--points: a table with one point a row."""
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import TINY, capsync, load, refusal, same_data, write

CLEAN = "throttle.delay,throttle.gain,start.phases\n0.5,0.25,even\n1.5,1.5,random\n0.5,2,aligned\n"


def solve(text, *options, output="x.h5"):
    capsync("run", *TINY, "--points", write("points.csv", text), *options, "-o", output)
    return load(output)


def test_a_row_is_the_point_that_its_keys_set():
    data = solve(CLEAN, "--sweep=run.seed=1,2")
    assert data["row_throttle_gain"][:, 0].tolist() == [0.25, 1.5, 2]
    capsync("run", *TINY, "--set=throttle={delay: 1.5, gain: 1.5}", "--set=start.phases=random",
            "--set=run.seed=2", "-o", "one.h5")
    assert np.array_equal(data["dde_r"][1, 1], load("one.h5")["dde_r"])


@pytest.mark.parametrize("text", [
    "\ufeffMy design\r\n\r\nThrottle.Delay;THROTTLE_GAIN;start.phases;note\r\n"
    "0,5;0,25;Even;first\r\n1,5;1,5;random;\r\n\r\n0,5;2;aligned;=1+1\r\n",
    "throttle.delay (ms)\tthrottle.gain\tstart.phases\n500\t0.25\teven\n1500\t1.5\trandom\n"
    "0.5 s\t2\taligned\n",
])
def test_a_table_as_people_save_it_reads_like_a_clean_one(text):
    assert np.array_equal(solve(text)["dde_r"], solve(CLEAN, output="clean.h5")["dde_r"])


def test_it_shards_reruns_and_is_reused_like_any_sweep():
    solve(CLEAN)
    for shard in "01":
        solve(CLEAN, f"--shard={shard}/2", output=f"part-{shard}.h5")
    capsync("merge", "-o", "merged.h5", "part-0.h5", "part-1.h5")
    capsync("run", "x.h5", "-o", "again.h5")
    assert same_data("x.h5", "merged.h5") and same_data("x.h5", "again.h5")
    header, *rows = CLEAN.splitlines()
    longer = write("more.csv", "\n".join([header, "1,1,even", *reversed(rows)]))
    done = capsync("run", *TINY, "--points", longer, "--reuse=x.h5", "-o", "more.h5")
    assert "Solved 1 point" in done.stdout
    assert np.array_equal(load("more.h5")["dde_r"][:0:-1], load("x.h5")["dde_r"])


def test_it_is_shown_and_drawn_against_its_columns():
    solve(CLEAN)
    shown = json.loads(capsync("show", "x.h5", "dde_power_std", "--json").stdout)
    assert shown["axes"]["row"]["values"] == [1, 2, 3]
    capsync("plot", "x.h5", "-o", "x.svg")
    assert "aligned" in Path("x.svg").read_text()


@pytest.mark.parametrize("text, why", [
    ("throttle.gain,throttle.dely\n1,1\n", "throttle.delay"),
    ("throttle.gain,throttle_gain\n1,1\n", "two columns"),
    ("throttle.gain\n", "no rows"),
    ("throttle.gain,fleet.duty\n#DIV/0!,0.5\n1,0.5\n", "#DIV/0!"),
    ("a,b\n1,2\n", "no heading is a key"),
    ("throttle.gain,fleet.duty\n1,0.5\n1,\n", "points.csv:3"),
    ("throttle.gain,fleet.duty\n1,7\n", "fleet.duty"),
    ("throttle.delay\n1 s\n0.5 T\n", "unit"),
])
def test_a_bad_table_is_refused_with_its_cause(text, why):
    assert why in refusal("run", "--points", write("points.csv", text))
