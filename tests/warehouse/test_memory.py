"""What keeps the memory of a large load flat."""

import weakref

from benchhouse.ingest import store
from benchhouse.warehouse import memory


def test_results_are_the_same_when_made_some_runs_at_a_time(house, monkeypatch):
    monkeypatch.setattr(memory, "SAMPLES_AT_ONCE", 5)
    for run in range(7):
        house.write(f"{run}.csv", "benchmark,value\n" + "".join(f"a,{run + step}\n" for step in (0, 1, 5)))
    house.load()
    assert house.rows("SELECT n, value FROM results ORDER BY value") == [(3, run + 1) for run in range(7)]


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
