"""What is taken for each side, and how the rows pair."""

import json

import pytest

import benchhouse

STEADY = [1.0, 1.01, 1.02, 1.03, 1.04]


def test_files_leave_nothing_behind(house, table, verdicts):
    table("a/results.csv", {"x": 1})
    table("b/results.csv", {"x": 2})
    assert verdicts("a/results.csv", "b/results.csv") == verdicts("a", "b") == {"x": "regressed"}
    assert sorted(path.name for path in house.folder.iterdir()) == ["a", "b"]


def test_identical_files_are_two_sides(table, verdicts):
    assert verdicts(table("a.csv", {"x": STEADY}), table("b.csv", {"x": STEADY})) == {"x": "unchanged"}


def test_a_file_against_stored_runs_is_not_stored(house, table, verdicts):
    table("results.csv", {"x": 1})
    house.load(commit="abcd123", branch="main")
    stored = house.db.read_bytes()
    table("results.csv", {"x": 2})
    for base in "abcd", "branch=main", "latest":
        assert verdicts(base, "results.csv") == {"x": "regressed"}
    assert house.db.read_bytes() == stored


def test_a_path_means_the_file_as_it_is_now(house, table):
    table("other.csv", {"x": 1})
    for day, value in enumerate([5, 7], 1):
        table("results.csv", {"x": value}, day)
        house.load()
    [row] = benchhouse.compare("other.csv", "results.csv").rows.to_pylist()
    assert (row["new"], row["n_new"]) == (7, 1)


def test_loaded_files_give_the_same_rows_even_within_one_run(house, table):
    table("a.csv", {"x": STEADY, "y": 3})
    table("b.csv", {"x": [2 * each for each in STEADY], "y": 3.1})
    unloaded = benchhouse.compare("a.csv", "b.csv").rows
    house.load("a.csv", "b.csv", run="both")
    benchhouse.load(["a.csv", "b.csv"], db="apart.duckdb")
    assert benchhouse.compare("a.csv", "b.csv").rows == unloaded
    assert benchhouse.compare("a.csv", "b.csv", db="apart.duckdb").rows == unloaded


def test_a_run_name_comes_before_a_path(house, table, verdicts):
    house.load(table("stored.csv", {"x": 1}), run="main")
    table("main/results.csv", {"x": 3})
    table("new.csv", {"x": 2})
    assert (verdicts("main", "new.csv"), verdicts("./main", "new.csv")) == ({"x": "regressed"}, {"x": "improved"})


@pytest.mark.parametrize("named", [False, True])
def test_executions_are_repeats_of_each_other(house, named):
    for side, level in ("old", 100), ("new", 120):
        for n in range(5):
            house.write(f"{side}/{n}.json", json.dumps([{"name": "x", "unit": "ms", "value": level + n}]))
        if named:
            house.load(side, run=f"{side}-run")
    [row] = benchhouse.compare(*(("old-run", "new-run") if named else ("old", "new"))).rows.to_pylist()
    assert (row["base"], row["n_base"], row["p_value"]) == pytest.approx((0.102, 5, 2 / 252))


def test_a_damaged_file_does_not_pass(house, table):
    table("old.csv", {"x": 1})
    table("new/a.csv", {"x": [1, "oops"]})
    assert [each.line for each in benchhouse.compare("old.csv", "new").unread] == [3]
    house.load("new", run="stored")
    for sides in ("old.csv", "new"), ("new", "old.csv"), ("old.csv", "stored"):
        assert not benchhouse.compare(*sides).passed


def test_a_side_with_no_results(house, table):
    table("old.csv", {"x": 1})
    house.write("new.txt", "")
    with pytest.raises(benchhouse.BenchError, match=r"new\.txt has no results to compare.\n  new\.txt: empty"):
        benchhouse.compare("old.csv", "new.txt")
    with pytest.raises(benchhouse.BenchError, match="typo: no such file"):
        benchhouse.compare("old.csv", "typo")


def test_different_hardware_is_said(house):
    old, new = (house.write(f"{cpu}.txt", f"cpu: {cpu}\nBenchmarkA 1 1 ns/op\n") for cpu in ("Xeon", "EPYC"))
    assert benchhouse.compare(old, new).notes == [
        "The hardware differs: cpu is Xeon for the base and EPYC for the new side."
    ]


def test_machines_are_not_repeats_of_each_other(house, table):
    for commit, machine, value in (
        ("v1", "fast", 1),
        ("v1", "slow", 9),
        ("v2", "fast", 2),
        ("v2", "slow", 8),
        ("v3", "fast", 3),
    ):
        house.load(table(f"{commit}{machine}.csv", {"x": value}), commit=commit, labels={"machine": machine})

    def compared(new, **options):
        return [
            (row["params"], row["base"], row["new"])
            for row in benchhouse.compare("v1", new, **options).rows.to_pylist()
        ]

    assert compared("v2") == [('{"machine":"fast"}', 1, 2), ('{"machine":"slow"}', 9, 8)]
    assert compared("v3") == [("{}", 1, 3)]
    runs = "(SELECT list(run_id) FROM runs WHERE commit_sha = '{}')".format
    for new in "v2", "v3":
        assert house.rows(f"SELECT params, base, new FROM compare_runs({runs('v1')}, {runs(new)}, NULL)") == compared(
            new
        )
    assert compared("v2", ignore="machine") == [("{}", 5, 5)]


def test_ignoring_a_param_and_filtering(table, verdicts):
    for name, threads, value in ("old.csv", 4, 1), ("new.csv", 8, 2):
        table(name, {"x": value, "y": 1}, header="benchmark,unit,threads,mode", rest=f",s,{threads},fast")
    sides = "old.csv", "new.csv"
    assert verdicts(*sides, ignore="threads", where={"mode": "fast"}) == {"x": "regressed", "y": "unchanged"}
    assert verdicts(*sides, ignore="threads", benchmark="y*") == {"y": "unchanged"}
    with pytest.raises(benchhouse.BenchError, match="no series has benchmark z"):
        verdicts(*sides, benchmark="z")
    for mistyped in {"benchmark": ["x", "nope"]}, {"metric": ["value", "nope"]}:
        with pytest.raises(benchhouse.BenchError, match=r"no series has \w+ nope"):
            verdicts(*sides, ignore="threads", **mistyped)


def test_two_benchmarks_against_each_other(table, verdicts):
    assert verdicts(table("a.csv", {"a": 2}), table("b.csv", {"b": 1}), ignore="benchmark") == {"b": "improved"}


def test_subjects_that_come_from_the_path(table, verdicts):
    def write(path, value):
        return table(path, {"x": value}, header="benchmark,unit,source", rest=f",s,{path[:-4]}")

    for path, value in ("old/a.csv", 1), ("old/b.csv", 10), ("new/a.csv", 1), ("new/b.csv", 20):
        write(path, value)
    assert verdicts("old/a.csv", "new/b.csv") == {"x": "regressed"}
    rows = benchhouse.compare("old", "new").rows.to_pylist()
    assert [(row["params"], row["change_pct"]) for row in rows] == [('{"source":"b"}', 100), ('{"source":"a"}', 0)]
    assert benchhouse.compare("old", "new", ignore="source").rows["n_new"].to_pylist() == [2]


def test_along_a_param(table):
    path = table("all.csv", {"x,eager": 4, "x,compiled": 2, "x,onnx": 8}, header="benchmark,backend,unit")
    rows = benchhouse.compare("eager", by="backend", within=path).rows.to_pylist()
    assert [(row["comparison"], row["speedup"]) for row in rows] == [("compiled", 2), ("onnx", 0.5)]
    [mean] = benchhouse.compare("eager", "onnx", by="backend", within=path).geomeans.to_pylist()
    assert (mean["comparison"], mean["speedup"]) == ("onnx", pytest.approx(0.5))
    with pytest.raises(benchhouse.BenchError, match="Its values: compiled, eager, onnx"):
        benchhouse.compare("lazy", by="backend", within=path)


def test_along_a_label_takes_the_newest_of_each(house, table):
    for day, (gpu, value) in enumerate([("a100", 9), ("h100", 7), ("a100", 4), ("h100", 2)], 1):
        house.load(table(f"{day}.csv", {"x": value}, day), labels={"gpu": gpu})
    [row] = benchhouse.compare("a100", by="gpu").rows.to_pylist()
    assert (row["base"], row["new"], row["n_base"]) == (4, 2, 1)


def test_latest_in_a_sweep(house, table, verdicts):
    for day, values in enumerate([{"x": 1}, {"y": 1}, {"y": 2}, {"x": 1.01}], 1):
        table(f"{day}.csv", values, day)
    house.load()
    assert verdicts("latest~1", "latest") == {"y": "regressed", "x": "unchanged"}


@pytest.mark.parametrize("earlier_runs", [1, 2])
def test_latest_fails_once_for_a_benchmark_that_vanished(house, table, verdicts, earlier_runs):
    for day in range(1, earlier_runs + 1):
        table(f"{day}.csv", {"x": 1 + day / 1000, "gone": 1}, day)
    table("5.csv", {"x": 1.005}, 5)
    house.load()
    assert not benchhouse.compare("latest~1", "latest").passed
    assert not benchhouse.compare(table("copy.csv", {"x": 1, "gone": 1}), "latest").passed
    (house.folder / "copy.csv").unlink()
    assert benchhouse.compare("latest~1", "latest", allow_removed=True).passed
    assert verdicts("latest", table("6.csv", {"x": 1.006}, 6)) == {"x": "unchanged"}
    house.load()
    assert benchhouse.compare("latest~1", "latest").passed


def test_latest_is_a_failure_until_a_later_result(house, verdicts):
    results = [
        "BenchmarkA 1 100 ns/op\n",
        "BenchmarkA 1 101 ns/op\n",
        "--- FAIL: BenchmarkA\n",
        "BenchmarkA 1 99 ns/op\n",
    ]
    for day, result in enumerate(results, 1):
        house.load(house.write(f"{day}.txt", f"BenchmarkB 1 {100 + day} ns/op\n{result}", mtime=1.7e9 + day))
        if day > 1:
            assert verdicts("latest~1", "latest")["BenchmarkA"] == ("failed" if day == 3 else "unchanged")
