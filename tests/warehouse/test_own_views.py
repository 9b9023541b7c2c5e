"""The user's sql/ folder, and `bench views`."""

import json

import duckdb
import pytest

from benchhouse import BenchError
from benchhouse.project import Project
from benchhouse.warehouse import upkeep
from support import ROOT

SLOW = """-- Results above a budget.
-- grain: benchmark
SELECT
    benchmark,          -- Its name.
    value * 1000 AS ms  -- Median time.
FROM results_v1
WHERE value > 0.001
"""
TOTAL = "-- All of them.\n-- grain: ms\nSELECT\n    sum(ms) AS ms  -- Their sum.\nFROM slow_v1\n"


def sync(house, **options):
    return upkeep.sync(Project.find(house.db), **options)[0]


def by_hand(house, sql):
    with duckdb.connect(house.db) as con:
        con.execute(sql)


def test_a_load_installs_them_parents_first_with_comments_and_aliases(loaded):
    loaded.write("sql/a_total_v1.sql", TOTAL)
    loaded.write("sql/deep/slow_v1.sql", SLOW.replace("\n", "\r\n").encode("utf-16"))
    loaded.write("sql/scratch.sql", "DROP TABLE stored_runs")
    loaded.load("logs")
    assert loaded.value("FROM a_total") == 12
    comments = loaded.rows("SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'slow'")
    assert comments == [("benchmark", "Its name."), ("ms", "Median time.")]
    assert sync(loaded) == []


def test_macros(loaded):
    loaded.write("sql/times_v1.sql", "-- parameters: x, factor := 2\nx * factor;\n")
    loaded.write("sql/above_v1.sql", "-- parameters: bar\nSELECT benchmark FROM results_v1 WHERE times_v1(value) > bar")
    sync(loaded)
    assert loaded.rows("SELECT times(3), times(3, factor := 5), benchmark FROM above(0.01)") == [(6, 15, "print")]
    loaded.write("sql/times_v2.sql", "-- parameters: x\nx * 10")
    loaded.write("sql/above_v2.sql", "-- parameters: bar\nSELECT bar AS same")
    sync(loaded)
    assert loaded.rows("SELECT times(3), times_v1(3), same FROM above(7)") == [(30, 6, 7)]


def test_a_new_meaning_needs_a_new_version_or_replace(loaded):
    loaded.write("sql/slow_v1.sql", SLOW)
    loaded.write("sql/total_v1.sql", TOTAL)
    sync(loaded)
    arrived = "SELECT installed_at FROM stored_definitions WHERE name = 'slow_v1'"
    first = loaded.value(arrived)
    loaded.write("sql/slow_v1.sql", SLOW.replace("SELECT", "select  ").replace("Its name", "Name"))
    assert sync(loaded) == [("slow_v1", "refreshed")]
    assert loaded.value(arrived) == first

    loaded.write("sql/slow_v1.sql", SLOW.replace("0.001", "0.005"))
    before = loaded.db.read_bytes()
    done = loaded.bench("views", "sync")
    assert done.returncode == 2
    assert all(text in done.stderr for text in ("sql/slow_v1.sql:", "total_v1", "slow_v2.sql", "--replace"))
    assert loaded.db.read_bytes() == before

    assert sync(loaded, replace=True) == [("slow_v1", "redefined"), ("total_v1", "redefined")]
    assert loaded.value("FROM total") == 10
    assert loaded.value(arrived) > first


def test_the_alias_follows_the_newest_version_and_old_ones_stay_until_pruned(loaded):
    loaded.write("sql/slow_v2.sql", SLOW)
    newest = loaded.write("sql/slow_v10.sql", SLOW.replace("0.001", "0.005"))
    sync(loaded)
    newest.unlink()
    assert sync(loaded) == []
    assert loaded.rows("SELECT (SELECT count(*) FROM slow), (SELECT count(*) FROM slow_v2)") == [(1, 2)]
    assert sync(loaded, prune=True) == [("slow_v10", "dropped")]
    assert loaded.value("SELECT count(*) FROM slow") == 2


def test_prune_keeps_what_is_still_read(loaded):
    parent = loaded.write("sql/slow_v1.sql", SLOW)
    loaded.write("sql/total_v1.sql", TOTAL)
    sync(loaded)
    parent.unlink()
    with pytest.raises(BenchError, match=r"total_v1.sql:5: this reads slow_v1"):
        sync(loaded, prune=True)


@pytest.mark.parametrize(
    ("name", "sql", "message"),
    [
        ("bad_v1", "-- A.\nSELECT\n  run_id,\n  valeu\nFROM results_v1", r"bad_v1.sql:4: .*valeu.*value"),
        ("bad_v1", "SELECT 1 AS a\nFROM nowhere_v1", r"bad_v1.sql:2: .*nowhere_v1"),
        ("bad_v1", "-- Not loop_v1.\nSELECT *\nFROM loop_v1", r"(bad_v1.sql:3|loop_v1.sql:1): .*cycle"),
        ("bad_v1", "SELECT *\nFROM bad_v1", r"bad_v1.sql:2: .*cycle"),
        ("bad_v1", "-- A.\n\nDROP TABLE stored_runs", r"bad_v1.sql:3: .*one bare SELECT"),
        ("bad_v1", "CREATE VIEW bad AS SELECT 1", r"bad_v1.sql:1: .*one bare SELECT"),
        ("bad_v1", "SELECT\n1 AS a;\nDROP TABLE stored_runs", r"bad_v1.sql:2: .*one SELECT"),
        ("bad_v1", "", r"bad_v1.sql:1: .*one bare SELECT"),
        ("bad_v1", "SELECT 1 AS a\nFROM (results_v1\nWHERE", r"bad_v1.sql:3: syntax error"),
        ("bad_v1", "SELECT 'open", r"bad_v1.sql:1: "),
        ("bad_v1", "SELECT " + "(" * 2000 + "1" + ")" * 2000, r"bad_v1.sql:1: .*(nested|depth)"),
        ("bad_v1", "-- A.\n-- grain: b\nSELECT 1 AS a", r"bad_v1.sql:2: the grain names b"),
        ("bad_v1", "-- Like results.\nSELECT run_id\nFROM results", r"bad_v1.sql:3: read results_v1"),
        ("bad_v1", "-- parameters: a) AS 1; DROP TABLE t; --\na", r"bad_v1.sql:1: .*not a parameter"),
        ("results_v2", "SELECT 1 AS a", "results is a built-in name"),
        ("results_v1", "SELECT 1 AS a", "results is a built-in name"),
        ("median_v1", "-- parameters: a\na", "median is a built-in name"),
        ("stored_runs_v1", "SELECT 1 AS a", "already has a table named stored_runs"),
        ("My View_v1", "SELECT 1 AS a", "name the file like"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_is_an_error_that_changes_nothing(loaded, name, sql, message):
    loaded.write("sql/a_good_v1.sql", SLOW)
    loaded.write(f"sql/{name}.sql", sql)
    if "loop_v1" in sql:
        loaded.write("sql/loop_v1.sql", "FROM bad_v1")
    before = loaded.db.read_bytes()
    with pytest.raises(BenchError, match=message):
        sync(loaded)
    assert loaded.db.read_bytes() == before


def test_a_broken_view_never_blocks_a_load(loaded):
    loaded.write("sql/a_good_v1.sql", SLOW)
    loaded.write("sql/bad_v1.sql", "SELECT nothing FROM results_v1")
    loaded.write("logs/b.csv", "benchmark,value\nother,1\n")
    done = loaded.bench("load", "logs")
    assert done.returncode == 0
    assert "sql/bad_v1.sql:1:" in done.stderr
    assert loaded.value("SELECT count(*) FROM runs") == 2
    assert loaded.value("SELECT count(*) FROM stored_definitions WHERE origin = 'user'") == 0
    with pytest.raises(BenchError, match="bench views sync"):
        loaded.rows("FROM a_good")


def test_a_file_may_read_a_table_made_by_hand_but_not_take_its_name(loaded):
    by_hand(loaded, "CREATE TABLE budgets AS SELECT 5 AS ms; CREATE VIEW slow AS SELECT 'mine' AS word")
    loaded.write("sql/allowed_v1.sql", "SELECT ms FROM budgets")
    sync(loaded)
    loaded.write("sql/slow_v1.sql", SLOW)
    with pytest.raises(BenchError, match="already has a view named slow"):
        sync(loaded, replace=True)
    assert loaded.rows("FROM slow, allowed") == [("mine", 5)]


def test_sync_restores_a_view_that_was_dropped(loaded):
    by_hand(loaded, "DROP VIEW files_v1; DROP VIEW runs")
    assert sync(loaded) == [("files_v1", "refreshed")]
    assert loaded.value("SELECT count(*) FROM files, runs") == 1


def test_list_show_and_lineage(loaded):
    loaded.write("sql/slow_v1.sql", SLOW)
    loaded.write("sql/total_v1.sql", TOTAL)
    sync(loaded)
    listed = {row["name"]: row for row in json.loads(loaded.bench("views", "--format", "json").stdout)}
    assert (listed["slow_v1"]["alias"], listed["slow_v1"]["origin"]) == ("slow", "user")
    shown = loaded.bench("views", "show", "slow").stdout
    assert all(text in shown for text in ("Grain: benchmark", "DOUBLE", "Median time.", SLOW))
    lineage = loaded.bench("views", "lineage", "slow", "--format", "csv").stdout.splitlines()
    assert {"reads,1,results_v1,view", "reads,2,stored_results,table", "read by,1,total_v1,view"} <= set(lineage)
    assert "Did you mean slow" in loaded.bench("views", "show", "slo").stderr


def test_diff_counts_rows(loaded):
    rows = "-- grain: k\nSELECT * FROM (VALUES {}) AS t({})"
    loaded.write("sql/t_v1.sql", rows.format("(1, 0.3e0), (2, 2e0), (3, NULL), (4, 4e0)", "k, v"))
    sync(loaded)
    newer = rows.format("(1, 0.1e0 + 0.2e0, 0), (2, 2.5, 0), (3, NULL, 0), (5, 5, 0), (6, 6, 0)", "k, v, w")
    expected = {"old_rows": 4, "new_rows": 5, "same": 2, "changed": 1, "only_old": 1, "only_new": 2}
    expected |= {"columns_added": ["w"], "columns_removed": []}
    loaded.write("sql/t_v2.sql", newer)
    assert json.loads(loaded.bench("views", "diff", "t_v1", "t_v2", "--format", "json").stdout) == [expected]
    loaded.write("sql/t_v1.sql", newer)
    assert "\n+SELECT * FROM (VALUES (1, 0.1e0" in loaded.bench("views", "diff", "t_v1").stdout


def test_check_reports_without_writing(loaded):
    assert upkeep.check(Project.find(loaded.db)) == []
    loaded.write("sql/each_v1.sql", "-- grain: benchmark\nSELECT benchmark FROM samples_v1")
    before = loaded.db.read_bytes()
    done = loaded.bench("views", "check")
    assert done.returncode == 1
    assert "error: each_v1: its grain (benchmark) repeats for 1 value." in done.stdout
    assert "warning: sql/each_v1.sql:2: the column benchmark has no comment." in done.stdout
    assert loaded.db.read_bytes() == before


def test_a_checkout_of_benchhouse_has_no_views_of_its_own(loaded):
    loaded.write("src/benchhouse/warehouse/__init__.py", "")
    loaded.write("sql/views/core/results_v1.sql", "SELECT 1 AS a")
    assert sync(loaded) == []


def test_the_example_in_the_manual(loaded):
    sql = (ROOT / "docs" / "own-views.md").read_text("utf-8").split("```sql\n")[1].split("```")[0]
    loaded.write("sql/over_budget_v1.sql", sql)
    loaded.load(loaded.write("logs/b.csv", "benchmark,value,unit\nlink,125,ms\n"))
    assert loaded.rows("SELECT benchmark, over_ms FROM over_budget") == [("link", 75)]
    assert upkeep.check(Project.find(loaded.db)) == []
