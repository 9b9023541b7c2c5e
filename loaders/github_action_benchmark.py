"""The history that github-action-benchmark keeps in `data.js`, and the JSON that its custom tools read.

The action has already boiled each tool's output down to a name, a value and a unit. It calls every Go, Cargo and
JMH number smaller-is-better, even a rate, so only the two custom tools are taken at their word.
"""

import re
from collections.abc import Iterator
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import SPACE, Lines, documents, is_json
from benchhouse.parsing.numbers import NUMBER, number
from benchhouse.records import Better, Run, field

from .common.entries import entry, json_number, set_start
from .common.go_results import go_field

_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_FIRST_BENCH = re.compile(rf'{SPACE.pattern}\[\s*\{{\s*"(?:name|unit|value|range|extra)"')
_DIRECTIONS: dict[str, Better] = {"customBiggerIsBetter": "higher", "customSmallerIsBetter": "lower"}
_DEFAULT_SUITE = "Benchmark"
_SIZE = re.compile(r"(?i)[kmgt]?i?b|\w*bytes?")
_RANGE = re.compile(rf"(?:±|\+/?-)?\s*({NUMBER})")
_PROCS = re.compile(r"(\d+) procs")
_GO_NAME = re.compile(r"(\S+)(?: \((\S+)\))?(?: - \S+)?")
_AGGREGATE = re.compile(r"(.+)_(mean|median|stddev|cv)")


def _is_history(source: Source) -> bool:
    return bool(_ASSIGNMENT.match(source.head)) or is_json(source, "entries", "benches", "tool")


def _is_custom(source: Source) -> bool:
    return bool(_FIRST_BENCH.match(source.head)) and is_json(source, "name", "unit", "value")


@loader("github-action-benchmark", recognise=_is_history)
def read_history(source: Source) -> None:
    assignment = _ASSIGNMENT.match(source.head)
    for document, lines in documents(source, start=assignment.end() if assignment else 0):
        for suite, entries in document["entries"].items():
            for each in entries:
                run = source.run()
                with entry(run, lines.next("commit")):
                    _add_entry(run, suite, each, lines)


@loader("github-action-custom", recognise=_is_custom, priority=-5)
def read_custom(source: Source) -> None:
    for document, lines in documents(source):
        if any(isinstance(each, dict) and each.keys() >= {"name", "unit", "value"} for each in document):
            run = source.run()
            for bench in document:
                with entry(run, line := lines.next("value")):
                    _add(run, None, "", bench, line)


def _add_entry(run: Run, suite: str, history_entry: dict[str, Any], lines: Lines) -> None:
    run.commit, tool, benches = history_entry["commit"]["id"], history_entry["tool"], history_entry["benches"]
    run.key = ("github-action-benchmark", suite, str(run.commit), str(history_entry["date"]))
    run.name = f"{suite}@{str(run.commit)[:7]}"
    run.labels["tool"] = tool
    set_start(run, history_entry["date"], lines.peek("date"))
    names = {bench.get("name") for bench in benches}
    for bench in benches:
        with entry(run, line := lines.next("value")):
            param = None if suite == _DEFAULT_SUITE else suite
            if tool == "go":
                _add_go(run, param, bench, names, line)
            elif tool == "googlecpp":
                _add_google(run, param, bench, line)
            else:
                _add(run, param, tool, bench, line)


def _add(run: Run, suite: str | None, tool: str, bench: dict[str, Any], line: int) -> None:
    case, unit = run.case(str(bench["name"]).strip(), suite=suite), str(bench["unit"] or "").strip()
    # A size can be memory used or memory free.
    better = _DIRECTIONS.get(tool) or (None if _SIZE.fullmatch(unit) else "by unit")
    case.add(field("value", unit, better=better), json_number(bench["value"]), line)
    # The action drops the unit of Catch2's deviation, which is often not that of the mean.
    if tool != "catch2" and (spread := _RANGE.fullmatch(str(bench.get("range")))):
        statistic = "stddev" if tool == "benchmarkdotnet" else "range"
        case.add(field("value", unit, statistic=statistic, better=better), number(spread[1]), line)


def _add_go(run: Run, suite: str | None, bench: dict[str, Any], names: set[str], line: int) -> None:
    """A line with several numbers is kept whole in `unit`; newer versions also list each as `name - unit`."""
    name, procs = _GO_NAME.fullmatch(bench["name"]), _PROCS.search(bench.get("extra") or "")
    benchmark, pkg = name.groups() if name else (bench["name"], None)
    case = run.case(benchmark, suite=suite, pkg=pkg, procs=procs and procs[1])
    for value, unit in _pairs([bench["value"], *bench["unit"].split()]):
        if f"{bench['name']} - {unit}" not in names or unit == bench["unit"]:
            case.add(go_field(unit), json_number(value), line)


def _pairs(words: list[Any]) -> Iterator[tuple[Any, str]]:
    return zip(words[::2], words[1::2], strict=False)


def _add_google(run: Run, suite: str | None, bench: dict[str, Any], line: int) -> None:
    """Aggregates are listed like repetitions. `cv` is a ratio, whatever its unit says."""
    aggregate, unit = _AGGREGATE.fullmatch(bench["name"]), bench["unit"]
    if not aggregate or aggregate[2] != "cv":
        what = field("real_time", unit, "summary", aggregate[2]) if aggregate else field("real_time", unit, "repeat")
        run.case(aggregate[1] if aggregate else bench["name"], suite=suite).add(
            what, json_number(bench.get("value")), line
        )
