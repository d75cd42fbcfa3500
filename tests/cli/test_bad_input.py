import resource

import pytest
from conftest import capsync, refusal, write


@pytest.mark.parametrize("text, words", [
    ("throttle:\n  gain: 1\n  dealy: 1 s\n",
     "s.yaml:3: unknown key 'throttle.dealy'; did you mean 'throttle.delay'?"),
    ("throtle: {delay: 1}", "did you mean 'throttle.delay'"),
    ("delay: 1", "did you mean 'throttle.delay'"),
    ("fleet: {duty: 1.2}", "fleet.duty: 1.2 is out of range; it must be above 0 and below 1"),
    ("throttle: {delay: -1 s}", "throttle.delay: -1 s is out of range"),
    ("throttle: {gain: .nan}", "throttle.gain: '.nan' is not a finite number"),
    ("throttle: {delay: 5 kW}", "wrong unit 'kW'; use s, ms"),
    ("fleet:\n  duty: 0,7", "write it like 1234.5"),
    ("fleet: {jobs: 2.5}", "whole number"),
    ("fleet: {jobs: [1, 2]}", "lists of values go under 'sweep'"),
    ("fleet:\n  duty:\n", "the value is missing"),
    ("fleet: {duty: 0.5}\nfleet.duty: 0.6", "s.yaml:2: repeated key 'fleet.duty'"),
    ("run: {seed: 1}\nrun: {step: 1}", "repeated key 'run'"),
    ("fleet: {duty: 0.5", "broken YAML"),
    ("fleet:\n\tduty: 0.5", "not tabs"),
    pytest.param("fleet: " + "[" * 200000, "nested too deeply", id="deep"),
    ("fleet: &a {duty: *a}", "expected a value"),
    ("sweep: &a {sweep: *a}", "unknown key"),
    ("run: {seed: 1}\n---\nrun: {seed: 2}", "second YAML document"),
    ("- 1\n- 2", "expected lines of 'key: value'"),
    ("\0\1\2\3\0\0\1", "not text"),
    ("fleet: {comm_power: 1 MW}", "must be above fleet.comm_power"),
    ("fleet: {cutoff: none}", "needs a fleet.cutoff"),
    ("fleet: {file: absent.csv}", "cannot read 'absent.csv'"),
    ("throttle: {cap: 80%, delay: 1}", "state throttle.power_exponent"),
    ("throttle: {law: cap}", "set a throttle.cap"),
    ("{throttle: {power_exponent: 1}, run: {method: exact}}", "power_exponent of 0"),
    ("{sensor: {poll: 1}, run: {method: exact}}", "no sensor keys"),
    ("sensor: {lags: [1 s, -1 s]}", "sensor.lags: -1 s is out of range"),
    (f"sensor: {{lags: {list(range(1, 18))}}}", "the limit is 16"),
    ("sweep: {sensor.lags: [1, 2]}", "only a number or a choice"),
    ("start: {phases: file}", "phase column"),
    ("run: {transient: 500 T}", "leaves nothing"),
    ("run: {step: 1e-15, method: grid}", "raise run.step"),
    ("sweep: {fleet.duty: {from: 0.5, to: 1.5, count: 3}}", "1.5 is out of range"),
    ("sweep: {fleet.comm_power: [0, 1 MW, 1 kW]}", "at fleet.comm_power=1000000 W"),
    ("sweep: {throttle.delay: [1 s, 1 T]}", "mix T"),
    ("sweep: {throttle.gain: [1, 1.0]}", "listed twice"),
    ("sweep: {throttle.gain: {from: 0, to: 1, count: 3, scale: log}}", "cannot reach 0"),
    ("sweep: {throttle.gain: {from: 0, to: 1}}", "'count' or 'step'"),
    ("sweep: {record.harmonics: [1, 2]}", "sets the harmonic axis"),
    ("sweep: {fleet.jobs: {from: 1, to: 4, count: 3}}", "not whole numbers"),
    ("sweep: {run.seed: '1:100000:100000', throttle.gain: '0:1:100000'}", "limit is 1000000000"),
    ("record: {series: true, interval: T/1000}\nsweep: {run.seed: '1:1e8:1e8'}", "of space free"),
    ("{record: {series: true, interval: 1e-7}, run: {duration: 900}}", "would take"),
])
def test_a_bad_scenario_is_refused_with_its_cause(text, words):
    assert words in refusal("run", write("s.yaml", text), "-o", "out.h5")


def test_a_point_too_large_for_memory_is_refused():
    assert "of memory" in refusal("run", "--set", "fleet.jobs=1e9", "--set", "run.method=exact",
                                  "--set", "throttle.delay=200T")


@pytest.mark.optimised  # the address sanitizer cannot run under ulimit -v
def test_the_memory_limit_of_the_process_counts():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
    assert "of memory" in refusal("run", "--set", "fleet.jobs=2e7", preexec_fn=limit)


@pytest.mark.parametrize("arguments, words", [
    (["run", "-o", "absent/out.h5"], "cannot write 'absent/out.h5': No such file"),
    (["run", "-o", "."], "directory"),
    (["run", "-o", "/dev/null", "--force"], "not a regular file"),
    (["run", "--set", "throttle.gain"], "KEY=VALUE"),
    (["run", "--sweep", "throttle.gain=0:1"], "FROM:TO:COUNT"),
    (["run", "-j", "0"], "number of threads"),
    (["run", "--forse"], "did you mean '--force'"),
    (["run", "-o"], "needs a value"),
    (["rnu"], "did you mean 'run'"),
    (["show", "absent.h5"], "No such file"),
    (["keys", "nothing"], "there are models, fleet"),
    ([], "Usage"),
])
def test_bad_usage_is_refused(arguments, words):
    assert words in refusal(*arguments)


def test_an_input_is_never_overwritten():
    assert "is an input" in refusal("run", write("s.yaml", ""), "-o", "s.yaml", "--force")


def test_the_limits_lie_above_ten_million():
    assert "all valid" in capsync("run", "--set", "fleet.jobs=2e7", "--dry-run").stdout
    assert "cannot write" in refusal("run", "--sweep", "run.seed=1:2e7:2e7", "-o", "absent/x.h5")


def test_an_ignored_key_gets_a_warning():
    write("fleet.csv", "period,duty,colour\n1,0.5,red\n")
    scenario = "fleet:\n  file: fleet.csv\n  jobs: 5\n  duty: 0.3\nstart: {clusters: 2}"
    warnings = capsync("run", write("s.yaml", scenario)).stderr
    assert "s.yaml:3: fleet.jobs is ignored: fleet.file lists the jobs" in warnings
    assert "fleet.duty is ignored" in warnings and "start.clusters is ignored" in warnings
    assert "the column 'colour' is ignored" in warnings
