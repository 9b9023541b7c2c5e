import json
import random
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

HEADER = "commit,time,benchmark,threads,metric,value,unit\n"
ROWS = [
    "a1,2024-03-14,sort,4,latency,1.5,ms\n",
    "a1,2024-03-14,sort,4,latency,2.5,ms\n",
    "a1,2024-03-14,scan,1,rate,1200.25,MB/s\n",
    "b2,2024-03-15,sort,4,latency,3000,us\n",
]
RESULTS = """SELECT commit_sha, started_at, benchmark, params, metric, unit, better, n, value
             FROM results JOIN runs USING (run_id) ORDER BY ALL""".replace(
    "commit_sha, started_at", "runs.commit_sha, runs.started_at"
)
EXPECTED = [
    ("a1", datetime(2024, 3, 14), "scan", '{"threads":"1"}', "rate", "B/s", "higher", 1, 1200.25e6),
    ("a1", datetime(2024, 3, 14), "sort", '{"threads":"4"}', "latency", "s", "lower", 2, 0.002),
    ("b2", datetime(2024, 3, 15), "sort", '{"threads":"4"}', "latency", "s", "lower", 1, 0.003),
]
CSV = HEADER + "".join(ROWS)
OBJECTS = [dict(zip(HEADER.strip().split(","), row.strip().split(","), strict=True)) for row in ROWS]
OBJECTS = [{**row, "threads": int(row["threads"]), "value": float(row["value"])} for row in OBJECTS]
SAVED = {
    "clean": CSV,
    "no final line end": CSV.rstrip(),
    "german": CSV.replace(",", ";").replace(".", ",").replace("1200", "1.200").replace("2024-03-14", "14.03.2024"),
    "title and gaps": "Results,,\n\n" + HEADER.upper() + ",,,,,,\n\n".join(ROWS),
    "spare cells": HEADER + "".join(ROWS).replace("\n", ",,\n"),
    "spaces and quotes": CSV.replace(",", ", ").replace("sort", '"sort"'),
    "concatenated": HEADER + HEADER.join(ROWS),
    "tabs in utf-16": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "epoch": CSV.replace("2024-03-14", "1710374400").replace("2024-03-15", "1710460800000"),
    "json lines": "\n".join(map(json.dumps, OBJECTS)),
    "fenced json lines": "```json\n// results\n" + "\n".join(map(json.dumps, OBJECTS)) + "\n```\n",
    "whole numbers from pandas": CSV.replace(",4,", ",4.0,"),
    "json array": json.dumps(OBJECTS, indent=1),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_results(house, form):
    house.write("results.txt", SAVED[form])
    assert house.load().problems == []
    assert house.rows(RESULTS) == EXPECTED


def test_parquet(house):
    rows = [{**row, "time": datetime.fromisoformat(row["time"])} for row in OBJECTS]
    pq.write_table(pa.Table.from_pylist(rows), house.folder / "results.parquet")
    assert house.load().problems == []
    assert house.rows(RESULTS) == EXPECTED


def test_a_file_that_gains_runs_anywhere_counts_each_once(house):
    chance = random.Random(1)
    rows = []
    for day in chance.sample(range(1, 20), 4):
        rows += [f"c{day},2024-03-{day:02},b{index % 3},1,t,{chance.random()},s\n" for index in range(6)]
        chance.shuffle(rows)
        house.write("history.csv", HEADER + "".join(rows))
        house.load()
        assert house.rows("SELECT count(*), count(DISTINCT run_id) FROM samples") == [(len(rows), len(rows) // 6)]


def test_files_with_the_same_commit_and_other_numbers_are_all_kept(house):
    house.write("one.csv", HEADER + ROWS[0])
    house.write("two.csv", HEADER + ROWS[1])
    house.load()
    assert house.rows("SELECT raw_value FROM samples ORDER BY 1") == [(1.5,), (2.5,)]


def test_numbered_runs_are_in_order_whatever_the_order_of_rows(house):
    house.write("t.csv", "run,benchmark,value\n10,a,3\n2,a,1\n9,a,2\n")
    house.load()
    assert house.rows("SELECT run FROM stored_runs ORDER BY sequence") == [("2",), ("9",), ("10",)]


def test_bad_rows_are_problems_at_their_lines(house):
    text = 'benchmark,value,better\n"two\nlines",1,\na,fast,\na,2\n,3,\na,NaN,\na,4,up\na,,\n# note\nb,5,Higher\n'
    house.write("t.csv", text)
    summary = house.load()
    assert sorted((each.line, each.kind) for each in summary.problems) == [
        (4, "damaged"), (5, "damaged"), (6, "damaged"), (7, "not_finite"), (8, "damaged"),
    ]  # fmt: skip
    assert house.rows("SELECT line, value, better FROM samples ORDER BY 1") == [(2, 1, None), (11, 5, "higher")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("benchmark;value\na;1,234\n", "could be 1234 or 1.234"), ("benchmark,value,time\na,1,01/02/2024\n", "day first")],
)
def test_ambiguity_is_refused_with_its_cause(house, text, cause):
    house.write("t.csv", text)
    [problem] = house.load().problems
    assert problem.line == 2 and cause in problem.message


def test_our_own_output_is_not_loaded_back(house):
    house.write("t.csv", CSV)
    house.load()
    for view in ("results", "samples"):
        house.write(f"{view}.csv", house.bench("sql", f"FROM {view}", "--format", "csv").stdout)
    skipped = [each.path for each in house.load().files if "own output" in (each.detail or "")]
    assert skipped == ["results.csv", "samples.csv"]
    assert house.value("SELECT count(*) FROM samples") == 4


@pytest.mark.parametrize(("last", "kept"), [("17.25", 61), ("17.2", 60), ("1", 60)])
def test_a_last_number_unlike_all_the_others_was_cut(house, last, kept):
    house.write("t.csv", "benchmark,value\n" + "a,12.50\n" * 60 + f"a,{last}")
    assert house.load().ok == (kept == 61)
    assert house.value("SELECT count(*) FROM samples") == kept


def test_two_spellings_of_one_name_are_one_series(house):
    house.write("t.csv", "benchmark,value\ncaf\u00e9 au lait,1\ncafe\u0301\u00a0au lait,3\n")
    house.load()
    assert house.rows("SELECT benchmark, n FROM results") == [("caf\u00e9 au lait", 2)]


def test_rows_appended_under_another_commit_are_a_run_with_their_series(house):
    start = "run,benchmark,value\n1,a,1\n"
    house.write("t.csv", start)
    house.load(commit="c1")
    house.write("t.csv", start + "2,a,2\n2,b,3\n")
    house.load(commit="c2")
    assert house.rows("SELECT commit_sha, benchmark, value FROM results JOIN runs USING (run_id) ORDER BY ALL") == [
        ("c1", "a", 1),
        ("c2", "a", 2),
        ("c2", "b", 3),
    ]


def test_lines_and_quoted_line_ends_across_blocks(house, monkeypatch):
    monkeypatch.setattr("benchhouse.inputs.entry._BLOCK", 9_001)
    house.write("t.csv", "benchmark,value\n" + "".join(f'"a\nb",{2 * row}\n' for row in range(1, 9000)))
    assert house.load().problems == []
    assert house.rows("SELECT count(*), bool_and(line = value) FROM samples") == [(8999, True)]


@pytest.mark.parametrize("loads", [[["old.csv", "new.csv"]], [["old.csv"], ["new.csv"]], [["new.csv"], ["old.csv"]]])
@pytest.mark.parametrize(("old", "new"), [("higher", "lower"), ("lower", "higher")])
def test_the_newest_run_says_which_direction_is_better(house, loads, old, new):
    house.write("old.csv", f"time,benchmark,value,better\n2024-01-01,a,1,{old}\n")
    house.write("new.csv", f"time,benchmark,value,better\n2024-01-02,a,2,{new}\n")
    for paths in loads:
        house.load(*paths)
    assert house.rows("SELECT better FROM series") == [(new,)]


def test_neither_direction_overrules_the_unit(house):
    house.load(house.write("a.csv", "benchmark,value,unit,better\na,1,ms,neither\n"))
    assert house.rows("SELECT unit, better FROM series") == [("s", None)]
