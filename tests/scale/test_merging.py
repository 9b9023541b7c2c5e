"""Exports of several warehouses in one: nothing doubled, nothing lost."""

import random
import shutil

import pytest

import benchhouse
import history_support as history
from benchhouse import BenchError
from benchhouse.project import Project
from benchhouse.warehouse import access, integrity
from scale_support import OWN_VIEW, go, view_differences


def send(source, target, **options):
    benchhouse.export(source.folder / "out", db=source.db)
    summary = target.load(source.folder / "out", **options)
    assert not target.load(source.folder / "out", **options).written
    return summary


def runs(house):
    return sorted(v for (v,) in house.rows("SELECT list(raw_value ORDER BY line) FROM samples GROUP BY run_id"))


def pinned(house):
    return house.rows("SELECT baseline, raw_value FROM baselines JOIN samples USING (run_id) ORDER BY ALL")


def test_one_path_with_other_content_is_two_runs_and_with_the_same_one(house, houses):
    for content in go(1, 2), go(3, 4, 5), go(1, 2):
        runner = houses()
        runner.load(runner.write("bench.txt", content))
        send(runner, house)
    assert runs(house) == [[1, 2], [3, 4, 5]]
    assert house.value("SELECT count(*) FROM files") == 2


def test_a_file_that_grew_between_two_exports(house, houses):
    runner = houses()
    runner.load(runner.write("bench.txt", go(1, 2)), runner.write("copy.txt", go(1, 2)))
    send(runner, house)
    shutil.copytree(runner.folder / "out", runner.folder / "older")
    benchhouse.pin_baseline("here")
    runner.load(runner.write("bench.txt", go(1, 2, 3)))
    send(runner, house)
    assert not house.load(runner.folder / "older").written
    assert runs(house) == [[1, 2, 3]]
    assert pinned(house) == [("here", 1), ("here", 2), ("here", 3)]
    assert view_differences(runner, house, ["runs", "results", "files", "run_files"]) == {}


@pytest.mark.parametrize("order", [list, reversed])
def test_two_runners_read_one_log_while_it_grew(house, houses, order):
    for content, commit in order([(go(1, 2), "a"), (go(1, 2, 3), "a"), (go(1, 9, 3, 4), "b"), (go(1, 2, 3, 4), "c")]):
        runner = houses()
        runner.load(runner.write("bench.txt", content), commit=commit)
        send(runner, house)
    assert runs(house) == [[1, 2, 3], [1, 2, 3, 4], [1, 9, 3, 4]]


def test_a_removal_on_either_side_holds_until_forced(house, houses):
    runner = houses()
    runner.load(*(runner.write(f"{n}.txt", go(n)) for n in (1, 2, 3)))
    send(runner, house)
    benchhouse.remove("1.txt", db=runner.db)
    benchhouse.remove("2.txt")
    send(runner, house)
    assert runs(house) == [[3]]
    runner.load("1.txt", force=True)
    send(runner, house)
    assert runs(house) == [[1], [3]]
    send(runner, house, force=True)
    assert runs(house) == [[1], [2], [3]]


def test_a_forced_load_relabels_the_run_and_does_not_double_it(house, houses):
    runner = houses()
    runner.load(runner.write("bench.txt", go(1)), runner.write("copy.txt", go(1)), commit="wrong")
    send(runner, house)
    runner.load("bench.txt", commit="right", force=True)
    send(runner, house)
    assert house.rows("SELECT commit_sha FROM runs") == [("right",)]


def test_shards_join_their_run_and_their_baseline_and_a_later_pin_takes_over(house, houses):
    one, two = houses(), houses()
    for runner, name, value in (one, "A", 1), (two, "B", 2):
        runner.load(runner.write("bench.txt", go(value, name=name)))
        runner.load(runner.write("shard.txt", go(value + 10, name=f"S{name}")), run="job-7")
        benchhouse.pin_baseline("release", "bench.txt", db=runner.db)
        send(runner, house)
    assert runs(house) in ([[1], [2], [11, 12]], [[1], [2], [12, 11]])
    assert pinned(house) == [("release", 1), ("release", 2)]
    one.load(one.write("next.txt", go(3, name="A")))
    benchhouse.pin_baseline("release", "next.txt", db=one.db)
    send(one, house)
    assert pinned(house) == [("release", 2), ("release", 3)]
    assert [(each.name, each.runs) for each in benchhouse.baselines()] == [("release", 2)]


def test_selections_add_up_and_the_log_itself_still_loads(house, houses):
    runner = houses()
    history.load(runner, {"a": [1.0, 2.0, 3.0, 4.0, 5.0]}, name="history.csv")
    runner.load(runner.write("other.txt", go(9), mtime=1e9))
    benchhouse.pin_baseline("first", history.sha(0), db=runner.db)
    send(runner, house, select=history.sha(1)[:8])
    assert (runs(house), pinned(house)) == ([[2]], [])
    send(runner, house, select=["first", "latest"], since="2024-01-01")
    assert (runs(house), pinned(house)) == ([[1], [2], [5]], [("first", 1)])
    with pytest.raises(BenchError, match="No run matches"):
        house.load(runner.folder / "out", select="nothing")
    with pytest.raises(BenchError, match="lacks"):
        benchhouse.export(runner.folder / "out")
    shutil.copy(runner.folder / "history.csv", house.folder)
    house.load("history.csv")
    assert runs(house) == [[1], [2], [3], [4], [5]]


def test_own_views_and_rules_here_keep_their_meaning(house, houses):
    runner = houses()
    for each, factor in (runner, "1000"), (house, "2"):
        each.write("sql/in_ms_v1.sql", OWN_VIEW.replace("1000", factor))
        each.write("bench.toml", f"[[metrics]]\nthreshold = {factor}\n")
        each.load(each.write("a.csv", "benchmark,value,unit\na,1,s\n"))
    warnings = " ".join(each.message for each in send(runner, house).problems)
    assert "in_ms_v1" in warnings and "[[metrics]]" in warnings
    assert house.rows("SELECT ms, threshold_pct FROM in_ms JOIN series USING (series_id)") == [(2, 2)]


@pytest.mark.parametrize("seed", range(2))
def test_any_split_among_runners_equals_one_load(house, houses, seed):
    rng, runners, merged = random.Random(seed), [houses(), houses(), houses()], houses()
    for index in range(8):
        content = go(*(rng.choice([1, 2]) for _ in range(2)))
        path = rng.choice([f"2024-01-0{index + 1}/a.txt", f"logs/{index}.txt"])
        for each in house, *rng.sample(runners, 2):
            each.write(path, content, mtime=1.7e9 + index)
    for each in house, *runners:
        each.load(".")
    for runner in rng.sample(runners, 3):
        send(runner, merged)
    assert view_differences(house, merged, ["runs", "samples", "results", "run_files", "problems"]) == {}
    with access.read(Project.find(merged.db)) as con:
        assert integrity.faults(con) == []


def decide(house):
    benchhouse.pin_baseline("release", db=house.db)
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    benchhouse.mute("b", until="2w", reason="noisy", db=house.db)


def withdraw(house):
    benchhouse.remove_baseline("release", db=house.db)
    ids = house.rows("SELECT decision_id FROM acknowledgements UNION SELECT decision_id FROM stored_mutes")
    benchhouse.withdraw([each for (each,) in ids], db=house.db)


def decisions(house):
    return [house.value(f"SELECT count(*) FROM {name}") for name in ("baselines", "acknowledgements", "stored_mutes")]


@pytest.fixture
def twins(house, houses):
    """Two warehouses with the same runs."""
    other = houses()
    history.load(house, {"b": history.levels((100, 10), (150, 10))})
    send(house, other)
    return house, other


def test_the_later_of_a_decision_and_its_withdrawal_wins_on_both_sides(twins):
    house, other = twins
    decide(house)
    send(house, other)
    withdraw(house)
    assert not house.load("out").written
    assert (decisions(house), decisions(other)) == ([0, 0, 0], [1, 1, 1])
    send(house, other)
    assert decisions(other) == [0, 0, 0]
    decide(other)
    assert not other.load(house.folder / "out").written
    send(other, house)
    assert decisions(house) == decisions(other) == [1, 1, 1]


def test_an_export_keeps_the_decisions_and_withdrawals_of_another_warehouse(twins):
    house, other = twins
    for change, lost in (decide, "1 baseline, 1 acknowledgement, 1 mute"), (withdraw, "3 withdrawals"):
        change(house)
        benchhouse.export("out")
        with pytest.raises(BenchError, match=f"lacks: {lost}"):
            benchhouse.export("out", db=other.db)
        other.load(house.folder / "out")
        benchhouse.export("out", db=other.db)
    decide(house)
    benchhouse.export("out")
    assert benchhouse.export("out", db=other.db, replace=True).written


def test_a_baseline_that_moved_stays_moved(house):
    house.load(house.write("a.txt", go(1, name="A")), house.write("b.txt", go(5, name="B")))
    benchhouse.pin_baseline("release", "a.txt")
    benchhouse.export("out")
    house.load(house.write("a.txt", go(1, 2, name="A")))
    benchhouse.pin_baseline("release", "b.txt")
    house.load("out")
    assert pinned(house) == [("release", 5)]
    assert benchhouse.export("out").written


def test_equal_files_of_two_machines_stay_two_runs(house, houses):
    for machine in "a100", "h100":
        runner = houses()
        runner.load(runner.write("bench.txt", go(1, 2)), labels={"machine": machine})
        send(runner, house)
    assert house.rows("SELECT machine FROM runs ORDER BY 1") == [("a100",), ("h100",)]


def test_an_older_export_does_not_turn_a_direction_back(house, houses):
    house.load(house.write("new.csv", "time,benchmark,value,better\n2024-01-02,a,2,lower\n"))
    runner = houses()
    runner.load(runner.write("old.csv", "time,benchmark,value,better\n2024-01-01,a,1,higher\n"))
    send(runner, house)
    assert house.rows("SELECT better FROM series") == [("lower",)]


def test_runs_that_a_later_export_changes_are_counted_once(house):
    for machine in "ab":
        path = house.write(f"{machine}/sizes.csv", "benchmark,value,unit\nbinary,512,B\n")
        db = house.folder / machine / "warehouse.duckdb"
        benchhouse.load(path, labels={"machine": machine}, db=db)
        benchhouse.export(house.folder / "artifacts" / machine, db=db)
    assert house.load("artifacts").runs == house.value("SELECT count(*) FROM runs") == 2
