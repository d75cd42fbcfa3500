import pytest
from conftest import capsync, load, refusal, write

CLEAN = ("name,period,duty,compute_power\n"
         "a,1.5,0.7,120000\nb,2.25,0.6,90500.5\nb,2.25,0.6,90500.5\n")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def phases(text):
    capsync("run", "--set", "fleet.file=" + write("fleet.csv", text), "--set", "record.phases=on",
            "--set", "run.duration=20", "-o", "out.h5", "--force")
    return load("out.h5")["dde_phase"].tolist()


@pytest.mark.parametrize("text", [
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace(",", "\t").encode("utf-16"),
    CLEAN.replace("a,", "\xe4,").encode("cp1252"),
    CLEAN.encode() + b"\0\0\0",
    CLEAN.replace(",", "   "),
    CLEAN.replace(",", " , ").upper().rstrip(),
    CLEAN.replace("a,", '"a, the ""first""",').replace("1.5", '"1.5"'),
    CLEAN.replace("120000", '"120,000"'),
    "Fleet by period,,,\nExported today\n\n" + CLEAN.replace("\nb", "\n,,,\n# two\nb", 1),
    CLEAN + "Total,6,,301001\n",
    "sep=;\n" + GERMAN,
    GERMAN.replace("90500", "90.500").replace("120000", "120 000"),
    "Compute Power [kW],Duty (%),Count,period_ms\n120,70,1,1500\n90.5005,60,2,2250\n",
    "count,period,duty,compute_power\n1,1500 ms,70%,120 kW\n2,2.25 s,0.6,90500.5 W\n",
])
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert phases(text) == phases(CLEAN)


def test_one_column_may_have_decimal_commas():
    assert phases("period\n1,5\n2,25\n") == phases("period\n1.5\n2.25\n")


def test_a_unit_in_brackets_does_not_hide_the_comma_after_it():
    assert phases("period (s),notes\n1.5,a\n2.25,b\n") == phases("period\n1.5\n2.25\n")


@pytest.mark.parametrize("text, words", [
    (CLEAN.replace("0.6", "1.6", 1), "fleet.csv:3: duty: 1.6 is out of range"),
    (CLEAN.replace("1.5", "soon"), "fleet.csv:2: period: 'soon' is not a finite number"),
    (CLEAN.replace("1.5", "NaN"), "not a finite number"),
    (CLEAN.replace("0.7", ""), "fleet.csv:2: duty: the cell is empty"),
    (CLEAN.replace("1.5", "1,5"), "the row has 5 cells but the header has 4"),
    (CLEAN.replace("duty", "dutty"), "did you mean 'duty'"),
    (CLEAN.replace("duty", "period"), "two 'period' columns"),
    (CLEAN.replace("period", "period (kW)"), "wrong unit"),
    (CLEAN.replace("120000", "120"), "below fleet.comm_power"),
    (CLEAN.replace("a,", '"a,'), "never closes"),
    ("period;compute_power\n2;120.000\n", "ambiguous"),
    ("period,compute_power,comm_power\n1,5,6\n", "fleet.csv:2: compute_power (5 W) is below"),
    ("period,count\n1,2\n#N/A,3\n", "#N/A"),
    ("period,count\n#VALUE!,2\n1,3\n", "#VALUE!"),
    ("period,count\n1,1e9\n1,1e9\n", "2000000000 jobs; the limit"),
    ("period\n", "no jobs"),
    ("1,2\n", "no header row"),
    ("", "no header row"),
    (b"\xef\xbb\xbf" + CLEAN.replace("a,", "\xe4,").encode("cp1252"), "marked as UTF-8"),
    (b"PK\3\4", "spreadsheet"),
])
def test_a_bad_file_is_refused_with_its_cause(text, words):
    assert words in refusal("run", "--set", "fleet.file=" + write("fleet.csv", text))
