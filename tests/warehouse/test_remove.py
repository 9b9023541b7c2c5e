"""`bench remove`."""

import random
import shutil

import duckdb
import pytest

import benchhouse
from benchhouse import BenchError
from support import ROOT, House


def remove(house, *selectors, **options):
    return benchhouse.remove(selectors, db=house.db, **options)


def test_says_what_would_go_and_needs_yes(loaded):
    before = loaded.db.read_bytes()
    refused, dry = loaded.bench("remove", "logs"), loaded.bench("remove", "logs", "--dry-run", "--yes")
    assert (refused.returncode, dry.returncode) == (2, 0)
    assert "logs/a.csv" in refused.stdout
    assert "1 run with 4 samples" in refused.stderr
    assert not remove(loaded, "logs", confirm=lambda removal: False).written
    assert not remove(loaded, "logs", dry_run=True).written
    assert loaded.db.read_bytes() == before
    assert loaded.bench("remove", "logs", "--yes").returncode == 0
    assert loaded.rows("FROM samples") == loaded.rows("FROM series") == loaded.rows("FROM runs") == []


def test_stays_removed_until_forced(loaded):
    before = loaded.rows("FROM results ORDER BY ALL")
    for _ in range(2):
        remove(loaded, "logs/a.csv")
        loaded.write("logs/copy.csv", (loaded.folder / "logs/a.csv").read_bytes())
        loaded.load("logs")
        assert loaded.rows("FROM results") == []
        loaded.load("logs", force=True)
        assert loaded.rows("FROM results ORDER BY ALL") == before


def test_the_rest_is_as_if_the_runs_had_never_been_loaded(house, tmp_path):
    rng, other = random.Random(4), House(tmp_path)
    for number in range(8):
        rows = "".join(f"b{rng.randrange(5)},{rng.choice([rng.random(), 'nan'])}\n" for _ in range(6))
        for each in (house, other) if number % 3 else (house,):
            each.write(f"logs/{number}.csv", f"benchmark,value\nb0,1\n{rows}", mtime=1e9 + number)
    house.load("logs")
    other.load("logs")
    assert len(remove(house, "logs/0.csv", "logs/3.csv", "logs/6.csv").runs) == 3
    for view in "runs", "samples", "results", "series", "problems":
        assert house.rows(f"FROM {view} ORDER BY ALL") == other.rows(f"FROM {view} ORDER BY ALL")
    assert benchhouse.status(db=house.db).faults == []


def test_one_entry_of_a_history_file(house):
    house.load(house.write("h.csv", "benchmark,value,commit\nparse,1,aaaaaaa\nparse,2,bbbbbbb\n"))
    remove(house, "aaaa")
    assert house.rows("SELECT value FROM results") == [(2,)]


def test_latest_must_be_one_whole_run(loaded):
    loaded.load(loaded.write("logs/b.csv", "benchmark,value,unit\nparse,3,ms\n"))
    for selector in "latest", "latest~1":
        with pytest.raises(BenchError, match="not one whole run"):
            remove(loaded, selector)
    loaded.load(loaded.write("logs/c.csv", "benchmark,value,unit\nparse,4,ms\nprint,5,ms\n"))
    assert [run.run for run in remove(loaded, "latest").runs] == ["logs/c.csv"]


def test_removes_only_what_was_confirmed(loaded):
    def load_another(removal):
        return loaded.load(loaded.write("logs/b.csv", "benchmark,value\nother,1\n")).written

    remove(loaded, "logs", confirm=load_another)
    assert loaded.value("SELECT run FROM runs") == "logs/b.csv"


def test_space_comes_back_and_what_was_made_by_hand_stays(loaded):
    rng = random.Random(1)
    rows = "".join(f"secret_name,{rng.random()}\n" for _ in range(100_000))
    small = loaded.db.stat().st_size
    loaded.load(loaded.write("big.csv", f"benchmark,value\n{rows}"))
    with duckdb.connect(loaded.db) as con:
        con.execute(
            """CREATE SCHEMA team; CREATE TYPE mood AS ENUM ('calm'); CREATE SEQUENCE ids;
               CREATE TABLE team.notes (id INTEGER PRIMARY KEY DEFAULT nextval('ids'), how mood);
               INSERT INTO team.notes (how) VALUES ('calm'); COMMENT ON TABLE team.notes IS 'Ours.';
               CREATE TABLE z_parent (id INTEGER PRIMARY KEY); CREATE TABLE a_child (id INTEGER REFERENCES z_parent);
               INSERT INTO z_parent VALUES (1); INSERT INTO a_child VALUES (1);
               CREATE MACRO z_twice(x) AS 2 * x; CREATE MACRO a_twice(x) AS z_twice(x);
               CREATE VIEW mine AS SELECT a_twice(count(*)) AS n FROM runs;
               CREATE TABLE gone (x INTEGER); CREATE VIEW broken AS FROM gone; DROP TABLE gone"""
        )
    assert b"secret_name" in loaded.db.read_bytes()
    removal = remove(loaded, "big.csv")
    assert removal.bytes_before - removal.bytes_after > 800_000
    assert loaded.db.stat().st_size == removal.bytes_after <= small + 200_000
    assert b"secret_name" not in loaded.db.read_bytes()
    assert loaded.rows("FROM team.notes, a_child, mine") == [(1, "calm", 1, 2)]
    assert loaded.value("SELECT comment FROM duckdb_tables() WHERE table_name = 'notes'") == "Ours."
    assert loaded.value("SELECT count(comment) FROM duckdb_columns() WHERE table_name = 'runs'") > 5


def test_a_table_that_cannot_be_copied_costs_only_space(loaded, caplog):
    with duckdb.connect(loaded.db) as con:
        con.execute("CREATE TABLE tree (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES tree (id))")
        con.execute("INSERT INTO tree VALUES (1, NULL); INSERT INTO tree VALUES (2, 1)")
    assert remove(loaded, "logs").written
    assert "keeps its free space" in caplog.text
    assert loaded.rows("SELECT count(*), (SELECT count(*) FROM samples) FROM tree") == [(2, 0)]


def test_companions_and_baselines(house):
    shutil.copytree(ROOT / "examples/logs/shark", "shark")
    house.load("shark")
    benchhouse.pin_baseline("old", "shark/cpu_baseline.csv", db=house.db)
    others = "SELECT run_id, labels FROM runs WHERE path <> 'shark/cpu_baseline.csv' ORDER BY ALL"
    before = house.rows(others)
    assert any("iree_version" in labels for _, labels in before)
    assert [run.baselines for run in remove(house, "old").runs] == ["old"]
    assert house.rows(others) == before
    assert house.rows("FROM baselines") == []
