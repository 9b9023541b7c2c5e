"""vLLM, SGLang, aiperf and genai-perf, and the views over them."""

import csv
import json
import random

import pytest
from benchhouse.loaders.common.serving_lengths import input_length, output_length

from serving_logs import WRITER, console, measured, saved

FORMATS = ("vllm-", "sglang-", "aiperf-")


def series(house):
    return set(house.rows("SELECT benchmark, params FROM series"))


def totals(seed, inputs, outputs, requests=64):
    return saved(measured(seed, completed=requests, total_input_tokens=inputs, total_output_tokens=outputs))


def sglang(seed, **server):
    settings = {"backend": "sglang", "dataset_name": "random", "random_input_len": 1024, "random_output_len": 128}
    return json.dumps(settings | {"server_info": {"model_path": "m", **server}} | measured(seed)) + "\n"


def test_every_published_fact_is_found(house, shared):
    folder = shared / "samples" / "harnesses"
    with (folder / "FACTS.tsv").open(encoding="utf-8") as file:
        facts = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    facts = [fact for fact in facts if fact["file"].startswith(FORMATS)]
    house.load(*{folder / fact["file"] for fact in facts}, folder / "lookalikes")
    stored = house.rows(
        "SELECT f.path, raw_value FROM samples JOIN run_files AS f USING (run_id) WHERE kind = 'summary'"
    )
    assert len(facts) == 36
    for fact in facts:
        values = [value for path, value in stored if path.endswith(fact["file"])]
        decimals = len(fact["value"].partition(".")[2])
        if "failed" in fact["file"]:
            assert not values
        else:
            assert any(round(value, decimals) == float(fact["value"]) for value in values), fact
    assert house.rows("SELECT benchmark FROM problems WHERE severity = 'error'") == [("/workspace/glm47-fp8",)]
    assert house.value("SELECT min(value) FROM results WHERE metric IN ('tpot', 'itl')") > 0


@pytest.mark.parametrize(
    "pair",
    [
        ("vllm-serve-console/office-baseline-tqdm.log", "vllm-serve-json/office-baseline.json"),
        ("sglang-console/a100-gpt-oss.txt", "sglang-jsonl/a100-gpt-oss.jsonl"),
    ],
)
def test_real_console_and_json_are_one_series_and_one_run(house, shared, pair):
    printed, exact = (shared / "samples" / "harnesses" / name for name in pair)
    house.load(printed)
    [(before, rounded)] = house.rows("SELECT series_id, output_throughput FROM llm_serving")
    house.load(exact)
    [(after, value)] = house.rows("SELECT series_id, output_throughput FROM llm_serving")
    assert before == after and rounded == round(value, 2) != value


@pytest.mark.parametrize("seed", range(4))
def test_console_and_json_agree_on_settings(house, seed):
    rng = random.Random(seed)
    concurrency, *lengths = rng.choice([1, 8, 64]), rng.choice([100, 1000, 2048]), rng.choice([16, 500])
    printed = console(measured(seed, concurrency, *lengths), concurrency, *lengths)
    house.write("a.log", printed.replace("(backend", "(metadata=['mode=eager', 'gpu=H100'], backend"))
    house.write("b.json", saved(measured(seed + 9, concurrency, *lengths), concurrency, mode="eager", gpu="H100"))
    house.load()
    assert len(series(house)) == 1
    assert house.rows("SELECT machine FROM runs") == [("H100",)] * 2


@pytest.mark.parametrize(
    "files",
    [
        {"a.log": console(measured(1)), "b.log": console(measured(2, input_len=1000), input_len=1000)},
        {"a.json": saved(measured(1)), "b.json": saved(measured(2, input_len=2048))},
        {"a.json": saved(measured(1)), "b.json": saved(measured(2, output_len=150))},
        {"a.log": console(measured(1)), "b.log": console(measured(2)).replace("'random'", "'sonnet'")},
        {"a.json": saved(measured(1), request_rate=1), "b.json": saved(measured(2), request_rate=2)},
        {"a.json": saved(measured(1), enforce_eager="False"), "b.json": saved(measured(2), enforce_eager="True")},
        {"compiled/a.json": saved(measured(1)), "eager/a.json": saved(measured(2))},
        {"a_tp1.json": saved(measured(1)), "a_tp2.json": saved(measured(2))},
        {"a.log": f"vllm serve m --enforce-eager\n{console(measured(1))}vllm serve m\n{console(measured(2))}"},
        {"a.jsonl": sglang(1, enable_torch_compile=False) + sglang(2, enable_torch_compile=True)},
        {"a.json": saved(measured(1), context_length=4096), "b.json": saved(measured(2), context_length=32768)},
        {"a.json": saved(measured(1), image_size="224"), "b.json": saved(measured(2), image_size="448")},
        {"a.json": totals(1, 64001, 16384), "b.json": totals(2, 72961, 16384)},
        {"a.json": totals(1, 63900, 16384), "b.json": totals(2, 65400, 16384)},
        {"a.json": totals(1, 65536, 64 * 110 - 1), "b.json": totals(2, 65536, 64 * 120)},
        {"in1024_out256.json": totals(1, 65536, 13250), "in1024_out512.json": totals(2, 65536, 15150)},
    ],
    ids=range(16),
)
def test_runs_with_different_settings_share_no_series(house, files):
    for name, text in files.items():
        house.write(name, text)
    house.load()
    assert len(series(house)) == 2


def test_reruns_share_a_series_though_totals_versions_and_ids_differ(house):
    for seed, (inputs, outputs) in enumerate([(12 * 1024, 2581), (12 * 1023, 2633)]):
        result = measured(seed, total_input_tokens=inputs, total_output_tokens=outputs)
        house.write(f"{seed}.json", saved(result, vllm_version=f"0.{seed}", run_id=f"r{seed}", commit=f"abc{seed}"))
    house.load()
    assert len(series(house)) == 1
    assert house.rows("SELECT commit_sha FROM runs ORDER BY 1") == [("abc0",), ("abc1",)]


@pytest.mark.parametrize(
    ("reruns", "lengths"),
    [
        ([(65536, 16384), (65536, 16383), (65530, 15900), (65536, 16400)], (1024, 256)),
        ([(65536, 64 * 207), (65536, 64 * 207 + 9), (65536, 64 * 209 + 30)], (1024, 256)),
        ([(64 * 1140, 64 * 350), (64 * 1140 + 1, 64 * 350 - 1)], (1140, 350)),
        ([(815399, 97092, 200), (815399, 96500, 200)], (4096, 500)),
    ],
)
def test_reruns_pair_though_replies_end_early(house, reruns, lengths):
    for seed, each in enumerate(reruns):
        house.write(f"{seed}.json", totals(seed, *each))
    house.load()
    assert len(series(house)) == 1
    assert house.rows("SELECT input_len, output_len FROM llm_serving") == [lengths] * len(reruns)


def test_a_sweep_over_fixed_lengths_gives_those_lengths():
    for length in (*range(1, 16), *range(16, 9000, 8), *range(20, 9000, 10)):
        for requests in (1, 12, 1000):
            assert output_length(length * requests, requests) == str(length)
            assert length < 16 or input_length(length * requests, requests) == str(length)


def test_mean_lengths_that_move_with_the_number_of_prompts_are_one_sweep(house):
    for seed, each in enumerate([(420548, 49146, 100), (815399, 97092, 200), (717644, 85494, 175)]):
        house.write(f"{seed}.json", totals(seed, *each))
    house.load()
    assert house.rows("SELECT DISTINCT setup FROM llm_serving") == [("in=~4096 out=500",)]


def recommended(house):
    """The concurrencies that the best throughput, the frontier and the report's frontier name."""
    shown = csv.DictReader(house.render("llm-serving", "csv").splitlines())
    assert "9,999" not in house.render("llm-serving", "text").partition("Started")[0]
    return [
        {each for (each,) in house.rows("SELECT max_concurrency FROM llm_best_throughput(NULL, NULL)")},
        {each for (each,) in house.rows("SELECT max_concurrency FROM llm_frontier WHERE on_frontier")},
        {int(row["max_concurrency"]) for row in shown if row["on_frontier"] == "true"},
    ]


@pytest.mark.parametrize("told", [{"failed": 56}, {}])
def test_a_result_that_lost_requests_is_not_recommended(house, told):
    house.write("good.json", saved(measured(1)))
    house.write("lossy.json", saved(measured(2, 2, output_throughput=9999) | told, 256, num_prompts=62))
    house.load()
    assert house.rows("SELECT max_concurrency, is_complete FROM llm_serving ORDER BY 1") == [(4, True), (256, False)]
    assert recommended(house) == [{4}] * 3


@pytest.mark.parametrize("form", ["json", "log"])
def test_a_result_is_not_the_newest_once_its_settings_have_failed(house, form):
    nothing = {"completed": 0, "total_input_tokens": 0, "total_output_tokens": 0}
    failure = {"json": saved(measured(3, 8) | nothing, 8, num_prompts=24, date="20250302-120000")}
    failure["log"] = console(measured(3, 8), 8).partition("Initial")[0] + "TimeoutError: no server\n"
    house.write("good.json", saved(measured(1)))
    house.write("fast.json", saved(measured(2, 8, output_throughput=9999), 8))
    house.load()
    house.load(house.write(f"2025-03-02/failed.{form}", failure[form]))
    assert house.rows("SELECT max_concurrency, is_newest FROM llm_serving ORDER BY 1") == [(4, True), (8, False)]
    assert recommended(house) == [{4}] * 3
    house.load(house.write("mended.json", saved(measured(4, 8), 8, date="20250303-120000")))
    assert house.value("SELECT count(*) FROM llm_serving WHERE is_newest") == 2


def test_a_failure_of_another_length_or_machine_outdates_nothing(house):
    for length in (128, 1024):
        house.write(f"{length}.json", saved(measured(length, input_len=length)))
    house.write("long.log", console(measured(3), input_len=65536).partition("Initial")[0])
    failed = measured(4, completed=0, total_input_tokens=0, total_output_tokens=0)
    house.write("unknown.json", saved(failed, num_prompts=12, date="20250302-120000"))
    house.write("elsewhere.json", saved(failed, num_prompts=12, date="20250302-120000", gpu="H100"))
    house.load()
    assert house.rows("SELECT is_newest FROM llm_serving") == [(True,)] * 2


def test_a_ci_log_and_its_json_artifact_count_once(house):
    lines = console(measured()).splitlines(keepends=True)
    house.write("job.log", "".join(f"2025-03-01T11:58:00.0000000Z {line}" for line in lines))
    house.write("artifact.json", saved(measured()))
    house.load()
    assert house.rows("SELECT run FROM llm_serving") == [("artifact.json",)]


def test_prompts_replies_and_secrets_are_never_stored(house):
    private = {name: ["PRIVATE"] for name in ("input_texts", "generated_texts", "errors")}
    private |= dict.fromkeys(("api_key", "hf_token", "system_prompt", "base_url", "server_args"), "PRIVATE")
    arguments = "(header=['X-Key=PRIVATE'], metadata=['api_key=PRIVATE'], prompt_suffix='PRIVATE', backend"
    house.write("a.json", saved(measured(1), **private))
    house.write("b.jsonl", sglang(2, api_key="PRIVATE", chat_template="PRIVATE", host="PRIVATE"))
    house.write("c.log", console(measured(3)).replace("(backend", arguments).replace("Initial", "test_output: PRIVATE"))
    house.write("d.log", "Starting initial single prompt test run...\nValueError: Initial test run failed: PRIVATE\n")
    house.write("e.json", saved(measured(4, mean_ttft_ms="PRIVATE")))
    house.load()
    assert house.value("SELECT count(*) FROM runs") == 5
    for table in ("series", "runs", "problems", "stored_readings", "stored_fields"):
        assert "PRIVATE" not in str(house.rows(f"FROM {table}"))


def test_a_block_cut_anywhere_stores_only_whole_numbers(house):
    whole = console(measured())
    house.write("whole.log", whole)
    for end in random.Random(0).sample(range(whole.index("Successful"), len(whole)), 120):
        house.write(f"cut/{end}.log", whole[:end])
    house.load()
    assert house.value("SELECT count(DISTINCT run_id) FROM samples") > 30
    assert house.value("SELECT count(DISTINCT (line, raw_value)) FROM samples") == whole.split("Result")[1].count(":")
    assert house.value("SELECT count(*) FROM problems WHERE kind = 'unreadable'") == 0


@pytest.mark.parametrize("margin", ["    ", "client-1  | ", "INFO 03-01 12:00:00 [serve.py:9] "])
def test_a_prefix_on_each_line_changes_nothing(house, margin):
    plain = console(measured(mean_ttft_ms=12.5))
    house.write("a.log", "".join(margin + line for line in plain.splitlines(keepends=True)))
    house.load()
    assert house.rows("SELECT model, max_concurrency, ttft_mean_ms FROM llm_serving") == [("m", 4, 12.5)]


def test_a_failure_between_two_results_is_kept(house):
    failed = console(measured(2, 8), 8).partition("Initial")[0] + "TimeoutError: no server\n"
    house.write("sweep.log", console(measured(1)) + failed + console(measured(3, 16), 16))
    house.load()
    assert house.rows("SELECT max_concurrency FROM llm_serving ORDER BY 1") == [(4,), (16,)]
    [(line, concurrency, message)] = house.rows("SELECT line, params ->> 'max_concurrency', message FROM problems")
    assert (line, concurrency) == (console(measured(1)).count("\n") + 2, "8") and message.endswith("TimeoutError")


def test_a_block_with_no_closing_rule_takes_nothing_from_the_next_run(house):
    first = console(measured(1)).removesuffix("=" * 50 + "\n")
    house.write("sweep.log", first + console(measured(2, 16), 16))
    house.load()
    assert house.rows("SELECT max_concurrency FROM llm_serving ORDER BY 1") == [(4,), (16,)]
    assert house.rows("SELECT kind FROM problems") == [("incomplete",)]


def test_source_code_that_prints_the_block_is_not_a_result(house):
    code = 'print("Starting initial single prompt test run...")\nprint(f"{\' Serving Benchmark Result \':=^50}")\n'
    house.write("serve.py", code)
    house.write("a.json", saved(measured()))
    house.load()
    assert house.rows("SELECT path FROM runs") == [("a.json",)]


def test_each_requests_times_are_seconds_and_leave_out_failures(house):
    details = {"ttfts": [0.25, 0.0, 0.5], "itls": [[0.01], [9.0], [0.02]], "errors": ["", "reset", ""]}
    house.write("a.json", saved(measured(median_ttft_ms=375) | details))
    house.load()
    rows = house.rows("SELECT metric, value FROM samples WHERE kind = 'observation' ORDER BY position")
    assert rows == [("ttft", 0.25), ("ttft", 0.5), ("itl", 0.01), ("itl", 0.02)]
    assert house.value("SELECT value FROM results WHERE metric = 'ttft'") == 0.375


def test_offline_latency_has_observations_and_throughput_a_direction(house):
    latency = {"avg_latency": 3.0, "latencies": [1.0, 2.0, 6.0], "percentiles": {"50": 2.0, "99": 5.92}}
    throughput = {"elapsed_time": 2, "num_requests": 4, "total_num_tokens": 80}
    house.write("latency_2025-03-01.json", json.dumps(latency, indent=4))
    house.write("throughput.json", json.dumps(throughput | {"requests_per_second": 2, "tokens_per_second": 40}))
    house.load()
    query = "SELECT params ->> 'source', value, unit, better, n FROM results WHERE metric = ?"
    assert house.rows(query, "latency") == [("latency", 2, "s", "lower", 3)]
    assert house.rows(query, "total_throughput") == [("throughput", 40, "tok/s", "higher", 1)]
    assert house.rows("SELECT line FROM samples WHERE kind = 'observation' ORDER BY position") == [(4,), (5,), (6,)]


@pytest.mark.parametrize(
    "config",
    [
        {"model": ["m"], "concurrency": 8, "synthetic_input_tokens_mean": 200},
        {
            "model_names": ["m"],
            "perf_analyzer": {"stimulus": {"concurrency": 8}},
            "input": {"synthetic_tokens": {"mean": 200}},
        },
        {
            "models": {"items": [{"name": "m"}]},
            "datasets": [{"prompts": {"isl": {"mean": 200}}}],
            "phases": [{"name": "warmup", "concurrency": 1}, {"name": "profiling", "concurrency": 8}],
        },
    ],
)
def test_nvidia_exports_use_the_same_vocabulary(house, config):
    export = {
        "request_latency": {"unit": "ms", "avg": 900, "p50": 850, "p99": 1200},
        "time_to_first_token": {"unit": "ns", "avg": 5e7, "p50": 4e7},
        "inter_token_latency": {"unit": "ms", "avg": "7.5", "p99": "9"},
        "output_token_throughput": {"unit": "tokens/sec", "avg": 1000},
        "input_config": config,
    }
    house.write("profile_export.json", json.dumps(export, indent=2))
    house.write("cancelled.json", json.dumps(export | {"was_cancelled": True}))
    house.load()
    columns = "model, max_concurrency, input_len, e2el_p99_ms, ttft_median_ms, tpot_mean_ms, output_throughput"
    assert house.rows(f"SELECT {columns} FROM llm_serving") == [("m", 8, 200, 1200, 40, 7.5, 1000)]
    assert house.rows("SELECT path, kind FROM problems") == [("cancelled.json", "failed")]


@pytest.mark.parametrize("seed", range(3))
def test_frontier_and_best_throughput_agree_with_a_search(house, seed):
    rng = random.Random(seed)
    points = {each: (rng.randint(1, 6) * 100, rng.randint(1, 6) * 10, rng.randint(1, 9) * 100) for each in range(1, 15)}
    for concurrency, (throughput, tpot, ttft) in points.items():
        figures = {"output_throughput": throughput, "median_tpot_ms": tpot, "p99_tpot_ms": tpot, "p99_ttft_ms": ttft}
        house.write(f"{concurrency}.json", saved(measured(seed, concurrency, **figures), concurrency))
    house.write("old.json", saved(measured(9, 1, output_throughput=1e6), 1, date="20240101-000000"))
    house.write("other.json", saved(measured(8, input_len=16, output_throughput=1e6)))
    house.load()
    best = {
        each
        for each, (throughput, tpot, _) in points.items()
        if not any(t >= throughput and ms <= tpot and (t, ms) != (throughput, tpot) for t, ms, _ in points.values())
    }
    query = "SELECT max_concurrency FROM llm_frontier WHERE on_frontier AND metric = 'tpot' AND setup LIKE '%1024%'"
    assert {each for (each,) in house.rows(query)} == best
    shown = csv.DictReader(house.render("llm-serving", "csv").splitlines())
    assert {
        int(row["max_concurrency"]) for row in shown if row["on_frontier"] == "true" and row["input_len"] == "1024"
    } == best
    within = max(throughput for throughput, tpot, ttft in points.values() if ttft <= 600 and tpot <= 40)
    assert house.value("SELECT output_throughput FROM llm_best_throughput(600, 40) WHERE setup LIKE '%1024%'") == within
    assert house.rows("FROM llm_best_throughput(0.1, NULL)") == []


def test_reports_render_the_examples(house):
    WRITER.generate(house.folder, random.Random(0))
    house.load()
    assert house.rows("SELECT tool, count(*) FROM llm_serving GROUP BY 1 ORDER BY 1") == [
        ("fastdeploy", 6),
        ("sglang", 9),
        ("vllm", 18),
    ]
    for name in ("fastdeploy", "llm-serving"):
        for form in ("text", "markdown", "html", "csv"):
            assert "example-moe-21b" in house.render(name, form)


@pytest.mark.parametrize("name", ["{model}_c{load}.log", "{model}/qps{load}/out.log", "{model}-{load}.log"])
def test_logs_that_name_no_model_are_one_sweep_only_if_their_paths_differ_in_the_load_alone(house, name):
    for model, speed in ("llama-8b_tp4", 800), ("llama-70b_tp4", 200):
        for load in 4, 8:
            log = console(measured(speed, load, output_throughput=speed + load), load)
            block = f"Maximum request concurrency: {load}\n{log[log.index('=====') :]}"
            house.write(name.format(model=model, load=load), block)
    house.load()
    best = house.rows("SELECT output_throughput FROM llm_best_throughput(NULL, NULL) ORDER BY 1")
    assert best == [(208,), (808,)]
