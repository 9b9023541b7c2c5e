"""The JSON files of `vllm bench latency` and `vllm bench throughput`.

They name no model, date or setting, so the path names the subject. Times are in seconds. The throughput counts
prompt tokens as well as generated ones.
"""

from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import subject_of
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.parsing.statistics import summary
from benchhouse.records import Case, Field, Run, field

from .common.serving_metrics import field_of

_THROUGHPUT = {
    "elapsed_time": "duration",
    "num_requests": "completed",
    "total_num_tokens": "total_tokens:tok",
    "requests_per_second": "request_throughput",
    "tokens_per_second": "total_token_throughput",
}


def _recognise(source: Source) -> bool:
    return is_json(source, "avg_latency", "latencies") or is_json(source, "elapsed_time", "total_num_tokens")


@loader("vllm-offline", recognise=_recognise)
def read(source: Source) -> None:
    for result, lines in documents(source):
        if not isinstance(result, dict):
            continue
        run = source.run()
        run.key = ("vllm-offline", subject_of(source.name), repr(result)[:10_000])
        if "avg_latency" in result and isinstance(result.get("latencies"), list) and "percentiles" in result:
            _read_latency(run, run.case("vllm latency", source=subject_of(source.path)), result, lines)
        elif _THROUGHPUT.keys() <= result.keys():
            _read_throughput(run, run.case("vllm throughput", source=subject_of(source.path)), result, lines)


def _read_latency(run: Run, case: Case, result: dict[str, Any], lines: Lines) -> None:
    if not any(result["latencies"]):
        case.failed("no iteration was timed", lines.peek("avg_latency"))
        return
    for name, statistic in (("avg_latency", "mean"), ("std_latency", "std")):
        _add(run, case, summary("latency", "s", statistic), result.get(name), lines.peek(name))
    first = lines.peek("latencies")
    is_one_a_line = lines.peek("percentiles") - first > len(result["latencies"])
    for index, value in enumerate(result["latencies"], 1):
        _add(run, case, field("latency", "s", "observation"), value, first + index * is_one_a_line)
    for percent, value in (result["percentiles"] or {}).items():
        _add(run, case, summary("latency", "s", f"p{percent}"), value, lines.peek(percent))


def _read_throughput(run: Run, case: Case, result: dict[str, Any], lines: Lines) -> None:
    if not (result["num_requests"] and result["total_num_tokens"]):
        case.failed("no request was served", lines.peek("num_requests"))
        return
    for name, key in _THROUGHPUT.items():
        _add(run, case, field_of(key), result[name], lines.peek(name))


def _add(run: Run, case: Case, what: Field, value: Any, line: int) -> None:
    try:
        case.add(what, None if value is None else float(value), line)
    except (TypeError, ValueError, OverflowError):
        run.damaged(f"{what.metric} is not a number", line, case)
