"""MLPerf Inference's mlperf_log_summary.txt, and LoadGen's copy of it on the console.

An INVALID run still prints its numbers. The headline repeats one of the statistics below it. MultiStream has
per-query latencies under the same labels as per-sample ones. Offline sends all of its samples at once, so its
latencies follow from how many were asked for. Only the path says which model and system ran.
"""

import re
from collections.abc import Iterator

from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import lasting_part
from benchhouse.loader import loader
from benchhouse.parsing.statistics import summary
from benchhouse.records import Field, field

from .common.invocations import Invocation, record

_SUBMISSION = re.compile(r"(?i)(.*)/([^/]+)/(?:offline|server|interactive|(?:single|multi)_?stream)/performance/")
_LATENCY = re.compile(
    r"(?:(min|max|mean)|([\d.]+)(?:th)?(?: first token)? percentile) "
    r"(?:first token )?(?:latency|time (?:to|per) output token) \(ns\)"
)
_ESTIMATE = re.compile(r"\* early stopping (\d+)(?:\.0+)?th percentile estimate")
_RATES = {
    "samples per second": field("throughput", "samples/s"),
    "completed samples per second": field("throughput", "samples/s"),
    "scheduled samples per second": field("scheduled_throughput", "samples/s"),
    "tokens per second": field("token_throughput", "tok/s"),
    "completed tokens per second": field("token_throughput", "tok/s"),
    "samples per query": field("samples_per_query", None, better="higher"),
    "qps w/ loadgen overhead": field("throughput", "qps"),
    "qps w/o loadgen overhead": field("throughput_without_loadgen", "qps"),
    "tps w/ loadgen overhead": field("token_throughput", "tok/s"),
    "tps w/o loadgen overhead": field("token_throughput_without_loadgen", "tok/s"),
}
_SECTIONS = {
    "per-query latency": "query_latency",
    "per-sample latency": "latency",
    "ttft early stopping result": "ttft",
    "tpot early stopping result": "tpot",
}


@loader("mlperf", markers=("MLPerf Results Summary",))
def read(source: Source) -> None:
    found = list(_summaries(source))
    if folders := _SUBMISSION.match("/" + source.path):
        for each in found:
            each.model, each.params["source"] = folders[2], lasting_part(folders[1]) or None
            each.params["interactive"] = "/interactive/" in folders[0].lower() or None
    record(source, "mlperf", (each for each in found if "scenario" in each.params))


def _summaries(source: Source) -> Iterator[Invocation]:
    current, metric, usual, is_open = Invocation(1), "latency", "latency", False
    prefix = 0
    for line, text in source.lines():
        if "MLPerf Results Summary" in text:
            yield (current := Invocation(line, failure=("the summary ends before it says whether it is valid", line)))
            prefix, is_open = text.index("MLPerf"), True
        if not is_open:
            continue
        label, _, value = text[prefix:].partition(":")
        label, value = " ".join(label.lower().split()).removesuffix(" (inferred)"), value.strip()
        if label == "test parameters used":
            is_open = False
        elif label == "scenario":
            current.params["scenario"] = value.replace(" ", "")
            metric = usual = "query_latency" if value.replace(" ", "") == "MultiStream" else "latency"
        elif label == "sut name":
            current.labels["sut"] = value
        elif label == "result is":
            current.failure = None if value == "VALID" else (f"the result is {value}", line)
            current.failure_kind = "invalid"
        elif value == "NO" and current.failure:
            current.failure = f"{current.failure[0]}; {label}: NO", current.failure[1]
        elif label in _SECTIONS or label == "additional stats":
            metric = _SECTIONS.get(label, usual)
        elif what := _field(label, metric, current.params.get("scenario") == "Offline"):
            current.add(what, value, line, line == source.cut_line)


def _field(label: str, metric: str, is_offline: bool) -> Field | None:
    if latency := _LATENCY.fullmatch(label):
        metric = "ttft" if "first token" in label else "tpot" if "output token" in label else metric
        return summary(metric, "ns", latency[1] or f"p{latency[2]}", None if is_offline else "by unit")
    if estimate := _ESTIMATE.fullmatch(label):  # Since v2.0 this is the official result of the stream scenarios.
        return field(f"{metric}_p{estimate[1]}_estimate", "ns")
    return _RATES.get(label)
