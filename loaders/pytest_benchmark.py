"""JSON from pytest-benchmark's `--benchmark-json`, `--benchmark-save` and `--benchmark-autosave`.

Times are seconds per iteration. Rounds follow each other in one process, so `data` holds observations and not
repeats. A test that raised is left out of the file. Given two of the options, one execution writes two files.
"""

from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.parsing.statistics import summary
from benchhouse.records import Run, field

from .common.entries import entry, is_number, json_number, metric_name, set_start

_STATISTICS = ("min", "max", "mean", "stddev", "median", "q1", "q3", "iqr")
_PLACEHOLDERS = ("unversioned", "unknown", "(unknown)", "(detached head)")


def _recognise(source: Source) -> bool:
    # Version 2 writes the machine last, which a long `data` list puts out of sight.
    return is_json(source, "benchmarks", "fullname") or is_json(source, "benchmarks", "machine_info")


@loader("pytest-benchmark", recognise=_recognise)
def read(source: Source) -> None:
    for document, lines in documents(source):
        run = source.run()
        with entry(run, lines.line):
            _describe(run, document, lines.peek("datetime"))
        lines.next("benchmarks")
        told = []
        for each in document["benchmarks"]:
            with entry(run, lines.line):
                _add(run, each, lines)
                told.append((each["fullname"], *(str(each["stats"].get(key)) for key in _STATISTICS)))
        if told:
            run.key, run.is_dated_on_saving = ("pytest-benchmark", str(run.commit), *told), True


def _describe(run: Run, document: dict[str, Any], line: int) -> None:
    set_start(run, document.get("datetime"), line)
    commit, machine = document.get("commit_info") or {}, document.get("machine_info") or {}
    run.commit, run.branch = (None if each in _PLACEHOLDERS else each for each in map(commit.get, ("id", "branch")))
    cpu = machine.get("cpu") or {}
    run.labels.update(
        cpu=cpu.get("brand_raw") or cpu.get("brand"),
        cpus=cpu.get("count"),
        arch=machine.get("machine"),
        os=machine.get("system"),
        python=machine.get("python_version"),
        python_implementation=machine.get("python_implementation"),
        dirty=commit.get("dirty") or None,
        pytest_benchmark=document.get("version"),
    )


def _add(run: Run, benchmark: dict[str, Any], lines: Lines) -> None:
    extra_line = lines.peek("extra_info")
    lines.next("stats")
    name, stats = benchmark["fullname"], benchmark["stats"]
    # Other values are objects whose text can change from one execution to the next.
    params = {
        key: value
        for key, value in (benchmark.get("params") or {}).items()
        if isinstance(value, int | float) or (isinstance(value, str) and value in name)
    }
    case = run.case(name, **params)
    rounds = int(stats.get("rounds") or 0)
    for statistic in _STATISTICS:
        case.add(summary("time", "s", statistic), json_number(stats.get(statistic)), lines.peek(statistic), rounds)
    # `ops` is 1 / mean. As a result of its own it would count each change twice.
    case.add(field("ops", "ops/s", statistic="inverse_mean"), json_number(stats.get("ops")), lines.peek("ops"), rounds)
    if data := stats.get("data"):
        round_time = field("time", "s", "observation")
        for value, line in zip(data, lines.items("data"), strict=False):
            if not (isinstance(value, str) and value.startswith("...")):  # People shorten the list by hand.
                case.add(round_time, json_number(value), line)
    for key, value in (benchmark.get("extra_info") or {}).items():
        if is_number(value) and key not in params:
            case.add(field(metric_name(key), None, better=None), json_number(value), extra_line)
