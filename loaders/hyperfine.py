"""JSON from hyperfine's `--export-json`.

Times are seconds, and each comes from a process of its own. With `--ignore-failure` the runs that failed are
timed too, and counted in the summaries; neither is kept.
"""

from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.inputs.subjects import without_temporary_names
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.parsing.statistics import summary
from benchhouse.records import Case, field

from .common.entries import DistinctCases, entry, json_number

_RUNS = {"times": field("time", "s", "repeat"), "memory_usage_byte": field("peak_memory", "B", "repeat")}
_SUMMARIES = {
    **{key: summary("time", "s", key) for key in ("mean", "stddev", "median", "min", "max")},
    # These come with no spread, and swing widely for short commands: as results they would fail comparisons at random.
    "user": field("user_time", "s", statistic="mean_per_run"),
    "system": field("system_time", "s", statistic="mean_per_run"),
}


@loader("hyperfine", recognise=lambda source: is_json(source, "results", "command", "mean", "user"))
def read(source: Source) -> None:
    for document, lines in documents(source):
        run = source.run()
        cases = DistinctCases(run)
        for result in document["results"]:
            with entry(run, lines.next("command")):
                name = without_temporary_names(result["command"])
                _add(cases.case(name, **result.get("parameters") or {}), result, lines)


def _add(case: Case, result: dict[str, Any], lines: Lines) -> None:
    codes = result.get("exit_codes") or []
    failures = {index: code for index, code in enumerate(codes) if json_number(code) != 0}
    if failures:
        code = next(iter(failures.values()))
        how = "were killed by a signal" if code is None else f"exited with status {code}"
        case.failed(f"{len(failures)} of {len(codes)} runs {how}", lines.peek("exit_codes"))
    else:
        for key, what in _SUMMARIES.items():
            case.add(what, json_number(result.get(key)), lines.peek(key), len(result.get("times") or ()))
    for key, what in _RUNS.items():
        for index, (value, line) in enumerate(zip(result.get(key) or (), lines.items(key), strict=False)):
            if index not in failures:
                case.add(what, json_number(value), line)
