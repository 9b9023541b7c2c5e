"""The general harnesses on real files, whole and damaged."""

import csv
import random

import pytest

from support import ROOT

FOLDERS = (
    "asv benchmarkdotnet bmf cargo-bench catch2 criterion gab-custom gab-datajs gbench-console gbench-json go "
    "go-benchstat history hyperfine jmh pytest-benchmark"
)
CASES = "go google-benchmark-console cargo-bench catch2"


def test_every_known_fact_is_found(shared, house):
    root = shared / "samples" / "harnesses"
    house.load(*(root / name for name in FOLDERS.split()))
    found = {}
    for path, benchmark, value in house.rows("SELECT DISTINCT path, benchmark, raw_value FROM samples"):
        found.setdefault((path.partition("harnesses/")[2], value), []).append(benchmark)
    facts = csv.DictReader((root / "FACTS.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    facts = [fact for fact in facts if fact["file"].split("/")[0] in FOLDERS.split() and fact["value"]]
    assert len(facts) > 100
    for fact in facts:
        case = fact["case"].partition(":")[0].replace("_Sleep", ".Sleep") if "dotnet" in fact["file"] else fact["case"]
        names = found.get((fact["file"], float(fact["value"].replace(",", ""))), [])
        assert any(name.endswith(case) or case.rpartition("-")[0] == name for name in names), fact
    assert house.rows("SELECT path, message FROM problems WHERE kind IN ('damaged', 'unreadable')") == []


@pytest.mark.parametrize("case", CASES.split())
def test_a_cut_file_gives_no_new_number(case, house):
    rng = random.Random(case)
    for path in (ROOT / "tests" / "cases" / case / "input").iterdir():
        content = path.read_bytes()
        house.write(f"whole/{path.name}/file", content)
        for length in rng.sample(range(len(content)), 100):
            house.write(f"cut/{path.name}/{length}", content[:length])
    house.load("whole")
    query = "SELECT line, metric, raw_value, raw_unit FROM samples"
    whole = set(house.rows(query))
    house.db = house.folder / "cut.duckdb"
    house.load("cut")
    assert house.value("SELECT count(*) FROM runs") > 1
    assert set(house.rows(query)) <= whole
    assert house.rows("SELECT path, message FROM problems WHERE message LIKE '%loader expects%'") == []


def test_asvs_list_of_benchmarks_is_not_called_unknown(house, shared):
    summary = house.load(shared / "samples/harnesses/asv/plasmapy")
    [reason] = [each.detail for each in summary.files if each.outcome == "skipped"]
    assert "read along with its result files" in reason
