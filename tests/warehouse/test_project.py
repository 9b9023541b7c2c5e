"""Which bench.toml, sql/ and reports/ go with a warehouse."""

import shutil

import pytest

import benchhouse
from benchhouse.project import Project
from benchhouse.reporting.report import report_folders
from scale_support import OWN_VIEW

TABLE = "benchmark,value,unit,time\n{},1,s,2024-01-01 12:00\n"


def stored(db):
    rules = benchhouse.query("SELECT threshold_pct FROM stored_rules", db=db)
    views = benchhouse.query("SELECT name FROM stored_definitions WHERE origin = 'user'", db=db)
    return rules[0].to_pylist(), views[0].to_pylist()


@pytest.mark.parametrize("db", ["../a/data/w.duckdb", "../copy.duckdb"])
def test_a_load_from_another_project_leaves_rules_and_views_alone(house, monkeypatch, caplog, db):
    for name, settings in ("a", 'db = "data/w.duckdb"'), ("b", 'timezone = "Asia/Tokyo"'):
        house.write(f"{name}/bench.toml", f"{settings}\n[[metrics]]\nthreshold = {3 if name == 'a' else 9}\n")
        house.write(f"{name}/sql/of_{name}_v1.sql", OWN_VIEW)
        house.write(f"{name}/log.csv", TABLE.format(name))
    monkeypatch.chdir("a")
    benchhouse.load("log.csv")
    shutil.copy("data/w.duckdb", "../copy.duckdb")
    monkeypatch.chdir("../b")
    benchhouse.load("log.csv", db=db)
    assert stored(db) == ([3], ["of_a_v1"])
    is_copy = "copy" in db
    assert ("[[metrics]] do not apply" in caplog.text) == is_copy
    hours = benchhouse.query("SELECT hour(started_at) FROM runs WHERE path LIKE '%b/log.csv'", db=db)
    assert hours[0].to_pylist() == [3 if is_copy else 12]


@pytest.mark.parametrize(
    ("settings", "db", "folder", "sets_rules"),
    [
        ("", "other.duckdb", ".", True),
        ("", "out/w.duckdb", ".", True),
        ("", "nested/w.duckdb", "nested", True),
        ('db = "nested/w.duckdb"', "nested/w.duckdb", ".", True),
        ('db = "../far.duckdb"', "../far.duckdb", ".", True),
        ('db = "data/w.duckdb"', "downloads/w.duckdb", ".", False),
        ("", "../far.duckdb", ".", False),
        ("not TOML", "nested/w.duckdb", "nested", True),
    ],
)
def test_whose_bench_toml(house, settings, db, folder, sets_rules):
    house.write("bench.toml", settings)
    house.write("nested/bench.toml", "")
    project = Project.find(db)
    assert (project.folder, project.sets_rules) == (house.folder / folder, sets_rules)


def test_a_reports_folder_may_be_a_python_package(house):
    house.write("reports/__init__.py", "")
    house.write("reports/mine/rows.sql", "SELECT 1")
    assert "mine" in report_folders(Project.find())


def test_refresh_takes_one_path(house):
    house.write("logs/a.csv", TABLE.format("a"))
    assert benchhouse.refresh("logs").load.runs == 1
