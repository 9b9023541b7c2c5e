"""What `latest` and `latest~N` compare when there are several machines or branches."""

import pytest

import benchhouse


def load(house, table, runs, key="machine"):
    """Runs in order of time, each written as `place=value`."""
    for day, run in enumerate(runs.split(), 1):
        place, value = run.split("=")
        options = {"branch": place} if key == "branch" else {"labels": {key: place}}
        house.load(table(f"{day}.csv", {"x": value}, day), **options)


def pairs(base, new, **options):
    return [(row["base"], row["new"]) for row in benchhouse.compare(base, new, **options).rows.to_pylist()]


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ("fast=10 slow=50 fast=20", [(10, 20)]),
        ("fast=10 slow=100 fast=20 slow=90", [(10, 20), (100, 90)]),
        ("fast=10 fast=20 slow=50", [(10, 20), (None, 50)]),
        ("retired=10 retired=20 next=5 next=4", [(5, 4)]),
    ],
)
def test_each_machine_in_use_is_compared_with_itself(house, table, runs, expected):
    load(house, table, runs)
    assert pairs("latest~1", "latest") == expected
    if len(expected) == 1:
        assert benchhouse.compare("latest~1", "latest").notes == []


def test_latest_takes_the_machine_of_the_other_side(house, table):
    load(house, table, "fast=10 fast=20 slow=50")
    assert pairs("1.csv", "latest") == [(10, 20), (None, 50)]
    assert pairs("latest", "1.csv") == [(20, 10)]
    assert pairs("latest", table("unlabelled.csv", {"x": 7})) == [(50, 7)]
    assert pairs("latest~1", "latest", where={"machine": "fast"}) == [(10, 20)]


@pytest.mark.parametrize(
    ("last", "passed"),
    [
        ("A 1 100 ns/op\nBenchmarkB 1 9 ns/op", True),
        ("A 1 100 ns/op", False),
        ("B 1 9 ns/op\n--- FAIL: BenchmarkA", False),
    ],
)
def test_one_machine_does_not_hide_what_went_wrong_on_another(house, last, passed):
    both = "A 1 100 ns/op\nBenchmarkB 1 9 ns/op"
    for day, (cpu, text) in enumerate([("one", both), ("two", both), ("one", last), ("two", both)], 1):
        house.write(f"{day}.txt", f"cpu: {cpu}\nBenchmarkC 1 {1000 + day} ns/op\nBenchmark{text}\n", mtime=1.7e9 + day)
    house.load()
    compared = benchhouse.compare("latest~1", "latest")
    assert compared.passed == passed
    assert all('"one"' in row["params"] for row in compared.rows.to_pylist() if row["fails_gate"])
    for day in 5, 6:
        house.write(f"{day}.txt", f"cpu: two\nBenchmarkC 1 {1000 + day} ns/op\nBenchmark{both}\n", mtime=1.7e9 + day)
    house.load()
    assert benchhouse.compare("latest~1", "latest").passed


@pytest.mark.parametrize(
    ("runs", "bases"),
    [
        ("main=10 pr1=20 main=21", [10]),
        ("main=10 pr1=20 pr2=21", [10]),
        ("master=9 master=10 pr1=11 master=12 pr2=13 pr1=21", [11, 10, 9]),
    ],
)
def test_the_way_back_follows_the_branch_and_then_the_trunk(house, table, runs, bases):
    load(house, table, runs, "branch")
    assert [pairs(f"latest~{back}", "latest") for back in range(1, len(bases) + 1)] == [[(each, 21)] for each in bases]
    assert house.value("SELECT base FROM baseline_changes WHERE new = 21") == bases[0]
    with pytest.raises(benchhouse.BenchError, match="matches nothing"):
        pairs(f"latest~{len(bases) + 1}", "latest")
