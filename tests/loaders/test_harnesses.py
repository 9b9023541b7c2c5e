"""Layouts of the general harnesses that tests/cases does not show. The files are made up, after each tool's source."""

import json

import pytest

import benchhouse
from support import ROOT


def load(house, content, name="result.json"):
    house.write(name, content if isinstance(content, str) else json.dumps(content, indent=1))
    house.load()


def results(house, columns):
    """Sorted rows, with numbers rounded to nine digits."""
    rows = house.rows(f"SELECT {columns} FROM results ORDER BY ALL")
    return [tuple(float(f"{each:.9g}") if isinstance(each, float) else each for each in row) for row in rows]


def history(*entries, tool="cargo"):
    listed = [
        {"commit": {"id": f"c{date}"}, "date": 1_704_067_200_000 + date * 86_400_000, "tool": tool, "benches": benches}
        for date, benches in entries
    ]
    return "window.BENCHMARK_DATA = " + json.dumps({"lastUpdate": len(entries), "entries": {"Suite": listed}}, indent=1)


def test_history_entries_count_once_and_share_a_series_across_units(house):
    days = [
        (day, [{"name": "a", "value": value, "unit": unit}]) for day, value, unit in [(1, 990, "ns"), (2, 1.1, "us")]
    ]
    load(house, history(days[0]), "data.js")
    load(house, history(*days), "data.js")
    assert house.rows(
        "SELECT commit_sha, day(started_at), round(value * 1e9) FROM results JOIN runs USING (run_id) ORDER BY 1"
    ) == [("c1", 2, 990), ("c2", 3, 1100)]
    assert house.value("SELECT count(*) FROM series") == 1


@pytest.mark.parametrize("is_also_split", [False, True])
def test_history_takes_apart_a_go_line(house, is_also_split):
    benches = [{"name": "BenchmarkX (a/b)", "value": 5, "unit": "ns/op\t 2 MB/s", "extra": "9 times\n4 procs"}]
    if is_also_split:
        benches += [
            benches[0] | {"name": f"BenchmarkX (a/b) - {unit}", "value": value, "unit": unit}
            for value, unit in [(5, "ns/op"), (2, "MB/s")]
        ]
    load(house, history((1, benches), tool="go"), "data.js")
    params = '{"pkg":"a/b","procs":"4","suite":"Suite"}'
    assert results(house, "benchmark, params, metric, better, n, value") == [
        ("BenchmarkX", params, "throughput", "higher", 1, 2e6),
        ("BenchmarkX", params, "time", "lower", 1, 5e-9),
    ]


def test_only_a_history_knows_the_direction_of_a_size(house):
    benches = [{"name": "free", "value": 150, "unit": "Megabytes"}]
    load(house, benches)
    load(house, history((1, benches), tool="customBiggerIsBetter"), "data.js")
    assert results(house, "params, unit, better, value") == [
        ('{"suite":"Suite"}', "B", "higher", 1.5e8),
        ("{}", "B", None, 1.5e8),
    ]


def test_a_damaged_entry_spoils_only_itself(house):
    load(house, [{"name": name, "unit": "ms", "value": value} for name, value in [("a", 1), ("b", "x"), ("c", "3")]])
    assert results(house, "benchmark, value") == [("a", 0.001), ("c", 0.003)]
    assert house.rows("SELECT kind, line FROM problems") == [("damaged", 10)]


def test_google_skips_and_aggregates_only(house):
    def row(name, time, **more):
        return {"name": name, "iterations": 5, "real_time": time, "cpu_time": time, "time_unit": "ms", **more}

    rows = [row(f"a_{name}", time, aggregate_name=name) for name, time in [("mean", 4), ("median", 3), ("stddev", 1)]]
    rows += [row("b_median", 7, run_type="iteration"), row("c", 0, skipped=True, skip_message="no AVX")]
    load(house, {"context": {"date": "12/01/19 12:19:38"}, "benchmarks": rows})
    assert results(house, "metric, benchmark, n, value, stddev, basis")[:2] == [
        ("cpu_time", "a", 5, 0.003, 0.001, "reported_median"),
        ("cpu_time", "b_median", 1, 0.007, None, "repeats"),
    ]
    assert house.rows("SELECT benchmark, kind, message FROM problems") == [("c", "skipped", "no AVX")]
    assert str(house.value("SELECT started_at FROM runs")) == "2019-12-01 12:19:38"


def test_google_console_of_old_and_new_versions(house):
    old = "Run on (8 X 2600 MHz CPU s)\n2017-11-20 18:31:48\nBenchmark   Time    CPU Iterations\n"
    new = "Benchmark   Time    CPU   Iterations UserCounters...\n"
    text = (
        f"{old}a   5 ns   5 ns   100   2GB/s   3k items/s\n{new}b   5 ns   5 ns   9 bytes_per_second=2Gi/s heap=4Ki\n"
    )
    load(house, text, "log.txt")
    assert [row for row in results(house, "benchmark, metric, unit, value") if row[2] != "s"] == [
        ("a", "bytes_per_second", "B/s", pytest.approx(2**31)),
        ("a", "items_per_second", "items/s", 3072),
        ("b", "bytes_per_second", "B/s", pytest.approx(2**31)),
        ("b", "heap", None, 4096),
    ]
    assert house.value("SELECT count(*) FROM runs WHERE year(started_at) = 2017") == 1


def test_hyperfine_keeps_good_runs_and_tells_namesakes_apart(house):
    def result(times, codes):
        return {"command": "make", "mean": 9, "user": 1, "times": times, "exit_codes": codes}

    load(house, {"results": [result([2, 0.1, 4], [0, None, 0]), result([7, 9], [0, 0])]})
    assert results(house, "value, params, n") == [(3, "{}", 2), (8, '{"occurrence":"2"}', 2)]
    assert house.rows("SELECT message FROM problems") == [("1 of 3 runs were killed by a signal",)]


def test_cargo_log_with_tests_targets_and_noise(house):
    running = "     Running benches/{0}.rs (target/release/deps/{0}-0123456789abcdef)\n".format
    load(
        house,
        "test one ... ok\ntest two ... FAILED\ntest result: FAILED.\n"
        f"{running('x')}test parse ... noise\nbench:  1,200 ns/iter (+/- 5)\n"
        f"{running('y')}test parse ... bench:  9 ns/iter (+/- 1)\n",
        "log.txt",
    )
    assert results(house, "value, benchmark, params") == [(9e-9, "parse", '{"target":"y"}'), (1.2e-6, "parse", "{}")]
    assert house.rows("FROM problems") == []


CRITERION = """\
short                   time:   [954.04 µs 976.76 µs 1.0012 ms]
                        change: [-2.0% -0.2% +1.6%] (p = 0.79 > 0.05)
a name: longer than the column
                        time:   [1.0 ms 2.0 ms 3.0 ms]
                        thrpt:  [1.0 KiB/s 2.0 KiB/s 3.0 KiB/s]
                 change:
                        time:   [−4.3% −3.6% −3.0%] (p = 0.00 < 0.05)
                        thrpt:  [+3.1% +3.8% +4.5%]
  2 (2.00%) high mild
Benchmarking a_name_that_progress_swallowed: Collecting 50 samples ia_name_that_progress_swallowed
                        time:   [300 ps 320 ps 340 ps]
Benchmarking boom: Warming up for 3.0000 s
thread 'main' panicked at src/lib.rs:4:5:
"""


def test_criterion(house):
    load(house, CRITERION, "log.txt")
    assert results(house, "benchmark, metric, better, value") == [
        ("a name: longer than the column", "throughput", "higher", 2048),
        ("a name: longer than the column", "time", "lower", 0.002),
        ("a_name_that_progress_swallowed", "time", "lower", 3.2e-10),
        ("short", "time", "lower", 976.76e-6),
    ]
    assert house.value("SELECT value FROM samples WHERE line = 1 AND statistic = 'high'") == pytest.approx(1.0012e-3)
    assert house.rows("SELECT benchmark, kind FROM problems") == [("boom", "failed")]


def test_jmh_modes_forks_and_secondary_metrics(house):
    def figures(score, unit, raw, **more):
        return {"score": score, "scoreError": "NaN", "scoreUnit": unit, "rawData": raw, **more}

    def result(mode, primary, secondary):
        return {"benchmark": "a.b", "mode": mode, "primaryMetric": primary, "secondaryMetrics": secondary}

    profiled = {
        "·gc.alloc.rate": figures(2, "MB/sec", [[2]]),
        "·gc.alloc.rate.norm": figures(24, "B/op", [[24]]),
        "·gc.count": figures(10, "counts", [[4, 6]]),
        "·stack": figures("NaN", "---", [["NaN"]]),
    }
    sampled = figures(5, "us/op", None, rawDataHistogram=[], scorePercentiles={"50.0": 4, "99.0": 9})
    load(
        house,
        [
            result("thrpt", figures(3, "ops/ms", [[1, 2], [3, 6]]), profiled) | {"params": {"mode": "fast"}},
            result("ss", figures(3, "ms/op", [[1], [2], [6]]), {}),
            result("sample", sampled, {"p0.99": figures(9, "us/op", [[9]])}),
        ],
    )
    assert results(house, "params ->> 'mode', metric, unit, better, value, basis") == [
        ("sample", "time", "s", "lower", 4e-6, "reported_median"),
        ("sample", "time_p99", "s", "lower", 9e-6, "reported_value"),
        ("ss", "time", "s", "lower", 0.002, "repeats"),
        ("thrpt", "gc_alloc_rate", "B/s", None, 2 * 2**20, "repeats"),
        ("thrpt", "gc_alloc_rate_norm", "B", "lower", 24, "repeats"),
        ("thrpt", "gc_count", "counts", None, 10, "reported_value"),
        ("thrpt", "throughput", "ops/s", "higher", 2500, "observations"),
    ]
    assert house.rows("SELECT context FROM samples WHERE raw_value = 6 AND unit = 'ops/s'") == [('{"repeat":"2"}',)]
    assert house.rows("FROM problems") == []


def test_asv_version_2(house):
    house.write("benchmarks.json", json.dumps({"m.time_a": {"param_names": ["n", "how"]}, "m.track_b": {"unit": "ms"}}))
    axes = [["1", "2"], ["'x'", "'y'"]]
    document = {
        "commit_hash": "abc",
        "date": 0,
        "params": {"cpu": "Chip", "machine": "host"},
        "python": "3.12",
        "requirements": {"numpy": ""},
        "result_columns": ["result", "params", "started_at", "stats_repeat", "samples"],
        "results": {
            "m.time_a": [[2, None, float("nan"), 5], axes, 1_704_153_600_000, [3, None, None, 2], [[1, 2, 4]]],
            "m.track_b": [[7], []],
            "m.peakmem_c": [[900]],
            "m.time_d": [None, [["8"]]],
        },
    }
    load(house, document, "host/abc.json")
    assert results(house, "benchmark, params, unit, n, value, basis") == [
        ("m.peakmem_c", '{"python":"3.12"}', "B", 1, 900, "reported_value"),
        ("m.time_a", '{"how":"x","n":"1","python":"3.12"}', "s", 3, 2, "observations"),
        ("m.time_a", '{"how":"y","n":"2","python":"3.12"}', "s", 2, 5, "reported_median"),
        ("m.track_b", '{"python":"3.12"}', "s", 1, 0.007, "reported_value"),
    ]
    assert house.rows("SELECT params, kind FROM problems WHERE run_id NOT NULL ORDER BY position") == [
        ('{"how":"y","n":"1","python":"3.12"}', "failed"),
        ('{"how":"x","n":"2","python":"3.12"}', "skipped"),
        ('{"param1":"8","python":"3.12"}', "failed"),
    ]
    assert house.rows("SELECT commit_sha, machine, day(started_at) FROM runs") == [("abc", "Chip", 2)]


def test_benchmarkdotnet_jobs_failures_and_two_exports(house):
    def benchmark(job, statistics):
        names = {"Type": "T", "Method": "M", "MethodTitle": "'a: b'", "Parameters": "N=5&Text=x&y"}
        return {"DisplayInfo": f"T.'a: b': {job} [N=5, Text=x&y]", **names, "Statistics": statistics}

    for name, more in {"brief.json": {}, "full.json": {"OriginalValues": [0, 0, 3]}}.items():
        listed = [benchmark("Job-ABCDEF(Jit=Llvm)", {"N": 3, "Mean": 1, **more}), benchmark("DefaultJob", None)]
        load(house, {"Title": "T-20240102-030405", "HostEnvironmentInfo": {}, "Benchmarks": listed}, name)
    assert results(house, "benchmark, params, value, basis") == [
        ("T.M", '{"N":"5","Text":"x&y","job":"Jit=Llvm"}', 0, "observations")
    ]
    assert house.rows("SELECT params, kind FROM problems") == [('{"N":"5","Text":"x&y"}', "failed")]
    assert str(house.value("SELECT started_at FROM runs")) == "2024-01-02 03:04:05"


def test_bencher_assumes_no_unit_and_only_built_in_directions(house):
    house.write("theme.json", json.dumps({"size": {"small": {"value": 4}, "name": "x"}}))
    load(house, {"a": {"latency": {"lower_value": 1, "value": 3.5}, "Max Bytes": {"value": 0}}})
    load(house, {"b": {"file-size": {"value": 7}, "throughput": {"value": 9}}}, "b.json")
    assert results(house, "benchmark, metric, unit, better, value") == [
        ("a", "latency", None, "lower", 3.5),
        ("a", "max_bytes", None, None, 0),
        ("b", "file_size", None, "lower", 7),
        ("b", "throughput", None, "higher", 9),
    ]


@pytest.mark.parametrize("name", ["catch2/input/full.txt", "google-benchmark-console/input/tabular.txt"])
def test_ctest_prefixes_change_nothing(house, name):
    text = (ROOT / "tests" / "cases" / name).read_text()
    load(house, text, "plain.txt")
    expected = results(house, "benchmark, params, metric, value")
    house.db = house.folder / "ctest.duckdb"
    house.load(house.write("ctest.txt", "".join(f"12: {line}\n" for line in text.splitlines())))
    assert results(house, "benchmark, params, metric, value") == expected


def forked(medians):
    """Each process has its own level, which its three iterations stay near."""
    forks = [[each - 0.01, each, each + 0.02] for each in medians]
    jmh = {"benchmark": "a", "mode": "avgt", "primaryMetric": {"score": 1, "scoreUnit": "ns/op", "rawData": forks}}
    launches = [{"IterationStage": "Result", "LaunchIndex": n} for n, fork in enumerate(forks, 1) for _ in fork]
    values = [each for fork in forks for each in fork]
    statistics = {"N": len(values), "Mean": sum(values) / len(values), "OriginalValues": values}
    dotnet = {"Method": "a", "Statistics": statistics, "Measurements": [{"IterationStage": "Warmup"}, *launches]}
    return {"jmh": [jmh], "dotnet": {"HostEnvironmentInfo": {}, "Benchmarks": [dotnet]}}


@pytest.mark.parametrize("tool", ["jmh", "dotnet"])
@pytest.mark.parametrize(
    ("new", "p_value", "verdict"),
    [
        ([20, 21, 22, 23, 24], 2 / 252, "regressed"),  # The two most extreme of C(10, 5) orders.
        ([9, 10.5, 13.5, 15, 16], 0.690476, "unchanged"),  # scipy.stats.mannwhitneyu
        ([20], None, "regressed"),
    ],
)
def test_each_process_is_one_repeat(house, tool, new, p_value, verdict):
    house.write("old.json", json.dumps(forked([10, 11, 12, 13, 14])[tool]), mtime=1e9)
    house.write("new.json", json.dumps(forked(new)[tool]))
    expected = [(5, len(new), p_value and pytest.approx(p_value, abs=1e-6), verdict)]
    columns = ["n_base", "n_new", "p_value", "verdict"]
    compared = benchhouse.compare("old.json", "new.json").rows.select(columns).to_pylist()
    assert [tuple(row.values()) for row in compared] == expected
    house.load()
    assert house.rows(f"SELECT {', '.join(columns)} FROM baseline_changes") == expected


def test_pytest_benchmarks_two_files_of_one_execution_count_once(house):
    document = json.loads((ROOT / "tests" / "cases" / "pytest-benchmark" / "input" / "sort.json").read_text())
    house.write("full.json", json.dumps(document | {"datetime": "2025-01-02T03:04:05.9+00:00"}))
    for each in document["benchmarks"]:
        del each["stats"]["data"]
    house.write(".benchmarks/0001_a.json", json.dumps(document | {"datetime": "2025-01-02T03:04:06.1+00:00"}))
    document["benchmarks"][0]["stats"]["mean"] *= 1.01
    house.write(".benchmarks/0002_a.json", json.dumps(document | {"datetime": "2025-01-02T03:04:09+00:00"}))
    house.load("full.json", ".benchmarks")
    bases = "SELECT DISTINCT run, basis FROM results JOIN runs USING (run_id) WHERE metric = 'time' ORDER BY 1"
    assert house.rows(bases) == [
        (".benchmarks/0002_a.json", "reported_median"),
        ("full.json", "observations"),
    ]


@pytest.mark.parametrize("date", [1_704_153_600, 1_704_153_600_000, "1704153600"])
def test_asv_dates_in_seconds_or_milliseconds(house, date):
    load(house, {"commit_hash": "abc", "date": date, "params": {}, "requirements": {}, "results": {"time_a": 1}})
    assert str(house.value("SELECT started_at FROM runs")) == "2024-01-02 00:00:00"


@pytest.mark.parametrize("content", ['{"a": {"t": {"value": "3.5"}}}', '[{"name": "a", "unit": "s", "value": "3.5"}]'])
def test_unmarked_json_with_quoted_numbers_in_a_markdown_fence(house, content):
    load(house, f"```json\n{content}\n```\n", "comment.md")
    assert results(house, "benchmark, value") == [("a", 3.5)]


def test_hyperfine_commands_in_temporary_folders_keep_their_series(house):
    for time, folder in enumerate(["tmp.aZ3kQ9xW1b", "tmp.Lm0PqR7sTu"], 1):
        result = {"command": f"/tmp/{folder}/app -n 5", "mean": time, "user": 1, "times": [time]}
        load(house, {"results": [result]}, f"{time}.json")
    assert results(house, "benchmark, value") == [("/tmp/tmp/app -n 5", 1), ("/tmp/tmp/app -n 5", 2)]


def test_names_that_json_escapes_keep_their_lines(house):
    results = {"time_é": 1, 'time_"b"': 2, "time_c": 3}
    load(house, {"commit_hash": "abc", "params": {}, "requirements": {}, "results": results})
    assert house.rows("SELECT raw_value, line FROM samples ORDER BY 1") == [(1, 6), (2, 7), (3, 8)]
