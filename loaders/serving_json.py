"""The JSON results of the serving benchmarks of vLLM, SGLang and FastDeploy: one object, or one a line.

Users' metadata sits beside the results. Summaries are in milliseconds, and the lists for each request in seconds.
"""

import re
from datetime import datetime
from typing import Any

from benchhouse.errors import ReadError
from benchhouse.inputs.source import Source
from benchhouse.inputs.times import parse_time, time_in_path
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.records import Case, Run, field

from .common.serving import execution_key, open_case, record
from .common.serving_metrics import key_of_json
from .common.serving_options import with_metadata
from .common.serving_settings import FASTDEPLOY, SGLANG, VLLM, Options

_OWN = {
    "backend", "endpoint_type", "label", "tag", "dataset_name", "num_prompts", "request_rate", "burstiness",
    "max_concurrency", "random_input_len", "random_output_len", "random_range_ratio", "ramp_up_strategy",
}  # fmt: skip
_NOT_SETTINGS = {"date", "model_id", "tokenizer_id", "best_of", "sharegpt_output_len"}
# `--metadata` values are text. A number is a fork's own result, unless it is named like a setting.
_NUMERIC_SETTING = re.compile(
    r"[tdpe]p|[io]sl|conc|.*(?:_size|_replicas|_utilization)|max_num_.*|num_(?:gpus|speculative_tokens)"
    r"|(?:max_)?(?:context|ctx|model|seq|prefix)_(?:len|length|window)|(?:in|out)put_len|max_tokens"
)
# Of the server's 300 arguments, those that are off by default and change what is measured.
_SERVER_SETTINGS = (
    "tp_size", "dp_size", "pp_size", "ep_size", "quantization", "speculative_algorithm", "enable_torch_compile",
    "disable_cuda_graph", "disable_radix_cache", "enable_dp_attention", "version",
)  # fmt: skip
_FASTDEPLOY_KEYS = ("infer_input_lens", "mean_s_ttft_ms", "mean_s_decode", "reasoning_contents")


def _recognise(source: Source) -> bool:
    return is_json(source, "completed", "total_input_tokens") or is_json(source, "random_range_ratio", "server_info")


@loader("serving-json", recognise=_recognise)
def read(source: Source) -> None:
    for document, lines in documents(source):
        for result in document if isinstance(document, list) else [document]:
            if isinstance(result, dict) and "completed" in result and "total_input_tokens" in result:
                _read_result(source, result, lines)


def _read_result(source: Source, result: dict[str, Any], lines: Lines) -> None:
    run, tool = source.run(), _tool(result)
    numbers: dict[str, float] = {}
    places: dict[str, int] = {}
    for name, value in result.items():
        if (key := key_of_json(name)) and value is not None:
            line = lines.next(name)
            try:
                numbers[key], places[key] = float(value), line
            except (TypeError, ValueError, OverflowError):
                run.damaged(f"{name} is not a number", line)
    line = min(places.values(), default=lines.line)
    options = _options(result)
    case = open_case(run, source.path, tool, options, numbers)
    run.key = execution_key(tool, numbers)
    if not numbers.get("completed"):
        run.key += (source.sha256, line)
    run.precision = 1 if "mean_ttft_ms" in numbers else -1  # Early SGLang saves less than it prints.
    run.started_at = _time(result.get("date"), run, line)
    if record(case, numbers, places.values(), line, options.get("num_prompts")):
        _add_requests(run, case, result, lines.line)


def _tool(result: dict[str, Any]) -> str:
    if "total_output_tokens_retokenized" in result or "server_info" in result:
        return SGLANG
    return FASTDEPLOY if any(key in result for key in _FASTDEPLOY_KEYS) else VLLM


def _options(result: dict[str, Any]) -> Options:
    options: Options = {}
    metadata: Options = {}
    for name, value in result.items():
        if value is None or isinstance(value, list | dict) or name in _NOT_SETTINGS or key_of_json(name):
            continue
        if name in _OWN:
            options[name] = value
        elif isinstance(value, str | bool) or _NUMERIC_SETTING.fullmatch(name):
            metadata[name] = value
    server = result.get("server_info")
    if isinstance(server, dict) and isinstance(server.get("decode"), list) and server["decode"]:
        server = server["decode"][0]  # Prefill and decode run on separate servers.
    server = server if isinstance(server, dict) else {}
    metadata |= {name: server[name] for name in _SERVER_SETTINGS if isinstance(server.get(name), str | int)}
    if isinstance(model := result.get("model_id") or server.get("model_path"), str):
        options["model"] = model
    return with_metadata(options, metadata)


def _time(date: object, run: Run, line: int) -> datetime | None:
    try:
        return (time_in_path(date) if "-" in date[8:9] else parse_time(date)) if isinstance(date, str) else None
    except ReadError as error:
        run.warn(str(error), line)
        return None


def _add_requests(run: Run, case: Case, result: dict[str, Any], line: int) -> None:
    """Keep each request's times as samples only: the tools' summaries leave some of these requests out."""
    ttfts, itls, errors = (result.get(name) for name in ("ttfts", "itls", "errors"))
    if not isinstance(ttfts, list):
        return
    import pyarrow as pa

    failed = {index for index, error in enumerate(errors) if error} if isinstance(errors, list) else set()
    try:
        times = {
            "ttft": [time for index, time in enumerate(ttfts) if time and index not in failed],
            "itl": [time for index, each in enumerate(itls or ()) if index not in failed for time in each or ()],
        }
        columns = {metric: pa.array(values, pa.float64()) for metric, values in times.items()}
    except (TypeError, ValueError, OverflowError):
        run.damaged("ttfts or itls holds something other than times", line, case)
        return
    for metric, values in columns.items():
        what = field(metric, "s", "observation", "each", "lower")
        run.add_columns([case], None, [what], pa.repeat(0, len(values)), values, pa.repeat(line, len(values)))
