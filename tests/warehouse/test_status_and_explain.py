"""`bench status` and `bench explain`."""

import gzip
import json
import zipfile

import duckdb
import pytest

import benchhouse
from benchhouse import BenchError


def test_status(loaded):
    loaded.write("logs/b.csv", "benchmark,value,unit\nparse,3,ms\nparse,oops,ms\n")
    loaded.write("logs/notes.txt", "nothing")
    loaded.load("logs")
    [found] = json.loads(loaded.bench("status", "--format", "json").stdout)
    expected = {"files": 2, "skipped_files": 1, "runs": 2, "series": 2, "samples": 5, "errors": 1, "faults": []}
    expected |= {"size_bytes": loaded.db.stat().st_size, "first_run_at": "2001-09-09 01:46:40", "is_current": True}
    assert {key: found[key] for key in expected} == expected


def test_status_of_an_empty_warehouse(house):
    assert house.bench("views", "sync").returncode == 0
    done = house.bench("status")
    assert done.returncode == 0
    assert "Last load  never" in done.stdout


def test_status_finds_orphans_repeats_and_lost_views(loaded):
    with duckdb.connect(loaded.db) as con:
        con.execute("DELETE FROM stored_series WHERE benchmark = 'parse'; INSERT INTO stored_runs FROM stored_runs")
        con.execute("DROP VIEW files_v1")
    done = loaded.bench("status")
    assert done.returncode == 1
    assert "stored_samples: 3 rows with a series_id that is not in stored_series." in done.stdout
    assert "runs_v1: its grain (run_id) repeats for 1 value." in done.stdout
    assert "files_v1: cannot be read" in done.stdout


def lines_of(house, benchmark, **options):
    found = benchhouse.explain(benchmark, db=house.db, **options)
    return [(each.line, each.source) for trace in found.results for each in trace.samples]


def test_explain_leads_to_the_lines(loaded):
    shown = loaded.bench("explain", "parse").stdout
    assert "Result: 2.00000 ms, the median of 3 repeats" in shown
    assert "logs/a.csv:4  parse,6,ms" in shown
    rows = json.loads(loaded.bench("explain", "p*", "--format", "json").stdout)
    assert [(row["result"], row["raw_value"], row["line"]) for row in rows] == [
        (0.002, 1, 2),
        (0.002, 2, 3),
        (0.002, 6, 4),
        (0.01, 10, 5),
    ]


def test_explain_shows_a_line_only_from_the_file_that_was_loaded(loaded):
    path = loaded.folder / "logs/a.csv"
    path.write_text(path.read_text() + "more,1,ms\n")
    assert lines_of(loaded, "print") == [(5, "print,10,ms")]
    path.write_text(path.read_text().replace("10", "99"))
    assert lines_of(loaded, "print") == [(5, None)]
    path.unlink()
    assert benchhouse.explain("print", db=loaded.db).unavailable == ["logs/a.csv"]


def test_explain_picks_runs_and_params(loaded):
    loaded.load(loaded.write("b.csv.gz", gzip.compress(b"benchmark,value,unit,size\nprint,7,ms,\nprint,8,ms,big\n")))
    assert sorted(lines_of(loaded, "print")) == [(2, "print,7,ms,"), (3, "print,8,ms,big")]
    assert lines_of(loaded, "print", where={"size": "big"}) == [(3, "print,8,ms,big")]
    assert lines_of(loaded, "print", run="latest~1") == lines_of(loaded, "print", run="logs") == [(5, "print,10,ms")]


def test_explain_picks_by_label_as_compare_does(house):
    for value, gpu in enumerate(["a100", "h100"]):
        house.load(house.write(f"{gpu}.csv", f"benchmark,value\nsort/n=8,{value}\n"), labels={"gpu": gpu}, branch=gpu)
    for where in {"gpu": "h100"}, {"branch": "h100", "n": "8"}:
        assert lines_of(house, "sort*", run=".", where=where) == [(2, "sort/n=8,1")]


def test_explain_shows_no_secret_that_loading_hides(house):
    house.write("a.csv", "benchmark,value\nserve --api-key sk-hidden,1\npassword_hash,2\n")
    house.write("b.csv", "Nightly\nbenchmark;value;api_key\nask;1;sk-hidden\n")
    house.load()
    assert lines_of(house, "serve*") == [(2, "serve --api-key ***,1")]
    shown = house.bench("explain", "*").stdout
    assert "b.csv:3" in shown
    assert "hidden" not in shown


def test_explain_marks_the_summary_that_was_used(house):
    house.load(
        house.write("single_infer_analysis.log", "relu:\n->CPU:\n min: 1\n mean: 3\n median:2\n max: 9\n std: 4\n")
    )
    [trace] = benchhouse.explain("relu", db=house.db).results
    assert [(each.statistic, each.source) for each in trace.samples if each.used] == [("median", "median:2")]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("prase", {}, "Did you mean parse"),
        ("parse", {"metric": "nope"}, "no metric 'nope'"),
        ("parse", {"metric": ["value", "nope"]}, "no metric 'nope'"),
        ("parse", {"where": {"a": "b"}}, "No series of parse has a=b"),
    ],
)
def test_explain_says_what_did_not_match(loaded, name, options, message):
    with pytest.raises(BenchError, match=message):
        lines_of(loaded, name, **options)


def test_explain_reads_inside_archives(house):
    with zipfile.ZipFile("logs.zip", "w") as archive:
        archive.writestr("night/a.csv", "benchmark,value\nparse,1\n")
    house.load("logs.zip")
    assert lines_of(house, "parse") == [(2, "parse,1")]


def test_a_damaged_file_gets_a_message(loaded):
    content = loaded.db.read_bytes()
    for damaged in content[: len(content) // 2], content.replace(b"logs/a.csv", b"logs/x.csv"):
        loaded.db.write_bytes(damaged)
        for command in ["status"], ["load", "logs"]:
            done = loaded.bench(*command)
            assert done.returncode == 2
            assert "warehouse.duckdb cannot be" in done.stderr
