"""The JSON exports of NVIDIA's aiperf and of genai-perf before it.

Their `inter_token_latency` is each request's average, which the other tools call TPOT; the time between single
replies is `inter_chunk_latency`. The settings have moved with nearly every release.
"""

import re
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.parsing.statistics import summary
from benchhouse.records import Better, Case, Run, field

from .common.entries import set_start
from .common.serving_settings import load_params, named_settings, names_of, positive, split_extras

_METRICS: dict[str, tuple[str, Better]] = {
    "time_to_first_token": ("ttft", "lower"),
    "time_to_second_token": ("ttst", "lower"),
    "time_to_first_output_token": ("response_ttft", "lower"),
    "inter_token_latency": ("tpot", "lower"),
    "inter_chunk_latency": ("itl", "lower"),
    "request_latency": ("e2el", "lower"),
    "output_token_throughput": ("output_throughput", "higher"),
    "total_token_throughput": ("total_throughput", "higher"),
    "output_token_throughput_per_user": ("decode_speed", "higher"),
    "goodput": ("request_goodput", "higher"),
    "request_count": ("completed_requests", None),
    "error_request_count": ("failed_requests", "lower"),
    "benchmark_duration": ("duration", None),
    "input_sequence_length": ("input_length", None),
    "num_input_token": ("input_length", None),
    "output_sequence_length": ("output_length", None),
    "num_output_token": ("output_length", None),
    "reasoning_token_count": ("reasoning_length", None),
    "total_isl": ("total_input_tokens", None),
    "total_osl": ("total_output_tokens", None),
    "total_output_tokens": ("total_answer_tokens", None),  # Without reasoning tokens.
}
_BETTER: dict[str, Better] = {"ms": "lower", "ns": "lower", "tokens/sec": "higher", "requests/sec": "higher"}
_UNITS = {"tokens/sec/user": "tokens/sec", "KB": "KiB"}
_STATISTIC = re.compile(r"avg|min|max|std|p\d+(?:\.\d+)?")
_UNTIMED_AT_ZERO = ("ttft", "tpot", "e2el")
# Where each setting is in `input_config`, newest layout first. `phase` is the one that is measured.
_SETTINGS = {
    "model": "models.items.name endpoint.model_names model_names model",
    "max_concurrency": "phase.concurrency loadgen.concurrency perf_analyzer.stimulus.concurrency concurrency",
    "request_rate": "phase.rate loadgen.request_rate perf_analyzer.stimulus.request_rate request_rate",
    "num_prompts": "phase.requests loadgen.request_count request_count",
    "dataset": "datasets.dataset datasets.path input.public_dataset input.file input_dataset input_file",
    "input_len": "datasets.prompts.isl.mean datasets.prompts.isl.value datasets.prompts.isl "
    "input.prompt.input_tokens.mean input.synthetic_tokens.mean synthetic_input_tokens_mean",
    "output_len": "datasets.prompts.osl.mean datasets.prompts.osl.value datasets.prompts.osl "
    "input.prompt.output_tokens.mean input.output_tokens.mean output_tokens_mean",
    "prefix_len": "datasets.prefix_prompts.length input.prompt.prefix_prompt.length",
    "backend": "endpoint.type endpoint_type backend",
    "streaming": "endpoint.streaming streaming",
}


def _recognise(source: Source) -> bool:
    has_results = is_json(source, "request_latency", "avg", "unit") or is_json(source, "error_request_count", "avg")
    return has_results or is_json(source, "input_config", "was_cancelled")


@loader("aiperf", recognise=_recognise)
def read(source: Source) -> None:
    for export, lines in documents(source):
        if isinstance(export, dict) and isinstance(export.get("input_config"), dict):
            _read_export(source, export, lines)


def _read_export(source: Source, export: dict[str, Any], lines: Lines) -> None:
    run = source.run()
    case = _open(source, run, export)
    records = export["records"] if isinstance(export.get("records"), dict) else export
    if export.get("was_cancelled"):
        case.failed("the benchmark was cancelled", lines.peek("was_cancelled"))
        return
    if not _find(records, "request_latency.avg"):
        case.failed("no request succeeded", lines.line)
        return
    if export.get("error_summary"):
        message = "not every request is counted: the figures cover the successful ones"
        case.warn(message, lines.peek("error_request_count"), "failed_requests")
    for name, figures in records.items():
        if isinstance(figures, dict) and isinstance(figures.get("unit"), str) and not name.endswith("timestamp"):
            lines.next(name)
            _add_metric(run, case, name, figures, lines)


def _open(source: Source, run: Run, export: dict[str, Any]) -> Case:
    config = export["input_config"]
    phases = config["phases"] if isinstance(config.get("phases"), list) else []
    measured = [each for each in phases if not _find(each, "exclude_from_results") and _find(each, "name") != "warmup"]
    config = config | {"phase": measured}
    found = {name: _find(config, places) for name, places in _SETTINGS.items()}
    tool = "aiperf" if "was_cancelled" in export or "aiperf_version" in export else "genai-perf"
    endpoints = export.get("telemetry_data")
    gpus = re.findall(r"'gpu_name': '([^']{1,80})'", repr(endpoints))
    run.labels = {"gpu": gpus[0] if gpus else None, "aiperf_version": _find(export, "aiperf_version")}
    if isinstance(started := export.get("start_time"), str):
        set_start(run, started, None)
    params = split_extras(named_settings(names_of(source.path)))[0] | load_params(found)
    return run.case(
        str(found["model"] or tool),
        **params,
        tool=tool,
        backend=found["backend"],
        streaming=found["streaming"] or None,
        dataset=str(found["dataset"] or "").rpartition("/")[2],
        input_len=None if found["dataset"] else positive(found["input_len"]),
        output_len=positive(found["output_len"]),
        prefix_len=positive(found["prefix_len"]),
        source=None if found["model"] else subject_of(source.path),
    )


def _find(document: Any, places: str) -> Any:
    """The first plain value at one of these dotted paths. A list stands for its first item."""
    for place in places.split():
        value = document
        for step in (*place.split("."), None):
            value = value[0] if isinstance(value, list) and value else value
            if step:
                value = value.get(step) if isinstance(value, dict) else None
        if isinstance(value, str | int | float):
            return value
    return None


def _add_metric(run: Run, case: Case, name: str, figures: dict[str, Any], lines: Lines) -> None:
    unit = _UNITS.get(figures["unit"], figures["unit"])
    # The stages of an HTTP request describe the client's connection: a faster first token lengthens "receiving".
    metric, better = _METRICS.get(name) or (name, None if name.startswith("http_req_") else _BETTER.get(unit))
    values = {key: value for key, value in figures.items() if _STATISTIC.fullmatch(key) and value is not None}
    if metric in _UNTIMED_AT_ZERO and not values.get("avg"):
        case.warn(f"printed as zero, so not measured and not stored: {metric}", lines.line, "unmeasured")
        return
    count = positive(figures.get("count")) if len(values) > 1 else None
    for statistic, value in values.items():
        what = summary(metric, unit, statistic, better) if len(values) > 1 else field(metric, unit, better=better)
        try:
            case.add(what, float(value), lines.peek(statistic), int(count) if count else None)
        except (TypeError, ValueError, OverflowError):
            run.damaged(f"{name}.{statistic} is not a number", lines.peek(statistic), case)
