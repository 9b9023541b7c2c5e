"""JSON from JMH's `-rf json`.

`rawData` has a list for each fork. A fork's iterations share one JVM and what it compiled, so they are
observations, with their fork as the context `repeat`; a fork of one iteration is a repeat itself. `scoreError` is
half of a 99.9% confidence interval, and `"NaN"` with fewer than three iterations. The sample mode has histograms.
"""

import re
from math import isfinite
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.parsing.statistics import summary
from benchhouse.records import Better, Case, Kind, Run, field

from .common.entries import beside, entry, json_number, metric_name

_PERCENTILES = {"0.0": "min", "50.0": "median", "100.0": "max"}
_TAILS = {"90.0": "p90", "95.0": "p95", "99.0": "p99", "99.9": "p99.9", "99.99": "p99.99"}
_PERCENTILE_AGAIN = re.compile(r"(?:^|[·:])p[01]\.\d+$")


@loader("jmh", recognise=lambda source: is_json(source, "benchmark", "mode", "primaryMetric"))
def read(source: Source) -> None:
    for document, lines in documents(source):
        run = source.run()
        for result in document:
            with entry(run, lines.next("primaryMetric")):
                _add_result(run, result, lines)


def _add_result(run: Run, result: dict[str, Any], lines: Lines) -> None:
    run.labels.update(jmh=result.get("jmhVersion"), jdk=result.get("jdkVersion"), vm=result.get("vmName"))
    batch = json_number(result.get("measurementBatchSize"))
    settings = {"mode": result["mode"], "threads": result.get("threads"), "batch_size": None if batch == 1 else batch}
    case = run.case(result["benchmark"], **beside(settings, result.get("params") or {}))
    primary = result["primaryMetric"]
    unit = primary["scoreUnit"]
    lines.next("score")
    _add_metric(case, "time" if unit.endswith("/op") else "throughput", unit, "by unit", primary, lines)
    for name, secondary in (result.get("secondaryMetrics") or {}).items():
        line, unit = lines.next("score"), secondary["scoreUnit"]
        if _PERCENTILE_AGAIN.search(name) or secondary["score"] == "NaN":  # Profilers that print text score NaN.
            continue
        if "/" not in unit:  # The score is a sum or a maximum over iterations, which grows with their number.
            case.add(field(metric_name(name), unit, better=None), json_number(secondary["score"]), line)
            continue
        # Only a cost per operation has a direction: a faster benchmark allocates, and counts events, faster.
        better: Better = "lower" if unit in ("B/op", "#/op") else None
        unit = "MiB/sec" if unit == "MB/sec" and "gc." in name else unit  # The profiler divides by 1024 twice.
        _add_metric(case, metric_name(name), unit, better, secondary, lines)


def _add_metric(case: Case, metric: str, unit: str, better: Better, figures: dict[str, Any], lines: Lines) -> None:
    case.add(summary(metric, unit, "mean", better), json_number(figures["score"]), lines.line)
    if (error := json_number(figures.get("scoreError"))) is not None and isfinite(error):
        case.add(summary(metric, unit, "error", better), error, lines.peek("scoreError"))
    percentiles = figures.get("scorePercentiles") or {}
    for key, statistic in (_PERCENTILES | _TAILS if "rawDataHistogram" in figures else _PERCENTILES).items():
        case.add(summary(metric, unit, statistic, better), json_number(percentiles.get(key)), lines.peek(key))
    forks = figures.get("rawData") or []
    kind: Kind = "repeat" if all(len(fork) == 1 for fork in forks) else "observation"
    value_lines = lines.items("rawData")
    for number, fork in enumerate(forks, 1):
        what = field(metric, unit, kind, better=better, repeat=number)
        for value, line in zip(fork, value_lines, strict=False):
            case.add(what, json_number(value), line)
