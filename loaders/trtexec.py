"""The log of TensorRT's trtexec.

Version 8 and later print each timing on one line; version 7 prints a heading and then a line for each statistic,
and a throughput of 0 for models with an explicit batch. `PASSED` does not mean that inference ran, and an aborted
build has no closing banner. Verbose lines repeat the labels as prose, so only `[I]` lines and bare ones are read.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import NUMBER
from benchhouse.parsing.statistics import summary
from benchhouse.records import field

from .common.invocations import Invocation, record

_COMMAND = re.compile(r"""trtexec(?:\.exe)?"? (--?\w.*)""")
_MODEL_FLAG = re.compile(r"""--(?:onnx|loadEngine|deploy|uff)=['"]?([^\s'"`]+)""")
_TIME = re.compile(r"\[(\d\d)/(\d\d)/(\d{4})-(\d\d):(\d\d):(\d\d)\]")
_STATISTIC = re.compile(rf"(?:(min|max|mean|median)|percentile\(([\d.]+)%\)) = ({NUMBER}) ms")
_OLD_STATISTIC = re.compile(rf"({NUMBER}) ms(?: at ([\d.]+)%)?")
_TOTAL = re.compile(rf"({NUMBER}) (qps|s)\b")
_COUNT = re.compile(r"Timing trace has (\d{1,15}) queries")
_TIMINGS = {
    "latency": "latency",
    "host latency": "latency",
    "end-to-end host latency": "end_to_end_latency",
    "enqueue time": "enqueue_time",
    "h2d latency": "h2d_latency",
    "gpu compute time": "gpu_compute_time",
    "gpu compute": "gpu_compute_time",
    "d2h latency": "d2h_latency",
}
# Totals follow from how long the run was asked to last, so they have no direction.
_TOTALS = {
    "throughput": field("throughput", "qps"),
    "total host walltime": field("duration", "s", better=None),
    "walltime": field("duration", "s", better=None),
    "total gpu compute time": field("total_gpu_compute_time", "s", better=None),
    "total compute time": field("total_gpu_compute_time", "s", better=None),
}
_PARAMS = {  # The param that an option becomes, and its defaults.
    "precision": ("precision", ""),
    "batch": ("batch_size", "Explicit", "1"),
    "streams": ("streams", "1"),
    "inference streams": ("streams", "1"),
    "dlacore": ("dla_core", ""),
    "sparsity": ("sparsity", "Disabled"),
    "cuda graph": ("cuda_graph", "Disabled"),
    "data transfers": ("data_transfers", "Enabled"),
    "spin-wait": ("spin_wait", "Disabled"),
    "multithreading": ("multithreading", "Disabled"),
}
_LONGEST_VALUE = 2000
_LABELS = {"selected device": "gpu", "tensorrt version": "tensorrt"}


@loader("trtexec", markers=("TensorRT.trtexec", "=== Performance summary ===", "[I] Host Latency", "[I] Host latency"))
def read(source: Source) -> None:
    record(source, "trtexec", _invocations(source))


def _invocations(source: Source) -> Iterator[Invocation]:
    current, stage, heading, error = Invocation(1), "", "", ""
    for line, text in source.lines():
        if "[V] " in text or "[TRT] " in text or "Average on " in text:
            continue
        message = text.rpartition("[I] ")[2].strip()
        has_ended = "&&&& PASSED TensorRT.trtexec" in text or "&&&& FAILED TensorRT.trtexec" in text
        command = _COMMAND.search(text) if "trtexec" in text else None
        starts_options = "[I] " in text and message == "=== Model Options ==="
        starts_timings = message in ("=== Performance summary ===", "Starting inference") or "Timing trace " in message
        starts_timings |= message.lower() == "host latency"
        if (stage and (starts_options or (command and not has_ended))) or (starts_timings and current.numbers):
            yield _finished(current, error or "the log ends before any timings", line - 1)
            current, stage, error = Invocation(line), "", ""
        if command:
            model = _MODEL_FLAG.search(command[1])
            current.command, current.model = command[1], (stage and current.model) or (model and model[1])
        if has_ended:
            if "&&&& FAILED" in text:
                current.failure = error or "trtexec failed", line
            elif stage and not current.numbers:
                current.warnings.append(("no inference ran", line, "no_results"))
            yield current
            current, stage, error = Invocation(line), "", ""
        elif starts_options or starts_timings:
            stage, heading = "options" if starts_options else "timings", "latency"
            current.started_at = current.started_at or _time(text)
            if count := _COUNT.search(message):
                current.count = int(count[1]) or None
        elif "[E] " in text:
            error = error or text.partition("[E] ")[2]
        elif stage:
            label, colon, value = message.partition(":")
            label, value = label.lower(), value.strip()[:_LONGEST_VALUE]
            if stage == "options":
                _set(current, label, value)
            elif label in _TIMINGS and not colon:
                heading = _TIMINGS[label]
            else:
                _add(current, heading, label, value, line)
    if stage:
        yield _finished(current, error or "the log ends before any timings", source.line_count)


def _finished(current: Invocation, reason: str, line: int) -> Invocation:
    if not current.numbers:
        current.failure = reason, line
    return current


def _time(text: str) -> datetime | None:
    if time := _TIME.search(text):
        month, day, year, hour, minute, second = map(int, time.groups())
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute, second)
    return None


def _set(current: Invocation, label: str, value: str) -> None:
    if label in ("model", "load engine") and value:
        current.model = value
        if label == "load engine":  # The precision that is printed is then only the builder's default.
            current.params.pop("precision", None)
    elif label == "input inference shape":
        current.params["shapes"] = ",".join(sorted([*str(current.params.get("shapes", "")).split(), value]))
    elif label in _PARAMS and value not in _PARAMS[label][1:]:
        current.params[_PARAMS[label][0]] = value
    elif label in _LABELS:
        current.labels[_LABELS[label]] = value


def _add(current: Invocation, heading: str, label: str, value: str, line: int) -> None:
    if label in _TIMINGS:
        for name, percentile, figure in _STATISTIC.findall(value):
            current.add(summary(_TIMINGS[label], "ms", name or f"p{percentile}"), figure, line)
    elif label in _TOTALS:
        if (total := _TOTAL.match(value)) and total[1] != "0":
            current.add(_TOTALS[label], total[1], line)
    elif label in ("min", "max", "mean", "median", "percentile"):
        # Under "Host Latency", a second figure in brackets is the end-to-end latency.
        for metric, (figure, at) in zip((heading, "end_to_end_latency"), _OLD_STATISTIC.findall(value), strict=False):
            if at or label != "percentile":
                current.add(summary(metric, "ms", f"p{at}" if at else label), figure, line)
