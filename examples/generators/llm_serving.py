"""Sweeps over concurrency against an invented server, as FastDeploy, vLLM and SGLang would report them.

A decode step costs a fixed time plus a time for each sequence. Past the batch that fits, requests queue.
"""

import json
import math
import statistics
from datetime import datetime, timedelta
from typing import NamedTuple

TITLES = {
    "ttft": "Time to First Token",
    "tpot": "Time per Output Token (excl. 1st token)",
    "itl": "Inter-token Latency",
    "e2el": "End-to-end Latency",
}
NESTED = {"RebuildPadding": 0.15, "ComputeLogits": 0.7, "Sampler": 0.9, "PostProcessHpu": 0.5}


class Server(NamedTuple):
    step_ms: float
    sequence_ms: float
    prompt_token_ms: float
    batch: int


def measure(rng, server, concurrency, prompts, input_len, output_len):
    """One benchmark's figures, under the keys of vLLM's JSON."""
    running = min(concurrency, server.batch)
    prefill = input_len * server.prompt_token_ms
    crowding = 1 + 0.04 * (concurrency // running - 1)
    tpot = (server.step_ms + server.sequence_ms * running + prefill * (running - 1) / output_len) * crowding
    queueing = (concurrency / running - 1) * tpot * output_len
    times = {
        "ttft": [queueing + prefill * running**0.35 * rng.lognormvariate(0.1, 0.25) for _ in range(prompts)],
        "tpot": [tpot * rng.lognormvariate(0, 0.03) for _ in range(prompts)],
        "itl": [tpot * rng.lognormvariate(-0.03, 0.25) for _ in range(200)],
    }
    times["e2el"] = [first + each * (output_len - 1) for first, each in zip(times["ttft"], times["tpot"], strict=True)]
    duration = math.fsum(times["e2el"]) / concurrency / 1000
    result = {
        "duration": duration,
        "completed": prompts,
        "total_input_tokens": prompts * input_len,
        "total_output_tokens": prompts * output_len,
        "request_throughput": prompts / duration,
        "output_throughput": prompts * output_len / duration,
        "total_token_throughput": prompts * (input_len + output_len) / duration,
    }
    for name, values in times.items():
        result[f"mean_{name}_ms"] = statistics.fmean(values)
        result[f"median_{name}_ms"] = statistics.median(values)
        result[f"p99_{name}_ms"] = statistics.quantiles(values, n=100, method="inclusive")[-1]
    return result


def row(label, value, decimals=2):
    return f"{label + ':':<40} {value:<10.{decimals}f}"


def section(title, label, figures):
    return [f"{title:-^50}", *(row(f"{name} {label}", figures[name.lower()]) for name in ("Mean", "Median", "P99"))]


def block(result, fastdeploy=False):
    def of(name, convert=float):
        return {each: convert(result[f"{each}_{name}_ms"]) for each in ("mean", "median", "p99")}

    lines = [
        f"{' Serving Benchmark Result ':=^50}",
        row("Successful requests", result["completed"], 0),
        row("Benchmark duration (s)", result["duration"]),
        row("Total input tokens", result["total_input_tokens"], 0),
        row("Total generated tokens", result["total_output_tokens"], 0),
        row("Request throughput (req/s)", result["request_throughput"], 3 if fastdeploy else 2),
        row("Output token throughput (tok/s)", result["output_throughput"]),
        row("Total Token throughput (tok/s)", result["total_token_throughput"]),
    ]
    if fastdeploy:
        lines += section("解码速度(tok/s)", "Decode", of("tpot", lambda ms: 1000 / ms))
    for name, title in TITLES.items():
        lines += section(title, f"{name.upper()} (ms)", of(name))
        if fastdeploy and name != "tpot":
            lines += section(f"Infer {title}", f"S_{name.upper()} (ms)", of(name, lambda ms: ms * 0.98))
    for title, total in (("Infer Input Length", "input"), ("Output Length", "output")) if fastdeploy else ():
        length = result[f"total_{total}_tokens"] / result["completed"]
        lines += section(title, title.removeprefix("Infer "), dict.fromkeys(("mean", "median", "p99"), length))
    return "\n".join([*lines, "=" * 50]) + "\n"


def client_log(model, concurrency, input_len, output_len, result, fastdeploy=False):
    return (
        f"Namespace(backend='openai-chat', model='{model}', dataset_name='random', num_prompts={result['completed']}, "
        f"max_concurrency={concurrency}, request_rate=inf, random_input_len={input_len}, "
        f"random_output_len={output_len})\nStarting initial single prompt test run...\n"
        f"Initial test run completed. Starting main benchmark run...\nTraffic request rate: inf\n"
        f"Maximum request concurrency: {concurrency}\n{block(result, fastdeploy)}"
    )


def profile_log(rng, server, steps, time, pid=4242):
    """The eight lines of each step. `steps` gives each step's tokens."""
    lines = []
    for tokens in steps:
        model = tokens * server.prompt_token_ms if tokens > 128 else server.step_ms - 3.5 + server.sequence_ms * tokens
        nested = {f"{name} execution": ms * rng.lognormvariate(0, 0.1) for name, ms in NESTED.items()}
        phases = {
            "_prepare_inputs": 0.7 * rng.lognormvariate(0, 0.1),
            "Model execution": model * rng.lognormvariate(0, 0.04),
            **nested,
            "PostProcessing execution": math.fsum(nested.values()) + 0.2,
            "StepPaddle execution": 0.25 * rng.lognormvariate(0, 0.1),
        }
        for phase, ms in phases.items():
            time += timedelta(milliseconds=ms)
            shapes = ", block_list_shape=[16], block_indices_shape=[8]" if phase == "Model execution" else ""
            prefix = f"INFO     {time:%Y-%m-%d %H:%M:%S},{time.microsecond // 1000:03} {pid:<5} hpu_model_runner.py"
            lines.append(f"{prefix}[line:1400] {phase} time(ms): {ms}, BT={tokens}{shapes}\n")
    return "".join(lines)


def fastdeploy_sweep(folder, rng):
    model, server, time = "example-moe-21b", Server(15, 0.11, 0.09, 128), datetime(2025, 12, 1, 10, 30)
    folder /= f"WW49_{time:%Y-%m-%d-%H-%M-%S}_{model}_FixedLen"
    folder.mkdir(parents=True)
    for batch in (1, 4, 16, 32, 64, 128):
        time += timedelta(minutes=4)
        stem = (
            f"benchmarkdata_{model}_inputlength_1024_outputlength_1024_batchsize_{batch}_numprompts_{3 * batch}"
            f"_{time:%Y-%m-%d-%H-%M-%S}"
        )
        result = measure(rng, server, batch, 3 * batch, 1024, 1024)
        (folder / f"{stem}.log").write_text(client_log(model, batch, 1024, 1024, result, True), "utf-8")
        steps = [1024 * min(batch, 4), *[batch] * 7] * 3
        (folder / f"{stem}_profile.log").write_text(profile_log(rng, server, steps, time))


def vllm_sweep(folder, rng, model, server, time):
    folder.mkdir(parents=True)
    for concurrency in (1, 2, 4, 8, 16, 32, 64, 128, 256):
        result = measure(rng, server, concurrency, 8 * concurrency, 1024, 256)
        time += timedelta(seconds=result["duration"] + 20)
        settings = {"date": f"{time:%Y%m%d-%H%M%S}", "backend": "openai-chat", "model_id": model}
        settings |= {"num_prompts": 8 * concurrency, "request_rate": "inf", "max_concurrency": concurrency}
        (folder / f"concurrency{concurrency}.json").write_text(json.dumps(settings | result))
        (folder / f"concurrency{concurrency}.log").write_text(client_log(model, concurrency, 1024, 256, result))


def sglang_sweep(path, rng, model, server):
    lines = []
    for concurrency in (1, 2, 4, 8, 16, 32, 64, 128, 256):
        result = measure(rng, server, concurrency, 8 * concurrency, 1024, 256)
        settings = {"backend": "sglang", "dataset_name": "random", "request_rate": float("inf")}
        settings |= {"max_concurrency": concurrency, "random_input_len": 1024, "random_output_len": 256}
        settings |= {"random_range_ratio": 1.0, "server_info": {"model_path": model, "tp_size": 1}}
        figures = {key.replace("e2el", "e2e_latency").replace("total_token_", "total_"): result[key] for key in result}
        lines.append(json.dumps(settings | figures) + "\n")
    path.parent.mkdir()
    path.write_text("".join(lines))


def generate(folder, rng):
    fastdeploy_sweep(folder / "fastdeploy", rng)
    for name, server, hour in (("8b", Server(7.5, 0.05, 0.025, 128), 9), ("32b", Server(24, 0.13, 0.09, 64), 11)):
        vllm_sweep(folder / "vllm" / name, rng, f"example/chat-{name}", server, datetime(2025, 12, 2, hour))
    sglang_sweep(folder / "sglang" / "2025-12-02_chat-8b.jsonl", rng, "example/chat-8b", Server(6.9, 0.055, 0.023, 128))
