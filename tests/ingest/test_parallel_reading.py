import pytest

from benchhouse.ingest import parallel, store


@pytest.fixture
def many(house, monkeypatch):
    monkeypatch.setattr(parallel, "_GROUP_FILES", 7)
    for number in range(60):
        house.write(f"logs/single_{number}.log", f"m{number % 3}:\n->CPU:\n\tmean: {number % 50}\n")


@pytest.mark.parametrize("processes", [False, True])
def test_every_file_arrives_once_and_progress_reaches_the_end(house, many, monkeypatch, processes):
    if processes:
        monkeypatch.setattr(parallel, "_FILES_FOR_PROCESSES", 1)
        monkeypatch.setattr(parallel, "_SMALL_FILES", 5)
    done = []

    def progress(tasks):
        for task in tasks:
            yield task
            done.append(task)

    assert house.load(progress=progress, labels={"k": "v"}).count("loaded") == len(done) == 60
    assert house.rows("SELECT count(*), sum(value) FROM results") == [(60, sum(range(50)) + sum(range(10)))]
    assert house.rows("SELECT DISTINCT labels FROM runs") == [('{"k":"v"}',)]


def test_a_failure_to_store_stops_the_readers_and_writes_nothing(house, many, monkeypatch):
    def fail(con, tables):
        raise KeyboardInterrupt

    monkeypatch.setattr(store, "add_batch", fail)
    with pytest.raises(KeyboardInterrupt):
        house.load()
    assert not house.db.exists()
