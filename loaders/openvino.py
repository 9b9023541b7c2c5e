"""The output of OpenVINO's benchmark_app, in Python or C++.

Only the command names the model, so the inputs are a param too. Before 2022 a bare `Latency:` is the median. Models
with dynamic shapes add latencies for each group of shapes, under the same labels; those are left out.
"""

import re
from collections.abc import Iterator

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.numbers import NUMBER
from benchhouse.parsing.statistics import summary
from benchhouse.records import field

from .common.invocations import Invocation, record

_MODEL_FLAG = re.compile(
    r"""(?:--path_to_model|benchmark_app\S{0,5}(?: .{0,400}?)? -m)[ =]+['"]?([^\s'"${]+)(?!\S*[${])"""
)
_STEP = re.compile(r"\[Step (\d{1,2})/(\d{1,2})\]")
_COUNT = re.compile(r"Count: +(\d{1,15}) iterations")
_LATENCY = re.compile(
    rf"(?i)(?:Latency|(Median|Average|AVG|Min|Max)|(?:Latency )?\(?(\d\d?|100) ?percentile\)?): +({NUMBER}) (ms|us)\b"
)
_TOTAL = re.compile(rf"(Throughput|Duration): +({NUMBER}) (?:FPS|ms)\b")
_STAGE = re.compile(rf"(Read|Load|Compile|First) (?:network|model|inference) took ({NUMBER}) ms")
_FIELDS = {
    "Throughput": field("throughput", "FPS"),
    "Duration": field("duration", "ms", better=None),
    "Read": field("read_time", "ms"),
    "Load": field("compile_time", "ms"),
    "Compile": field("compile_time", "ms"),
    "First": field("first_inference_time", "ms"),
}
_PARAMS = re.compile(
    r"""(?:Network|Model)\ batch\ size:\ (?P<batch_size>\d+)
    | PERFORMANCE_HINT:\ (?:\w+\.)?(?P<hint>\w+) | INFERENCE_PRECISION_HINT:\ (?:<Type:\ ')?(?P<precision>\w+)
    | INFERENCE_NUM_THREADS:\ (?P<threads>[1-9]\d*) | NUM_STREAMS:\ (?P<streams>\d+)
    | Start\ inference\ (?P<api>a?sync)\w*(?:,\ (?P<requests>\d+)\ inference\ requests
        (?:\ using\ (?P<stream_count>\d+)\ streams\ for\ (?P<stream_device>[\w.]+))?)?
    | Execution\ Devices:\ ?\[\ ?(?P<device>[^\]]*?)\ ?\]""",
    re.VERBOSE,
)
_SAME_PARAM = {"stream_count": "streams", "stream_device": "device"}
_INPUT = re.compile(r"input '(.{1,200}?)' precision (\w+), dimensions[^:]*: ([\d ]+)|^(\S+)[^/]* : (\w+) / \S+ / (\S+)")


@loader("openvino", markers=("/11] ", " FPS\n"))
def read(source: Source) -> None:
    record(source, "openvino", _invocations(source))


def _invocations(source: Source) -> Iterator[Invocation]:
    current, step, section, model, error = Invocation(1), 0, "", None, ""
    for line, text in source.lines():
        message = text.rpartition("[ INFO ]")[2].strip()
        if ("benchmark_app" in text or "--path_to_model" in text) and (flag := _MODEL_FLAG.search(text)):
            model = flag[1], text.partition("benchmark_app")[2]
        numbered = _STEP.search(message) if "[Step " in message else None
        count = _COUNT.match(message)
        if (numbered and numbered[2] == "11") or count:
            following = int(numbered[1]) if numbered else 12
            if following < step or step == 12 or not step:
                yield _finished(current, section, error)
                current, error = Invocation(line, *model or ()), ""
                model = None
            step, section = following, "results" if following > 10 else ""
            current.count = int(count[1]) if count else None
        if not step or section == "done":
            continue
        if "[ ERROR ]" in text:
            error = error or text.partition("[ ERROR ]")[2].strip()
        elif message.endswith(("inputs:", "outputs:", "shape group:", "Device info", "Device info:")):
            section = message.split()[-1].rstrip(":")
            if section == "inputs":  # They are listed again after reshaping.
                current.params.pop("inputs", None)
        elif section == "info" and message:
            current.params["device"], section = message, ""
        elif step > 10 and (total := _TOTAL.match(message)):
            current.add(_FIELDS[total[1]], total[2], line)
            section = "done" if total[1] == "Throughput" else section
        elif section == "results" and (latency := _LATENCY.match(message)):
            statistic = latency[1] or (f"p{latency[2]}" if latency[2] else "median")
            current.add(summary("latency", latency[4], statistic), latency[3], line)
        elif stage := _STAGE.match(message):
            current.add(_FIELDS[stage[1]], stage[2], line)
        elif section != "outputs" and (found := _INPUT.search(message[:400])):
            described = " ".join(filter(None, found.groups())).strip()
            current.params["inputs"] = f"{current.params.get('inputs', '')}; {described}".removeprefix("; ")[:1000]
        elif found := _PARAMS.search(message):
            given = {name: value.replace("'", "") for name, value in found.groupdict().items() if value}
            current.params |= {_SAME_PARAM.get(name, name): value for name, value in given.items()}
        elif message.startswith("Build"):
            current.labels.setdefault("openvino", message.split()[-1])
    yield _finished(current, section, error)


def _finished(current: Invocation, section: str, error: str) -> Invocation:
    if section == "done":
        return current
    # Other programs number their steps too, so only one that got as far as naming its build is known to have failed.
    if current.labels or current.numbers or error:
        current.failure = error or "the log ends before the throughput", current.line
    return current
