import random
import runpy
import subprocess
import sys

import pytest

from support import ROOT

make = runpy.run_path(str(ROOT / "examples" / "generators" / "paddle.py"))
block, checked, failure, retry, PREFIX = (make[name] for name in ("block", "checked", "failure", "retry", "PREFIX"))
FIVE = {
    "abs_0 (forward)": (0.1, 0.1002),
    "concat_0 (forward)": (0.05, 0.051),
    "matmul_1 (backward)": (2, 2.3),
    "matmul_1 (forward)": (1, 1.07),
    "reduce_sum_12 (forward)": (0.5, 0.4),
}


def load(house, lines):
    house.write("ci.log", "\n".join(lines) + "\n")
    house.load("ci.log")


def buckets(house, clock="gpu"):
    return dict(house.rows("SELECT bucket, cases FROM op_change_buckets WHERE clock = ? AND cases > 0", clock))


@pytest.mark.parametrize("seed", range(5))
def test_the_text_report_starts_with_what_the_script_prints(seed, house, shared):
    rng = random.Random(seed)

    def times():
        develop = round(rng.uniform(0.01, 20), 3)
        on_an_edge = rng.choice([1, 5, 10, -1, -5]) + rng.choice([0, 0, 1e-5, -1e-5])
        return develop, develop * (1 + rng.choice([on_an_edge, rng.gauss(0, 6)]) / 100)

    # One case an operator: otherwise the script's count of operators is wrong.
    cases = {f"op_{n}x_{rng.randrange(20)} ({rng.choice(['forward', 'backward'])})": times() for n in range(80)}
    lines = [line for title, gpu in cases.items() for line in ["other output", *block(title, gpu, times())]]
    lines += [failure(title) for title, (develop, pr) in cases.items() if pr / develop > 1.05]
    load(house, [rng.choice(["", "2024-01-10 09:10:00 "]) + line for line in lines])
    script = [sys.executable, shared / "originals" / "paddle.py", "ci.log"]
    expected = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert house.render("paddle-ops").startswith(expected.lstrip("\n"))


def test_a_case_keeps_its_names_and_times(house):
    load(house, checked(FIVE))
    assert house.rows(
        "SELECT op, config, direction, parameters, develop_ms, pr_ms, change_pct FROM op_changes "
        "WHERE clock = 'gpu' AND title = 'reduce_sum_12 (forward)'"
    ) == [("reduce_sum", 12, "forward", "x (Variable) - dtype: float32, shape: [16, 128]", 0.5, 0.4, -20)]
    assert house.rows(
        "SELECT value, unit, better FROM results WHERE benchmark = 'reduce_sum' AND metric = 'gpu_time'"
    ) == [(0.0004, "s", "lower")]
    assert "Worst Cases (GPU time):\nmatmul_1 (backward): +15.00% (2.000 ms -> 2.300 ms)" in house.render("paddle-ops")


@pytest.mark.parametrize("gpu", [(0, 0.05), (float("nan"), 0.05), (0.05, 0), (0, 0)])
def test_an_unmeasured_gpu_time_is_undefined(gpu, house):
    load(house, block("abs_0 (forward)", gpu, (1, 1)))
    assert (buckets(house), buckets(house, "total")) == ({"undefined": 1}, {"within_1%": 1})
    assert house.rows("SELECT change_pct, bucket FROM op_changes WHERE clock = 'gpu'") == [(None, "undefined")]
    assert house.value("SELECT min(value) FROM results") > 0


def test_the_last_round_is_the_verdict_and_every_round_is_kept(house):
    later = {**FIVE, "matmul_1 (forward)": (1, 1.005)}
    load(house, checked(FIVE) + [line for n in (1, 2, 3) for line in [retry(n), *checked(later)]])
    assert buckets(house) == {"within_1%": 2, "increase_1_to_5%": 1, "increase_above_10%": 1, "decrease_above_5%": 1}
    assert house.rows(
        "SELECT round, pr_ms, is_last FROM op_rounds WHERE title = 'matmul_1 (forward)' AND clock = 'gpu' ORDER BY 1"
    ) == [(0, 1.07, False), (1, 1.005, False), (2, 1.005, False), (3, 1.005, True)]
    assert house.rows("SELECT DISTINCT n FROM results") == [(1,)]
    fastest = house.value("SELECT min(value) FROM results WHERE benchmark = 'matmul' AND metric = 'gpu_time'")
    assert fastest == pytest.approx(0.001005)
    assert house.rows("SELECT title, failures FROM op_flaky") == [("matmul_1 (forward)", 1)]
    assert house.rows("SELECT title FROM op_failures") == [("matmul_1 (backward)",)]


def test_rounds_are_found_without_the_shells_retry_lines(house):
    load(house, checked(FIVE) * 4)
    assert sum(buckets(house).values()) == 5
    assert house.rows("SELECT DISTINCT round FROM op_changes") == [(3,)]


def test_a_round_cut_short_does_not_pass_the_cases_that_it_never_reached(house):
    load(house, [*checked(FIVE), retry(1), *checked(FIVE)[:18]])
    assert sum(buckets(house).values()) == 5
    assert house.value("SELECT count(*) FROM op_failures") == 2
    assert house.rows("FROM op_flaky") == []


def test_two_jobs_in_one_log_are_two_runs(house):
    load(house, [*checked(FIVE), retry(1), *checked(FIVE)] * 2)
    assert house.rows("SELECT count(*) FROM op_changes GROUP BY run_id") == [(10,), (10,)]


def test_accuracy_failures_and_unreadable_results_are_failures_of_their_own_kind(house):
    lines = [f"{PREFIX}[WARNING] Parse logs-test_pr/top_k_3-paddle_gpu_speed_forward.txt fail!"]
    lines += [f"{PREFIX}[INFO] {text}" for text in ("------ OP: sum_2 (forward) ------", "Accuracy diff: 1.5e-03")]
    load(house, [*lines, failure("sum_2 (forward)", "accuracy")])
    assert house.rows("SELECT kind, op, config FROM op_failures ORDER BY 1") == [
        ("accuracy", "sum", 2),
        ("unparsed", "top_k", 3),
    ]
    assert house.rows("SELECT metric, value FROM results") == [("accuracy_diff", 0.0015)]
    report = house.render("paddle-ops")
    assert "Accuracy Failures:\nsum_2 (forward)" in report and "Unreadable Results:\ntop_k_3 (forward)" in report


def test_an_operator_that_fails_both_ways_is_two_cases_and_one_operator(house):
    load(house, checked(FIVE))
    assert house.rows("SELECT cases, ops, failed_pct FROM op_failure_rates WHERE kind = 'speed'") == [(2, 1, 40)]
    assert house.rows("SELECT op, cases, failed_pct FROM op_failures_by_op") == [("matmul", 2, 100)]
    assert "Error Cases Total: 2\nError Lines Percentage: 40.00%\nUnique Error OP: 1\n" in house.render("paddle-ops")


def test_an_fp16_failure_goes_to_the_direction_that_slowed(house):
    lines = block("abs_0 (fp16)", (1, 1), (1, 1), True) + block("abs_0 (fp16)", (1, 2), (1, 2), False)
    load(house, [*lines, failure("abs_0 (fp16)")])
    assert house.rows("SELECT title, direction FROM op_failures") == [("abs_0 (fp16)", "forward")]
    assert sum(buckets(house).values()) == 2


def test_a_cut_line_is_a_problem_and_a_stray_byte_harmless(house):
    lines = checked(FIVE)
    lines[1] = lines[1].partition("0.2")[0] + "-"
    house.write("ci.log", b"\xff\xfa\n".join([b"x", "\n".join(lines).encode()]))
    house.load()
    assert house.rows("SELECT line FROM problems WHERE kind = 'damaged'") == [(3,)]
    assert (sum(buckets(house).values()), sum(buckets(house, "total").values())) == (4, 5)


def test_failures_with_no_gpu_lines_have_no_percentage(house):
    load(house, [failure("abs_0 (forward)")])
    assert house.rows("SELECT cases, failed_pct FROM op_failure_rates WHERE kind = 'speed'") == [(1, None)]
    assert "0.00%" not in house.render("paddle-ops")


def test_a_log_filtered_down_to_its_changes_still_fills_the_buckets(house):
    load(house, [line for line in checked(FIVE) if "time change" in line])
    assert list(buckets(house).values()) == [1] * 5


def test_the_2020_layout_names_only_the_operator(house):
    lines = block("abs", (1, 1), (1, 1)) + block("abs", (1, 2), (1, 2))
    lines[-1] = lines[-1].replace("128", "256")
    load(house, [line.replace("0 (develop", "0% (develop").replace("[check", "[/paddle/tools/check") for line in lines])
    assert buckets(house) == {"within_1%": 1, "increase_above_10%": 1}
    assert house.value("SELECT count(*) FROM results WHERE metric = 'gpu_time'") == 2
