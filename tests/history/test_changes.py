"""`bench changes` and `bench ack`."""

import csv
import io
import json
import random

import pytest

import benchhouse
from benchhouse.project import Project
from benchhouse.warehouse import access
from history_support import day, levels, load, sha, table


def listed(house, *arguments):
    done = house.bench("changes", "--format", "csv", *arguments)
    return [row["benchmark"] for row in csv.DictReader(io.StringIO(done.stdout))]


def statuses(house):
    return house.rows("SELECT started_at, status FROM change_points ORDER BY 1")


@pytest.fixture
def changed(house):
    series = {
        "parse/small": levels((100, 30), (110, 30), noise=0),
        "parse/large": levels((100, 10), (230, 50), noise=0),
        "print": levels((100, 10), (80, 50), noise=0),
        "creep": [100.0 + index / 4 for index in range(60)],
        "gone": levels((100, 20)),
    }
    load(house, series)
    return house


def test_changes_are_grouped_by_commit_range_and_the_worst_comes_first(changed):
    rows = json.loads(changed.bench("changes", "--format", "json").stdout)
    assert [(row["range_rank"], row["benchmark"], row["change_pct"], row["commit_sha"]) for row in rows] == [
        (1, "parse/large", 130, sha(10)),
        (1, "print", -20, sha(10)),
        (2, "parse/small", 10, sha(30)),
    ]


def test_the_table_shows_ranges_drift_and_stale_series(changed):
    done = changed.bench("changes")
    parts = [f"{sha(9)[:10]}..{sha(10)[:10]}", "+130.00%", "-20.00%", "+10.00%", "Drift", "creep", "Stale", "gone"]
    places = [done.stdout.index(part) for part in parts]
    assert (done.returncode, places) == (0, sorted(places))


def test_filters(changed):
    def names(*arguments, **options):
        return benchhouse.changes(*arguments, db=changed.db, **options)["benchmark"].to_pylist()

    assert listed(changed, "parse/*", "--since", "2024-01-31") == ["parse/small"]
    assert names(since=day(31)) == names(since=sha(30)[:8]) == names(since="7d") == []
    assert names(since=sha(29)[:8]) == ["parse/small"]
    assert names(threshold=20) == ["parse/large", "print"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["changes", "prnt"], "Did you mean print?"),
        (["changes", "--branch", "main"], "No run has the branch 'main'"),
        (["changes", "--since", "lately"], "'lately' is not a date"),
        (["ack", "print"], "Give a --reason"),
        (["ack", "--reason", "x"], "Say which changes"),
        (["ack", "4f2a9c1", "--reason", "x"], "use --at 4f2a9c1"),
        (["ack", "gone", "--reason", "x"], "No change matches"),
        (["ack", "*", "--reason", "x", "--until", "2020-01-01"], "in the past"),
        (["ack", "--undo", "7"], "No decision has the id 7"),
        (["ack", "*", "--reason", "x", "--db", "typo.duckdb"], "There is no warehouse"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(changed, arguments, message):
    before = changed.db.read_bytes()
    done = changed.bench(*arguments)
    assert (done.returncode, message in done.stderr, changed.db.read_bytes() == before) == (2, True, True)


def test_the_gate_fails_until_every_regression_is_decided(changed):
    def gate():
        return changed.bench("changes", "--fail-on-regression", "--format", "csv").returncode

    assert "2 changes" in changed.bench("ack", "--at", sha(10)[:7], "--reason", "bounds checks").stderr
    assert gate() == 1
    changed.bench("ack", "parse/s*", "--until", "2w", "--reason", "flaky")
    assert gate() == 1
    assert "1 change" in changed.bench("ack", "creep", "--reason", "more test data").stderr
    assert gate() == 0
    assert listed(changed) == []
    assert "acknowledged: bounds checks" in changed.bench("changes", "--all").stdout
    mute = json.loads(changed.bench("ack", "--list", "--format", "json").stdout)[-2]
    changed.bench("ack", "--undo", mute["decision_id"])
    assert gate() == 1


def test_the_gate_passes_a_reverted_regression_but_not_an_empty_history(house):
    load(house, {"b": levels((100, 5))})
    assert house.bench("changes", "--fail-on-regression").returncode == 3
    load(house, {"b": levels((100, 15), (130, 10), (100, 10))}, first=5)
    done = house.bench("changes", "--fail-on-regression")
    assert (done.returncode, "reverted" in done.stdout) == (0, True)


def test_a_mute_ends(changed):
    benchhouse.mute("*", until="1d", reason="new runners", db=changed.db)
    assert {status for _, status in statuses(changed)} == {"muted"}
    assert changed.rows("SELECT status = 'muted' FROM drift UNION SELECT is_muted FROM stale_series") == [(True,)]
    with access.write(Project.find(changed.db)) as draft:
        draft.con.execute("UPDATE stored_mutes SET expires_at = expires_at - INTERVAL '24 hours 1 second'")
    assert {status for _, status in statuses(changed)} == {"open"}


@pytest.mark.parametrize("commit", [sha, None])
def test_an_acknowledgement_holds_as_data_arrives_and_spares_the_next_step(house, commit):
    load(house, {"b": levels((100, 20), (120, 4))}, first=10, commit=commit)
    assert benchhouse.acknowledge("b", reason="expected", db=house.db) == 1
    load(house, {"b": levels((145, 30))}, first=34, commit=commit)
    load(house, {"b": levels((100, 10), seed=1)}, commit=commit)
    assert statuses(house) == [(day(30), "acknowledged"), (day(34), "open")]


@pytest.mark.parametrize("commit", [sha, None])
def test_an_acknowledgement_holds_when_runs_are_removed_even_its_own(house, commit):
    load(house, {"b": levels((100, 20))}, name="old.csv", commit=commit)
    load(house, {"b": levels((100, 10), seed=1)}, first=20, commit=commit)
    load(house, {"b": [120.0]}, name="first.csv", first=30, commit=commit)
    load(house, {"b": levels((120, 10))}, first=31, commit=commit)
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    for name in ("old.csv", "first.csv"):
        benchhouse.remove(name, db=house.db)
    assert statuses(house) == [(day(31), "acknowledged")]


def test_an_acknowledgement_holds_in_a_file_with_no_times_or_commits(house):
    rows = "".join(f"b,{value},r{index}\n" for index, value in enumerate(levels((100, 20), (120, 20), (150, 20))))
    house.load(house.write("runs.csv", "benchmark,value,run\n" + rows))
    benchhouse.acknowledge(at="r40", reason="expected", db=house.db)
    assert house.rows("SELECT point, status FROM change_points ORDER BY 1") == [(21, "open"), (41, "acknowledged")]


def test_a_change_that_grows_far_past_what_was_accepted_opens_again(house):
    load(house, {"b": levels((100, 20), (110, 3), noise=0)}, commit=lambda index: sha(index))
    benchhouse.acknowledge("b", reason="only 10%", db=house.db)
    again = [sha(20), sha(21), sha(22)] * 2
    load(house, {"b": [200.0] * 6}, first=23, commit=lambda index: again[index - 23])
    assert statuses(house) == [(day(20), "open")]


def test_a_version_that_changed_at_the_same_point_is_marked_and_a_build_number_is_not(house):
    for index, value in enumerate(levels((100, 3), (150, 3))):
        labels = {"python": "3.11" if index < 3 else "3.12", "build": str(index), "os": "linux"}
        load(house, {"b": [value]}, first=index, labels=labels)
    assert benchhouse.changes(db=house.db)["labels_changed"].to_pylist() == ["python: 3.11 -> 3.12"]


def test_names_and_reasons_stay_text(house):
    house.load(house.write("b.csv", table({"<b>|it's": levels((100, 10), (150, 10))})))
    benchhouse.acknowledge("<b>|it's", reason="\x1b[2J*so*", db=house.db)
    markdown = house.bench("changes", "--all", "--format", "markdown").stdout
    assert "&lt;b&gt;\\|it's" in markdown and "\\*so\\*" in markdown
    assert "\x1b" not in house.bench("changes", "--all").stdout


def test_an_edit_of_bench_toml_holds_before_the_next_load(house):
    load(house, {"score": levels((10, 10), (15, 10))})
    house.write("bench.toml", '[[metrics]]\nbenchmark = "score"\nbetter = "higher"\n')
    assert house.bench("changes", "--fail-on-regression").returncode == 0
    assert "improved" in house.render("history")
    assert house.rows("SELECT verdict FROM change_points") == [("improved",)]
    assert not benchhouse.status(db=house.db, check=False).is_current
    house.load()
    assert benchhouse.status(db=house.db, check=False).is_current


def climb(start, count, seed=0):
    """Half a percent of 100 a point, in 1% noise."""
    return [start + index / 2 + noise - 100 for index, noise in enumerate(levels((100, count), seed=seed))]


def drifts(house):
    return house.rows("SELECT status, is_ongoing, fails_gate FROM drift ORDER BY first_point")


@pytest.mark.parametrize("form", ["table", "json"])
def test_a_slow_climb_fails_the_gate(house, form):
    load(house, {"b": climb(100, 60), "falling": climb(100, 60)[::-1]})
    done = house.bench("changes", "--fail-on-regression", "--format", form)
    assert (done.returncode, "1 regressed drift" in done.stderr) == (1, True)
    for narrower in ["falling"], ["--threshold", "40"]:
        assert house.bench("changes", "--fail-on-regression", "--format", form, *narrower).returncode == 0
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    done = house.bench("changes", "--fail-on-regression", "--format", form)
    assert (done.returncode, "1 acknowledged" in done.stderr, "regressed" in done.stdout) == (0, True, False)


@pytest.mark.parametrize("commit", [sha, None])
def test_an_accepted_drift_stays_accepted_until_it_climbs_on(house, commit):
    load(house, {"b": climb(100, 60)}, commit=commit)
    assert benchhouse.acknowledge("b", reason="more test data", db=house.db) == 1
    for first in 60, 70, 80, 90:
        load(house, {"b": levels((130, 10), seed=first)}, first=first, commit=commit)
        assert house.rows("SELECT status FROM drift UNION SELECT status FROM change_points") == [("acknowledged",)]
    load(house, {"b": climb(130, 40, seed=2)}, first=100, commit=commit)
    assert drifts(house)[-1] == ("open", True, True)
    benchhouse.acknowledge("b", reason="yet more", db=house.db)
    assert drifts(house)[-1] == ("acknowledged", True, False)


def test_accepting_a_drift_accepts_no_step_that_has_just_begun_and_a_drift_that_ended_passes(house):
    load(house, {"b": [*climb(100, 59), 160], "undone": climb(100, 60, seed=1)})
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    load(house, {"b": levels((160, 8)), "undone": levels((100, 8))}, first=60)
    assert house.rows("SELECT benchmark, fails_gate FROM change_points ORDER BY 1") == [("b", True), ("undone", False)]
    assert sorted(drifts(house)) == [("acknowledged", False, False), ("open", False, False)]


def test_flat_noisy_series_do_not_drift(house):
    rng = random.Random(0)
    shapes = [(rng.choice([15, 30, 60, 200]), rng.choice([0.01, 0.03, 0.1])) for _ in range(200)]
    load(house, {f"b{seed}": levels((100, n), noise=noise, seed=seed) for seed, (n, noise) in enumerate(shapes)})
    assert house.value("SELECT count(*) FROM drift WHERE fails_gate") == 0


@pytest.mark.parametrize(
    ("commits", "points"),
    [
        (["abcdef1", "ABCDEF12", "abcdef1234"], ["abcdef1234"]),
        (["1234567", "1234567abc"], ["1234567abc"]),
        (["abcdef1", "abcdef12", "abcdef123", "abcdef19"], ["abcdef1", "abcdef123", "abcdef19"]),
        (["abcdef", "abcdef12"], None),
        (["1234567", "12345678"], None),
        (["release1", "release12", "abcdef1", "abcdef1-dirty"], None),
    ],
)
def test_a_short_hash_is_the_one_commit_that_it_starts(house, commits, points):
    load(house, {"b": [1.0] * len(commits)}, commit=commits.__getitem__)
    assert [each for (each,) in house.rows("SELECT commit_sha FROM history ORDER BY point")] == (points or commits)


def test_an_acknowledgement_follows_its_short_hash(house):
    load(house, {"b": levels((100, 20), (120, 20))}, first=1, commit=lambda index: sha(index)[:7])
    benchhouse.acknowledge("b", reason="expected", db=house.db)
    load(house, {"other": [1.0]}, commit=lambda _: sha(21))
    assert house.rows("SELECT position FROM acknowledgements") == [(1,)]
