"""trtexec, perf_analyzer, TFLite and dynamo. The inputs are constructed after the programs that write them."""

import csv
import json
import random

import pytest

from llama_bench_logs import FORMS
from support import ROOT

TRTEXEC = """\
&&&& RUNNING TensorRT.trtexec [TensorRT v8601] # trtexec --onnx=/m/bert/1/model.onnx {flag}
[03/04/2025-10:00:00] [I] === Model Options ===
[03/04/2025-10:00:00] [I] Model: /m/bert/1/model.onnx
[03/04/2025-10:00:00] [I] Precision: FP32
[03/04/2025-10:00:00] [I] Selected Device: Some GPU
[03/04/2025-10:00:09] [I] Timing trace has 1500 queries over 3.001 s
[03/04/2025-10:00:09] [I] === Performance summary ===
[03/04/2025-10:00:09] [I] Throughput: 499.8 qps
[03/04/2025-10:00:09] [I] GPU Compute Time: min = 1.5 ms, max = 2.5 ms, mean = 2.25 ms, median = 2 ms, percentile(99%) = 2.4 ms
[03/04/2025-10:00:09] [I] Total GPU Compute Time: 2.95 s
[03/04/2025-10:00:09] [V] Throughput: 7 qps is the observed throughput
&&&& {verdict} TensorRT.trtexec [TensorRT v8601] # trtexec --onnx=/m/bert/1/model.onnx {flag}
"""  # noqa: E501
PERF_CONSOLE = """\
$ perf_analyzer -m ranker --concurrency-range 1:2 -f perf.csv
*** Measurement Settings ***
  Batch size: 1
Request concurrency: 1
  Pass [1] throughput: 300 infer/sec. Avg latency: 3000 usec (std 46 usec)
  Client:
    Request count: 6000
    Throughput: 333.25 infer/sec
    Avg latency: 3001 usec (standard deviation 150 usec)
    p50 latency: 2950 usec
    p99 latency: 3475 usec
  Server:
    Avg request latency: 2500 usec (overhead 40 usec + queue 60 usec + compute infer 2400 usec)
  Composing models:
      Avg request latency: 900 usec (overhead 4 usec + queue 6 usec + compute infer 890 usec)
Inferences/Second vs. Client Average Batch Latency
Concurrency: 1, throughput: 333.25 infer/sec, latency 3001 usec
"""
PERF_CSV = """\
Concurrency,Inferences/Second,Client Send,Server Queue,Server Compute Infer,Avg latency,p50 latency,p99 latency
1,333.25,35,60,2400,3001,2950,3475
"""
TFLITE = """\
INFO: STARTING!
INFO: Min num runs: [50]
INFO: Num threads: [{threads}]
INFO: Graph: [/data/net.tflite]
INFO: Running benchmark for at least 1 iterations
INFO: count=2 first=9000 curr=8000 min=8000 max=9000 avg=8500 std=500
INFO: Running benchmark for at least 50 iterations
INFO: count=50 first=7000 curr=7100 min=6900 max=7400 avg=7125.5 std=80 p5=6950 median=7100 p95=7300
INFO: Inference timings in us: Init: 5239, First inference: 9000, Warmup (avg): 8500, Inference (avg): 7125.5
INFO: Memory footprint delta from the start of the tool (MB): init=2.5 overall=6.75
"""
DYNAMO = """\
dev,name,batch_size,speedup,abs_latency,compilation_latency,eager_peak_mem,graph_breaks,dynamo_peak_mem
cuda,resnet,32,1.250000,12.500000,20.000000,1.500000,0,1.250000
cuda,resnet,32,1.350000,11.500000,21.000000,1.500000,0,1.250000
cuda,broken,0,0.000000,0,0,0,0,0
cpu,bert,1,1.100000,80.000000,30.000000,250.000000,2,240.000000
"""


def load(house, **files):
    for name, text in files.items():
        house.write(name.replace("_", "."), text)
    house.load()


def results(house, where="true"):
    return dict(house.rows(f"SELECT metric, value FROM results WHERE {where}"))


def test_trtexec_reads_the_summary_and_not_the_prose(house):
    load(house, a_log=TRTEXEC.format(flag="", verdict="PASSED"))
    assert results(house) == {
        "throughput": 499.8,
        "gpu_compute_time": 0.002,
        "gpu_compute_time_p99": 0.0024,
        "total_gpu_compute_time": 2.95,
    }
    assert house.rows("SELECT benchmark, n FROM results WHERE metric = 'gpu_compute_time'") == [("bert/1/model", 1500)]
    assert house.rows("SELECT started_at::VARCHAR, machine FROM runs") == [("2025-03-04 10:00:00", "Some GPU")]


def test_trtexec_keeps_other_options_apart_and_drops_a_failed_run(house):
    runs = [("--saveEngine=a", "PASSED"), ("--saveEngine=b", "PASSED"), ("--noTF32", "PASSED"), ("--best", "FAILED")]
    load(house, a_log="".join(TRTEXEC.format(flag=flag, verdict=verdict) for flag, verdict in runs))
    assert house.rows("SELECT params ->> 'options', n FROM results WHERE metric = 'throughput' ORDER BY n") == [
        ("--noTF32", 1),
        (None, 2),
    ]
    assert house.rows("SELECT params ->> 'options', kind FROM problems") == [("--best", "failed")]


def test_a_name_that_any_model_could_have_does_not_join_logs(house):
    log = TRTEXEC.format(flag="", verdict="PASSED")
    for index, (name, folder) in enumerate([("bert", "k3_9zq1x"), ("bert", "0p2mm7aa"), ("vit", "k3_9zq1x")], 1):
        house.write(
            f"2025-03-0{index}/{name}.log", log.replace("/m/bert/1", f"/tmp/tmp{folder}").replace("499", f"{index}")
        )
    house.load()
    assert house.rows(
        "SELECT benchmark, params ->> 'source', count(*) FROM results WHERE unit <> 's' GROUP BY ALL ORDER BY ALL"
    ) == [("tmp/model", "bert", 2), ("tmp/model", "vit", 1)]


@pytest.mark.parametrize(("scenario", "better"), [("Offline", None), ("Server", "lower")])
def test_mlperf_offline_latency_only_describes(house, scenario, better):
    figures = "Mean latency (ns) : 5\n99.00 percentile latency (ns) : 9\n"
    load(house, a_txt=f"MLPerf Results Summary\nScenario : {scenario}\nResult is : VALID\n{figures}")
    assert house.rows("SELECT DISTINCT better FROM samples") == [(better,)]


def test_aiperfs_http_stages_only_describe(house):
    figures = {"unit": "ms", "avg": 2, "p99": 3}
    load(house, a_json=json.dumps({"request_latency": figures, "http_req_dns_lookup": figures, "input_config": {}}))
    assert house.rows("SELECT metric, better FROM results ORDER BY 1") == [
        ("e2el", "lower"),
        ("e2el_p99", "lower"),
        ("http_req_dns_lookup", None),
    ]


@pytest.mark.parametrize(
    "files", [{"a_log": PERF_CONSOLE}, {"a_csv": PERF_CSV}, {"a_log": PERF_CONSOLE, "a_csv": PERF_CSV}]
)
def test_perf_analyzers_console_and_csv_agree_and_count_once(files, house):
    load(house, **files)
    expected = {"throughput": 333.25, "latency": 0.00295, "latency_p99": 0.003475, "server_compute_infer_time": 0.0024}
    assert results(house).items() >= expected.items()
    assert house.rows("SELECT benchmark, params ->> 'concurrency', mean FROM results WHERE metric = 'latency'") == [
        ("ranker" if "a_log" in files else "perf-analyzer", "1", 0.003001)
    ]


def test_perf_analyzer_reads_request_rates_and_a_table_alone(house):
    table = "Inferences/Second vs. Client p95 Batch Latency\n"
    table += "Request Rate: 2.50, throughput: 2.5 infer/sec, latency 90 usec\n"
    load(house, a_csv=PERF_CSV.replace("Concurrency", "Request Rate"), b_log=table)
    assert house.rows(
        "SELECT params ->> 'request_rate', value FROM results WHERE metric = 'throughput' ORDER BY 1"
    ) == [
        ("1", 333.25),
        ("2.5", 2.5),
    ]
    assert results(house)["latency_p95"] == 90e-6


def test_perf_analyzers_csv_with_a_failed_a_damaged_and_a_total_row(house):
    rows = ["1;9,5;35", "2;0;0", "x;7;35", "4;;36", "1;8,25;37", "Total;17,75;108"]
    load(house, a_csv="\n".join(["Concurrency;Inferences/Second;Client Send", *rows]))
    assert house.rows("SELECT line, params ->> 'part', raw_value FROM samples ORDER BY ALL") == [
        (2, None, 9.5), (2, None, 35), (5, None, 36), (6, "2", 8.25), (6, "2", 37),
    ]  # fmt: skip
    assert house.rows("SELECT line, kind FROM problems ORDER BY line") == [(3, "failed"), (4, "damaged")]


def test_a_secret_in_a_command_is_not_stored(house):
    logs = (PERF_CONSOLE.replace("-f ", f"--api-key={token} -b {n} -f ") for n, token in enumerate("XY"))
    load(house, a_log="".join(logs))
    assert house.rows("SELECT DISTINCT params ->> 'options' FROM results ORDER BY 1") == [("-b 0",), ("-b 1",)]


def test_tflite_skips_the_warm_up_and_tells_settings_apart(house):
    load(house, a_log="".join(TFLITE.format(threads=threads) for threads in (1, 4, 4)))
    assert house.rows("SELECT params, n, value, min FROM results WHERE metric = 'latency' ORDER BY 1") == [
        ('{"threads":"1"}', 50, 0.0071255, 0.0069),
        ('{"threads":"4"}', 100, 0.0071255, 0.0069),
    ]
    assert results(house)["memory"] == 6.75 * 2**20


def test_tflite_reads_old_and_filtered_logs_and_reports_a_failure(house):
    old = "Graph: [a.tflite]\nAverage inference timings in us: Warmup: 9, Init: 3, no stats: 1.2e+06\n"
    filtered = "$ ./benchmark_model --graph=b.tflite\n" + TFLITE.splitlines(True)[-2]
    load(house, a_log=old + filtered + "STARTING!\nGraph: [c.tflite]\nERROR: Benchmarking failed.\n")
    assert house.rows("SELECT benchmark, value FROM results WHERE metric = 'latency' ORDER BY 1") == [
        ("a", 1.2),
        ("b", 0.0071255),
    ]
    assert house.rows("SELECT benchmark, kind FROM problems") == [("c", "failed")]


def test_dynamo_has_repeats_failures_and_a_cpus_own_unit_of_memory(house):
    load(house, a_csv=DYNAMO)
    assert results(house, "benchmark = 'resnet'") == pytest.approx(
        {"speedup": 1.3, "abs_latency": 0.012, "compilation_latency": 20.5, "graph_breaks": 0}
        | {"eager_peak_mem": 1.5e9, "dynamo_peak_mem": 1.25e9}
    )
    assert results(house, "benchmark = 'bert'")["eager_peak_mem"] == 2.5e9
    assert results(house, "benchmark = 'broken'") == {}
    assert house.rows("SELECT benchmark, kind FROM problems") == [("broken", "failed")]


def test_a_file_cut_anywhere_stores_only_numbers_that_the_whole_one_has(house):
    written = [
        *(ROOT / "tests" / "cases" / "mlperf").rglob("*.txt"),
        *(ROOT / "tests" / "cases" / "openvino").rglob("*.log"),
    ]
    examples = (ROOT / "examples" / "logs" / each for each in ("onednn/verbose.log", "paddle/op_benchmark_ci.log"))
    texts = [TRTEXEC.format(flag="", verdict="PASSED"), PERF_CONSOLE, PERF_CSV, TFLITE.format(threads=1), DYNAMO]
    texts += [
        *FORMS.values(),
        *(path.read_text() for path in written),
        *(path.read_text()[:2500] + "\n" for path in examples),
    ]
    rng = random.Random(1)
    for number, text in enumerate(texts):
        inside_numbers = [end for end in range(1, len(text)) if text[end].isdigit() and text[end - 1] in "0123456789."]
        for end in (len(text), *rng.sample(inside_numbers, min(25, len(inside_numbers)))):
            house.write(f"{number}/{end if end < len(text) else 'whole'}.txt", text[:end])
    house.load()
    stored = "SELECT split_part(f.path, '/', 1), line, raw_value FROM stored_samples"
    stored += " JOIN stored_run_readings f USING (content_id)"
    assert house.rows(f"{stored} EXCEPT {stored} WHERE f.path LIKE '%whole%'") == []
    assert house.value(f"SELECT count(*) FROM ({stored} WHERE f.path NOT LIKE '%whole%')") > 1000
    assert house.rows("SELECT path, message FROM problems WHERE kind = 'unreadable'") == []


def test_every_fact_of_the_real_files_is_found(house, shared):
    root = shared / "samples" / "harnesses"
    folders = ("llama-bench", "mlperf", "trtexec", "perf-analyzer-csv", "openvino", "tflite", "torch-dynamo-csv")
    house.load(*(root / folder for folder in (*folders, "lookalikes")))
    stored = {
        (path.partition("harnesses/")[2], value) for path, value in house.rows("SELECT path, raw_value FROM samples")
    }
    rows = csv.DictReader((root / "FACTS.tsv").read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    facts = [row for row in rows if row["file"].startswith(folders)]
    valid = {(row["file"], float(row["value"])) for row in facts if row["value"] and "invalid" not in row["file"]}
    assert len(valid) > 50 and valid <= stored
    assert {file for file, _ in stored} == {file for file, _ in valid}
