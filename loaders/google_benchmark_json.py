"""JSON from Google Benchmark's `--benchmark_format=json` or `--benchmark_out`.

A user's counters are extra keys of an entry, with no unit or direction. Entries for complexity (`_BigO`, `_RMS`)
and for ratios (`_cv`) are not measurements, though the last has a `time_unit`.
"""

import ntpath
from typing import Any

from benchhouse.inputs.source import Source
from benchhouse.loader import loader
from benchhouse.parsing.documents import Lines, documents, is_json
from benchhouse.records import Run

from .common.entries import entry, is_number, json_number, set_start
from .common.google_rows import Number, Row, record

_BOOKKEEPING = {
    *("family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations"),
    *("real_time", "cpu_time"),
}
_UNITS = {
    "bytes_per_second": "B/s",
    "items_per_second": "items/s",
    "allocs_per_iter": "allocs/iter",
    "max_bytes_used": "B",
    "total_allocated_bytes": "B",
    "net_heap_growth": "B",
}


def _recognise(source: Source) -> bool:
    return is_json(source, "benchmarks", "real_time", "cpu_time") or is_json(source, "context", "mhz_per_cpu")


@loader("google-benchmark-json", recognise=_recognise)
def read(source: Source) -> None:
    for document, lines in documents(source):
        run = source.run()
        run.precision = 1
        with entry(run, lines.line):
            _describe(run, dict(document.get("context") or {}), lines.peek("date"))
        lines.next("benchmarks")
        rows: list[Row] = []
        for each in document["benchmarks"]:
            with entry(run, lines.next("name")):
                if row := _row(each, lines):
                    rows.append(row)
        record(run, rows, counts_repetitions=any(row.aggregate for row in rows))


def _describe(run: Run, context: dict[str, Any], line: int) -> None:
    set_start(run, context.pop("date", None), line)
    context.pop("host_name", None)
    run.commit, run.branch = context.pop("commit", None), context.pop("branch", None)
    run.labels.update({key: value for key, value in context.items() if isinstance(value, str | bool)})
    run.labels.update(
        executable=ntpath.basename(context.get("executable") or ""),
        cpus=context.get("num_cpus"),
        cpu_mhz=context.get("mhz_per_cpu"),
    )


def _row(benchmark: dict[str, Any], lines: Lines) -> Row | None:
    name, line = str(benchmark["name"]), lines.line
    if benchmark.get("error_occurred"):
        return Row(name, line, [], trouble=("failed", str(benchmark.get("error_message") or "failed")))
    if benchmark.get("skipped"):
        return Row(name, line, [], trouble=("skipped", str(benchmark.get("skip_message") or "skipped")))
    if name.endswith(("_BigO", "_RMS")) or benchmark.get("aggregate_unit") == "percentage":
        return None
    unit = str(benchmark.get("time_unit", "ns"))
    numbers = [Number(key, json_number(benchmark[key]), unit, lines.peek(key)) for key in ("real_time", "cpu_time")]
    numbers += (
        Number(key, json_number(value), _UNITS.get(key), lines.peek(key))
        for key, value in benchmark.items()
        if key not in _BOOKKEEPING and is_number(value)
    )
    aggregate = "" if benchmark.get("run_type") == "iteration" else benchmark.get("aggregate_name")
    return Row(name, line, numbers, int(benchmark.get("iterations") or 0), aggregate and str(aggregate))
