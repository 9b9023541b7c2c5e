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
    old = table("old.csv", {"a,widgets": 1, "b,widgets": 1, "c,s": 1}, rest="")
    compared = benchhouse.compare(old, table("new.csv", {"a,widgets": 9, "c,s": 1}, rest=""))
    assert (compared.verdicts, compared.passed) == ({"changed": 1, "removed": 1, "unchanged": 1}, True)


def test_a_gate_that_could_never_fail_does_not_pass(house, table):
    sides = table("old.csv", {"a": 100}, rest=",widgets"), table("new.csv", {"a": 900}, rest=",widgets")
    gated = house.bench("compare", *sides, "--fail-on-regression")
    assert (gated.returncode, house.bench("compare", *sides).returncode) == (3, 0)
    assert "[[metrics]] better" in gated.stdout
    assert "No regressions" not in gated.stdout
    assert not benchhouse.compare(*sides).passed


def test_history_says_what_is_noise(house, table):
    rng = random.Random(2)
    for day in range(1, 21):
        table(f"{day}.csv", {"noisy": rng.gauss(100, 10), "quiet": rng.gauss(100, 0.5)}, day)
    table("21.csv", {"noisy": 100, "quiet": 100}, 21)
    house.load()
    table("22.csv", {"noisy": 112, "quiet": 112}, 22)
    expected = [("quiet", "noise", "regressed"), ("noisy", "noise", "unchanged")]
    rows = benchhouse.compare("latest", "22.csv").rows.to_pylist()
    assert [(row["benchmark"], row["judged_by"], row["verdict"]) for row in rows] == expected
    house.load()
    query = "SELECT benchmark, judged_by, verdict FROM baseline_changes WHERE run = '22.csv' ORDER BY 1 DESC"
    assert house.rows(query) == expected


def test_later_noise_leaves_a_past_verdict_alone(house, table):
    rng = random.Random(4)
    values = [rng.gauss(100, 0.5) for _ in range(10)] + [112] + [rng.gauss(112, 20) for _ in range(60)]
    for day, value in enumerate(values):
        table(f"{'early' if day <= 10 else 'late'}/{day}.csv", {"x": value}, day + 1)

    def answers():
        old, new = (house.value("SELECT run_id FROM runs WHERE run = ?", f"early/{day}.csv") for day in (9, 10))
        rows = [
            *house.dicts(f"FROM baseline_changes WHERE run_id = {new}"),
            *house.dicts(f"FROM compare_runs([{old}], [{new}], NULL)"),
            *benchhouse.compare("early/9.csv", "early/10.csv").rows.to_pylist(),
            *csv.DictReader(io.StringIO(benchhouse.render("compare", "csv", run="early/10.csv"))),
        ]
        return [(row["verdict"], float(row["noise_pct"])) for row in rows]

    house.load("early")
    expected = [("regressed", pytest.approx(house.value("SELECT noise_pct FROM series_noise")))] * 4
    assert answers() == expected
    house.load("late")
    assert answers() == expected
    today = house.value("SELECT noise_pct FROM series_noise")
    assert today > 10
    [row] = benchhouse.compare("early/9.csv", table("pr.csv", {"x": 112})).rows.to_pylist()
    assert (row["verdict"], row["noise_pct"]) == ("unchanged", pytest.approx(today))


def test_a_new_branch_has_the_noise_of_the_longest(house, table):
    for day, value in enumerate([100, 110, 95, 108, 92, 105, 100], 1):
        table(f"main/{day}.csv", {"x": value}, day)
    house.load("main", branch="main")
    house.load(table("pr.csv", {"x": 112}, 9), branch="fix")
    assert house.rows("SELECT judged_by, verdict FROM baseline_changes WHERE run = 'pr.csv'") == [
        ("noise", "unchanged")
    ]


def test_every_failure_is_listed(house):
    texts = [
        "BenchmarkA 1 100 ns/op\nBenchmarkB 1 100 ns/op\n",
        "BenchmarkA 1 100 ns/op\n--- FAIL: BenchmarkB\n--- FAIL: BenchmarkNew\n",
        "goos: linux\ngoarch: amd64\n--- FAIL: BenchmarkA\nFAIL\n",
    ]
    for day, text in enumerate(texts, 1):
        house.write(f"{day}.txt", text, mtime=1.7e9 + day)
    house.load()
    assert house.rows(
        """SELECT run, benchmark, metric, verdict, baseline_source FROM baseline_changes
           WHERE fails_gate ORDER BY ALL"""
    ) == [
        ("2.txt", "BenchmarkB", "time", "failed", "previous"),
        ("2.txt", "BenchmarkNew", None, "failed", "previous"),
        ("3.txt", "BenchmarkA", None, "failed", None),
    ]
    assert "1 failed" in benchhouse.render("compare", "text", run="3.txt")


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


def test_a_pin_is_the_baseline_of_later_runs_only(house, table):
    for day, name in enumerate("abcde", 1):
        table(f"{name}.csv", {"x": day}, day)
    house.load()
    benchhouse.pin_baseline("v2", "d.csv")
    assert baselines_of(house) == {"b": "a", "c": "b", "d": "c", "e": "d"}
    benchhouse.pin_baseline("v1", "a.csv")
    benchhouse.pin_baseline("v2", "d.csv")
    assert baselines_of(house) == {"b": "a", "c": "a", "d": "a", "e": "d"}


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
    names = "benchmark params metric unit base new change_pct speedup p_value n_base n_new verdict judged_by".split()  # noqa: SIM905
    first, *others = (
        sorted([row[name] for name in names] for row in csv.DictReader(io.StringIO(each))) for each in answers
    )
    assert {row[-2] for row in first} == {"failed", "regressed", "improved", "added", "unchanged"}
    assert others == [first] * 3
    for form in "text", "markdown", "html":
        assert "2 failed" in house.render("compare", form)
