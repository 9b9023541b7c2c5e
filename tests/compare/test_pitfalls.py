"""Wrong answers that other tools have given when comparing two runs."""

import json
import random

import pytest

import benchhouse
from serving_logs import measured, saved


def compare(house, old, new, suffix="txt", **options):
    return benchhouse.compare(house.write(f"old.{suffix}", old), house.write(f"new.{suffix}", new), **options)


def go(**results):
    return "".join(f"Benchmark{name}-8 100 {result}\n" for name, result in results.items())


def columns(table, *names):
    return [tuple(row[name] for name in names) for row in table.to_pylist()]


def test_the_printed_unit_does_not_split_a_series(house):
    compared = compare(house, "benchmark,value,unit\na,990,ns\n", "benchmark,value,unit\na,1.1,us\n", "csv")
    assert columns(compared.rows, "change_pct", "verdict") == [(pytest.approx(100 / 9), "regressed")]


def test_each_result_has_its_own_direction(house):
    header = "benchmark,value,unit\n"
    compared = compare(house, f"{header}a,10,ops/s\nb,10,ns/op\n", f"{header}a,20,ops/s\nb,20,ns/op\n", "csv")
    assert columns(compared.rows, "benchmark", "speedup", "verdict") == [("b", 0.5, "regressed"), ("a", 2, "improved")]


def test_nothing_prints_as_zero_and_ratios_read_as_ratios(house):
    house.write("old.txt", go(Gain="2000 ns/op", Loss="2 ns/op", Ratio="10 ns/op 512 B/op"))
    house.write("new.txt", go(Gain="2 ns/op", Loss="2000 ns/op", Ratio="23 ns/op 512 B/op"))
    lines = [" ".join(line.split()) for line in house.bench("compare", "old.txt", "new.txt").stdout.splitlines()]
    rows = [line for line in lines if line.startswith("Benchmark") and "+" in line]
    assert rows[:3] == [
        "BenchmarkLoss time 2.000 ns 2.000 µs +99,900.00% 0.0010x 1+1 threshold regressed",
        "BenchmarkRatio time 10.00 ns 23.00 ns +130.00% 0.43x 1+1 threshold regressed",
        "BenchmarkGain time 2.000 µs 2.000 ns -99.90% 1,000.00x 1+1 threshold improved",
    ]
    assert "512 B 512 B 0.00%" in rows[3]


@pytest.mark.parametrize("repeats", [1, 4, 10])
def test_zeros(house, repeats):
    old = go(Same="1 ns/op 0 allocs/op", Up="1 ns/op 0 allocs/op", Down="1 ns/op 5 allocs/op")
    new = go(Same="1 ns/op 0 allocs/op", Up="1 ns/op 5 allocs/op", Down="1 ns/op 0 allocs/op")
    compared = compare(house, old * repeats, new * repeats, metric="alloc*")
    assert columns(compared.rows, "change_pct", "speedup", "verdict") == [
        (None, None, "regressed"),
        (-100, None, "improved"),
        (0, None, "unchanged"),
    ]
    assert set(compared.rows["judged_by"].to_pylist()) == {"threshold" if repeats == 1 else "test"}


def test_a_skipped_benchmark_leaves_the_geomean_alone(house):
    skipped = "BenchmarkC-8 0 0 ns/op\n"
    compared = compare(house, go(A="1 ns/op", B="4 ns/op", C="9 ns/op"), go(A="2 ns/op", B="8 ns/op") + skipped)
    assert columns(compared.geomeans, "change_pct", "matched", "unmatched") == [(pytest.approx(100), 2, 1)]


def test_geomean_is_over_matched_pairs(house):
    compared = compare(house, go(A="1 ns/op", B="4 ns/op", Old="1000 ns/op"), go(A="2 ns/op", B="2 ns/op", N="7 ns/op"))
    [mean] = columns(compared.geomeans, "base", "new", "speedup", "matched", "unmatched")
    assert mean == pytest.approx((2e-9, 2e-9, 1, 2, 2), rel=1e-12, abs=0)


def test_one_name_in_two_packages_and_repetitions_of_one_name(house):
    def packages(b):
        return "pkg: a\n" + go(X="1 ns/op") * 2 + "pkg: b\n" + go(X=f"{b} ns/op") * 3

    rows = columns(compare(house, packages(50), packages(100)).rows, "params", "n_new", "verdict")
    assert [(json.loads(params)["pkg"], *rest) for params, *rest in rows] == [
        ("b", 3, "regressed"),
        ("a", 2, "unchanged"),
    ]


@pytest.mark.parametrize(
    ("new", "named"),
    [
        ("benchmark,metric,unit,threads,value\nb,t,s,4,1\n", "benchmark (base: a; new: b)"),
        ("benchmark,metric,unit,threads,value\na,u,s,4,1\n", "metric (base: t; new: u)"),
        ("benchmark,metric,unit,threads,value\na,t,B,4,1\n", "unit (base: s; new: B)"),
        ("benchmark,metric,unit,threads,value\na,t,s,8,1\n", "threads (base: 4; new: 8)"),
        ("benchmark,metric,unit,value\na,t,s,1\n", "threads (base: 4; new: none)"),
    ],
)
def test_nothing_comparable_names_the_field(house, new, named):
    with pytest.raises(benchhouse.BenchError) as caught:
        compare(house, "benchmark,metric,unit,threads,value\na,t,s,4,1\n", new, "csv")
    assert caught.value.exit_status == 3
    assert named in str(caught.value)


@pytest.mark.parametrize(
    ("second", "verdicts", "passes_if_allowed"),
    [
        ("", {"removed"}, True),
        (go(Renamed="1 ns/op"), {"removed", "added"}, True),
        ("--- FAIL: BenchmarkB-8\nFAIL\n", {"failed"}, False),
        ("--- FAIL: BenchmarkNew-8\n" + go(B="1 ns/op"), {"failed"}, False),
    ],
)
def test_a_benchmark_that_crashes_or_vanishes_stops_the_gate(house, second, verdicts, passes_if_allowed):
    sides = go(A="1 ns/op", B="1 ns/op"), go(A="1 ns/op") + second
    compared = compare(house, *sides)
    assert (compared.verdicts.keys() - {"unchanged"}, compared.passed) == (verdicts, False)
    assert compare(house, *sides, allow_removed=True).passed == passes_if_allowed


def test_false_alarms_and_power(table):
    rng = random.Random(1)
    for name, level in ("old", 1), ("same", 1), ("slow", 1.1):
        table(f"{name}.csv", {f"b{n}": [level * rng.gauss(1, 0.02) for _ in range(10)] for n in range(1000)})
    assert benchhouse.compare("old.csv", "same.csv").failing <= 1
    assert benchhouse.compare("old.csv", "slow.csv").failing >= 990


def test_observations_get_no_p_value(house, shared):
    [path] = shared.glob("samples/own-format/*/tanh_act/single_MYRIAD*")
    times = path.read_text().split()[1:]
    half = len(times) // 2
    house.write(
        "bench.toml",
        """[[formats]]
           name = "timings"
           path = "*.times"
           benchmark = "tanh"
           kind = "observation"
           unit = "s"
           columns = { value = "time" }""",
    )
    compared = compare(house, *("\n".join(["time", *part, ""]) for part in (times[:half], times[half:])), "times")
    [(change, *rest)] = columns(compared.rows, "change_pct", "p_value", "n_base", "judged_by")
    assert (round(abs(change), 1), *rest) == (13.8, None, 1, "threshold")


def served(completed, day):
    totals = {"total_input_tokens": 1024 * completed, "total_output_tokens": 128 * completed}
    return saved(measured(completed=completed, **totals), num_prompts=100, date=f"2025030{day}-120000")


@pytest.mark.parametrize(
    ("before", "after", "failing"),
    [(100, 100, set()), (100, 99, {"failed"}), (99, 98, set()), (99, 50, {"regressed"}), (50, 100, set())],
)
def test_losing_requests_fails_the_gate_unless_the_base_lost_about_as_many(house, before, after, failing):
    compared = compare(house, served(before, 1), served(after, 2), "json")
    assert {verdict for verdict, fails in columns(compared.rows, "verdict", "fails_gate") if fails} == failing
    assert any("requests to m failed" in note for note in compared.notes) == (before < 100)
    house.load()
    assert {verdict for (verdict,) in house.rows("SELECT verdict FROM baseline_changes WHERE fails_gate")} == failing


@pytest.mark.parametrize("crash", ["", "panic: boom\nexit status 2\nFAIL\tp\t0.004s\nFAIL\n", "signal: killed\n"])
def test_a_round_that_crashed_before_its_first_result_fails_the_gate(house, crash):
    for side in "whole", "crashed":
        house.write(f"{side}/notes.txt", "Measured on Tuesday.\n")
        for number in 8, 9, 10:
            house.write(f"{side}/{number}.txt", go(A=f"100.{number} ns/op"))
    house.write("crashed/10.txt", crash)
    assert benchhouse.compare("crashed", "whole").passed
    compared = benchhouse.compare("whole", "crashed")
    assert not compared.passed
    assert [each.path for each in compared.unread] == ["crashed/10.txt"]
