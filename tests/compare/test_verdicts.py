"""Thresholds, directions, noise and baselines, and that every way of asking gives one answer."""

import csv
import io
import json
import random

import pytest

import benchhouse


def test_the_threshold_includes_its_edge(table, verdicts):
    old = {f"b{n}": n for n in range(100, 200)}
    table("old.csv", old, rest=",us")
    table("edge.csv", {name: value * 105 / 100 for name, value in old.items()}, rest=",us")
    assert set(verdicts("old.csv", "edge.csv").values()) == {"regressed"}
    assert set(verdicts("old.csv", "edge.csv", threshold=5.01).values()) == {"unchanged"}
    assert set(verdicts("old.csv", "old.csv", threshold=0).values()) == {"unchanged"}


def test_a_large_change_needs_significance(table, verdicts):
    table("old.csv", {"noisy": [1, 2, 3, 4], "apart": [1, 2, 3, 4], "negative": -10})
    table("new.csv", {"noisy": [2.5, 3.5, 5, 6], "apart": [5, 6, 7, 8], "negative": -5})
    assert verdicts("old.csv", "new.csv") == {"noisy": "unchanged", "apart": "regressed", "negative": "regressed"}


@pytest.mark.parametrize("loaded", [False, True])
def test_rules_in_bench_toml(house, table, verdicts, loaded):
    table("old.csv", {"lax": 100, "strict": 100, "score": 100})
    table("new.csv", {"lax": 110, "strict": 102, "score": 110})
    if loaded:
        house.load()
    rules = [("lax", "threshold = 20"), ("str*", "threshold = 1"), ("score", 'better = "higher"')]
    house.write("bench.toml", "".join(f'[[metrics]]\nbenchmark = "{name}"\n{rule}\n' for name, rule in rules))
    assert verdicts("old.csv", "new.csv") == {"lax": "unchanged", "strict": "regressed", "score": "improved"}
    assert verdicts("old.csv", "new.csv", threshold=5) == {
        "lax": "regressed",
        "strict": "unchanged",
        "score": "improved",
    }


def test_series_without_a_direction_never_fail_the_gate(table):
    compared = benchhouse.compare(
        table("old.csv", {"a": 1, "b": 1}, rest=",widgets"), table("new.csv", {"a": 9}, rest=",widgets")
    )
    assert (compared.verdicts, compared.passed) == ({"changed": 1, "removed": 1}, True)


def test_history_says_what_is_noise(house, table):
    rng = random.Random(2)
    for day in range(1, 21):
        table(f"{day}.csv", {"noisy": rng.gauss(100, 10), "quiet": rng.gauss(100, 0.5)}, day)
    table("21.csv", {"noisy": 100, "quiet": 100}, 21)
    house.load()
    table("22.csv", {"noisy": 112, "quiet": 112}, 22)
    expected = [("quiet", "noise", "regressed"), ("noisy", "noise", "unchanged")]
    rows = benchhouse.compare("latest", "22.csv").rows.to_pylist()
    assert [(row["benchmark"], row["basis"], row["verdict"]) for row in rows] == expected
    house.load()
    query = "SELECT benchmark, basis, verdict FROM baseline_changes WHERE run = '22.csv' ORDER BY 1 DESC"
    assert house.rows(query) == expected


def baselines_of(house):
    return dict(
        house.rows(
            """SELECT r.run[:-5], string_agg(b.run[:-5], '+' ORDER BY b.run)
               FROM run_baselines AS p JOIN runs AS r USING (run_id) JOIN runs AS b ON b.run_id = base_run_id
               GROUP BY 1"""
        )
    )


def test_the_previous_comparable_run(house, table):
    runs = [
        ("a", {"x": 1, "y": 1}, "main", "one"),
        ("other", {"z": 1}, "main", "one"),
        ("elsewhere", {"x": 2}, "main", "two"),
        ("pr1", {"x": 3}, "fix", "one"),
        ("b", {"y": 4, "w": 4}, "main", "one"),
        ("pr2", {"x": 5}, "fix", "one"),
    ]
    for day, (name, values, branch, machine) in enumerate(runs, 1):
        house.load(table(f"{name}.csv", values, day), branch=branch, labels={"machine": machine})
    assert baselines_of(house) == {"pr1": "a", "b": "a", "pr2": "pr1"}
    assert house.rows("SELECT benchmark, verdict, bucket FROM baseline_changes WHERE run = 'b.csv' ORDER BY 1") == [
        ("w", "added", "undefined"),
        ("x", "removed", "undefined"),
        ("y", "regressed", "increase_above_10%"),
    ]


def test_a_pinned_baseline_comes_first(house, table):
    for day, name in enumerate(["v1/a", "v1/b", "c", "d"], 1):
        table(f"{name}.csv", {"x": day}, day)
    house.load()
    assert house.bench("baseline", "set", "release", "v1").returncode == 0
    assert baselines_of(house) == {"v1/b": "v1/a", "c": "v1/a+v1/b", "d": "v1/a+v1/b"}
    query = "SELECT baseline_source, baseline, base, n_base FROM baseline_changes WHERE run = 'd.csv'"
    assert house.rows(query) == [("pinned", "release", 1.5, 2)]
    assert benchhouse.compare("release", "latest").rows["base"].to_pylist() == [1.5]
    [listed] = json.loads(house.bench("baseline", "--format", "json").stdout)
    assert (listed["name"], listed["runs"]) == ("release", 2)
    assert benchhouse.pin_baseline("release").newest_run == "d.csv"
    assert house.bench("baseline", "remove", "release").returncode == 0
    assert (benchhouse.baselines(), baselines_of(house)["d"]) == ([], "c")


@pytest.mark.parametrize(
    ("name", "selector"), [("latest", "nightly"), ("a=b", "nightly"), ("nightly", "latest"), ("v", "?")]
)
def test_a_baseline_that_could_not_be_selected_is_refused(house, table, name, selector):
    house.load(table("a.csv", {"x": 1}), run="nightly")
    with pytest.raises(benchhouse.BenchError):
        benchhouse.pin_baseline(name, selector)
    assert benchhouse.baselines() == []


def test_the_command_the_sql_and_the_report_agree(house):
    rng = random.Random(3)
    for day, (name, slower) in enumerate([("old", 1), ("new", 1.08)], 1):
        lines = [
            f"BenchmarkB{n} 1 {rng.gauss(100 * slower ** (n % 3 - 1), 3):.0f} ns/op {n % 2} allocs/op\n"
            for n in range(day, 30 + day)
            for _ in range([1, 3, 10][n // 11])
        ]
        house.write(f"{name}.txt", "".join(lines) + "--- FAIL: BenchmarkB1\n" * (day - 1), mtime=1.7e9 + day)
    printed = house.bench("compare", "old.txt", "new.txt", "--format", "csv").stdout
    house.load()
    old, new = (house.value("SELECT run_id FROM runs WHERE run = ?", f"{name}.txt") for name in ("old", "new"))
    answers = [
        printed,
        house.render("compare", "csv"),
        house.bench("sql", f"FROM compare_runs([{old}], [{new}], NULL)", "--format", "csv").stdout,
        house.bench("sql", f"FROM baseline_changes WHERE run_id = {new}", "--format", "csv").stdout,
    ]
    names = "benchmark params metric unit base new change_pct speedup p_value n_base n_new verdict basis".split()  # noqa: SIM905
    first, *others = (
        sorted([row[name] for name in names] for row in csv.DictReader(io.StringIO(each))) for each in answers
    )
    assert {row[-2] for row in first} == {"failed", "regressed", "improved", "added", "unchanged"}
    assert others == [first] * 3
    for form in "text", "markdown", "html":
        assert "2 failed" in house.render("compare", form)
