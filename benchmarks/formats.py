"""Seeded files of any size in every format, from the examples' generators and the test cases.

Each writer takes a random generator and how many benchmarks, rows or invocations the file is to hold.
"""

import json
import re
import runpy
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

from workloads import SERVER, START, paddle, serving

ROOT = Path(__file__).parent.parent
onednn = SimpleNamespace(**runpy.run_path(str(ROOT / "examples" / "generators" / "onednn.py")))
_DECIMALS = re.compile(r"(?<=\d\.)\d{2,}(?![\d.])")


class Format(NamedTuple):
    loader: str
    kind: str
    name: str
    """The file's name; `{}` takes a number."""
    write: Callable[[Random, int], str]


def case(path):
    return (ROOT / "tests" / "cases" / path).read_text("utf-8")


def varied(rng, text):
    """Other decimals, since files with the same numbers would count as one execution."""
    return _DECIMALS.sub(lambda old: str(rng.randrange(10 ** (len(old[0]) - 1), 10 ** len(old[0]))), text)


def rows(row, header="", footer=""):
    """`@` in the row becomes its number."""
    return lambda rng, n: header + varied(rng, "".join(row.replace("@", str(i + 1)) for i in range(n))) + footer


def listed(document, key, name):
    """A JSON document with the first entry under `key` repeated, under other names."""

    def write(rng, n):
        first = (document[key] if key else document)[0]
        entries = [first | {name: f"{first[name]}_{i}"} for i in range(n)]
        return varied(rng, json.dumps(document | {key: entries} if key else entries, indent=2))

    return write


def each(write):
    return lambda rng, n: "".join(write(rng, i + 1) for i in range(n))


def served(rng, i):
    return serving.measure(rng, SERVER, i % 128 + 1, 16, 1024, 256)


def serving_json(rng, i):
    return json.dumps({"model_id": f"m{i}", "backend": "vllm", "num_prompts": 16} | served(rng, i)) + "\n"


def aiperf(rng, i):
    statistics = ("avg", "p1", "p5", "p25", "p50", "p75", "p90", "p95", "p99", "min", "max", "std")
    names = ("request_latency", "time_to_first_token", "time_to_second_token", "inter_token_latency")
    figures = {name: {"unit": "ms"} | {key: rng.uniform(1, 99) for key in statistics} for name in names}
    return json.dumps(figures | {"input_config": {"model": f"m{i}"}, "was_cancelled": False}, indent=2) + "\n"


def asv(rng, n):
    columns = ["result", "params", "version", "started_at", "duration", "stats_q_25", "stats_q_75", "stats_repeat"]
    results = {
        f"suite.Codec.time_case{i}": [[t], [], rng.randbytes(32).hex(), 1764547200000, 0.5, [t * 0.9], [t * 1.1], [10]]
        for i in range(n)
        for t in [rng.random()]
    }
    head = {"commit_hash": rng.randbytes(20).hex(), "params": {}, "requirements": {}, "result_columns": columns}
    return json.dumps(head | {"results": results})


def bencher(rng, n):
    figures = {"latency": {"value": 3247.25, "lower_value": 3100.25, "upper_value": 3400.25}}
    return varied(rng, json.dumps({f"tests::benchmark_{i}": figures for i in range(n)}, indent=2))


def action_history(rng, n):
    benches = [{"name": f"case{i}", "value": 12.125, "range": "± 1.25", "unit": "ns/iter"} for i in range(8)]
    entries = [
        {"commit": {"id": rng.randbytes(20).hex()}, "date": 1764547200000 + i * 60000, "tool": "cargo"}
        for i in range(n)
    ]
    history = {"entries": {"Benchmark": [entry | {"benches": benches} for entry in entries]}}
    return "window.BENCHMARK_DATA = " + varied(rng, json.dumps(history, indent=2))


def vllm_latency(rng, n):
    latencies = [rng.uniform(7, 8) for _ in range(n)]
    return json.dumps({"avg_latency": 7.5, "latencies": latencies, "percentiles": {"50": 7.5, "99": 7.9}}, indent=4)


def onednn_attempt(rng, i):
    lines = onednn.attempt(f"m{i}", rng.randrange(1000, 99999), START + timedelta(seconds=i))
    return "\n".join([*onednn.settings(16, i % 2), *lines, ""])


def paddle_log(rng, n):
    return "\n".join(paddle.checked({f"op_{i} (forward)": (t := rng.random(), t * 1.01) for i in range(n)})) + "\n"


_CATCH2 = case("catch2/input/full.txt").splitlines(True)
_GOOGLE = case("google-benchmark-console/input/repeated.txt").splitlines(True)
_PYTEST = json.loads(case("pytest-benchmark/input/sort.json"))
_JMH = {
    "jmhVersion": "1.37", "benchmark": "org.example.Codec.encode", "mode": "avgt", "threads": 1, "forks": 2,
    "primaryMetric": {
        "score": 61.13783674481722, "scoreError": 1.13783674481722, "scoreUnit": "ns/op",
        "scorePercentiles": dict.fromkeys(("0.0", "50.0", "90.0", "95.0", "99.0", "99.9", "100.0"), 61.13783674481722),
        "rawData": [[61.13783674481722] * 5] * 2,
    },
}  # fmt: skip
_DOTNET = {
    "DisplayInfo": "Codec.Encode: DefaultJob", "Type": "Codec", "Method": "Encode", "MethodTitle": "Encode",
    "Statistics": {"OriginalValues": [24.202085009643] * 15, "N": 15}
    | dict.fromkeys(("Min", "Q1", "Median", "Mean", "Q3", "Max", "StandardDeviation"), 24.202085009643),
    "Memory": {"BytesAllocatedPerOperation": 64},
}  # fmt: skip
_LLAMA = {
    "build_commit": "0a1b2c3d", "build_number": 5000, "cpu_info": "Example CPU", "gpu_info": "Example GPU",
    "backends": "CUDA", "model_filename": "m@.gguf", "model_type": "llama @B Q4_0", "model_size": 2**31,
    "model_n_params": 10**9, "n_batch": 2048, "n_ubatch": 512, "n_threads": 8, "type_k": "f16", "type_v": "f16",
    "n_gpu_layers": 99, "split_mode": "layer", "flash_attn": 1, "tensor_split": "0", "use_mmap": 1, "n_prompt": 512,
    "n_gen": 0, "test_time": "2025-03-01T10:00:00Z", "avg_ns": 256000000, "stddev_ns": 128000, "avg_ts": 2000.123456,
    "stddev_ts": 10.123456,
}  # fmt: skip
_TRTEXEC_TIMINGS = (
    "min = 1.50123 ms, max = 2.50123 ms, mean = 2.25123 ms, median = 2.00123 ms, percentile(99%) = 2.40 ms"
)
_TRTEXEC = [
    "=== Model Options ===", "Model: m@.onnx", "Precision: FP32", "Selected Device: Example GPU",
    "Timing trace has 1500 queries over 3.001 s", "=== Performance summary ===", "Throughput: 499.812 qps",
    *(f"{name}: {_TRTEXEC_TIMINGS}" for name in ("Latency", "Enqueue Time", "H2D Latency", "GPU Compute Time")),
]  # fmt: skip
_TFLITE = """INFO: STARTING!
INFO: Num threads: [4]
INFO: Graph: [/data/net@.tflite]
INFO: Running benchmark for at least 50 iterations and at least 1 seconds but terminate if exceeding 150 seconds.
INFO: count=50 first=7000 curr=7100 min=6900 max=7400 avg=7125.52 std=80
INFO: Inference timings in us: Init: 5239, First inference: 9000, Warmup (avg): 8500, Inference (avg): 7125.52
INFO: Memory footprint delta from the start of the tool (MB): init=2.53125 overall=6.75125
"""
_PERF_CONSOLE = """Request concurrency: @
  Client:
    Request count: 6000
    Throughput: 333.251 infer/sec
    Avg latency: 3001 usec (standard deviation 150 usec)
    p50 latency: 2950 usec
    p99 latency: 3475 usec
  Server:
    Avg request latency: 2500 usec (overhead 40 usec + queue 60 usec + compute infer 2400 usec)
"""
_PERF_HEADER = (
    "Concurrency,Inferences/Second,Client Send,Network+Server Send/Recv,Server Queue,Server Compute Input,"
    "Server Compute Infer,Server Compute Output,Client Recv,p50 latency,p90 latency,p95 latency,p99 latency\n"
)
_DYNAMO_HEADER = (
    "dev,name,batch_size,speedup,abs_latency,compilation_latency,compression_ratio,eager_peak_mem,dynamo_peak_mem,"
    "calls_captured,unique_graphs,graph_breaks,unique_graph_breaks\n"
)
_STACKED = "".join(f"\t{name:7}0.0012345678\n" for name in ("min:", "mean:", "median:", "max:", "std:"))

FORMATS = [
    Format("go", "text", "go{}.txt", rows("BenchmarkCase@-8\t48211\t24180.25 ns/op\t4096 B/op\t1 allocs/op\n" * 10)),
    Format("cargo-bench", "text", "cargo{}.txt", rows("test sum_@ ... bench:      24,132.14 ns/iter (+/- 2,433.53)\n")),
    Format(
        "criterion",
        "text",
        "criterion{}.txt",
        rows(
            "Benchmarking fib/@: Warming up for 3.0000 s\nBenchmarking fib/@: Analyzing\n"
            "fib/@                   time:   [954.04 µs 976.76 µs 991.12 µs]\n"
        ),
    ),
    Format(
        "catch2", "text", "catch{}.txt", rows("".join(_CATCH2[15:19]).replace("fib 10", "fib @"), "".join(_CATCH2[:15]))
    ),
    Format(
        "google-benchmark-console",
        "text",
        "google{}.txt",
        rows(_GOOGLE[13].replace("4096", "@"), "".join(_GOOGLE[:13])),
    ),
    Format(
        "serving-console",
        "text",
        "serve{}.log",
        each(lambda rng, i: serving.client_log(f"m{i}", i % 128 + 1, 1024, 256, served(rng, i))),
    ),
    Format(
        "fastdeploy-profile",
        "text",
        "m{}_profile.log",
        lambda rng, n: serving.profile_log(rng, SERVER, [rng.randint(5, 8) for _ in range(n)], START),
    ),
    Format(
        "llama-bench",
        "text",
        "llama{}.md",
        rows(
            "| llama @B Q4_0 | 2.00 GiB | 1.00 B | CUDA    |  99 |        pp512 | 2000.12 ± 10.12 |\n",
            "| model | size | params | backend | ngl | test | t/s |\n",
        ),
    ),
    Format(
        "mlperf",
        "text",
        "mlperf{}.txt",
        rows(case("mlperf/input/desk/tokens/Server/performance/run_1/mlperf_log_summary.txt")),
    ),
    Format("trtexec", "text", "trtexec{}.log", rows("".join(f"[03/04/2025-10:00:00] [I] {x}\n" for x in _TRTEXEC))),
    Format("perf-analyzer", "text", "perf{}.log", rows(_PERF_CONSOLE, "$ perf_analyzer -m ranker\n")),
    Format(
        "openvino",
        "text",
        "openvino{}.log",
        rows("$" + case("openvino/input/benchmark_app.log").split("$")[1].replace("tiny", "tiny@")),
    ),
    Format("tflite", "text", "tflite{}.log", rows(_TFLITE)),
    Format("onednn", "text", "onednn{}.log", each(onednn_attempt)),
    Format("paddle-ops", "text", "paddle{}.log", paddle_log),
    Format("stacked-layers", "text", "single_{}.log", rows(f"m@_stacked3:\n->CPU:\n{_STACKED}->GPU:\n{_STACKED}\n")),
    Format(
        "ingest", "text", "results/{}.log", rows("== import workers=@\n" + "pass 1: 1,271.95 ms, 393,098 rows/s\n" * 5)
    ),
    Format("aiperf", "JSON", "aiperf{}.json", each(aiperf)),
    Format("asv", "JSON", "asv{}.json", asv),
    Format("bencher", "JSON", "bencher{}.json", bencher),
    Format(
        "benchmarkdotnet",
        "JSON",
        "dotnet{}.json",
        listed({"HostEnvironmentInfo": {}, "Benchmarks": [_DOTNET]}, "Benchmarks", "Type"),
    ),
    Format("github-action-benchmark", "JSON", "data{}.js", action_history),
    Format(
        "github-action-custom",
        "JSON",
        "custom{}.json",
        listed([{"name": "Start-up time", "unit": "ms", "value": 12.125, "range": "1.25"}], None, "name"),
    ),
    Format(
        "google-benchmark-json",
        "JSON",
        "google{}.json",
        listed(json.loads(case("google-benchmark/input/demo.json")), "benchmarks", "name"),
    ),
    Format(
        "hyperfine",
        "JSON",
        "hyperfine{}.json",
        listed(json.loads(case("hyperfine/input/sleep.json")), "results", "command"),
    ),
    Format("jmh", "JSON", "jmh{}.json", listed([_JMH], None, "benchmark")),
    Format("llama-bench", "JSON", "llama{}.jsonl", rows(json.dumps(_LLAMA | {"samples_ts": [2000.123] * 5}) + "\n")),
    Format(
        "pytest-benchmark", "JSON", "pytest{}.json", listed(_PYTEST | {"machine_info": {}}, "benchmarks", "fullname")
    ),
    Format("serving-json", "JSON", "serve{}.json", each(serving_json)),
    Format("vllm-offline", "JSON", "latency{}.json", vllm_latency),
    Format("table", "JSON", "table{}.jsonl", rows('{"benchmark": "case@", "unit": "ms", "value": 12.3456}\n' * 10)),
    Format(
        "table",
        "table",
        "table{}.csv",
        rows("case@,latency,ms,8,12.3456\n" * 10, "benchmark,metric,unit,threads,value\n"),
    ),
    Format("steps", "table", "timings/gpu/net_bs8_{}.csv", rows("@,0.11642\n", "Step,Step Time\n")),
    Format(
        "dynamo",
        "table",
        "dynamo{}.csv",
        rows("cuda,Model@,32,1.251234,12.501234,20.001234,1.101234,1.501234,1.251234,439,1,0,0\n", _DYNAMO_HEADER),
    ),
    Format(
        "perf-analyzer",
        "table",
        "perf{}.csv",
        rows("@,333.251,35,412,60,44,2400,34,1,2950,3120,3301,3475\n", _PERF_HEADER),
    ),
    Format(
        "shark",
        "table",
        "iree_{}.csv",
        rows(
            "model@,shark_iree_c,linalg,cpu,static,float32,41.667,24.123,2025-11-06 02:00:20\n",
            "model,engine,dialect,device,shape_type,data_type,iter/sec,ms/iter,datetime\n",
        ),
    ),
    Format(
        "llama-bench",
        "table",
        "llama{}.csv",
        rows(",".join(f'"{value}"' for value in _LLAMA.values()) + "\n", ",".join(_LLAMA) + "\n"),
    ),
]
