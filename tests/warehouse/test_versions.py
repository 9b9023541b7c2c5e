"""Fingerprints, released versions and upgrades."""

import duckdb
import pytest

import benchhouse
from benchhouse import BenchError
from benchhouse.project import Project
from benchhouse.warehouse import upkeep, view_files
from benchhouse.warehouse.graph import Graph
from benchhouse.warehouse.released import broken_promises, released

PARENT = "SELECT a, 'x' AS tag FROM t WHERE a > 1"
CHILD = "-- parameters: k\nSELECT a * k AS b FROM parent_v1"


def made_up(**texts):
    return {name: view_files.ViewFile(name, sql, f"{name}.sql", "built-in") for name, sql in texts.items()}


FROZEN = made_up(parent_v1=PARENT, child_v1=CHILD)


def test_released_versions_keep_their_meaning():
    assert broken_promises(view_files.built_in(), released()) == []


@pytest.mark.parametrize(
    "same",
    [PARENT.lower(), f"-- New words.\n{PARENT};\n-- End.", PARENT.replace(" ", "\n  "), PARENT.replace("a,", '"A",')],
)
def test_layout_and_comments_are_not_meaning(same):
    assert broken_promises(made_up(parent_v1=same, child_v1=CHILD, parent_v2="SELECT 2 AS a"), FROZEN) == []


@pytest.mark.parametrize(("old", "new"), [(">", ">="), ("1", "1.0"), ("'x'", "'X'"), ("tag", "label"), (" t ", " u ")])
def test_a_parents_new_meaning_is_its_childs_too(old, new):
    broken = broken_promises(made_up(parent_v1=PARENT.replace(old, new), child_v1=CHILD), FROZEN)
    assert [each.split(":")[0] for each in broken] == ["parent_v1.sql", "child_v1.sql"]


def test_parameters_are_meaning_and_a_released_version_must_stay():
    assert len(broken_promises(made_up(parent_v1=PARENT, child_v1=CHILD.replace(": k", ": j, k")), FROZEN)) == 1
    assert broken_promises(made_up(parent_v1=PARENT), FROZEN) == ["child_v1.sql: child_v1 was released, and must stay."]


def test_parents_are_found_wherever_they_are_named():
    sql = """WITH a_v1 AS (SELECT 1) SELECT m_v1(x), (SELECT 1 FROM b_v1) FROM a_v1, t_v1(1)
             SEMI JOIN c_v1 USING (x) WHERE x IN (FROM d_v1) UNION ALL FROM e_v1"""
    graph = Graph(made_up(v_v1=sql, **{f"{name}_v1": "SELECT 1" for name in "abcdemt"}))
    assert graph.parents("v_v1") == [f"{name}_v1" for name in "bcdemt"]


def test_check_finds_a_broken_promise(house, next_release):
    (next_release / "released").mkdir(exist_ok=True)
    (next_release / "released" / "files_v1.sql").write_text("SELECT path FROM stored_files")
    [finding] = upkeep.check(Project.find(house.db))
    assert finding.severity == "error"
    assert "files_v1 was released with another meaning" in finding.message


def upgrade(root):
    (root / "migrations" / "0900_notes.sql").write_text("CREATE TABLE stored_notes AS SELECT 'hello' AS note")
    (root / "views" / "notes_v1.sql").write_text("SELECT note FROM stored_notes")
    (root / "views" / "runs_v2.sql").write_text("SELECT run FROM runs_v1")
    (root / "views" / "mine_v1.sql").write_text("SELECT 'built-in' AS word")


def test_an_upgrade_keeps_old_versions_and_what_was_made_by_hand(loaded, next_release):
    with duckdb.connect(loaded.db) as con:
        con.execute("CREATE TABLE kept AS SELECT 'mine' AS word; CREATE VIEW mine AS FROM kept")
    arrivals = loaded.rows("SELECT name, installed_at FROM stored_definitions")
    upgrade(next_release)
    assert loaded.value("SELECT count(*) FROM results") == 2
    assert not benchhouse.status(db=loaded.db, check=False).is_current
    with pytest.raises(BenchError, match="Upgrade it with `bench views sync`"):
        loaded.rows("FROM notes")
    loaded.load("logs")
    assert loaded.rows("FROM notes, runs, mine") == [("hello", "logs/a.csv", "mine")]
    assert loaded.value("SELECT loader FROM runs_v1") == "table"
    assert set(arrivals) < set(loaded.rows("SELECT name, installed_at FROM stored_definitions"))


def test_a_failed_upgrade_changes_nothing(loaded, next_release):
    upgrade(next_release)
    (next_release / "views" / "z_v1.sql").write_text("SELECT nothing FROM stored_notes")
    before = loaded.db.read_bytes()
    with pytest.raises(BenchError, match=r"z_v1\.sql:1"):
        loaded.load("logs")
    assert loaded.db.read_bytes() == before


def test_stored_results_follow_their_definition(loaded, next_release):
    path = next_release / "views" / "core" / "computed_results_v1.sql"
    path.write_text(f"SELECT * REPLACE (value * 2 AS value) FROM ({path.read_text()})")
    loaded.load("logs")
    assert loaded.rows("SELECT value FROM results ORDER BY benchmark") == [(0.004,), (0.02,)]


def test_a_newer_warehouse_is_refused_by_version(loaded):
    with duckdb.connect(loaded.db) as con:
        con.execute("INSERT INTO stored_migrations VALUES (999, now(), '7.3.0')")
    before = loaded.db.read_bytes()
    for attempt in lambda: loaded.rows("FROM runs"), lambda: loaded.load("logs", force=True):
        with pytest.raises(BenchError, match=r"format 999, from benchhouse 7\.3\.0"):
            attempt()
    assert loaded.db.read_bytes() == before


def test_an_upgrade_never_replaces_a_table_made_by_hand(loaded, next_release):
    with duckdb.connect(loaded.db) as con:
        con.execute("CREATE TABLE stored_notes AS SELECT 'mine' AS note")
    upgrade(next_release)
    with pytest.raises(BenchError, match=r"cannot be upgraded to format 900: .*stored_notes"):
        loaded.load("logs")
    assert loaded.value("FROM stored_notes") == "mine"
