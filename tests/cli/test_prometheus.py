"""The answers of Prometheus to a range query."""
import json

import pytest
from conftest import refusal, write
from logs import analyze, warns

POWER = "DCGM_FI_DEV_POWER_USAGE"


def series(period, name=POWER, times=range(260), scale=1, **labels):
    values = [[1800000000 + t, str(scale * (400 if t % period < 6 else 100))] for t in times]
    return {"metric": {"__name__": name, **labels} if name else labels, "values": values}


def answer(*result, **options):
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}},
                      **options)


def gpus(times=range(260), **options):
    return [series(period, times=times, Hostname="n1", gpu=str(gpu), **options)
            for gpu, period in enumerate((10, 13))]


FORMS = {
    "plain": answer(*gpus()),
    "indented, with CRLF": "\ufeff" + answer(*gpus(), indent=2).replace("\n", "\r\n"),
    "only its result": json.dumps(gpus()),
    "in parts that overlap": answer(*gpus(range(140))) + "\n" + answer(*gpus(range(130, 260))),
    "with partitions": answer(*gpus(GPU_I_ID="1"), *gpus(GPU_I_ID="2")),
    "with a change of pod": answer(*gpus(range(99, 260), pod="a"), *gpus(range(105), pod="b")),
    "among other metrics": answer(
        *gpus(name="DCGM_FI_DEV_POWER_MGMT_LIMIT", scale=2), *gpus(scale=0.9),
        *gpus(name=POWER + "_INSTANT"), *gpus(name="DCGM_FI_DEV_GPU_TEMP", scale=0.1)),
    "of another exporter": answer(*gpus(name="nvidia_gpu_power_usage_milliwatts", scale=1000)),
    "of a sum": answer(*gpus(name=None)),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(form):
    found = analyze(write("a.json", FORMS[form]))
    assert [(d["name"], d["period"], d["compute_power"]) for d in found["devices"]] == [
        ("a:n1:0", pytest.approx(10), 400), ("a:n1:1", pytest.approx(13), 400)]
    assert (found["fleet"]["power_peak"], found["logs"][0]["interval"]) == (800, 1)
    assert warns(found, "nothing says") == (form == "of a sum")


def test_gpus_that_share_a_name_are_told_apart():
    found = analyze(input=answer(*(series(10, Hostname="localhost", gpu="0", UUID=f"GPU-{i}")
                                   for i in range(2))))
    assert [d["name"] for d in found["devices"]] == ["stdin:localhost:0", "stdin:localhost:0#2"]


def test_a_metric_and_its_unit_can_be_named():
    text = answer(series(10, "a_watts"), series(13, "b_load"))
    device, = analyze("--power=b_*", "--unit=kW", input=text)["devices"]
    assert (device["period"], device["compute_power"]) == pytest.approx((13, 4e5))


def test_values_that_are_no_numbers_are_missing():
    found = analyze(input=FORMS["plain"].replace('"400"', '"NaN"', 1).replace('"100"', '"+Inf"', 1))
    assert found["logs"][0]["readings_missing"] == 2


@pytest.mark.parametrize("text, message", [
    (answer(), "is empty"),
    (answer(series(10, "DCGM_FI_DEV_GPU_UTIL")), "none of power"),
    (answer(series(10, "node_watts"), series(10, "cpu_watts")), "could be 'node_watts' or"),
    ('{"status": "error", "errorType": "bad_data", "error": "too many points"}', "too many points"),
    (FORMS["plain"][:900], "cut short"),
    (FORMS["plain"].replace("1800000007", "null"), "no time"),
    ('[{"gpu": 0, "power": 300}]', "not an answer of Prometheus"),
], ids=range(7))
def test_refusals(text, message):
    assert message in refusal("analyze", write("a.json", text))


@pytest.mark.parametrize("labels, scale", [
    (dict(instance="n1:9400", job="b"), 1.01), (dict(instance="n1:9400", UUID="GPU-1"), 1.01),
    (dict(instance="10.0.0.1:9400"), 1)])
def test_a_gpu_that_may_be_scraped_twice_is_pointed_out(labels, scale):
    first = series(10, gpu="0", instance="n1:9400")
    assert warns(analyze(input=answer(first, series(10, scale=scale, gpu="0", **labels))), "scrape")
    assert not warns(analyze(input=answer(*gpus())), "scrape")
