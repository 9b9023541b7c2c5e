"""Result files of airspeed velocity: one commit in one environment on one machine.

A benchmark's name fixes its unit. Those of `track_` benchmarks, and names of params, are in `../benchmarks.json`.
Results run over the product of the params: `null` is a failure and `NaN` a skip. Version 2 keeps each benchmark
as a list that matches `result_columns`, less its trailing nulls. `date` is the commit's time.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, product, repeat
from math import isfinite, isnan
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.records import Case, Run, field

from .common.entries import beside, entry, is_number, json_number, set_start

# In large files of version 1 the keys that are sure to be there come too late.
_EARLY_KEY = re.compile(r'\s*\{\s*"(?:benchmark_version"|results":\s*\{\s*"[^"]*(?:time|mem|track)[^"]*":)')
_TYPE = re.compile(r"(?:^|\.)(time|mem|peakmem|Time|Mem|PeakMem)(?:raw)?[_A-Z][^.]*$")
_METRICS = {"time": ("time", "seconds"), "mem": ("memory", "bytes"), "peakmem": ("peak_memory", "bytes")}
_STATISTICS = {
    "q_25": "q1",
    "q_75": "q3",
    "ci_99_a": "low",
    "ci_99_b": "high",
    "min": "min",
    "max": "max",
    "mean": "mean",
    "std": "stddev",
}
_MOST_COMBINATIONS = 100_000


def _recognise(source: Source) -> bool:
    if source.name == "benchmarks.json" and is_json(source, "param_names", "unit"):
        source.passed_over = "asv's list of benchmarks, which is read along with its result files"
    return is_json(source, "commit_hash", "params", "requirements") or bool(_EARLY_KEY.match(source.head))


@loader("asv", recognise=_recognise, priority=-1)
def read(source: Source) -> None:
    for document, lines in documents(source):
        if isinstance(document, dict) and document.keys() >= {"commit_hash", "results"}:
            _read_results(source.run(), document, _definitions(source), lines)


def _definitions(source: Source) -> dict[str, Any]:
    found = source.sibling("../benchmarks.json") or source.sibling("benchmarks.json")
    try:
        definitions = json.loads(found.text) if found else {}
    except (ValueError, RecursionError):
        definitions = {}
    return definitions if isinstance(definitions, dict) else {}


def _read_results(run: Run, document: dict[str, Any], definitions: dict[str, Any], lines: Lines) -> None:
    machine = document.get("params") or {}
    pinned = {"python": document.get("python"), **document.get("requirements", {}), **document.get("env_vars", {})}
    environment = {key: value for key, value in pinned.items() if value}
    run.commit = document["commit_hash"]
    run.labels.update({key: machine.get(key) for key in ("cpu", "arch", "os", "ram")}, cpus=machine.get("num_cpu"))
    # asv writes the file again as it adds benchmarks.
    run.key = ("asv", str(run.commit), str(machine.get("machine")), str(document.get("env_name")), str(pinned))
    starts = list((document.get("started_at") or {}).values())
    lines.next("results")
    for name, result in document["results"].items():
        with entry(run, line := lines.next(name)):
            columns = _columns(result, document.get("result_columns"))
            starts.append(columns.get("started_at"))
            _add(run, name, columns, definitions.get(name) or {}, environment, line)
    set_start(run, min(filter(is_number, starts), default=document.get("date")), None)


def _columns(result: Any, names: list[str] | None) -> dict[str, Any]:
    """A benchmark's results in the layout of version 2."""
    if names:
        return dict(zip(names, result or (), strict=False))
    columns = dict(result) if isinstance(result, dict) else {"result": result}
    stats = [each or {} for each in _listed(columns.get("stats"))]
    for each in stats:
        each.update(zip(("ci_99_a", "ci_99_b"), each.get("ci_99") or (), strict=False))
    return columns | {f"stats_{key}": [each.get(key) for each in stats] for key in (*_STATISTICS, "repeat")}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _add(
    run: Run, name: str, columns: dict[str, Any], definition: dict[str, Any], environment: dict[str, Any], line: int
) -> None:
    kind = _TYPE.search(name)
    metric, unit = _METRICS[kind[1].lower()] if kind else ("value", definition.get("unit"))
    axes = columns.get("params") or ([] if columns.get("result") is not None else definition.get("params")) or []
    names = definition.get("param_names") or []
    if len(names) != len(axes):
        names = [f"param{index}" for index in range(1, len(axes) + 1)]
    for values, figures in zip(islice(product(*axes), _MOST_COMBINATIONS), _by_combination(columns), strict=False):
        params = {key: _unquoted(str(value)) for key, value in zip(names, values, strict=True)}
        case = run.case(name, **beside(environment, params))
        _add_figures(case, metric, None if unit == "unit" else unit, figures, line)


def _by_combination(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    keys = ["result", "samples", *(key for key in columns if key.startswith("stats_"))]
    padded = (chain(_listed(columns.get(key)), repeat(None)) for key in keys)
    return (dict(zip(keys, values, strict=True)) for values in zip(*padded, strict=True))


def _unquoted(text: str) -> str:
    """Params are saved as Python's `repr`."""
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text


def _add_figures(case: Case, metric: str, unit: str | None, figures: dict[str, Any], line: int) -> None:
    result = json_number(figures["result"])
    if result is None:
        case.failed("it failed or timed out", line)
    elif isnan(result):
        case.warn("it was skipped", line, "skipped")
    else:
        count = int(figures.get("stats_repeat") or 0)
        case.add(field(metric, unit, statistic="median" if count else "value"), result, line, count)
        for key, statistic in _STATISTICS.items():
            value = json_number(figures.get(f"stats_{key}"))
            if value is not None and isfinite(value):  # With few samples the interval is infinite.
                case.add(field(metric, unit, statistic=statistic), value, line, count)
        for sample in _listed(figures["samples"]) if count else ():
            case.add(field(metric, unit, "observation"), json_number(sample), line)
