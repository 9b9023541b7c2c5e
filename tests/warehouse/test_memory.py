"""What keeps the memory of a large load flat."""

import weakref

from benchhouse.loaders.common import measurements, spool

from benchhouse.ingest import store
from benchhouse.inputs import entry, source
from benchhouse.warehouse import memory
from support import every_view


def test_results_are_the_same_when_made_some_runs_at_a_time(house, monkeypatch):
    monkeypatch.setattr(memory, "BYTES_AT_ONCE", 1500)
    for run in range(7):
        house.write(f"{run}.csv", "benchmark,value\n" + "".join(f"a,{run + step}\n" for step in (0, 1, 5)))
    house.load()
    assert house.rows("SELECT n, value FROM results ORDER BY value") == [(3, run + 1) for run in range(7)]


def test_results_are_the_same_when_a_run_is_made_some_series_at_a_time(house, monkeypatch):
    monkeypatch.setattr(memory, "BYTES_AT_ONCE", 1500)
    house.load(house.write("first.csv", "run,benchmark,value\nold,a,100\n"), run="joined")
    rows = (f"b{series},{series + step}\n" for step in (0, 1, 5) for series in range(20))
    house.load(house.write("a.csv", "benchmark,value\n" + "".join(rows)), run="joined")
    expected = [(3, series + 1) for series in range(20)]
    assert house.rows("SELECT n, value FROM results ORDER BY value") == [*expected, (1, 100)]


def test_a_table_gives_the_same_runs_when_it_is_read_back_in_pieces(house, monkeypatch):
    rows = (f"0{day}/01/2024,b{index % 7},{index}\n" for index in range(50) for day in (1, 2, 3))
    house.write("a.csv", "time,benchmark,value\n" + "".join(rows) + "13/01/2024,b0,1\n")
    house.load()
    whole = every_view(house)
    house.db.unlink()
    monkeypatch.setattr(entry, "_BLOCK", 200)
    monkeypatch.setattr(source, "HEAD", 100)
    monkeypatch.setattr(measurements, "_ROWS_HELD", 20)
    monkeypatch.setattr(spool, "_IN_MEMORY", 100)
    house.load()
    assert house.rows("SELECT day(started_at), sum(n) FROM runs JOIN results USING (run_id) GROUP BY 1 ORDER BY 1") == [
        (1, 50), (2, 50), (3, 50), (13, 1),
    ]  # fmt: skip
    assert [every_view(house)[name] for name in ("runs_v1", "results_v1")] == [whole["runs_v1"], whole["results_v1"]]


def test_a_stored_batch_is_let_go_before_the_load_ends(house, monkeypatch):
    add_batch, finish, batches, held = store.add_batch, store.finish, [], []

    def add_and_note(con, tables):
        own = {name: table.slice(0) for name, table in tables.items()}
        batches.append(weakref.ref(own["samples"]))
        add_batch(con, own)

    monkeypatch.setattr(store, "add_batch", add_and_note)
    monkeypatch.setattr(store, "finish", lambda *given: (held.extend(each() for each in batches), finish(*given)))
    house.load(house.write("a.csv", "benchmark,value\na,1\n"))
    assert held == [None]
