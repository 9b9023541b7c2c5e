"""What a second load does. The format is one of the tests' own, so that only the core decides."""

import dataclasses
import gzip
import shutil
from datetime import datetime

import pytest

import benchhouse
from benchhouse import loader as loader_module
from benchhouse.loader import Loader
from benchhouse.records import field

JANUARY, FEBRUARY, MARCH = 1_704_067_200, 1_706_745_600, 1_709_251_200


def read_toy(source, scale=1):
    """After the first line: `run` starts a run, `NAME = VALUE` sets an attribute of it, `NAME NUMBER` is a sample."""
    run = source.run()
    for line, text in source.lines():
        match text.split():
            case ["run"]:
                run = source.run()
            case [name, "=", value]:
                convert = {"started_at": datetime.fromisoformat, "key": lambda key: (key,), "precision": int}
                setattr(run, name, convert.get(name, str)(value))
            case [name, value]:
                run.case(name).add(field("time", "s", "repeat"), float(value) * scale, line)


TOY = Loader("toy", read_toy, markers=("#toy",))


@pytest.fixture(autouse=True)
def loaders(monkeypatch):
    offered = [TOY]
    monkeypatch.setattr(loader_module, "_holders", lambda: offered)
    return offered


def toy(*lines):
    return "\n".join(["#toy", *lines, ""])


def values(house, columns=""):
    """Each run's samples, oldest run first."""
    sql = f"""SELECT list(value ORDER BY value), {columns} FROM samples JOIN runs USING (run_id)
              GROUP BY sequence, {columns} ORDER BY sequence"""
    return [row if columns else row[0] for row in house.rows(sql)]


def test_an_untouched_file_adds_nothing_whatever_the_flags(house):
    house.write("a.log", toy("x 1"))
    house.load(commit="aaaa")
    before = house.db.stat()
    summary = house.load(commit="bbbb", run="other", time="2020-01-01", labels={"k": "v"})
    assert (summary.count("unchanged"), summary.written) == (1, False)
    after = house.db.stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert sorted(path.name for path in house.folder.iterdir()) == ["a.log", "warehouse.duckdb"]


def test_force_labels_anew_even_beside_a_copy(house):
    for name in ("a.log", "b.log"):
        house.write(name, toy("started_at = 2024-01-01", "x 1"))
    house.load(commit="aaaa", labels={"k": "old"})
    house.load("b.log", commit="bbbb", labels={"k": "new"}, force=True)
    assert values(house, "commit_sha, labels") == [([1], "bbbb", '{"k":"new"}')]


def test_force_keeps_the_options_that_it_is_not_given(house):
    house.write("a.log", toy("x 1"))
    house.load(commit="aaaa", branch="main", labels={"k": "old", "machine": "m"})
    house.load(force=True)
    assert values(house, "commit_sha, branch, machine") == [([1], "aaaa", "main", "m")]
    house.load(force=True, commit="bbbb", branch="", labels={"k": ""})
    assert values(house, "commit_sha, branch, labels") == [([1], "bbbb", None, '{"machine":"m"}')]


def test_forcing_a_moved_file_keeps_the_options_of_its_first_load(house):
    house.write("old/a.log", toy("x 1"))
    house.load(commit="aaaa", labels={"k": "old", "machine": "m"})
    (house.folder / "old").rename(house.folder / "young")
    house.load()
    house.load(force=True, labels={"k": "new"})
    assert values(house, "commit_sha, labels") == [([1], "aaaa", '{"k":"new","machine":"m"}')]


@pytest.mark.parametrize("first", [None, "aaaa"])
def test_forcing_a_commit_on_a_moved_file_does_not_count_it_twice(house, first):
    house.write("old/a.log", toy("x 1"))
    house.load(commit=first)
    (house.folder / "old").rename(house.folder / "young")
    house.load()
    house.load(force=True, commit="bbbb")
    assert values(house, "commit_sha") == [([1], "bbbb")]


def test_empty_options_are_missing(house):
    house.write("a.log", toy("x 1"))
    house.load(run="", commit="", branch="")
    assert values(house, "run, commit_sha, branch") == [([1], "a.log", None, None)]


def test_a_copy_is_the_same_run_reachable_by_either_path(house):
    house.write("z/a.log", toy("x 1"), JANUARY)
    house.load(commit="aaaa")
    [first] = house.rows("SELECT run_id, started_at, commit_sha FROM runs")
    house.write("b/a.log.gz", gzip.compress(toy("x 1").encode()))
    house.write("c/a.log", toy("x 1"))
    assert house.load().runs == 0
    assert house.rows("SELECT run_id, started_at, commit_sha FROM runs") == [first]
    assert house.rows("SELECT value, path FROM samples") == [(1, "b/a.log.gz")]
    assert house.rows("SELECT path FROM run_files ORDER BY 1") == [("b/a.log.gz",), ("c/a.log",), ("z/a.log",)]
    assert house.value("SELECT count(*) FROM stored_samples") == 1


def test_checked_out_again_leaves_the_file_untouched(house):
    house.write("a.log", toy("x 1"), JANUARY)
    house.load(commit="aaaa")
    house.write("a.log", toy("x 1"), FEBRUARY)
    assert not house.load().written
    assert not house.load(commit="aaaa").written


def test_a_project_can_move(house, tmp_path):
    house.write("logs/a.log", toy("x 1"))
    house.load()
    moved = shutil.copytree(house.folder, tmp_path / "moved")
    assert not benchhouse.load(moved, db=moved / "warehouse.duckdb").written


def test_another_date_in_the_path_is_a_new_run(house):
    for name in ("2024-01-01/a.log", "a_20240102-030405.log", "undated/a.log"):
        house.write(name, toy("x 1"))
    house.load()
    assert values(house, "started_at, time_source") == [
        ([1], datetime(2024, 1, 1), "path"),
        ([1], datetime(2024, 1, 2, 3, 4, 5), "path"),
    ]


def test_a_time_inside_outweighs_the_path_and_the_options(house):
    for name, commit in (("2024-01-01/a.log", "aaaa"), ("2024-01-02/a.log", "bbbb")):
        house.write(name, toy("started_at = 2023-06-01T12:00+02:00", "x 1"))
        house.load(commit=commit, time="2020-01-01")
    assert values(house, "started_at, commit_sha") == [([1], datetime(2023, 6, 1, 10), "aaaa")]


@pytest.mark.parametrize("first", [None, "2024-01-01"])
@pytest.mark.parametrize("option", ["commit", "run", "time"])
def test_rewritten_with_another_option_is_a_new_run(house, option, first):
    house.write("sizes.log", toy("x 1"), JANUARY)
    house.load(**{option: first})
    house.write("sizes.log", toy("x 1"), FEBRUARY)
    house.load(**{option: "2024-02-01"})
    assert values(house) == [[1], [1]]


def test_a_file_that_grew_is_not_counted_twice(house):
    house.write("a.log", toy("x 1"), JANUARY)
    house.write("copy.log", toy("x 1"), JANUARY)
    house.load()
    house.write("a.log", toy("x 1", "x 2"), FEBRUARY)
    house.load()
    house.write("a.log", toy("x 1", "x 2", "run", "x 3"), MARCH)
    house.load()
    assert values(house, "started_at") == [([1, 2], datetime(2024, 1, 1)), ([3], datetime(2024, 3, 1))]
    assert house.rows("SELECT n, value FROM results ORDER BY value") == [(2, 1.5), (1, 3)]


def test_lines_appended_under_another_commit_are_that_commits_run(house):
    lines = []
    for commit, mtime, line in (("aaaa", JANUARY, "x 1"), ("bbbb", FEBRUARY, "x 2"), ("bbbb", MARCH, "x 3")):
        lines.append(line)
        house.write("a.log", toy(*lines), mtime)
        house.load(commit=commit)
    assert values(house, "commit_sha") == [([1], "aaaa"), ([2, 3], "bbbb")]


def test_a_history_that_gains_entries_keeps_its_runs(house):
    def entry(day):
        return f"run\nkey = {day}\nstarted_at = 2024-01-0{day}\ncommit = c{day}\nx {day}"

    house.write("history.log", toy(entry(2), entry(1)))
    house.load(commit="head")
    ids = house.rows("SELECT run_id FROM runs ORDER BY sequence")
    house.write("history.log", toy(entry(3), entry(2)))
    assert house.load(labels={"k": "v"}).runs == 1
    assert values(house, "commit_sha, labels") == [([1], "c1", "{}"), ([2], "c2", "{}"), ([3], "c3", '{"k":"v"}')]
    assert house.rows("SELECT run_id FROM runs ORDER BY sequence")[:2] == ids


def test_an_overwritten_file_is_a_new_run_and_a_deleted_one_stays(house):
    house.write("results.log", toy("x 1"), JANUARY)
    house.load()
    house.write("results.log", toy("x 2"), JANUARY)  # The same size and time, as from an archive.
    house.load()
    house.write("other.log", toy("x 3"), MARCH)
    (house.folder / "results.log").unlink()
    house.load()
    assert sorted(values(house)) == [[1], [2], [3]]


@pytest.mark.parametrize("order", [("a.log", "b.log", "c.log"), ("c.log", "b.log", "a.log")])
def test_one_execution_in_several_files_counts_once(house, order):
    house.write("a.log", toy("key = k", "x 1.2"))
    house.write("b.log", toy("key = k", "precision = 1", "started_at = 2024-01-01", "x 1.234"))
    house.write("c.log", toy("key = k", "precision = 1", "started_at = 2024-01-01", "x 1.235"))
    for name in order:
        house.load(name)
    assert house.rows("SELECT value, path FROM samples") == [(1.234, "b.log")]
    assert house.rows("SELECT value FROM results") == [(1.234,)]


@pytest.mark.parametrize("order", [("main.log", "extra.log"), ("extra.log", "main.log")])
def test_a_companion_joins_its_run_in_either_order(house, order):
    house.write("main.log", toy("handle = h", "x 1"))
    house.write("extra.log", toy("joins = h", "y 2"))
    for name in order:
        house.load(name)
        assert len(values(house)) == 1
    assert values(house, "run") == [([1, 2], "main.log")]


def test_a_newer_loader_replaces_its_reading_and_keeps_the_labels(house, loaders):
    house.write("a.log", toy("x 1"))
    house.write("b.log", "#new\ny 5\n")
    house.load(commit="aaaa")
    run_id = house.value("SELECT run_id FROM runs")
    loaders[0] = Loader("toy", lambda source: read_toy(source, 10), version=2, markers=("#toy", "#new"))
    house.load()
    assert house.rows(
        "SELECT value, commit_sha, run_id = ? FROM results JOIN runs USING (run_id) ORDER BY 1", run_id
    ) == [
        (10, "aaaa", True),
        (50, None, False),
    ]
    assert house.rows("FROM problems") == []
    assert house.value("SELECT count(*) FROM stored_samples") == 2


def test_a_missing_or_broken_loader_loses_nothing(house, loaders):
    house.write("a.log", toy("x 1"))
    house.write("b.log", toy("x 2"))
    house.load()
    loaders[0] = dataclasses.replace(TOY, version=2, read=lambda source: {}["key"])
    assert not house.load().ok
    loaders[0] = dataclasses.replace(TOY, name="other", markers=("#other",))
    house.write("c.log", "#other\nx 3\n")
    house.load()
    assert sorted(values(house)) == [[1], [2], [3]]


def test_a_name_joins_shards_but_cannot_merge_nights(house):
    for name, text in {"1.log": "x 1", "2.log": "y 2", "3.log": "x 3", "4.log": "z 4"}.items():
        house.write(name, toy(text))
    house.load("1.log", run="nightly", commit="aaaa")
    house.load("2.log", run="nightly")
    with pytest.raises(benchhouse.BenchError, match=r"3\.log: the run 'nightly' already holds time of x"):
        house.load("3.log", run="nightly")
    with pytest.raises(benchhouse.BenchError, match="two commits"):
        house.load("4.log", run="nightly", commit="bbbb")
    house.write("1.log", toy("x 1", "x 5"))
    house.load("1.log", run="nightly", commit="aaaa")
    assert values(house, "run, commit_sha") == [([1, 2, 5], "nightly", "aaaa")]


def test_a_large_run_streams_in_pieces_and_keeps_every_sample(house, monkeypatch):
    monkeypatch.setattr("benchhouse.records._HELD_SAMPLES", 7)
    monkeypatch.setattr("benchhouse.ingest.batch.BATCH_SAMPLES", 20)
    for name in ("a.log", "copy.log"):
        house.write(name, toy(*(f"x{number // 10} {number}" for number in range(50))))
    house.load()
    assert house.rows("SELECT position, line, benchmark, value FROM samples ORDER BY 1") == [
        (number, number + 2, f"x{number // 10}", number) for number in range(50)
    ]


def test_nan_is_a_problem_and_never_a_sample(house):
    house.write("a.log", toy("x 1", "x nan", "x inf"))
    assert house.load().ok
    assert values(house) == [[1]]
    assert house.rows("SELECT line, kind, benchmark FROM problems ORDER BY 1") == [
        (3, "not_finite", "x"),
        (4, "not_finite", "x"),
    ]


def test_a_processor_given_as_a_label_names_the_machine(house):
    given = [{"gpu": "H100", "cpu": "Xeon"}, {"cpu": "Xeon"}, {"gpu": "H100", "machine": "lab"}, {"os": "linux"}]
    for number, labels in enumerate(given):
        house.load(house.write(f"{number}.log", toy(f"x {number}")), labels=labels)
    assert house.rows("SELECT machine FROM runs ORDER BY path") == [("H100",), ("Xeon",), ("lab",), (None,)]


@pytest.mark.parametrize("order", [("a100", "h100"), ("h100", "a100")])
def test_equal_files_of_two_machines_are_two_runs(house, order):
    for machine in order:
        house.load(house.write(f"{machine}/r.log", toy("size 7")), labels={"machine": machine})
    house.load(house.write("unlabelled.log", toy("size 7")))
    assert sorted(values(house, "machine")) == [([7], "a100"), ([7], "h100")]


def test_a_file_that_each_machine_rewrites_is_a_run_for_each(house):
    for machine, mtime in ("a100", JANUARY), ("h100", FEBRUARY), ("a100", MARCH):
        house.write("r.log", toy("size 7"), mtime)
        house.load(commit="aaaa", labels={"machine": machine})
    assert values(house, "machine") == [([7], "a100"), ([7], "h100")]


def test_a_dated_copy_stays_one_run_under_another_machine(house):
    for machine in "a100", "h100":
        house.load(house.write(f"{machine}.log", toy("started_at = 2024-01-01", "x 1")), labels={"machine": machine})
    assert values(house, "machine") == [([1], "a100")]


def test_forcing_one_copy_to_another_machine_moves_the_run(house):
    for name in "a.log", "b.log":
        house.write(name, toy("size 7"))
    house.load(labels={"machine": "a100"})
    house.load("b.log", labels={"machine": "h100"}, force=True)
    assert values(house, "machine") == [([7], "h100")]


def test_lines_appended_under_another_label_or_branch_are_a_new_run(house):
    lines = ["x 10", "x 1000", "x 20"]
    for count, (machine, branch) in enumerate([("fast", "main"), ("slow", "main"), ("slow", "pr")], 1):
        house.write("a.log", toy(*lines[:count]), JANUARY + count)
        house.load(branch=branch, labels={"machine": machine})
    assert values(house, "machine, branch") == [([10], "fast", "main"), ([1000], "slow", "main"), ([20], "slow", "pr")]


def test_a_label_first_given_when_a_file_has_grown_is_the_whole_runs(house):
    house.load(house.write("a.log", toy("x 1")))
    house.load(house.write("a.log", toy("x 1", "x 2")), labels={"machine": "a100"})
    assert values(house, "machine") == [([1, 2], "a100")]


def test_a_named_run_cannot_hold_two_machines(house):
    house.load(house.write("a.log", toy("x 1")), run="night", labels={"machine": "a100"})
    with pytest.raises(benchhouse.BenchError, match="two machines, a100 and h100"):
        house.load(house.write("b.log", toy("y 2")), run="night", labels={"machine": "h100"})
    assert values(house) == [[1]]


def test_naming_a_loader_reads_a_file_that_was_passed_over(house):
    house.write("a.log", toy("x 1"))
    house.write("bare.log", "y 2\n")
    house.load()
    house.load("bare.log", loader="toy")
    assert sorted(values(house)) == [[1], [2]]
