"""JSON from BenchmarkDotNet's exporters, full or brief.

Times are nanoseconds. `OriginalValues` are the iterations that remain after warm-up and outliers, mostly of one
process. One method appears once for each job and set of params, and only `DisplayInfo` names the job. A benchmark
that failed has null statistics; a mean of zero is a real result, below the harness's own overhead.
"""

import re
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.records import Case, Run, field

from .common.entries import DistinctCases, beside, entry, json_number, metric_name, set_start

_STATISTICS = {
    "Min": "min",
    "Q1": "q1",
    "Median": "median",
    "Mean": "mean",
    "Q3": "q3",
    "Max": "max",
    "StandardDeviation": "stddev",
}
_STARTED = re.compile(r"(\d{8})-(\d{6})$|(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)$")
_GENERATED_ID = re.compile(r"Job-[A-Z]{6}\((.*)\)")  # The letters differ between executions.
_NEXT_PARAM = re.compile(r"&(?=\w+=)")


@loader("benchmarkdotnet", recognise=lambda source: is_json(source, "HostEnvironmentInfo", "Benchmarks"))
def read(source: Source) -> None:
    for document, lines in documents(source):
        run = source.run()
        cases = DistinctCases(run)
        with entry(run, lines.line):
            _describe(run, document, lines.peek("Title"))
        means = []
        for benchmark in document["Benchmarks"]:
            with entry(run, lines.next("Method")):
                name = ".".join(filter(None, (benchmark.get("Namespace"), benchmark.get("Type"), benchmark["Method"])))
                _add(cases.case(name, **_params(benchmark)), benchmark, lines)
                means.append((name, str((benchmark["Statistics"] or {}).get("Mean"))))
        run.key = ("benchmarkdotnet", str(document.get("Title")), *means)  # Each exporter writes a file.


def _describe(run: Run, document: dict[str, Any], line: int) -> None:
    host = document["HostEnvironmentInfo"]
    cpu = host.get("ProcessorName")
    cpu = cpu.get("Value") if isinstance(cpu, dict) else cpu
    run.labels.update(
        cpu=None if cpu == "Unknown processor" else cpu,
        cpus=host.get("LogicalCoreCount") or host.get("ProcessorCount"),
        arch=host.get("Architecture"),
        os=host.get("OsVersion"),
        runtime=host.get("RuntimeVersion") or host.get("ClrVersion"),
        benchmarkdotnet=host.get("BenchmarkDotNetVersion"),
    )
    if started := _STARTED.search(document.get("Title") or ""):
        set_start(run, "T".join(filter(None, started.groups())).replace("-", ""), line)


def _params(benchmark: dict[str, Any]) -> dict[str, object]:
    pairs = (each.partition("=") for each in _NEXT_PARAM.split(benchmark.get("Parameters") or "") if each)
    params = {key: value for key, _, value in pairs}
    if shown := benchmark.get("DisplayInfo"):
        job = shown.partition(f"{benchmark.get('MethodTitle') or ''}: ")[2]
        job = job.partition(f" [{next(iter(params))}=")[0] if params else job
        job = generated[1] if (generated := _GENERATED_ID.fullmatch(job)) else job
    else:
        settings = (benchmark.get("Properties") or {}).items()
        job = ", ".join(f"{key}={value}" for key, value in settings if value not in ("Host", "Auto", "Throughput"))
    return beside({"job": None if job == "DefaultJob" else job}, params)


def _launches(benchmark: dict[str, Any], count: int) -> list[int | None]:
    """The process that each value comes from. The full export lists them again, in order, as its results."""
    measured = benchmark.get("Measurements") or ()
    launches = [each.get("LaunchIndex") for each in measured if each.get("IterationStage") == "Result"]
    return launches if len(launches) == count and len(set(launches)) > 1 else [None] * count


def _add(case: Case, benchmark: dict[str, Any], lines: Lines) -> None:
    statistics, line = benchmark["Statistics"], lines.next("Statistics")
    if not statistics or not statistics.get("N", 1):
        case.failed("it gave no measurements", line)
        return
    for key, statistic in _STATISTICS.items():
        what = field("time", "ns", statistic=statistic)
        case.add(what, json_number(statistics.get(key)), lines.peek(key), int(statistics.get("N") or 0))
    values = statistics.get("OriginalValues") or ()
    for value, launch, line in zip(
        values, _launches(benchmark, len(values)), lines.items("OriginalValues"), strict=False
    ):
        case.add(field("time", "ns", "observation", repeat=launch), json_number(value), line)
    if memory := benchmark.get("Memory"):
        key = "BytesAllocatedPerOperation"
        case.add(field("allocated", "B/op"), json_number(memory.get(key)), lines.peek(key))
    for metric in benchmark.get("Metrics") or ():
        about, line = metric["Descriptor"], lines.next("Value")
        if about["Id"] != "Allocated Memory":
            unit = None if about.get("Unit") == "Count" else about.get("Unit")
            what = field(metric_name(about["Id"]), unit, better="higher" if about["TheGreaterTheBetter"] else "lower")
            case.add(what, json_number(metric["Value"]), line)
