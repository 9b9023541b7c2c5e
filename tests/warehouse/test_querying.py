"""`bench sql` reads, and nothing else."""

import os
import subprocess
import sys

import pytest

from benchhouse import BenchError


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM stored_runs",
        "DROP VIEW results",
        "CREATE TABLE t AS SELECT 1",
        "COPY runs TO 'warehouse.duckdb'",
        "SELECT 'é'; /* é */ copy runs to 'warehouse.duckdb.wal' (FORMAT csv)",
        "EXPLAIN ANALYZE COPY runs TO 'warehouse.duckdb'",
        "WITH c AS (COPY runs TO 'warehouse.duckdb') FROM c",
        "COPY (PIVOT results ON benchmark USING max(value)) TO 'warehouse.duckdb'",
        "PREPARE p AS COPY runs TO 'warehouse.duckdb'; EXECUTE p",
        "USE memory; DETACH benchhouse; ATTACH 'warehouse.duckdb' AS w; DELETE FROM w.stored_runs",
        "EXPORT DATABASE '.'",
        "IMPORT DATABASE 'logs'",
        "PRAGMA import_database('logs')",
        "SET profiling_output = 'warehouse.duckdb'",
        "SET log_query_path = 'warehouse.duckdb'",
        "CALL enable_logging(storage = 'file', storage_path = 'warehouse.duckdb')",
    ],
)
def test_cannot_write(loaded, sql):
    before = loaded.db.read_bytes()
    with pytest.raises(BenchError, match=r"read-only|locked"):
        loaded.rows(sql)
    assert loaded.db.read_bytes() == before
    assert sorted(os.listdir(loaded.folder)) == ["logs", "warehouse.duckdb"]


def test_out_cannot_be_the_warehouse_by_any_name(loaded):
    os.link(loaded.db, "other.csv")
    for name in "other.csv", "warehouse.duckdb.wal":
        assert loaded.bench("sql", "FROM runs", "--out", name).returncode == 2
    assert loaded.value("SELECT count(*) FROM runs") == 1


def test_harmless_statements_work(loaded):
    loaded.write("budget.csv", "benchmark,ms\nprint,5\n")
    sql = """SET TimeZone = 'Asia/Tokyo'; SET VARIABLE factor = 2; CREATE TEMP TABLE b AS FROM 'budget.csv';
             SELECT ms * getvariable('factor') AS "to", 'copy x to y' AS copy -- attach
             FROM results JOIN b USING (benchmark)"""
    assert loaded.rows(sql) == [(10, "copy x to y")]
    pivoted = loaded.dicts("PIVOT (SELECT benchmark, value FROM results) ON benchmark USING max(value)")
    assert pivoted == [{"parse": 0.002, "print": 0.01}]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("FROM reslts", "no view or table named reslts. Did you mean results"),
        ("FROM zzzzzz", "bench views list"),
        ("SELECT bencmark FROM results", '"benchmark"'),
        ("SELECT r.valeu FROM results AS r", "value"),
        ("SELECT r.valeu FROM results AS r JOIN runs USING (run_id)", "value"),
    ],
)
def test_near_matches(loaded, sql, message):
    with pytest.raises(BenchError, match=message):
        loaded.rows(sql)


def test_a_query_that_fails_midway_leaves_the_file_as_it_was(loaded):
    out = loaded.write("out/rows.csv", "kept\n")
    failing = "SET threads = 1; SELECT CASE WHEN i < 900000 THEN i ELSE error('late') END FROM range(1000000) AS t (i)"
    assert loaded.bench("sql", failing, "--out", out).returncode == 2
    assert (out.read_text(), os.listdir(out.parent)) == ("kept\n", ["rows.csv"])


@pytest.mark.parametrize("command", [("sql", "FROM runs"), ("report", "history")])
def test_out_replaces_no_database_and_guesses_no_format(loaded, command):
    other = loaded.write("other.csv", loaded.db.read_bytes())
    assert "DuckDB database" in loaded.bench(*command, "--out", other).stderr
    assert other.read_bytes() == loaded.db.read_bytes()
    done = loaded.bench(*command, "--out", "o.jsonl")
    assert (done.returncode, ".json," in done.stderr, os.path.exists("o.jsonl")) == (2, True, False)
    ducks = loaded.write("o.jsonl", "animals\nDUCK\nGOOSE\nSWAN\n")
    assert loaded.bench(*command, "--out", ducks, "--format", "json").returncode == 0
    assert ducks.read_text().startswith("[")


def test_only_a_query_writes_parquet(loaded):
    assert loaded.bench("report", "history", "--out", "o.parquet").returncode == 2
    loaded.bench("sql", "SELECT 7 AS a", "--out", "o.parquet")
    assert loaded.rows("FROM 'o.parquet'") == [(7,)]


def test_out_can_be_standard_output_whether_a_pipe_or_a_file(loaded):
    arguments = ["sql", "SELECT 7 AS a", "--out", "/dev/stdout"]
    assert loaded.bench(*arguments).stdout.split() == ["a", "---", "7"]
    log = loaded.write("log", "earlier\n")
    with open(log, "a") as stream:
        subprocess.run([sys.executable, "-m", "benchhouse", *arguments, "--format", "csv"], stdout=stream, check=True)
    assert log.read_text() == "earlier\na\n7\n"
