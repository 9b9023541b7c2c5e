"""The log of TensorFlow Lite's benchmark_model, from a terminal or from logcat.

Settings are printed as `Name: [value]`: all of them by old versions, and only those that were set by new ones. Of
the two `count=` lines the first is the warm-up. Memory is labelled MB, and is kilobytes divided by 1024.
"""

import re
from collections.abc import Iterator

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import NUMBER
from benchhouse.parsing.statistics import summary
from benchhouse.records import field

from .common.entries import metric_name
from .common.invocations import Invocation, record
from .common.tensorflow_timings import spread

_COMMAND = re.compile(r"""(?:^|\s)(--\w.*)""")
_GRAPH_FLAG = re.compile(r"""--graph[= ]['"]?([^\s'"]+)""")
_SETTING = re.compile(r"(?:^|: |\] )\s*([A-Z][\w ()/.-]{2,80}?) ?: \[([^\]]*)\]\s*$")
_NOT_A_PARAM = re.compile(r"(?i)\bruns?\b|delay|warmup|log param|name|prefix|profil|memory|print|file|cach|version")
_DELEGATE = re.compile(
    r"Created TensorFlow Lite (?:(\w+) delegate for CPU|delegate for (\w+))|[Aa]pplied (\w+) delegate"
)
_TIMING = re.compile(rf"(Init|First inference|Warmup|Inference|no stats)(?: \(avg\))?: ({NUMBER})(?<!,)(?=,|\s|$)")
_MEMORY = re.compile(rf"(init=|overall=|monitoring: )({NUMBER})(?=\s|$)")
_FIELDS = {
    "Init": field("init_time", "us"),
    "First inference": field("first_inference_time", "us"),
    "Warmup": summary("latency", "us", "warmup"),
    "Inference": summary("latency", "us", "mean"),
    "no stats": summary("latency", "us", "mean"),
    "init=": field("init_memory", "MiB"),
    "overall=": field("memory", "MiB"),
    "monitoring: ": field("peak_memory", "MiB"),
}


@loader("tflite", markers=("nference timings in us", "STARTING!"))
def read(source: Source) -> None:
    found = list(_invocations(source))
    for each in found:
        if each.model and not each.numbers and not each.warnings:
            each.failure = each.failure or ("no timings were printed", each.line)
    # TensorFlow's own benchmark_model prints much the same for a .pb graph.
    record(source, "tflite", (each for each in found if not (each.model or "").endswith(".pb")))


def _invocations(source: Source) -> Iterator[Invocation]:
    current, stage, statistics = Invocation(1), "", ("", 0)
    for line, text in source.lines():
        is_command = "--graph" in text and "benchmark" in text
        setting = _SETTING.search(text[-400:]) if ": [" in text else None
        is_start = "STARTING!" in text
        has_timings = "nference timings in us" in text and "Init: " in text
        if (
            is_command
            or is_start
            or (setting and stage in ("", "running", "done"))
            or (has_timings and stage == "done")
        ):
            if setting and setting[1] not in ("Graph", "Num threads", "Min num runs"):
                continue
            if stage:
                yield current
            if stage or is_command:
                current, statistics = Invocation(line), ("", 0)
            stage, current.line = "" if is_command else "settings", line
        if is_command and (graph := _GRAPH_FLAG.search(text)) and (flags := _COMMAND.search(text)):
            current.model, current.command = graph[1], flags[1]
        elif setting and stage == "settings":
            _set(current, setting[1], setting[2])
        elif "elegate" in text and (delegate := _DELEGATE.search(text)) and stage != "done":
            names = {*str(current.params.get("delegate", "")).split(), delegate[delegate.lastindex or 0].lower()}
            current.params["delegate"] = " ".join(sorted(names))
        elif "Running benchmark for" in text:
            stage = "running"
        elif "count=" in text and "): count=" not in text and stage != "done":
            statistics = text, line
        elif has_timings:
            stage = "done"
            current.count, figures = spread(statistics[0])
            for what, figure in figures.items():
                current.add(what, figure, statistics[1])
            _add(current, _TIMING, text, line, source, statistics[0])
        elif "emory footprint" in text and stage == "done":
            _add(current, _MEMORY, text, line, source, "")
        elif "Benchmarking failed" in text and stage != "done":
            current.failure = current.failure or (text.strip(), line)
            stage = "done"
    if stage:
        yield current


def _set(current: Invocation, name: str, value: str) -> None:
    if name == "Graph":
        current.model = value
    elif value not in ("", "0", "-1") and not _NOT_A_PARAM.search(name):
        current.params["threads" if name == "Num threads" else metric_name(name)] = value


def _add(current: Invocation, pattern: re.Pattern[str], text: str, line: int, source: Source, statistics: str) -> None:
    for match in pattern.finditer(text):
        # The line of statistics has the same mean, which can vouch for one that ends the file.
        may_be_cut = line == source.cut_line and match.end() == len(text) and f"avg={match[2]} " not in statistics
        current.add(_FIELDS[match[1]], match[2], line, may_be_cut)
