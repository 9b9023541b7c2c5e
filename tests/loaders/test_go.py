"""Go's format beyond what tests/cases/go shows. The texts are made up."""

import json
import random
import statistics

import pytest

from benchhouse.inputs import source


def test_chunks_do_not_change_the_results(house, monkeypatch):
    rng = random.Random(1)
    expected, lines = {}, []
    for pkg in "abc":
        lines.append(f"pkg: {pkg}")
        for index in range(250):
            times = [round(rng.uniform(1, 900), 2) for _ in range(3)]
            expected[pkg, f"BenchmarkCase{index}"] = pytest.approx(statistics.median(times) * 1e-9)
            for time in times:
                chatter = rng.choice(["", f"seed: {time}\n"])
                lines.append(f"BenchmarkCase{index}-4 \t{chatter}  1000\t {time} ns/op")
    text = "\n".join(lines) + "\n"
    content = house.write("go.txt", text).read_bytes()
    blocks = [content[start : start + 997] for start in range(0, len(content), 997)]
    monkeypatch.setattr(source.Source, "blocks", lambda _: iter(blocks))
    house.load()
    assert len(text) > source.HEAD
    assert {(p, b): v for p, b, v in house.rows("SELECT params ->> 'pkg', benchmark, value FROM results")} == expected
    printed = text.split("\n")
    assert all(f" {value} ns" in printed[line - 1] for value, line in house.rows("SELECT raw_value, line FROM samples"))
    assert house.rows("FROM problems") == []


def test_labels_make_runs_and_return_to_them(house):
    sections = [("abc1", 10), ("def2", 20), ("abc1", 12)]
    house.write("go.txt", "".join(f"commit: {sha}\nBenchmarkX 1 {time} ns/op\n" for sha, time in sections))
    house.load()
    rows = house.rows("SELECT commit_sha, n, round(value * 1e9) FROM results JOIN runs USING (run_id) ORDER BY 1")
    assert rows == [("abc1", 2, 11), ("def2", 1, 20)]


def test_output_between_benchmarks_is_not_a_label(house):
    house.write("go.txt", "BenchmarkA 1 5 ns/op\nrows: 1\nBenchmarkB 1 6 ns/op\nrows: 2\nBenchmarkB 1 7 ns/op\n")
    house.load()
    assert house.rows("SELECT labels FROM runs") == [("{}",)]


def test_unit_lines_give_a_direction(house):
    house.write(
        "go.txt", "Unit score better=higher\nUnit B/op better=higher\nBenchmarkX 1 5 ns/op 2 score 3 B/op 4 x\n"
    )
    house.load()
    assert dict(house.rows("SELECT metric, better FROM results")) == {
        "time": "lower",
        "score": "higher",
        "allocated": "higher",
        "x": None,
    }


def test_early_failure_takes_its_package_and_every_processor_count(house):
    house.write(
        "go.txt",
        "pkg: a\nBenchmarkOk 1 5 ns/op\nBenchmarkOk-4 1 2 ns/op\nPASS\nok  \ta\t1.0s\n"
        "--- FAIL: BenchmarkSize/n-64\nFAIL\nFAIL\tb\t0.1s\nFAIL\tc [build failed]\n",
    )
    house.load()
    assert house.rows("SELECT benchmark, params, message FROM problems ORDER BY position") == [
        ("BenchmarkSize/n", '{"pkg":"b","procs":"64"}', "failed"),  # As one processor would print it.
        ("BenchmarkSize/n-64", '{"pkg":"b","procs":"4"}', "failed"),
        (None, None, "FAIL c [build failed]"),
    ]


def test_no_iterations_and_nan_are_no_samples(house):
    house.write("go.txt", "BenchmarkA-2 \t 0\t 0 ns/op\nBenchmarkB-2 \t 9\t 3 ns/op\t NaN ratio\n")
    house.load()
    assert house.rows("SELECT benchmark, raw_value FROM samples") == [("BenchmarkB", 3)]
    assert house.rows("SELECT benchmark, kind FROM problems ORDER BY 1") == [
        ("BenchmarkA", "skipped"),
        ("BenchmarkB", "not_finite"),
    ]


def test_last_line_needs_no_line_end(house):
    house.write("go.txt", "BenchmarkA 9 3 ns/op 7 hits\nBenchmarkA 9 4 ns/op 8 hits")
    house.load()
    assert house.value("SELECT count(*) FROM samples") == 4


def test_json_events(house):
    printed = [
        "pkg: a\n",
        "BenchmarkX\n",
        "BenchmarkX-2 \t 9\t 3 ns/op\n",
        "BenchmarkX-2 \t",
        " 9\t 5 ns/op\n",
        "PASS\n",
    ]
    events = [{"Time": "2025-01-02T03:04:05Z", "Action": "output", "Output": each} for each in printed]
    house.write("go.json", "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in events))
    house.load()
    assert house.rows("SELECT params, raw_value, line FROM samples ORDER BY line") == [
        ('{"pkg":"a","procs":"2"}', 3, 3),
        ('{"pkg":"a","procs":"2"}', 5, 5),
    ]


def test_failure_belongs_to_the_run_of_its_labels(house):
    house.write("go.txt", "commit: a\nBenchmarkX 1 5 ns/op\ncommit: b\n--- FAIL: BenchmarkX\n")
    house.load()
    assert house.rows("SELECT commit_sha, benchmark FROM problems JOIN runs USING (run_id)") == [("b", "BenchmarkX")]
