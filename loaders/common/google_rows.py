"""Rows of Google Benchmark's report, which its JSON and its console table both give."""

from typing import NamedTuple

from benchhouse.records import Better, Run, field

from .entries import metric_name

_DIRECTIONS: dict[str, Better] = {
    "real_time": "lower",
    "cpu_time": "lower",
    "bytes_per_second": "higher",
    "items_per_second": "higher",
    "allocs_per_iter": "lower",
    "max_bytes_used": "lower",
    "total_allocated_bytes": "lower",
    "net_heap_growth": "lower",
}


class Number(NamedTuple):
    name: str
    value: float | None
    unit: str | None
    line: int


class Row(NamedTuple):
    name: str
    line: int
    numbers: list[Number]
    """The real time comes first."""
    iterations: int = 0
    """For an aggregate, the repetitions that it covers; 0 if unknown."""
    aggregate: str | None = None
    """Empty for a repetition, and None where only the name can tell."""
    trouble: tuple[str, str] | None = None
    """`failed` or `skipped`, and the message."""


def record(run: Run, rows: list[Row], counts_repetitions: bool) -> None:
    """Before version 1.5 an aggregate shows the iterations of a repetition, not how many repetitions there were."""
    names = {row.name for row in rows}
    repeated = {name[:-5] for name in names if name.endswith("_mean") and f"{name[:-5]}_stddev" in names}
    fingerprint: list[object] = ["google-benchmark"]
    for row in rows:
        name, aggregate = _split_aggregate(row, repeated)
        case = run.case(name)
        if row.trouble:
            (case.failed if row.trouble[0] == "failed" else case.warn)(row.trouble[1], row.line, row.trouble[0])
            continue
        count = row.iterations if aggregate and counts_repetitions else None
        for key, value, unit, line in row.numbers:
            what = field(
                metric_name(key), unit, "summary" if aggregate else "repeat", aggregate or "value", _DIRECTIONS.get(key)
            )
            case.add(what, value, line, count)
        if aggregate == ("mean" if name in repeated else ""):  # The console may be told to show aggregates only.
            fingerprint.append((name, row.iterations, _as_on_console(row.numbers[0].value or 0)))
    run.key = tuple(fingerprint) if len(fingerprint) > 1 else None


def _split_aggregate(row: Row, repeated: set[str]) -> tuple[str, str]:
    if row.aggregate is not None:
        return (row.name.removesuffix(f"_{row.aggregate}") if row.aggregate else row.name), row.aggregate
    name, _, suffix = row.name.rpartition("_")
    return (name, suffix) if name in repeated and row.name not in repeated and not row.trouble else (row.name, "")


def _as_on_console(time: float) -> float:
    return round(time, 3 if time < 1 else 2 if time < 10 else 1 if time < 100 else 0)
